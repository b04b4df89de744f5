use cohortdiff::forest::{Bootstrap, Forest, Ranked, Target};
use cohortdiff::simulate::groups::{Cohort, Difference, Size, cohort};
use cohortdiff::stats::calibration::p_value;
use cohortdiff::stats::design::Design;
use cohortdiff::stats::matrix::stack;
use cohortdiff::stats::multivariate::{Distances, Kernel, Panel, Statistic};
use cohortdiff::stats::outcome::indicators;
use cohortdiff::stats::random::stream;
use cohortdiff::stats::summary::mean;
use cohortdiff::tsauc::selection::{NestedModel, ladder, smallest_good_model};
use cohortdiff::tsauc::{auc, auc_interval};
use ndarray::Array2;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const TABLES: [(&str, &str); 4] = [
    ("shift", include_str!("../fixtures/multivariate/shift.csv")),
    ("scale", include_str!("../fixtures/multivariate/scale.csv")),
    ("null", include_str!("../fixtures/multivariate/null.csv")),
    ("wide", include_str!("../fixtures/multivariate/wide.csv")),
];

fn parse(text: &str) -> Cohort {
    let rows: Vec<Vec<_>> = text
        .lines()
        .skip(1)
        .map(|line| line.split(',').collect())
        .collect();
    let matrix = Array2::from_shape_fn((rows[0].len() - 2, rows.len()), |(feature, subject)| {
        rows[subject][feature + 2].parse().unwrap()
    });
    Cohort {
        matrix,
        is_case: rows.iter().map(|row| row[1] == "x").collect(),
    }
}

fn statistic(wanted: Statistic, matrix: &Array2<f64>, design: &Design, codes: &[usize]) -> f64 {
    Panel::new(&[wanted], matrix, design, codes, 1).values(design, &[codes.to_vec()])[0].1[0]
}

#[test]
fn mmd_and_its_p_value_agree_with_r() {
    let expected: serde_json::Value =
        serde_json::from_str(include_str!("../fixtures/multivariate/expected.json")).unwrap();
    for (name, text) in TABLES {
        let expected = |key: &str| expected[name][key].as_f64().unwrap();
        let table = parse(text);
        let (codes, distances) = (table.codes(), Distances::new(&table.matrix, 1));
        assert!((distances.median() / expected("median_distance") - 1.0).abs() < 1e-9);
        let design = Design::independent(codes.len());
        let kernel = Kernel::new(
            distances.gaussian(distances.median() * 2_f64.sqrt()),
            &design,
            &codes,
        );
        let contrast = |set| {
            design
                .contrasts(indicators(&design.label_set(&codes, 1, set)))
                .row(0)
                .to_vec()
        };
        let statistics = kernel.parts(&stack(
            &Vec::from_iter((0..20_000).map(contrast)),
            codes.len(),
        ));
        assert!(
            (statistics[0] / expected("mmd2_unbiased") - 1.0).abs() < 1e-9,
            "{name}"
        );
        let p = expected("mmd_permutation_p");
        assert!(
            (p_value(&statistics) - p).abs() < 4.0 * (2.0 * p * (1.0 - p) / 20_000.0).sqrt(),
            "{name}"
        );
    }
}

#[test]
fn mmd_stays_finite_when_most_or_all_rows_are_identical() {
    let codes = Vec::from_iter((0..40).map(|subject| usize::from(subject >= 10)));
    let mmd = |odd_ones: usize| {
        let matrix =
            Array2::from_shape_fn(
                (3, 40),
                |(_, subject)| if subject < odd_ones { 7.7e200 } else { 1.1e200 },
            );
        statistic(Statistic::Mmd, &matrix, &Design::independent(40), &codes)
    };
    assert_eq!(mmd(0), 0.0);
    // Four odd cases, one width from everyone else: 24 of the cases' 45 pairs and 0.4 of the
    // pairs across have a kernel of 1/e.
    assert!((mmd(4) - (0.8 - 24.0 / 45.0) * (1.0 - libm::exp(-1.0))).abs() < 1e-12);
}

#[test]
fn out_of_bag_auc_agrees_with_ranger() {
    let Cohort { matrix, is_case } = parse(TABLES[0].1);
    let (ranked, target, bootstrap) = (
        Ranked::new(&matrix),
        Target::binary(&is_case),
        Bootstrap::plain(is_case.len()),
    );
    let design = Design::independent(is_case.len());
    for (features_per_split, node_size, expected, sd) in [
        (1, 1, 0.6339, 0.0141),
        (2, 1, 0.6301, 0.0110),
        (5, 20, 0.6105, 0.0096),
    ] {
        let forest = Forest {
            node_size,
            ..Forest::new(&ranked, &target, &bootstrap, features_per_split)
        };
        let aucs: Vec<_> = (0..20)
            .map(|run| {
                auc(
                    &forest.scores(500, &mut stream(1, "ranger", run)),
                    &is_case,
                    &design,
                )
            })
            .collect();
        // Within the spread of one of ranger's own forests; it cuts midway between values, not ranks.
        assert!(
            (mean(&aucs) - expected).abs() < sd,
            "{} against {expected}",
            mean(&aucs)
        );
    }
}

