//! From the path of a standing person's centre of pressure to the features of their sway.
//!
//! Times are in seconds and positions in centimetres. X runs from left to right, and Y from back
//! to front. Cleaning, resampling and filtering follow Quijoux et al. (2021).

mod clean;
mod features;
mod filter;
mod resample;
mod spectrum;

pub use features::{Ellipse, FEATURES, Feature, PAPER_FEATURES, features};
pub use resample::{Resampled, resample};

use serde::{Deserialize, Serialize};

use crate::stats::summary::mean;

/// Samples a second after resampling, as in the ts-AUC paper.
pub const RATE: f64 = 25.0;
pub const DEFAULT_WINDOW: f64 = 0.08;
pub const MAX_SECONDS: f64 = 3600.0;

/// Sideways, then front-back.
pub type Point = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: f64,
    pub at: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Processing {
    /// The width of SWARII's window, in seconds.
    pub window: f64,
    /// Uses only the first so many seconds.
    pub crop: Option<f64>,
}

impl Default for Processing {
    fn default() -> Self {
        Self {
            window: DEFAULT_WINDOW,
            crop: None,
        }
    }
}

/// What cleaning and resampling met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    pub seconds: f64,
    /// With no value missing.
    pub samples: usize,
    pub spikes: usize,
    /// The share of resampled points that had no sample near them.
    pub filled_share: f64,
    /// In seconds.
    pub longest_gap: f64,
    /// The longest step that the clock took backwards, in seconds.
    pub step_back: f64,
}

pub struct Sway {
    pub resampled: Resampled,
    /// Filtered and centred, at [`RATE`].
    pub path: Vec<Point>,
    pub quality: Quality,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unusable {
    #[error("It has {0:.1} s of usable signal, and more than 10 s are needed.")]
    TooShort(f64),
    #[error("It spans {0:.0} s, past the limit of {MAX_SECONDS} s.")]
    TooLong(f64),
    #[error("Its centre of pressure never moves.")]
    Still,
    #[error("Its centre of pressure lies kilometres from the origin.")]
    Remote,
}

/// Cleans, resamples, filters and centres. A sample with a value that is not finite is missing.
pub fn process(mut samples: Vec<Sample>, processing: Processing) -> Result<Sway, Unusable> {
    const KILOMETRE: f64 = 1e5;
    samples.retain(|Sample { time, at: [x, y] }| [time, x, y].iter().all(|v| v.is_finite()));
    let step_back = samples
        .windows(2)
        .map(|pair| pair[0].time - pair[1].time)
        .fold(0.0, f64::max);
    clean::order(&mut samples, processing.crop);
    let seconds = samples.last().map_or(0.0, |last| last.time);
    if seconds > MAX_SECONDS {
        return Err(Unusable::TooLong(seconds));
    }
    let (kept, spikes) = clean::without_ends_and_spikes(&samples);
    let resampled = resample(&kept, processing.window);
    let points = &resampled.points;
    if points.len() < spectrum::SEGMENT {
        return Err(Unusable::TooShort(points.len() as f64 / RATE));
    } else if kept.iter().all(|sample| sample.at == kept[0].at) {
        return Err(Unusable::Still);
    } else if !points.as_flattened().iter().all(|v| v.abs() < KILOMETRE) {
        return Err(Unusable::Remote);
    }
    let [x, y] = [0, 1].map(|index| {
        let filtered = filter::low_pass(&axis(points, index));
        let centre = mean(&filtered);
        filtered.into_iter().map(move |value| value - centre)
    });
    let gaps = || resampled.is_filled.split(|&is_filled| !is_filled);
    Ok(Sway {
        path: x.zip(y).map(Point::from).collect(),
        quality: Quality {
            seconds,
            samples: samples.len(),
            spikes,
            filled_share: gaps().map(<[_]>::len).sum::<usize>() as f64 / points.len() as f64,
            longest_gap: gaps().map(<[_]>::len).max().unwrap_or(0) as f64 / RATE,
            step_back,
        },
        resampled,
    })
}

fn axis(points: &[Point], index: usize) -> Vec<f64> {
    points.iter().map(|point| point[index]).collect()
}
