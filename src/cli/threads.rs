//! The command line's pool: threads, and a line of progress on a terminal.

use std::io::{IsTerminal, stderr};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::analysis::pool::{Early, Job, LONG_RUN_SECONDS, Pool, Shared, Step, Stopped};

use super::output::tell;
use crate::phrases::duration;

/// A run that has settled sooner will soon end.
const WORTH_ANNOUNCING: Duration = Duration::from_secs(1);
const CLEAR_LINE: &str = "\r\x1b[2K";

pub struct Threads {
    pool: rayon::ThreadPool,
    shows_progress: bool,
    started: Instant,
}

impl Threads {
    /// One thread per core unless `count` is given.
    pub fn new(count: Option<NonZeroUsize>) -> Result<Self, rayon::ThreadPoolBuildError> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(count.map_or(0, |count| count.get().min(256)))
            .build()?;
        Ok(Self {
            pool,
            shows_progress: stderr().is_terminal(),
            started: Instant::now(),
        })
    }
}

impl Pool for Threads {
    async fn run<J: Job>(
        &self,
        step: Step,
        shared: &Shared<J>,
        tasks: Vec<J::Task>,
    ) -> Result<Vec<J::Output>, Stopped> {
        let (done, total) = (AtomicUsize::new(0), tasks.len() as f64);
        let run = |task| {
            let output = shared.job.run(task);
            if self.shows_progress {
                let share = step.at((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / total);
                eprint!("{CLEAR_LINE}{:3.0}% {}", 100.0 * share, step.label);
            }
            output
        };
        Ok(self
            .pool
            .install(|| tasks.into_par_iter().with_max_len(1).map(run).collect()))
    }

    async fn expect(&self, seconds: f64) {
        let seconds = seconds / self.pool.current_num_threads() as f64;
        if seconds > LONG_RUN_SECONDS {
            tell(&format!(
                "This may take about {}. Fewer --permutations would take less.",
                duration(seconds)
            ));
        }
    }

    fn announce(&self, early: Early) {
        if self.shows_progress && self.started.elapsed() > WORTH_ANNOUNCING {
            eprintln!("{CLEAR_LINE}{early}");
        }
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        if self.shows_progress {
            eprint!("{CLEAR_LINE}");
        }
    }
}
