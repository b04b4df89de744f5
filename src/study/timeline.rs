//! Finding the column that orders a patient's visits, and placing its values in time.

use std::collections::BTreeSet;

use super::sets::is_constant;
use crate::table::{Column, Kind, Table, chronology, distinct, has_word, words};

const VISIT_WORDS: &[&str] = &[
    "visit",
    "visite",
    "visita",
    "visitnum",
    "avisit",
    "timepoint",
    "tp",
    "session",
    "trial",
    "repeat",
    "repetition",
    "replicate",
    "rep",
    "wave",
    "occasion",
    "period",
    "event",
    "instance",
    "followup",
];
/// These also name measurements.
const TIME_WORDS: &[&str] = &["time", "day", "week", "month", "year"];
const FILLER_WORDS: &[&str] = &[
    "no", "nr", "num", "number", "id", "name", "point", "redcap", "study",
];
const FIRST_VISIT_WORDS: &[&str] = &[
    "baseline",
    "bl",
    "screening",
    "pre",
    "before",
    "enrolment",
    "enrollment",
    "inclusion",
    "first",
    "initial",
];

pub(super) struct VisitOrder {
    pub column: usize,
    /// For each row, a number that rises with time.
    pub times: Vec<f64>,
}

/// The column that tells each patient's rows apart: one that names visits, or else a date.
pub(super) fn visit_order(
    table: &Table,
    taken: [usize; 2],
    patients: &[Vec<usize>],
) -> Option<VisitOrder> {
    let repeated: Vec<&Vec<usize>> = patients.iter().filter(|rows| rows.len() > 1).collect();
    let most_visits = repeated.iter().map(|rows| rows.len()).max()?;
    let names_visits = |column: &Column| {
        let mut words = words(&column.name);
        words.retain(|word| !FILLER_WORDS.contains(&word.as_str()));
        let all_in = |list: &[&str]| {
            !words.is_empty() && words.iter().all(|word| list.contains(&word.as_str()))
        };
        let starts_together = || {
            let starts: Vec<f64> = patients
                .iter()
                .map(|rows| {
                    rows.iter()
                        .map(|&row| column.values[row])
                        .fold(f64::NAN, f64::min)
                })
                .collect();
            distinct(&starts).len() <= 2
        };
        all_in(VISIT_WORDS)
            || (all_in(&[VISIT_WORDS, TIME_WORDS].concat())
                && (distinct(&column.values).len() <= 2 * most_visits || starts_together()))
    };
    let tells_apart = |column: &Column| {
        repeated
            .iter()
            .filter(|rows| !is_constant(&column.values, rows))
            .count()
            * 2
            > repeated.len()
    };
    let free = || {
        table
            .columns()
            .iter()
            .enumerate()
            .filter(|(index, _)| !taken.contains(index))
    };
    let named = free().filter(|(_, column)| column.kind != Kind::Date && names_visits(column));
    let dates = free().filter(|(_, column)| column.kind == Kind::Date);
    let mut candidates: Vec<_> = named
        .chain(dates)
        .filter(|(_, column)| tells_apart(column))
        .filter_map(|(index, column)| Some((index, times(column)?)))
        .collect();
    // Labels that cannot be put in order give way to a date.
    candidates.sort_by_key(|(_, (_, is_certain))| !is_certain);
    candidates
        .into_iter()
        .next()
        .map(|(column, (times, _))| VisitOrder { column, times })
}

/// Each row's place in time, and whether every value could be placed.
pub(super) fn times(column: &Column) -> Option<(Vec<f64>, bool)> {
    let (places, is_certain): (Vec<f64>, bool) = match column.kind {
        Kind::Number => return Some((column.values.clone(), true)),
        Kind::Date => {
            let moments = chronology(&column.levels)?;
            let days = moments.iter().map(|&[year, month, day, second]| {
                f64::from(year) * 372.0 + f64::from(month * 31 + day) + f64::from(second) / 1e5
            });
            (days.collect(), true)
        }
        _ => {
            let is_first = |level: &String| has_word(level, FIRST_VISIT_WORDS);
            let stem = |level: &String| {
                level
                    .to_lowercase()
                    .replace(|c: char| c.is_ascii_digit(), "")
            };
            // "week 2" and "month 1" do not sort by their spelling.
            let is_series = column
                .levels
                .iter()
                .filter(|level| !is_first(level))
                .map(stem)
                .collect::<BTreeSet<_>>()
                .len()
                <= 1;
            let place = |(index, level)| {
                if is_first(level) {
                    -1.0
                } else if is_series {
                    index as f64
                } else {
                    0.0
                }
            };
            (
                column.levels.iter().enumerate().map(place).collect(),
                is_series,
            )
        }
    };
    Some((
        column
            .values
            .iter()
            .map(|&level| {
                if level.is_nan() {
                    level
                } else {
                    places[level as usize]
                }
            })
            .collect(),
        is_certain,
    ))
}
