//! Each covariate's effect in its own units, crude and adjusted, from its observed values.

use serde::{Deserialize, Serialize};

use super::describe::Effect;
use crate::analysis::pool::{Job, Pool, Shared, Step, Stopped};
use crate::stats::design::{Design, DesignKind};
use crate::stats::outcome::{Outcome, members_of, pair_of};
use crate::stats::summary::gather;
use crate::stats::univariate::regression::{hazard_ratio, linear};
use crate::stats::univariate::{Contrast, Measure, test_feature};
use crate::study::{Feature, Study};

/// Observed values in one task.
const TASK_VALUES: usize = 50_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Estimates {
    outcome: Outcome,
    design: Design,
}

impl Job for Estimates {
    const NAME: &'static str = "rank estimates";
    /// Each covariate, with the two classes to compare if there are any.
    type Task = Vec<(Feature, [usize; 2])>;
    type Output = Vec<Contrast>;

    fn run(&self, covariates: Self::Task) -> Self::Output {
        covariates
            .iter()
            .map(|(covariate, pair)| self.of(covariate, *pair))
            .collect()
    }
}

impl Estimates {
    fn of(&self, covariate: &Feature, pair: [usize; 2]) -> Contrast {
        let (values, design) = covariate.alone(&self.design, &self.outcome);
        let fit = |design: &Design| match &self.outcome {
            Outcome::Survival(fates) => hazard_ratio(&values, fates, design),
            Outcome::Number(numbers) => linear(
                numbers,
                std::slice::from_ref(&values),
                design,
                Measure::Slope,
            ),
            Outcome::Classes(_) => None,
        };
        if let Outcome::Classes(codes) = &self.outcome {
            let (kept, codes) = pair_of(pair, codes);
            let design = if kept.len() < values.len() {
                &design.subset(&kept)
            } else {
                &*design
            };
            return test_feature(
                &gather(&values, &kept),
                covariate.scale,
                &members_of(0, &codes),
                design,
            )
            .against_last()[0];
        }
        let crude = (design.kind() == DesignKind::Stratified)
            .then(|| fit(&Design::independent(values.len())));
        Contrast {
            effect: fit(&design).and_then(|own| own.effect),
            crude: crude.flatten().and_then(|own| own.effect),
        }
    }
}

pub(super) async fn run(
    pool: &impl Pool,
    step: Step,
    study: &Study,
    effects: &[Effect],
) -> Result<Vec<Contrast>, Stopped> {
    let size = TASK_VALUES.div_ceil(study.design.subjects());
    let mut covariates = effects
        .iter()
        .enumerate()
        .map(|(row, own)| (study.observed(row), own.compared));
    let tasks = (0..effects.len().div_ceil(size)).map(|_| covariates.by_ref().take(size).collect());
    let job = Shared::new(Estimates {
        outcome: study.outcome.clone(),
        design: study.design.clone(),
    });
    Ok(pool.run(step, &job, tasks.collect()).await?.concat())
}
