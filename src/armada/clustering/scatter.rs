//! The sum of x·xᵀ over a cluster's covariates, whose eigenvalues are those of their correlations.

use ndarray::Array2;

use super::bounds::smaller_eigenvalue;
use crate::stats::linalg::{axpy, dot, normalise};
use crate::stats::matrix::{row, slices, slices_mut};

/// The relative residual of an eigenvector. The eigenvalue's error is about its square.
const TOLERANCE: f64 = 1e-7;
const MOST_STEPS: usize = 300;

/// Held as a matrix over subjects once that is cheaper to apply than the covariates one by one.
#[derive(Default)]
pub(super) struct Scatter {
    matrix: Option<Array2<f64>>,
    /// The covariates that `matrix` does not hold.
    loose: Vec<usize>,
}

impl Scatter {
    pub fn of(covariate: usize) -> Self {
        Self {
            matrix: None,
            loose: vec![covariate],
        }
    }

    pub fn join(mut self, other: Self, rows: &Array2<f64>) -> Self {
        let subjects = rows.ncols();
        self.loose.extend(other.loose);
        self.matrix = self
            .matrix
            .into_iter()
            .chain(other.matrix)
            .reduce(|a, b| a + b);
        if self.matrix.is_some() || 2 * self.loose.len() > subjects {
            let matrix = (self.matrix).get_or_insert_with(|| Array2::zeros((subjects, subjects)));
            for covariate in self.loose.drain(..) {
                let x = row(rows, covariate);
                for (sums, &weight) in slices_mut(matrix).zip(x) {
                    axpy(weight, x, sums);
                }
            }
        }
        self
    }

    /// Adds the image of `vector` to `image`.
    pub fn apply(&self, rows: &Array2<f64>, vector: &[f64], image: &mut [f64]) {
        for (sum, line) in image.iter_mut().zip(self.matrix.iter().flat_map(slices)) {
            *sum += dot(line, vector);
        }
        for &covariate in &self.loose {
            let x = row(rows, covariate);
            axpy(dot(x, vector), x, image);
        }
    }
}

/// The largest eigenvalue of a symmetric operator and its unit eigenvector, by Lanczos's method.
/// `apply` adds the image of its first argument to its second.
pub(super) fn top_eigenpair(
    mut start: Vec<f64>,
    apply: impl Fn(&[f64], &mut [f64]),
) -> (f64, Vec<f64>) {
    normalise(&mut start);
    let length = start.len();
    let mut basis = vec![start];
    let (mut diagonal, mut beside) = (Vec::new(), Vec::<f64>::new());
    let mut value = 0.0;
    loop {
        let step = basis.len() - 1;
        let mut next = vec![0.0; length];
        apply(&basis[step], &mut next);
        let entry = dot(&next, &basis[step]);
        diagonal.push(entry);
        axpy(-entry, &basis[step], &mut next);
        value = match beside.last() {
            None => entry,
            Some(&link) => {
                axpy(-link, &basis[step - 1], &mut next);
                let above = -smaller_eigenvalue(-value, -entry, link * link);
                largest_root(&diagonal, &beside, above)
            }
        };
        let link = normalise(&mut next);
        let weights = eigenvector(&diagonal, &beside, value);
        if link * weights[step].abs() <= TOLERANCE * value.max(1.0) || step == MOST_STEPS {
            let mut vector = vec![0.0; length];
            for (&weight, direction) in weights.iter().zip(&basis) {
                axpy(weight, direction, &mut vector);
            }
            normalise(&mut vector);
            return (value, vector);
        }
        beside.push(link);
        basis.push(next);
    }
}

/// The largest eigenvalue of a tridiagonal matrix. From above, Newton's method on the
/// characteristic polynomial falls steadily to it.
fn largest_root(diagonal: &[f64], beside: &[f64], mut x: f64) -> f64 {
    loop {
        let (mut pull, mut slope, mut log_slope) = (0.0, 0.0, 0.0);
        for (entry, link) in diagonal.iter().zip(beside.iter().chain(&[0.0])) {
            let pivot = x - entry - pull;
            if pivot <= 0.0 {
                return x;
            }
            let inverse = 1.0 / pivot;
            slope = (1.0 + pull * slope) * inverse;
            pull = link * link * inverse;
            log_slope += slope;
        }
        let step = 1.0 / log_slope;
        x -= step;
        if step <= 1e-15 * x.max(1.0) {
            return x;
        }
    }
}

/// Its unit eigenvector, solved from the last entry, the direction in which the entries grow.
fn eigenvector(diagonal: &[f64], beside: &[f64], value: f64) -> Vec<f64> {
    let mut entries = vec![1.0; diagonal.len()];
    for i in (1..diagonal.len()).rev() {
        let below = beside.get(i).map_or(0.0, |link| link * entries[i + 1]);
        entries[i - 1] = ((value - diagonal[i]) * entries[i] - below) / beside[i - 1];
    }
    normalise(&mut entries);
    entries
}
