use cohortdiff::analysis::Findings;
use cohortdiff::analysis::compare::{PublishedSearch, Settings, Test};
use cohortdiff::report::{document_of, html, text};
use cohortdiff::simulate::groups::{Difference, Size, cohort};
use cohortdiff::simulate::{Example, PLANTED};
use cohortdiff::stats::design::{Design, DesignKind};
use cohortdiff::stats::distributions::normal_quantile;
use cohortdiff::stats::random::{below, normal, stream};
use cohortdiff::tsauc::{Grid, Learner};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{analyse, compare, csv_of, quick, request};

const SMALL: Size = Size {
    cases: 20,
    controls: 20,
    features: 5,
};
const CLEAR: Difference = Difference::Shift {
    features: 2,
    by: 2.0,
};

fn clear_difference() -> String {
    csv_of(
        &cohort(&mut stream(1, "clear", 0), SMALL, 0.3, CLEAR),
        Vec::new(),
    )
}

#[test]
fn the_first_example_makes_the_papers_point() {
    let makes_it = |seed| {
        let table = Example::Fallers.csv(seed);
        let found = compare(
            &table,
            &request(Settings {
                importance: true,
                ..quick()
            }),
        );
        let planted: Vec<_> = found.univariate[..PLANTED]
            .iter()
            .map(|row| &row.feature)
            .collect();
        found.groups_differ()
            && found
                .univariate
                .iter()
                .all(|row| row.bonferroni.unwrap() > 0.05)
            && found.importance[..PLANTED]
                .iter()
                .all(|row| planted.contains(&&row.feature))
    };
    assert!(makes_it(cohortdiff::stats::random::DEFAULT_SEED));
    // It is no lucky draw.
    assert!((2..8).filter(|&seed| makes_it(seed)).count() >= 4);
}

#[test]
fn without_a_difference_nothing_is_selected() {
    let mut cohort = cohort(&mut stream(1, "twins", 0), SMALL, 0.3, Difference::None);
    for mut feature in cohort.matrix.rows_mut() {
        (0..20).for_each(|subject| feature[subject] = feature[subject + 20]);
    }
    let analysis = analyse(
        &csv_of(&cohort, Vec::new()),
        &request(Settings {
            importance: true,
            ..quick()
        }),
    )
    .unwrap();
    let words = text::render(&document_of(&analysis.record, Some(&analysis.patients)));
    assert!(
        words.contains("no clear evidence of a difference")
            && words.contains("No feature is selected")
    );
    assert!(
        !serde_json::to_string(&analysis.record)
            .unwrap()
            .contains("\"selected\":true")
    );
}

#[test]
fn a_copy_of_a_selected_feature_is_named_as_its_stand_in() {
    let mut cohort = cohort(
        &mut stream(1, "copy", 0),
        SMALL,
        0.0,
        Difference::Shift {
            features: 1,
            by: 2.5,
        },
    );
    let copy = cohort.matrix.row(0).mapv(|value| -3.0 * value);
    cohort.matrix.row_mut(4).assign(&copy);
    let found = compare(
        &csv_of(&cohort, Vec::new()),
        &request(Settings {
            importance: true,
            ..quick()
        }),
    );
    let mut pair = [
        found.importance[0].feature.clone(),
        found.importance[0].stand_ins.concat(),
    ];
    pair.sort();
    assert!(found.importance[0].selected && pair == ["x1", "x5"]);
}

#[test]
fn a_change_within_patients_is_found_under_large_differences_between_them() {
    let mut rng = stream(1, "pairs", 0);
    let mut cohort = cohort(&mut rng, SMALL, 0.3, CLEAR);
    for mut feature in cohort.matrix.rows_mut() {
        let own: Vec<_> = (0..20).map(|_| 30.0 * normal(&mut rng)).collect();
        feature
            .iter_mut()
            .zip(own.iter().cycle())
            .for_each(|(value, own)| *value += own);
    }
    let patients = (0..40).map(|row| format!("P{}", row % 20)).collect();
    let found = compare(
        &csv_of(&cohort, vec![("patient", patients)]),
        &request(quick()),
    );
    assert_eq!(found.design, DesignKind::Paired);
    assert!(
        Test::ALL
            .iter()
            .all(|&test| found.test(test).unwrap().is_significant())
    );
    assert!(
        found
            .tsauc
            .is_some_and(|tsauc| tsauc.auc > 0.9 && tsauc.auc_interval.is_none())
    );
}

