//! Signals and features against reference and analytic values.

use std::f64::consts::PI;

use cohortdiff::posture::{
    self, Ellipse, FEATURES, Point, Processing, Sample, Unusable, features, process,
};
use cohortdiff::stats::random::{normal, shuffle, stream};
use serde_json::Value;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{JITTER, assert_near, rows};

macro_rules! fixture {
    ($name:literal) => {
        (
            include_str!(concat!("../fixtures/posturography/", $name, ".csv")),
            include_str!(concat!("../fixtures/posturography/", $name, ".json")),
        )
    };
}

const FIXTURES: [(&str, &str); 4] = [
    fixture!("jitter"),
    fixture!("duplicates"),
    fixture!("spikes"),
    fixture!("gap"),
];

fn samples(text: &str) -> Vec<Sample> {
    rows(text)
        .into_iter()
        .map(|[time, x, y]| Sample { time, at: [x, y] })
        .collect()
}

fn analytic() -> Value {
    serde_json::from_str(include_str!("../fixtures/posturography/analytic.json")).unwrap()
}

fn numbers(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

fn feature(values: &[f64], name: &str) -> f64 {
    values[FEATURES.iter().position(|f| f.name == name).unwrap()]
}

fn assert_features(path: &[Point], expected: &Value) {
    let values = features(path);
    for name in FEATURES[..posture::PAPER_FEATURES].iter().map(|f| f.name) {
        let expected = expected[name].as_f64().unwrap();
        // The square root of a line's rounding error.
        let tolerance = if expected == 0.0 {
            1e-6
        } else {
            1e-8 * expected.abs()
        };
        assert_near(feature(&values, name), expected, tolerance, name);
    }
}

#[test]
fn signals_and_features_match_the_reference() {
    for (recording, reference) in FIXTURES {
        let reference: Value = serde_json::from_str(reference).unwrap();
        let sway = process(samples(recording), Processing::default()).unwrap();
        for (stage, points) in [
            ("resampled", &sway.resampled.points),
            ("processed", &sway.path),
        ] {
            for (axis, name) in ["x", "y"].into_iter().enumerate() {
                let expected = numbers(&reference[stage][name]);
                assert_eq!(points.len(), expected.len());
                for (point, expected) in points.iter().zip(expected) {
                    assert_near(point[axis], expected, 1e-8, stage);
                }
            }
        }
        assert_features(&sway.path, &reference["features"]);
        assert_eq!(sway.quality.spikes, numbers(&reference["spike_rows"]).len());
        assert_eq!(
            sway.resampled.is_filled.iter().filter(|&&is| is).count(),
            reference["empty_windows"]
        );
    }
}

#[test]
fn descriptors_match_the_laboratorys_own_code() {
    let names = [
        ("EllArea", "confidence_ellipse_area_ML_AND_AP"),
        ("DistC", "mean_distance_Radius"),
        ("VelocityY", "mean_velocity_AP"),
        ("F95X", "power_frequency_95_Power_Spectrum_Density_ML"),
        ("Velocity", "mean_velocity_ML_AND_AP"),
        ("RmsRadius", "rms_Radius"),
        ("MaxRadius", "maximal_distance_Radius"),
        ("AreaPerSecond", "sway_area_per_second_ML_AND_AP"),
        ("MeanFrequency", "mean_frequency_ML_AND_AP"),
        ("PrincipalDirection", "principal_sway_direction_ML_AND_AP"),
        ("F50X", "power_frequency_50_Power_Spectrum_Density_ML"),
        ("F50Y", "power_frequency_50_Power_Spectrum_Density_AP"),
        ("CentroidX", "centroid_frequency_Power_Spectrum_Density_ML"),
        ("CentroidY", "centroid_frequency_Power_Spectrum_Density_AP"),
        (
            "DispersionX",
            "frequency_dispersion_Power_Spectrum_Density_ML",
        ),
        (
            "DispersionY",
            "frequency_dispersion_Power_Spectrum_Density_AP",
        ),
    ];
    // That code loses the last point of the fourth.
    for (recording, reference) in &FIXTURES[..3] {
        let reference: Value = serde_json::from_str(reference).unwrap();
        let values = features(
            &process(samples(recording), Processing::default())
                .unwrap()
                .path,
        );
        for (ours, theirs) in names {
            let expected = reference["lab"]["descriptors"][theirs].as_f64().unwrap();
            assert_near(feature(&values, ours), expected, 1e-8 * expected, ours);
        }
    }
}

#[test]
fn a_circle_and_a_line_have_their_analytic_features() {
    let angles = || (0..500).map(|k| libm::sincos(PI * f64::from(k) / 25.0 + PI / 100.0));
    let circle: Vec<Point> = angles()
        .map(|(sine, cosine)| [2.0 * cosine, 2.0 * sine])
        .collect();
    let line: Vec<Point> = angles().map(|(sine, _)| [0.6 * sine, 0.8 * sine]).collect();
    assert_features(&circle, &analytic()["circle"]["features"]);
    assert_features(&line, &analytic()["sinusoid"]["features"]);
}

#[test]
fn resampling_matches_the_example_on_paper() {
    let example = &analytic()["swarii_by_hand"];
    let pairs = numbers(&example["t"])
        .into_iter()
        .zip(numbers(&example["x"]));
    let samples: Vec<_> = pairs
        .map(|(time, x)| Sample { time, at: [x, 0.0] })
        .collect();
    let resampled = posture::resample(&samples, 0.08);
    assert_eq!(
        resampled.is_filled,
        [false, false, false, true, true, false]
    );
    for (point, expected) in resampled.points.iter().zip(numbers(&example["resampled"])) {
        assert_near(point[0], expected, 1e-9, "resampled");
    }
}

#[test]
fn order_origin_and_missing_rows_change_nothing() {
    let expected = features(
        &process(samples(JITTER), Processing::default())
            .unwrap()
            .path,
    );
    let mut moved = samples(JITTER);
    for Sample { time, at } in &mut moved {
        (*time, *at) = (*time + 512.0, [at[0] + 7.0, at[1] - 11.0]);
    }
    moved.push(Sample {
        time: 520.0,
        at: [f64::NAN, 3.0],
    });
    shuffle(&mut stream(1, "rows", 0), &mut moved);
    let found = features(&process(moved, Processing::default()).unwrap().path);
    for ((found, expected), feature) in found.into_iter().zip(expected).zip(FEATURES) {
        assert_near(found, expected, 1e-8, feature.name);
    }
}

#[test]
fn the_drawn_ellipse_has_the_stated_area_and_holds_95_percent() {
    let mut rng = stream(1, "ellipse", 0);
    let mut point = |_| {
        let (a, b) = (normal(&mut rng), normal(&mut rng));
        [a, 0.5 * b - 1.5 * a]
    };
    let path: Vec<Point> = (0..20_000).map(&mut point).collect();
    let outline = Ellipse::of(&path).outline();
    let cross = |p: &Point, side: &[Point]| {
        (side[0][0] - p[0]) * (side[1][1] - p[1]) - (side[0][1] - p[1]) * (side[1][0] - p[0])
    };
    let area = outline
        .windows(2)
        .map(|side| cross(&[0.0; 2], side))
        .sum::<f64>()
        / 2.0;
    assert_near(
        area.abs() / feature(&features(&path), "EllArea"),
        1.0,
        1e-3,
        "area",
    );
    let inside = path
        .iter()
        .filter(|p| outline.windows(2).all(|side| cross(p, side) * area > 0.0));
    assert_near(
        inside.count() as f64 / 20_000.0,
        0.95,
        0.005,
        "share inside",
    );
}

#[test]
fn hopeless_signals_are_refused_and_a_constant_axis_has_no_frequency() {
    let changed = |change: fn(&mut Sample), crop| {
        let mut samples = samples(JITTER);
        samples.iter_mut().for_each(change);
        process(
            samples,
            Processing {
                crop,
                ..Processing::default()
            },
        )
    };
    assert!(matches!(
        changed(|_| {}, Some(9.0)),
        Err(Unusable::TooShort(_))
    ));
    assert!(matches!(
        changed(|s| s.time = 1.0, None),
        Err(Unusable::TooShort(_))
    ));
    assert!(matches!(
        changed(|s| s.at[0] = f64::NAN, None),
        Err(Unusable::TooShort(_))
    ));
    assert!(matches!(
        changed(|s| s.time *= 1e300, None),
        Err(Unusable::TooLong(_))
    ));
    assert!(matches!(
        changed(|s| s.at = [0.3; 2], None),
        Err(Unusable::Still)
    ));
    assert!(matches!(
        changed(|s| s.at[0] *= 1e300, None),
        Err(Unusable::Remote)
    ));
    let values = features(&changed(|s| s.at[0] = 0.3, None).unwrap().path);
    assert!(feature(&values, "F95X").is_nan() && feature(&values, "F95Y") > 0.0);
    assert_eq!(feature(&values, "RangeX"), 0.0);
}
