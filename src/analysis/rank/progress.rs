//! Each stage's stretch of the progress bar.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::MOST_DRAWS;
use super::input::Input;
use crate::analysis::pool::{Job, Pool, Shared, Step, Stopped};
use crate::armada::question::Response;

pub(super) struct Steps {
    pub neighbours: Step,
    pub merges: Step,
    pub refinement: Step,
    pub decorrelation: Step,
    pub permutations: Step,
    pub lasso: Step,
    pub threshold: Step,
    pub interpretation: Step,
}

impl Steps {
    /// In proportion to rough times in nanoseconds, fitted to runs on two threads.
    pub fn new(input: &Input) -> Self {
        let (p, n) = (input.rows.nrows() as f64, input.rows.ncols() as f64);
        let published = f64::from(input.settings.as_published);
        let draws = n.min(if input.settings.as_published {
            n
        } else {
            MOST_DRAWS as f64
        });
        let splitting = match &input.question.response {
            Response::Continuous(_) => 3.0,
            Response::Classes(_) => input.question.outcome_df().min(3) as f64,
        };
        let permutations = (1.0 - published) * input.settings.permutations as f64;
        let times = [
            ("Finding correlated features", p * p * (0.5 + n / 80.0)),
            (
                "Clustering the features",
                p * p * (3.0 + n / 10.0) + p * n * 1e3,
            ),
            ("Refining the clusters", (1.0 - published) * p * n * 500.0),
            ("Removing shared factors", p * n * (100.0 + published * 1e3)),
            ("Permuting the outcome", permutations * p * n * 15.0),
            ("Fitting the lasso", splitting * n * (p * 500.0 + 5e5)),
            ("Growing forests", splitting * draws * (p + 100.0) * 4e3),
            (
                "Narrowing down the forests",
                splitting * draws * (p + 3e3) * 1e3,
            ),
        ];
        let total: f64 = times.iter().map(|(_, time)| time).sum();
        let mut done = 0.0;
        let [
            neighbours,
            merges,
            refinement,
            decorrelation,
            permutations,
            lasso,
            threshold,
            interpretation,
        ] = times.map(|(label, time)| {
            let from = done / total;
            done += time;
            Step::whole(label).part(label, from, done / total)
        });
        Self {
            neighbours,
            merges,
            refinement,
            decorrelation,
            permutations,
            lasso,
            threshold,
            interpretation,
        }
    }
}

/// The stretch of `step` between two shares of it, under the same label.
pub(super) fn stretch(step: &Step, from: f64, to: f64) -> Step {
    step.part(&step.label, from, to)
}

/// At most `most` consecutive blocks that cover `range`.
pub(super) fn blocks(range: Range<usize>, most: usize) -> Vec<Range<usize>> {
    let (size, end) = (range.len().div_ceil(most).max(1), range.end);
    range
        .step_by(size)
        .map(|from| from..end.min(from + size))
        .collect()
}

/// A job that does nothing. Work that cannot be split runs it now and then, so that the pool can
/// show progress and notice a cancellation.
#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint;

impl Job for Checkpoint {
    const NAME: &'static str = "rank checkpoint";
    type Task = ();
    type Output = ();

    fn run(&self, (): ()) {}
}

pub(super) async fn checkpoint(pool: &impl Pool, done: Step) -> Result<(), Stopped> {
    pool.run(done, &Shared::new(Checkpoint), vec![()]).await?;
    Ok(())
}
