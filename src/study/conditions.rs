//! Conditions under which every patient was measured, such as eyes open and eyes closed. Rows from
//! different conditions are not visits: they must be neither averaged nor stand in for each other.

use super::sets::{grouped, is_constant};
use crate::table::{Kind, Table, has_word};

/// Fewer patients could all show every level of an ordinary category by chance.
const MIN_SERIES: usize = 5;
const CONDITION_WORDS: &[&str] = &["eyes", "vision", "surface", "stance", "task", "condition"];

/// The categories of which nearly every one of the `series` of rows holds each level about equally
/// often; and, however many patients missed a level, those named as conditions that tell the rows
/// of one visit apart. Those that merely follow the visit are left to it.
pub(super) fn find(
    table: &Table,
    series: &[Vec<usize>],
    outcome: usize,
    visit: Option<usize>,
) -> Vec<usize> {
    let occasions: Vec<Vec<usize>> = match visit {
        Some(visit) => series
            .iter()
            .flat_map(|rows| grouped(&table.columns()[visit].values, rows))
            .collect(),
        None => series.to_vec(),
    };
    let rows = series.concat();
    let visits = visit
        .map(|visit| grouped(&table.columns()[visit].values, &rows))
        .filter(|visits| visits.len() * 2 <= rows.len());
    let is_condition = |&index: &usize| {
        let column = &table.columns()[index];
        if column.kind != Kind::Category || index == outcome || Some(index) == visit {
            return false;
        }
        let levels = grouped(&column.values, &rows).len();
        let is_balanced = |rows: &&Vec<usize>| {
            let parts = grouped(&column.values, rows);
            parts.len() == levels && parts.iter().all(|part| part.len() == parts[0].len())
        };
        let follows_visit = visits
            .as_ref()
            .is_some_and(|visits| visits.iter().all(|rows| is_constant(&column.values, rows)));
        let is_named = has_word(&column.name, CONDITION_WORDS)
            && occasions
                .iter()
                .any(|rows| !is_constant(&column.values, rows));
        let is_crossed = series.len() >= MIN_SERIES
            && series.iter().filter(is_balanced).count() * 5 >= series.len() * 4;
        levels > 1 && !follows_visit && (is_named || is_crossed)
    };
    (0..table.columns().len()).filter(is_condition).collect()
}
