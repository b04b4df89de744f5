//! Putting samples in order, and dropping those that cannot be trusted.

use super::Sample;
use crate::stats::ranks::sort_by_number;

/// Times closer than this are equal.
pub const TOLERANCE: f64 = 1e-9;
const SETTLING_SECONDS: f64 = 0.1;
/// A spike jumps further than this many centimetres, and within two samples is back within that.
const JUMP: f64 = 2.0;
const RETURN: f64 = 0.5;

/// Sorts by time, starts the clock at 0, and stops it at `crop`.
pub fn order(samples: &mut Vec<Sample>, crop: Option<f64>) {
    sort_by_number(samples, |sample| sample.time);
    let start = samples.first().map_or(0.0, |first| first.time);
    samples.iter_mut().for_each(|sample| sample.time -= start);
    samples.retain(|sample| crop.is_none_or(|end| sample.time <= end + TOLERANCE));
}

/// The samples to keep, and the number of spikes.
pub fn without_ends_and_spikes(samples: &[Sample]) -> (Vec<Sample>, usize) {
    let (mut kept, mut spikes) = (Vec::<Sample>::with_capacity(samples.len()), 0);
    for index in 1..samples.len().saturating_sub(1) {
        if samples[index].time < SETTLING_SECONDS - TOLERANCE {
            continue;
        }
        let is_spike = kept.last().is_some_and(|Sample { at: [x, y], .. }| {
            let distance = |other: &Sample| (other.at[0] - x).abs() + (other.at[1] - y).abs();
            let mut next = samples[index + 1..].iter().take(2);
            distance(&samples[index]) > JUMP && next.any(|next| distance(next) < RETURN)
        });
        if is_spike {
            spikes += 1;
        } else {
            kept.push(samples[index]);
        }
    }
    (kept, spikes)
}
