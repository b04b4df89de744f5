//! From values to places along an axis, and round values to label.

use crate::report::format::{fixed, is_plain, significant};
use crate::report::plot::Axis;

pub struct Scale {
    /// The two ends, as logarithms on a logarithmic axis. They differ, and may fall.
    ends: (f64, f64),
    logarithmic: bool,
    /// The values are counts, so no tick falls between whole numbers.
    whole: bool,
}

pub struct Tick {
    /// From 0 at the start of the axis to 1 at its end.
    pub share: f64,
    pub value: f64,
    pub label: String,
}

/// The least and greatest finite values.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

impl Scale {
    /// Takes the axis's own range, or else one a little wider than the `values`.
    pub fn new(axis: &Axis, values: &[f64]) -> Self {
        let mut scale = Self {
            ends: (0.0, 1.0),
            logarithmic: axis.logarithmic,
            whole: values.iter().all(|value| value.fract() == 0.0),
        };
        let given = axis
            .range
            .map(|(start, end)| (scale.straighten(start), scale.straighten(end)));
        if let Some(ends) = given.filter(|(start, end)| (end - start).is_normal()) {
            scale.ends = ends;
            scale.whole &= (ends.1 - ends.0).abs() > 1.0;
        } else if let Some((low, high)) =
            extent(values.iter().map(|&value| scale.straighten(value)))
        {
            let size = low.abs().max(high.abs());
            let padding = if high - low > size * 1e-12 {
                high * 0.05 - low * 0.05
            } else if size.is_normal() {
                size * 0.1
            } else {
                1.0
            };
            scale.ends = (low - padding, high + padding);
        }
        scale
    }

    fn straighten(&self, value: f64) -> f64 {
        if self.logarithmic {
            libm::log10(value)
        } else {
            value
        }
    }

    pub fn span(&self) -> f64 {
        (self.ends.1 - self.ends.0).abs()
    }

    /// How far along the axis a value lies, from 0 to 1 if it is on the axis at all.
    pub fn share(&self, value: f64) -> f64 {
        (self.straighten(value) - self.ends.0) / (self.ends.1 - self.ends.0)
    }

    pub fn shows(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.share(value))
    }

    /// As many round values as stay apart on an axis of this `length`, up to about seven. A label
    /// needs `room` along the axis.
    pub fn ticks(&self, length: f64, room: impl Fn(&str) -> f64) -> Vec<Tick> {
        let are_apart = |ticks: &Vec<Tick>| {
            let is_clear = |[a, b]: &[Tick; 2]| {
                (b.share - a.share).abs() * length >= room(&a.label).midpoint(room(&b.label))
            };
            ticks.array_windows().all(is_clear)
        };
        let choices = (1..=7).rev().map(|steps| {
            if self.logarithmic && self.span() >= 0.9 {
                self.decade_ticks(steps)
            } else {
                self.even_ticks(steps)
            }
        });
        choices.into_iter().find(are_apart).unwrap_or_default()
    }

    fn even_ticks(&self, most_steps: u32) -> Vec<Tick> {
        let [start, end] = [self.ends.0, self.ends.1].map(|end| {
            if self.logarithmic {
                libm::exp10(end)
            } else {
                end
            }
        });
        let (low, high) = (start.min(end), start.max(end));
        let least_step = ((high - low) / f64::from(most_steps)).max(f64::from(self.whole));
        let mut power = libm::log10(least_step).floor();
        let multiple = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|multiple| multiple * libm::exp10(power) >= least_step * (1.0 - 1e-9));
        power += f64::from(multiple.is_none());
        let step = multiple.unwrap_or(1.0) * libm::exp10(power);
        let size = low.abs().max(high.abs());
        let label = |value: f64| {
            if is_plain(size / 10.0) && size < 1e7 {
                fixed(value, -power as usize)
            } else {
                significant(
                    value,
                    (libm::log10(value.abs()) + 1e-9 - power).clamp(0.0, 15.0) as usize + 1,
                )
            }
        };
        let first = (low / step - 1e-9).ceil();
        self.labelled(
            (0..=most_steps).map(|k| (first + f64::from(k)) * step),
            label,
        )
    }

    fn decade_ticks(&self, most_steps: u32) -> Vec<Tick> {
        let decades_per_step = self.span() / f64::from(most_steps);
        let multiples: &[f64] = match decades_per_step {
            ..0.36 => &[1.0, 2.0, 5.0],
            ..0.5 => &[1.0, 3.0],
            _ => &[1.0],
        };
        let stride = decades_per_step.ceil();
        let first = (self.ends.0.min(self.ends.1) / stride).floor();
        let decades = (0..=most_steps + 1).map(|k| libm::exp10((first + f64::from(k)) * stride));
        let values =
            decades.flat_map(|decade| multiples.iter().map(move |multiple| multiple * decade));
        self.labelled(values, |value| significant(value, 1))
    }

    fn labelled(
        &self,
        values: impl Iterator<Item = f64>,
        label: impl Fn(f64) -> String,
    ) -> Vec<Tick> {
        let tick = |value| Tick {
            share: self.share(value),
            value,
            label: label(value),
        };
        values
            .filter(|&value| self.shows(value))
            .map(tick)
            .collect()
    }
}
