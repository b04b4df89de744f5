//! Improves a partition by modelling each cluster as a few factors plus noise: a mixture of
//! probabilistic principal components (Tipping and Bishop, 1999) with covariates as the points.
//!
//! The hierarchy judges a cluster by its first axis alone, so it splits and mixes clusters that
//! have several factors.

use ndarray::{Array2, Axis, concatenate};
use serde::{Deserialize, Serialize};

use super::{Partition, partition};
use crate::armada::axes::{Axes, MOST_FACTORS};
use crate::armada::matrix::column_squares;
use crate::stats::linalg::row_products;

/// One more than the tests may use, because the outcome itself can show as a factor.
const MOST_AXES: usize = MOST_FACTORS + 1;
/// The least share of a cluster's variance that counts as noise, so that copies stay finite.
const LEAST_NOISE: f64 = 1e-3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subspace {
    axes: Axes,
    size: usize,
    dimensions: usize,
}

impl Subspace {
    /// `rows` are a cluster's covariates, which vary in so many `dimensions`.
    pub fn fit(rows: &Array2<f64>, dimensions: usize) -> Self {
        Self::new(
            Axes::leading(rows.view(), MOST_AXES),
            rows.nrows(),
            dimensions,
        )
    }

    fn new(axes: Axes, size: usize, dimensions: usize) -> Self {
        Self {
            axes: axes.above_noise(size as f64, size, dimensions),
            size,
            dimensions,
        }
    }

    /// The cluster's sum of squares along each direction that is not an axis.
    fn noise(&self) -> f64 {
        let size = self.size as f64;
        let rest = size - self.axes.values.iter().sum::<f64>();
        rest.max(LEAST_NOISE * size) / (self.dimensions - self.axes.values.len()) as f64
    }

    /// The part of minus twice the log-likelihood that all members share, the cluster's weight in
    /// the mixture included.
    fn base_cost(&self) -> f64 {
        let size = self.size as f64;
        let on_axes: f64 = self.axes.values.iter().map(|v| libm::log(v / size)).sum();
        let off_axes = (self.dimensions - self.axes.values.len()) as f64;
        on_axes + off_axes * libm::log(self.noise() / size) - 2.0 * libm::log(size)
    }

    /// Minus twice the log-likelihood of each of `rows` as a member, up to a constant.
    pub fn costs(&self, rows: &Array2<f64>) -> Vec<f64> {
        let (size, noise) = (self.size as f64, self.noise());
        let along = row_products(self.axes.vectors.view(), rows.view());
        let gains = column_squares(&along, |k| size / noise - size / self.axes.values[k]);
        let base = self.base_cost() + size / noise;
        gains.iter().map(|gain| base - gain).collect()
    }

    /// The cluster's term of the Bayesian information criterion.
    fn criterion(&self, covariates: usize) -> f64 {
        let q = self.axes.values.len();
        let parameters = q * self.dimensions - q * q.saturating_sub(1) / 2 + 2;
        self.size as f64 * self.base_cost() + parameters as f64 * libm::log(covariates as f64)
    }

    /// The model of two clusters together, from their models alone.
    fn join(&self, other: &Self) -> Self {
        let [a, b] = [self, other].map(|part| part.axes.scaled(part.noise()));
        let both = concatenate(Axis(0), &[a.view(), b.view()]).expect("the same subjects");
        let mut axes = Axes::exact(both.view(), MOST_AXES);
        let noise = self.noise() + other.noise();
        axes.values.iter_mut().for_each(|value| *value += noise);
        Self::new(axes, self.size + other.size, self.dimensions)
    }
}

/// Where to cut the hierarchy before joining. Clusters are joined but never split, so it errs high.
pub fn generous_count(covariates: usize) -> usize {
    covariates.div_ceil(10).min(20)
}

/// Moves each covariate to the cluster under which it costs least, and counts those that moved.
pub fn reassign(clusters: &Partition, costs: &[Vec<f64>]) -> (Partition, usize) {
    let mut labels = vec![0; costs[0].len()];
    let mut moved = 0;
    for (home, members) in clusters.iter().enumerate() {
        for &j in members {
            let cheaper = |best: usize, k: usize| {
                if costs[k][j] < costs[best][j] {
                    k
                } else {
                    best
                }
            };
            labels[j] = (0..costs.len()).fold(home, cheaper);
            moved += usize::from(labels[j] != home);
        }
    }
    (partition(&labels), moved)
}

/// Joins clusters, the best pair first, for as long as that improves the criterion.
pub fn join_alike(mut clusters: Partition, mut models: Vec<Subspace>) -> Partition {
    let covariates = clusters.iter().map(Vec::len).sum();
    loop {
        let pairs = (0..models.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let joined = pairs.map(|(a, b)| {
            let both = models[a].join(&models[b]);
            let apart = models[a].criterion(covariates) + models[b].criterion(covariates);
            (both.criterion(covariates) - apart, a, b, both)
        });
        match joined.min_by(|x, y| x.0.total_cmp(&y.0)) {
            Some((change, a, b, both)) if change < 0.0 => {
                models.remove(b);
                models[a] = both;
                let members = clusters.remove(b);
                clusters[a].extend(members);
                clusters[a].sort_unstable();
            }
            _ => return clusters,
        }
    }
}
