//! The permutation tests, on shared label sets, with early stopping.

use std::ops::Range;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{Calibrated, Settings, Test};
use crate::analysis::pool::{Job, Pool, Shared, Step, Stopped};
use crate::stats::design::Design;
use crate::tsauc::calibration::{HOPELESS, checkpoints, combine, p_value};
use crate::tsauc::max_t::MaxT;
use crate::tsauc::mmd::{self, Kernel, Sums};
use crate::tsauc::{Grid, Learner, Surface};

/// Trees times subjects in one task: a hundredth or two of a second.
const TASK_WORK: usize = 400_000;

/// The most labels that one task of the kernel test holds at once.
const MOST_LABELS: usize = 4_000_000;

/// The three statistics of one table, for any of its label sets.
#[derive(Serialize, Deserialize)]
pub struct Statistics {
    design: Design,
    is_case: Vec<bool>,
    seed: u32,
    forests: Option<(Learner, Grid)>,
    kernel: Option<Kernel>,
    max_t: Option<MaxT>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Search(Range<usize>),
    Kernel {
        sets: Range<usize>,
        stretch: Range<usize>,
    },
    MaxT(Range<usize>),
}

#[derive(Serialize, Deserialize)]
pub enum Output {
    Search(Vec<Surface>),
    Kernel { first_set: usize, sums: Vec<Sums> },
    MaxT(Vec<f64>),
}

impl Job for Statistics {
    const NAME: &'static str = "permutation statistics";
    type Task = Task;
    type Output = Output;

    fn run(&self, task: Task) -> Output {
        let labels = |set| self.design.label_set(&self.is_case, self.seed, set);
        match task {
            Task::Search(sets) => {
                let (learner, grid) = self
                    .forests
                    .as_ref()
                    .expect("a task only for a test that is run");
                Output::Search(
                    sets.map(|set| grid.search(learner, &labels(set), self.seed))
                        .collect(),
                )
            }
            Task::Kernel { sets, stretch } => {
                let kernel = self
                    .kernel
                    .as_ref()
                    .expect("a task only for a test that is run");
                Output::Kernel {
                    first_set: sets.start,
                    sums: kernel.sums(stretch, &sets.map(labels).collect::<Vec<_>>()),
                }
            }
            Task::MaxT(sets) => {
                let max_t = self
                    .max_t
                    .as_ref()
                    .expect("a task only for a test that is run");
                Output::MaxT(sets.map(|set| max_t.statistic(&labels(set))).collect())
            }
        }
    }
}

impl Statistics {
    /// `centred` has been through [`Design::centred`].
    // Inlined, its loops would have the browser optimise the whole comparison's long function.
    #[inline(never)]
    pub fn new(
        centred: &Array2<f64>,
        design: &Design,
        is_case: &[bool],
        settings: &Settings,
        seed: u32,
    ) -> Self {
        let forests = || {
            let learner = Learner::new(centred, design);
            let grid = Grid::new(&learner, is_case);
            (learner, grid)
        };
        Self {
            design: design.clone(),
            is_case: is_case.to_vec(),
            seed,
            forests: settings.runs(Test::Tsauc).then(forests),
            kernel: settings
                .runs(Test::Mmd)
                .then(|| Kernel::standardised(centred, seed)),
            max_t: settings
                .runs(Test::Univariate)
                .then(|| MaxT::new(centred, design, is_case)),
        }
    }

    pub fn into_learner(self) -> Option<Learner> {
        self.forests.map(|(learner, _)| learner)
    }

    fn tasks(&self, sets: Range<usize>, wanted: impl Fn(Test) -> bool) -> Vec<Task> {
        let subjects = self.is_case.len();
        let blocks = |size: usize| {
            sets.clone()
                .step_by(size.max(1))
                .map(move |start| start..(start + size.max(1)).min(sets.end))
        };
        let mut tasks = Vec::new();
        if let Some(kernel) = self.kernel.as_ref().filter(|_| wanted(Test::Mmd)) {
            let stretches = kernel.stretches((subjects / 200).clamp(2, 64));
            for sets in blocks(MOST_LABELS / subjects) {
                tasks.extend(stretches.iter().map(|stretch| Task::Kernel {
                    sets: sets.clone(),
                    stretch: stretch.clone(),
                }));
            }
        }
        if self.max_t.is_some() && wanted(Test::Univariate) {
            tasks.extend(blocks(100).map(Task::MaxT));
        }
        // The finest tasks come last, so that the workers finish together.
        if let Some((learner, grid)) = self.forests.as_ref().filter(|_| wanted(Test::Tsauc)) {
            let trees = grid.trees * grid.features_per_split.len();
            tasks.extend(
                blocks(TASK_WORK / trees / subjects.max(learner.features() / 4)).map(Task::Search),
            );
        }
        tasks
    }
}

