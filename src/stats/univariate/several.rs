//! One feature across three or more groups: an overall test, and each group against the last.

use ndarray::Array2;

use super::{
    Contrast, FeatureTest, Finding, Measure, Scale, Test, Untestable, regression, summarise,
    test_feature,
};
use crate::stats::design::{Design, DesignKind};
use crate::stats::distributions::chi_squared_tail;
use crate::stats::linalg::{row_products, squared_length};
use crate::stats::matrix::stack;
use crate::stats::outcome::{class_count, indicators, members_of, pair_of, pairs};
use crate::stats::rank_tests::stratum_weight;
use crate::stats::ranks::mid_ranks;
use crate::stats::summary::{gather, mean};

/// Cochran's rule: the least count that a cell may expect, and the least that four in five must.
const LEAST_EXPECTED: [f64; 2] = [1.0, 5.0];
const MOST_CELLS: usize = 200;

/// As [`test_feature`], for any number of groups.
pub fn test_groups(
    observed: &[f64],
    scale: Scale,
    codes: &[usize],
    design: &Design,
) -> FeatureTest {
    let classes = class_count(codes);
    if classes == 2 {
        return test_feature(observed, scale, &members_of(0, codes), design);
    }
    let of_pair = |pair| {
        let (kept, codes) = pair_of(pair, codes);
        test_feature(
            &gather(observed, &kept),
            scale,
            &members_of(0, &codes),
            &design.subset(&kept),
        )
    };
    let contrast = |class| {
        let test = of_pair([class, classes - 1]);
        Contrast {
            effect: test.effect(),
            crude: test.crude,
        }
    };
    let seen = |members: &Vec<usize>| {
        Vec::from_iter(members.iter().copied().filter(|&i| observed[i].is_finite()))
    };
    let everyone = seen(&Vec::from_iter(0..codes.len()));
    let values = |class| {
        Vec::from_iter(
            everyone
                .iter()
                .filter(|&&i| codes[i] == class)
                .map(|&i| observed[i]),
        )
    };
    let groups =
        Vec::from_iter((0..classes).map(|class| summarise(&values(class), scale.counted_levels())));
    let blocks = Vec::from_iter(design.blocks().iter().map(seen).filter(|own| own.len() > 1));
    let found = |test, p_value| Finding::new(test, p_value, None);

    let result = match (scale.unordered_levels(), design.kind()) {
        _ if everyone
            .iter()
            .all(|&i| observed[i] == observed[everyone[0]]) =>
        {
            Err(Untestable::Constant)
        }
        _ if groups.iter().filter(|own| own.n > 0).count() < 2 => Err(Untestable::EmptyGroup),
        (None, _) if design.adjustment().is_some() => regression::linear(
            observed,
            &indicators(codes),
            design,
            Measure::MeanDifference,
        )
        .ok_or(Untestable::ConstantWithinStrata),
        (None, kind) => {
            let ranks = |block: &[usize]| {
                let ranks = mid_ranks(&gather(observed, block)).ranks;
                vec![
                    ranks
                        .iter()
                        .map(|rank| rank * stratum_weight(block.len()))
                        .collect(),
                ]
            };
            let test = match kind {
                DesignKind::Independent => Test::KruskalWallis,
                DesignKind::Stratified => Test::StratifiedKruskalWallis,
                DesignKind::Paired => Test::Friedman,
            };
            association(&blocks, codes, ranks)
                .map(|(statistic, df)| found(test, chi_squared_tail(statistic, df)))
        }
        (Some(levels), _) if is_sparse(&groups, levels) => {
            let tested =
                Vec::from_iter(pairs(classes).filter_map(|pair| of_pair(pair).result.ok()));
            let smallest = tested.iter().map(|own| own.p_value).reduce(f64::min);
            let corrected =
                |p: f64| found(Test::Pairwise, (p * pairs(classes).count() as f64).min(1.0));
            smallest
                .map(corrected)
                .ok_or(Untestable::ConstantWithinStrata)
        }
        (Some(levels), kind) => {
            let level_indicators = |block: &[usize]| {
                let indicator = |level| {
                    block
                        .iter()
                        .map(|&i| f64::from(observed[i] == level as f64))
                        .collect()
                };
                (1..levels).map(indicator).collect()
            };
            let n = everyone.len() as f64;
            let (test, factor) = match kind {
                DesignKind::Independent => (Test::ChiSquared, n / (n - 1.0)),
                _ => (Test::MantelHaenszel, 1.0),
            };
            association(&blocks, codes, level_indicators)
                .map(|(statistic, df)| found(test, chi_squared_tail(factor * statistic, df)))
        }
    };
    FeatureTest {
        groups,
        result,
        crude: None,
        contrasts: (0..classes - 1).map(contrast).collect(),
    }
}

/// Only the totals decide, so either test keeps its level.
fn is_sparse(groups: &[super::GroupSummary], levels: usize) -> bool {
    let everyone: usize = groups.iter().map(|own| own.n).sum();
    let total = |level: usize| groups.iter().map(|own| own.counts[level]).sum::<usize>() as f64;
    let shares = (0..levels).map(|level| total(level) / everyone as f64);
    let expected =
        Vec::from_iter(shares.flat_map(|share| groups.iter().map(move |own| share * own.n as f64)));
    let [tiny, small] = LEAST_EXPECTED.map(|least| {
        expected
            .iter()
            .filter(|&&own| own > 0.0 && own < least)
            .count()
    });
    tiny > 0 || 5 * small > expected.len() || expected.len() > MOST_CELLS
}

/// The χ² of the groups' sums of some `scores`, by their exact covariance under permutation within
/// the blocks (Strasser and Weber, 1999), and its degrees of freedom.
fn association(
    blocks: &[Vec<usize>],
    codes: &[usize],
    scores: impl Fn(&[usize]) -> Vec<Vec<f64>>,
) -> Result<(f64, usize), Untestable> {
    let groups = indicators(codes).split_off(1);
    let parts = |block: &Vec<usize>| {
        let centred = |mut rows: Vec<Vec<f64>>| {
            for row in &mut rows {
                let centre = mean(row);
                row.iter_mut().for_each(|value| *value -= centre);
            }
            stack(&rows, block.len())
        };
        let (a, b) = (
            centred(scores(block)),
            centred(groups.iter().map(|own| gather(own, block)).collect()),
        );
        let products = |x: &Array2<f64>, y: &Array2<f64>| row_products(x.view(), y.view());
        let covariance = ndarray::linalg::kron(&products(&a, &a), &products(&b, &b));
        (products(&a, &b), covariance / (block.len() - 1) as f64)
    };
    let totals = blocks
        .iter()
        .map(parts)
        .reduce(|(a, b), (c, d)| (a + c, b + d));
    let length =
        totals.map(|(sums, covariance)| squared_length(&Vec::from_iter(sums), &covariance));
    length
        .filter(|&(_, df)| df > 0)
        .ok_or(Untestable::ConstantWithinStrata)
}
