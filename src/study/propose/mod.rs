//! Filling in the roles that the user left open. This is the only place that guesses.
//!
//! A guess stands unconfirmed only if the table's structure leaves no other reading, or if a wrong
//! one could not change the finding. Anything else is a [`Doubt`]. Structure is the evidence, and a
//! name only breaks a tie.

mod evidence;
mod names;

mod columns;

mod outcome;
mod recurring;

mod patients;
mod suggest;
mod visits;

mod confounders;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use outcome::outcome_levels;
pub use suggest::{group_columns, outcome_columns};
pub use visits::{Occasion, Visits};

use super::cohort::key::{patient_codes, visit_column};
use super::cohort::privacy::Publicity;
use super::cohort::select;
use super::ordering::steps;
use super::problem::{column, locate};
use super::sets::grouped;
use super::{Aim, Cause, ConfounderRole, Control, Doubt, Filter, Problem, Roles, Stated, Take};
use crate::table::{Column, Kind, Table};
use columns::{by_nature, could_identify, numbers_patients};

/// With more columns of long whole numbers than this, they are counts or intensities.
const MOST_IDENTIFIERS: usize = 5;

#[derive(Clone, Debug)]
pub struct Proposal {
    /// Not to be analysed while there are doubts.
    pub roles: Roles,
    /// Answering these may raise others: a visit is asked for once the patients are known.
    pub doubts: Vec<Doubt>,
    pub visits: Option<Visits>,
}

pub fn propose(table: &Table, aim: &Aim, stated: &Stated) -> Result<Proposal, Problem> {
    let mut roles = stated_roles(table, aim, stated)?;
    if let Some(doubt) = patients::propose(table, stated, &mut roles)? {
        // Until the patients are known, no visit can be chosen and every row counts.
        roles.visit.clear();
        set_aside(table, stated, &role_columns(&roles, None), &mut roles)?;
        return Ok(Proposal {
            roles,
            doubts: vec![doubt],
            visits: None,
        });
    }
    let (visits, mut doubts) = visits::propose(table, aim, stated, &mut roles)?;
    let codes = match &roles.patient {
        Some(key) => patient_codes(table, key)?,
        None => (0..table.rows()).map(|row| row as f64).collect(),
    };
    refuse_personal_filters(table, &roles, &codes)?;

    let mut causes = role_columns(&roles, visits.as_ref());
    causes.extend(
        numbered_patients(table, &codes)
            .filter(|(name, _)| !causes.contains_key(name))
            .collect::<Vec<_>>(),
    );
    set_aside(table, stated, &causes, &mut roles)?;
    if doubts.is_empty() {
        let warned;
        (doubts, warned) = confounders::doubts(&select(table, &roles)?, stated, &roles)?;
        if !warned.is_empty() {
            causes.extend(
                warned
                    .into_iter()
                    .map(|own| (own.column, (own.cause, own.restorable))),
            );
            set_aside(table, stated, &causes, &mut roles)?;
        }
    }
    Ok(Proposal {
        roles,
        doubts,
        visits,
    })
}

/// What the user said, in the table's own spelling.
fn stated_roles(table: &Table, aim: &Aim, stated: &Stated) -> Result<Roles, Problem> {
    let outcome = column(table, aim.column())?;
    let other = |name: &String| match column(table, name)? {
        own if own.name == outcome.name => Err(Problem::OutcomeTwice(own.name.clone())),
        own => Ok(own),
    };
    let filter = |filter: &Filter| {
        let column = column(table, &filter.column)?;
        let value = column.value_of(&filter.value);
        Ok(Filter {
            column: column.name.clone(),
            value: value.map_or(filter.value.clone(), |value| column.label(value)),
        })
    };
    let mut confounders = BTreeMap::new();
    let as_codes = [
        (&stated.adjust, Control::Indicators),
        (&stated.strata, Control::Strata),
    ];
    for (name, as_code) in as_codes
        .iter()
        .flat_map(|&(names, control)| names.iter().map(move |name| (name, control)))
    {
        let column = other(name)?;
        let control = if confounders::is_measurement(column, outcome) {
            Control::Spline
        } else {
            as_code
        };
        confounders.insert(
            locate(table, name)?,
            ConfounderRole {
                column: column.name.clone(),
                control,
            },
        );
    }
    let is_scale = |column: &&Column| {
        column.kind == Kind::Category && column.levels.len() > 2 && steps(column).is_some()
    };
    Ok(Roles {
        family: stated
            .family
            .as_ref()
            .map(other)
            .transpose()?
            .map(|own| own.name.clone()),
        only: stated.only.iter().map(filter).collect::<Result<_, _>>()?,
        visit: stated.visit.iter().map(filter).collect::<Result<_, _>>()?,
        take: stated.take.unwrap_or(Take::FIRST),
        confounders: confounders.into_values().collect(),
        scales: table
            .columns()
            .iter()
            .filter(is_scale)
            .map(|own| own.name.clone())
            .collect(),
        ..Roles::plain(outcome.name.clone(), outcome::coding(table, aim)?)
    })
}

