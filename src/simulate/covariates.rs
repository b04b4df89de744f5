//! Covariates that share latent factors: the design of Muller-Gueudin and Gégout-Petit's study.

use ndarray::Array2;

use crate::stats::random::{Rng, normal};

/// The number of factors in each of the four independent clusters.
const FACTORS: [usize; 4] = [4, 6, 8, 10];
/// The share of each covariate's unit variance that its cluster's factors explain.
const COMMON_VARIANCE: f64 = 0.8;
/// The shifts of the paper's true covariates, in standard deviations.
pub const SHIFTS: [f64; 4] = [1.5, 1.0, 0.75, 0.5];

/// One table of the paper's design.
pub struct PaperDesign {
    /// 1,600 covariates by 60 subjects. Each run of 400 covariates is a cluster.
    pub matrix: Array2<f64>,
    /// The first 30 subjects, in whom the true covariates are shifted.
    pub is_case: Vec<bool>,
    /// Each covariate's shift: one of [`SHIFTS`] for 160 of them, and 0 for the rest.
    pub shifts: Vec<f64>,
}

/// In each cluster, four blocks of ten covariates are shifted in the cases.
pub fn paper_design(rng: &mut Rng) -> PaperDesign {
    let (subjects, per_cluster, per_shift) = (60, 400, 10);
    let mut matrix = noise(rng, subjects, per_cluster);
    let is_case: Vec<bool> = (0..subjects).map(|i| i < subjects / 2).collect();
    let shifts: Vec<f64> = (0..matrix.nrows())
        .map(|j| *SHIFTS.get(j % per_cluster / per_shift).unwrap_or(&0.0))
        .collect();
    for ((covariate, subject), value) in matrix.indexed_iter_mut() {
        if is_case[subject] {
            *value += shifts[covariate];
        }
    }
    PaperDesign {
        matrix,
        is_case,
        shifts,
    }
}

/// Four clusters of `per_cluster` standard normal covariates, linked to no outcome.
///
/// The paper does not say how its loadings are drawn. Here each covariate's point in a uniformly
/// random direction.
pub fn noise(rng: &mut Rng, subjects: usize, per_cluster: usize) -> Array2<f64> {
    let mut values = Vec::with_capacity(FACTORS.len() * per_cluster * subjects);
    for factors in FACTORS {
        let scores: Vec<f64> = (0..subjects * factors).map(|_| normal(rng)).collect();
        for _ in 0..per_cluster {
            let loadings: Vec<f64> = (0..factors).map(|_| normal(rng)).collect();
            let scale = (COMMON_VARIANCE / loadings.iter().map(|b| b * b).sum::<f64>()).sqrt();
            for subject in scores.chunks(factors) {
                let common: f64 = subject.iter().zip(&loadings).map(|(z, b)| z * b).sum();
                values.push(scale * common + (1.0 - COMMON_VARIANCE).sqrt() * normal(rng));
            }
        }
    }
    Array2::from_shape_vec((FACTORS.len() * per_cluster, subjects), values)
        .expect("one value per covariate and subject")
}
