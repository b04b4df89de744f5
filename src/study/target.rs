//! The groups or the outcome, for each row of the table.

use super::sets::grouped;
use super::{GroupChoice, Level, OutcomeChoice, OutcomeKind, Plan, StudyError};
use crate::phrases::{counted, quoted, some_of};
use crate::stats::ranks::sort_by_number;
use crate::table::{
    Column, DecimalMark, Kind, Table, distinct, has_word, parse_number, position_of, present,
};

/// The fewest subjects in a group or class.
pub(super) const MIN_GROUP: usize = 3;
/// With more levels, a column is not a list of classes.
pub(super) const MAX_CLASSES: usize = 30;

const CONTROL_WORDS: &[&str] = &[
    "no",
    "n",
    "non",
    "not",
    "without",
    "false",
    "control",
    "controls",
    "ctrl",
    "ctl",
    "hc",
    "healthy",
    "normal",
    "benign",
    "negative",
    "neg",
    "placebo",
    "sham",
    "untreated",
    "unaffected",
    "absent",
    "alive",
    "live",
    "survived",
    "survivor",
    "before",
    "pre",
    "baseline",
    "wt",
    "nein",
    "témoin",
];
const CASE_WORDS: &[&str] = &[
    "yes",
    "y",
    "true",
    "case",
    "cases",
    "patient",
    "patients",
    "disease",
    "diseased",
    "sick",
    "ill",
    "affected",
    "malignant",
    "cancer",
    "tumour",
    "tumor",
    "positive",
    "pos",
    "treated",
    "treatment",
    "present",
    "dead",
    "died",
    "die",
    "death",
    "deceased",
    "after",
    "post",
    "faller",
    "fallers",
    "responder",
    "relapse",
    "oui",
    "ja",
    "cas",
];

pub(super) struct Target {
    pub column: usize,
    /// Cases first; none for a continuous outcome.
    pub classes: Vec<String>,
    /// For each row, an index into `classes` or the outcome itself; NaN if the row is not used.
    pub values: Vec<f64>,
    pub is_split: bool,
    pub is_ranking: bool,
}

pub(super) fn locate(table: &Table, name: &str) -> Result<usize, StudyError> {
    table.position(name).ok_or_else(|| {
        let names = some_of(table.columns().iter().map(|column| quoted(&column.name)));
        StudyError::new(format!(
            "The table has no column {}. Its columns are {names}.",
            quoted(name)
        ))
    })
}

/// Positive if a level sounds like the cases, and negative if like the controls.
pub(super) fn case_likeness(level: &str) -> i8 {
    if has_word(level, CONTROL_WORDS) {
        -1
    } else {
        has_word(level, CASE_WORDS).into()
    }
}

/// A column's distinct values, and how many rows have each.
struct Levels<'a> {
    column: &'a Column,
    values: Vec<f64>,
    listed: Vec<Level>,
}

impl<'a> Levels<'a> {
    fn of(column: &'a Column, plan: &mut Plan) -> Result<Self, StudyError> {
        let (name, values) = (quoted(&column.name), distinct(&column.values));
        match values[..] {
            [] => {
                return Err(StudyError::new(format!(
                    "{name} is empty. Choose a column that is filled in."
                )));
            }
            [only] => {
                let only = quoted(&column.label(only));
                return Err(StudyError::new(format!(
                    "{name} has only one group, {only}. Choose another column, or add the other group's rows."
                )));
            }
            _ if values.len() > MAX_CLASSES => {
                return Err(StudyError::new(format!(
                    "{name} has {} different values, too many for groups. Choose a column that names each patient's group.",
                    values.len()
                )));
            }
            _ => {}
        }
        let level = |&value: &f64| Level {
            name: column.label(value),
            count: present(&column.values)
                .filter(|&other| other == value)
                .count(),
        };
        plan.levels = values.iter().map(level).collect();
        Ok(Self {
            column,
            values,
            listed: plan.levels.clone(),
        })
    }

    fn in_words(&self) -> String {
        some_of(
            self.listed
                .iter()
                .map(|level| format!("{} ({})", quoted(&level.name), counted(level.count, "row"))),
        )
    }

    fn find(&self, wanted: &Option<String>) -> Result<Option<usize>, StudyError> {
        let Some(wanted) = wanted else {
            return Ok(None);
        };
        let number =
            parse_number(wanted, DecimalMark::Point).filter(|_| self.column.kind == Kind::Number);
        let by_number = || self.values.iter().position(|&value| Some(value) == number);
        match position_of(self.listed.iter().map(|level| &level.name), wanted).or_else(by_number) {
            None => Err(StudyError::new(format!(
                "{} has no level {}. Its levels are {}.",
                quoted(&self.column.name),
                quoted(wanted),
                self.in_words()
            ))),
            found => Ok(found),
        }
    }

