//! Whether sets of rows are more than chance: how the other columns behave within them. Nothing here
//! depends on a name or on the order of the rows.

use crate::stats::ranks::mid_ranks;
use crate::stats::summary::{correlation, mean, sd};
use crate::study::sets::{grouped, grouped_in_order, is_constant, typical_size};
use crate::table::{Column, Kind};

/// Resemblance is judged on so many features and sets at most.
const MOST_FEATURES: usize = 30;
const MOST_COMPARED: usize = 500;
/// In standard errors.
const CLEAR_RESEMBLANCE: f64 = 4.6;

/// The rows that share each value of a column, in the order of the values.
pub struct Sets {
    pub all: Vec<Vec<usize>>,
}

impl Sets {
    pub fn of(values: &[f64], rows: &[usize]) -> Self {
        Self {
            all: grouped_in_order(values, rows),
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn rows(&self) -> usize {
        self.all.iter().map(Vec::len).sum()
    }

    /// The sets of several rows.
    pub fn repeated(&self) -> impl Iterator<Item = &Vec<usize>> + Clone {
        self.all.iter().filter(|rows| rows.len() > 1)
    }

    pub fn repeats(&self) -> bool {
        self.repeated().next().is_some()
    }

    pub fn typical_size(&self) -> usize {
        typical_size(self.all.iter().map(Vec::len))
    }

    /// Whether nearly all the sets have one size.
    pub fn is_regular(&self) -> bool {
        let typical = self.typical_size();
        self.all.iter().filter(|rows| rows.len() == typical).count() * 10 >= self.len() * 9
    }

    /// The share of the repeated sets within which a column varies.
    pub fn varying(&self, values: &[f64]) -> f64 {
        let varying = self.repeated().filter(|rows| !is_constant(values, rows));
        varying.count() as f64 / self.repeated().count().max(1) as f64
    }

    /// Each value's share of the rows.
    fn shares(&self, values: &[f64]) -> Vec<f64> {
        let levels = grouped_in_order(values, &self.all.concat());
        let filled = levels.iter().map(Vec::len).sum::<usize>() as f64;
        levels
            .iter()
            .map(|rows| rows.len() as f64 / filled)
            .collect()
    }

    /// The evidence, as minus the log of its chance, that nearly every set has one value of a column
    /// (a family in one group), and that nearly every set has several (a matched set).
    pub fn uniformity(&self, values: &[f64]) -> [f64; 2] {
        let shares = self.shares(values);
        let (mut evidence, mut counts) = ([0.0; 2], [0.0; 2]);
        for rows in self.repeated() {
            let filled = rows.iter().filter(|&&row| !values[row].is_nan()).count();
            if filled < 2 {
                continue;
            }
            // Many levels are a measurement's, and all about as rare.
            let some = &shares[..shares.len().min(100)];
            let alike = |share: &f64| libm::pow(*share, filled as f64);
            let chance =
                some.iter().map(alike).sum::<f64>() * (shares.len() as f64 / some.len() as f64);
            let side = usize::from(!is_constant(values, rows));
            counts[side] += 1.0;
            evidence[side] -= libm::log([chance, 1.0 - chance][side].clamp(1e-300, 1.0));
        }
        // Each exception could have been any of the sets.
        let all = counts[0] + counts[1];
        [0, 1].map(|side| match counts[1 - side] {
            exceptions if exceptions * 10.0 > all || all == 0.0 => 0.0,
            exceptions => (evidence[side] - exceptions * libm::log(all)).max(0.0),
        })
    }

    /// By how many standard errors the rows of one set share a column's value less often than any
    /// two rows do. Only a design makes that happen: each patient has each visit once.
    pub fn division(&self, values: &[f64]) -> f64 {
        let pairs = |count: usize| (count * count.saturating_sub(1) / 2) as f64;
        let (mut agreeing, mut compared) = (0.0, 0.0);
        for rows in self.repeated() {
            let parts = grouped(values, rows);
            agreeing += parts.iter().map(|part| pairs(part.len())).sum::<f64>();
            compared += pairs(parts.iter().map(Vec::len).sum());
        }
        let chance: f64 = self.shares(values).iter().map(|share| share * share).sum();
        let error = (compared * chance * (1.0 - chance)).sqrt();
        if error > 0.0 {
            (compared * chance - agreeing) / error
        } else {
            0.0
        }
    }

    /// Whether neighbouring sets have like values of a column, as they would if the sets were the
    /// values of a measurement that goes with it.
    pub fn is_smooth(&self, values: &[f64]) -> bool {
        let level =
            |rows: &Vec<usize>| rows.iter().map(|&row| values[row]).fold(f64::NAN, f64::min);
        let levels: Vec<f64> = self
            .all
            .iter()
            .map(level)
            .filter(|own| !own.is_nan())
            .collect();
        levels.len() > 2
            && correlation(&levels[1..], &levels[..levels.len() - 1]).is_some_and(|r| r > 0.5)
    }

    /// Whether two rows of one set are clearly more alike, over the `features`, than
    /// rows of neighbouring sets. If `outcome` varies in most of them, rows that differ in it are
    /// compared. A faint likeness counts for nothing, however sure.
    pub fn resembles(&self, features: &[&Column], outcome: &[f64]) -> bool {
        let is_usable = |column: &&&Column| column.kind == Kind::Number || column.levels.len() == 2;
        let features: Vec<&&Column> = features
            .iter()
            .filter(is_usable)
            .take(MOST_FEATURES)
            .collect();
        let is_across = self.varying(outcome) > 0.25;
        // The two rows are picked by their contents, and not by their place in the file.
        let lot = |row: usize| {
            let mix = |lot: u64, column: &&&Column| {
                (lot ^ column.values[row].to_bits())
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                    .rotate_left(29)
            };
            (outcome[row].to_bits(), features.iter().fold(0, mix))
        };
        let ends = |rows: &Vec<usize>| {
            let rows = || {
                rows.iter()
                    .copied()
                    .filter(|&row| !is_across || !outcome[row].is_nan())
            };
            Some([
                rows().min_by_key(|&row| lot(row))?,
                rows().max_by_key(|&row| lot(row))?,
            ])
        };
        let compared = self
            .repeated()
            .filter(|rows| !is_across || !is_constant(outcome, rows));
        let pairs: Vec<[usize; 2]> = compared.take(MOST_COMPARED).filter_map(ends).collect();
        let count = pairs.len();
        if count < 5 {
            return false;
        }
        let scores = |column: &&&Column| {
            [0, 1].map(|side| {
                standard_ranks(&Vec::from_iter(
                    pairs.iter().map(|pair| column.values[pair[side]]),
                ))
            })
        };
        let scores: Vec<[Vec<f64>; 2]> = features.iter().map(scores).collect();
        let likeness = |shift: usize| -> Vec<f64> {
            let product = |at: usize| {
                scores
                    .iter()
                    .map(|[a, b]| a[at] * b[(at + shift) % count])
                    .sum()
            };
            (0..count).map(product).collect()
        };
        let chance: Vec<f64> = (1..count.min(20)).flat_map(likeness).collect();
        let neighbours = mean(&[likeness(1), likeness(count - 1)].concat());
        let (excess, spread) = (mean(&likeness(0)) - neighbours.max(0.0), sd(&chance));
        excess > spread * (CLEAR_RESEMBLANCE / (count as f64).sqrt()).max(0.5)
    }
}

/// Ranks with mean 0 and standard deviation 1; 0 where a value is missing or all are equal.
fn standard_ranks(values: &[f64]) -> Vec<f64> {
    let filled: Vec<usize> = (0..values.len())
        .filter(|&at| !values[at].is_nan())
        .collect();
    let mut scores = vec![0.0; values.len()];
    if filled.len() > 2 {
        let ranks = mid_ranks(&Vec::from_iter(filled.iter().map(|&at| values[at]))).ranks;
        let (centre, spread) = (mean(&ranks), sd(&ranks).max(f64::MIN_POSITIVE));
        for (at, rank) in filled.into_iter().zip(ranks) {
            scores[at] = (rank - centre) / spread;
        }
    }
    scores
}