#[test]
fn several_measured_confounders_leave_no_difference() {
    let differs = |seed: &u32| {
        let rng = &mut stream(*seed, "three confounders", 0);
        let size = Size {
            cases: 40,
            controls: 60,
            ..SMALL
        };
        let mut cohort = cohort(rng, size, 0.3, Difference::None);
        let mut labels = Vec::new();
        for name in ["age", "bmi", "sbp"] {
            let draw = |&case: &bool| cohortdiff::stats::random::normal(rng) + f64::from(case);
            let values: Vec<f64> = cohort.is_case.iter().map(draw).collect();
            cohort
                .matrix
                .indexed_iter_mut()
                .for_each(|((_, at), own)| *own += 0.5 * values[at]);
            labels.push((name, values.iter().map(f64::to_string).collect()));
        }
        let mut asked = request(Settings {
            permutations: 19,
            ..quick()
        });
        asked.roles.strata = labels.iter().map(|(name, _)| name.to_string()).collect();
        compare(&csv_of(&cohort, labels), &asked).groups_differ()
    };
    // Of 30 tables, more than 5 would differ once in 300 times.
    assert!((0..30).filter(differs).count() <= 5);
}

#[test]
fn strata_remove_a_difference_that_is_the_sites_alone() {
    let mut cohort = cohort(
        &mut stream(1, "sites", 0),
        Size {
            cases: 40,
            controls: 40,
            ..SMALL
        },
        0.3,
        Difference::None,
    );
    let is_north = |subject: usize| subject.is_multiple_of(5) != (subject < 40);
    cohort
        .matrix
        .indexed_iter_mut()
        .for_each(|((_, subject), value)| *value += 5.0 * f64::from(is_north(subject)));
    let sites = (0..80)
        .map(|subject| if is_north(subject) { "north" } else { "south" }.into())
        .collect();
    let table = csv_of(&cohort, vec![("site", sites)]);
    let mut asked = request(quick());
    assert!(matches!(
        analyse(&table, &asked),
        Err(cohortdiff::analysis::Error::Doubts(_))
    ));
    asked.roles.ignore = vec!["site".into()];
    assert!(compare(&table, &asked).groups_differ());
    asked.roles.strata = vec!["site".into()];
    let [low, high] = compare(&table, &asked).tsauc.unwrap().auc_interval.unwrap();
    assert!(low < 0.5 && 0.5 < high);

    let published = Settings {
        as_published: Some(PublishedSearch::Grid),
        ..quick()
    };
    asked.question = request(published).question;
    assert!(
        analyse(&table, &asked)
            .unwrap_err()
            .to_string()
            .contains("pairs or strata")
    );
}

#[test]
fn the_published_form_sits_beside_an_unchanged_calibrated_test() {
    let run = |as_published| {
        compare(
            &clear_difference(),
            &request(Settings {
                as_published,
                ..quick()
            }),
        )
    };
    let [plain, bayesian, grid] = [
        None,
        Some(PublishedSearch::Bayesian),
        Some(PublishedSearch::Grid),
    ]
    .map(run);
    assert!(plain.as_published.is_none() && plain.tsauc == bayesian.tsauc);
    let (bayesian, grid) = (bayesian.as_published.unwrap(), grid.as_published.unwrap());
    assert!(3 * bayesian.search.tried().count() <= grid.search.tried().count());
    assert!(
        bayesian
            .search
            .tried()
            .all(|((row, column), auc)| grid.search.aucs[row][column] == Some(auc))
    );
    // One-sided Mann-Whitney on 20 + 20 scores; its exact law is near this normal one.
    let z = (bayesian.auc - 0.5) / (41.0_f64 / (12.0 * 400.0)).sqrt();
    let reported = -normal_quantile(bayesian.uncalibrated_p_value);
    assert!(z > 2.0 && (reported / z - 1.0).abs() < 0.15);
}

