//! The design that allows for the confounders: their strata, and the terms of their model.

use super::balance;
use super::selection::Selection;
use super::strata::{Confounder, confounders, earlier_outcome, stratify};
use crate::stats::adjustment::spline;
use crate::stats::design::Design;
use crate::stats::outcome::Outcome;
use crate::stats::ranks::sort_by_number;
use crate::study::sets::level_indicators;
use crate::study::{Control, Note, Problem, Roles};
use crate::table::distinct;

/// The fewest patients for each term, beyond one for each stratum; and the fewest events.
const PER_TERM: usize = 5;
const EVENTS_PER_TERM: usize = 3;
/// With less of a group left by the confounders, it hardly overlaps with the others.
const LEAST_UNEXPLAINED: f64 = 0.2;
/// The p-values at which the outcome, or any feature, shows that a number needs a curve.
const CURVE_LEVELS: [f64; 2] = [0.05, 0.1];

pub(super) fn allow_for_confounders(
    selection: &mut Selection,
    roles: &Roles,
) -> Result<(), Problem> {
    if roles.confounders.is_empty() && earlier_outcome(selection, roles).is_none() {
        return Ok(());
    } else if roles.is_paired {
        selection.rows.notes.push(Note::StrataUnused);
        return Ok(());
    }
    let known = confounders(selection, roles)?;
    let stratum_of = stratify(selection, &known, selection.rows.classes)?;
    selection.design = Design::stratified(&stratum_of);
    if stratum_of.is_empty() {
        return Ok(());
    }
    // The strata may have lost some of the patients.
    let mut modelled = confounders(selection, roles)?;
    selection.confounders = modelled
        .iter()
        .flat_map(|own| balance::of(own, selection))
        .collect();
    modelled.retain(|own| own.control != Control::Strata);
    if !modelled.is_empty() {
        adjust(selection, &modelled)?;
    }
    Ok(())
}

/// Whether enough of the outcome is left, once the design has explained its part, to test anything.
pub fn can_separate(design: &Design, outcome: &Outcome) -> bool {
    let least = match outcome {
        Outcome::Classes(_) => LEAST_UNEXPLAINED,
        _ => LEAST_UNEXPLAINED / 4.0,
    };
    outcome
        .scores()
        .iter()
        .all(|score| score.iter().all(|&own| own == 0.0) || design.unexplained(score) >= least)
}

/// Adds a model of the `confounders` to the selection's strata.
fn adjust(selection: &mut Selection, confounders: &[Confounder]) -> Result<(), Problem> {
    let columns = Vec::from_iter(confounders.iter().map(|own| own.name.clone()));
    let (outcome, patients) = (selection.coded_outcome(), selection.subjects.len());
    let mut room = selection.design.dimensions() / PER_TERM;
    if let Outcome::Survival(fates) = &outcome {
        room = room.min(fates.iter().filter(|fate| fate.is_event).count() / EVENTS_PER_TERM);
    }
    let straight = |own: &Confounder| match own.is_number() {
        true => spline(&own.values, 2),
        false => level_indicators(&own.values),
    };
    let terms = Vec::from_iter(confounders.iter().flat_map(straight));
    let Some(spare) = room.checked_sub(terms.len()) else {
        return Err(Problem::TooManyConfounders { columns, patients });
    };
    let scores = selection.outcome_scores();
    let lines = selection.design.with_terms(&terms, &scores);

    // What a curve misses counts for more in a larger study.
    let knots = 3 + usize::from(patients >= 100) + usize::from(patients >= 300);
    let bends =
        |own: &Confounder| spline(&own.values, knots.min(distinct(&own.values).len())).split_off(1);
    // Every term costs power. A curve that neither side shows cannot confound much (Belloni,
    // Chernozhukov and Hansen, 2014).
    let sides = [
        scores[usize::from(selection.rows.classes == 2)..].to_vec(),
        selection.sample_of_features(),
    ];
    let need = |own: &Confounder| {
        let [of_outcome, of_features] =
            [0, 1].map(|side| lines.p_of_adding(bends(own), &sides[side]) / CURVE_LEVELS[side]);
        of_outcome.min(of_features)
    };
    let mut curved = Vec::from_iter(
        confounders
            .iter()
            .filter(|own| own.is_number())
            .map(|own| (need(own), own)),
    );
    curved.retain(|&(need, _)| need < 1.0);
    sort_by_number(&mut curved, |&(need, _)| need);
    curved.truncate(spare / (knots - 2));

    selection.design = lines.with_terms(
        &Vec::from_iter(curved.iter().flat_map(|(_, own)| bends(own))),
        &scores,
    );
    if !can_separate(&selection.design, &outcome) {
        return Err(Problem::NoOverlap(columns));
    }
    let numbers = confounders
        .iter()
        .filter(|own| own.is_number())
        .map(|own| own.name.clone());
    let (curved, straight) =
        numbers.partition(|name| curved.iter().any(|(_, own)| own.name == *name));
    selection.rows.notes.push(Note::Modelled {
        columns,
        straight,
        curved,
        knots,
    });
    Ok(())
}
