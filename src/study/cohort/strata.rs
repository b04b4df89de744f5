//! Sorting subjects into strata of their confounders.

use super::privacy::Publicity;
use super::selection::Selection;
use crate::stats::design::Design;
use crate::stats::ranks::mid_ranks;
use crate::study::ordering::times;
use crate::study::problem::column;
use crate::study::sets::{grouped_in_order, is_constant};
use crate::study::{Filter, Note, Problem, Roles, Step, StratumBalance};
use crate::table::{Column, Kind, distinct};

/// Wider bands leave enough of a confounder inside them to give false positives.
const BAND_SIZE: f64 = 12.0;

struct Stratum {
    labels: Vec<String>,
    members: Vec<usize>,
}

/// A confounder's value for each subject.
struct Confounder<'a> {
    column: &'a Column,
    values: Vec<f64>,
    /// For a code, each value in order with its label if that may be printed; `None` for bands.
    levels: Option<Vec<(f64, Option<String>)>>,
}

/// Leaves out the patients whose stratum is unknown, or has nothing to compare.
pub(super) fn stratify(selection: &mut Selection, roles: &Roles) -> Result<Design, Problem> {
    let confounders = confounders(selection, roles)?;
    let outcome = selection.outcome();
    let mut strata = cross(&confounders, outcome.len());
    strata.retain(|stratum| !is_constant(&outcome, &stratum.members));
    let columns = Vec::from_iter(roles.strata.iter().map(|own| own.column.clone()));
    if strata.is_empty() && !outcome.is_empty() {
        return Err(Problem::Inseparable(columns));
    }
    let mut stratum_of = vec![None; outcome.len()];
    for (index, stratum) in strata.iter().enumerate() {
        for &subject in &stratum.members {
            stratum_of[subject] = Some(index);
        }
    }
    let lost = confounders
        .iter()
        .flat_map(|own| own.lost_levels(&stratum_of));
    selection.leave_out(Step::UniformStratum(lost.collect()), |at| {
        stratum_of[at].is_none()
    });
    selection.rows.notes.push(Note::Strata {
        columns,
        count: strata.len(),
    });
    let classes = roles.coding.classes().len();
    selection.balance = strata
        .iter()
        .map(|own| own.balance(&outcome, classes))
        .collect();
    Ok(Design::stratified(&Vec::from_iter(
        stratum_of.into_iter().flatten(),
    )))
}

fn confounders<'a>(
    selection: &mut Selection<'a>,
    roles: &Roles,
) -> Result<Vec<Confounder<'a>>, Problem> {
    let mut by_row = Vec::new();
    for stratifier in &roles.strata {
        let column = column(selection.rows.table, &stratifier.column)?;
        let mut values = selection.rows.values_of(&column.name)?.into_owned();
        if column.kind == Kind::Date {
            let dates = Column {
                values,
                ..column.clone()
            };
            values = times(&dates).ok_or_else(|| Problem::UnorderedDates(column.name.clone()))?;
        }
        let known = selection.gather(&values, stratifier.is_banded);
        selection.leave_out(Step::Empty(column.name.clone()), |at| known[at].is_nan());
        by_row.push((column, values, stratifier.is_banded));
    }
    let patients = selection.gather(&selection.rows.patient, false);
    let confounder = |(column, values, is_banded): (&'a Column, Vec<f64>, bool)| {
        let values = selection.gather(&values, is_banded);
        let levels = (!is_banded).then(|| {
            let labels = Publicity::of(column, &values, &patients).labels();
            distinct(&values).into_iter().zip(labels).collect()
        });
        Confounder {
            column,
            values,
            levels,
        }
    };
    Ok(by_row.into_iter().map(confounder).collect())
}

impl Confounder<'_> {
    /// The levels, of those that may be printed, whose every subject is in no stratum.
    fn lost_levels(&self, stratum_of: &[Option<usize>]) -> Vec<Filter> {
        let sets = grouped_in_order(&self.values, &Vec::from_iter(0..self.values.len()));
        let lost = |(members, (_, label)): (&Vec<usize>, &(f64, Option<String>))| {
            let is_lost = members.iter().all(|&subject| stratum_of[subject].is_none());
            Some(Filter {
                column: self.column.name.clone(),
                value: label.clone().filter(|_| is_lost)?,
            })
        };
        sets.iter()
            .zip(self.levels.iter().flatten())
            .filter_map(lost)
            .collect()
    }
}

/// Crosses the codes, and cuts each measurement's bands within them.
fn cross(confounders: &[Confounder], subjects: usize) -> Vec<Stratum> {
    let mut strata = vec![Stratum {
        labels: Vec::new(),
        members: (0..subjects).collect(),
    }];
    let mut banded = Vec::new();
    for Confounder {
        column,
        values,
        levels,
    } in confounders
    {
        let Some(levels) = levels else {
            banded.push((column, values));
            continue;
        };
        let label = |value: f64, _, _| {
            let place = levels.partition_point(|(other, _)| *other < value);
            match &levels[place].1 {
                Some(label) => format!("{}: {label}", column.name),
                None => format!("{}: stratum {}", column.name, place + 1),
            }
        };
        strata = strata
            .iter()
            .flat_map(|own| own.divide(values, label))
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
    strata
}

impl Stratum {
    /// `label` gets a part's value, its place from 1, and the number of parts.
    fn divide(&self, values: &[f64], label: impl Fn(f64, usize, usize) -> String) -> Vec<Self> {
        let parts = grouped_in_order(values, &self.members);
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
