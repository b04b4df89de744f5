//! Predictive mean matching (Little, 1988) that never sees the outcome.
//!
//! A missing cell takes the observed value of one of the five subjects whose predicted value is
//! nearest. A median would leave a spike that a forest finds, and draws from the whole column would
//! break the correlations; either invents a difference if one group has more missing cells.

use ndarray::{Array2, ArrayView2};

use crate::stats::design::{Design, DesignKind};
use crate::stats::linalg::{axpy, cholesky_solve, dot, row_products};
use crate::stats::random::{Rng, below, shuffle, stream};
use crate::stats::ranks::{NormalScores, order};
use crate::table::present;

const DONORS: usize = 5;
const MAX_PREDICTORS: usize = 20;
/// In a wide table, predictors are sought among this many neighbours on each side of a feature...
const NEIGHBOURS: usize = 16;
/// ...and this many features spread over the table.
const SPREAD: usize = 96;
/// More subjects than this add little to a regression.
const MAX_FITTED: usize = 1000;

/// Fills every NaN. Each feature needs at least one observed value.
pub(super) fn impute(features: &mut [Vec<f64>], design: &Design, seed: u32) {
    let gaps: Vec<usize> = features
        .iter()
        .map(|values| values.len() - present(values).count())
        .collect();
    let mut incomplete: Vec<usize> = (0..features.len())
        .filter(|&feature| gaps[feature] > 0)
        .collect();
    if incomplete.is_empty() {
        return;
    }
    // One pass, each feature conditioned on those already filled, keeps the correlations among
    // features that are missing together.
    incomplete.sort_by_key(|&feature| gaps[feature]);
    let mut scores = Scores::new(features, design);
    for feature in incomplete {
        let mut rng = stream(seed, "imputation", feature as u64);
        let (recipients, mut donors): (Vec<usize>, Vec<usize>) =
            (0..design.subjects()).partition(|&subject| features[feature][subject].is_nan());
        // In random order, so that neither the fitted sample nor a tie favours the top of the file.
        shuffle(&mut rng, &mut donors);
        let predicted = scores.predict(
            features,
            feature,
            &recipients,
            &donors[..donors.len().min(MAX_FITTED)],
        );
        let ranked: Vec<usize> = order(&gather(&predicted, &donors))
            .into_iter()
            .map(|place| donors[place])
            .collect();
        let ladder = gather(&predicted, &ranked);
        for recipient in recipients {
            let donor = ranked[draw_near(&ladder, predicted[recipient], &mut rng)];
            features[feature][recipient] = features[feature][donor];
            scores.copy(feature, donor, recipient);
        }
    }
}

fn gather(values: &[f64], subjects: &[usize]) -> Vec<f64> {
    subjects.iter().map(|&subject| values[subject]).collect()
}

/// One of the places in `ladder` nearest to `wanted`. All that tie with it have an equal chance.
fn draw_near(ladder: &[f64], wanted: f64, rng: &mut Rng) -> usize {
    let mut start = ladder.partition_point(|&value| value < wanted);
    let mut end = start;
    while end - start < DONORS.min(ladder.len()) {
        if end == ladder.len() || (start > 0 && wanted - ladder[start - 1] < ladder[end] - wanted) {
            start -= 1;
        } else {
            end += 1;
        }
    }
    let drawn = ladder[start + below(rng, end - start)];
    let ties = ladder.partition_point(|&value| value < drawn)
        ..ladder.partition_point(|&value| value <= drawn);
    ties.start + below(rng, ties.len())
}

/// Normal scores, measured from the mean of each subject's stratum, and 0 while missing.
struct Scores<'a> {
    design: &'a Design,
    centred: Vec<Vec<f64>>,
    /// By feature, then by stratum.
    means: Vec<Vec<f64>>,
    stratum: Vec<usize>,
    /// The terms of the design's model, on the scale of the scores.
    confounders: Vec<Vec<f64>>,
}

