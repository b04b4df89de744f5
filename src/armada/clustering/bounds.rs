//! Cheap lower bounds on the distance between clusters, from correlations in 16-bit integers.

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use wide::{i16x8, i32x4};

use crate::stats::matrix::slices;

const UNIT: f64 = i16::MAX as f64;
/// How many candidates a cluster lists at first.
pub(super) const FIRST_LIST: usize = 16;
const NEWTON_STEPS: usize = 12;

/// Another cluster, and a lower bound on the distance to it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Candidate {
    pub(super) bound: f64,
    pub(super) other: usize,
}

/// Unit vectors rounded to integers: first the covariates, then each cluster's first axis.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sketches {
    blocks: Vec<[i16; 8]>,
    stride: usize,
    /// The most by which rounding can change a correlation, with room for an inexact axis.
    margin: f64,
}

impl Sketches {
    pub fn new(rows: &Array2<f64>) -> Self {
        let mut sketches = Self {
            blocks: Vec::new(),
            stride: rows.ncols().div_ceil(8),
            margin: 1.1 * (rows.ncols() as f64).sqrt() / UNIT,
        };
        slices(rows).for_each(|row| sketches.push(row));
        sketches
    }

    pub(super) fn push(&mut self, unit: &[f64]) {
        let rounded = |part: &[f64]| {
            std::array::from_fn(|i| part.get(i).map_or(0, |v| (v * UNIT).round() as i16))
        };
        self.blocks.extend(unit.chunks(8).map(rounded));
    }

    /// An upper bound on the absolute correlation of two vectors.
    #[inline]
    pub(super) fn correlation(&self, a: usize, b: usize) -> f64 {
        let [a, b] = [a, b].map(|at| &self.blocks[at * self.stride..][..self.stride]);
        let products = a.iter().zip(b);
        let sums = products.fold(i32x4::ZERO, |sums, (a, b)| {
            sums + i16x8::from_array(*a).dot(i16x8::from_array(*b))
        });
        f64::from(sums.reduce_add().abs()) * (1.0 / (UNIT * UNIT)) + self.margin
    }

    /// An upper bound on the sum of a vector's squared correlations with `others`.
    #[inline]
    pub(super) fn squares(&self, vector: usize, others: &[usize]) -> f64 {
        let correlations = others.iter().map(|&other| self.correlation(vector, other));
        correlations.map(|r| r * r).sum()
    }

    /// A lower bound on the square of a correlation, from its upper bound.
    #[inline]
    pub(super) fn least_square(&self, correlation: f64) -> f64 {
        let least = (correlation - 2.0 * self.margin).max(0.0);
        least * least
    }

    /// The earlier covariates that are closest to `covariate`.
    pub fn neighbours(&self, covariate: usize) -> Vec<Candidate> {
        shortlist(0..covariate, FIRST_LIST, None, |other, _| {
            1.0 - self.correlation(covariate, other)
        })
    }
}

/// The `length` first candidates that come `after` one already listed. `others` must increase.
/// `bound` is told what it has to get under, and may return any larger number in place of its own.
pub(super) fn shortlist(
    others: impl Iterator<Item = usize>,
    length: usize,
    after: Option<Candidate>,
    bound: impl Fn(usize, f64) -> f64,
) -> Vec<Candidate> {
    let mut list: Vec<Candidate> = Vec::with_capacity(length + 1);
    let mut cutoff = f64::INFINITY;
    for other in others {
        let bound = bound(other, cutoff);
        if bound >= cutoff {
            continue;
        }
        let candidate = Candidate {
            bound: bound.max(0.0),
            other,
        };
        if after.is_none_or(|listed| candidate > listed) {
            list.insert(list.partition_point(|c| *c < candidate), candidate);
            list.truncate(length);
            cutoff = list.get(length - 1).map_or(cutoff, |last| last.bound);
        }
    }
    list
}

/// The smaller eigenvalue of a symmetric 2 x 2 matrix, from its diagonal and the square of the
/// entry off it.
#[inline]
pub(super) fn smaller_eigenvalue(a: f64, b: f64, off_squared: f64) -> f64 {
    let half_difference = (a - b) / 2.0;
    (a + b) / 2.0 - (half_difference * half_difference + off_squared).sqrt()
}

/// A lower bound on the distance between two clusters, from their `first` and `second` eigenvalues.
///
/// Split each cluster into its first axis and the rest. The union's correlation matrix then has
/// 4 x 4 blocks, and its largest eigenvalue is at most that of the matrix of their norms. `links`
/// bounds the squared norms between the clusters: axis with axis, the first's axis with the
/// second's rest, the reverse, and rest with rest.
pub(super) fn block_bound(first: [f64; 2], second: [f64; 2], links: [f64; 4]) -> f64 {
    let [axes, one_way, other_way, rests] = links.map(|link| link.max(0.0));
    let cross = (axes * rests).sqrt() - (one_way * other_way).sqrt();
    let total = first[0] + first[1];
    let mut x = total - smaller_eigenvalue(first[0], first[1], axes + one_way + other_way + rests);
    // Newton's method on the characteristic polynomial stays above its largest root.
    for _ in 0..NEWTON_STEPS {
        let ([a1, b1], [a2, b2]) = (first.map(|v| x - v), second.map(|v| x - v));
        let (with_a1, with_a2) = (other_way * b2 + rests * b1, axes * b2 + one_way * b1);
        let value = a1 * a2 * b1 * b2 - a1 * with_a1 - a2 * with_a2 + cross * cross;
        let slope = (a1 + a2) * b1 * b2 + a1 * a2 * (b1 + b2)
            - (with_a1 + a1 * (other_way + rests))
            - (with_a2 + a2 * (axes + one_way));
        if slope <= 1e-9 || value <= 1e-3 * slope {
            break;
        }
        x -= value / slope;
    }
    total - x
}
