//! The whole document of an analysis: its findings, and the account of who and what was analysed.

use serde::{Deserialize, Serialize};

use super::document::{Block, Cell, DataTable, Document, Section};
use super::study::{Sentences, flow_table, role_settings};
use super::{caveats, compare, rank};
use crate::analysis::compare::Comparison;
use crate::analysis::{Findings, Patients, Question, Record, Results};
use crate::phrases::{counted, list, quoted, some_of};
use crate::stats::design::DesignKind;
use crate::study::Account;

/// The text for a manuscript. A saved analysis keeps it as it was written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Methods {
    pub paragraphs: Vec<String>,
    pub references: Vec<String>,
}

impl Methods {
    pub fn of(record: &Record) -> Self {
        let (paragraph, references) = match &record.results.findings {
            Findings::Compare(comparison) => view(record, comparison, None).methods(),
            Findings::Rank(ranking) => rank::methods(ranking),
        };
        Self {
            paragraphs: vec![preparation(record), paragraph],
            references,
        }
    }
}

/// Without `patients`, the patient-level figures are left out.
pub fn document_of(record: &Record, patients: Option<&Patients>) -> Document {
    document_with(record, patients, Methods::of(record))
}

pub fn document_with(record: &Record, patients: Option<&Patients>, methods: Methods) -> Document {
    let Record {
        request,
        roles,
        results,
        program_version,
    } = record;
    let mut document = findings(record, patients);
    let design = match &results.findings {
        Findings::Compare(comparison) => comparison.design,
        Findings::Rank(ranking) => ranking.design,
    };
    if design == DesignKind::Stratified {
        let names: Vec<_> = roles
            .confounders
            .iter()
            .map(|own| quoted(&own.column))
            .collect();
        let headline = &mut document.verdict.headline;
        let sentence = headline.trim_end_matches('.');
        *headline = format!("{sentence}, adjusted for {}.", some_of(names));
    }
    document.warnings = caveats::of(results);
    document.facts = facts(results);

    let tables = [
        flow_table(&results.account),
        exclusions(&results.account),
        balance(results),
    ];
    let tables: Vec<_> = tables.into_iter().flatten().map(Block::Table).collect();
    if !tables.is_empty() {
        document
            .sections
            .push(Section::folded("What was left out or adjusted for", tables));
    }
    let paragraphs = methods.paragraphs.into_iter().map(Block::Paragraph);
    let blocks = paragraphs.chain([Block::List(methods.references)]);
    document
        .sections
        .push(Section::folded("Methods", blocks.collect()));

    document
        .settings
        .extend(role_settings(roles, &request.roles));
    document.settings.extend([
        ("Seed".into(), request.seed.to_string()),
        ("Version".into(), format!("cohortdiff {program_version}")),
    ]);
    document
}

fn view<'a>(
    record: &'a Record,
    comparison: &'a Comparison,
    patients: Option<&'a Patients>,
) -> compare::View<'a> {
    compare::View {
        comparison,
        permutations: match &record.request.question {
            Question::Compare { settings, .. } => settings.permutations,
            Question::Rank { settings, .. } => settings.permutations,
        },
        features: record.results.features.len(),
        patients: match patients {
            Some(Patients::Compare(patients)) => Some(patients),
            _ => None,
        },
    }
}

fn findings(record: &Record, patients: Option<&Patients>) -> Document {
    let ranked = match patients {
        Some(Patients::Rank(patients)) => Some(patients),
        _ => None,
    };
    match &record.results.findings {
        Findings::Compare(comparison) => view(record, comparison, patients).document(),
        Findings::Rank(ranking) => rank::document_with(ranking, ranked, &record.results.features),
    }
}

fn facts(results: &Results) -> Vec<String> {
    let account = &results.account;
    let mut facts = vec![analysed(results)];
    if let Findings::Rank(ranking) = &results.findings
        && ranking.covariates.len() != results.features.len()
    {
        facts.push(format!(
            "A category with three or more levels is ranked level by level, which makes {}.",
            counted(ranking.covariates.len(), "feature")
        ));
    }
    facts.extend(Sentences::of(account).facts);
    facts.extend((!account.excluded.is_empty()).then(|| left_out(account)));
    facts
}

fn analysed(results: &Results) -> String {
    let patients = match &results.findings {
        Findings::Compare(comparison) if comparison.design == DesignKind::Paired => {
            comparison.groups[0].n
        }
        Findings::Compare(comparison) => comparison.groups.iter().map(|group| group.n).sum(),
        Findings::Rank(ranking) => ranking.subjects,
    };
    let complete = match results.account.filled_cells {
        0 => ", with no missing cell",
        _ => "",
    };
    format!(
        "{} and {} were analysed{complete}.",
        counted(patients, "patient"),
        counted(results.features.len(), "feature"),
    )
}

fn left_out(account: &Account) -> String {
    let names: Vec<_> = account
        .excluded
        .iter()
        .map(|exclusion| format!("“{}”", exclusion.column))
        .collect();
    match names.len() {
        ..=5 => format!("Not used as features: {}.", list(&names)),
        many => format!("{} were not used as features.", counted(many, "column")),
    }
}

fn preparation(record: &Record) -> String {
    let account = &record.results.account;
    let mut sentences = vec![format!(
        "Data were analysed with cohortdiff {} (random seed {}).",
        record.program_version, record.request.seed
    )];
    sentences.extend(Sentences::of(account).methods);
    if account.filled_cells > 0 {
        sentences
            .push("The imputation (Little, J Bus Econ Stat 1988;6:287-296) was made once.".into());
    }
    sentences.join(" ")
}

fn exclusions(account: &Account) -> Option<DataTable> {
    (!account.excluded.is_empty()).then(|| DataTable {
        id: "excluded-columns".into(),
        title: "Columns left out".into(),
        caption: "Columns of the table that were not used as features.".into(),
        columns: vec!["Column".into(), "Reason".into()],
        rows: account
            .excluded
            .iter()
            .map(|left| {
                vec![
                    Cell::Text(left.column.clone()),
                    Cell::Text(left.cause.to_string()),
                ]
            })
            .collect(),
        per_patient: false,
    })
}

/// A comparison's strata are counted by group, and a ranking's in total.
fn balance(
    Results {
        findings, account, ..
    }: &Results,
) -> Option<DataTable> {
    let names = match findings {
        Findings::Compare(found) => found.groups.iter().map(|g| g.name.clone()).collect(),
        Findings::Rank(_) => vec!["Patients".into()],
    };
    let counts = |counts: &[usize]| match findings {
        Findings::Compare(_) => counts.to_vec(),
        Findings::Rank(_) => vec![counts.iter().sum()],
    };
    (!account.balance.is_empty()).then(|| DataTable {
        id: "strata".into(),
        title: "Patients in each stratum".into(),
        caption: "Patients were compared only with others of the same stratum.".into(),
        columns: [vec!["Stratum".into()], names].concat(),
        rows: (account.balance.iter())
            .map(|stratum| {
                [Cell::Text(stratum.stratum.clone())]
                    .into_iter()
                    .chain(counts(&stratum.counts).into_iter().map(Cell::Count))
                    .collect()
            })
            .collect(),
        per_patient: false,
    })
}
