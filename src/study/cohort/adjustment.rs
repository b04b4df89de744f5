//! The design that allows for the confounders: their strata, and the terms of their model.

use super::selection::Selection;
use super::strata::{Confounder, confounders, stratify};
use crate::stats::adjustment::spline;
use crate::stats::design::Design;
use crate::stats::outcome::Outcome;
use crate::stats::ranks::NormalScores;
use crate::study::{Control, Note, Problem, Roles};
use crate::table::distinct;

/// The fewest patients for each term, beyond one for each stratum.
const PER_TERM: usize = 5;
/// With less of the outcome left by the confounders, the groups hardly overlap.
const LEAST_UNEXPLAINED: f64 = 0.2;

pub(super) fn allow_for_confounders(
    selection: &mut Selection,
    roles: &Roles,
) -> Result<(), Problem> {
    if roles.confounders.is_empty() {
        return Ok(());
    } else if roles.is_paired {
        selection.rows.notes.push(Note::StrataUnused);
        return Ok(());
    }
    let known = confounders(selection, roles)?;
    let stratum_of = stratify(selection, &known, roles.coding.classes().len())?;
    selection.design = Design::stratified(&stratum_of);
    // The strata may have lost some of the patients.
    let mut modelled = confounders(selection, roles)?;
    modelled.retain(|own| own.control != Control::Strata);
    if !modelled.is_empty() && !stratum_of.is_empty() {
        let note;
        (selection.design, note) = adjust(&modelled, &stratum_of, &selection.coded_outcome())?;
        selection.rows.notes.push(note);
    }
    Ok(())
}

/// The design that adjusts for the `confounders` within each subject's stratum, and what was done.
fn adjust(
    confounders: &[Confounder],
    stratum_of: &[usize],
    outcome: &Outcome,
) -> Result<(Design, Note), Problem> {
    let columns = Vec::from_iter(confounders.iter().map(|own| own.column.name.clone()));
    let patients = stratum_of.len();
    let room = Design::stratified(stratum_of).dimensions() / PER_TERM;
    // What a curve misses counts for more in a larger study.
    let most_knots = 3 + usize::from(patients >= 100) + usize::from(patients >= 300);
    let terms = |knots: usize| Vec::from_iter(confounders.iter().flat_map(|own| terms(own, knots)));
    let mut models = (2..=most_knots).rev().map(|knots| (knots, terms(knots)));
    let Some((knots, terms)) = models.find(|(_, terms)| terms.len() <= room) else {
        return Err(Problem::TooManyConfounders { columns, patients });
    };
    let scores = match outcome {
        Outcome::Classes(_) => outcome.scores(),
        Outcome::Number(values) => vec![NormalScores::new(patients).of(values)],
    };
    let design = Design::adjusted(stratum_of, &terms, &scores);
    let least = if let Outcome::Number(_) = outcome {
        LEAST_UNEXPLAINED / 4.0
    } else {
        LEAST_UNEXPLAINED
    };
    if design
        .adjustment()
        .is_some_and(|own| own.unexplained() < least)
    {
        return Err(Problem::NoOverlap(columns));
    }
    let has_curves = knots > 2 && confounders.iter().any(|own| own.is_number());
    Ok((
        design,
        Note::Modelled {
            columns,
            knots: has_curves.then_some(knots),
        },
    ))
}

fn terms(confounder: &Confounder, knots: usize) -> Vec<Vec<f64>> {
    let values = &confounder.values;
    let levels = distinct(values);
    if confounder.is_number() {
        return spline(values, knots.min(levels.len()));
    }
    let indicator = |&level: &f64| {
        values
            .iter()
            .map(|&value| f64::from(value == level))
            .collect()
    };
    levels.iter().skip(1).map(indicator).collect()
}
