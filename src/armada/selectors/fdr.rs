//! The share of true nulls, and local false discovery rates.

use crate::stats::distributions::{normal_cdf, normal_density, normal_quantile};
use crate::stats::ranks::{order, sorted};
use crate::stats::summary::{quartiles, sd};

/// A cubic smoothing spline with 3 degrees of freedom through 19 evenly spaced points is linear in
/// them. These weights give its value at the last, as R's `smooth.spline` computes it.
const SPLINE_AT_END: [f64; 19] = [
    -0.002_482_571_588_886,
    -0.006_518_909_506_574,
    -0.010_526_868_230_943,
    -0.014_429_525_170_817,
    -0.018_066_342_179_616,
    -0.021_162_327_312_915,
    -0.023_299_463_148_502,
    -0.023_892_627_407_881,
    -0.022_173_363_614_731,
    -0.017_186_178_676_539,
    -0.007_803_486_357_818,
    0.007_233_220_941_485,
    0.029_237_055_181_260,
    0.059_454_358_367_027,
    0.098_887_984_111_172,
    0.148_055_552_411_571,
    0.206_675_019_528_072,
    0.273_273_857_170_062,
    0.344_724_615_484_113,
];
/// Fewer p-values say too little about the share of nulls, which is then taken to be 1.
const ENOUGH_P_VALUES: usize = 50;
/// An estimate near 0 would select everything.
const LEAST_NULL_SHARE: f64 = 0.1;
/// The points at which the density of the p-values' normal scores is computed.
const GRID: usize = 1024;

/// Storey and Tibshirani's (2003) estimate, from thresholds 0.05 to 0.95.
pub fn storey_null_share(p_values: &[f64]) -> f64 {
    null_share(p_values, 1)
}

/// FAMT's variant, from thresholds 0 to 0.9.
pub fn famt_null_share(p_values: &[f64]) -> f64 {
    null_share(p_values, 0)
}

fn null_share(p_values: &[f64], first_twentieth: usize) -> f64 {
    if p_values.len() < ENOUGH_P_VALUES {
        return 1.0;
    }
    let term = |(k, weight): (usize, &f64)| {
        let threshold = (first_twentieth + k) as f64 / 20.0;
        let above = p_values.iter().filter(|&&p| p >= threshold).count();
        weight * above as f64 / (p_values.len() as f64 * (1.0 - threshold))
    };
    let estimate: f64 = SPLINE_AT_END.iter().enumerate().map(term).sum();
    estimate.clamp(LEAST_NULL_SHARE, 1.0)
}

/// The local FDR from a kernel density of the p-values' normal scores, as in the qvalue package.
/// It never falls as the p-value grows.
pub fn local_fdr(p_values: &[f64]) -> Vec<f64> {
    let score = |p: &f64| normal_quantile(p.clamp(1e-8, 1.0 - 1e-8));
    let z: Vec<f64> = sorted(p_values).iter().map(score).collect();
    let m = z.len() as f64;
    let [lower, _, upper] = quartiles(&z);
    let spreads = [sd(&z).min((upper - lower) / 1.34), sd(&z)];
    let spread = spreads.into_iter().find(|&s| s > 1e-9).unwrap_or(1.0);
    let bandwidth = 1.5 * 0.9 * spread * libm::pow(m, -0.2);

    let step = (z[z.len() - 1] - z[0]).max(bandwidth) / (GRID - 2) as f64;
    let place = |score: f64| {
        let position = (score - z[0]) / step;
        (position as usize, position.fract())
    };
    let mut mass = vec![0.0; GRID];
    for (cell, share) in z.iter().map(|&score| place(score)) {
        mass[cell] += 1.0 - share;
        mass[cell + 1] += share;
    }
    let kernel: Vec<f64> = (0..GRID)
        .map(|k| normal_density(k as f64 * step / bandwidth) / (m * bandwidth))
        .collect();
    let density: Vec<f64> = (0..GRID)
        .map(|at| (0..GRID).map(|k| mass[k] * kernel[k.abs_diff(at)]).sum())
        .collect();

    let null_share = storey_null_share(p_values);
    let rates = z.iter().scan(0.0, |highest: &mut f64, &score| {
        let (cell, share) = place(score);
        let density = density[cell] * (1.0 - share) + density[cell + 1] * share;
        *highest = highest.max(null_share * normal_density(score) / density);
        // Among a few p-values that are all near 1, the ratio alone would be near 0.
        Some(highest.max(normal_cdf(score) / 2.0).min(1.0))
    });
    in_original_order(p_values, rates)
}

/// The local FDR of Aubert and others (2004) as the anapuce package smooths it, from the spacings
/// of the sorted p-values. It is not monotone, and is always 0 for the smallest. `None` if there
/// are too few p-values for its moving averages, or none of 0.5 or more.
pub fn spacing_local_fdr(p_values: &[f64]) -> Option<Vec<f64>> {
    let nulls = 2.0 * p_values.iter().filter(|&&p| p >= 0.5).count() as f64;
    if p_values.len() < 18 || nulls == 0.0 {
        return None;
    }
    let spacing = |three: &[f64]| nulls * (three[2] - three[0]) / 2.0;
    let raw: Vec<f64> = sorted(p_values).windows(3).map(spacing).collect();
    let mut sums = vec![0.0];
    raw.iter().for_each(|v| sums.push(sums[sums.len() - 1] + v));

    // Positions count from 1 here, and 0 stands for never.
    let first_in = |low: f64, high: f64| {
        let found = raw.iter().position(|v| (low..high).contains(v));
        found.map_or(0, |at| at + 1)
    };
    let edges = [0.01, 0.05, 0.1, 0.2, f64::INFINITY];
    let [t1, t2, t3, t4] = [0, 1, 2, 3].map(|k| first_in(edges[k], edges[k + 1]));
    let widest = (nulls / 4.0).round_ties_even() as usize;
    let lags = [
        (t4..usize::MAX, widest),
        (t3..t4, 15),
        (t2..t3, 5),
        (t1..t2, 3),
    ];
    let smoothed = (1..=raw.len()).map(|i| {
        let Some(&(_, lag)) = lags.iter().find(|(range, _)| range.contains(&i)) else {
            return raw[i - 1];
        };
        let (first, last) = match i.checked_sub(lag.div_ceil(2)) {
            None | Some(0) => (1, 2 * i - 1),
            Some(first) => (first.min(raw.len() - lag), (first + lag).min(raw.len())),
        };
        (sums[last] - sums[first - 1]) / (last + 1 - first) as f64
    });
    let rates = [0.0].into_iter().chain(smoothed).chain([1.0]);
    Some(in_original_order(p_values, rates.map(|rate| rate.min(1.0))))
}

fn in_original_order(p_values: &[f64], by_rank: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = vec![0.0; p_values.len()];
    for (index, value) in order(p_values).into_iter().zip(by_rank) {
        values[index] = value;
    }
    values
}
