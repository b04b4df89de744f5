//! The stages that remove each cluster's factors and test every covariate.

use std::ops::Range;
use std::sync::Arc;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::clustering;
use super::input::Input;
use super::progress::{Steps, blocks};
use crate::analysis::pool::{Job, Pool, Shared, Stopped};
use crate::armada::clustering::{MOST_PROPOSED, Partition};
use crate::armada::factors::calibration::{Calibration, Tally};
use crate::armada::factors::published;
use crate::armada::factors::regression::{Cluster, Statistics};
use crate::armada::hypothesis::Hypothesis;
use crate::stats::corrections::{benjamini_hochberg, bonferroni};
use crate::stats::matrix::{pick, r_squared, slices};
use crate::stats::random::stream;

const PERMUTATION_TASKS: usize = 40;

/// Vectors follow the covariates' order.
pub struct Screening {
    pub partition: Partition,
    /// The number removed from each cluster.
    pub factors: Vec<usize>,
    pub p_values: Vec<f64>,
    /// Those of the FAMT selector, which as published has a test of its own.
    pub famt_p_values: Vec<f64>,
    /// Without the adjustment for factors.
    pub unadjusted_p_values: Vec<f64>,
    pub(super) family_wise: Vec<f64>,
    /// Breaks ties between p-values, the larger first.
    pub(super) strengths: Vec<f64>,
    /// The standardised covariates less their factors.
    pub(super) adjusted: Arc<Array2<f64>>,
    pub(super) merge_heights: Vec<f64>,
}

impl Screening {
    pub fn q_values(&self) -> Vec<f64> {
        benjamini_hochberg(&self.p_values)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Decorrelation {
    hypothesis: Hypothesis,
    as_published: bool,
    seed: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Adjusted {
    rows: Array2<f64>,
    factors: usize,
    /// What the permutations need, and the statistics that they are compared with.
    tested: Option<(Cluster, Vec<Statistics>)>,
}

impl Job for Decorrelation {
    const NAME: &'static str = "rank decorrelation";
    /// A cluster's number and its rows.
    type Task = (usize, Array2<f64>);
    type Output = Adjusted;

    fn run(&self, (index, rows): Self::Task) -> Adjusted {
        let hypothesis = &self.hypothesis;
        if self.as_published {
            let mut rng = stream(self.seed, "factor criterion", index as u64);
            let found = published::decorrelate(hypothesis, &rows, &mut rng);
            return Adjusted {
                rows: found.rows,
                factors: found.factors,
                tested: None,
            };
        }
        let (cluster, labels) = (Cluster::new(hypothesis, &rows), hypothesis.observed());
        let scores = cluster.scores(hypothesis, &labels.contrasts);
        let statistics = cluster.statistics(hypothesis, &labels, &scores);
        Adjusted {
            rows: cluster.adjusted(&labels.contrasts, &scores),
            factors: scores.nrows(),
            tested: Some((cluster, statistics)),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Permutations {
    hypothesis: Hypothesis,
    clusters: Vec<Cluster>,
    calibration: Calibration,
    seed: u32,
}

impl Job for Permutations {
    const NAME: &'static str = "rank permutations";
    /// The numbers of some label sets.
    type Task = Range<usize>;
    type Output = Tally;

    fn run(&self, sets: Range<usize>) -> Tally {
        let mut tally = self.calibration.tally(sets.len());
        for (position, set) in sets.enumerate() {
            let labels = self.hypothesis.label_set(self.seed, set);
            for cluster in &self.clusters {
                let scores = cluster.scores(&self.hypothesis, &labels.contrasts);
                let statistics = cluster.statistics(&self.hypothesis, &labels, &scores);
                self.calibration.count(&mut tally, position, &statistics);
            }
        }
        tally
    }
}

pub(super) async fn run(
    pool: &impl Pool,
    input: &Input<'_>,
    steps: &Steps,
) -> Result<Screening, Stopped> {
    let (hypothesis, rows, seed) = (&input.hypothesis, &input.rows, input.seed);
    let as_published = input.settings.as_published;
    let (merges, partition) = clustering::run(pool, input, steps).await?;

    let job = Shared::new(Decorrelation {
        hypothesis: hypothesis.clone(),
        as_published,
        seed,
    });
    let tasks = partition
        .iter()
        .map(|members| pick(rows, members))
        .enumerate();
    let outputs = pool
        .run(steps.decorrelation.clone(), &job, tasks.collect())
        .await?;
    let mut adjusted = Array2::zeros(rows.dim());
    let mut observed = vec![[0.0; 2]; rows.nrows()];
    let (mut factors, mut clusters) = (Vec::new(), Vec::new());
    for (members, output) in partition.iter().zip(outputs) {
        for (&j, values) in members.iter().zip(output.rows.rows()) {
            adjusted.row_mut(j).assign(&values);
        }
        factors.push(output.factors);
        if let Some((cluster, statistics)) = output.tested {
            members
                .iter()
                .zip(statistics)
                .for_each(|(&j, own)| observed[j] = own);
            clusters.push(cluster);
        }
    }

    let contrasts = hypothesis.observed().contrasts;
    let f_tests = |rows| -> Vec<f64> {
        slices(rows)
            .map(|row| hypothesis.f_test(r_squared(row, &contrasts)))
            .collect()
    };
    let (p_values, family_wise, famt_p_values, unadjusted_p_values);
    if as_published {
        p_values = published::p_values(&hypothesis.outcome, &adjusted);
        family_wise = bonferroni(&p_values);
        famt_p_values = f_tests(&adjusted);
        unadjusted_p_values = published::p_values(&hypothesis.outcome, rows);
    } else {
        let job = Shared::new(Permutations {
            hypothesis: hypothesis.clone(),
            clusters,
            calibration: Calibration::new(&observed),
            seed,
        });
        let tasks = blocks(1..input.settings.permutations + 1, PERMUTATION_TASKS);
        let tallies = pool.run(steps.permutations.clone(), &job, tasks).await?;
        let calibrated = job.job.calibration.finish(&observed, &tallies);
        (p_values, family_wise) = (calibrated.p_values, calibrated.family_wise);
        famt_p_values = p_values.clone();
        unadjusted_p_values = f_tests(rows);
    }
    let strength = |j: usize| match as_published {
        true => -famt_p_values[j],
        false => observed[j][0].min(observed[j][1]),
    };
    let shown = merges
        .iter()
        .rev()
        .take(partition.len().max(MOST_PROPOSED) + 1);
    Ok(Screening {
        merge_heights: shown.map(|merge| merge.height).collect(),
        strengths: (0..rows.nrows()).map(strength).collect(),
        adjusted: Arc::new(adjusted),
        partition,
        factors,
        p_values,
        famt_p_values,
        unadjusted_p_values,
        family_wise,
    })
}
