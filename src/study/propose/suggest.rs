//! Guessing which column the user will ask about.

use std::cmp::Reverse;

use super::columns::by_nature;
use super::names::{case_likeness, names_sites, names_visits};
use super::outcome::MAX_CLASSES;
use crate::table::{Column, GROUP_WORDS, Kind, Table, few_distinct, has_word, present};

/// Columns that could hold the groups, best guess first.
pub fn group_columns(table: &Table) -> Vec<String> {
    ranked(table, |column| levels(column).is_some())
}

/// Columns that could be the outcome, best guess first.
pub fn outcome_columns(table: &Table) -> Vec<String> {
    ranked(table, |column| {
        levels(column).is_some()
            || (column.kind == Kind::Number && few_distinct(&column.values, 1).is_none())
    })
}

/// The number of levels, if there are few enough for groups.
fn levels(column: &Column) -> Option<usize> {
    let most = match column.kind {
        Kind::Category => MAX_CLASSES,
        Kind::Number => (present(&column.values).count() / 2).clamp(2, 10),
        _ => return None,
    };
    Some(few_distinct(&column.values, most)?.len()).filter(|&count| count >= 2)
}

fn ranked(table: &Table, fits: impl Fn(&Column) -> bool) -> Vec<String> {
    let last = table.columns().len() - 1;
    let merit = |index: usize, column: &Column| {
        let clues = [
            (
                8,
                has_word(&column.name, GROUP_WORDS)
                    || (column.levels.is_empty() && column.name.eq_ignore_ascii_case("y")),
            ),
            (4, levels(column) == Some(2)),
            (
                2,
                column
                    .levels
                    .iter()
                    .any(|level| level.len() > 3 && case_likeness(level, "") != 0),
            ),
            (
                1,
                column
                    .levels
                    .iter()
                    .any(|level| case_likeness(level, "") != 0),
            ),
            (2, column.kind == Kind::Category),
            (1, levels(column).is_some() && (index <= 1 || index == last)),
            (
                -5,
                has_word(&column.name, &["sex", "gender"])
                    || names_sites(column)
                    || names_visits(column),
            ),
            (-20, by_nature(column).is_some()),
        ];
        clues
            .iter()
            .filter(|(_, holds)| *holds)
            .map(|(weight, _)| weight)
            .sum::<i32>()
    };
    let mut columns: Vec<(usize, &Column)> = table
        .columns()
        .iter()
        .enumerate()
        .filter(|(_, column)| fits(column))
        .collect();
    columns.sort_by_cached_key(|&(index, column)| Reverse(merit(index, column)));
    columns
        .into_iter()
        .map(|(_, column)| column.name.clone())
        .collect()
}
