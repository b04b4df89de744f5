//! From rows to subjects: one per patient, or two if the patients are in both groups.

use super::sets::{grouped, is_constant};
use super::subjects::{Evidence, Subject};
use super::target::{Target, locate};
use super::timeline::{VisitOrder, visit_order};
use super::{Plan, Repeats, StudyError, Visit, conditions};
use crate::phrases::{counted, quoted};
use crate::stats::ranks::sort_by_number;
use crate::table::{
    Column, DecimalMark, Kind, Table, distinct, few_distinct, has_word, parse_number, position_of,
};

pub(super) struct Cohort {
    /// Each subject's row, or the rows to average. The two subjects of a pair are neighbours.
    pub subjects: Vec<Vec<usize>>,
    pub is_paired: bool,
    /// The column that puts the visits in order, and the one by which the user chose a visit.
    pub visit_columns: Vec<usize>,
}

impl Cohort {
    /// One value per subject. A mean lacking a visit is missing, because it would vary more.
    pub fn gather(&self, values: &[f64], is_number: bool) -> Vec<f64> {
        let value = |rows: &Vec<usize>| {
            let first = values[rows[0]];
            if is_number {
                first
                    + rows[1..]
                        .iter()
                        .map(|&row| values[row] - first)
                        .sum::<f64>()
                        / rows.len() as f64
            } else {
                first
            }
        };
        self.subjects.iter().map(value).collect()
    }
}

pub(super) struct Visits<'a> {
    pub table: &'a Table,
    pub target: &'a Target,
    pub subject: Option<Subject>,
    pub visit: &'a Visit,
}

