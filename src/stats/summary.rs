//! Means, spreads, quantiles and correlation.

use super::ranks::sorted;

/// Exact for constant values, which therefore have a variance of exactly 0. NaN if empty.
pub fn mean(values: &[f64]) -> f64 {
    let origin = values.first().copied().unwrap_or(f64::NAN);
    origin + values.iter().map(|value| value - origin).sum::<f64>() / values.len() as f64
}

/// The sum of squared deviations from the mean.
pub fn sum_of_squares(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|v| (v - centre) * (v - centre)).sum()
}

/// With divisor n - 1; 0 for fewer than two values.
pub fn variance(values: &[f64]) -> f64 {
    sum_of_squares(values) / (values.len().max(2) - 1) as f64
}

/// With divisor n - 1; 0 for fewer than two values.
pub fn sd(values: &[f64]) -> f64 {
    variance(values).sqrt()
}

/// R's default (type 7) quantile of values that are sorted and not empty.
pub fn quantile(sorted: &[f64], probability: f64) -> f64 {
    let position = probability * (sorted.len() - 1) as f64;
    let (low, high) = (sorted[position as usize], sorted[position.ceil() as usize]);
    if low == high {
        return low;
    }
    (1.0 - position.fract()) * low + position.fract() * high
}

/// The lower quartile, median and upper quartile of values that are sorted and not empty.
pub fn quartiles(sorted: &[f64]) -> [f64; 3] {
    [0.25, 0.5, 0.75].map(|probability| quantile(sorted, probability))
}

/// NaN if there is no value.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let sorted = sorted(&values.collect::<Vec<_>>());
    if sorted.is_empty() {
        f64::NAN
    } else {
        quantile(&sorted, 0.5)
    }
}

/// The smallest and the largest value; infinite if there is none.
pub fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
        (low.min(value), high.max(value))
    })
}

/// Pearson's correlation; `None` if either side is constant.
pub fn correlation(x: &[f64], y: &[f64]) -> Option<f64> {
    let (x_mean, y_mean) = (mean(x), mean(y));
    let products = x.iter().zip(y).map(|(x, y)| (x - x_mean) * (y - y_mean));
    let r = products.sum::<f64>() / (sum_of_squares(x).sqrt() * sum_of_squares(y).sqrt());
    r.is_finite().then(|| r.clamp(-1.0, 1.0))
}

/// The cases' values, then the controls'.
pub fn split(values: &[f64], is_case: &[bool]) -> [Vec<f64>; 2] {
    let mut groups = [(); 2].map(|()| Vec::with_capacity(values.len()));
    for (&value, &is_case) in values.iter().zip(is_case) {
        groups[usize::from(!is_case)].push(value);
    }
    groups
}

/// The values of these subjects, in that order.
pub fn gather<T: Copy>(values: &[T], subjects: &[usize]) -> Vec<T> {
    subjects.iter().map(|&subject| values[subject]).collect()
}
