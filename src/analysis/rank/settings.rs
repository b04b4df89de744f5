//! What the user may choose. Saved analyses store these, so the names are permanent.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The number of clusters of covariates; chosen from the table if `None`.
    pub clusters: Option<usize>,
    /// The permutations of the outcome that calibrate the p-values. Unused when `as_published`.
    pub permutations: usize,
    /// The paper's procedure, which does not hold its error rate.
    pub as_published: bool,
}

impl Settings {
    /// With fewer than 20, a lone covariate could never pass at 5%.
    pub const PERMUTATIONS: RangeInclusive<usize> = 20..=100_000;
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            clusters: None,
            permutations: 200,
            as_published: false,
        }
    }
}
