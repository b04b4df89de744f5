//! How much more alike two patients are within a group than across groups, by any kernel.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::stats::design::Design;
use crate::stats::linalg::{dot, row_products};
use crate::stats::matrix::{column_squares, slices, slices_mut};
use crate::stats::outcome::class_count;

/// The kernel's sum over pairs of different subjects, U-centred (Székely and Rizzo, 2014). For two
/// independent groups that is the unbiased MMD².
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kernel {
    factor: Array2<f64>,
    /// What each subject adds through being like themself.
    own: Vec<f64>,
    scale: f64,
}

impl Kernel {
    /// The kernel between two subjects is the product of their columns of `factor`. `codes` give
    /// only the groups' sizes.
    pub fn new(mut factor: Array2<f64>, design: &Design, codes: &[usize]) -> Self {
        for row in slices_mut(&mut factor) {
            row.copy_from_slice(&design.residuals(row.to_vec()));
        }
        let (squares, n) = (unshrunk_squares(&factor, design), codes.len() as f64);
        let mean = squares.iter().sum::<f64>() / n;
        let first = codes.iter().filter(|&&code| code == 0).count() as f64;
        let within = ((first - 1.0) * (n - first - 1.0)).max(1.0);
        Self {
            factor,
            own: squares
                .iter()
                .map(|square| ((n - 1.0) * square - mean) / (n - 2.0))
                .collect(),
            scale: if class_count(codes) == 2 {
                (n - 1.0) * (n - 2.0) / (n * within)
            } else {
                1.0
            },
        }
    }

    /// Each contrast's part of the statistic.
    pub fn parts(&self, contrasts: &Array2<f64>) -> Vec<f64> {
        let along = row_products(contrasts.view(), self.factor.view());
        let part = |(contrast, along): (&[f64], &[f64])| {
            let own: f64 = contrast
                .iter()
                .zip(&self.own)
                .map(|(u, own)| u * u * own)
                .sum();
            self.scale * (dot(along, along) - own)
        };
        slices(contrasts).zip(slices(&along)).map(part).collect()
    }
}

/// The squared length of each subject's column of residuals, had the design taken none of it.
pub(super) fn unshrunk_squares(residuals: &Array2<f64>, design: &Design) -> Vec<f64> {
    let squares = column_squares(residuals, |_| 1.0)
        .into_iter()
        .zip(design.freedoms());
    squares
        .map(|(square, free)| square / free.max(1e-9))
        .collect()
}
