//! From a statistic's values on the observed and the permuted labels to a p-value.
//!
//! In each slice of statistics, the first is the observed one and larger means more different.

use crate::stats::ranks::sorted;

/// A test is frozen at the first of these numbers of permutations at which its p-value exceeds
/// [`HOPELESS`]. The frozen p-value is the one reported, so no finding can come of stopping.
const CHECKPOINTS: [usize; 4] = [49, 99, 199, 499];
pub const HOPELESS: f64 = 0.2;

/// The level at which the verdict is that the groups differ.
pub const LEVEL: f64 = 0.05;

/// The numbers of permutations at which the tests are looked at, ending with `permutations`.
pub fn checkpoints(permutations: usize) -> impl Iterator<Item = usize> {
    CHECKPOINTS
        .into_iter()
        .filter(move |&checkpoint| checkpoint < permutations)
        .chain([permutations])
}

/// The Monte Carlo p-value, never zero (Phipson and Smyth, 2010).
pub fn p_value(statistics: &[f64]) -> f64 {
    let bar = with_ties(statistics[0]);
    statistics
        .iter()
        .filter(|&&statistic| statistic >= bar)
        .count() as f64
        / statistics.len() as f64
}

/// The combined test's statistic on each label set: the sum over tests of 1/p, where p ranks that
/// set among all the sets.
pub fn combine(tests: &[&[f64]]) -> Vec<f64> {
    let mut sums = vec![0.0; tests[0].len()];
    for statistics in tests {
        let ascending = sorted(statistics);
        for (sum, &statistic) in sums.iter_mut().zip(*statistics) {
            let reached =
                ascending.len() - ascending.partition_point(|&other| other < with_ties(statistic));
            *sum += ascending.len() as f64 / reached as f64;
        }
    }
    sums
}

/// Ties count against a finding, including ties that rounding has split.
fn with_ties(statistic: f64) -> f64 {
    statistic - 1e-12 * statistic.abs().max(1.0)
}
