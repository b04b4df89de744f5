//! The terms of the model that adjusts for confounders.

use super::strata::Confounder;
use crate::stats::adjustment::spline;
use crate::stats::design::Design;
use crate::stats::outcome::Outcome;
use crate::stats::ranks::NormalScores;
use crate::study::{Note, Problem};
use crate::table::distinct;

/// The fewest patients for each term, beyond one for each stratum.
const PER_TERM: usize = 5;
/// With less of the outcome left by the confounders, the groups hardly overlap.
const LEAST_UNEXPLAINED: f64 = 0.2;

/// The design that adjusts for the `confounders` within each subject's stratum, and what was done.
pub(super) fn adjust(
    confounders: &[&Confounder],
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
