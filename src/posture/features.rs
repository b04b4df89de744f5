//! The ts-AUC paper's 17 features, and the further classical descriptors.

use std::f64::consts::{PI, TAU};

use super::spectrum::Spectrum;
use super::{Point, RATE, axis};
use crate::stats::summary::mean;

pub struct Feature {
    pub name: &'static str,
    pub unit: &'static str,
    value: fn(&Parts) -> f64,
}

const fn feature(name: &'static str, unit: &'static str, value: fn(&Parts) -> f64) -> Feature {
    Feature { name, unit, value }
}

/// The first so many of [`FEATURES`] are the paper's.
pub const PAPER_FEATURES: usize = 17;

pub const FEATURES: [Feature; 29] = [
    feature("EllArea", "cm²", |p| p.ellipse.area()),
    feature("DistC", "cm", |p| mean(&p.radii)),
    feature("AngularDev", "°", |p| p.angle_from_front()),
    feature("VarianceX", "cm²", |p| p.ellipse.xx),
    feature("VarianceY", "cm²", |p| p.ellipse.yy),
    feature("MaxX", "cm", |p| largest(&p.x.values)),
    feature("MaxY", "cm", |p| largest(&p.y.values)),
    feature("MinX", "cm", |p| p.x.smallest()),
    feature("MinY", "cm", |p| p.y.smallest()),
    feature("RangeX", "cm", |p| p.x.range()),
    feature("RangeY", "cm", |p| p.y.range()),
    feature("VelocityX", "cm/s", |p| p.x.velocity()),
    feature("VelocityY", "cm/s", |p| p.y.velocity()),
    feature("AccX", "cm/s²", |p| p.x.acceleration()),
    feature("AccY", "cm/s²", |p| p.y.acceleration()),
    feature("F95X", "Hz", |p| p.x.spectrum.quantile(0.95)),
    feature("F95Y", "Hz", |p| p.y.spectrum.quantile(0.95)),
    feature("Velocity", "cm/s", |p| p.length() * RATE / p.count()),
    feature("RmsRadius", "cm", |p| p.ellipse.rms_radius()),
    feature("MaxRadius", "cm", |p| largest(&p.radii)),
    feature("AreaPerSecond", "cm²/s", |p| p.area_per_second()),
    feature("MeanFrequency", "Hz", |p| p.mean_frequency()),
    feature("PrincipalDirection", "°", |p| {
        p.ellipse.tilt().abs().to_degrees()
    }),
    feature("F50X", "Hz", |p| p.x.spectrum.quantile(0.5)),
    feature("F50Y", "Hz", |p| p.y.spectrum.quantile(0.5)),
    feature("CentroidX", "Hz", |p| p.x.spectrum.centroid()),
    feature("CentroidY", "Hz", |p| p.y.spectrum.centroid()),
    feature("DispersionX", "", |p| p.x.spectrum.dispersion()),
    feature("DispersionY", "", |p| p.y.spectrum.dispersion()),
];

/// The value of each of [`FEATURES`], for a centred path of at least ten seconds at [`RATE`].
pub fn features(path: &[Point]) -> Vec<f64> {
    let [x, y] = [0, 1].map(|index| {
        let values = axis(path, index);
        let spectrum = Spectrum::of(&values);
        Axis { values, spectrum }
    });
    let parts = Parts {
        path,
        x,
        y,
        radii: path.iter().map(|&point| norm(point)).collect(),
        ellipse: Ellipse::of(path),
    };
    FEATURES.iter().map(|f| (f.value)(&parts)).collect()
}

fn norm([x, y]: Point) -> f64 {
    (x * x + y * y).sqrt()
}

fn largest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

struct Axis {
    values: Vec<f64>,
    spectrum: Spectrum,
}

impl Axis {
    fn smallest(&self) -> f64 {
        self.values.iter().copied().fold(f64::INFINITY, f64::min)
    }

    fn range(&self) -> f64 {
        largest(&self.values) - self.smallest()
    }

