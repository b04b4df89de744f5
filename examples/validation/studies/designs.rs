//! Tables with the traps of real studies, taken the whole way from CSV text to the verdict.

use cohortdiff::analysis::compare::Test;
use cohortdiff::simulate::groups::{Cohort, Difference, Size, cohort};
use cohortdiff::simulate::{group_names, numbered, to_csv};
use cohortdiff::stats::calibration::LEVEL;
use cohortdiff::stats::outcome::Outcome;
use cohortdiff::stats::random::{Rng, normal, uniform};
use cohortdiff::stats::univariate::test_feature;
use cohortdiff::study::{Stated, Take};
use ndarray::{Array2, Axis, s};

use super::decision::Decision;
use super::{header, percent, prepare_comparison, rates, replicate, row, table_of};

const SIZE: Size = Size {
    cases: 30,
    controls: 50,
    features: 12,
};

const PAIRS: usize = 30;

/// A simulated file, and what its user would say of its columns.
struct Sample {
    cohort: Cohort,
    labels: Vec<(&'static str, Vec<String>)>,
    roles: Stated,
}

type Trap = fn(&mut Rng, Difference) -> Sample;

pub fn run(tables: usize) {
    let traps: [(&str, Trap); 6] = [
        (
            "Cells missing in 40% of cases and 5% of controls",
            missing_cells,
        ),
        ("1 visit against 4", |rng, difference| {
            visits(rng, difference, 1, Take::FIRST)
        }),
        ("2 visits against 4, averaged", |rng, difference| {
            visits(rng, difference, 2, Take::Average)
        }),
        (
            "Site shifts every feature by 1 SD, as strata",
            |rng, difference| sites(rng, difference, true),
        ),
        ("30 pairs", pairs),
        (
            "The site tables without a site effect or strata",
            |rng, difference| sites(rng, difference, false),
        ),
    ];
    let shift = Difference::Shift {
        features: 4,
        by: 0.6,
    };
    let columns = [
        "Table",
        "Verdict",
        "ts-AUC",
        "MMD",
        "Max-T",
        "Bonferroni",
        "t test, Bonferroni",
    ];
    for (title, difference, tables, traps) in [
        ("Power", shift, tables / 8, &traps[..]),
        ("False positives", Difference::None, tables, &traps[..5]),
    ] {
        header(
            &format!("{title} with each design, % of {tables} tables"),
            &columns,
        );
        for (name, trap) in traps {
            let found = replicate(title, tables, |rng, seed| {
                significant(trap(rng, difference), seed)
            });
            let has_t_test = !name.ends_with("as strata");
            let cell = |(column, rate)| {
                if column < 5 || has_t_test {
                    percent(rate)
                } else {
                    "–".into()
                }
            };
            row(name, rates(&found).into_iter().enumerate().map(cell));
        }
    }
}

fn significant(
    Sample {
        cohort,
        mut labels,
        roles,
    }: Sample,
    seed: u32,
) -> [bool; 6] {
    labels.push(("group", group_names(&cohort.is_case, ["case", "control"])));
    let text = to_csv(
        &labels,
        &numbered("x", cohort.matrix.nrows()),
        &cohort.matrix,
    );
    let prepared = prepare_comparison(&table_of(text), "group", &roles, seed).unwrap();
    assert_eq!(
        prepared.features.len(),
        SIZE.features,
        "{:?}",
        prepared.account
    );

    let (design, is_case) = (&prepared.design, &prepared.outcome.is_case().unwrap());
    let Outcome::Classes(codes) = &prepared.outcome else {
        unreachable!()
    };
    let mut decision = Decision::new(&prepared.matrix, design, codes, seed, 99);
    let [verdict, tsauc, mmd, max_t] = Test::ALL.map(|test| decision.is_significant(test));

    let findings: Vec<_> = prepared
        .features
        .iter()
        .filter_map(|f| {
            test_feature(&f.observed, f.scale, is_case, design)
                .result
                .ok()
        })
        .collect();
    let passes = |p: f64| p * findings.len() as f64 <= LEVEL;
    let by_ranks = findings.iter().any(|finding| passes(finding.p_value));
    let by_t_test = findings
        .iter()
        .any(|finding| finding.t_test_p_value.is_some_and(passes));
    [verdict, tsauc, mmd, max_t, by_ranks, by_t_test]
}

fn plain(rng: &mut Rng, difference: Difference) -> Sample {
    Sample {
        cohort: cohort(rng, SIZE, 0.3, difference),
        labels: Vec::new(),
        roles: Stated::default(),
    }
}

/// Four features go missing together, two of them among those that may differ.
fn missing_cells(rng: &mut Rng, difference: Difference) -> Sample {
    let mut sample = plain(rng, difference);
    for (subject, &case) in sample.cohort.is_case.iter().enumerate() {
        if uniform(rng) < if case { 0.4 } else { 0.05 } {
            sample
                .cohort
                .matrix
                .slice_mut(s![2..6, subject])
                .fill(f64::NAN);
        }
    }
    sample
}

/// A row for each entry of `patient_of`: half its variance is the patient's, half the visit's.
fn repeated(rng: &mut Rng, patients: &Cohort, patient_of: &[usize], roles: Stated) -> Sample {
    let own = patients.matrix.select(Axis(1), patient_of);
    let matrix = &own + &Array2::from_shape_simple_fn(own.dim(), || normal(rng));
    let is_case = patient_of
        .iter()
        .map(|&patient| patients.is_case[patient])
        .collect();
    let names = patient_of
        .iter()
        .map(|patient| format!("P{patient}"))
        .collect();
    Sample {
        cohort: Cohort { matrix, is_case },
        labels: vec![("patient", names)],
        roles,
    }
}

fn visits(rng: &mut Rng, difference: Difference, of_a_case: usize, take: Take) -> Sample {
    let patients = cohort(rng, SIZE, 0.3, difference);
    let rows = |(patient, &case)| vec![patient; if case { of_a_case } else { 4 }];
    let patient_of: Vec<_> = patients.is_case.iter().enumerate().flat_map(rows).collect();
    repeated(
        rng,
        &patients,
        &patient_of,
        Stated {
            take: Some(take),
            ..Stated::default()
        },
    )
}

/// Patients differ by 2 SD, and the change between their visits has an SD of √2.
fn pairs(rng: &mut Rng, difference: Difference) -> Sample {
    let mut cohort = cohort(
        rng,
        Size {
            cases: PAIRS,
            controls: PAIRS,
            ..SIZE
        },
        0.3,
        difference,
    );
    for mut feature in cohort.matrix.rows_mut() {
        for patient in 0..PAIRS {
            let own = 2.0 * normal(rng);
            feature[patient] += own;
            feature[PAIRS + patient] += own;
        }
    }
    let names = (0..2 * PAIRS)
        .map(|row| format!("P{}", row % PAIRS))
        .collect();
    Sample {
        cohort,
        labels: vec![("patient", names)],
        roles: Stated::default(),
    }
}

/// The second site has two thirds of the cases and two fifths of the controls.
fn sites(rng: &mut Rng, difference: Difference, site_matters: bool) -> Sample {
    let mut sample = plain(rng, difference);
    if site_matters {
        let is_second = |(subject, &case): (usize, &bool)| {
            if case {
                subject % 3 > 0
            } else {
                subject % 5 < 2
            }
        };
        let second: Vec<_> = sample
            .cohort
            .is_case
            .iter()
            .enumerate()
            .map(is_second)
            .collect();
        for (mut subject, &second) in sample.cohort.matrix.columns_mut().into_iter().zip(&second) {
            subject += f64::from(second);
        }
        sample
            .labels
            .push(("site", group_names(&second, ["Lyon", "Paris"])));
        sample.roles.strata = vec!["site".into()];
    }
    sample
}
