//! The flags particular to `rank`.

use crate::analysis::rank::Settings;
use crate::study::{OutcomeChoice, OutcomeKind};

#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// The column to rank the features against: two classes, several, a number or a time
    #[arg(long, value_name = "COL")]
    outcome: String,
    /// The outcome is a time, censored where COL is not LEVEL [default level: 1 or yes, or asked]
    #[arg(long, value_name = "COL[=LEVEL]", conflicts_with_all = ["split_at", "treat_as", "cases"])]
    pub event: Option<String>,
    /// Make two classes of a numeric outcome: above this value, and the rest
    #[arg(
        long,
        value_name = "VALUE",
        allow_negative_numbers = true,
        conflicts_with_all = ["treat_as", "cases"]
    )]
    split_at: Option<f64>,
    /// Whether a numeric outcome is classes or continuous [default: classes if it has two values]
    #[arg(long, value_name = "KIND")]
    treat_as: Option<OutcomeKind>,
    /// Which of two classes the effects are stated for [default: chosen from the names]
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true)]
    cases: Option<String>,
    /// The number of clusters of correlated features [default: chosen from the table]
    #[arg(long, value_name = "K")]
    clusters: Option<usize>,
}

impl Args {
    pub fn outcome(&self) -> OutcomeChoice {
        OutcomeChoice {
            column: self.outcome.clone(),
            split_at: self.split_at,
            treat_as: self.treat_as,
            cases: self.cases.clone(),
        }
    }

    /// The arguments are the flags that `rank` shares with `compare`.
    pub fn settings(&self, permutations: Option<usize>, as_published: bool) -> Settings {
        Settings {
            clusters: self.clusters,
            permutations: permutations.unwrap_or(Settings::default().permutations),
            as_published,
        }
    }
}
