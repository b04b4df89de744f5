//! The test of each feature alone, and the corrections for having made many.

use serde::{Deserialize, Serialize};

use super::FeatureRow;
use crate::analysis::pool::{Job, Pool, Shared, Step, Stopped};
use crate::stats::corrections::{benjamini_hochberg, bonferroni, holm};
use crate::stats::design::Design;
use crate::stats::univariate::{FeatureTest, Scale, test_feature};
use crate::study::Feature;

/// Observed values in one task.
const TASK_VALUES: usize = 100_000;

#[derive(Serialize, Deserialize)]
pub struct PerFeature {
    pub design: Design,
    pub is_case: Vec<bool>,
}

impl Job for PerFeature {
    const NAME: &'static str = "tests of single features";
    /// Each feature's observed values, and what they are.
    type Task = Vec<(Vec<f64>, Scale)>;
    type Output = Vec<FeatureTest>;

    fn run(&self, features: Self::Task) -> Self::Output {
        features
            .iter()
            .map(|(observed, scale)| test_feature(observed, *scale, &self.is_case, &self.design))
            .collect()
    }
}

pub async fn test_each(
    pool: &impl Pool,
    step: Step,
    job: PerFeature,
    features: &[Feature],
) -> Result<Vec<FeatureRow>, Stopped> {
    let task = |features: &[Feature]| {
        features
            .iter()
            .map(|f| (f.observed.clone(), f.scale))
            .collect()
    };
    let tasks = features
        .chunks(TASK_VALUES.div_ceil(job.is_case.len()))
        .map(task)
        .collect();
    let tests: Vec<_> = pool
        .run(step, &Shared::new(job), tasks)
        .await?
        .into_iter()
        .flatten()
        .collect();

    // A feature that cannot be tested takes no part in the others' corrections.
    let p_value = |test: &FeatureTest| test.result.as_ref().ok().map(|finding| finding.p_value);
    let tested: Vec<_> = tests.iter().filter_map(p_value).collect();
    let mut corrected =
        [bonferroni, holm, benjamini_hochberg].map(|correct| correct(&tested).into_iter());
    let row = |(feature, mut details): (&Feature, FeatureTest)| {
        let blur = feature.blur();
        for group in &mut details.groups {
            group.quartiles = group.quartiles.map(|quartiles| quartiles.map(blur));
        }
        let p_value = p_value(&details);
        let [bonferroni, holm, bh] = corrected
            .each_mut()
            .map(|values| p_value.and_then(|_| values.next()));
        FeatureRow {
            feature: feature.name.clone(),
            p_value,
            bonferroni,
            holm,
            bh,
            levels: feature.levels.clone(),
            details,
        }
    };
    Ok(features.iter().zip(tests).map(row).collect())
}
