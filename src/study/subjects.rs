//! Finding the column that identifies patients.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::sets::{grouped, is_constant};
use super::target::Target;
use super::timeline::visit_order;
use crate::stats::summary::extremes;
use crate::table::{Column, Identifies, Kind, Table, has_word, identifies, present};

/// In a wide table, only these leading numeric columns could be identifiers without saying so.
const LEADING_COLUMNS: usize = 30;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Evidence {
    Stated,
    Name,
    Pattern,
    /// The values are like `S01_1` and `S01_2`, and their stems behave like patients.
    Stem,
}

#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub column: usize,
    pub evidence: Evidence,
}

impl Subject {
    /// A code for each row's patient; NaN if it has none.
    pub fn codes(self, table: &Table) -> Cow<'_, [f64]> {
        let column = &table.columns()[self.column];
        if self.evidence != Evidence::Stem {
            return Cow::Borrowed(&column.values);
        }
        let mut stems = BTreeMap::new();
        let mut code_of_level = Vec::new();
        for level in &column.levels {
            let stem = level
                .rsplit_once(['_', '-', '.', ' '])
                .map_or(&level[..], |(stem, _)| stem);
            let next = stems.len() as f64;
            code_of_level.push(*stems.entry(stem).or_insert(next));
        }
        let code = |&value: &f64| {
            if value.is_nan() {
                value
            } else {
                code_of_level[value as usize]
            }
        };
        column.values.iter().map(code).collect()
    }
}

/// Text or whole numbers.
pub(super) fn could_identify(column: &Column) -> bool {
    !matches!(column.kind, Kind::Date | Kind::Empty)
        && present(&column.values).all(|value| value.fract() == 0.0)
}

fn is_coded(column: &Column) -> bool {
    column
        .levels
        .iter()
        .all(|level| level.contains(|c: char| c.is_ascii_digit()))
}

pub(super) fn detect(table: &Table, target: &Target, rows: &[usize]) -> Option<Subject> {
    let whole = by_whole_values(table, target, rows);
    let repeats = |subject: &Subject| {
        grouped(&subject.codes(table), rows)
            .iter()
            .any(|rows| rows.len() > 1)
    };
    whole
        .filter(repeats)
        .or_else(|| by_stems(table, target, rows))
        .or(whole)
}

fn by_stems(table: &Table, target: &Target, rows: &[usize]) -> Option<Subject> {
    let texts = (0..table.columns().len())
        .filter(|&column| column != target.column && table.columns()[column].kind == Kind::Text);
    texts
        .take(5)
        .map(|column| Subject {
            column,
            evidence: Evidence::Stem,
        })
        .find(|subject| {
            let patients = grouped(&subject.codes(table), rows);
            patients.len() >= 8 && shares_outcome(&patients, target, rows)
        })
}

fn by_whole_values(table: &Table, target: &Target, rows: &[usize]) -> Option<Subject> {
    let others = || {
        table
            .columns()
            .iter()
            .enumerate()
            .filter(|&(index, _)| index != target.column)
    };
    let by_name = others().filter_map(|(index, column)| {
        let claim = identifies(&column.name)
            .filter(|&claim| claim > Identifies::Something && could_identify(column))?;
        let patients = grouped(&column.values, rows);
        let (count, filled) = (patients.len(), patients.iter().map(Vec::len).sum::<usize>());
        let is_credible = match claim {
            Identifies::Person => count >= 8 || (count >= 3 && is_coded(column)),
            _ => count >= 5 && count * count * 2 >= filled,
        };
        // A name is shared by chance too often to overrule a record number.
        is_credible.then_some((
            (claim, !has_word(&column.name, &["name"]), count < filled),
            index,
        ))
    });
    let named = by_name.rev().max_by_key(|&(merit, _)| merit);
    let subject = |column, evidence| Subject { column, evidence };
    if let Some(((Identifies::Person, ..) | (.., true), column)) = named {
        return Some(subject(column, Evidence::Name));
    }
    // A record number without repeats may only count the rows.
    let mut unnamed = others().filter(|&(index, column)| {
        (column.kind != Kind::Number || index < LEADING_COLUMNS) && could_identify(column)
    });
    let by_pattern = unnamed.find(|&(index, _)| behaves_like_patients(table, index, target, rows));
    by_pattern
        .map(|(column, _)| subject(column, Evidence::Pattern))
        .or(named.map(|(_, column)| subject(column, Evidence::Name)))
}

/// Codes that each occur once in both groups; or whose rows share an outcome beyond any chance, and
/// come in regular numbers or as distinct visits.
fn behaves_like_patients(table: &Table, index: usize, target: &Target, rows: &[usize]) -> bool {
    let column = &table.columns()[index];
    let patients = grouped(&column.values, rows);
    if patients.len() < 8
        || patients.len() * 5 > rows.len() * 4
        || patients.iter().map(Vec::len).sum::<usize>() * 10 < rows.len() * 9
    {
        return false;
    }
    let is_text_code = column.kind != Kind::Number && is_coded(column);
    let pairs = patients
        .iter()
        .filter(|rows| rows.len() == 2 && !is_constant(&target.values, rows))
        .count();
    if target.classes.len() == 2 && pairs * 10 >= patients.len() * 9 {
        return is_text_code
            || identifies(&column.name).is_some()
            || has_word(&column.name, &["pair", "match", "matched", "code"]);
    }
    // Serial numbers start at 0, 1 or in the hundreds, unlike a measurement that was sampled evenly.
    let (lowest, _) = extremes(present(&column.values));
    if has_word(&column.name, &["age"])
        || (column.kind == Kind::Number && (2.0..100.0).contains(&lowest))
    {
        return false;
    }
    let is_regular = |class: &Vec<usize>| {
        let sizes: Vec<f64> = grouped(&column.values, class)
            .iter()
            .map(|rows| rows.len() as f64)
            .collect();
        let alike = grouped(&sizes, &Vec::from_iter(0..sizes.len()));
        alike.iter().any(|alike| alike.len() * 5 >= sizes.len() * 4)
    };
    shares_outcome(&patients, target, rows)
        && ((is_text_code && patients.len() * 10 >= rows.len())
            || (patients.len() * 3 <= rows.len() * 2
                && target.by_class(rows).iter().all(is_regular))
            || visit_order(table, [target.column, index], &patients)
                .is_some_and(|order| table.columns()[order.column].kind != Kind::Date))
}

/// Whether each set of rows has one outcome, which chance would give less than once in a million.
fn shares_outcome(sets: &[Vec<usize>], target: &Target, rows: &[usize]) -> bool {
    let mut log_share = vec![0.0; target.values.len()];
    for class in grouped(&target.values, rows) {
        let share = libm::log(class.len() as f64 / rows.len() as f64);
        class.iter().for_each(|&row| log_share[row] = share);
    }
    let log_chance: f64 = sets
        .iter()
        .flat_map(|rows| &rows[1..])
        .map(|&row| log_share[row])
        .sum();
    sets.iter().all(|rows| is_constant(&target.values, rows)) && log_chance < libm::log(1e-6)
}
