//! Tests on ranks. As in R, they are exact below 50 values a group without ties, and otherwise use
//! the normal law with tie and continuity corrections.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::distributions::{Z_95, chi_squared_tail, normal_tail};
use super::parametric::{between_squares, by_class};
use super::ranks::mid_ranks;
use super::summary::{mean, variance};

const EXACT_BELOW: usize = 50;

/// A statistic that counts comparisons, and its symmetric law when nothing is going on.
#[derive(Clone, Debug)]
pub struct RankTest {
    /// The comparisons that favour the cases, a tie counting one half: Mann and Whitney's U.
    pub statistic: f64,
    /// The largest value that the statistic could take.
    pub comparisons: f64,
    law: Law,
}

#[derive(Clone, Debug)]
enum Law {
    /// P(statistic ≤ k) for each k.
    Exact(Rc<[f64]>),
    Normal {
        variance: f64,
        continuity: f64,
    },
}

impl RankTest {
    /// The one-sided p-value for cases tending to exceed controls.
    pub fn p_greater(&self) -> f64 {
        self.at_most(self.comparisons - self.statistic)
    }

    pub fn p_two_sided(&self) -> f64 {
        (2.0 * self.at_most(self.statistic).min(self.p_greater())).min(1.0)
    }

    fn at_most(&self, count: f64) -> f64 {
        match &self.law {
            Law::Exact(cumulative) => cumulative[count as usize],
            Law::Normal {
                variance,
                continuity,
            } => normal_tail((self.comparisons / 2.0 - count - continuity) / variance.sqrt()),
        }
    }

    /// The count that cuts off the lower 2.5% of the law. An approximate law takes the
    /// `shifted_variance`, which holds once a shift has broken the ties between the groups.
    pub(super) fn critical_count(&self, shifted_variance: f64) -> f64 {
        match &self.law {
            Law::Exact(cumulative) => cumulative.partition_point(|&p| p < 0.025) as f64,
            Law::Normal { continuity, .. } => {
                self.comparisons / 2.0 - continuity - Z_95 * shifted_variance.sqrt()
            }
        }
    }

    fn approximate(
        statistic: f64,
        comparisons: f64,
        variance: f64,
        continuity: f64,
    ) -> Option<Self> {
        let law = Law::Normal {
            variance,
            continuity,
        };
        (variance > 0.0).then_some(Self {
            statistic,
            comparisons,
            law,
        })
    }
}

pub fn mann_whitney(values: &[f64], is_case: &[bool]) -> Option<RankTest> {
    let (statistic, [n1, n0], tie_term) = count_wins(values, is_case);
    let comparisons = n1 as f64 * n0 as f64;
    if comparisons > 0.0 && n1.max(n0) < EXACT_BELOW && tie_term == 0.0 {
        let law = exact_law(Sizes::Groups(n1.min(n0), n1.max(n0)));
        return Some(RankTest {
            statistic,
            comparisons,
            law,
        });
    }
    RankTest::approximate(statistic, comparisons, u_variance([n1, n0], tie_term), 0.5)
}

/// Van Elteren's (1960) test: the sum over strata of U, weighted by [`stratum_weight`]. Each
/// stratum is its values and which of them are cases'.
pub fn van_elteren(strata: &[(Vec<f64>, Vec<bool>)]) -> Option<RankTest> {
    let (mut statistic, mut comparisons, mut variance) = (0.0, 0.0, 0.0);
    for (values, is_case) in strata {
        let (u, [n1, n0], tie_term) = count_wins(values, is_case);
        let weight = stratum_weight(values.len());
        statistic += weight * u;
        comparisons += weight * (n1 as f64 * n0 as f64);
        variance += weight * weight * u_variance([n1, n0], tie_term);
    }
    RankTest::approximate(statistic, comparisons, variance, 0.0)
}

pub(super) fn stratum_weight(subjects: usize) -> f64 {
    1.0 / (subjects + 1) as f64
}

