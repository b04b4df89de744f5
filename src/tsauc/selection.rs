//! Which of the ranked features to keep: the paper's nested forests.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::stats::ranks::{mid_ranks, sort_by_number};
use crate::stats::summary::correlation;

/// Forests grown for the importances, and for each nested model.
pub const RUNS: usize = 20;

/// Nested models stop at this many features.
const MOST_NESTED: usize = 200;

/// Features whose rank correlation is at least this stand in for each other.
pub const STRONG_CORRELATION: f64 = 0.8;

/// The forests on the most important `features`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NestedModel {
    pub features: usize,
    pub mean_auc: f64,
    pub sd: f64,
}

/// The sizes of the nested models: every size up to 20, then a geometric ladder.
pub fn ladder(features: usize) -> Vec<usize> {
    let last = features.min(MOST_NESTED);
    let next = |&size: &usize| {
        (size < last).then(|| (if size < 20 { size + 1 } else { size * 3 / 2 }).min(last))
    };
    std::iter::successors(Some(1), next).collect()
}

/// The smallest model within one standard deviation of the best.
pub fn smallest_good_model(models: &[NestedModel]) -> usize {
    let Some(best) = models
        .iter()
        .rev()
        .max_by(|a, b| a.mean_auc.total_cmp(&b.mean_auc))
    else {
        return 0;
    };
    models
        .iter()
        .find(|model| model.mean_auc >= best.mean_auc - best.sd)
        .unwrap_or(best)
        .features
}

/// For each row in `leaders`, the other rows that are strongly correlated with it, the strongest
/// first.
pub fn stand_ins(matrix: &Array2<f64>, leaders: &[usize]) -> Vec<Vec<usize>> {
    let ranks_of = |row: usize| mid_ranks(&matrix.row(row).to_vec()).ranks;
    let leading: Vec<_> = leaders.iter().map(|&row| ranks_of(row)).collect();
    let mut found = vec![Vec::new(); leaders.len()];
    for row in 0..matrix.nrows() {
        let ranks = ranks_of(row);
        for ((found, leading), &leader) in found.iter_mut().zip(&leading).zip(leaders) {
            let strength = correlation(leading, &ranks).unwrap_or(0.0).abs();
            if row != leader && strength >= STRONG_CORRELATION {
                found.push((strength, row));
            }
        }
    }
    let strongest_first = |mut found: Vec<(f64, usize)>| {
        sort_by_number(&mut found, |&(strength, _)| -strength);
        found.into_iter().map(|(_, row)| row).collect()
    };
    found.into_iter().map(strongest_first).collect()
}
