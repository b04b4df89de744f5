//! The whole document of an analysis: its findings, and the account of who and what was analysed.

use super::document::{Block, Cell, DataTable, Document, Section};
use super::{compare, format, rank};
use crate::analysis::{Findings, Patients, Question, Record, Request, Results};
use crate::stats::design::DesignKind;
use crate::study::{Account, Visit};

/// Without `patients`, as for a saved analysis, the patient-level figures are left out.
pub fn document_of(record: &Record, patients: Option<&Patients>) -> Document {
    let Record {
        request, results, ..
    } = record;
    let (mut document, groups) = match (&results.findings, patients) {
        (Findings::Compare(comparison), _) => {
            let patients = if let Some(Patients::Compare(patients)) = patients {
                Some(patients)
            } else {
                None
            };
            let settings = match &request.question {
                Question::Compare { settings, .. } => settings.clone(),
                Question::Rank { .. } => Default::default(),
            };
            let view = compare::View {
                comparison,
                settings: &settings,
                features: results.features.len(),
                patients,
            };
            (
                view.document(),
                comparison
                    .groups
                    .iter()
                    .map(|group| group.name.clone())
                    .collect(),
            )
        }
        (Findings::Rank(ranking), Some(Patients::Rank(patients))) => {
            (rank::document(ranking, Some(patients)), Vec::new())
        }
        (Findings::Rank(ranking), _) => (rank::document(ranking, None), Vec::new()),
    };
    let account = &results.account;
    document.warnings.clone_from(&account.warnings);
    document.facts = [vec![analysed(results)], account.facts.clone()].concat();
    if !account.excluded.is_empty() {
        document.facts.push(left_out(account));
    }
    if let Some(methods) = document
        .sections
        .iter_mut()
        .find(|section| section.heading == "Methods")
    {
        methods
            .blocks
            .insert(0, Block::Paragraph(preparation(record)));
    }
    let blocks: Vec<_> = [exclusions(account), balance(account, &groups)]
        .into_iter()
        .flatten()
        .map(Block::Table)
        .collect();
    if !blocks.is_empty() {
        let before_methods = document.sections.len().saturating_sub(1);
        document.sections.insert(
            before_methods,
            Section {
                heading: "What was left out or adjusted for".into(),
                folded: true,
                blocks,
            },
        );
    }
    document.settings.extend(request_settings(request));
    document.settings.push((
        "Version".into(),
        format!("cohortdiff {}", record.program_version),
    ));
    document
}

fn analysed(
    Results {
        findings,
        features,
        account,
    }: &Results,
) -> String {
    let patients = match findings {
        Findings::Compare(comparison) if comparison.design == DesignKind::Paired => {
            comparison.groups[0].n
        }
        Findings::Compare(comparison) => comparison.groups.iter().map(|group| group.n).sum(),
        Findings::Rank(ranking) => ranking.subjects,
    };
    format!(
        "{} and {} were analysed{}.",
        format::counted(patients, "patient"),
        format::counted(features.len(), "feature"),
        if account.filled_cells == 0 {
            ", with no missing cell"
        } else {
            ""
        }
    )
}

fn left_out(account: &Account) -> String {
    let names: Vec<_> = account
        .excluded
        .iter()
        .map(|exclusion| format!("“{}”", exclusion.column))
        .collect();
    match names.len() {
        ..=5 => format!("Not used as features: {}.", format::list(&names)),
        many => format!(
            "{} were not used as features.",
            format::counted(many, "column")
        ),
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

/// Without the names of the `groups`, each stratum's total is given.
fn balance(account: &Account, groups: &[String]) -> Option<DataTable> {
    let counts = |counts: &[usize]| {
        if groups.is_empty() {
            vec![counts.iter().sum()]
        } else {
            counts.to_vec()
        }
    };
    let names = if groups.is_empty() {
        &["Patients".into()]
    } else {
        groups
    };
    (!account.balance.is_empty()).then(|| DataTable {
        id: "strata".into(),
        title: "Patients in each stratum".into(),
        caption: "Patients were compared only with others of the same stratum.".into(),
        columns: ["Stratum".into()]
            .into_iter()
            .chain(names.iter().cloned())
            .collect(),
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