impl<'a> Scores<'a> {
    fn new(features: &[Vec<f64>], design: &'a Design) -> Self {
        let subjects = design.subjects();
        let mut stratum = vec![0; subjects];
        let strata = if design.kind() == DesignKind::Stratified {
            design.strata()
        } else {
            &[Vec::from_iter(0..subjects)]
        };
        for (index, members) in strata.iter().enumerate() {
            members.iter().for_each(|&subject| stratum[subject] = index);
        }
        let scaled = |term: &Vec<f64>| {
            term.iter()
                .map(|value| value * (subjects as f64).sqrt())
                .collect()
        };
        let mut scores = Self {
            design,
            centred: vec![Vec::new(); features.len()],
            means: vec![Vec::new(); features.len()],
            stratum,
            confounders: design.basis().iter().map(scaled).collect(),
        };
        let counts: Vec<f64> = features
            .iter()
            .map(|values| present(values).count() as f64)
            .collect();
        for alike in order(&counts).chunk_by(|&a, &b| counts[a] == counts[b]) {
            let normal = NormalScores::new(counts[alike[0]] as usize);
            for &feature in alike {
                let values = &features[feature];
                let mut found = normal.of(&present(values).collect::<Vec<_>>()).into_iter();
                let mut centred: Vec<f64> = values
                    .iter()
                    .map(|value| {
                        if value.is_nan() {
                            0.0
                        } else {
                            found.next().unwrap_or_default()
                        }
                    })
                    .collect();
                for members in strata {
                    let observed = || {
                        members
                            .iter()
                            .copied()
                            .filter(|&subject| !values[subject].is_nan())
                    };
                    let mean = observed().map(|subject| centred[subject]).sum::<f64>()
                        / observed().count().max(1) as f64;
                    observed().for_each(|subject| centred[subject] -= mean);
                    scores.means[feature].push(mean);
                }
                scores.centred[feature] = centred;
            }
        }
        scores
    }

    fn mean(&self, feature: usize, subject: usize) -> f64 {
        self.means[feature][self.stratum[subject]]
    }

    fn copy(&mut self, feature: usize, donor: usize, recipient: usize) {
        self.centred[feature][recipient] = self.centred[feature][donor] + self.mean(feature, donor)
            - self.mean(feature, recipient);
    }

    /// In a paired design, the same patient's other value.
    fn partners(&self, feature: usize) -> Option<Vec<f64>> {
        let mut values =
            (self.design.kind() == DesignKind::Paired).then(|| self.centred[feature].clone())?;
        self.design
            .blocks()
            .iter()
            .for_each(|pair| values.swap(pair[0], pair[1]));
        Some(values)
    }

    /// Every subject's score by ridge regression on the features most correlated with this one.
    fn predict(
        &self,
        features: &[Vec<f64>],
        feature: usize,
        recipients: &[usize],
        fitted: &[usize],
    ) -> Vec<f64> {
        let count = features.len();
        let mut pool: Vec<usize> = (feature.saturating_sub(NEIGHBOURS)
            ..count.min(feature + NEIGHBOURS + 1))
            .chain((0..count).step_by(count.div_ceil(SPREAD)))
            .collect();
        pool.sort_unstable();
        pool.dedup();
        // A predictor that the recipients lack too would pull them all towards the middle.
        let sampled = &recipients[..recipients.len().min(MAX_FITTED)];
        pool.retain(|&other| {
            sampled
                .iter()
                .filter(|&&subject| features[other][subject].is_nan())
                .count()
                * 4
                <= sampled.len()
        });
        let partners = self.partners(feature);
        let candidates: Vec<&[f64]> = pool
            .iter()
            .map(|&other| &self.centred[other])
            .chain(&partners)
            .chain(&self.confounders)
            .map(Vec::as_slice)
            .collect();

        let own = &self.centred[feature];
        let weakness: Vec<f64> = candidates
            .iter()
            .map(|other| -dot(own, other).abs())
            .collect();
        let chosen: Vec<&[f64]> = order(&weakness)
            .into_iter()
            .take(MAX_PREDICTORS.min(fitted.len() / 4))
            .map(|place| candidates[place])
            .collect();
        let mut predicted: Vec<f64> = (0..own.len())
            .map(|subject| self.mean(feature, subject))
            .collect();
        let sample = Array2::from_shape_fn((chosen.len(), fitted.len()), |(predictor, place)| {
            chosen[predictor][fitted[place]]
        });
        for (weight, predictor) in ridge(sample.view(), &gather(own, fitted))
            .into_iter()
            .zip(chosen)
        {
            axpy(weight, predictor, &mut predicted);
        }
        predicted
    }
}

fn ridge(predictors: ArrayView2<f64>, response: &[f64]) -> Vec<f64> {
    if predictors.is_empty() {
        return Vec::new();
    }
    let mut gram = row_products(predictors, predictors);
    gram.diag_mut()
        .map_inplace(|entry| *entry += 1.0 + 0.01 * response.len() as f64);
    let response = ndarray::aview1(response).insert_axis(ndarray::Axis(0));
    let weights = cholesky_solve(gram.view(), row_products(response, predictors).view());
    weights
        .expect("the ridge makes the matrix positive definite")
        .into_iter()
        .collect()
}
