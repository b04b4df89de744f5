//! Kernels between patients, as factors whose columns' products give them.
//!
//! A short table's factors are exact. A long one's are Nyström's, from a random sample of landmark
//! patients: any statistic can be permuted, so the tests stay exact.

use ndarray::{Array2, Axis};

use crate::stats::design::Design;
use crate::stats::linalg::{axpy, row_products};
use crate::stats::matrix::{row, slices_mut, stack, transposed};
use crate::stats::random::{shuffle, stream};
use crate::stats::ranks::sorted;
use crate::stats::summary::quantile;

const MOST_LANDMARKS: usize = 512;
const FEWEST_LANDMARKS: usize = 32;
/// Between those limits, a factor holds this many values.
const FACTOR_VALUES: usize = 1_000_000;

/// How many of so many subjects are landmarks.
pub fn landmarks(subjects: usize) -> usize {
    (FACTOR_VALUES / subjects)
        .clamp(FEWEST_LANDMARKS, MOST_LANDMARKS)
        .min(subjects)
}

/// From every subject to each landmark.
pub struct Distances {
    landmarks: Vec<usize>,
    /// Landmarks by subjects.
    products: Array2<f64>,
    squared_norms: Vec<f64>,
}

impl Distances {
    /// On features with a standard deviation of 1.
    pub fn standardised(matrix: &Array2<f64>, seed: u32) -> Self {
        let (mut matrix, subjects) = (matrix.as_standard_layout().into_owned(), matrix.ncols());
        let design = Design::independent(subjects);
        slices_mut(&mut matrix).for_each(|values| _ = design.standardise(values));
        Self::new(&(matrix * (subjects as f64 - 1.0).sqrt()), seed)
    }

    /// On the features as they stand.
    pub fn new(matrix: &Array2<f64>, seed: u32) -> Self {
        Self::with_landmarks(matrix, landmarks(matrix.ncols()), seed)
    }

    fn with_landmarks(matrix: &Array2<f64>, count: usize, seed: u32) -> Self {
        let points = transposed(matrix);
        let mut landmarks = Vec::from_iter(0..points.nrows());
        shuffle(&mut stream(seed, "landmarks", 0), &mut landmarks);
        landmarks.truncate(count);
        // Norms and products come from one routine, so identical subjects are exactly 0 apart.
        let norm = |point| row_products(point, point)[(0, 0)];
        Self {
            products: row_products(points.select(Axis(0), &landmarks).view(), points.view()),
            squared_norms: points.axis_chunks_iter(Axis(0), 1).map(norm).collect(),
            landmarks,
        }
    }

    fn squared(&self, landmark: usize, subject: usize) -> f64 {
        let norms = self.squared_norms[self.landmarks[landmark]] + self.squared_norms[subject];
        (norms - 2.0 * self.products[(landmark, subject)]).max(0.0)
    }

    /// Among the landmarks. If most are identical, it is that of the distances that are not zero.
    pub fn median(&self) -> f64 {
        let to_earlier = |at: usize| {
            self.landmarks[..at]
                .iter()
                .map(move |&other| self.squared(at, other).sqrt())
        };
        let distances = sorted(&Vec::from_iter(
            (0..self.landmarks.len()).flat_map(to_earlier),
        ));
        match distances.partition_point(|&distance| distance == 0.0) {
            zeros if zeros == distances.len() => 1.0,
            zeros if 2 * zeros >= distances.len() => quantile(&distances[zeros..], 0.5),
            _ => quantile(&distances, 0.5),
        }
    }

    /// The factor of exp(−d² / width²).
    pub fn gaussian(&self, width: f64) -> Array2<f64> {
        self.factor(|landmark, subject| {
            libm::exp(-self.squared(landmark, subject) / (width * width))
        })
    }

    /// The factor of −d, made positive definite by terms that centring removes.
    pub fn energy(&self) -> Array2<f64> {
        let norm = |subject: usize| self.squared_norms[subject].sqrt();
        self.factor(|landmark, subject| {
            norm(self.landmarks[landmark]) + norm(subject) - self.squared(landmark, subject).sqrt()
        })
    }

    /// Cholesky's, pivoting on the landmark that is least explained so far.
    fn factor(&self, kernel: impl Fn(usize, usize) -> f64) -> Array2<f64> {
        let subjects = self.squared_norms.len();
        let mut left = Vec::from_iter(
            self.landmarks
                .iter()
                .enumerate()
                .map(|(at, &own)| kernel(at, own)),
        );
        let negligible = 1e-12 * left.iter().copied().fold(0.0, f64::max);
        let mut rows: Vec<Vec<f64>> = Vec::new();
        while let Some(pivot) = (0..left.len()).max_by(|&a, &b| left[a].total_cmp(&left[b]))
            && left[pivot] > negligible
        {
            let mut row = Vec::from_iter((0..subjects).map(|subject| kernel(pivot, subject)));
            for earlier in &rows {
                axpy(-earlier[self.landmarks[pivot]], earlier, &mut row);
            }
            let length = left[pivot].sqrt();
            row.iter_mut().for_each(|value| *value /= length);
            for (left, &landmark) in left.iter_mut().zip(&self.landmarks) {
                *left -= row[landmark] * row[landmark];
            }
            left[pivot] = 0.0;
            rows.push(row);
        }
        if rows.is_empty() {
            rows.push(vec![0.0; subjects]);
        }
        stack(&rows, subjects)
    }
}

/// Rows that give subjects the same products as `matrix` does, but no more than there are landmarks.
pub fn span(matrix: &Array2<f64>, seed: u32) -> Array2<f64> {
    if matrix.nrows() <= matrix.ncols().min(MOST_LANDMARKS) {
        return matrix.clone();
    }
    let own = Distances::with_landmarks(matrix, MOST_LANDMARKS, seed);
    own.factor(|landmark, subject| row(&own.products, landmark)[subject])
}
