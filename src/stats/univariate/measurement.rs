//! Rank tests of a measurement, each with the shift and interval that come from inverting it.

use super::shift::{Differences, hodges_lehmann};
use super::{Block, Effect, Finding, Measure, Test};
use crate::stats::parametric::{paired_t, welch};
use crate::stats::rank_tests::{
    RankTest, mann_whitney, signed_rank, signed_rank_variance, stratum_weight, u_variance,
    van_elteren,
};
use crate::stats::ranks::{run_term, sorted};
use crate::stats::summary::split;

pub fn independent(block @ (values, is_case): &Block) -> Option<Finding> {
    let ranked = mann_whitney(values, is_case)?;
    let (differences, variance) = between_groups(block, 1.0);
    Some(Finding {
        t_test_p_value: welch(values, is_case),
        ..finding(
            Test::MannWhitney,
            &ranked,
            &[differences],
            ranked.critical_count(variance),
        )
    })
}

pub fn stratified(strata: &[Block]) -> Option<Finding> {
    let ranked = van_elteren(strata)?;
    let weighted = |stratum: &Block| between_groups(stratum, stratum_weight(stratum.0.len()));
    let (differences, variances): (Vec<_>, Vec<_>) = strata.iter().map(weighted).unzip();
    let critical = ranked.critical_count(variances.iter().sum());
    Some(finding(Test::VanElteren, &ranked, &differences, critical))
}

/// The test leaves out pairs that did not change. The shift keeps them, or it would overstate the
/// typical change.
pub fn paired([cases, controls]: &[Vec<f64>; 2]) -> Option<Finding> {
    let changes: Vec<f64> = cases.iter().zip(controls).map(|(x, y)| x - y).collect();
    let ranked = signed_rank(&changes)?;
    let changes = sorted(&changes);
    let pairs = changes.len();
    let unchanged_comparisons = pairs as f64 * (pairs + 1) as f64 / 2.0 - ranked.comparisons;
    let variance = signed_rank_variance(pairs, tie_term(&changes));
    let critical = ranked.critical_count(variance) + unchanged_comparisons / 2.0;
    // The Walsh averages (dᵢ + dⱼ) / 2 for i ≤ j: half of the full square, and half its diagonal.
    let averages = [
        Differences {
            from: changes.iter().map(|change| change / 2.0).collect(),
            minus: changes.iter().rev().map(|change| -change / 2.0).collect(),
            weight: 0.5,
        },
        Differences {
            from: changes.clone(),
            minus: vec![0.0],
            weight: 0.5,
        },
    ];
    Some(Finding {
        t_test_p_value: paired_t(&changes),
        ..finding(Test::SignedRank, &ranked, &averages, critical)
    })
}

/// The differences of cases from controls, and the variance of their weighted count below a shift.
fn between_groups((values, is_case): &Block, weight: f64) -> (Differences, f64) {
    let [from, minus] = split(values, is_case).map(|group| sorted(&group));
    let variance = u_variance(
        [from.len(), minus.len()],
        tie_term(&from) + tie_term(&minus),
    );
    (
        Differences {
            from,
            minus,
            weight,
        },
        weight * weight * variance,
    )
}

fn tie_term(sorted: &[f64]) -> f64 {
    sorted
        .chunk_by(|a, b| a == b)
        .map(|run| run_term(run.len() as f64))
        .sum()
}

fn finding(test: Test, ranked: &RankTest, differences: &[Differences], critical: f64) -> Finding {
    let lean = ranked.statistic - ranked.comparisons / 2.0;
    let shift = Effect::new(Measure::Shift, hodges_lehmann(differences, critical), lean);
    Finding::new(test, ranked.p_two_sided(), Some(shift))
}
