//! Which labels may be printed. A column's name plays no part: a label that few of the patients
//! share could name them.

use crate::stats::summary::extremes;
use crate::study::ordering::is_common_answer;
use crate::study::sets::{grouped_in_order, typical_size};
use crate::table::{Column, Kind, distinct, present};

/// A label that so many patients share names none of them.
const CROWD: usize = 5;
/// In a column of common labels, rarer ones than this are withheld.
const FEWEST_NAMED: usize = 3;

/// The levels of a column among some patients.
pub struct Publicity<'a> {
    column: &'a Column,
    /// Each value in order, and how many patients have it.
    levels: Vec<(f64, usize)>,
}

impl<'a> Publicity<'a> {
    /// `values` and `patients` run side by side. A patient may come twice.
    pub fn of(column: &'a Column, values: &[f64], patients: &[f64]) -> Self {
        let level = |members: Vec<usize>| {
            let own: Vec<f64> = members.iter().map(|&at| patients[at]).collect();
            (values[members[0]], distinct(&own).len())
        };
        let sets = grouped_in_order(values, &Vec::from_iter(0..values.len()));
        Self {
            column,
            levels: sets.into_iter().map(level).collect(),
        }
    }

    /// Whether the levels are many and small, as surnames and initials are.
    pub fn is_personal(&self) -> bool {
        let typical = typical_size(self.levels.iter().map(|&(_, patients)| patients));
        self.levels.len() >= 3 && typical < CROWD.min(self.levels.len())
    }

    /// Whether most patients have a label of their own, which is no common answer.
    pub fn singles_out(&self) -> bool {
        let is_own = |&&(value, patients): &&(f64, usize)| {
            patients == 1 && !is_common_answer(&self.column.label(value))
        };
        self.levels.iter().filter(is_own).count() * 2
            > self.levels.iter().map(|&(_, patients)| patients).sum()
    }

    /// Each level's label, in the order of the values; `None` if it must be withheld.
    pub fn labels(&self) -> Vec<Option<String>> {
        let is_private = matches!(self.column.kind, Kind::Text | Kind::Date) || self.is_personal();
        let label = |&(value, patients): &(f64, usize)| {
            let label = self.column.label(value);
            (!is_private && (patients >= FEWEST_NAMED || is_common_answer(&label))).then_some(label)
        };
        self.levels.iter().map(label).collect()
    }
}

/// Whether numbers are long, whole and of about one length, so that their median could be a patient's
/// hospital number or date of birth.
pub fn could_be_issued(values: &[f64]) -> bool {
    let (low, high) = extremes(present(values));
    low >= 1e4 && high < 100.0 * low && present(values).all(|value| value.fract() == 0.0)
}

/// A few digits are too coarse to give one patient's number away.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