/// A filter's value is printed and saved, so it must not be a patient's name or number.
fn refuse_personal_filters(table: &Table, roles: &Roles, patients: &[f64]) -> Result<(), Problem> {
    let only = roles.only.iter().map(|filter| (filter, None));
    let visit = roles
        .visit
        .iter()
        .map(|filter| (filter, roles.patient.as_ref()));
    for (filter, key) in only.chain(visit) {
        let column = &*visit_column(table, key, &filter.column)?;
        let is_label = column.kind != Kind::Number
            || by_nature(column).is_some()
            || roles.naming_column() == Some(&column.name);
        let is_scale = roles.scales.contains(&column.name);
        if is_label && !is_scale && Publicity::of(column, &column.values, patients).is_personal() {
            return Err(Problem::NamesPatients(column.name.clone()));
        }
    }
    Ok(())
}

/// For each column, why it is no feature and whether the user may overrule that.
type Causes = BTreeMap<String, (Cause, bool)>;

fn role_columns(roles: &Roles, visits: Option<&Visits>) -> Causes {
    let mut causes = Causes::new();
    let mut add =
        |name: &String, cause: Cause, restorable| causes.insert(name.clone(), (cause, restorable));
    for name in visits
        .iter()
        .flat_map(|own| &own.occasions)
        .map(|own| &own.column)
    {
        add(name, Cause::Visit, true);
    }
    for filter in &roles.visit {
        add(&filter.column, Cause::Visit, true);
    }
    // A column that is restricted to several levels can still differ between the groups.
    for filter in roles.only.iter().filter(|own| {
        roles
            .only
            .iter()
            .filter(|other| other.column == own.column)
            .count()
            == 1
    }) {
        add(&filter.column, Cause::Restriction, false);
    }
    if let Some(name) = roles.naming_column() {
        add(name, Cause::Patient, roles.patient.is_none());
    }
    if let Some(name) = &roles.family {
        add(name, Cause::Family, false);
    }
    for ConfounderRole { column, control } in &roles.confounders {
        add(
            column,
            if *control == Control::Strata {
                Cause::Stratum
            } else {
                Cause::Confounder
            },
            false,
        );
    }
    causes
}

/// The numeric columns that give each patient a number of their own, whatever they are called.
fn numbered_patients(
    table: &Table,
    codes: &[f64],
) -> impl Iterator<Item = (String, (Cause, bool))> {
    let patients = grouped(codes, &Vec::from_iter(0..table.rows()));
    let is_whole = |column: &&Column| column.kind == Kind::Number && could_identify(column);
    let is_long = |column: &&Column| column.values.iter().any(|&value| value >= 1e5);
    let are_counts = table
        .columns()
        .iter()
        .filter(is_long)
        .filter(is_whole)
        .nth(MOST_IDENTIFIERS)
        .is_some()
        || table.columns().len() > 10 * table.rows();
    let numbers = move |column: &&Column| {
        let own = |rows: &Vec<usize>| {
            rows.iter()
                .map(|&row| column.values[row])
                .fold(f64::NAN, f64::min)
        };
        !are_counts && numbers_patients(&column.name, &Vec::from_iter(patients.iter().map(own)))
    };
    let found = table.columns().iter().filter(is_whole).filter(numbers);
    found.map(|column| (column.name.clone(), (Cause::Identifier, true)))
}

fn set_aside(
    table: &Table,
    stated: &Stated,
    causes: &Causes,
    roles: &mut Roles,
) -> Result<(), Problem> {
    let places = BTreeMap::from_iter(table.columns().iter().map(|column| &column.name).zip(0..));
    let place = |name: &String| {
        places
            .get(name)
            .map_or_else(|| locate(table, name), |&at| Ok(at))
    };
    let all = |names: &Vec<String>| {
        names
            .iter()
            .map(place)
            .collect::<Result<BTreeSet<usize>, _>>()
    };
    let (ignored, included) = (all(&stated.ignore)?, all(&stated.include)?);
    let chosen = stated.features.as_ref().map(all).transpose()?;
    (roles.set_aside, roles.restored) = Default::default();
    for (index, column) in table.columns().iter().enumerate() {
        let name = &column.name;
        let is_chosen =
            included.contains(&index) || chosen.as_ref().is_none_or(|own| own.contains(&index));
        let (cause, restorable) = match (causes.get(name).cloned(), by_nature(column)) {
            _ if *name == roles.outcome => continue,
            (Some((cause, false)), _) => (cause, false),
            _ if ignored.contains(&index) => (Cause::Ignored, false),
            (_, Some(firm @ (_, false))) => firm,
            (role, nature) if included.contains(&index) => {
                roles
                    .restored
                    .push((name.clone(), nature.or(role).map(|(cause, _)| cause)));
                continue;
            }
            (Some(cause @ (Cause::Visit | Cause::Inseparable, _)), _)
            | (_, Some(cause))
            | (Some(cause), _) => cause,
            (None, None) if is_chosen => continue,
            (None, None) => (Cause::NotChosen, false),
        };
        roles.set_aside.push(cause.against(name, restorable));
    }
    Ok(())
}
