//! Effects by regression, adjusted for a design's strata and model. NaN marks a missing value, and
//! `None` an effect that the observed values cannot give.

use super::{Effect, Finding, Measure, Test};
use crate::stats::design::Design;
use crate::stats::distributions::{f_tail, t_95};
use crate::stats::likelihood::{Fit, Likelihood, maximise};
use crate::stats::linalg::{axpy, dot, normalise, squared_length};
use crate::stats::matrix::{column_squares, slices, stack, weighted_gram};
use crate::stats::summary::gather;
use crate::stats::survival::{Fate, cox};

/// With smaller strata on average, an intercept for each would bias an odds ratio.
const LARGE_STRATUM: usize = 10;
const MOST_INTERCEPTS: usize = 50;

/// The subjects who have a value of `observed`, and their design.
fn seen<'a>(observed: &[f64], design: &'a Design) -> (Vec<usize>, std::borrow::Cow<'a, Design>) {
    let seen = Vec::from_iter((0..observed.len()).filter(|&i| observed[i].is_finite()));
    let design = match seen.len() < observed.len() {
        true => std::borrow::Cow::Owned(design.subset(&seen)),
        false => std::borrow::Cow::Borrowed(design),
    };
    (seen, design)
}

/// Least squares of `response` on the `terms`, with HC3 errors (MacKinnon and White, 1985). A single
/// term gets its slope, as this `measure`.
pub fn linear(
    response: &[f64],
    terms: &[Vec<f64>],
    design: &Design,
    measure: Measure,
) -> Option<Finding> {
    let both = Vec::from_iter(
        response
            .iter()
            .zip(&terms[0])
            .map(|(y, x)| 0.0 * y + 0.0 * x),
    );
    let (seen, design) = seen(&both, design);
    let terms = Vec::from_iter(terms.iter().map(|term| gather(term, &seen)));
    let contrasts = design.contrasts(terms.clone());
    let mut errors = design.residuals(gather(response, &seen));
    let unit = normalise(&mut errors);
    let df = design.dimensions().checked_sub(contrasts.nrows())? as f64;
    if contrasts.is_empty() || df == 0.0 || !unit.is_normal() {
        return None;
    }
    let along = Vec::from_iter(slices(&contrasts).map(|contrast| dot(contrast, &errors)));
    slices(&contrasts)
        .zip(&along)
        .for_each(|(contrast, along)| axpy(-along, contrast, &mut errors));
    let leverages = column_squares(&contrasts, |_| 1.0);
    let variance = |((error, free), used): ((&f64, f64), f64)| {
        let inflated = error / (free - used).max(1e-6);
        inflated * inflated + 1e-30
    };
    let variances = Vec::from_iter(
        errors
            .iter()
            .zip(design.freedoms())
            .zip(leverages)
            .map(variance),
    );
    let covariance = weighted_gram(&contrasts, &variances);
    let (wald, tested) = squared_length(&along, &covariance);
    let p_value = f_tail(wald / tested as f64, tested as f64, df);
    let [term] = &terms[..] else {
        return Some(Finding::new(Test::RegressionF, p_value, None));
    };
    let per_unit = unit / normalise(&mut design.residuals(term.clone()));
    let reach = t_95(df) * covariance[(0, 0)].sqrt();
    let interval = [0.0, -reach, reach].map(|offset| (along[0] + offset) * per_unit);
    Some(Finding::new(
        Test::Regression,
        p_value,
        Some(Effect::new(measure, interval, along[0])),
    ))
}

/// The ratio for each unit of `term`, from a fit to it and the design's own terms.
fn ratio(
    term: Vec<f64>,
    design: &Design,
    (test, measure): (Test, Measure),
    fit: impl Fn(Vec<Vec<f64>>) -> Fit,
) -> Option<Finding> {
    // Taking its residual changes the other terms' slopes alone.
    let mut term = design.residuals(term);
    let length = Some(normalise(&mut term)).filter(|length| length.is_normal())?;
    let wald = fit([&[term], design.basis()].concat()).first?;
    let ratio = wald.ratio(length);
    Some(Finding::new(
        test,
        wald.p_value(),
        Some(Effect::new(measure, ratio, (ratio[0] - 1.0) * length)),
    ))
}

/// Cox's hazard ratio for each unit of a feature.
pub fn hazard_ratio(observed: &[f64], fates: &[Fate], design: &Design) -> Option<Finding> {
    let (seen, design) = seen(observed, design);
    let fates = gather(fates, &seen);
    let fit = |terms: Vec<Vec<f64>>| cox(&fates, &terms, design.strata());
    ratio(
        gather(observed, &seen),
        &design,
        (Test::Cox, Measure::HazardRatio),
        fit,
    )
}

/// The odds of the later of two levels, in cases against controls. In small strata, such as matched
/// sets, the likelihood is conditional on each one's cases.
pub fn odds_ratio(observed: &[f64], is_case: &[bool], design: &Design) -> Option<Finding> {
    let (seen, design) = seen(observed, design);
    let (levels, is_case, strata) = (
        gather(observed, &seen),
        gather(is_case, &seen),
        design.strata(),
    );
    let later = levels.iter().copied().fold(0.0, f64::max);
    let has_later = Vec::from_iter(levels.iter().map(|&level| f64::from(level == later)));
    let measure = Measure::OddsRatio {
        level: later as usize,
    };
    if strata.len() > (seen.len() / LARGE_STRATUM).clamp(1, MOST_INTERCEPTS) {
        let fates = Vec::from_iter(is_case.iter().map(|&is_event| Fate {
            time: 0.0,
            is_event,
        }));
        return ratio(
            has_later,
            &design,
            (Test::ConditionalLogistic, measure),
            |terms| cox(&fates, &terms, strata),
        );
    }
    let intercepts = crate::stats::outcome::indicators(&design.stratum_of());
    let fit = |terms: Vec<Vec<f64>>| logistic(&has_later, &[terms, intercepts.clone()].concat());
    ratio(
        is_case.into_iter().map(f64::from).collect(),
        &design,
        (Test::Logistic, measure),
        fit,
    )
}

fn logistic(response: &[f64], terms: &[Vec<f64>]) -> Fit {
    let terms = stack(terms, response.len());
    maximise(&terms, |predictor| {
        let chances = Vec::from_iter(
            predictor
                .iter()
                .map(|&logit| 1.0 / (1.0 + libm::exp(-logit))),
        );
        let log = |(&logit, y): (&f64, &f64)| -libm::log1p(libm::exp((1.0 - 2.0 * y) * logit));
        let weights = Vec::from_iter(chances.iter().map(|p| p * (1.0 - p)));
        Likelihood {
            log: predictor.iter().zip(response).map(log).sum(),
            residuals: response.iter().zip(&chances).map(|(y, p)| y - p).collect(),
            information: weighted_gram(&terms, &weights),
        }
    })
}
