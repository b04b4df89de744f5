//! How stage logic, written once, hands its tasks to threads or to web workers.

use std::sync::atomic::{AtomicU32, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Data that a worker receives once, and the independent tasks that it can then run on them.
///
/// All three types must survive a format that is not self-describing: no `flatten`, `untagged`,
/// `tag` or `skip_serializing_if`. Keep what is derived from the data in a skipped `OnceLock`.
pub trait Job: Serialize + DeserializeOwned + Sync + 'static {
    /// Tells a web worker which type to decode.
    const NAME: &'static str;
    type Task: Serialize + DeserializeOwned + Send;
    type Output: Serialize + DeserializeOwned + Send;

    fn run(&self, task: Self::Task) -> Self::Output;
}

/// Is shown every kind of [`Job`], so that a web worker can find one by its name.
pub trait JobVisitor {
    fn visit<J: Job>(&mut self);
}

/// A job with an identity, by which a pool knows that a worker has it already.
pub struct Shared<J> {
    pub id: u32,
    pub job: J,
}

impl<J: Job> Shared<J> {
    pub fn new(job: J) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self {
            id: NEXT.fetch_add(1, Ordering::Relaxed),
            job,
        }
    }
}

/// The part of the progress bar that a batch of tasks fills.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What is going on, in a user's words.
    pub label: String,
    pub from: f64,
    pub to: f64,
}

impl Step {
    /// The whole bar.
    pub fn whole(label: &str) -> Self {
        Self {
            label: label.into(),
            from: 0.0,
            to: 1.0,
        }
    }

    /// The whole bar, shared among stages by their costs.
    pub fn in_turn<const N: usize>(stages: [(&str, f64); N]) -> [Self; N] {
        let (total, mut spent) = (stages.iter().map(|(_, cost)| cost).sum::<f64>(), 0.0);
        stages.map(|(label, cost)| {
            spent += cost;
            Self::whole(label).part((spent - cost) / total, spent / total)
        })
    }

    /// The stretch of this step between two shares of it.
    pub fn part(&self, from: f64, to: f64) -> Self {
        Self {
            label: self.label.clone(),
            from: self.at(from),
            to: self.at(to),
        }
    }

    /// Where the bar stands when `share` of this step is done.
    pub fn at(&self, share: f64) -> f64 {
        self.from + (self.to - self.from) * share
    }
}

/// Why tasks were not run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Stopped {
    #[error("{0}")]
    Failed(String),
    /// Only while the last [`Early`] verdict said that the run can finish.
    #[error("The permutations were ended early.")]
    Finishing,
}

/// A run that is expected to take longer than this is asked about, or announced.
pub const LONG_RUN_SECONDS: f64 = 180.0;

/// A finding that the rest of the run will refine, but not overturn.
#[derive(Clone, Debug, PartialEq)]
pub enum Early {
    Verdict {
        p_value: f64,
        permutations: usize,
        /// Whether more permutations are being drawn, which the user may do without.
        can_finish: bool,
    },
    Selection {
        /// The strongest first.
        selected: Vec<String>,
        features: usize,
    },
}

pub trait Pool {
    /// Runs every task, and returns the outputs in the tasks' order.
    fn run<J: Job>(
        &self,
        step: Step,
        shared: &Shared<J>,
        tasks: Vec<J::Task>,
    ) -> impl Future<Output = Result<Vec<J::Output>, Stopped>>;

    /// Learns roughly how many seconds the run would take on one core, and may ask the user first.
    fn expect(&self, _seconds: f64) -> impl Future<Output = ()> {
        async {}
    }

    fn announce(&self, _: Early) {}
}

/// Runs tasks one after another on the calling thread; drive it with `pollster::block_on`.
pub struct Serial;

impl Pool for Serial {
    async fn run<J: Job>(
        &self,
        _: Step,
        shared: &Shared<J>,
        tasks: Vec<J::Task>,
    ) -> Result<Vec<J::Output>, Stopped> {
        Ok(tasks.into_iter().map(|task| shared.job.run(task)).collect())
    }
}
