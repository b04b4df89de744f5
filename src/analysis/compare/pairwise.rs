//! After several groups together, each two of them by the primary test.

use super::significance::{Statistics, calibrate};
use super::{Pair, Settings};
use crate::analysis::pool::{Pool, Shared, Step, Stopped};
use crate::stats::corrections::holm;
use crate::stats::outcome::{Outcome, pair_of, pairs};
use crate::study::{Study, can_separate};

pub async fn run(
    pool: &impl Pool,
    step: &Step,
    study: &Study,
    codes: &[usize],
    settings: &Settings,
    seed: u32,
) -> Result<Vec<Pair>, Stopped> {
    let names = &study.labels.classes;
    let settings = Settings {
        tests: Vec::new(),
        ..settings.clone()
    };
    let (mut found, count) = (Vec::new(), pairs(names.len()).count() as f64);
    for pair in pairs(names.len()) {
        let (kept, codes) = pair_of(pair, codes);
        let mut p_value = None;
        if let Some(Study {
            design,
            outcome,
            matrix,
            ..
        }) = study.among(&kept, Outcome::Classes(codes.clone()), seed)
            && design.dimensions() > 1
            && can_separate(&design, &outcome)
        {
            let centred = design.centred(&matrix);
            let statistics =
                Statistics::new(&centred, &design, &codes, &settings, seed).shared_by(names.len());
            let step = step.part(found.len() as f64 / count, (found.len() + 1) as f64 / count);
            let tests = calibrate(pool, &step, &Shared::new(statistics), &settings, drop).await?;
            p_value = tests.of(settings.primary).map(|test| test.p_value);
        }
        found.push(Pair {
            groups: pair.map(|group| names[group].clone()),
            p_value,
            holm: None,
        });
    }
    let corrected = holm(&Vec::from_iter(
        found.iter().filter_map(|pair| pair.p_value),
    ));
    for (pair, holm) in found
        .iter_mut()
        .filter(|pair| pair.p_value.is_some())
        .zip(corrected)
    {
        pair.holm = Some(holm);
    }
    Ok(found)
}
