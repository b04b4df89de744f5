//! A request, its stages of tasks, and the result.

pub mod compare;
pub mod pool;
pub mod rank;
pub mod saved;
pub mod sway;

use serde::{Deserialize, Serialize};

use self::pool::{JobVisitor, Pool};
use crate::study::{self, Account, GroupChoice, OutcomeChoice, Roles, Study, StudyError};
use crate::table::{ReadOptions, Table};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Everything but the data that decides a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub reading: ReadOptions,
    pub roles: Roles,
    pub seed: u32,
    pub question: Question,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Compare {
        groups: GroupChoice,
        settings: compare::Settings,
    },
    Rank {
        outcome: OutcomeChoice,
        settings: rank::Settings,
    },
}

/// A finished analysis.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub record: Record,
    pub patients: Patients,
}

/// The results with what made them. It holds no patient's values, so it can be saved and shared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub program_version: String,
    pub request: Request,
    pub results: Results,
}

/// What `--json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    #[serde(flatten)]
    pub findings: Findings,
    pub features: Vec<String>,
    /// Its warnings include the findings' own.
    #[serde(flatten)]
    pub account: Account,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "analysis", rename_all = "snake_case")]
pub enum Findings {
    Compare(Box<compare::Comparison>),
    Rank(Box<rank::Ranking>),
}

/// What only the patient-level figures and tables need. It is never saved.
#[derive(Clone, Debug)]
pub enum Patients {
    Compare(compare::Patients),
    Rank(rank::Patients),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Study(#[from] StudyError),
    #[error(transparent)]
    Compare(#[from] compare::Error),
    #[error(transparent)]
    Rank(#[from] rank::Error),
}

/// Shows `visitor` every kind of job that [`run`] hands to a pool.
pub fn visit_jobs(visitor: &mut impl JobVisitor) {
    compare::visit_jobs(visitor);
    rank::visit_jobs(visitor);
    sway::visit_jobs(visitor);
}

/// Answers the request's question from a table that was read with the request's options.
pub async fn run(pool: &impl Pool, table: &Table, request: &Request) -> Result<Analysis, Error> {
    let Request { roles, seed, .. } = request;
    let (results, patients) = match &request.question {
        Question::Compare { groups, settings } => {
            let study = study::prepare_comparison(table, groups, roles, *seed)?;
            let (found, patients) = compare::run(pool, &study, settings, *seed).await?;
            let warnings = found.warnings();
            (
                Results::new(Findings::Compare(found.into()), warnings, study),
                Patients::Compare(patients),
            )
        }
        Question::Rank { outcome, settings } => {
            let study = study::prepare_ranking(table, outcome, roles, *seed)?;
            let (found, patients) = rank::run(pool, &study, settings, *seed).await?;
            let warnings = found.warnings();
            (
                Results::new(Findings::Rank(found.into()), warnings, study),
                Patients::Rank(patients),
            )
        }
    };
    Ok(Analysis {
        record: Record {
            program_version: VERSION.into(),
            request: request.clone(),
            results,
        },
        patients,
    })
}

impl Results {
    fn new(findings: Findings, warnings: Vec<String>, study: Study) -> Self {
        let Study {
            features,
            mut account,
            ..
        } = study;
        account.warnings.extend(warnings);
        Self {
            findings,
            features: features.into_iter().map(|feature| feature.name).collect(),
            account,
        }
    }
}
