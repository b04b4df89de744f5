//! Adjusting for confounders by a model.

use cohortdiff::stats::adjustment::spline;
use cohortdiff::stats::design::Design;
use cohortdiff::stats::linalg::dot;
use cohortdiff::stats::random::{normal, stream};
use cohortdiff::stats::summary::{correlation, sd};
use cohortdiff::stats::univariate::{Scale, test_feature};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn indicator(is_case: &[bool]) -> Vec<f64> {
    is_case.iter().map(|&case| f64::from(case)).collect()
}

#[test]
fn crude_and_adjusted_differences_agree_with_statsmodels() {
    // statsmodels 0.15.0: OLS(y, X, missing="drop").fit(cov_type="HC3", use_t=True), where X has the
    // group, the site, and patsy's cr(age) with knots at the 10th, 50th and 90th percentiles.
    let age = [
        80.0, 34.0, 64.0, 54.0, 55.0, 58.0, 40.0, 58.0, 51.0, 93.0, 62.0, 56.0, 57.0, 53.0, 49.0,
        56.0, 65.0, 58.0, 70.0, 58.0, 60.0, 75.0, 65.0, 55.0,
    ];
    let y = [
        5.19,
        3.81,
        3.59,
        2.77,
        3.33,
        f64::NAN,
        1.79,
        3.12,
        3.81,
        1.46,
        5.28,
        5.58,
        1.21,
        4.57,
        1.49,
        4.56,
        -0.02,
        2.87,
        5.72,
        5.06,
        -0.52,
        4.55,
        4.71,
        3.33,
    ];
    let is_case = [
        1, 0, 1, 0, 0, 1, 0, 0, 1, 1, 1, 1, 0, 1, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1,
    ]
    .map(|case| case == 1);
    let sites = Vec::from_iter((0..24).map(|patient| patient % 2));
    let design = Design::adjusted(&sites, &spline(&age, 3), &[indicator(&is_case)]);
    let tested = test_feature(&y, Scale::Measurement, &is_case, &design);
    let finding = tested.result.unwrap();
    let found = [
        &finding.effect.unwrap().with_infinities()[..],
        &[finding.p_value],
        &tested.crude.unwrap().with_infinities(),
    ];
    let expected = [
        0.6958299190828056,
        -1.0088894893512288,
        2.4005493275168397,
        0.40241438924655587,
        0.5644444444444442,
        -0.9558245517319698,
        2.0847134406208583,
    ];
    for (found, expected) in found.concat().into_iter().zip(expected) {
        assert!((found - expected).abs() < 1e-8, "{found}, not {expected}");
    }
}

/// 120 patients whose three confounders are each one standard deviation higher in the cases.
fn confounded(seed: u32) -> (Vec<bool>, Vec<Vec<f64>>, Design) {
    let rng = &mut stream(seed, "confounded", 0);
    let is_case = Vec::from_iter((0..120).map(|patient| patient < 50));
    let terms = Vec::from_iter(
        (0..3).map(|_| Vec::from_iter(is_case.iter().map(|&case| normal(rng) + f64::from(case)))),
    );
    let design = Design::adjusted(&[0; 120], &terms, &[indicator(&is_case)]);
    (is_case, terms, design)
}

#[test]
fn permuted_labels_are_new_but_keep_their_link_with_each_confounder() {
    for seed in 0..5 {
        let (is_case, terms, design) = confounded(seed);
        let sets = Vec::from_iter((1..=200).map(|set| design.label_set(&is_case, seed, set)));
        for term in &terms {
            let link = |labels: &Vec<bool>| correlation(&indicator(labels), term).unwrap();
            let drifts = Vec::from_iter(sets.iter().map(|labels| link(labels) - link(&is_case)));
            // A free shuffle would lose the link of 0.44, and vary by 0.09.
            assert!(sd(&drifts) < 0.02 && drifts.iter().all(|drift| drift.abs() < 0.07));
        }
        for labels in &sets {
            let moved = labels.iter().zip(&is_case).filter(|(a, b)| a != b);
            assert!(moved.count() >= 10);
            assert_eq!(labels.iter().filter(|&&case| case).count(), 50);
        }
    }
}

#[test]
fn features_lose_what_the_confounders_explain() {
    let (_, terms, design) = confounded(0);
    let mut feature = Vec::from_iter((0..120).map(|at| terms[0][at] * terms[1][at] + terms[2][at]));
    design.centre(&mut feature);
    assert!(terms.iter().all(|term| dot(term, &feature).abs() < 1e-9) && sd(&feature) > 0.5);
    assert!((design.freedoms().iter().sum::<f64>() - 116.0).abs() < 1e-9);
}

#[test]
fn patients_with_the_same_confounders_share_a_block_in_a_sorted_file() {
    let is_case = Vec::from_iter((0..96).map(|patient| patient < 40));
    let is_male =
        Vec::from_iter((0..96).map(|patient| f64::from(patient % 3 == 0 || patient < 25)));
    let design = Design::adjusted(&[0; 96], &[is_male], &[indicator(&is_case)]);
    assert_eq!(design.blocks().len(), 2);
}
