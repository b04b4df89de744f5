//! Ranking covariates against an outcome by ARMADA, as stages of tasks.

mod result;
mod settings;

pub use result::*;
pub use settings::Settings;

use super::pool::{JobVisitor, Pool, Stopped};
use crate::study::{Outcome, Prepared};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// Shows `visitor` every kind of job that [`run`] hands to a pool.
pub fn visit_jobs(_visitor: &mut impl JobVisitor) {}

pub async fn run(
    _pool: &impl Pool,
    _prepared: &Prepared<Outcome>,
    _settings: &Settings,
    _seed: u32,
) -> Result<(Ranking, Patients), Error> {
    Err(Stopped("Ranking is not available yet.".into()).into())
}
