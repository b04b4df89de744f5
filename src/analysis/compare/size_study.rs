//! The paper's population-size study: how often each test is significant as the larger group
//! shrinks.

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use super::per_feature::{PerFeature, test_each};
use super::significance::{Statistics, calibrate};
use super::{FeatureRow, Settings, SizeStep, Test};
use crate::analysis::pool::{Job, Pool, Serial, Shared, Step, Stopped};
use crate::stats::design::{Design, DesignKind};
use crate::stats::random::{shuffle, stream};

use crate::stats::calibration::LEVEL;
use crate::study::{Feature, Study};

const PERCENTS_KEPT: [usize; 7] = [95, 85, 75, 65, 55, 45, 35];
const DRAWS: usize = 12;
pub const PERMUTATIONS: usize = 99;

#[derive(Serialize, Deserialize)]
pub struct SizeStudy {
    matrix: Array2<f64>,
    features: Vec<Feature>,
    design: Design,
    is_case: Vec<bool>,
    seed: u32,
}

impl SizeStudy {
    /// What is always kept, and what is drawn from: the larger group's subjects, or whole pairs.
    fn units(&self) -> (Vec<usize>, Vec<Vec<usize>>) {
        if self.design.kind() == DesignKind::Paired {
            return (Vec::new(), self.design.blocks().to_vec());
        }
        let smaller = crate::tsauc::smaller_group(&self.is_case);
        let larger =
            (0..self.is_case.len()).filter(|subject| smaller.binary_search(subject).is_err());
        let larger = larger.map(|subject| vec![subject]).collect();
        (smaller, larger)
    }

    fn units_kept(&self, percent: usize) -> usize {
        ((self.units().1.len() * percent + 50) / 100).max(2)
    }

    async fn significant(&self, kept: &[usize], seed: u32) -> Result<[bool; 4], Stopped> {
        let design = self.design.subset(kept);
        let codes = Vec::from_iter(
            kept.iter()
                .map(|&subject| usize::from(!self.is_case[subject])),
        );
        let centred = design.centred(&self.matrix.select(Axis(1), kept));
        let settings = Settings {
            tests: vec![Test::Tsauc, Test::Mmd],
            primary: Test::Tsauc,
            permutations: PERMUTATIONS,
            ..Settings::default()
        };
        let statistics = Shared::new(Statistics::new(&centred, &design, &codes, &settings, seed));
        let found = calibrate(&Serial, &Step::whole(""), &statistics, &settings, drop).await?;

        let features = Vec::from_iter(self.features.iter().map(|own| own.subset(kept)));
        let rows = test_each(
            &Serial,
            Step::whole(""),
            PerFeature { design, codes },
            &features,
        )
        .await?;
        let any = |corrected: fn(&FeatureRow) -> Option<f64>| {
            rows.iter().filter_map(corrected).any(|p| p <= LEVEL)
        };
        let whole = |test| found.of(test).is_some_and(|result| result.is_significant());
        Ok([
            whole(Test::Tsauc),
            whole(Test::Mmd),
            any(|row| row.bonferroni),
            any(|row| row.bh),
        ])
    }
}

impl Job for SizeStudy {
    const NAME: &'static str = "size study";
    /// The percentage kept, and the number of the draw.
    type Task = (usize, usize);
    type Output = [bool; 4];

    fn run(&self, (percent, draw): Self::Task) -> Self::Output {
        let mut rng = stream(self.seed, "size study", (percent * DRAWS + draw) as u64);
        let (mut kept, mut units) = self.units();
        shuffle(&mut rng, &mut units);
        kept.extend(units.into_iter().take(self.units_kept(percent)).flatten());
        kept.sort_unstable();
        let seed = rand::RngExt::random(&mut rng);
        pollster::block_on(self.significant(&kept, seed)).expect("the serial pool never stops")
    }
}

pub async fn run(
    pool: &impl Pool,
    step: Step,
    study: &Study,
    is_case: &[bool],
    seed: u32,
) -> Result<Vec<SizeStep>, Stopped> {
    let study = Shared::new(SizeStudy {
        matrix: study.matrix.clone(),
        features: study.features.clone(),
        design: study.design.clone(),
        is_case: is_case.to_vec(),
        seed,
    });
    // Draw by draw, so that the work per task does not drift and the time left is honest.
    let tasks = (0..DRAWS)
        .flat_map(|draw| PERCENTS_KEPT.map(|percent| (percent, draw)))
        .collect();
    let outcomes = pool.run(step, &study, tasks).await?;
    let summary = |(index, percent_kept)| {
        let draws = || outcomes.iter().skip(index).step_by(PERCENTS_KEPT.len());
        let [tsauc, mmd, bonferroni, bh] =
            std::array::from_fn(|test| draws().filter(|outcome| outcome[test]).count());
        SizeStep {
            percent_kept,
            kept: study.job.units_kept(percent_kept),
            draws: DRAWS,
            tsauc,
            mmd,
            bonferroni,
            bh,
        }
    };
    Ok(PERCENTS_KEPT.into_iter().enumerate().map(summary).collect())
}
