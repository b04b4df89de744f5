//! Tables in which confounders drive both the groups and the features, from CSV text to the verdict
//! and to the ranking's selection.

use cohortdiff::analysis::compare::significance::Statistics;
use cohortdiff::analysis::compare::{Settings, Test};
use cohortdiff::analysis::pool::{Serial, Shared};
use cohortdiff::analysis::rank;
use cohortdiff::simulate::{group_names, numbered, to_csv};
use cohortdiff::stats::random::{Rng, below, normal, uniform};
use cohortdiff::stats::univariate::test_feature;
use cohortdiff::study::{Aim, OutcomeChoice, Stated, Study, prepare, propose};
use cohortdiff::table::{ReadOptions, Source, Table, read};
use cohortdiff::tsauc::calibration::LEVEL;
use ndarray::Array2;
use pollster::block_on;

use super::designs::is_significant;
use super::ranking::selects_any;
use super::{header, percent, prepare_comparison, rates, replicate, row};

const FEATURES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Link {
    None,
    Linear,
    /// The groups and the features are both U-shaped in the first confounder.
    Curved,
    Spread,
    SkewedAndBinary,
    /// Linear, and four features are missing in 30% of cases and 5% of controls.
    Missing,
}

#[derive(Clone, Copy)]
struct Scenario {
    name: &'static str,
    /// How many numbers confound, each `apart` standard deviations between the groups.
    numbers: usize,
    apart: f64,
    link: Link,
    /// How a site and a sex that also confound are given, if there are any: whether as strata.
    categories: Option<bool>,
}

const fn scenario(
    name: &'static str,
    numbers: usize,
    apart: f64,
    link: Link,
    categories: Option<bool>,
) -> Scenario {
    Scenario {
        name,
        numbers,
        apart,
        link,
        categories,
    }
}

const NULL: [Scenario; 8] = [
    scenario(
        "Two numbers; cells missing in the cases",
        2,
        1.0,
        Link::Missing,
        None,
    ),
    scenario("Three numbers, each 1 SD apart", 3, 1.0, Link::Linear, None),
    scenario(
        "Five numbers, each 0.5 SD apart",
        5,
        0.5,
        Link::Linear,
        None,
    ),
    scenario("One number, U-shaped", 1, 0.0, Link::Curved, None),
    scenario(
        "Two numbers that change the spread",
        2,
        1.0,
        Link::Spread,
        None,
    ),
    scenario(
        "Two numbers; skewed and binary features",
        2,
        1.0,
        Link::SkewedAndBinary,
        None,
    ),
    scenario("`--strata site,sex,age`", 1, 1.0, Link::Linear, Some(true)),
    scenario("`--adjust site,sex,age`", 1, 1.0, Link::Linear, Some(false)),
];
const POWER: [Scenario; 3] = [
    scenario("No confounder", 0, 0.0, Link::None, None),
    scenario("Three that do nothing", 3, 0.0, Link::None, None),
    scenario("Three, each 0.5 SD apart", 3, 0.5, Link::Linear, None),
];

pub fn run(tables: usize) {
    other_outcomes(tables);
    let columns = [
        "Confounders",
        "Patients",
        "ts-AUC",
        "MMD",
        "Max-T",
        "Bonferroni",
        "Ranking",
        "Refused",
    ];
    for (title, scenarios, tables, shifts) in [
        ("False positives", &NULL[..], tables, [0.0, 0.0]),
        ("Power", &POWER, tables / 4, [0.8, 0.45]),
    ] {
        header(
            &format!("{title} with confounders, % of {tables} tables"),
            &columns,
        );
        for scenario in scenarios {
            for (patients, shift) in [60, 200].into_iter().zip(shifts) {
                let found = replicate(
                    if shift > 0.0 { title } else { scenario.name },
                    tables,
                    |rng, seed| significant(scenario.table(rng, patients, shift), seed),
                );
                let judged: Vec<[bool; 5]> = found.iter().flatten().copied().collect();
                let refused = 100.0 * (tables - judged.len()) as f64 / tables as f64;
                let cells = rates(&judged).into_iter().chain([refused]).map(percent);
                row(
                    scenario.name,
                    [patients.to_string()].into_iter().chain(cells),
                );
            }
        }
    }
}

/// The ranking against outcomes that two numbers drive, as they drive the features.
fn other_outcomes(tables: usize) {
    header(
        &format!("False selections with confounders, % of {tables} tables"),
        &["Outcome", "60 patients", "200 patients"],
    );
    for (name, has_classes) in [("A number", false), ("Three classes", true)] {
        let rate = |patients: usize| {
            let selects = |rng: &mut Rng, seed| {
                let numbers = [0, 1].map(|_| Vec::from_iter((0..patients).map(|_| normal(rng))));
                let drive = |at: usize| numbers[0][at] + numbers[1][at];
                let latent = Vec::from_iter((0..patients).map(|at| 0.6 * drive(at) + normal(rng)));
                let class = |&value: &f64| {
                    ["low", "mid", "high"][usize::from(value > -0.6) + usize::from(value > 0.6)]
                        .into()
                };
                let text = |values: &[f64]| {
                    Vec::from_iter(values.iter().map(|value| format!("{value:.3}")))
                };
                let outcome = if has_classes {
                    latent.iter().map(class).collect()
                } else {
                    text(&latent)
                };
                let labels = [
                    ("y", outcome),
                    ("a", text(&numbers[0])),
                    ("b", text(&numbers[1])),
                ];
                let matrix = Array2::from_shape_fn((FEATURES, patients), |(_, at)| {
                    0.5 * drive(at) + normal(rng)
                });
                let table = table_of(to_csv(&labels, &numbered("x", FEATURES), &matrix));
                let aim = Aim::Rank(OutcomeChoice {
                    column: "y".into(),
                    ..OutcomeChoice::default()
                });
                let stated = Stated {
                    adjust: vec!["a".into(), "b".into()],
                    ..Stated::default()
                };
                let study =
                    prepare(&table, &propose(&table, &aim, &stated).unwrap().roles, seed).unwrap();
                [ranking_selects(&study, seed)]
            };
            percent(rates(&replicate(name, tables, selects))[0])
        };
        row(name, [60, 200].map(rate));
    }
}

