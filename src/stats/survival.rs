//! Censored times: Cox's model with Efron's ties, and Kaplan and Meier's curve.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::design::Design;
use super::likelihood::{Fit, Likelihood, maximise};
use super::linalg::{axpy, row_products};
use super::matrix::{row, stack, transposed, weighted_gram};
use super::ranks::sort_by_number;

/// How long a patient was followed, and whether that ended in the event.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fate {
    pub time: f64,
    pub is_event: bool,
}

/// Each patient's event less their hazard under the design's strata and model. Without either, these
/// are the log-rank scores.
pub fn martingale_residuals(fates: &[Fate], design: &Design) -> Vec<f64> {
    cox(fates, design.basis(), design.strata()).residuals
}

/// Each stratum has a baseline hazard of its own.
pub(super) fn cox(fates: &[Fate], terms: &[Vec<f64>], strata: &[Vec<usize>]) -> Fit {
    let terms = stack(terms, fates.len());
    let (by_subject, count) = (transposed(&terms), terms.nrows());
    let mut latest_first = strata.to_vec();
    latest_first
        .iter_mut()
        .for_each(|own| sort_by_number(own, |&i| -fates[i].time));
    let at = |predictor: &[f64]| {
        let risks = Vec::from_iter(predictor.iter().map(|&own| libm::exp(own)));
        let (mut log, mut expected, mut means) = (0.0, vec![0.0; fates.len()], Vec::new());
        let (mut sums, mut of_events) = (vec![0.0; count], vec![0.0; count]);
        for members in &latest_first {
            let ties = Vec::from_iter(members.chunk_by(|&a, &b| fates[a].time == fates[b].time));
            // At each time: the hazard of those who outlive it, and of those who do not.
            let mut hazards = vec![[0.0; 2]; ties.len()];
            let mut at_risk = 0.0;
            sums.fill(0.0);
            for (tied, hazard) in ties.iter().zip(&mut hazards) {
                let (mut events, mut ending) = (0, 0.0);
                of_events.fill(0.0);
                for &i in *tied {
                    at_risk += risks[i];
                    axpy(risks[i], row(&by_subject, i), &mut sums);
                    if fates[i].is_event {
                        (events, ending, log) = (events + 1, ending + risks[i], log + predictor[i]);
                        axpy(risks[i], row(&by_subject, i), &mut of_events);
                    }
                }
                for gone in (0..events).map(|earlier| f64::from(earlier) / f64::from(events)) {
                    let left = at_risk - gone * ending;
                    log -= libm::log(left);
                    *hazard = [hazard[0] + 1.0 / left, hazard[1] + (1.0 - gone) / left];
                    means.extend(
                        sums.iter()
                            .zip(&of_events)
                            .map(|(all, own)| (all - gone * own) / left),
                    );
                }
            }
            let mut before = 0.0;
            for (tied, hazard) in ties.iter().zip(&hazards).rev() {
                for &i in *tied {
                    expected[i] = risks[i] * (before + hazard[usize::from(fates[i].is_event)]);
                }
                before += hazard[0];
            }
        }
        let means = Array2::from_shape_fn((count, means.len() / count.max(1)), |(k, event)| {
            means[event * count + k]
        });
        Likelihood {
            log,
            information: weighted_gram(&terms, &expected)
                - row_products(means.view(), means.view()),
            residuals: fates
                .iter()
                .zip(expected)
                .map(|(fate, own)| f64::from(fate.is_event) - own)
                .collect(),
        }
    };
    maximise(&terms, at)
}

/// A time at which somebody's follow-up ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurveStep {
    pub time: f64,
    pub at_risk: usize,
    pub censored: usize,
    /// The share who are free of the event just after it.
    pub survival: f64,
}

pub fn kaplan_meier(fates: &[Fate]) -> Vec<CurveStep> {
    let mut fates = fates.to_vec();
    sort_by_number(&mut fates, |fate| fate.time);
    let (mut left, mut survival) = (fates.len(), 1.0);
    let step = |tied: &[Fate]| {
        let (events, at_risk) = (tied.iter().filter(|fate| fate.is_event).count(), left);
        survival *= 1.0 - events as f64 / at_risk as f64;
        left -= tied.len();
        CurveStep {
            time: tied[0].time,
            at_risk,
            censored: tied.len() - events,
            survival,
        }
    };
    fates.chunk_by(|a, b| a.time == b.time).map(step).collect()
}

/// When the curve falls to a half; the middle of the stretch if it rests there.
pub fn median_time(curve: &[CurveStep]) -> Option<f64> {
    let first_under = |level: f64| {
        curve
            .iter()
            .find(|step| step.survival < level)
            .map(|step| step.time)
    };
    let reached = first_under(0.5 + 1e-9)?;
    Some(first_under(0.5 - 1e-9).map_or(reached, |passed| reached.midpoint(passed)))
}
