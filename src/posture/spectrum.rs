//! Welch's power spectrum of one axis, between 0.15 and 5 Hz.

use std::f64::consts::TAU;

use super::RATE;
use crate::stats::summary::mean;

/// Ten seconds. Segments overlap by half.
pub const SEGMENT: usize = 250;

/// Each bin's frequency and power, in no particular unit.
pub struct Spectrum(Vec<(f64, f64)>);

impl Spectrum {
    /// Segments are padded to the signal's length. The power is the cosine transform of their
    /// summed autocorrelation, which takes linear time where a transform of each would not.
    pub fn of(signal: &[f64]) -> Self {
        let cosines = |n: usize| (0..n).map(move |k| libm::cos(TAU * k as f64 / n as f64));
        let hann: Vec<f64> = cosines(SEGMENT).map(|cosine| 0.5 - 0.5 * cosine).collect();
        let mut lags = [0.0; SEGMENT];
        for segment in signal.windows(SEGMENT).step_by(SEGMENT / 2) {
            let tapered: Vec<f64> = detrended(segment).zip(&hann).map(|(u, w)| u * w).collect();
            for (start, first) in tapered.iter().enumerate() {
                for (sum, second) in lags.iter_mut().zip(&tapered[start..]) {
                    *sum += first * second;
                }
            }
        }
        let n = signal.len();
        let circle: Vec<f64> = cosines(n).collect();
        let bin = |j: usize| {
            let terms = (1..SEGMENT).map(|lag| lags[lag] * circle[j * lag % n]);
            let power = lags[0] + 2.0 * terms.sum::<f64>();
            (j as f64 * RATE / n as f64, power.max(0.0))
        };
        Self(((3 * n).div_ceil(500)..=n / 5).map(bin).collect())
    }

    /// The frequency up to which `share` of the power lies; NaN if there is no power.
    pub fn quantile(&self, share: f64) -> f64 {
        let (wanted, mut reached) = (share * self.moment(0), 0.0);
        let bin = self.0.iter().find(|(_, power)| {
            reached += power;
            reached >= wanted && reached > 0.0
        });
        bin.map_or(f64::NAN, |&(frequency, _)| frequency)
    }

    pub fn centroid(&self) -> f64 {
        (self.moment(2) / self.moment(0)).sqrt()
    }

    pub fn dispersion(&self) -> f64 {
        (1.0 - self.moment(1) * self.moment(1) / (self.moment(0) * self.moment(2))).sqrt()
    }

    fn moment(&self, order: usize) -> f64 {
        let term = |&(frequency, power): &(f64, f64)| (0..order).fold(power, |p, _| p * frequency);
        self.0.iter().map(term).sum()
    }
}

/// The residuals from the least-squares line.
fn detrended(values: &[f64]) -> impl Iterator<Item = f64> {
    let middle = (values.len() - 1) as f64 / 2.0;
    let times = (0..values.len()).map(move |index| index as f64 - middle);
    let pairs = times.clone().zip(values);
    let slope = pairs.clone().map(|(t, u)| t * u).sum::<f64>() / times.map(|t| t * t).sum::<f64>();
    let level = mean(values);
    pairs.map(move |(t, u)| u - level - slope * t)
}