impl Visits<'_> {
    pub fn choose(&self, mut rows: Vec<usize>, plan: &mut Plan) -> Result<Cohort, StudyError> {
        let repeats = self
            .subject
            .filter(|&subject| self.has_repeats(subject, &rows));
        let is_doubtful = repeats.is_some_and(|subject| {
            subject.evidence != Evidence::Stated
                && self.numbering_restarts(subject, &self.patients(subject, &rows))
        });
        let order = repeats.and_then(|subject| self.describe(subject, &rows, plan));
        let order_column = order.as_ref().map(|order| order.column);
        let mut visit_columns = Vec::from_iter(order_column);
        if let Visit::Where { column, value } = self.visit {
            visit_columns.push(self.keep_visit(column, value, &mut rows, plan)?);
        }
        let Some(subject) = repeats else {
            if matches!(self.visit, Visit::Number(2..) | Visit::Average) {
                let message = "No patient was found to have several rows, so there are no visits to choose from or to average. Name the column that identifies the patients.";
                return Err(StudyError::new(message).remedy("--subject COL"));
            }
            return Ok(Cohort {
                subjects: rows.into_iter().map(|row| vec![row]).collect(),
                is_paired: false,
                visit_columns,
            });
        };
        self.keep_one_condition(subject, order_column, &mut rows, plan)?;
        let mut patients = self.patients(subject, &rows);
        let nameless = rows.len() - patients.iter().map(Vec::len).sum::<usize>();
        if nameless > 0 {
            plan.account.warnings.push(format!(
                "Left out because {} is empty: {}.",
                self.name(subject.column),
                counted(nameless, "row")
            ));
        }
        if let Some(order) = &order {
            patients
                .iter_mut()
                .for_each(|rows| sort_by_number(rows, |&row| order.times[row]));
        }
        let is_paired = self.is_paired(subject, is_doubtful, &patients, plan)?;
        let series = if is_paired {
            self.pairs(subject, patients, plan)
        } else {
            patients
        };
        let subjects = self.reduce(series, is_paired, order_column, plan);
        Ok(Cohort {
            subjects,
            is_paired,
            visit_columns,
        })
    }

    fn column(&self, index: usize) -> &Column {
        &self.table.columns()[index]
    }

    fn name(&self, index: usize) -> String {
        quoted(&self.column(index).name)
    }

    fn patients(&self, subject: Subject, rows: &[usize]) -> Vec<Vec<usize>> {
        grouped(&subject.codes(self.table), rows)
    }

    /// Merged cells leave the identifier on a patient's first row only.
    fn has_repeats(&self, subject: Subject, rows: &[usize]) -> bool {
        let is_merged = |rows: &Vec<usize>| {
            let named = self.patients(subject, rows).len();
            named > 0
                && named * 4 <= rows.len() * 3
                && !self.column(subject.column).values[rows[0]].is_nan()
        };
        self.patients(subject, rows)
            .iter()
            .any(|rows| rows.len() > 1)
            || self.target.by_class(rows).iter().any(is_merged)
    }

    fn changes_class(&self, rows: &[usize]) -> bool {
        !self.target.classes.is_empty() && !is_constant(&self.target.values, rows)
    }

    fn most_change_class(&self, patients: &[Vec<usize>]) -> bool {
        patients
            .iter()
            .filter(|rows| self.changes_class(rows))
            .count()
            * 2
            >= patients.len().max(1)
    }

    /// Each patient's rows, or their rows in each group if the design is paired.
    fn series(&self, subject: Subject, rows: &[usize]) -> Vec<Vec<usize>> {
        let patients = self.patients(subject, rows);
        if self.target.is_ranking || !self.most_change_class(&patients) {
            return patients;
        }
        patients
            .iter()
            .flat_map(|rows| grouped(&self.target.values, rows))
            .collect()
    }

    /// Keeps the condition that comes first in the file.
    fn keep_one_condition(
        &self,
        subject: Subject,
        visit: Option<usize>,
        rows: &mut Vec<usize>,
        plan: &mut Plan,
    ) -> Result<(), StudyError> {
        for index in conditions::find(
            self.table,
            &self.series(subject, rows),
            self.target.column,
            visit,
        ) {
            let column = self.column(index);
            if let Some(level) = rows
                .iter()
                .map(|&row| column.values[row])
                .find(|level| !level.is_nan())
            {
                self.keep_visit(&column.name, &column.label(level), rows, plan)?;
            }
        }
        Ok(())
    }

    /// Records the repeats, and finds what puts them in order.
    fn describe(&self, subject: Subject, rows: &[usize], plan: &mut Plan) -> Option<VisitOrder> {
        let series = self.series(subject, rows);
        let (name, patients) = (
            self.name(subject.column),
            self.patients(subject, rows).len(),
        );
        plan.account.facts.push(format!(
            "{} come from {}, identified by {name}.",
            counted(rows.len(), "row"),
            counted(patients, "patient")
        ));
        if subject.evidence == Evidence::Stem {
            plan.account.warnings.push(format!("Rows whose {name} differs only in its last part were taken to be one patient's. Check that they are."));
        }
        if subject.evidence == Evidence::Pattern {
            plan.account.warnings.push(format!("{name} was taken to identify the patients, from the way its values repeat. Check that it does."));
        }
        let order = visit_order(self.table, [self.target.column, subject.column], &series);
        let column = order.as_ref().map(|order| self.column(order.column));
        let labels = |column: &Column| {
            Some(
                few_distinct(&column.values, 30)?
                    .into_iter()
                    .map(|value| column.label(value))
                    .collect(),
            )
        };
        let counts = || series.iter().map(Vec::len);
        plan.repeats = Some(Repeats {
            subject_column: self.column(subject.column).name.clone(),
            patients,
            visits: [counts().min(), counts().max()].map(Option::unwrap_or_default),
            visit_column: column.map(|column| column.name.clone()),
            visit_values: column
                .filter(|column| column.kind != Kind::Date)
                .and_then(labels)
                .unwrap_or_default(),
        });
        order
    }

    fn keep_visit(
        &self,
        name: &str,
        wanted: &str,
        rows: &mut Vec<usize>,
        plan: &mut Plan,
    ) -> Result<usize, StudyError> {
        let index = locate(self.table, name)?;
        let column = self.column(index);
        let value = match column.kind {
            Kind::Number => parse_number(wanted, DecimalMark::Point),
            _ => position_of(column.levels.iter(), wanted).map(|level| level as f64),
        };
        rows.retain(|&row| Some(column.values[row]) == value);
        if rows.is_empty() {
            return Err(StudyError::new(format!(
                "No row has {} in {}. Choose another visit.",
                quoted(wanted),
                quoted(name)
            )));
        }
        plan.account.facts.push(format!(
            "Only the {} with {} in {} were used.",
            counted(rows.len(), "row"),
            quoted(wanted),
            self.name(index)
        ));
        Ok(index)
    }

    fn is_paired(
        &self,
        subject: Subject,
        is_doubtful: bool,
        patients: &[Vec<usize>],
        plan: &mut Plan,
    ) -> Result<bool, StudyError> {
        let changing = patients
            .iter()
            .filter(|rows| self.changes_class(rows))
            .count();
        if changing == 0 {
            return Ok(false);
        }
        let (name, outcome) = (self.name(subject.column), self.name(self.target.column));
        if is_doubtful {
            let message = format!(
                "The values of {name} recur in both groups, but may be different people. Choose it as the patient column if they are the same people, or say that every row is a different patient."
            );
            let flag = format!(
                "--subject {} or --independent-rows",
                crate::table::shell_word(&self.column(subject.column).name)
            );
            return Err(StudyError::new(message).remedy(&flag));
        }
        match (
            self.most_change_class(patients),
            self.target.is_ranking,
            self.visit,
        ) {
            (true, false, _) => Ok(true),
            (true, true, Visit::First | Visit::Average) => Err(StudyError::new(format!(
                "The same patients ({name}) appear under several levels of {outcome}. Ranking needs independent patients and has no paired form. Compare the groups instead, which uses the pairs."
            ))),
            (.., Visit::Average) => Err(StudyError::new(format!(
                "{outcome} changes between the visits of {}, so visits cannot be averaged. Use one visit.",
                counted(changing, "patient")
            ))),
            _ => {
                plan.account.warnings.push(format!("{outcome} changes between the visits of {}. Its value at the visit used was taken.", counted(changing, "patient")));
                Ok(false)
            }
        }
    }

    /// Groups of different sizes numbered from 1 each, or "patients" whose sex changes.
    fn numbering_restarts(&self, subject: Subject, patients: &[Vec<usize>]) -> bool {
        let column = self.column(subject.column);
        let rows = patients.concat();
        let classes = grouped(&self.target.values, &rows);
        let counts_from_one = |rows: &Vec<usize>| {
            let numbers: Vec<f64> = rows.iter().map(|&row| column.values[row]).collect();
            column.kind == Kind::Number
                && distinct(&numbers)
                    .into_iter()
                    .eq((1..=rows.len()).map(|number| number as f64))
        };
        let changes_often = |sex: &Column| {
            patients
                .iter()
                .filter(|rows| !is_constant(&sex.values, rows))
                .count()
                * 10
                > patients.len()
        };
        (classes.iter().all(counts_from_one)
            && classes.iter().any(|rows| rows.len() != classes[0].len()))
            || self
                .table
                .columns()
                .iter()
                .filter(|column| has_word(&column.name, &["sex", "gender"]))
                .any(changes_often)
    }

    /// Each patient's rows as a case, then as a control.
    fn pairs(
        &self,
        subject: Subject,
        patients: Vec<Vec<usize>>,
        plan: &mut Plan,
    ) -> Vec<Vec<usize>> {
        let (complete, single): (Vec<_>, Vec<_>) = patients
            .into_iter()
            .partition(|rows| self.changes_class(rows));
        plan.account.facts.push(format!(
            "The same patients ({}) are in both groups, so each is compared with themself.",
            self.name(subject.column)
        ));
        if !single.is_empty() {
            plan.account.warnings.push(format!(
                "Left out for being in only one of the two groups: {}.",
                counted(single.len(), "patient")
            ));
        }
        let halves = |rows: Vec<usize>| {
            <[Vec<usize>; 2]>::from(
                rows.into_iter()
                    .partition(|&row| self.target.values[row] == 0.0),
            )
        };
        complete.into_iter().flat_map(halves).collect()
    }

    /// The same number of rows from every series of visits.
    fn reduce(
        &self,
        series: Vec<Vec<usize>>,
        is_paired: bool,
        order: Option<usize>,
        plan: &mut Plan,
    ) -> Vec<Vec<usize>> {
        let fewest = series.iter().map(Vec::len).min().unwrap_or(1);
        let (used, what) = match *self.visit {
            Visit::Average if fewest > 1 => (
                0..fewest,
                format!("The mean of each patient's first {fewest} rows"),
            ),
            Visit::Number(number @ 2..) => (
                number - 1..number,
                format!("Each patient's visit number {number}"),
            ),
            _ => (0..1, "Each patient's first row".into()),
        };
        if used.end > 1 || series.iter().any(|rows| rows.len() > 1) {
            let within = if is_paired { " in each group" } else { "" };
            let order = order.map_or("the file".into(), |column| self.name(column));
            plan.account
                .facts
                .push(format!("{what}{within} was used, in the order of {order}."));
        }
        if *self.visit == Visit::Average && fewest == 1 {
            plan.account.warnings.push("Nothing was averaged, because some patients have one row. Means of unequal numbers of visits would invent a difference.".into());
        }
        let (kept, short): (Vec<_>, Vec<_>) = series
            .chunks(1 + usize::from(is_paired))
            .partition(|patient| patient.iter().all(|rows| rows.len() >= used.end));
        if !short.is_empty() {
            plan.account.warnings.push(format!(
                "Left out for having fewer than {} visits: {}.",
                used.end,
                counted(short.len(), "patient")
            ));
        }
        kept.into_iter()
            .flatten()
            .map(|rows| rows[used.clone()].to_vec())
            .collect()
    }
}
