//! The forests that are grown on the observed labels: the star, the published search, the
//! importances and the nested models.

use serde::{Deserialize, Serialize};

use super::{Published, PublishedSearch};
use crate::analysis::pool::{Job, Pool, Shared, Step, Stopped};
use crate::stats::random::stream;
use crate::stats::rank_tests::mann_whitney;
use crate::stats::ranks::sort_by_number;
use crate::stats::summary::{mean, sd};
use crate::tsauc::selection::{NestedModel, RUNS, ladder};
use crate::tsauc::{Grid, Learner, Setting, Surface, auc, published};

pub const STAR_TREES: usize = 2000;
const NESTED_TREES: usize = 200;

/// Trees in each importance forest: more on a wide table, so that every feature is tried often.
fn importance_trees(columns: usize) -> usize {
    columns.clamp(200, 2000)
}

#[derive(Serialize, Deserialize)]
pub struct Forests {
    pub learner: Learner,
    /// [`crate::tsauc::contests`].
    pub contests: Vec<Vec<bool>>,
    /// The feature behind each coded column.
    pub feature_of: Vec<usize>,
    pub seed: u32,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Gives each subject's score.
    Star {
        setting: Setting,
        trees: usize,
        contest: usize,
    },
    /// Gives one AUC.
    Published { grid: Grid, cell: (usize, usize) },
    /// Gives each feature's importance.
    Importance { setting: Setting, run: usize },
    /// Gives one AUC.
    Nested {
        setting: Setting,
        columns: Vec<usize>,
        run: usize,
    },
}

impl Job for Forests {
    const NAME: &'static str = "forests on the observed labels";
    type Task = Task;
    type Output = Vec<f64>;

    fn run(&self, task: Task) -> Vec<f64> {
        let Self {
            learner,
            contests,
            seed,
            ..
        } = self;
        match task {
            Task::Star {
                setting,
                trees,
                contest,
            } => learner.scores(
                &contests[contest],
                setting,
                None,
                trees,
                &mut stream(*seed, "star", contest as u64),
            ),
            Task::Published { grid, cell } => vec![published::evaluate(
                learner,
                &contests[0],
                &grid,
                cell,
                *seed,
            )],
            Task::Importance { setting, run } => {
                let mut rng = stream(*seed, "importance", run as u64);
                let trees = importance_trees(learner.features());
                self.mean_over_contests(|is_case| {
                    learner.with_forest(is_case, setting, |forest| {
                        forest.grouped_importance(&self.feature_of, trees, &mut rng)
                    })
                })
            }
            Task::Nested {
                setting,
                columns,
                run,
            } => {
                let mut rng = stream(*seed, "nested", (columns.len() * RUNS + run) as u64);
                self.mean_over_contests(|is_case| {
                    let scores =
                        learner.scores(is_case, setting, Some(&columns), NESTED_TREES, &mut rng);
                    vec![auc(&scores, is_case, learner.design())]
                })
            }
        }
    }
}

impl Forests {
    fn mean_over_contests(&self, mut values: impl FnMut(&[bool]) -> Vec<f64>) -> Vec<f64> {
        let all = Vec::from_iter(self.contests.iter().map(|is_case| values(is_case)));
        (0..all[0].len())
            .map(|at| mean(&Vec::from_iter(all.iter().map(|own| own[at]))))
            .collect()
    }
}

/// For each contest, the out-of-bag scores of a fresh forest at the best setting.
pub async fn star(
    pool: &impl Pool,
    step: Step,
    forests: &Shared<Forests>,
    setting: Setting,
    trees: usize,
) -> Result<Vec<Vec<f64>>, Stopped> {
    let tasks = (0..forests.job.contests.len()).map(|contest| Task::Star {
        setting,
        trees,
        contest,
    });
    pool.run(step, forests, tasks.collect()).await
}

/// The paper's search, star model and p-value. The learner must be [`Learner::as_published`].
pub async fn as_published(
    pool: &impl Pool,
    step: &Step,
    forests: &Shared<Forests>,
    method: PublishedSearch,
) -> Result<Published, Stopped> {
    let (learner, is_case) = (&forests.job.learner, &forests.job.contests[0]);
    let grid = published::grid(learner.features(), is_case.len());
    let budget = match method {
        PublishedSearch::Bayesian => published::budget(&grid),
        PublishedSearch::Grid => grid.settings(),
    };
    let mut search = Surface::untried(grid.clone());
    loop {
        let cells = match method {
            PublishedSearch::Bayesian => published::next_cells(&search),
            PublishedSearch::Grid => search
                .cells()
                .filter(|(_, auc)| auc.is_none())
                .map(|(cell, _)| cell)
                .collect(),
        };
        if cells.is_empty() {
            break;
        }
        let share = |more: usize| (search.tried().count() + more) as f64 / (budget + 1) as f64;
        let tasks = cells
            .iter()
            .map(|&cell| Task::Published {
                grid: grid.clone(),
                cell,
            })
            .collect();
        let aucs = pool
            .run(step.part(share(0), share(cells.len())), forests, tasks)
            .await?;
        for ((row, column), auc) in cells.into_iter().zip(aucs.concat()) {
            search.aucs[row][column] = Some(auc);
        }
    }
    let best_setting = search.best_setting();
    let last = step.part(budget as f64 / (budget + 1) as f64, 1.0);
    let scores = star(pool, last, forests, best_setting, grid.trees)
        .await?
        .remove(0);
    Ok(Published {
        auc: auc(&scores, is_case, learner.design()),
        uncalibrated_p_value: mann_whitney(&scores, is_case).map_or(1.0, |test| test.p_greater()),
        method,
        best_setting,
        search,
    })
}

/// Each feature with the mean and standard deviation of its importance, the most important first.
pub async fn importance(
    pool: &impl Pool,
    step: Step,
    forests: &Shared<Forests>,
    setting: Setting,
) -> Result<Vec<(usize, f64, f64)>, Stopped> {
    let runs = pool
        .run(
            step,
            forests,
            (0..RUNS)
                .map(|run| Task::Importance { setting, run })
                .collect(),
        )
        .await?;
    let summary = |feature: usize| {
        let values: Vec<_> = runs.iter().map(|run| run[feature]).collect();
        (feature, mean(&values), sd(&values))
    };
    let mut ranked: Vec<_> = (0..runs[0].len()).map(summary).collect();
    sort_by_number(&mut ranked, |&(_, mean, _)| -mean);
    Ok(ranked)
}

/// The forests on the first feature of `ranking`, on the first two, and so on.
pub async fn nested(
    pool: &impl Pool,
    step: Step,
    forests: &Shared<Forests>,
    best: Setting,
    ranking: &[usize],
) -> Result<Vec<NestedModel>, Stopped> {
    let feature_of = &forests.job.feature_of;
    let sizes = ladder(ranking.len());
    let mut tasks = Vec::new();
    for &size in &sizes {
        let columns: Vec<_> = (0..feature_of.len())
            .filter(|&column| ranking[..size].contains(&feature_of[column]))
            .collect();
        let setting = Setting {
            features_per_split: columns.len().isqrt(),
            ..best
        };
        tasks.extend((0..RUNS).map(|run| Task::Nested {
            setting,
            columns: columns.clone(),
            run,
        }));
    }
    let aucs = pool.run(step, forests, tasks).await?.concat();
    let model = |(features, aucs)| NestedModel {
        features,
        mean_auc: mean(aucs),
        sd: sd(aucs),
    };
    Ok(sizes
        .into_iter()
        .zip(aucs.chunks(RUNS))
        .map(model)
        .collect())
}