#[test]
fn max_t_is_the_largest_distance_of_a_features_auc_from_a_half() {
    for case in 0..20 {
        let size = Size {
            cases: 9 + case,
            controls: 20,
            features: 6,
        };
        let Cohort { matrix, is_case } = cohort(
            &mut stream(1, "max-T", case as u64),
            size,
            0.3,
            Difference::None,
        );
        let matrix = matrix.mapv(|value| (2.0 * value).round());
        let design = Design::stratified(
            &(0..is_case.len())
                .map(|subject| subject % (1 + case % 3))
                .collect::<Vec<_>>(),
        );
        let distances = matrix
            .rows()
            .into_iter()
            .map(|feature| (auc(&feature.to_vec(), &is_case, &design) - 0.5).abs());
        assert!(
            (statistic(
                Statistic::MaxT,
                &matrix,
                &design,
                &Vec::from_iter(is_case.iter().map(|&case| usize::from(!case)))
            ) - distances.fold(0.0, f64::max))
            .abs()
                < 1e-12
        );
    }
}

#[test]
fn the_within_stratum_auc_ignores_what_the_strata_alone_tell() {
    let (scores, is_case) = (
        [9.0, 9.0, 9.0, 1.0, 1.0, 1.0],
        [true, true, false, true, false, false],
    );
    assert_eq!(auc(&scores, &is_case, &Design::independent(6)), 6.0 / 9.0);
    assert_eq!(
        auc(&scores, &is_case, &Design::stratified(&[0, 0, 0, 1, 1, 1])),
        0.5
    );
}

#[test]
fn perfect_separation_keeps_an_interval_and_pairs_get_none() {
    let (scores, is_case) = (
        [6.0, 5.0, 4.0, 3.0, 2.0, 1.0],
        [true, true, true, false, false, false],
    );
    let [low, high] = auc_interval(&scores, &is_case, &Design::independent(6)).unwrap();
    assert!(low < 0.6 && high == 1.0);
    assert_eq!(
        auc_interval(&scores, &is_case, &Design::paired(&[0, 1, 2, 0, 1, 2])),
        None
    );
}

#[test]
fn the_smallest_model_within_one_sd_of_the_best_is_kept() {
    let models = [
        (1, 0.70, 0.2),
        (2, 0.79, 0.0),
        (3, 0.78, 0.0),
        (4, 0.80, 0.015),
    ];
    assert_eq!(
        smallest_good_model(&models.map(|(features, mean_auc, sd)| NestedModel {
            features,
            mean_auc,
            sd
        })),
        2
    );
    assert_eq!(ladder(3), [1, 2, 3]);
    assert_eq!(ladder(50)[19..], [20, 30, 45, 50]);
}

/// Twice the mean distance across the groups, less the mean within each, on standardised features.
fn energy_distance(Cohort { matrix, is_case }: &Cohort) -> f64 {
    let scaled = matrix
        / &matrix
            .std_axis(ndarray::Axis(1), 1.0)
            .insert_axis(ndarray::Axis(1));
    let mean_distance = |first: bool, second: bool| {
        let with = |case: bool| (0..is_case.len()).filter(move |&at| is_case[at] == case);
        let pairs =
            with(first).flat_map(|a| with(second).filter(move |&b| a != b).map(move |b| (a, b)));
        let distance = |(a, b)| {
            (&scaled.column(a) - &scaled.column(b))
                .mapv(|gap| gap * gap)
                .sum()
                .sqrt()
        };
        mean(&Vec::from_iter(pairs.map(distance)))
    };
    2.0 * mean_distance(true, false) - mean_distance(true, true) - mean_distance(false, false)
}

#[test]
fn the_energy_distance_is_exact_on_a_short_table_and_near_on_a_long_one() {
    for (cases, tolerance) in [(9, 1e-9), (40, 1e-9), (300, 0.02)] {
        let size = Size {
            cases,
            controls: 2 * cases,
            features: 5,
        };
        let table = cohort(
            &mut stream(1, "energy", 0),
            size,
            0.3,
            Difference::Shift {
                features: 5,
                by: 0.6,
            },
        );
        let found = statistic(
            Statistic::Energy,
            &table.matrix,
            &Design::independent(3 * cases),
            &table.codes(),
        );
        assert!(
            (found / energy_distance(&table) - 1.0).abs() < tolerance,
            "{cases}"
        );
    }
}