    /// Of two levels: the higher code, the one that sounds like cases, or else the smaller group.
    fn default_cases(&self, first: usize, second: usize) -> usize {
        let merit = |level: usize| {
            let Level { name, count } = &self.listed[level];
            (case_likeness(name), std::cmp::Reverse(*count))
        };
        if self.column.kind != Kind::Number && merit(first) > merit(second) {
            first
        } else {
            second
        }
    }

    fn target(&self, column: usize, chosen: &[usize], is_ranking: bool) -> Target {
        let class = |value: &f64| {
            chosen
                .iter()
                .position(|&level| self.values[level] == *value)
                .map_or(f64::NAN, |class| class as f64)
        };
        let classes = chosen
            .iter()
            .map(|&level| self.listed[level].name.clone())
            .collect();
        Target {
            column,
            classes,
            values: self.column.values.iter().map(class).collect(),
            is_split: false,
            is_ranking,
        }
    }
}

impl Target {
    /// The `rows` of each class; all together for a continuous outcome.
    pub fn by_class(&self, rows: &[usize]) -> Vec<Vec<usize>> {
        if self.classes.is_empty() {
            vec![rows.to_vec()]
        } else {
            grouped(&self.values, rows)
        }
    }

    pub fn groups(
        table: &Table,
        choice: &GroupChoice,
        plan: &mut Plan,
    ) -> Result<Self, StudyError> {
        let column = locate(table, &choice.column)?;
        let levels = Levels::of(&table.columns()[column], plan)?;
        let chosen = match (
            levels.find(&choice.cases)?,
            levels.find(&choice.controls)?,
            levels.values.len(),
        ) {
            (Some(cases), Some(controls), _) if cases == controls => {
                return Err(StudyError::new(
                    "The cases and the controls are the same level. Choose two different ones.",
                ));
            }
            (Some(cases), Some(controls), _) => [cases, controls],
            (Some(cases), None, 2) => [cases, 1 - cases],
            (None, Some(controls), 2) => [1 - controls, controls],
            (None, None, 2) => {
                let cases = levels.default_cases(0, 1);
                [cases, 1 - cases]
            }
            (.., count) => {
                let message = format!(
                    "{} has {count} levels: {}. Choose the two to compare.",
                    quoted(&choice.column),
                    levels.in_words()
                );
                return Err(StudyError::new(message).remedy("--cases LEVEL --controls LEVEL"));
            }
        };
        Ok(levels.target(column, &chosen, false))
    }

    pub fn outcome(
        table: &Table,
        choice: &OutcomeChoice,
        plan: &mut Plan,
    ) -> Result<Self, StudyError> {
        let index = locate(table, &choice.column)?;
        let column = &table.columns()[index];
        let is_continuous = match choice.treat_as {
            Some(kind) => kind == OutcomeKind::Continuous,
            None => column.kind == Kind::Number && distinct(&column.values).len() > 2,
        };
        if (is_continuous || choice.split_at.is_some()) && column.kind != Kind::Number {
            let message = format!(
                "{} does not hold numbers, so it can only be read as classes. Choose another column, or correct its kind.",
                quoted(&column.name)
            );
            return Err(StudyError::new(message));
        }
        if let Some(cut) = choice.split_at {
            return Ok(Self::split(index, column, cut, plan));
        }
        if is_continuous {
            return Ok(Self {
                column: index,
                classes: Vec::new(),
                values: column.values.clone(),
                is_split: false,
                is_ranking: true,
            });
        }
        let levels = Levels::of(column, plan)?;
        let count = levels.values.len();
        let large: Vec<usize> = (0..count)
            .filter(|&level| levels.listed[level].count >= MIN_GROUP)
            .collect();
        let mut chosen = if large.len() >= 2 {
            large
        } else {
            (0..count).collect()
        };
        let cases = levels
            .find(&choice.cases)?
            .or((chosen.len() == 2).then(|| levels.default_cases(chosen[0], chosen[1])));
        sort_by_number(&mut chosen, |&level| f64::from(Some(level) != cases));
        if chosen.len() < count {
            let rare = counted(count - chosen.len(), "level");
            plan.account.warnings.push(format!(
                "Left out for having fewer than {MIN_GROUP} rows: {rare} of {}.",
                quoted(&column.name)
            ));
        }
        Ok(levels.target(index, &chosen, true))
    }

    /// Two classes from a numeric column: above `cut`, and the rest.
    fn split(index: usize, column: &Column, cut: f64, plan: &mut Plan) -> Self {
        let classes = vec![format!("above {cut}"), format!("{cut} or below")];
        let values: Vec<f64> = column
            .values
            .iter()
            .map(|&value| {
                if value.is_nan() {
                    value
                } else {
                    f64::from(value <= cut)
                }
            })
            .collect();
        let level = |(class, name): (u8, &String)| Level {
            name: name.clone(),
            count: values
                .iter()
                .filter(|&&value| value == f64::from(class))
                .count(),
        };
        plan.levels = (0..).zip(&classes).map(level).collect();
        Self {
            column: index,
            classes,
            values,
            is_split: true,
            is_ranking: true,
        }
    }
}
