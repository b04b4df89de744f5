//! The difference in means between the groups, by least squares.

use super::{Effect, Finding, Measure, Test};
use crate::stats::design::Design;
use crate::stats::distributions::{crossing, t_two_sided};
use crate::stats::linalg::{axpy, dot};

/// Adjusted for the design's strata and model, with HC3 errors (MacKinnon and White, 1985). `None`
/// if the design explains the groups or the values.
pub fn difference(observed: &[f64], is_case: &[bool], design: &Design) -> Option<Finding> {
    let seen = Vec::from_iter((0..observed.len()).filter(|&i| observed[i].is_finite()));
    let own = (seen.len() < observed.len()).then(|| design.subset(&seen));
    let design = own.as_ref().unwrap_or(design);
    let residuals = |value: &dyn Fn(usize) -> f64| {
        let mut values = Vec::from_iter(seen.iter().map(|&i| value(i)));
        design.centre(&mut values);
        values
    };
    let (groups, mut errors) = (
        residuals(&|i| f64::from(is_case[i])),
        residuals(&|i| observed[i]),
    );
    let (squares, df) = (
        dot(&groups, &groups),
        design.dimensions().checked_sub(1)? as f64,
    );
    if squares == 0.0 || df == 0.0 || errors.iter().all(|&error| error == 0.0) {
        return None;
    }
    let estimate = dot(&groups, &errors) / squares;
    axpy(-estimate, &groups, &mut errors);
    let term = |((group, error), free): ((&f64, &f64), f64)| {
        let weighted = group * error / (free - group * group / squares).max(1e-12);
        weighted * weighted
    };
    let variance: f64 = groups
        .iter()
        .zip(&errors)
        .zip(design.freedoms())
        .map(term)
        .sum();
    let error = (variance.sqrt() / squares).max(f64::MIN_POSITIVE);
    let reach = error * crossing(0.0, 100.0, |t| t_two_sided(t, df) < 0.05);
    let statistic = (estimate / error).clamp(-1e100, 1e100);
    Some(Finding {
        test: Test::Regression,
        p_value: t_two_sided(statistic, df),
        t_test_p_value: None,
        merged_levels: 0,
        effect: Some(Effect::new(
            Measure::MeanDifference,
            [estimate, estimate - reach, estimate + reach],
            statistic,
        )),
    })
}
