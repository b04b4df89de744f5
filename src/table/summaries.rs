//! Rows of means and totals, which are not patients.

use std::collections::BTreeSet;

use super::{Cell, Grid, folded, words};

const LABELS: &[&str] = &[
    "total",
    "totals",
    "grand total",
    "sum",
    "mean",
    "average",
    "median",
    "sd",
    "std",
    "stdev",
    "sem",
    "min",
    "max",
    "count",
];
/// These are also people's names and initials.
const NAME_LIKE_LABELS: &[&str] = &["max", "min", "sd", "sem"];
/// More labelled rows than this, or more means, are data.
const MOST_ROWS: usize = 60;
const MOST_MEANS: usize = 8;

/// A row's first filled cell, and its column.
pub(super) fn opening(grid: &Grid, row: usize) -> (usize, Cell<'_>) {
    let mut cells = grid.row(row).enumerate();
    cells
        .find(|(_, cell)| !cell.text.is_empty())
        .unwrap_or_default()
}

pub(super) fn is_label(text: &str) -> bool {
    LABELS.contains(&folded(text).trim_end_matches(':'))
}

pub(super) fn is_name_like(text: &str) -> bool {
    NAME_LIKE_LABELS.contains(&folded(text).as_str())
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// The rows from `first` on that summarise others wherever they stand, as under each group. `Total`
/// and `SD` (stable disease) are also levels, so they count only among identifiers or after a mean.
pub(super) fn certain(grid: &Grid, first: usize) -> Vec<usize> {
    let (mut labelled, mut others, mut means) = (Vec::new(), Vec::new(), 0);
    for row in first..grid.rows() {
        let text = opening(grid, row).1.text;
        let words = words(text);
        let is_mean = words.iter().any(|word| word == "mean");
        if words.len() <= 4
            && (is_mean
                || (!has_digit(text) && words.iter().any(|word| LABELS.contains(&&word[..]))))
        {
            labelled.push((row, is_mean));
            means += usize::from(is_mean);
        } else {
            others.push(row);
        }
    }
    let mut found = Vec::new();
    if labelled.len() > MOST_ROWS || others.len() < 4 {
        return found;
    }
    let are_means_few = means <= MOST_MEANS.min(others.len() / 3);
    others.truncate(200);
    for &(row, is_mean) in &labelled {
        let (column, Cell { text, .. }) = opening(grid, row);
        let texts = others.iter().map(|&other| grid.cell(other, column).text);
        let is_most = |count: usize| count * 10 >= others.len() * 9;
        let distinct = texts.clone().collect::<BTreeSet<_>>().len();
        let among_codes = is_most(texts.filter(|text| has_digit(text)).count())
            && (distinct > 6 || is_most(distinct));
        let is_alike = |&&(other, _): &&(usize, bool)| opening(grid, other).1.text == text;
        let follows_one = found.last().is_some_and(|&last| last + 1 == row)
            && is_label(text)
            && labelled.iter().filter(is_alike).count() <= means.max(1);
        if among_codes
            || follows_one
            || (is_mean && are_means_few)
            || (is_most(distinct) && is_label(text) && !is_name_like(text))
        {
            found.push(row);
        }
    }
    found
}
