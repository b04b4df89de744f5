//! Principal axes of a set of covariates, and how many of them stand out from noise.

use ndarray::{Array2, ArrayView2, s};
use serde::{Deserialize, Serialize};

use crate::stats::linalg::{extend_basis, normalise, row_products, symmetric_eigen};
use crate::stats::matrix::{product, slices, slices_mut, stack};
use crate::stats::random::{normal, stream};

/// The most factors that a cluster may have.
pub const MOST_FACTORS: usize = 10;
/// With fewer covariates per factor, a factor is little more than the covariates themselves.
pub const COVARIATES_PER_FACTOR: usize = 5;
/// How far an eigenvalue must clear the largest that noise gives on average.
const CLEARANCE: f64 = 1.1;
/// Up to this many covariates or subjects, the whole eigenproblem is the cheaper way.
const EXACT_UP_TO: usize = 100;
const SPARE_AXES: usize = 7;
const POWER_STEPS: usize = 3;

/// Leading eigenpairs of the sum of x·xᵀ over the rows x of a matrix.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Axes {
    /// The largest first, and none that is zero.
    pub values: Vec<f64>,
    /// One unit vector over the subjects per row.
    pub vectors: Array2<f64>,
}

impl Axes {
    /// At most `count` axes, from the smaller of the two Gram matrices.
    pub fn exact(rows: ArrayView2<f64>, count: usize) -> Self {
        if rows.nrows() == 0 {
            return Self {
                values: Vec::new(),
                vectors: rows.to_owned(),
            };
        }
        let wide = rows.nrows() < rows.ncols();
        let side = if wide { rows } else { rows.reversed_axes() };
        let eigen = symmetric_eigen(row_products(side, side).view());
        let floor = 1e-10 * eigen.values[0].max(1.0);
        let values = eigen.values.into_iter().take(count);
        let values: Vec<f64> = values.take_while(|&value| value > floor).collect();
        let leading = eigen.vectors.slice(s![..values.len(), ..]);
        let mut vectors = if wide {
            product(leading, rows)
        } else {
            leading.to_owned()
        };
        for vector in slices_mut(&mut vectors) {
            normalise(vector);
        }
        Self { values, vectors }
    }

    /// As [`Self::exact`], but by subspace iteration when the matrix is large both ways.
    pub fn leading(rows: ArrayView2<f64>, count: usize) -> Self {
        let tried = count + SPARE_AXES;
        if rows.nrows().min(rows.ncols()) <= EXACT_UP_TO.max(tried) {
            return Self::exact(rows, count);
        }
        let columns = rows.t();
        let columns = columns.as_standard_layout();
        let mut rng = stream(0, "axes", 0);
        let mut span = Array2::from_shape_simple_fn((tried, rows.ncols()), || normal(&mut rng));
        for _ in 0..=POWER_STEPS {
            let mut weights = Vec::new();
            for row in slices(&row_products(span.view(), rows)) {
                extend_basis(&mut weights, row.to_vec());
            }
            span = row_products(stack(&weights, rows.nrows()).view(), columns.view());
        }
        Self::exact(span.view(), count)
    }

    /// Keeps the axes that `covariates` rows of noise would not give in so many `dimensions`, by
    /// the edge of Marchenko and Pastur's law. `total` is the rows' sum of squares.
    pub fn above_noise(self, total: f64, covariates: usize, dimensions: usize) -> Self {
        let mut rest = total;
        let mut count = 0;
        for &value in self.values.iter().take(covariates / COVARIATES_PER_FACTOR) {
            let (m, n) = ((covariates - count) as f64, (dimensions - count) as f64);
            let root = m.sqrt() + n.sqrt();
            if n < 2.0 || value <= CLEARANCE * rest / (m * n) * root * root {
                break;
            }
            rest -= value;
            count += 1;
        }
        self.first(count)
    }

    pub fn first(mut self, count: usize) -> Self {
        self.values.truncate(count);
        self.vectors = self.vectors.slice(s![..self.values.len(), ..]).to_owned();
        self
    }

    /// Rows whose axes these are, once `noise` is taken from each value.
    pub fn scaled(&self, noise: f64) -> Array2<f64> {
        let mut rows = self.vectors.clone();
        for (mut row, value) in rows.rows_mut().into_iter().zip(&self.values) {
            row *= (value - noise).max(0.0).sqrt();
        }
        rows
    }
}
