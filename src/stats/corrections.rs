//! P-values adjusted for multiple testing, in the order given.

use super::ranks::order;

pub fn bonferroni(p_values: &[f64]) -> Vec<f64> {
    let tests = p_values.len() as f64;
    p_values.iter().map(|p| (tests * p).min(1.0)).collect()
}

/// Holm's (1979) step-down control of the family-wise error rate.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (smaller, test) in order(p_values).into_iter().enumerate() {
        highest = highest.max((p_values.len() - smaller) as f64 * p_values[test]);
        adjusted[test] = highest.min(1.0);
    }
    adjusted
}

/// Benjamini and Hochberg's (1995) step-up control of the false discovery rate.
pub fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let mut adjusted = vec![0.0; p_values.len()];
    let mut lowest = 1.0_f64;
    for (smaller, test) in order(p_values).into_iter().enumerate().rev() {
        lowest = lowest.min(p_values.len() as f64 / (smaller + 1) as f64 * p_values[test]);
        adjusted[test] = lowest;
    }
    adjusted
}
