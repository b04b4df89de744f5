//! The confounders of the subjects, and the strata that their levels make.

use super::privacy::Publicity;
use super::selection::Selection;
use crate::study::ordering::times;
use crate::study::problem::column;
use crate::study::sets::{grouped_in_order, is_constant};
use crate::study::{Control, Filter, Note, Omission, Problem, Roles, StratumBalance};
use crate::table::{Column, Kind};

/// A confounder's value for each subject.
pub(super) struct Confounder<'a> {
    pub column: &'a Column,
    pub name: String,
    pub control: Control,
    pub values: Vec<f64>,
}

impl Confounder<'_> {
    pub fn is_number(&self) -> bool {
        self.control == Control::Spline
    }
}

struct Stratum {
    labels: Vec<String>,
    members: Vec<usize>,
}

/// By row: a numeric outcome's own baseline, if it has changed since.
pub(super) fn earlier_outcome<'a>(
    selection: &Selection<'a>,
    roles: &Roles,
) -> Option<Confounder<'a>> {
    let rows = &selection.rows;
    let is_number = rows.classes == 0 && rows.event.is_empty();
    let values = Vec::from_iter(
        rows.baseline
            .iter()
            .map(|row| row.map_or(f64::NAN, |row| rows.outcome[row])),
    );
    let has_changed = |&row: &usize| {
        values
            .get(row)
            .is_some_and(|own| (own - rows.outcome[row]).abs() > 0.0)
    };
    (is_number && rows.kept.iter().any(has_changed)).then_some(Confounder {
        column: column(rows.table, &roles.outcome).ok()?,
        name: format!("{} at the baseline", roles.outcome),
        control: Control::Spline,
        values,
    })
}

/// Leaves out the patients for whom a confounder is not known.
pub(super) fn confounders<'a>(
    selection: &mut Selection<'a>,
    roles: &Roles,
) -> Result<Vec<Confounder<'a>>, Problem> {
    let mut by_row = Vec::from_iter(earlier_outcome(selection, roles));
    if let Some(own) = by_row.first() {
        let known = selection.gather(&own.values, false);
        selection.leave_out(Omission::Empty(own.name.clone()), |at| known[at].is_nan());
    }
    for role in &roles.confounders {
        let column = column(selection.rows.table, &role.column)?;
        let mut values = selection.rows.values_of(&column.name)?.into_owned();
        if column.kind == Kind::Date {
            let dates = Column {
                values,
                ..column.clone()
            };
            values = times(&dates).ok_or_else(|| Problem::UnorderedDates(column.name.clone()))?;
        }
        let confounder = Confounder {
            column,
            name: column.name.clone(),
            control: role.control,
            values,
        };
        let known = selection.gather(&confounder.values, confounder.is_number());
        selection.leave_out(Omission::Empty(column.name.clone()), |at| {
            known[at].is_nan()
        });
        by_row.push(confounder);
    }
    for own in &mut by_row {
        own.values = selection.gather(&own.values, own.is_number());
    }
    Ok(by_row)
}

/// Crosses the confounders that are strata, and leaves out the strata with nothing to compare.
/// Returns the stratum of each subject who remains.
pub(super) fn stratify(
    selection: &mut Selection,
    confounders: &[Confounder],
    classes: usize,
) -> Result<Vec<usize>, Problem> {
    let (outcome, everyone) = (
        selection.outcome(),
        Vec::from_iter(0..selection.subjects.len()),
    );
    let patients = selection.gather(&selection.rows.patient, false);
    let (mut strata, mut levels, mut columns) = (
        vec![Stratum {
            labels: Vec::new(),
            members: everyone.clone(),
        }],
        Vec::new(),
        Vec::new(),
    );
    for Confounder { column, values, .. } in confounders
        .iter()
        .filter(|own| own.control == Control::Strata)
    {
        let sets = grouped_in_order(values, &everyone);
        let labels = Publicity::of(column, values, &patients).labels();
        let label = |subject: usize| {
            let place = sets.partition_point(|set| values[set[0]] < values[subject]);
            let level = labels[place]
                .clone()
                .unwrap_or_else(|| format!("stratum {}", place + 1));
            format!("{}: {level}", column.name)
        };
        strata = strata
            .iter()
            .flat_map(|own| own.divide(values, label))
            .collect();
        let named = |(members, label): (Vec<usize>, Option<String>)| {
            Some((
                Filter {
                    column: column.name.clone(),
                    value: label?,
                },
                members,
            ))
        };
        levels.extend(sets.into_iter().zip(labels).filter_map(named));
        columns.push(column.name.clone());
    }
    if columns.is_empty() {
        return Ok(vec![0; everyone.len()]);
    }
    strata.retain(|stratum| !is_constant(&outcome, &stratum.members));
    if strata.is_empty() && !outcome.is_empty() {
        return Err(Problem::Inseparable(columns));
    }
    let mut stratum_of = vec![None; outcome.len()];
    for (index, stratum) in strata.iter().enumerate() {
        stratum
            .members
            .iter()
            .for_each(|&subject| stratum_of[subject] = Some(index));
    }
    levels.retain(|(_, members)| members.iter().all(|&subject| stratum_of[subject].is_none()));
    let lost = levels.into_iter().map(|(level, _)| level).collect();
    selection.leave_out(Omission::UniformStratum(lost), |at| {
        stratum_of[at].is_none()
    });
    selection.rows.notes.push(Note::Strata {
        columns,
        count: strata.len(),
    });
    selection.balance = strata
        .iter()
        .map(|own| own.balance(&outcome, classes))
        .collect();
    Ok(stratum_of.into_iter().flatten().collect())
}

impl Stratum {
    /// `label` gets a member of each part.
    fn divide(&self, values: &[f64], label: impl Fn(usize) -> String) -> Vec<Self> {
        let part = |members: Vec<usize>| Self {
            labels: [&self.labels[..], &[label(members[0])]].concat(),
            members,
        };
        grouped_in_order(values, &self.members)
            .into_iter()
            .map(part)
            .collect()
    }

    fn balance(&self, outcome: &[f64], classes: usize) -> StratumBalance {
        let mut counts = vec![0; classes.max(1)];
        for &subject in &self.members {
            counts[if classes == 0 {
                0
            } else {
                outcome[subject] as usize
            }] += 1;
        }
        StratumBalance {
            stratum: self.labels.join(", "),
            counts,
        }
    }
}
