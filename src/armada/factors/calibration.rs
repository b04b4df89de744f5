//! P-values from statistics of permuted outcomes, pooled over the covariates.

use serde::{Deserialize, Serialize};

use super::regression::Statistics;
use crate::stats::ranks::sorted;

/// The observed statistics, against which permuted ones are counted as they come.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calibration {
    /// For each kind of statistic, what must be reached to tie with each covariate, in increasing
    /// order.
    bars: [Vec<f64>; 2],
}

/// What some label sets reached.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tally {
    /// Entry k counts the statistics that reached exactly k bars.
    reached: [Vec<u64>; 2],
    /// Each label set's largest statistics.
    largest: Vec<Statistics>,
}

pub struct Calibrated {
    pub p_values: Vec<f64>,
    /// Corrected for all covariates by the largest statistic of each label set (Westfall and
    /// Young, 1993).
    pub family_wise: Vec<f64>,
}

/// Ties count against the finding, including ties that rounding has split.
fn bar(statistic: f64) -> f64 {
    statistic - 1e-9 * (1.0 + statistic)
}

impl Calibration {
    pub fn new(observed: &[Statistics]) -> Self {
        let bars = |kind: usize| observed.iter().map(|s| bar(s[kind])).collect::<Vec<_>>();
        Self {
            bars: [0, 1].map(|kind| sorted(&bars(kind))),
        }
    }

    /// An empty tally for so many label sets.
    pub fn tally(&self, sets: usize) -> Tally {
        Tally {
            reached: self.bars.each_ref().map(|bars| vec![0; bars.len() + 1]),
            largest: vec![[0.0; 2]; sets],
        }
    }

    /// Counts some of the statistics of the tally's `set`-th label set.
    pub fn count(&self, tally: &mut Tally, set: usize, permuted: &[Statistics]) {
        for (kind, bars) in self.bars.iter().enumerate() {
            for statistic in permuted.iter().map(|s| s[kind]) {
                tally.reached[kind][bars.partition_point(|&bar| bar <= statistic)] += 1;
                tally.largest[set][kind] = tally.largest[set][kind].max(statistic);
            }
        }
    }

    /// Each covariate gets the larger of its two statistics' p-values.
    pub fn finish(&self, observed: &[Statistics], tallies: &[Tally]) -> Calibrated {
        let mut p_values = vec![0.0_f64; observed.len()];
        let mut family_wise = p_values.clone();
        for (kind, bars) in self.bars.iter().enumerate() {
            let mut at_least = vec![0; bars.len() + 2];
            for k in (0..=bars.len()).rev() {
                let exactly: u64 = tallies.iter().map(|tally| tally.reached[kind][k]).sum();
                at_least[k] = at_least[k + 1] + exactly;
            }
            let largest = tallies.iter().flat_map(|tally| &tally.largest);
            let largest = sorted(&largest.map(|s| s[kind]).collect::<Vec<_>>());
            for (j, own) in observed.iter().map(|s| bar(s[kind])).enumerate() {
                let reached = at_least[bars.partition_point(|&bar| bar <= own)];
                p_values[j] = p_values[j].max((1 + reached) as f64 / (1 + at_least[0]) as f64);
                let sets = largest.len() - largest.partition_point(|&most| most < own);
                family_wise[j] = family_wise[j].max((1 + sets) as f64 / (1 + largest.len()) as f64);
            }
        }
        Calibrated {
            p_values,
            family_wise,
        }
    }
}
