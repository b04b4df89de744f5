//! Two-sided p-values of the tests that compare means.

use super::distributions::{f_tail, t_two_sided};
use super::summary::{correlation, mean, split, sum_of_squares, variance};

/// Welch's t test, which lets the groups' variances differ.
pub fn welch(values: &[f64], is_case: &[bool]) -> Option<f64> {
    let groups = split(values, is_case);
    let [n1, n0] = groups.each_ref().map(|group| group.len() as f64);
    let (v1, v0) = (variance(&groups[0]) / n1, variance(&groups[1]) / n0);
    let (share1, share0) = (v1 / (v1 + v0), v0 / (v1 + v0));
    let df = 1.0 / (share1 * share1 / (n1 - 1.0) + share0 * share0 / (n0 - 1.0));
    t_test(mean(&groups[0]) - mean(&groups[1]), v1 + v0, df)
}

/// The t test of within-pair differences.
pub fn paired_t(differences: &[f64]) -> Option<f64> {
    let pairs = differences.len() as f64;
    t_test(
        mean(differences),
        variance(differences) / pairs,
        pairs - 1.0,
    )
}

fn t_test(estimate: f64, variance: f64, df: f64) -> Option<f64> {
    // Values that differ by rounding alone have no spread to test against.
    let has_spread = variance.is_normal() && variance.sqrt() > 1e-13 * estimate.abs();
    (has_spread && df > 0.0).then(|| t_two_sided(estimate / variance.sqrt(), df))
}

/// One-way analysis of variance. `classes` holds each value's class, numbered from 0.
pub fn anova(values: &[f64], classes: &[usize]) -> Option<f64> {
    let groups = by_class(values, classes);
    let between_df = groups.len() as f64 - 1.0;
    let within_df = (values.len() - groups.len()) as f64;
    let within: f64 = groups.iter().map(|group| sum_of_squares(group)).sum();
    let f = (between_squares(&groups, mean(values)) / between_df) / (within / within_df);
    (between_df > 0.0 && !f.is_nan()).then(|| f_tail(f, between_df, within_df))
}

/// The t test of Pearson's correlation.
pub fn pearson(x: &[f64], y: &[f64]) -> Option<f64> {
    let (r, df) = (correlation(x, y)?, x.len() as f64 - 2.0);
    (df > 0.0).then(|| f_tail(df * r * r / (1.0 - r * r), 1.0, df))
}

/// The values of each class that has any.
pub(super) fn by_class(values: &[f64], classes: &[usize]) -> Vec<Vec<f64>> {
    let mut groups = vec![Vec::new(); classes.iter().max().map_or(0, |last| last + 1)];
    for (&value, &class) in values.iter().zip(classes) {
        groups[class].push(value);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// The sum of squares between groups, about the overall mean `centre`.
pub(super) fn between_squares(groups: &[Vec<f64>], centre: f64) -> f64 {
    let squares = |group: &Vec<f64>| {
        let offset = mean(group) - centre;
        group.len() as f64 * offset * offset
    };
    groups.iter().map(squares).sum()
}
