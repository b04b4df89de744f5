//! `fixtures/classical/README.md` says where each number comes from.

use cohortdiff::stats::contingency::chi_squared;
use cohortdiff::stats::corrections::{benjamini_hochberg, bonferroni, holm};
use cohortdiff::stats::design::Design;
use cohortdiff::stats::distributions::{
    chi_squared_tail, f_tail, normal_quantile, normal_tail, t_two_sided,
};
use cohortdiff::stats::parametric::{anova, pearson};
use cohortdiff::stats::rank_tests::{kruskal_wallis, mann_whitney};
use cohortdiff::stats::ranks::NormalScores;
use cohortdiff::stats::roc::{auc, delong_variance, newcombe_interval};
use cohortdiff::stats::summary::{correlation, quartiles};
use cohortdiff::stats::univariate::{Finding, Test, test_feature};
use serde_json::Value;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{assert_close, from_counts, independent, paired, pooled};

macro_rules! fixture {
    ($name:literal) => {
        serde_json::from_str::<Value>(include_str!(concat!(
            "../fixtures/classical/",
            $name,
            ".json"
        )))
        .unwrap()
    };
}

fn cases(fixture: &Value) -> &serde_json::Map<String, Value> {
    fixture.as_object().unwrap()
}

fn numbers(list: &Value) -> Vec<f64> {
    let list = list.as_array().unwrap().iter();
    list.map(|value| value.as_f64().unwrap_or(f64::INFINITY))
        .collect()
}

fn levels(case: &Value) -> Option<usize> {
    case["levels"].as_u64().map(|levels| levels as usize)
}

#[track_caller]
fn check(found: f64, expected: &Value) {
    assert_close(found, expected.as_f64().unwrap(), 1e-9);
}

#[test]
fn two_samples() {
    for (name, case) in cases(&fixture!("two_sample")) {
        let (x, y) = (numbers(&case["x"]), numbers(&case["y"]));
        let (values, is_case) = pooled(&x, &y);
        let is_exact = x.len().max(y.len()) < 50 && case["has_ties"] == false;
        let expected = &case["mann_whitney"][if is_exact {
            "exact"
        } else {
            "normal_corrected"
        }];
        let ranked = mann_whitney(&values, &is_case).unwrap();
        check(ranked.statistic, &case["u"]);
        check(ranked.p_greater(), &expected["greater"]["p"]);
        check(auc(&values, &is_case), &case["auc"]["value"]);
        check(
            delong_variance(&values, &is_case),
            &case["auc"]["delong_variance"],
        );

        let finding = independent(&x, &y, None).result.unwrap();
        check(finding.p_value, &expected["two.sided"]["p"]);
        check(
            finding.t_test_p_value.unwrap(),
            &case["welch"]["two.sided"]["p"],
        );
        let effect = finding.effect.unwrap();
        check(effect.estimate.unwrap(), &case["hodges_lehmann"]);
        if name == "tiny" {
            // R calls the whole range a 95% interval, but with 3 against 4 it covers 94.3%.
            assert_eq!((effect.low, effect.high), (None, None));
            continue;
        }
        for (found, expected) in [effect.low, effect.high]
            .iter()
            .zip(numbers(&expected["two.sided"]["ci"]))
        {
            // R finds the approximate ends by root finding.
            assert!(
                (found.unwrap() - expected).abs() < if is_exact { 1e-12 } else { 1e-6 },
                "{name}"
            );
        }
    }
}

#[test]
fn several_classes_and_correlation() {
    for case in cases(&fixture!("k_sample")).values() {
        let groups = case["group"].as_array().unwrap().iter();
        let classes: Vec<usize> = groups
            .map(|group| (group.as_str().unwrap().as_bytes()[0] - b'a').into())
            .collect();
        let values = numbers(&case["value"]);
        check(
            kruskal_wallis(&values, &classes).unwrap(),
            &case["kruskal"]["p"],
        );
        check(anova(&values, &classes).unwrap(), &case["anova"]["p"]);
    }
    for case in cases(&fixture!("correlation")).values() {
        let (x, y) = (numbers(&case["x"]), numbers(&case["y"]));
        check(correlation(&x, &y).unwrap(), &case["pearson"]["r"]);
        check(pearson(&x, &y).unwrap(), &case["pearson"]["p"]);
    }
}

