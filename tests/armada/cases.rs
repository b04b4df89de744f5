//! The reference cases, and ways to run a ranking.

use cohortdiff::analysis::pool::Serial;
use cohortdiff::analysis::rank::{self, Error, Patients, Ranking, Screening, Settings};
use cohortdiff::armada::matrix::slices_mut;
use cohortdiff::armada::question::{Question, Response};
use cohortdiff::stats::design::Design;
use cohortdiff::stats::random::{Rng, normal};
use cohortdiff::study::{CodedColumn, Outcome, OutcomeValues, Prepared};
use ndarray::Array2;
use serde_json::Value;

pub struct Case {
    pub matrix: Array2<f64>,
    pub adjusted: Array2<f64>,
    pub response: Response,
    pub expected: Value,
}

pub fn cases() -> [Case; 3] {
    macro_rules! case {
        ($name:literal) => {
            Case::read(
                include_str!(concat!("../fixtures/armada/", $name, "_input.csv")),
                include_str!(concat!("../fixtures/armada/", $name, "_adjusted.csv")),
                include_str!(concat!("../fixtures/armada/", $name, "_expected.json")),
            )
        };
    }
    [case!("binary"), case!("continuous"), case!("threeclass")]
}

impl Case {
    fn read(input: &str, adjusted: &str, expected: &str) -> Self {
        let matrix = |text: &str, skip: usize| {
            let rows: Vec<Vec<&str>> = text
                .lines()
                .skip(1)
                .map(|l| l.split(',').collect())
                .collect();
            let shape = (rows[0].len() - skip, rows.len());
            Array2::from_shape_fn(shape, |(j, i)| rows[i][j + skip].parse().unwrap())
        };
        let y = input
            .lines()
            .skip(1)
            .map(|line| line.split(',').nth(1).unwrap());
        let response = match y.clone().map(str::parse).collect() {
            Ok(values) => Response::Continuous(values),
            Err(_) => Response::Classes(y.map(|y| usize::from(y.as_bytes()[0] - b'a')).collect()),
        };
        Self {
            matrix: matrix(input, 2),
            adjusted: matrix(adjusted, 1),
            response,
            expected: serde_json::from_str(expected).unwrap(),
        }
    }

    pub fn question(&self) -> Question {
        Question::new(
            self.response.clone(),
            Design::independent(self.matrix.ncols()),
        )
    }

    pub fn published(&self) -> Settings {
        Settings {
            clusters: Some(self.expected["clusters"].as_array().unwrap().len()),
            ..published()
        }
    }
}

pub fn published() -> Settings {
    Settings {
        as_published: true,
        ..Settings::default()
    }
}

pub fn standardised(matrix: &Array2<f64>) -> Array2<f64> {
    let mut rows = matrix.clone();
    for row in slices_mut(&mut rows) {
        assert!(Question::standardise(&Design::independent(row.len()), row));
    }
    rows
}

pub fn independent_noise(rng: &mut Rng, covariates: usize, subjects: usize) -> Array2<f64> {
    Array2::from_shape_simple_fn((covariates, subjects), || normal(rng))
}

pub fn alternating(subjects: usize, classes: usize) -> Response {
    Response::Classes((0..subjects).map(|i| i % classes).collect())
}

pub fn numbers(value: &Value) -> Vec<f64> {
    value
        .as_array()
        .unwrap()
        .iter()
        .map(|v| v.as_f64().unwrap())
        .collect()
}

/// The index of a covariate named like "v012".
pub fn index(name: &str) -> usize {
    name[1..].parse::<usize>().unwrap() - 1
}

pub fn indices(names: &Value) -> Vec<usize> {
    names
        .as_array()
        .unwrap()
        .iter()
        .map(|name| index(name.as_str().unwrap()))
        .collect()
}

#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], absolute: f64, relative: f64) {
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        let close = (found - expected).abs() <= absolute + relative * expected.abs();
        assert!(close, "at {at}: {found}, not {expected}");
    }
}

pub fn prepared(matrix: &Array2<f64>, response: &Response) -> Prepared<Outcome> {
    let values = match response.clone() {
        Response::Continuous(values) => OutcomeValues::Continuous(values),
        Response::Classes(codes) => OutcomeValues::Classes {
            levels: ('a'..)
                .take(response.columns().len())
                .map(String::from)
                .collect(),
            codes,
        },
    };
    let column = |feature: usize| CodedColumn {
        name: format!("v{:03}", feature + 1),
        feature,
    };
    Prepared {
        outcome: Outcome {
            column: "y".into(),
            values,
            before_split: None,
        },
        design: Design::independent(matrix.ncols()),
        features: Vec::new(),
        matrix: matrix.clone(),
        coded: (0..matrix.nrows()).map(column).collect(),
        subject_names: Vec::new(),
        account: Default::default(),
    }
}

pub fn run(
    prepared: &Prepared<Outcome>,
    settings: &Settings,
    seed: u32,
) -> Result<(Ranking, Patients), Error> {
    pollster::block_on(rank::run(&Serial, prepared, settings, seed))
}

pub fn screen(
    matrix: &Array2<f64>,
    response: Response,
    design: Design,
    settings: &Settings,
) -> Screening {
    pollster::block_on(rank::screen(&Serial, matrix, response, design, settings, 1)).unwrap()
}
