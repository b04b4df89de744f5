//! Which labels may be printed. A column's name plays no part: a label that few of the patients
//! share could name them.

use crate::study::ordering::is_common_answer;
use crate::study::sets::{grouped_in_order, typical_size};
use crate::table::{Column, Kind, distinct};

/// A label that so many patients share names none of them.
const CROWD: usize = 5;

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

    /// Each level's label, in the order of the values; `None` if it must be withheld.
    pub fn labels(&self) -> Vec<Option<String>> {
        let is_private = matches!(self.column.kind, Kind::Text | Kind::Date) || self.is_personal();
        let label = |&(value, patients): &(f64, usize)| {
            let label = self.column.label(value);
            (!is_private && (patients > 1 || is_common_answer(&label))).then_some(label)
        };
        self.levels.iter().map(label).collect()
    }
}
