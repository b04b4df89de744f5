//! Column roles, design checks and the prepared matrix.

mod caveats;
mod choices;
mod conditions;
mod impute;
mod plan;
mod prepared;
mod screen;
mod sets;
mod strata;
mod subjects;
mod suggest;
mod survey;
mod target;
mod timeline;
mod visits;

pub use choices::*;
pub use plan::*;
pub use prepared::*;
pub use sets::sets_of;
pub use suggest::*;

use ndarray::Array2;

use crate::stats::outcome::Outcome;
use crate::table::Table;
use survey::Survey;
use target::Target;

/// What [`prepare_comparison`] would use, without filling any cell.
pub fn plan_comparison(table: &Table, choice: &GroupChoice, roles: &Roles) -> Plan {
    let mut plan = Plan::default();
    plan.problem = Target::groups(table, choice, &mut plan)
        .and_then(|target| survey(table, target, roles, &mut plan))
        .err();
    plan
}

/// What [`prepare_ranking`] would use, without filling any cell.
pub fn plan_ranking(table: &Table, choice: &OutcomeChoice, roles: &Roles) -> Plan {
    let mut plan = Plan::default();
    plan.problem = Target::outcome(table, choice, &mut plan)
        .and_then(|target| survey(table, target, roles, &mut plan))
        .err();
    plan
}

pub fn prepare_comparison(
    table: &Table,
    choice: &GroupChoice,
    roles: &Roles,
    seed: u32,
) -> Result<Study, StudyError> {
    let mut plan = Plan::default();
    let survey = survey(
        table,
        Target::groups(table, choice, &mut plan)?,
        roles,
        &mut plan,
    )?;
    Ok(prepare(table, survey, plan.account, seed))
}

pub fn prepare_ranking(
    table: &Table,
    choice: &OutcomeChoice,
    roles: &Roles,
    seed: u32,
) -> Result<Study, StudyError> {
    let mut plan = Plan::default();
    let survey = survey(
        table,
        Target::outcome(table, choice, &mut plan)?,
        roles,
        &mut plan,
    )?;
    Ok(prepare(table, survey, plan.account, seed))
}

fn survey(
    table: &Table,
    target: Target,
    roles: &Roles,
    plan: &mut Plan,
) -> Result<Survey, StudyError> {
    let survey = survey::survey(table, target, roles, plan)?;
    caveats::add(table, &survey, &mut plan.account);
    Ok(survey)
}

fn prepare(table: &Table, survey: Survey, account: Account, seed: u32) -> Study {
    let outcome = match survey.target.classes.is_empty() {
        true => Outcome::Number(survey.outcome.clone()),
        false => Outcome::Classes(survey.outcome.iter().map(|&class| class as usize).collect()),
    };
    let labels = OutcomeLabels {
        column: table.columns()[survey.target.column].name.clone(),
        classes: survey.target.classes.clone(),
        before_split: survey.before_split.clone(),
    };
    let Survey {
        features,
        design,
        cohort,
        subject_column,
        ..
    } = survey;
    let mut filled: Vec<Vec<f64>> = features
        .iter()
        .map(|feature| feature.observed.clone())
        .collect();
    impute::impute(&mut filled, &design, seed);
    let (coded, cells) = code(&features, filled);
    let name = |rows: &Vec<usize>| {
        let identifier = subject_column
            .map(|column| table.text(rows[0], column))
            .filter(|text| !text.is_empty());
        identifier.map_or_else(|| table.row_label(rows[0]), String::from)
    };
    Study {
        outcome,
        labels,
        matrix: Array2::from_shape_vec((coded.len(), design.subjects()), cells)
            .expect("one value per subject"),
        subject_names: cohort.subjects.iter().map(name).collect(),
        design,
        features,
        coded,
        account,
    }
}

/// The matrix's rows, and their cells one row after another.
fn code(features: &[Feature], filled: Vec<Vec<f64>>) -> (Vec<CodedColumn>, Vec<f64>) {
    let mut coded = Vec::new();
    let mut cells = Vec::with_capacity(filled.iter().map(Vec::len).sum());
    for (index, (feature, values)) in features.iter().zip(filled).enumerate() {
        let Some(levels) = &feature.levels else {
            coded.push(CodedColumn {
                name: feature.name.clone(),
                feature: index,
            });
            cells.extend(values);
            continue;
        };
        // One indicator says all there is about two levels.
        for (code, level) in levels
            .iter()
            .enumerate()
            .skip(usize::from(levels.len() == 2))
        {
            coded.push(CodedColumn {
                name: format!("{} = {level}", feature.name),
                feature: index,
            });
            cells.extend(values.iter().map(|&value| f64::from(value == code as f64)));
        }
    }
    (coded, cells)
}