    fn velocity(&self) -> f64 {
        let steps = self.values.windows(2).map(|u| (u[1] - u[0]).abs());
        steps.sum::<f64>() * RATE / self.values.len() as f64
    }

    fn acceleration(&self) -> f64 {
        let bend = |u: &[f64]| (u[2] - 2.0 * u[1] + u[0]).abs();
        let total: f64 = self.values.windows(3).map(bend).sum();
        total * RATE * RATE / (self.values.len() - 2) as f64
    }
}

/// What several features have in common.
struct Parts<'a> {
    path: &'a [Point],
    x: Axis,
    y: Axis,
    radii: Vec<f64>,
    ellipse: Ellipse,
}

impl Parts<'_> {
    fn count(&self) -> f64 {
        self.path.len() as f64
    }

    fn sum_over_steps(&self, term: fn(Point, Point) -> f64) -> f64 {
        self.path.windows(2).map(|p| term(p[0], p[1])).sum()
    }

    fn length(&self) -> f64 {
        self.sum_over_steps(|a, b| norm([b[0] - a[0], b[1] - a[1]]))
    }

    fn area_per_second(&self) -> f64 {
        let swept = self.sum_over_steps(|a, b| (b[0] * a[1] - a[0] * b[1]).abs() / 2.0);
        swept * RATE / (self.count() - 1.0)
    }

    fn mean_frequency(&self) -> f64 {
        self.length() * RATE / (TAU * (self.count() - 1.0) * mean(&self.radii))
    }

    fn angle_from_front(&self) -> f64 {
        let off_centre = self.path.iter().filter(|&&point| norm(point) > 1e-9);
        let angles = off_centre.map(|[x, y]| libm::atan2(x.abs(), y.abs()));
        mean(&angles.collect::<Vec<_>>()).to_degrees()
    }
}

/// The ellipse expected to hold 95% of a centred path's points.
pub struct Ellipse {
    xx: f64,
    yy: f64,
    xy: f64,
    /// The squared Mahalanobis distance of its edge.
    reach: f64,
}

impl Ellipse {
    pub fn of(path: &[Point]) -> Self {
        let n = path.len() as f64;
        let moment = |a: usize, b: usize| path.iter().map(|p| p[a] * p[b]).sum::<f64>() / n;
        // The 0.95 quantile of F(2, n − 2) has a closed form.
        let quantile = (n - 2.0) / 2.0 * libm::expm1(2.0 / (n - 2.0) * libm::log(20.0));
        Self {
            xx: moment(0, 0),
            yy: moment(1, 1),
            xy: moment(0, 1),
            reach: 2.0 * quantile * (n * n - 1.0) / (n * (n - 2.0)),
        }
    }

    fn area(&self) -> f64 {
        PI * self.reach * (self.xx * self.yy - self.xy * self.xy).max(0.0).sqrt()
    }

    fn rms_radius(&self) -> f64 {
        (self.xx + self.yy).sqrt()
    }

    /// The long axis's angle from the front, towards the right.
    fn tilt(&self) -> f64 {
        libm::atan2(2.0 * self.xy, self.yy - self.xx) / 2.0
    }

    /// A closed line along its edge.
    pub fn outline(&self) -> Vec<Point> {
        const SIDES: u8 = 120;
        let middle = (self.xx + self.yy) / 2.0;
        let offset = norm([(self.xx - self.yy) / 2.0, self.xy]);
        let [long, short] =
            [middle + offset, middle - offset].map(|v| (self.reach * v.max(0.0)).sqrt());
        let (right, front) = libm::sincos(self.tilt());
        let corner = |side| {
            let (sine, cosine) = libm::sincos(TAU * f64::from(side) / f64::from(SIDES));
            let (along, across) = (long * cosine, short * sine);
            [
                along * right + across * front,
                along * front - across * right,
            ]
        };
        (0..=SIDES).map(corner).collect()
    }
}
