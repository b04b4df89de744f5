//! Column roles, design checks and the prepared matrix.

mod choices;
mod plan;
mod prepared;

pub use choices::*;
pub use plan::*;
pub use prepared::*;

use crate::stats::design::Design;
use crate::table::{Kind, Table};

/// Columns that could hold the groups, best guess first.
pub fn group_columns(table: &Table) -> Vec<String> {
    let columns = table.columns().iter();
    columns
        .filter(|c| c.kind == Kind::Category)
        .map(|c| c.name.clone())
        .collect()
}

/// Columns that could be the outcome, best guess first.
pub fn outcome_columns(table: &Table) -> Vec<String> {
    table.columns().iter().map(|c| c.name.clone()).collect()
}

pub fn plan_comparison(table: &Table, choice: &GroupChoice, roles: &Roles) -> Plan {
    let choice = OutcomeChoice {
        column: choice.column.clone(),
        ..Default::default()
    };
    plan_ranking(table, &choice, roles)
}

pub fn plan_ranking(table: &Table, choice: &OutcomeChoice, roles: &Roles) -> Plan {
    match prepare_ranking(table, choice, roles, 0) {
        Err(problem) => Plan {
            problem: Some(problem),
            ..Plan::default()
        },
        Ok(p) => Plan {
            subjects: table.rows(),
            features: p.features.into_iter().map(|f| f.name).collect(),
            ..Plan::default()
        },
    }
}

pub fn prepare_comparison(
    table: &Table,
    choice: &GroupChoice,
    roles: &Roles,
    seed: u32,
) -> Result<Prepared<Groups>, StudyError> {
    let column = choice.column.clone();
    let p = prepare_ranking(
        table,
        &OutcomeChoice {
            column: column.clone(),
            ..Default::default()
        },
        roles,
        seed,
    )?;
    let OutcomeValues::Classes { levels, codes } = p.outcome.values else {
        return Err(StudyError::new("The group column must have two levels."));
    };
    let names = levels
        .try_into()
        .map_err(|_| StudyError::new("The group column must have two levels."))?;
    let outcome = Groups {
        column,
        names,
        is_case: codes.iter().map(|&c| c == 0).collect(),
    };
    Ok(Prepared {
        outcome,
        design: p.design,
        features: p.features,
        matrix: p.matrix,
        coded: p.coded,
        subject_names: p.subject_names,
        account: p.account,
    })
}

pub fn prepare_ranking(
    table: &Table,
    choice: &OutcomeChoice,
    roles: &Roles,
    _seed: u32,
) -> Result<Prepared<Outcome>, StudyError> {
    let y = table
        .columns()
        .iter()
        .find(|c| c.name == choice.column)
        .ok_or_else(|| StudyError::new("No such column."))?;
    let values = match y.kind {
        Kind::Number => OutcomeValues::Continuous(y.values.clone()),
        _ => OutcomeValues::Classes {
            levels: y.levels.clone(),
            codes: y.values.iter().map(|&v| v as usize).collect(),
        },
    };
    let features: Vec<_> = table
        .columns()
        .iter()
        .filter(|c| c.kind == Kind::Number && c.name != y.name && !roles.ignore.contains(&c.name))
        .map(|c| Feature {
            name: c.name.clone(),
            observed: c.values.clone(),
            levels: None,
        })
        .collect();
    Ok(Prepared {
        outcome: Outcome {
            column: y.name.clone(),
            values,
            before_split: None,
        },
        design: Design::independent(table.rows()),
        matrix: ndarray::Array2::from_shape_fn((features.len(), table.rows()), |(f, s)| {
            features[f].observed[s]
        }),
        coded: features
            .iter()
            .enumerate()
            .map(|(feature, f)| CodedColumn {
                name: f.name.clone(),
                feature,
            })
            .collect(),
        features,
        subject_names: (0..table.rows()).map(|row| table.row_label(row)).collect(),
        account: Account::default(),
    })
}