#[test]
fn the_size_study_shrinks_the_larger_group() {
    let size = Size {
        cases: 8,
        controls: 20,
        features: 2,
    };
    let table = csv_of(
        &cohort(
            &mut stream(1, "size", 0),
            size,
            0.0,
            Difference::Shift {
                features: 2,
                by: 4.0,
            },
        ),
        Vec::new(),
    );
    let steps = compare(
        &table,
        &request(Settings {
            size_study: true,
            ..quick()
        }),
    )
    .size_study;
    assert_eq!(
        steps.iter().map(|step| step.kept).collect::<Vec<_>>(),
        [19, 17, 15, 13, 11, 9, 7]
    );
    assert!(
        steps
            .iter()
            .all(|step| [step.tsauc, step.mmd, step.bonferroni, step.bh] == [12; 4])
    );
}

#[test]
fn a_long_table_shows_features_that_only_go_together_differently() {
    let size = Size {
        cases: 300,
        controls: 300,
        features: 6,
    };
    let table = cohort(
        &mut stream(1, "long", 0),
        size,
        0.0,
        Difference::Link { share: 0.9 },
    );
    let settings = Settings {
        primary: Test::Tsauc,
        ..quick()
    };
    let analysis = analyse(&csv_of(&table, Vec::new()), &request(settings)).unwrap();
    let report = html::render(&document_of(&analysis.record, None));
    assert!(report.contains("from 300 rows drawn without replacement"));
    assert!(report.contains("at most 128 ranked levels"));
    let Findings::Compare(found) = analysis.record.results.findings else {
        unreachable!()
    };
    assert!(found.groups_differ());
    let whole = Learner::unbounded(&table.matrix, &Design::independent(600));
    let (_, unbounded) = Grid::unbounded(&whole, &table.is_case)
        .search(&whole, std::slice::from_ref(&table.is_case), 1)
        .best();
    // The AUC of 300 + 300 patients has a standard error of about 0.02.
    let bounded = found.tsauc.unwrap().test.statistic;
    assert!((bounded - unbounded).abs() < 0.02, "{bounded} {unbounded}");
}

#[test]
fn too_few_permutations_are_refused() {
    let error = analyse(
        &clear_difference(),
        &request(Settings {
            permutations: 5,
            ..quick()
        }),
    )
    .unwrap_err();
    assert!(error.to_string().contains("from 19 to 99999"));
}

#[test]
fn tiny_and_awkward_tables_give_a_sound_report_or_a_message() {
    let mut reported = 0;
    for case in 0..60 {
        let mut rng = stream(1, "awkward", case);
        let size = Size {
            cases: 3 + below(&mut rng, 4),
            controls: 3 + below(&mut rng, 4),
            features: 1 + below(&mut rng, 3),
        };
        let mut cohort = cohort(
            &mut rng,
            size,
            0.0,
            if case % 2 == 0 {
                CLEAR
            } else {
                Difference::None
            },
        );
        let grain = [0.4, 1.0, 1e3][below(&mut rng, 3)];
        cohort.matrix.mapv_inplace(|value| {
            if below(&mut rng, 12) == 0 {
                f64::NAN
            } else {
                (value * grain).round()
            }
        });
        let as_published = (case % 4 == 0).then_some(PublishedSearch::Bayesian);
        let settings = Settings {
            importance: true,
            permutations: 19,
            as_published,
            size_study: case % 20 == 0,
            ..quick()
        };
        let Ok(analysis) = analyse(&csv_of(&cohort, Vec::new()), &request(settings)) else {
            continue;
        };
        let saved = serde_json::to_string(&analysis.record).unwrap();
        assert_eq!(
            serde_json::from_str(&saved).ok().as_ref(),
            Some(&analysis.record)
        );
        assert!(
            !html::render(&document_of(&analysis.record, Some(&analysis.patients))).contains("NaN")
        );
        reported += 1;
    }
    assert!(reported > 40);
}
