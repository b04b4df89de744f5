//! Adjusting for confounders by a model.
//!
//! Two guards work together, so that either holds when the other's model is wrong. The features
//! lose what the confounders explain. And the outcome is permuted only in ways that keep its own
//! link with the confounders: were they all kept exactly, the test would be exact under a logistic
//! model of the groups (Rosenbaum, 1984), whatever the statistic.

use serde::{Deserialize, Serialize};

use super::linalg::{axpy, dot, extend_basis};
use super::random::{Rng, below, uniform};
use super::ranks::{sort_by_number, sorted};
use super::summary::{extremes, quantile};

/// The usual number of subjects in a block of like fitted values.
const BLOCK_SIZE: usize = 12;
/// Exchanges that are proposed for each subject, to make one permutation.
const SWEEPS: usize = 40;
/// An exchange that raises the energy by more would be taken once in 20,000 times.
const HOPELESS_RISE: f64 = 10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub(super) strata: Vec<Vec<usize>>,
    /// Orthonormal, and centred within the strata. It does not depend on the outcome.
    pub(super) basis: Vec<Vec<f64>>,
    /// Likewise for the observed outcome: one vector for each degree of freedom.
    pub(super) scores: Vec<Vec<f64>>,
}

/// Subtracts each set's own mean.
pub(super) fn centre_within(sets: &[Vec<usize>], values: &mut [f64]) {
    for set in sets {
        // Measured from the first value, a constant set centres to exact zeros.
        let origin = values[set[0]];
        let mean = set.iter().map(|&i| values[i] - origin).sum::<f64>() / set.len() as f64;
        set.iter()
            .for_each(|&i| values[i] = values[i] - origin - mean);
    }
}

impl Adjustment {
    /// `terms` are the model's columns, and `scores` the outcome's.
    pub(super) fn new(strata: Vec<Vec<usize>>, terms: &[Vec<f64>], scores: &[Vec<f64>]) -> Self {
        let orthonormal = |vectors: &[Vec<f64>]| {
            let mut basis = Vec::new();
            for mut vector in vectors.iter().cloned() {
                centre_within(&strata, &mut vector);
                extend_basis(&mut basis, vector);
            }
            basis
        };
        Self {
            basis: orthonormal(terms),
            scores: orthonormal(scores),
            strata,
        }
    }

    /// Leaves the residuals on the strata and the model; zeros if they explain everything.
    pub(super) fn remove_from(&self, values: &mut [f64]) {
        centre_within(&self.strata, values);
        let before = dot(values, values);
        for term in &self.basis {
            axpy(-dot(term, values), term, values);
        }
        if dot(values, values) < 1e-18 * before {
            values.fill(0.0);
        }
    }

    /// Each stratum, cut along the outcome's fitted values. Every block costs power, so there are no
    /// more of them than the fit's χ² exceeds what chance gives.
    pub(super) fn blocks(&self) -> Vec<Vec<usize>> {
        let fit = |score: &Vec<f64>| {
            let mut fitted = vec![0.0; score.len()];
            self.basis
                .iter()
                .for_each(|term| axpy(dot(term, score), term, &mut fitted));
            fitted
        };
        let fitted: Vec<Vec<f64>> = self.scores.iter().map(fit).collect();
        let subjects = self.strata.iter().map(Vec::len).sum::<usize>() as f64;
        let excess: f64 = fitted
            .iter()
            .map(|own| subjects * dot(own, own) - self.basis.len() as f64)
            .sum();
        let size = BLOCK_SIZE.max((subjects / excess.max(1.0)) as usize);
        let mut blocks = Vec::new();
        for stratum in &self.strata {
            cut(stratum.clone(), &fitted, size, &mut blocks);
        }
        blocks
    }

