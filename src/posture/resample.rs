//! SWARII (Audiffren and Contal, 2016): a sliding mean that weights each sample by the time it
//! stands for. Plain interpolation of a board's irregular, noisy samples would distort velocity.

use super::clean::TOLERANCE;
use super::{Point, RATE, Sample};

/// Keeps a stamp that is exactly half a window away out of it, whatever the rounding.
const WINDOW_MARGIN: f64 = 1e-6;

#[derive(Default)]
pub struct Resampled {
    /// The time of the first point. The others follow at [`RATE`].
    pub start: f64,
    pub points: Vec<Point>,
    /// For each point, whether its window was empty, so that it was interpolated.
    pub is_filled: Vec<bool>,
}

/// `samples` must be in order of time.
pub fn resample(samples: &[Sample], window: f64) -> Resampled {
    let (Some(first), Some(last)) = (samples.first(), samples.last()) else {
        return Resampled::default();
    };
    let half = (window - WINDOW_MARGIN) / 2.0;
    let mut grid = Resampled {
        start: first.time,
        ..Resampled::default()
    };
    let times = (0..).map(|step| (step, first.time + step as f64 / RATE));
    for (step, time) in times.take_while(|&(_, time)| time < last.time - TOLERANCE) {
        let from = samples.partition_point(|sample| time - sample.time >= half);
        let to = samples.partition_point(|sample| sample.time - time < half);
        if from < to {
            let borders = [first.time.max(time - half), last.time.min(time + half)];
            grid.extend_to(step, weighted_mean(&samples[from..to], borders));
        }
    }
    grid
}

fn weighted_mean(inside: &[Sample], [start, end]: [f64; 2]) -> Point {
    // Measured from the first sample, so that a constant axis stays exactly constant.
    let origin = inside[0].at;
    let (mut sums, mut left) = ([0.0; 2], start);
    for (index, sample) in inside.iter().enumerate() {
        let next = inside.get(index + 1);
        let right = next.map_or(end, |next| (sample.time + next.time) / 2.0);
        sums = [0, 1].map(|axis| sums[axis] + (right - left) * (sample.at[axis] - origin[axis]));
        left = right;
    }
    [0, 1].map(|axis| origin[axis] + sums[axis] / (end - start))
}

impl Resampled {
    /// Puts `point` at `step`, and a straight line in any gap before it.
    fn extend_to(&mut self, step: usize, point: Point) {
        let before = self.points.last().copied().unwrap_or(point);
        let gap = step - self.points.len();
        for place in 1..=gap {
            let share = place as f64 / (gap + 1) as f64;
            let between = [0, 1].map(|axis| before[axis] + share * (point[axis] - before[axis]));
            self.points.push(between);
        }
        self.is_filled.resize(step, true);
        self.points.push(point);
        self.is_filled.push(false);
    }
}