fn table_of(text: String) -> Table {
    let source = Source {
        name: "simulated.csv".into(),
        bytes: text.into_bytes(),
    };
    read(&source, None, &ReadOptions::default()).unwrap()
}

fn ranking_selects(study: &Study, seed: u32) -> bool {
    let (outcome, design, settings) = (
        study.outcome.clone(),
        study.design.clone(),
        rank::Settings::default(),
    );
    let ranking = rank::screen(&Serial, &study.matrix, outcome, design, &settings, seed);
    selects_any(&block_on(ranking).unwrap().p_values)
}

impl Scenario {
    /// The first three features are `shift` higher in the cases, who are two fifths.
    fn table(&self, rng: &mut Rng, patients: usize, shift: f64) -> (String, Stated) {
        let is_case = Vec::from_iter((0..patients).map(|patient| patient % 5 < 2));
        let mut labels = vec![("group", group_names(&is_case, ["case", "control"]))];
        // Drawn first, so that the rows of one stream have the same noise.
        let shared = Vec::from_iter((0..patients).map(|_| 0.55 * normal(rng)));
        let noise = Array2::from_shape_fn((FEATURES, patients), |(_, at)| {
            shared[at] + 0.835 * normal(rng)
        });
        let mut drive = vec![0.0; patients];
        for name in &["age", "bmi", "sbp", "pulse", "height"][..self.numbers] {
            let number = |&case: &bool| match (self.link, case) {
                (Link::Curved, true) => 1.6 * normal(rng),
                _ => normal(rng) + self.apart * f64::from(case),
            };
            let values: Vec<f64> = is_case.iter().map(number).collect();
            for (drive, value) in drive.iter_mut().zip(&values) {
                *drive += if self.link == Link::Curved {
                    0.6 * value * value
                } else {
                    *value
                };
            }
            labels.push((
                name,
                values
                    .iter()
                    .map(|own| format!("{:.1}", 60.0 + 10.0 * own))
                    .collect(),
            ));
        }
        let mut stated = Stated::default();
        for (name, levels) in self
            .categories
            .iter()
            .flat_map(|_| [("site", 4), ("sex", 2)])
        {
            // Cases take the higher of two draws.
            let level =
                |&case: &bool| below(rng, levels).max(below(rng, levels) * usize::from(case));
            let codes: Vec<usize> = is_case.iter().map(level).collect();
            drive
                .iter_mut()
                .zip(&codes)
                .for_each(|(drive, &code)| *drive += 0.7 * code as f64);
            labels.push((
                name,
                codes
                    .iter()
                    .map(|&code| ["A", "B", "C", "D"][code].into())
                    .collect(),
            ));
        }
        let list = if self.categories == Some(true) {
            &mut stated.strata
        } else {
            &mut stated.adjust
        };
        list.extend(labels[1..].iter().map(|(name, _)| name.to_string()));

        let is_incomplete = Vec::from_iter(
            is_case
                .iter()
                .map(|&case| uniform(rng) < if case { 0.3 } else { 0.05 }),
        );
        let matrix = Array2::from_shape_fn((FEATURES, patients), |(feature, patient)| {
            let (drive, noise) = (drive[patient], noise[(feature, patient)]);
            let own = shift * f64::from(feature < 3 && is_case[patient]);
            match self.link {
                Link::None => own + noise,
                Link::Missing if feature >= 8 && is_incomplete[patient] => f64::NAN,
                Link::Linear | Link::Curved | Link::Missing => own + 0.5 * drive + noise,
                Link::Spread => own + noise * libm::exp(0.3 * drive),
                Link::SkewedAndBinary if feature % 2 == 0 => libm::exp(own + 0.5 * drive + noise),
                Link::SkewedAndBinary => f64::from(own + 0.5 * drive + noise > 1.0),
            }
        });
        (to_csv(&labels, &numbered("x", FEATURES), &matrix), stated)
    }
}

/// `None` if the table is refused.
fn significant((text, stated): (String, Stated), seed: u32) -> Option<[bool; 5]> {
    let study = prepare_comparison(&table_of(text), "group", &stated, seed).ok()?;
    let (design, is_case) = (&study.design, &study.outcome.is_case().unwrap());
    let centred = design.centred(&study.matrix);
    let statistics = Shared::new(Statistics::new(
        &centred,
        design,
        is_case,
        &Settings::default(),
        seed,
    ));
    let [tsauc, mmd, max_t] = Test::SINGLE.map(|test| is_significant(&statistics, test));
    let mut alone = study.features.iter().filter_map(|own| {
        test_feature(&own.observed, own.scale, is_case, design)
            .result
            .ok()
    });
    let bonferroni = alone.any(|finding| finding.p_value * FEATURES as f64 <= LEVEL);
    Some([tsauc, mmd, max_t, bonferroni, ranking_selects(&study, seed)])
}
