//! Which of a patient's rows is meant: the visits and conditions that tell them apart.

use serde::{Deserialize, Serialize};

use super::evidence::Sets;
use super::names::names_visits;
use super::recurring::design_columns;
use crate::stats::ranks::sort_by_number;
use crate::study::cohort::key::visit_column;
use crate::study::cohort::rows::Rows;
use crate::study::ordering::times;
use crate::study::problem::column;
use crate::study::sets::{grouped, grouped_in_order};
use crate::study::{
    Aim, Answer, Doubt, Filter, Key, Level, OutcomeCoding, Problem, Roles, Stated, Take, Topic,
};
use crate::table::{Column, Kind, Table, distinct};

/// In standard errors: what six patients with two visits each give.
const CLEAR_DIVISION: f64 = 2.4;
/// The most visits offered as answers, and the most levels offered in a menu.
const MOST_OFFERED: usize = 20;
const MOST_LISTED: usize = 200;

/// What can be chosen when patients have several rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visits {
    pub occasions: Vec<Occasion>,
    /// Whether the first of the `occasions` is in order of time. The others are conditions.
    pub is_timed: bool,
    /// The most visits by number that can be chosen; 0 if conditions alone tell the rows apart.
    pub numbered: usize,
}

/// A column that tells a patient's rows apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occasion {
    pub column: String,
    /// In order of time if they have one, each with its patients; none for dates.
    pub levels: Vec<Level>,
}

/// Sets the pairing and the order of visits, and returns what can be chosen and what must be.
pub(super) fn propose(
    table: &Table,
    aim: &Aim,
    stated: &Stated,
    roles: &mut Roles,
) -> Result<(Option<Visits>, Vec<Doubt>), Problem> {
    let Some(key) = roles.patient.clone() else {
        return match stated.take {
            _ if stated.baseline.is_some() => Err(Problem::NoVisits),
            Some(Take::Number(2..) | Take::Average) => Err(Problem::NoVisits),
            _ => Ok((None, Vec::new())),
        };
    };
    let mut rows = Rows::eligible(table, roles)?;
    // A ranking takes the outcome that a patient has at a numbered visit, though it changes later.
    let is_compared = matches!(aim, Aim::Compare(_));
    let can_pair = is_compared
        || matches!(roles.coding, OutcomeCoding::Levels(_))
            && !matches!(stated.take, Some(Take::Number(_)));
    let every_visit = series(&rows, can_pair && rows.most_have_every_class());
    let mut columns = design_columns(table, column(table, &roles.outcome)?);
    columns.retain(|column| column.name != key.column && !key.within.contains(&column.name));
    let rest_of_stem = visit_column(table, Some(&key), &key.column)?;
    columns.extend(key.is_stem.then_some(&*rest_of_stem));
    let (timeline, conditions) = occasions(&every_visit, &columns);
    let listed =
        |rows: &Rows, column| Occasion::of(column, rows, can_pair && rows.most_have_every_class());
    let most = |series: &Sets, conditions: &[&Column]| {
        let cells = conditions
            .iter()
            .fold(series.all.clone(), |cells, own| divide(&cells, own));
        cells.iter().map(Vec::len).max().unwrap_or(1)
    };
    let visits = every_visit.repeats().then(|| Visits {
        occasions: timeline
            .iter()
            .chain(&conditions)
            .map(|own| listed(&rows, own))
            .collect(),
        is_timed: timeline.is_some(),
        numbered: Some(most(&every_visit, &conditions).min(MOST_OFFERED))
            .filter(|&most| most > 1)
            .unwrap_or(0),
    });

    rows.keep_visit(roles)?;

    roles.is_paired = can_pair && rows.most_have_every_class();
    let series = series(&rows, roles.is_paired);
    let is_open = |column: &&Column| series.varying(&column.values) > 0.0;
    let (timeline, conditions) = (
        timeline.filter(is_open),
        Vec::from_iter(conditions.into_iter().filter(is_open)),
    );
    roles.order = timeline.map(|column| column.name.clone());

    let asking = Asking {
        key: &key,
        most: most(&series, &[]),
        may_restart: stated.patient.is_none() && !series.resembles(&columns, &rows.outcome),
    };
    let mut doubts = Vec::new();
    // Copies of one row leave nothing to choose.
    let differ = || {
        table
            .columns()
            .iter()
            .any(|column| series.varying(&column.values) > 0.0)
    };
    let numbered = most(&series, &conditions);
    if stated.take.is_none() && numbered > 1 && differ() {
        let timeline = timeline.map(|own| listed(&rows, own));
        let is_trial =
            roles.baseline.is_none() && !roles.is_paired && series.varying(&rows.outcome) == 0.0;
        let follow_ups: Vec<Answer> = timeline
            .iter()
            .filter(|_| is_trial)
            .flat_map(Occasion::follow_ups)
            .collect();
        let mut doubt = asking.visit(timeline, numbered);
        doubt.answers = [follow_ups, doubt.answers].concat();
        doubt.answers.retain(|own| {
            is_compared || !roles.is_paired || !matches!(own, Answer::Take(Take::Number(_)))
        });
        let has_fixed_fate = roles.event.is_none() || series.varying(&rows.outcome) == 0.0;
        doubt
            .answers
            .retain(|own| has_fixed_fate || *own != Answer::Take(Take::Average));
        doubts.push(doubt);
    }
    doubts.extend(
        conditions
            .iter()
            .map(|own| asking.condition(listed(&rows, own))),
    );
    Ok((visits, doubts))
}

