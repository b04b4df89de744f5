//! The flags particular to `compare`.

use crate::analysis::compare::{PublishedSearch, Settings, Test};
use crate::study::GroupChoice;

#[derive(clap::Args)]
pub struct CompareArgs {
    /// The column that holds the groups
    #[arg(long, value_name = "COL")]
    group: String,
    /// The level that marks the cases [default: chosen from the names and sizes]
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true)]
    cases: Option<String>,
    /// The level that marks the controls
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true)]
    controls: Option<String>,
    /// The tests to run; with the first three, the combined test runs too
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        default_value = "tsauc,mmd,univariate"
    )]
    tests: Vec<Test>,
    /// The test that gives the verdict [default: tsauc, or else the first of --tests]
    #[arg(long, value_name = "TEST")]
    primary: Option<Test>,
    /// Do not rank and select features
    #[arg(long)]
    no_importance: bool,
    /// How --as-published searches [default: bayesian]
    #[arg(long, value_name = "METHOD", requires = "as_published")]
    search: Option<PublishedSearch>,
    /// Also repeat the tests with the larger group shrunk from 95% to 35%
    #[arg(long)]
    size_study: bool,
}

impl CompareArgs {
    pub fn groups(&self) -> GroupChoice {
        GroupChoice {
            column: self.group.clone(),
            cases: self.cases.clone(),
            controls: self.controls.clone(),
        }
    }

    pub fn settings(&self, permutations: Option<usize>, as_published: bool) -> Settings {
        let default = Settings::default();
        let first = self
            .tests
            .first()
            .copied()
            .filter(|_| !self.tests.contains(&default.primary));
        Settings {
            tests: self.tests.clone(),
            primary: self.primary.or(first).unwrap_or(default.primary),
            permutations: permutations.unwrap_or(default.permutations),
            importance: !self.no_importance,
            as_published: as_published.then(|| self.search.unwrap_or_default()),
            size_study: self.size_study,
        }
    }
}
