//! What links different patients: families, matched sets and sites.

use super::columns::{are_long_codes, could_identify};
use super::evidence::Sets;
use super::names::names_sites;
use super::patients::has_role;
use super::recurring::{Scan, design_columns};
use crate::stats::adjustment::spline;
use crate::stats::design::Design;
use crate::stats::summary::{gather, median};
use crate::stats::univariate::{Scale, test_feature};
use crate::study::cohort::MAX_CODED_LEVELS;
use crate::study::cohort::selection::Selection;
use crate::study::problem::column;
use crate::study::sets::{grouped_in_order, is_constant, level_indicators};
use crate::study::{Answer, Cause, Control, Doubt, Problem, Roles, SetAside, Stated, Topic};
use crate::table::{Column, Kind, Table, distinct, present};

/// The p-values at which a column goes with the outcome: one named as a site, and any other.
const NAMED_LEVEL: f64 = 0.01;
const UNNAMED_LEVEL: f64 = 1e-4;
/// The p-value at which something jumps between the values of a confounder.
const JUMP_LEVEL: f64 = 1e-3;
/// A level of fewer patients has one outcome by chance.
const SIZEABLE: usize = 8;

/// Whether a confounder's own values make it a measurement, and not a code.
pub(super) fn is_measurement(column: &Column, outcome: &Column) -> bool {
    if column.kind != Kind::Number {
        return column.kind == Kind::Date;
    }
    let (values, filled) = (distinct(&column.values), present(&column.values).count());
    let is_few = values.len() <= 10 && values.len() * 4 <= filled;
    let is_numbering = values.len() * 2 <= filled
        && values[0] <= 1.0
        && values.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
    let are_matched = || {
        let sets = Sets::of(&column.values, &Vec::from_iter(0..column.values.len()));
        sets.typical_size() > 1
            && sets.uniformity(&outcome.values)[1] > 4.0
            && outcome.kind != Kind::Number
            || sets.is_regular() && sets.varying(&outcome.values) > 0.9
    };

    let is_code = could_identify(column)
        && (is_numbering || are_long_codes(&values) && values.len() < filled || are_matched());
    !is_few && !is_code
}

/// Recurring whole numbers are codes after all if their counts, the outcome or a feature jump from
/// one to the next, as no curve does. If nothing does, either reading gives the same finding.
pub(super) fn find_codes(table: &Table, stated: &Stated, roles: &mut Roles) -> Result<(), Problem> {
    if roles
        .confounders
        .iter()
        .all(|own| own.control != Control::Spline)
    {
        return Ok(());
    }
    let selection = Selection::of(table, roles)?;
    for role in roles
        .confounders
        .iter_mut()
        .filter(|own| own.control == Control::Spline)
    {
        let own = column(table, &role.column)?;
        let values = selection.gather(&selection.rows.carried(own), false);
        let known = Vec::from_iter((0..values.len()).filter(|&at| !values[at].is_nan()));
        let values = gather(&values, &known);
        let sets = Sets::of(&values, &Vec::from_iter(0..values.len()));
        if !could_identify(own)
            || !(2..=MAX_CODED_LEVELS.min(values.len() / 3)).contains(&sets.len())
        {
            continue;
        }
        let responses = [selection.outcome_scores(), selection.sample_of_features()].concat();
        let mut responses = Vec::from_iter(responses.iter().map(|own| gather(own, &known)));
        responses.retain(|own| !sets.is_smooth(own));
        let curve = Design::independent(values.len()).with_terms(&spline(&values, 5), &[]);
        if are_lumpy(&values)
            || curve.p_of_adding(level_indicators(&values), &responses) < JUMP_LEVEL
        {
            let is_exact = stated
                .strata
                .iter()
                .any(|name| table.position(name) == table.position(&own.name));
            role.control = if is_exact {
                Control::Strata
            } else {
                Control::Indicators
            };
        }
    }
    Ok(())
}

/// Whether the counts of neighbouring whole numbers often differ by more than chance, and by more than
/// a taste for round numbers or a fixed step explains.
fn are_lumpy(values: &[f64]) -> bool {
    let sets = grouped_in_order(values, &Vec::from_iter(0..values.len()));
    let lowest = values[sets[0][0]];
    let share = |from: f64, step: f64| {
        values
            .iter()
            .filter(|&&own| (own - from) % step == 0.0)
            .count() as f64
            / values.len() as f64
    };
    let is_stepped = (2..=30).any(|step| share(lowest, f64::from(step)) == 1.0);
    let count = |value: f64| {
        sets.iter()
            .find(|own| values[own[0]] == value)
            .map_or(0.0, |own| own.len() as f64)
    };
    let jumps = |own: &&Vec<usize>| {
        let (here, next) = (own.len() as f64, count(values[own[0]] + 1.0));
        (here - next) * (here - next) > 6.0 * (here + next) && here.max(next) > 2.0 * here.min(next)
    };
    !is_stepped
        && share(0.0, 2.0) < 0.7
        && share(0.0, 5.0) < 0.35
        && sets.iter().filter(jumps).count() * 4 >= sets.len().max(12)
}