/// Each patient's rows, or their rows in each group if the design is paired.
fn series(rows: &Rows, is_paired: bool) -> Sets {
    let mut all = rows.patients();
    if is_paired {
        all = all
            .iter()
            .flat_map(|own| grouped(&rows.outcome, own))
            .collect();
    }
    Sets { all }
}

fn divide(cells: &[Vec<usize>], column: &Column) -> Vec<Vec<usize>> {
    cells
        .iter()
        .flat_map(|rows| grouped(&column.values, rows))
        .collect()
}

/// The fewest columns that tell each patient's rows apart: one that is in order of time, if any is,
/// and the conditions. Rows of different conditions neither stand in for each other nor are averaged.
fn occasions<'a>(series: &Sets, columns: &[&'a Column]) -> (Option<&'a Column>, Vec<&'a Column>) {
    let mut cells = Sets {
        all: series.all.clone(),
    };
    let mut found: Vec<&Column> = Vec::new();
    while cells.repeats() {
        let merit = |column: &Column| {
            let (varying, division) = (
                cells.varying(&column.values),
                cells.division(&column.values),
            );
            let is_named = column.kind != Kind::Date
                && names_visits(column)
                && varying > 0.5
                && division > 0.0;
            let is_crossed =
                column.kind != Kind::Date && varying > 0.8 && division > CLEAR_DIVISION;
            // A time that is measured, and not planned, has a value of its own for most rows.
            let is_planned = || {
                is_crossed
                    || distinct(&column.values).len()
                        <= 3 * cells.all.iter().map(Vec::len).max().unwrap_or(0)
            };
            (is_crossed || (is_named && is_planned())).then_some((is_named, division))
        };
        let merits = columns
            .iter()
            .rev()
            .filter_map(|&column| Some((merit(column)?, column)));
        let Some((_, best)) =
            merits.max_by(|(a, _), (b, _)| a.partial_cmp(b).expect("merits are finite"))
        else {
            break;
        };
        cells.all = divide(&cells.all, best);
        found.push(best);
    }
    let is_timed = |column: &&Column| times(column).is_some();
    let is_dated = |column: &&Column| {
        column.kind == Kind::Date && is_timed(column) && cells.varying(&column.values) > 0.5
    };
    let timeline = found.iter().position(is_timed).map(|at| found.remove(at));
    (
        timeline.or_else(|| columns.iter().copied().find(is_dated)),
        found,
    )
}

impl Occasion {
    fn of(column: &Column, rows: &Rows, is_paired: bool) -> Self {
        let mut sets = grouped_in_order(&column.values, &rows.kept);
        if let Some(times) = times(column) {
            sort_by_number(&mut sets, |own| times[own[0]]);
        }
        if column.kind == Kind::Date {
            sets.clear();
        }
        sets.truncate(MOST_LISTED);
        let level = |own: &Vec<usize>| Level {
            name: column.label(column.values[own[0]]),
            count: grouped(&rows.patient, own)
                .iter()
                .filter(|own| !is_paired || rows.has_every_class(own))
                .count(),
        };
        Self {
            column: column.name.clone(),
            levels: sets.iter().map(level).collect(),
        }
    }

    fn filter(&self, level: &Level) -> Filter {
        Filter {
            column: self.column.clone(),
            value: level.name.clone(),
        }
    }

    pub fn filters(&self) -> Vec<Filter> {
        self.levels.iter().map(|level| self.filter(level)).collect()
    }

    /// Each later visit, adjusted for the first.
    fn follow_ups(&self) -> impl Iterator<Item = Answer> {
        let later = self
            .levels
            .iter()
            .skip(1)
            .filter(|_| self.levels.len() <= MOST_OFFERED);
        later.map(|level| Answer::FollowUp {
            visit: self.filter(level),
            baseline: self.filter(&self.levels[0]),
        })
    }

    fn answers(&self) -> Vec<Answer> {
        let answer = |level: &Level| Answer::Visit {
            filter: self.filter(level),
            patients: level.count,
        };
        self.levels.iter().map(answer).collect()
    }
}

struct Asking<'a> {
    key: &'a Key,
    most: usize,
    /// Whether a patient's rows may be different people's: neither the user nor they say otherwise.
    may_restart: bool,
}

impl Asking<'_> {
    fn doubt(&self, column: Option<String>, is_timed: bool, answers: Vec<Answer>) -> Doubt {
        let topic = Topic::Visit {
            patient: self.key.clone(),
            column,
            most: self.most,
            is_timed,
        };
        Doubt { topic, answers }
    }

    fn visit(&self, timeline: Option<Occasion>, most: usize) -> Doubt {
        let mut answers = timeline.as_ref().map_or(Vec::new(), Occasion::answers);
        if !(1..=MOST_OFFERED).contains(&answers.len()) {
            answers.clear();
            answers.extend(
                (1..=most.min(MOST_OFFERED)).map(|number| Answer::Take(Take::Number(number))),
            );
        }
        answers.push(Answer::Take(Take::Average));
        answers.extend((timeline.is_none() && self.may_restart).then_some(Answer::EveryRow));
        let is_timed = timeline.is_some();
        self.doubt(timeline.map(|own| own.column), is_timed, answers)
    }

    fn condition(&self, condition: Occasion) -> Doubt {
        let mut answers = condition.answers();
        answers.truncate(MOST_OFFERED);
        let within = vec![condition.column.clone()];
        answers.extend(self.may_restart.then(|| {
            Answer::Patient(Key {
                within,
                ..self.key.clone()
            })
        }));
        self.doubt(Some(condition.column), false, answers)
    }
}
