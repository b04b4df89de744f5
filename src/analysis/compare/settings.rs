//! The choices of a comparison. Saved analyses store these, so the names are permanent.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Fewer could not reach p = 0.05.
pub const PERMUTATIONS: RangeInclusive<usize> = 19..=99_999;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The primary test is run too, and the combined test whenever the other three are.
    pub tests: Vec<Test>,
    /// The test that gives the verdict.
    pub primary: Test,
    pub permutations: usize,
    pub importance: bool,
    /// Also runs the paper's procedure, with this search.
    pub as_published: Option<PublishedSearch>,
    pub size_study: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tests: Test::SINGLE.into(),
            primary: Test::Combined,
            permutations: 999,
            importance: true,
            as_published: None,
            size_study: false,
        }
    }
}

impl Settings {
    pub fn runs(&self, test: Test) -> bool {
        let asked = |test| self.primary == test || self.tests.contains(&test);
        asked(test) || asked(Test::Combined) || Test::SINGLE.into_iter().all(asked)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Test {
    /// Random forests, on all the features together
    Tsauc,
    /// Maximum mean discrepancy
    Mmd,
    /// Each feature alone, and the best of them (max-T)
    Univariate,
    /// The forests, max-T and four more statistics in one p-value
    Combined,
}

impl Test {
    pub const SINGLE: [Self; 3] = [Self::Tsauc, Self::Mmd, Self::Univariate];
    pub const ALL: [Self; 4] = [Self::Combined, Self::Tsauc, Self::Mmd, Self::Univariate];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tsauc => "ts-AUC",
            Self::Mmd => "MMD",
            Self::Univariate => "max-T",
            Self::Combined => "combined",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum PublishedSearch {
    /// Bayesian optimisation, as in the paper's text
    #[default]
    Bayesian,
    /// Every setting, as in the paper's Algorithm 1
    Grid,
}
