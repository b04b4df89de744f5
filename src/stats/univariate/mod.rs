//! One feature's row of a paper's Table 1: each group described, a test and an effect size, on the
//! observed values alone.
//!
//! | Design | Measurement or ordered scale | Category |
//! |---|---|---|
//! | Independent | Mann-Whitney, Welch's t | Fisher, or chi-squared on a large table |
//! | Paired | Signed-rank, paired t | McNemar, or Bowker for more than two levels |
//! | Stratified | Van Elteren | Mantel-Haenszel |
//! | Adjusted by a model | Linear regression | Mantel-Haenszel, over the model's blocks |

mod category;
mod measurement;
mod odds_ratio;
mod regression;
mod shift;

use serde::{Deserialize, Serialize};

use super::design::{Design, DesignKind};
use super::ranks::sorted;
use super::summary::{quartiles, split};

/// What a feature's values are. Those of a scale or a category index its levels, so many of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    Measurement,
    /// Counted like a category, but tested by its ranks if it has more than two levels.
    Ordered(usize),
    Nominal(usize),
}

/// Every number in it is finite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FeatureTest {
    /// The cases, then the controls. In a paired design only complete pairs count.
    pub groups: [GroupSummary; 2],
    pub result: Result<Finding, Untestable>,
    /// The same effect without the confounders, if a model adjusted for them.
    #[serde(default)]
    pub crude: Option<Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupSummary {
    pub n: usize,
    /// The lower quartile, median and upper quartile; `None` for a category or an empty group.
    pub quartiles: Option<[f64; 3]>,
    /// The subjects at each level; empty for a measurement.
    pub counts: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub test: Test,
    /// Two-sided.
    pub p_value: f64,
    /// Welch's or the paired t test, for a measurement without strata.
    pub t_test_p_value: Option<f64>,
    /// How many rare levels were merged into others so that the test holds its level.
    pub merged_levels: usize,
    /// `None` for a category with more than two levels.
    pub effect: Option<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    MannWhitney,
    SignedRank,
    VanElteren,
    Fisher,
    ChiSquared,
    Mcnemar,
    Bowker,
    MantelHaenszel,
    Regression,
}

impl Test {
    pub fn name(self) -> &'static str {
        match self {
            Self::MannWhitney => "Mann-Whitney",
            Self::SignedRank => "Wilcoxon signed-rank",
            Self::VanElteren => "van Elteren",
            Self::Fisher => "Fisher's exact",
            Self::ChiSquared => "Chi-squared",
            Self::Mcnemar => "McNemar's exact",
            Self::Bowker => "Bowker",
            Self::MantelHaenszel => "Mantel-Haenszel",
            Self::Regression => "Regression t",
        }
    }
}

/// The cases against the controls, within pairs or strata if there are any.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub measure: Measure,
    /// `None` for an infinite odds ratio.
    pub estimate: Option<f64>,
    /// The ends of the 95% interval; `None` where the data set no bound.
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Which way the test statistic leans. On tied values it can lean while the shift is 0.
    pub direction: Direction,
}

impl Effect {
    fn new(measure: Measure, [estimate, low, high]: [f64; 3], lean: f64) -> Self {
        let finite = |value: f64| value.is_finite().then_some(value + 0.0);
        // Weighted sums that should cancel leave rounding error.
        let direction = match lean {
            ..-1e-9 => Direction::LowerInCases,
            1e-9.. => Direction::HigherInCases,
            _ => Direction::Neither,
        };
        Self {
            measure,
            estimate: finite(estimate),
            low: finite(low),
            high: finite(high),
            direction,
        }
    }