    /// For each subject, whose outcome they get. It is a Metropolis chain of exchanges within the
    /// `blocks`, which keeps the outcome's products with the basis near the observed ones.
    pub(super) fn donors(&self, blocks: &[Vec<usize>], rng: &mut Rng) -> Vec<usize> {
        let subjects: usize = blocks.iter().map(Vec::len).sum();
        let (terms, outcomes) = (self.basis.len(), self.scores.len());
        let by_subject = |vectors: &[Vec<f64>]| -> Vec<f64> {
            (0..subjects)
                .flat_map(|i| vectors.iter().map(move |vector| vector[i]))
                .collect()
        };
        let (basis, scores) = (by_subject(&self.basis), by_subject(&self.scores));
        let basis_of = |subject: usize| &basis[subject * terms..][..terms];
        let scores_of = |subject: usize| &scores[subject * outcomes..][..outcomes];
        // A free permutation would move each product with variance 1 / n. This leaves a small part
        // of that, yet lets a fair share of the exchanges through.
        let variance = (terms * outcomes) as f64 / (subjects as f64 * subjects as f64);
        let mut donors = Vec::from_iter(0..subjects);
        let (mut drifts, mut gap) = (vec![vec![0.0; terms]; outcomes], vec![0.0; terms]);
        for block in blocks.iter().cycle().take(SWEEPS * blocks.len()) {
            for &i in block {
                let j = block[below(rng, block.len())];
                let (given, taken) = (scores_of(donors[i]), scores_of(donors[j]));
                if given == taken {
                    continue;
                }
                for ((gap, own), other) in gap.iter_mut().zip(basis_of(i)).zip(basis_of(j)) {
                    *gap = own - other;
                }
                let changes = || taken.iter().zip(given).map(|(taken, given)| taken - given);
                let length = dot(&gap, &gap);
                let rise = |(change, drift): (f64, &Vec<f64>)| {
                    change * (2.0 * dot(drift, &gap) + change * length)
                };
                let rise = changes().zip(&drifts).map(rise).sum::<f64>() / (2.0 * variance);
                if rise <= 0.0 || (rise < HOPELESS_RISE && uniform(rng) < libm::exp(-rise)) {
                    donors.swap(i, j);
                    changes()
                        .zip(&mut drifts)
                        .for_each(|(change, drift)| axpy(change, &gap, drift));
                }
            }
        }
        donors
    }
}

/// Halves `members` along their widest fitted value. Equal values stay together, or the order of the
/// file would part them.
fn cut(mut members: Vec<usize>, fitted: &[Vec<f64>], size: usize, blocks: &mut Vec<Vec<usize>>) {
    let parts = (members.len() + size / 2) / size;
    let width = |values: &&Vec<f64>| {
        let (low, high) = extremes(members.iter().map(|&i| values[i]));
        high - low
    };
    if let Some(values) = fitted
        .iter()
        .max_by(|a, b| width(a).total_cmp(&width(b)))
        .filter(|_| parts > 1)
    {
        sort_by_number(&mut members, |&i| values[i]);
        let wanted = members.len() * (parts / 2) / parts;
        let borders =
            (1..members.len()).filter(|&at| values[members[at - 1]] < values[members[at]]);
        if let Some(border) = borders.min_by_key(|at| at.abs_diff(wanted)) {
            let upper = members.split_off(border);
            cut(members, fitted, size, blocks);
            return cut(upper, fitted, size, blocks);
        }
    }
    members.sort_unstable();
    blocks.push(members);
}

/// A number and its restricted cubic spline (Harrell, 2015), with up to so many `knots` at his
/// quantiles. With fewer than three, or than three different ones, it is the number alone.
pub fn spline(values: &[f64], knots: usize) -> Vec<Vec<f64>> {
    let (low, high) = extremes(values.iter().copied());
    let scaled = Vec::from_iter(
        values
            .iter()
            .map(|value| (value - low) / (high - low).max(f64::MIN_POSITIVE)),
    );
    let (ascending, edge) = (sorted(&scaled), if knots == 3 { 0.1 } else { 0.05 });
    let place = |knot: usize| {
        quantile(
            &ascending,
            edge + (1.0 - 2.0 * edge) * knot as f64 / (knots - 1) as f64,
        )
    };
    let mut places = Vec::from_iter((0..knots).filter(|_| knots > 2).map(place));
    places.dedup();
    let mut terms = vec![scaled.clone()];
    if let [inner @ .., last_but_one, last] = &places[..] {
        for knot in inner {
            let term = |&x: &f64| {
                let cube = |from: f64| (x - from).max(0.0) * (x - from) * (x - from);
                cube(*knot)
                    - (cube(*last_but_one) * (last - knot) - cube(*last) * (last_but_one - knot))
                        / (last - last_but_one)
            };
            terms.push(scaled.iter().map(term).collect());
        }
    }
    terms
}
