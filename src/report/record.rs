//! The whole document of an analysis: its findings, and the account of who and what was analysed.

use super::document::{Block, Cell, DataTable, Document, Section};
use super::{compare, rank};
use crate::analysis::{Findings, Patients, Question, Record, Request, Results};
use crate::phrases::{counted, list, quoted, some_of};
use crate::stats::design::DesignKind;
use crate::study::{Account, Visit};

/// Without `patients`, as for a saved analysis, the patient-level figures are left out.
pub fn document_of(record: &Record, patients: Option<&Patients>) -> Document {
    let Record {
        request,
        results,
        program_version,
    } = record;
    let mut document = findings(record, patients);
    let design = match &results.findings {
        Findings::Compare(comparison) => comparison.design,
        Findings::Rank(ranking) => ranking.design,
    };
    if design == DesignKind::Stratified {
        let names: Vec<_> = request.roles.strata.iter().map(|s| quoted(s)).collect();
        let headline = &mut document.verdict.headline;
        let sentence = headline.trim_end_matches('.');
        *headline = format!("{sentence}, adjusted for {}.", some_of(names));
    }
    document.warnings.clone_from(&results.account.warnings);
    document.facts = facts(results);

    let mut methods = document
        .sections
        .pop()
        .expect("findings end with their methods");
    methods
        .blocks
        .insert(0, Block::Paragraph(preparation(record)));
    let tables = [exclusions(&results.account), balance(results)];
    let tables: Vec<_> = tables.into_iter().flatten().map(Block::Table).collect();
    if !tables.is_empty() {
        document
            .sections
            .push(Section::folded("What was left out or adjusted for", tables));
    }
    document.sections.push(methods);

    document.settings.extend(request_settings(request));
    document
        .settings
        .push(("Version".into(), format!("cohortdiff {program_version}")));
    document
}

fn findings(
    Record {
        request, results, ..
    }: &Record,
    patients: Option<&Patients>,
) -> Document {
    let (compared, ranked) = match patients {
        Some(Patients::Compare(patients)) => (Some(patients), None),
        Some(Patients::Rank(patients)) => (None, Some(patients)),
        None => (None, None),
    };
    let settings = match &request.question {
        Question::Compare { settings, .. } => settings,
        Question::Rank { .. } => &Default::default(),
    };
    match &results.findings {
        Findings::Compare(comparison) => compare::View {
            comparison,
            settings,
            features: results.features.len(),
            patients: compared,
        }
        .document(),
        Findings::Rank(ranking) => rank::document_with(ranking, ranked, &results.features),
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
    facts.extend_from_slice(&account.facts);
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
    sentences.extend(account.facts.iter().cloned());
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
                    Cell::Text(left.reason.clone()),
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

fn request_settings(Request { roles, seed, .. }: &Request) -> Vec<(String, String)> {
    let names = |names: &[String]| (!names.is_empty()).then(|| names.join(", "));
    let visit = match &roles.visit {
        Visit::First => None,
        Visit::Number(number) => Some(format!("number {number}")),
        Visit::Where { column, value } => Some(format!("{column} = {value}")),
        Visit::Average => Some("averaged".into()),
    };
    let settings = [
        ("Patient column", roles.subject.clone()),
        (
            "Rows",
            roles
                .independent_rows
                .then(|| "declared to be different patients".into()),
        ),
        ("Visit", visit),
        ("Strata", names(&roles.strata)),
        ("Restored columns", names(&roles.include)),
        ("Seed", Some(seed.to_string())),
    ];
    settings
        .into_iter()
        .filter_map(|(name, value)| Some((name.into(), value?)))
        .collect()
}