/// The doubts about the patients selected, and the columns to set aside with a warning.
pub(super) fn doubts(
    selection: &Selection,
    stated: &Stated,
    roles: &Roles,
) -> Result<(Vec<Doubt>, Vec<SetAside>), Problem> {
    let (mut doubts, mut warned) = (Vec::new(), Vec::new());
    // Each patient is their own control.
    if roles.is_paired {
        return Ok((doubts, warned));
    }
    let table = selection.rows.table;
    let mut columns = design_columns(table, column(table, &roles.outcome)?);
    let patient = roles.patient.as_ref().or(stated.patient.as_ref());
    let patient = patient.map(|key| column(table, &key.column)).transpose()?;
    columns.retain(|own| {
        !has_role(&own.name, roles)
            && roles
                .event
                .as_ref()
                .is_none_or(|event| event.column != own.name)
            && patient.is_none_or(|patient| patient.name != own.name)
    });
    let rows: Vec<usize> = selection.subjects.iter().map(|rows| rows[0]).collect();
    let scan = Scan {
        table,
        rows: &rows,
        outcome: &selection.rows.outcome,
        columns: &columns,
    };
    let mut found = Vec::new();
    if !stated.independent_rows && roles.family.is_none() {
        found.extend(related(&scan, selection));
    }
    for column in &columns {
        match site(column, selection, roles) {
            _ if found.iter().any(|(name, _)| *name == column.name) => {}
            Some(Site::Inseparable) => warned.push(Cause::Inseparable.against(&column.name, true)),
            Some(Site::Overlapping) => {
                found.push((column.name.clone(), site_doubt(&column.name, roles)))
            }
            None => {}
        }
    }
    let is_in = |names: &[String], name: &String| {
        names
            .iter()
            .any(|own| table.position(own) == table.position(name))
    };
    for (name, doubt) in found {
        if is_in(&stated.ignore, &name) {
            warned.push(Cause::Disregarded.against(&name, false));
        } else if !is_in(&stated.include, &name) {
            doubts.push(doubt);
        }
    }
    Ok((doubts, warned))
}

/// The columns that may hold families or matched sets, each with its doubt.
fn related(scan: &Scan, selection: &Selection) -> Vec<(String, Doubt)> {
    let design = &selection.design;
    let is_respected = |column: &Column| {
        let values = selection.gather(&column.values, false);
        design
            .strata()
            .iter()
            .all(|block| is_constant(&values, block))
    };
    let mut found = scan.find(true, |column| !is_respected(column));
    found.retain(|own| !own.key.is_stem);
    let doubt = |own: super::recurring::Recurrence| {
        let (name, varying) = (own.key.column.clone(), own.sets.varying(scan.outcome));
        let answers = [
            (varying > 0.1).then(|| Answer::Strata(name.clone())),
            (varying < 0.9).then(|| Answer::Family(name.clone())),
            (!own.is_code() && own.column.kind != Kind::Text)
                .then(|| Answer::Feature(name.clone())),
            Some(Answer::LeaveOut(name.clone())),
        ];
        let topic = Topic::Sets {
            column: name.clone(),
            patients: own.sets.rows(),
            sets: own.sets.len(),
        };
        (
            name,
            Doubt {
                topic,
                answers: answers.into_iter().flatten().collect(),
            },
        )
    };
    found.into_iter().map(doubt).collect()
}

enum Site {
    /// It goes with the outcome, but some level has several outcomes.
    Overlapping,
    Inseparable,
}

fn site_doubt(name: &str, roles: &Roles) -> Doubt {
    let answers = [Answer::Strata, Answer::LeaveOut, Answer::Feature];
    Doubt {
        topic: Topic::Site {
            column: name.into(),
            outcome: roles.outcome.clone(),
        },
        answers: answers.map(|answer| answer(name.into())).into(),
    }
}

/// A column is like a site if its name says so, or if it has several levels that recruited one
/// group only, as no symptom does. It is tested within the strata that were stated.
fn site(column: &Column, selection: &Selection, roles: &Roles) -> Option<Site> {
    let is_named = names_sites(column) && could_identify(column);
    if !is_named && (column.kind != Kind::Category || roles.scales.contains(&column.name)) {
        return None;
    }
    let outcome = selection.outcome();
    let values = selection.rows.carried(column);
    let mut codes = selection.gather(&values, false);
    let sets = Sets::of(&codes, &Vec::from_iter(0..outcome.len()));
    if sets.len() < 2 || sets.typical_size() < 3 || sets.rows() * 2 < outcome.len() {
        return None;
    }
    for (code, members) in sets.all.iter().enumerate() {
        members
            .iter()
            .for_each(|&subject| codes[subject] = code as f64);
    }
    let is_uniform = |members: &Vec<usize>| is_constant(&outcome, members);
    if sets.all.iter().all(is_uniform) {
        return is_named.then_some(Site::Inseparable);
    }
    let contrasts: Vec<Vec<bool>> = match roles.coding.classes().len() {
        0 => {
            let scores = selection.coded_outcome().scores().remove(0);
            let middle = median(scores.iter().copied());
            vec![scores.iter().map(|&value| value > middle).collect()]
        }
        classes => (usize::from(classes == 2)..classes)
            .map(|class| outcome.iter().map(|&own| own == class as f64).collect())
            .collect(),
    };
    let uniform = sets
        .all
        .iter()
        .filter(|own| own.len() >= SIZEABLE && is_uniform(own));
    let level = match is_named {
        true => NAMED_LEVEL,
        false if sets.len() >= 3 && uniform.count() >= 2 => UNNAMED_LEVEL,
        false => return None,
    };
    let goes_with = |is_case: &Vec<bool>| {
        let test = test_feature(
            &codes,
            Scale::Nominal(sets.len()),
            is_case,
            &selection.design,
        );
        test.result
            .is_ok_and(|found| found.p_value * (contrasts.len() as f64) < level)
    };
    contrasts.iter().any(goes_with).then_some(Site::Overlapping)
}
