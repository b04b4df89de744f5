//! Regressions, survival and several groups against R. The recipe is beside the fixture.

use cohortdiff::stats::design::Design;
use cohortdiff::stats::outcome::{indicators, members_of};
use cohortdiff::stats::survival::{Fate, kaplan_meier, martingale_residuals, median_time};
use cohortdiff::stats::univariate::regression::{hazard_ratio, linear};
use cohortdiff::stats::univariate::{Finding, Measure, Scale, Test, test_feature, test_groups};
use serde_json::Value;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::assert_close;

fn numbers(path: &str) -> Vec<f64> {
    let all: Value =
        serde_json::from_str(include_str!("../fixtures/classical/regression.json")).unwrap();
    let number = |own: &Value| own.as_f64().unwrap_or(f64::NAN);
    match all.pointer(path).unwrap() {
        Value::Array(values) => values.iter().map(number).collect(),
        value => vec![number(value)],
    }
}

fn codes(path: &str) -> Vec<usize> {
    numbers(path)
        .into_iter()
        .map(|code| code as usize)
        .collect()
}

fn fates() -> Vec<Fate> {
    let fate = |(time, event)| Fate {
        time,
        is_event: event == 1,
    };
    numbers("/data/time")
        .into_iter()
        .zip(codes("/data/event"))
        .map(fate)
        .collect()
}

/// Adjusted for age within the levels of a column.
fn within(strata: &str) -> Design {
    Design::adjusted(
        &codes(strata),
        &[numbers("/data/age")],
        &[numbers("/data/case")],
    )
}

/// The sites as terms, which must give what they give as strata.
fn with_site_terms() -> Design {
    let terms = [indicators(&codes("/data/site")), vec![numbers("/data/age")]].concat();
    Design::independent(90).with_terms(&terms, &[numbers("/data/case")])
}

/// R stops its own iterations at about six digits.
#[track_caller]
fn assert_agrees(finding: Finding, path: &str) {
    let effect = finding.effect.map(|own| own.with_infinities());
    let found = Vec::from_iter(effect.into_iter().flatten().chain([finding.p_value]));
    assert_eq!(found.len(), numbers(path).len());
    found
        .into_iter()
        .zip(numbers(path))
        .for_each(|(found, expected)| assert_close(found, expected, 1e-5));
}

#[test]
fn effects_agree_with_lm_and_glm() {
    let (x, yes, arms) = (numbers("/data/x"), numbers("/data/yes"), codes("/data/arm"));
    let tested = |values, scale, design: &Design| {
        test_feature(values, scale, &members_of(0, &arms), design)
            .result
            .unwrap()
    };
    for design in [within("/data/site"), with_site_terms()] {
        assert_agrees(tested(&x, Scale::Measurement, &design), "/difference");
        assert_agrees(tested(&yes, Scale::Ordered(2), &design), "/logistic");
        assert_agrees(
            linear(
                &numbers("/data/time"),
                std::slice::from_ref(&x),
                &design,
                Measure::Slope,
            )
            .unwrap(),
            "/slope",
        );
        assert_agrees(
            test_groups(&x, Scale::Measurement, &arms, &design)
                .result
                .unwrap(),
            "/arms",
        );
    }
    assert_agrees(
        tested(&yes, Scale::Ordered(2), &within("/data/set")),
        "/conditional",
    );
}

#[test]
fn hazard_ratios_and_residuals_agree_with_coxph() {
    let (x, design) = (numbers("/data/x"), within("/data/site"));
    assert_agrees(
        hazard_ratio(&x, &fates(), &Design::independent(90)).unwrap(),
        "/cox",
    );
    assert_agrees(
        hazard_ratio(&x, &fates(), &design).unwrap(),
        "/cox_adjusted",
    );
    for (found, expected) in martingale_residuals(&fates(), &design)
        .into_iter()
        .zip(numbers("/martingale"))
    {
        assert!((found - expected).abs() < 1e-4, "{found}, not {expected}");
    }
}

#[test]
fn a_ratio_that_runs_off_to_infinity_is_not_given_as_a_number() {
    let is_event = Vec::from_iter(fates().iter().map(|fate| f64::from(fate.is_event)));
    assert_eq!(
        hazard_ratio(&is_event, &fates(), &Design::independent(90)),
        None
    );
    let is_case = members_of(0, &codes("/data/arm"));
    let only_in_cases = Vec::from_iter(
        numbers("/data/yes")
            .iter()
            .zip(&is_case)
            .map(|(yes, &case)| yes * f64::from(case)),
    );
    let effect = test_feature(
        &only_in_cases,
        Scale::Ordered(2),
        &is_case,
        &with_site_terms(),
    )
    .effect()
    .unwrap();
    assert!(effect.estimate.is_none() && effect.low.unwrap() > 1.0);
}

#[test]
fn the_curve_agrees_with_survfit() {
    let curve = kaplan_meier(&fates());
    let expected =
        ["time", "n.risk", "n.censor", "surv"].map(|key| numbers(&format!("/curve/{key}")));
    assert_eq!(curve.len(), expected[0].len());
    for (at, step) in curve.iter().enumerate() {
        let found = [
            step.time,
            step.at_risk as f64,
            step.censored as f64,
            step.survival,
        ];
        found
            .into_iter()
            .zip(&expected)
            .for_each(|(found, expected)| assert_close(found, expected[at], 1e-9));
    }
    assert_eq!(median_time(&curve), Some(numbers("/median")[0]));
    let all_die = [1.0, 2.0, 4.0, 9.0].map(|time| Fate {
        time,
        is_event: true,
    });
    assert_eq!(median_time(&kaplan_meier(&all_die)), Some(3.0));
}

#[test]
fn tests_of_three_groups_agree_with_r() {
    let (arms, everyone) = (codes("/data/arm"), Design::independent(90));
    for (column, scale, design, expected) in [
        ("x", Scale::Measurement, &everyone, "/kruskal"),
        (
            "age",
            Scale::Measurement,
            &Design::paired(&codes("/data/set")),
            "/friedman",
        ),
        ("site", Scale::Nominal(3), &everyone, "/chi_squared"),
        (
            "yes",
            Scale::Ordered(2),
            &Design::stratified(&codes("/data/site")),
            "/mantel_haenszel",
        ),
    ] {
        let tested = test_groups(&numbers(&format!("/data/{column}")), scale, &arms, design);
        assert_eq!((tested.groups.len(), tested.contrasts.len()), (3, 2));
        assert_agrees(tested.result.unwrap(), expected);
    }
    // R: 3 * fisher.test(matrix(c(6, 24, 0, 30), 2))$p.value, which is 6 C(30, 6) / C(60, 6).
    let rare = Vec::from_iter((0..90).map(|at| f64::from(at % 15 == 0)));
    let finding = test_groups(&rare, Scale::Ordered(2), &arms, &everyone)
        .result
        .unwrap();
    assert_eq!(finding.test, Test::Pairwise);
    assert_close(finding.p_value, 6.0 * 593_775.0 / 50_063_860.0, 1e-9);
}