    /// The estimate and the interval's ends, infinite where they have no bound.
    pub fn with_infinities(&self) -> [f64; 3] {
        [
            self.estimate.unwrap_or(f64::INFINITY),
            self.low.unwrap_or(f64::NEG_INFINITY),
            self.high.unwrap_or(f64::INFINITY),
        ]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The Hodges-Lehmann shift, in the feature's units.
    Shift,
    /// In the feature's units.
    MeanDifference,
    /// The odds of `level`, the later of the two levels seen.
    OddsRatio { level: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    HigherInCases,
    LowerInCases,
    Neither,
}

/// Its `Display` is a phrase for a table's cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Untestable {
    #[error("one group has no observed value")]
    EmptyGroup,
    #[error("every observed value is the same")]
    Constant,
    #[error("no pair has both values")]
    NoCompletePair,
    #[error("the two values are equal in every pair")]
    ConstantWithinPairs,
    #[error("it varies in no stratum that has both groups")]
    ConstantWithinStrata,
}

/// A stratum's or pair's observed values, and which of them are cases'.
type Block = (Vec<f64>, Vec<bool>);

/// Tests one feature. NaN marks a missing value.
pub fn test_feature(
    observed: &[f64],
    scale: Scale,
    is_case: &[bool],
    design: &Design,
) -> FeatureTest {
    let kind = design.kind();
    let (counted_levels, levels) = match scale {
        Scale::Measurement => (None, None),
        Scale::Ordered(levels @ 3..) => (Some(levels), None),
        Scale::Ordered(levels) | Scale::Nominal(levels) => (Some(levels), Some(levels)),
    };
    let observe = |members: &Vec<usize>| -> Block {
        let seen = members
            .iter()
            .filter(|&&subject| observed[subject].is_finite());
        seen.map(|&subject| (observed[subject], is_case[subject]))
            .unzip()
    };
    let has_both = |(_, is_case): &Block| is_case.contains(&true) && is_case.contains(&false);
    let mut blocks: Vec<Block> = design.blocks().iter().map(observe).collect();
    if kind == DesignKind::Paired {
        blocks.retain(has_both);
    }
    let mut values = [Vec::new(), Vec::new()];
    for (block, is_case) in &blocks {
        for (all, part) in values.iter_mut().zip(split(block, is_case)) {
            all.extend(part);
        }
    }
    blocks.retain(has_both);

    let mut result = if kind == DesignKind::Paired && blocks.is_empty() {
        Err(Untestable::NoCompletePair)
    } else if values.iter().any(Vec::is_empty) {
        Err(Untestable::EmptyGroup)
    } else if values.iter().flatten().all(|&value| value == values[0][0]) {
        Err(Untestable::Constant)
    } else {
        match (kind, levels) {
            (DesignKind::Independent, None) => {
                measurement::independent(&blocks[0]).ok_or(Untestable::Constant)
            }
            (DesignKind::Paired, None) => {
                measurement::paired(&values).ok_or(Untestable::ConstantWithinPairs)
            }
            (DesignKind::Stratified, None) if design.adjustment().is_some() => {
                regression::difference(observed, is_case, design)
                    .ok_or(Untestable::ConstantWithinStrata)
            }
            (DesignKind::Stratified, None) => {
                measurement::stratified(&blocks).ok_or(Untestable::ConstantWithinStrata)
            }
            (DesignKind::Independent, Some(levels)) => Ok(category::independent(&blocks, levels)),
            (DesignKind::Paired, Some(_)) => {
                category::paired(&values).ok_or(Untestable::ConstantWithinPairs)
            }
            (DesignKind::Stratified, Some(levels)) => {
                category::stratified(&blocks, levels).ok_or(Untestable::ConstantWithinStrata)
            }
        }
    };
    if let Ok(finding) = &mut result {
        finding
            .t_test_p_value
            .take_if(|_| scale != Scale::Measurement);
    }
    let groups = values.map(|group| summarise(&group, counted_levels));
    let crude = (design.adjustment().is_some() && result.is_ok()).then(|| match levels {
        None => regression::difference(
            observed,
            is_case,
            &Design::stratified(&vec![0; observed.len()]),
        ),
        Some(_) => test_feature(
            observed,
            scale,
            is_case,
            &Design::independent(observed.len()),
        )
        .result
        .ok(),
    });
    FeatureTest {
        groups,
        result,
        crude: crude.flatten().and_then(|finding| finding.effect),
    }
}

fn summarise(values: &[f64], levels: Option<usize>) -> GroupSummary {
    let mut counts = vec![0; levels.unwrap_or(0)];
    if levels.is_some() {
        values.iter().for_each(|&level| counts[level as usize] += 1);
    }
    GroupSummary {
        n: values.len(),
        quartiles: (levels.is_none() && !values.is_empty()).then(|| quartiles(&sorted(values))),
        counts,
    }
}