#[test]
fn tables_of_counts() {
    for (name, case) in cases(&fixture!("contingency")) {
        let rows: Vec<Vec<usize>> = serde_json::from_value(case["table"].clone()).unwrap();
        let [cases, controls] = rows.as_slice() else {
            continue;
        };
        // R's odds ratio is for the first column, and ours for the last level.
        let table: Vec<[usize; 2]> = cases
            .iter()
            .zip(controls)
            .rev()
            .map(|(&a, &b)| [a, b])
            .collect();
        check(chi_squared(&table), &case["chi_squared"]["p"]);
        let (finding, fisher) = (from_counts(&table).result.unwrap(), &case["fisher"]);
        check(finding.p_value, &fisher["two.sided"]);
        assert_eq!(finding.effect.is_some(), table.len() == 2, "{name}");
        if let Some(effect) = finding.effect {
            // R solves for these loosely, and on 1 / odds, so the more so for a large end.
            let [estimate, low, high] = effect.with_infinities();
            let ends = numbers(&fisher["ci"]);
            assert_close(
                estimate,
                fisher["odds_ratio_cmle"].as_f64().unwrap_or(f64::INFINITY),
                1e-3,
            );
            assert_close(low, ends[0], 1e-2);
            assert!(
                high == ends[1] || (1.0 / high - 1.0 / ends[1]).abs() < 1.3e-4,
                "{name}: {high}"
            );
        }
    }
}

#[test]
fn corrections() {
    for case in cases(&fixture!("multiple_testing")).values() {
        let p = numbers(&case["p"]);
        for (name, adjusted) in [
            ("bonferroni", bonferroni(&p)),
            ("holm", holm(&p)),
            ("bh", benjamini_hochberg(&p)),
        ] {
            (0..p.len()).for_each(|k| check(adjusted[k], &case[name][k]));
        }
    }
}

fn check_finding(name: &str, finding: &Finding, case: &Value) {
    check(finding.p_value, &case["p"]);
    assert_eq!(
        finding.effect.is_some(),
        case["effect"].is_array(),
        "{name}"
    );
    // R finds these by root finding.
    let slack = match name {
        "infinite_odds" => 1e-3,
        "large" | "ties" => 1e-6,
        _ => 1e-9,
    };
    if let Some(effect) = finding.effect {
        for (found, expected) in effect
            .with_infinities()
            .into_iter()
            .zip(numbers(&case["effect"]))
        {
            assert!(
                found == expected || (found - expected).abs() < slack,
                "{name}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn pairs() {
    for (name, case) in cases(&fixture!("designs")["paired"]) {
        let finding = paired(&numbers(&case["x"]), &numbers(&case["y"]), levels(case))
            .result
            .unwrap();
        check_finding(name, &finding, case);
        match levels(case) {
            None => check(finding.t_test_p_value.unwrap(), &case["t"]),
            Some(2) => assert_eq!(finding.test, Test::Mcnemar),
            Some(_) => assert_eq!(finding.test, Test::Bowker),
        }
    }
}

#[test]
fn strata() {
    for (name, case) in cases(&fixture!("designs")["stratified"]) {
        let strata: Vec<usize> = serde_json::from_value(case["stratum"].clone()).unwrap();
        let is_case: Vec<bool> = numbers(&case["case"])
            .iter()
            .map(|&flag| flag == 1.0)
            .collect();
        let tested = test_feature(
            &numbers(&case["value"]),
            crate::scale(levels(case)),
            &is_case,
            &Design::stratified(&strata),
        );
        check_finding(name, &tested.result.unwrap(), case);
    }
}

#[test]
fn distributions_far_into_the_tail() {
    let fixture = fixture!("designs");
    let compare = |name: &str, function: fn(&[f64]) -> f64| {
        for row in fixture[name].as_array().unwrap().iter().map(numbers) {
            assert_close(function(&row), row[row.len() - 1], 1e-9);
        }
    };
    compare("normal_tail", |row| normal_tail(row[0]));
    compare("normal_quantile", |row| normal_quantile(row[0]));
    compare("t_two_sided", |row| t_two_sided(row[0], row[1]));
    compare("f_tail", |row| f_tail(row[0], row[1], row[2]));
    compare("chi_squared_tail", |row| {
        chi_squared_tail(row[0], row[1] as usize)
    });
}

#[test]
fn quartiles_scores_and_the_score_interval() {
    // R: quantile(c(1, 2, 4, 8, 16, 32))
    assert_eq!(quartiles(&[1., 2., 4., 8., 16., 32.]), [2.5, 6.0, 14.0]);
    // R: qnorm((rank(c(5, 1, 5, 9)) - 0.5) / 4)
    let scores = NormalScores::new(4).of(&[5., 1., 5., 9.]);
    for (found, expected) in
        scores
            .into_iter()
            .zip([0.0, -1.150_349_380_376, 0.0, 1.150_349_380_376])
    {
        assert_close(found, expected, 1e-9);
    }
    // R: uniroot(function(a) 1 - a - qnorm(0.975) * sqrt(a * (1 - a) *
    //   (1 + 10 * ((1 - a) / (2 - a) + a / (1 + a))) / 120), c(0.1, 0.999), tol = 1e-14)$root
    let (low, high) = newcombe_interval(1.0, 10, 12);
    assert_close(low, 0.815917010684, 1e-9);
    assert_eq!(high, 1.0);
}