/// Each test's statistic on the label sets so far, the observed labels first.
#[derive(Default)]
pub struct Draws {
    /// The search on the observed labels.
    pub surface: Option<Surface>,
    pub tsauc: Vec<f64>,
    pub mmd: Vec<f64>,
    pub max_t: Vec<f64>,
}

impl Draws {
    /// Adds the next label `sets` to the `wanted` tests.
    pub async fn extend(
        &mut self,
        pool: &impl Pool,
        step: Step,
        statistics: &Shared<Statistics>,
        sets: Range<usize>,
        wanted: impl Fn(Test) -> bool,
    ) -> Result<(), Stopped> {
        let tasks = statistics.job.tasks(sets.clone(), wanted);
        let mut kernel_sums = vec![Vec::new(); sets.len()];
        for output in pool.run(step, statistics, tasks).await? {
            match output {
                Output::Search(surfaces) => {
                    self.tsauc
                        .extend(surfaces.iter().map(|surface| surface.best().1));
                    self.surface = self.surface.take().or(surfaces.into_iter().next());
                }
                Output::Kernel { first_set, sums } => {
                    kernel_sums[first_set - sets.start..]
                        .iter_mut()
                        .zip(sums)
                        .for_each(|(all, sums)| all.push(sums));
                }
                Output::MaxT(statistics) => self.max_t.extend(statistics),
            }
        }
        let summed = kernel_sums.into_iter().filter(|sums| !sums.is_empty());
        self.mmd
            .extend(summed.map(|sums| mmd::statistic(sums.into_iter(), &statistics.job.is_case)));
        Ok(())
    }

    #[inline(never)]
    pub fn of(&self, test: Test) -> Vec<f64> {
        match test {
            Test::Tsauc => self.tsauc.clone(),
            Test::Mmd => self.mmd.clone(),
            Test::Univariate => self.max_t.clone(),
            Test::Combined => combine(&[&self.tsauc, &self.mmd, &self.max_t]),
        }
    }
}

pub struct Significance {
    pub draws: Draws,
    tests: Vec<(Test, Calibrated)>,
}

impl Significance {
    pub fn of(&self, wanted: Test) -> Option<Calibrated> {
        self.tests
            .iter()
            .find(|(test, _)| *test == wanted)
            .map(|&(_, result)| result)
    }
}

/// A test's result does not depend on which others are run beside it.
pub async fn calibrate(
    pool: &impl Pool,
    step: &Step,
    statistics: &Shared<Statistics>,
    settings: &Settings,
) -> Result<Significance, Stopped> {
    let mut running: Vec<_> = Test::ALL
        .into_iter()
        .filter(|&test| settings.runs(test))
        .collect();
    let mut found = Significance {
        draws: Draws::default(),
        tests: Vec::new(),
    };
    let mut next_set = 0;
    for permutations in checkpoints(settings.permutations) {
        let share = |sets: usize| sets as f64 / (settings.permutations + 1) as f64;
        let step = step.part(share(next_set), share(permutations + 1));
        let wanted = |test| running.contains(&test) || running.contains(&Test::Combined);
        found
            .draws
            .extend(pool, step, statistics, next_set..permutations + 1, wanted)
            .await?;
        next_set = permutations + 1;
        running.retain(|&test| {
            let statistics = found.draws.of(test);
            let result = Calibrated {
                p_value: p_value(&statistics),
                permutations,
                statistic: statistics[0],
            };
            let goes_on = result.p_value <= HOPELESS && permutations < settings.permutations;
            if !goes_on {
                found.tests.push((test, result));
            }
            goes_on
        });
        if running.is_empty() {
            break;
        }
    }
    Ok(found)
}