/// Wilcoxon's signed-rank test, which leaves out differences of zero.
pub fn signed_rank(differences: &[f64]) -> Option<RankTest> {
    let changes = differences.iter().filter(|&&difference| difference != 0.0);
    let (sizes, is_rise): (Vec<f64>, Vec<bool>) = changes.map(|&d| (d.abs(), d > 0.0)).unzip();
    let (ranked, pairs) = (mid_ranks(&sizes), sizes.len());
    let statistic = rank_sum(&ranked.ranks, &is_rise);
    let comparisons = pairs as f64 * (pairs + 1) as f64 / 2.0;
    if (1..EXACT_BELOW).contains(&pairs) && pairs == differences.len() && ranked.tie_term == 0.0 {
        let law = exact_law(Sizes::Pairs(pairs));
        return Some(RankTest {
            statistic,
            comparisons,
            law,
        });
    }
    RankTest::approximate(
        statistic,
        comparisons,
        signed_rank_variance(pairs, ranked.tie_term),
        0.5,
    )
}

/// The p-value of Kruskal and Wallis's test. `classes` holds each value's class, numbered from 0.
pub fn kruskal_wallis(values: &[f64], classes: &[usize]) -> Option<f64> {
    let ranks = mid_ranks(values).ranks;
    let groups = by_class(&ranks, classes);
    let h = between_squares(&groups, mean(&ranks)) / variance(&ranks);
    (groups.len() > 1 && h.is_finite()).then(|| chi_squared_tail(h, groups.len() - 1))
}

/// U, the sizes of the two groups, and the tie term.
pub(super) fn count_wins(values: &[f64], is_case: &[bool]) -> (f64, [usize; 2], f64) {
    let ranked = mid_ranks(values);
    let cases = is_case.iter().filter(|&&is_case| is_case).count();
    let u = rank_sum(&ranked.ranks, is_case) - cases as f64 * (cases + 1) as f64 / 2.0;
    (u, [cases, values.len() - cases], ranked.tie_term)
}

fn rank_sum(ranks: &[f64], counted: &[bool]) -> f64 {
    ranks
        .iter()
        .zip(counted)
        .map(|(rank, &counted)| rank * f64::from(counted))
        .sum()
}

pub(super) fn u_variance(sizes: [usize; 2], tie_term: f64) -> f64 {
    let [n1, n0] = sizes.map(|size| size as f64);
    let n = n1 + n0;
    n1 * n0 * (super::ranks::run_term(n) - tie_term) / (12.0 * n * (n - 1.0)).max(1.0)
}

pub(super) fn signed_rank_variance(pairs: usize, tie_term: f64) -> f64 {
    let n = pairs as f64;
    n * (n + 1.0) * (2.0 * n + 1.0) / 24.0 - tie_term / 48.0
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sizes {
    Groups(usize, usize),
    Pairs(usize),
}

/// Thousands of features share a few group sizes, so each law is built once per thread.
fn exact_law(sizes: Sizes) -> Law {
    thread_local! {
        static LAWS: RefCell<BTreeMap<Sizes, Rc<[f64]>>> = const { RefCell::new(BTreeMap::new()) };
    }
    let build = || {
        let mut ways = ways_to_reach(sizes);
        (1..ways.len()).for_each(|k| ways[k] += ways[k - 1]);
        let total = ways[ways.len() - 1] as f64;
        ways.iter().map(|&ways| ways as f64 / total).collect()
    };
    Law::Exact(LAWS.with_borrow_mut(|laws| laws.entry(sizes).or_insert_with(build).clone()))
}

/// The coefficients of the statistic's generating function in q. They stay below 2⁹⁸.
fn ways_to_reach(sizes: Sizes) -> Vec<i128> {
    let mut ways = vec![1];
    match sizes {
        // The product over i of (1 - q^(n + i)) / (1 - q^i).
        Sizes::Groups(m, n) => {
            ways.resize(m * n + 1, 0);
            for i in 1..=m {
                (n + i..ways.len())
                    .rev()
                    .for_each(|k| ways[k] -= ways[k - n - i]);
                (i..ways.len()).for_each(|k| ways[k] += ways[k - i]);
            }
        }
        // The product over i of 1 + q^i.
        Sizes::Pairs(n) => {
            ways.resize(n * (n + 1) / 2 + 1, 0);
            for i in 1..=n {
                (i..ways.len()).rev().for_each(|k| ways[k] += ways[k - i]);
            }
        }
    }
    ways
}
