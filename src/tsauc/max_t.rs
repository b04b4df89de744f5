//! The best single feature: the largest |AUC − ½| over the features.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::stats::design::{Design, DesignKind};
use crate::stats::ranks::mid_ranks;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MaxT {
    /// Subjects by features: twice the mid-rank's distance from the middle of its stratum. Over the
    /// cases these add up to 2U − n₁n₀, exactly.
    ranks: Array2<i32>,
    comparisons: f64,
}

impl MaxT {
    /// Features are ranked within strata, but across pairs.
    /// `is_case` gives only the groups' sizes.
    pub fn new(centred: &Array2<f64>, design: &Design, is_case: &[bool]) -> Self {
        let pooled = Design::independent(design.subjects());
        let blocks = if design.kind() == DesignKind::Stratified {
            design.strata()
        } else {
            pooled.blocks()
        };
        let mut ranks = Array2::zeros((centred.ncols(), centred.nrows()));
        let mut comparisons = 0.0;
        for block in blocks {
            let cases = block.iter().filter(|&&i| is_case[i]).count();
            comparisons += cases as f64 * (block.len() - cases) as f64;
            for (feature, values) in centred.rows().into_iter().enumerate() {
                let values: Vec<_> = block.iter().map(|&i| values[i]).collect();
                for (&subject, rank) in block.iter().zip(mid_ranks(&values).ranks) {
                    ranks[(subject, feature)] = (2.0 * rank) as i32 - block.len() as i32 - 1;
                }
            }
        }
        Self { ranks, comparisons }
    }

    pub fn statistic(&self, is_case: &[bool]) -> f64 {
        let mut sums = vec![0_i64; self.ranks.ncols()];
        for subject in super::smaller_group(is_case) {
            let ranks = self.ranks.row(subject);
            for (sum, &rank) in sums
                .iter_mut()
                .zip(ranks.as_slice().expect("standard layout"))
            {
                *sum += i64::from(rank);
            }
        }
        sums.iter().map(|sum| sum.abs()).max().unwrap_or(0) as f64
            / (2.0 * self.comparisons).max(1.0)
    }
}
