//! What links different patients: families, matched sets and sites.

use super::columns::{are_long_codes, could_identify};
use super::evidence::Sets;
use super::names::names_sites;
use super::patients::has_role;
use super::recurring::{Scan, design_columns};
use crate::stats::summary::median;
use crate::stats::univariate::{Scale, test_feature};
use crate::study::cohort::selection::Selection;
use crate::study::problem::column;
use crate::study::sets::is_constant;
use crate::study::{Answer, Cause, Doubt, Problem, Roles, SetAside, Stated, Topic};
use crate::table::{Column, Kind, distinct, identifies, present};

/// The p-values at which a column goes with the outcome: one named as a site, and any other.
const NAMED_LEVEL: f64 = 0.01;
const UNNAMED_LEVEL: f64 = 1e-4;
/// A level of fewer patients has one outcome by chance.
const SIZEABLE: usize = 8;

/// Whether a confounder is a measurement, and not a code.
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
    let is_named = || names_sites(column) || identifies(&column.name).is_some();
    let is_code = could_identify(column)
        && (is_numbering
            || are_long_codes(&values) && values.len() < filled
            || are_matched()
            || is_named());
    !is_few && !is_code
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
        !has_role(&own.name, roles) && patient.is_none_or(|patient| patient.name != own.name)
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
            let middle = median(outcome.iter().copied());
            vec![outcome.iter().map(|&value| value > middle).collect()]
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
