//! Two groups that differ in a known way, or not at all.

use ndarray::Array2;

use crate::stats::random::{Rng, normal};

/// The paper's cohort: 24 fallers, 99 non-fallers and 17 features.
pub const PAPER_SIZE: Size = Size {
    cases: 24,
    controls: 99,
    features: 17,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub cases: usize,
    pub controls: usize,
    pub features: usize,
}

/// The cases come first.
#[derive(Clone, Debug)]
pub struct Cohort {
    pub matrix: Array2<f64>,
    pub is_case: Vec<bool>,
}

impl Cohort {
    /// The cases are group 0.
    pub fn codes(&self) -> Vec<usize> {
        self.is_case
            .iter()
            .map(|&case| usize::from(!case))
            .collect()
    }
}

/// What differs in the cases. It touches the first features.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difference {
    None,
    Shift {
        features: usize,
        by: f64,
    },
    Spread {
        features: usize,
        times: f64,
    },
    /// The features keep their distributions, and lose their correlation.
    Decorrelation {
        features: usize,
    },
    /// The first two features keep their distributions, and have this `share` of their own
    /// variance in common.
    Link {
        share: f64,
    },
    /// Only every third case is shifted.
    Subgroup {
        features: usize,
        by: f64,
    },
}

/// Standard normal features, every pair of which has the same `correlation`.
pub fn cohort(rng: &mut Rng, size: Size, correlation: f64, difference: Difference) -> Cohort {
    let is_case: Vec<_> = (0..size.cases + size.controls)
        .map(|subject| subject < size.cases)
        .collect();
    let common: Vec<_> = is_case.iter().map(|_| normal(rng)).collect();
    let mut first_own = Vec::new();
    let matrix = Array2::from_shape_fn((size.features, is_case.len()), |(feature, subject)| {
        let mut own = normal(rng);
        match difference {
            Difference::Link { .. } if feature == 0 => first_own.push(own),
            Difference::Link { share } if feature == 1 && is_case[subject] => {
                own = share * first_own[subject] + (1.0 - share * share).sqrt() * own;
            }
            _ => {}
        }
        let value = correlation.sqrt() * common[subject] + (1.0 - correlation).sqrt() * own;
        match difference {
            _ if !is_case[subject] => value,
            Difference::Shift { features, by } if feature < features => value + by,
            Difference::Spread { features, times } if feature < features => value * times,
            Difference::Decorrelation { features } if feature < features => own,
            Difference::Subgroup { features, by } if feature < features && subject % 3 == 0 => {
                value + by
            }
            _ => value,
        }
    });
    Cohort { matrix, is_case }
}
