//! Sorting subjects into strata of their confounders.

use super::sets::{grouped, is_constant};
use super::target::Target;
use super::timeline::times;
use super::visits::Cohort;
use super::{Account, StratumBalance, StudyError};
use crate::phrases::{counted, quoted, some_of};
use crate::stats::design::Design;
use crate::stats::ranks::{mid_ranks, sort_by_number};
use crate::table::{Column, Kind, distinct, has_word, identifies};

/// Wider bands leave enough of a confounder inside them to give false positives.
const BAND_SIZE: f64 = 12.0;
const PLACE_WORDS: &[&str] = &[
    "site", "centre", "center", "hospital", "clinic", "batch", "plate", "pair", "set", "stratum",
    "strata", "block",
];

struct Stratum {
    labels: Vec<String>,
    members: Vec<usize>,
}

/// A number is a code, to be kept as it is, if it has few values or its name says so.
fn needs_bands(column: &Column, values: &[f64]) -> bool {
    let count = distinct(values).len();
    let is_code = (count <= 10 && count * 4 <= values.len())
        || has_word(&column.name, PLACE_WORDS)
        || identifies(&column.name).is_some();
    matches!(column.kind, Kind::Number | Kind::Date) && !is_code
}

/// Drops from `cohort` the strata in which there is nothing to compare.
pub(super) fn stratify(
    columns: &[&Column],
    target: &Target,
    cohort: &mut Cohort,
    account: &mut Account,
) -> Result<Design, StudyError> {
    let names = some_of(columns.iter().map(|column| quoted(&column.name)));
    let mut strata = cross(columns, cohort)?;
    let outcome = cohort.gather(&target.values, target.classes.is_empty());
    strata.retain(|stratum| !is_constant(&outcome, &stratum.members));
    if strata.is_empty() {
        return Err(StudyError::new(format!(
            "Within each stratum of {names}, everyone has the same group or outcome, so the two cannot be told apart. Use fewer or broader strata."
        )));
    }
    let mut kept: Vec<(usize, usize)> = strata
        .iter()
        .zip(0..)
        .flat_map(|(stratum, index)| stratum.members.iter().map(move |&subject| (subject, index)))
        .collect();
    kept.sort_unstable();
    let count = if strata.len() == 1 {
        "1 stratum".into()
    } else {
        format!("{} strata", strata.len())
    };
    account
        .facts
        .push(format!("Patients were compared within {count} of {names}."));
    if kept.len() < outcome.len() {
        let lost = counted(outcome.len() - kept.len(), "patient");
        account.warnings.push(format!(
            "Left out because everyone in their stratum has the same group or outcome: {lost}."
        ));
    }
    account.balance = strata
        .iter()
        .map(|stratum| stratum.balance(&outcome, target.classes.len()))
        .collect();
    cohort.subjects = kept
        .iter()
        .map(|&(subject, _)| cohort.subjects[subject].clone())
        .collect();
    Ok(Design::stratified(
        &kept.iter().map(|&(_, stratum)| stratum).collect::<Vec<_>>(),
    ))
}

/// Crosses the categories, and cuts each number's bands within them.
fn cross(columns: &[&Column], cohort: &Cohort) -> Result<Vec<Stratum>, StudyError> {
    let (mut banded, mut strata) = (
        Vec::new(),
        vec![Stratum {
            labels: Vec::new(),
            members: (0..cohort.subjects.len()).collect(),
        }],
    );
    for &column in columns {
        let values = match column.kind {
            Kind::Date => times(column)
                .map(|(times, _)| cohort.gather(&times, true))
                .ok_or_else(|| {
                    StudyError::new(format!(
                        "The dates in {} cannot be put in order. Write them as year-month-day.",
                        quoted(&column.name)
                    ))
                })?,
            kind => cohort.gather(&column.values, kind == Kind::Number),
        };
        if needs_bands(column, &values) {
            banded.push((column, values));
            continue;
        }
        // Free text could identify someone, and so could a level that hardly anyone has.
        let is_public = column.kind != Kind::Text
            && column.kind != Kind::Date
            && distinct(&values).len() * 4 <= values.len();
        let label = |value, place| {
            if is_public {
                column.label(value)
            } else {
                format!("stratum {place}")
            }
        };
        strata = strata
            .iter()
            .flat_map(|stratum| {
                stratum.divide(&values, |value, place, _| {
                    format!("{}: {}", column.name, label(value, place))
                })
            })
            .collect();
    }
    for (done, (column, values)) in banded.iter().enumerate() {
        let remaining = (banded.len() - done) as f64;
        let band = |stratum: &Stratum| {
            stratum.divide(&stratum.bands(values, remaining), |_, place, count| {
                format!("{}: band {place} of {count}", column.name)
            })
        };
        strata = strata.iter().flat_map(band).collect();
    }
    Ok(strata)
}

impl Stratum {
    /// `label` gets a part's value, its place from 1, and the number of parts.
    fn divide(&self, values: &[f64], label: impl Fn(f64, usize, usize) -> String) -> Vec<Self> {
        let mut parts = grouped(values, &self.members);
        sort_by_number(&mut parts, |part| values[part[0]]);
        let count = parts.len();
        let part = |(members, place): (Vec<usize>, usize)| {
            let labels = self
                .labels
                .iter()
                .cloned()
                .chain([label(values[members[0]], place, count)])
                .collect();
            Self { labels, members }
        };
        parts.into_iter().zip(1..).map(part).collect()
    }

    /// Each member's quantile band, leaving room for the confounders that remain, this one included.
    fn bands(&self, values: &[f64], remaining: f64) -> Vec<f64> {
        let size = self.members.len() as f64;
        let count = libm::pow(size / BAND_SIZE, 1.0 / remaining)
            .round()
            .max(if size >= 8.0 { 2.0 } else { 1.0 });
        let ranks = mid_ranks(
            &self
                .members
                .iter()
                .map(|&subject| values[subject])
                .collect::<Vec<_>>(),
        )
        .ranks;
        let mut bands = vec![f64::NAN; values.len()];
        for (&subject, rank) in self.members.iter().zip(ranks) {
            bands[subject] = ((rank - 0.5) * count / size).floor();
        }
        bands
    }

    fn balance(&self, outcome: &[f64], classes: usize) -> StratumBalance {
        let mut counts = vec![0; classes.max(1)];
        for &subject in &self.members {
            counts[if classes == 0 {
                0
            } else {
                outcome[subject] as usize
            }] += 1;
        }
        StratumBalance {
            stratum: self.labels.join(", "),
            counts,
        }
    }
}
