//! Deciding who and what is analysed. A plan and a prepared matrix both come from here, so they
//! cannot disagree.

use std::collections::BTreeSet;

use super::screen::{Objection, Screen, by_nature, firm, restorable};
use super::subjects::{self, Evidence, Subject};
use super::target::{MIN_GROUP, Target, locate};
use super::timeline::times;
use super::visits::{Cohort, Visits};
use super::{Exclusion, Feature, Level, Plan, Roles, SetAside, StudyError, strata};
use crate::phrases::{counted, quoted, some_of};
use crate::stats::design::Design;
use crate::table::{Column, Kind, Table, distinct, few_distinct};

/// The fewest subjects for a continuous outcome.
const MIN_SUBJECTS: usize = 2 * MIN_GROUP;

pub(super) struct Survey {
    pub target: Target,
    pub cohort: Cohort,
    pub subject_column: Option<usize>,
    pub design: Design,
    /// For each subject, a class or a number.
    pub outcome: Vec<f64>,
    pub before_split: Option<Vec<f64>>,
    pub features: Vec<Feature>,
    /// The features, the outcome and the columns of the design.
    pub used_columns: Vec<usize>,
}

/// [`Roles`] with its names found in the table.
struct Columns {
    ignored: BTreeSet<usize>,
    included: BTreeSet<usize>,
    strata: Vec<usize>,
    subject: Option<Subject>,
}

impl Columns {
    fn find(
        table: &Table,
        target: &Target,
        roles: &Roles,
        rows: &[usize],
    ) -> Result<Self, StudyError> {
        let all = |names: &[String]| {
            names
                .iter()
                .map(|name| locate(table, name))
                .collect::<Result<BTreeSet<_>, _>>()
        };
        let strata = Vec::from_iter(all(&roles.strata)?);
        let subject = match &roles.subject {
            _ if roles.independent_rows => None,
            Some(name) => Some(Subject {
                column: locate(table, name)?,
                evidence: Evidence::Stated,
            }),
            // Matched sets that the user has made the strata are not patients.
            None => subjects::detect(table, target, rows).filter(|subject| {
                subject.evidence == Evidence::Name || !strata.contains(&subject.column)
            }),
        };
        if strata.contains(&target.column)
            || subject.is_some_and(|subject| subject.column == target.column)
        {
            let name = quoted(&table.columns()[target.column].name);
            return Err(StudyError::new(format!(
                "{name} holds the groups or the outcome, so it cannot also be a stratum or identify the patients. Choose another column."
            )));
        }
        Ok(Self {
            ignored: all(&roles.ignore)?,
            included: all(&roles.include)?,
            strata,
            subject,
        })
    }

    fn objection(&self, index: usize, column: &Column) -> Option<Objection> {
        if self.ignored.contains(&index) {
            firm("left out by you")
        } else if self.strata.contains(&index) {
            firm("used for the strata")
        } else if self
            .subject
            .is_some_and(|subject| subject.column == index && subject.evidence != Evidence::Name)
        {
            firm("identifies the patient")
        } else {
            self.unless_restored(index, by_nature(column))
        }
    }

    fn unless_restored(&self, index: usize, objection: Option<Objection>) -> Option<Objection> {
        objection.filter(|objection| !(objection.restorable && self.included.contains(&index)))
    }
}

/// Fills in `plan` as it goes, so that a failure leaves what is known.
pub(super) fn survey(
    table: &Table,
    target: Target,
    roles: &Roles,
    plan: &mut Plan,
) -> Result<Survey, StudyError> {
    let outcome_column = &table.columns()[target.column];
    let name = quoted(&outcome_column.name);
    let mut rows = Vec::from_iter(0..table.rows());
    leave_out(
        &mut rows,
        &mut plan.account.facts,
        &format!("{name} is empty"),
        |row| outcome_column.values[row].is_nan(),
    );
    leave_out(
        &mut rows,
        &mut plan.account.facts,
        &format!("they have another level of {name}"),
        |row| target.values[row].is_nan(),
    );

    let columns = Columns::find(table, &target, roles, &rows)?;
    let others = table
        .columns()
        .iter()
        .enumerate()
        .filter(|&(index, _)| index != target.column);
    let verdicts: Vec<(usize, Option<Objection>)> = others
        .map(|(index, column)| (index, columns.objection(index, column)))
        .collect();
    let candidates: Vec<&Column> = verdicts
        .iter()
        .filter(|(_, objection)| objection.is_none())
        .map(|&(index, _)| &table.columns()[index])
        .collect();
    if !candidates.is_empty() {
        leave_out(
            &mut rows,
            &mut plan.account.warnings,
            "every feature is missing",
            |row| candidates.iter().all(|column| column.values[row].is_nan()),
        );
    }

    let mut cohort = Visits {
        table,
        target: &target,
        subject: columns.subject,
        visit: &roles.visit,
    }
    .choose(rows, plan)?;
    check_sizes(&target, &cohort, plan)?;
    let design = design(table, &columns.strata, &target, &mut cohort, plan)?;
    plan.design = Some(design.kind());
    let outcome = check_sizes(&target, &cohort, plan)?;
    let mut survey = Survey {
        before_split: target
            .is_split
            .then(|| cohort.gather(&outcome_column.values, true)),
        used_columns: columns
            .strata
            .iter()
            .copied()
            .chain([target.column])
            .collect(),
        subject_column: columns.subject.map(|subject| subject.column),
        features: Vec::new(),
        target,
        cohort,
        design,
        outcome,
    };
    survey.choose_features(table, &columns, verdicts, plan)?;
    Ok(survey)
}

fn leave_out(
    rows: &mut Vec<usize>,
    sentences: &mut Vec<String>,
    why: &str,
    is_out: impl Fn(usize) -> bool,
) {
    let before = rows.len();
    rows.retain(|&row| !is_out(row));
    if rows.len() < before {
        sentences.push(format!(
            "Left out because {why}: {}.",
            counted(before - rows.len(), "row")
        ));
    }
}

fn design(
    table: &Table,
    strata: &[usize],
    target: &Target,
    cohort: &mut Cohort,
    plan: &mut Plan,
) -> Result<Design, StudyError> {
    let subjects = cohort.subjects.len();
    if cohort.is_paired {
        if !strata.is_empty() {
            plan.account.warnings.push("The strata were not used. Pairs already remove whatever stays the same within a patient, but not what changes.".into());
        }
        return Ok(Design::paired(
            &(0..subjects).map(|subject| subject / 2).collect::<Vec<_>>(),
        ));
    }
    if strata.is_empty() {
        return Ok(Design::independent(subjects));
    }
    let strata: Vec<&Column> = strata
        .iter()
        .map(|&index| &table.columns()[index])
        .collect();
    cohort.subjects.retain(|rows| {
        strata
            .iter()
            .all(|column| rows.iter().all(|&row| !column.values[row].is_nan()))
    });
    if cohort.subjects.len() < subjects {
        plan.account.warnings.push(format!(
            "Left out because their stratum is not known: {}.",
            counted(subjects - cohort.subjects.len(), "patient")
        ));
        check_sizes(target, cohort, plan)?;
    }
    strata::stratify(&strata, target, cohort, &mut plan.account)
}

/// Returns the subjects' outcome if there are enough of them.
fn check_sizes(target: &Target, cohort: &Cohort, plan: &mut Plan) -> Result<Vec<f64>, StudyError> {
    let outcome = cohort.gather(&target.values, target.classes.is_empty());
    let level = |(name, class): (&String, u8)| Level {
        name: name.clone(),
        count: outcome
            .iter()
            .filter(|&&value| value == f64::from(class))
            .count(),
    };
    plan.groups = target.classes.iter().zip(0..).map(level).collect();
    plan.subjects = outcome.len();
    let message = if let Some(Level { name, count }) =
        plan.groups.iter().find(|group| group.count < MIN_GROUP)
    {
        format!(
            "The group {} is too small to test: it has {}, and needs at least {MIN_GROUP}. Add patients, or choose other groups.",
            quoted(name),
            counted(*count, "patient")
        )
    } else if outcome.len() < MIN_SUBJECTS {
        format!(
            "Only {} can be used, and at least {MIN_SUBJECTS} are needed. Add patients, or choose another outcome.",
            counted(outcome.len(), "patient")
        )
    } else if few_distinct(&outcome, 1).is_some() {
        "Every patient has the same outcome. Choose another column.".into()
    } else {
        return Ok(outcome);
    };
    let context: Vec<&str> = plan
        .account
        .facts
        .iter()
        .chain(&plan.account.warnings)
        .map(String::as_str)
        .collect();
    Err(StudyError::new(
        [&[message.as_str()], &context[..]].concat().join(" "),
    ))
}

impl Survey {
    fn choose_features(
        &mut self,
        table: &Table,
        columns: &Columns,
        verdicts: Vec<(usize, Option<Objection>)>,
        plan: &mut Plan,
    ) -> Result<(), StudyError> {
        let (name, classes) = (
            &table.columns()[self.target.column].name,
            &self.target.classes,
        );
        let numbers = if classes.is_empty() {
            Some(&self.outcome)
        } else {
            self.before_split.as_ref()
        };
        let screen = Screen::new(
            name,
            &self.design,
            classes,
            &self.outcome,
            numbers.map(Vec::as_slice),
        );
        let (mut separating, mut restored) = (Vec::new(), Vec::new());
        for (index, objection) in verdicts {
            let column = &table.columns()[index];
            let as_visit = || {
                restorable("tells a patient's visits apart")
                    .filter(|_| self.cohort.visit_columns.contains(&index))
            };
            let judged = objection
                .or_else(|| columns.unless_restored(index, as_visit()))
                .map_or_else(|| Ok(feature(column, &self.cohort)), Err);
            let judged = judged.and_then(|feature| {
                let objection = screen.objection(&feature.observed, feature.levels.is_some());
                columns
                    .unless_restored(index, objection)
                    .map_or(Ok(feature), Err)
            });
            match judged {
                Err(Objection { reason, restorable }) => {
                    plan.account.excluded.push(Exclusion {
                        column: column.name.clone(),
                        reason: reason.clone(),
                    });
                    plan.set_aside.push(SetAside {
                        column: column.name.clone(),
                        reason,
                        restorable,
                    });
                }
                Ok(feature) => {
                    let is_category = feature.levels.is_some();
                    if columns.included.contains(&index) {
                        let overruled = by_nature(column)
                            .or_else(|| screen.objection(&feature.observed, is_category));
                        restored.extend(overruled.map(|objection| {
                            format!("{} ({})", quoted(&column.name), objection.reason)
                        }));
                    }
                    if screen.separates(&feature.observed, is_category) {
                        separating.push(quoted(&column.name));
                    }
                    plan.features.push(column.name.clone());
                    self.used_columns.push(index);
                    self.features.push(feature);
                }
            }
        }
        if !restored.is_empty() {
            plan.account.warnings.push(format!(
                "Kept at your request, though normally set aside: {}.",
                some_of(restored)
            ));
        }
        if !separating.is_empty() {
            let features = some_of(separating);
            plan.account.warnings.push(format!("The groups are told apart perfectly, or nearly, by {features} alone. Leave out any feature that was used to define the groups."));
        }
        if self.features.is_empty() {
            Err(no_feature(&plan.set_aside))
        } else {
            Ok(())
        }
    }
}

fn no_feature(set_aside: &[SetAside]) -> StudyError {
    if set_aside.is_empty() {
        return StudyError::new(
            "There is no usable feature, because the table has no other column. Add columns of measurements.",
        );
    }
    let reasons = some_of(
        set_aside
            .iter()
            .map(|aside| format!("{} ({})", quoted(&aside.column), aside.reason)),
    );
    let error = StudyError::new(format!(
        "There is no usable feature. Every other column was set aside: {reasons}. Add columns of measurements, or restore one."
    ));
    if set_aside.iter().any(|aside| aside.restorable) {
        error.remedy("--include COL")
    } else {
        error
    }
}

/// A category keeps only the levels that its subjects have.
fn feature(column: &Column, cohort: &Cohort) -> Feature {
    let name = column.name.clone();
    if matches!(column.kind, Kind::Number | Kind::Date)
        && let Some((numbers, _)) = times(column)
    {
        return Feature {
            name,
            observed: cohort.gather(&numbers, true),
            levels: None,
        };
    }
    let codes = cohort.gather(&column.values, false);
    let used = distinct(&codes);
    let recode = |&code: &f64| {
        if code.is_nan() {
            code
        } else {
            used.partition_point(|&other| other < code) as f64
        }
    };
    // Restored free text could name a patient in the report.
    let is_private = by_nature(column).is_some();
    let label = |(&code, place): (&f64, usize)| {
        if is_private {
            format!("level {place}")
        } else {
            column.label(code)
        }
    };
    Feature {
        name,
        observed: codes.iter().map(recode).collect(),
        levels: Some(used.iter().zip(1..).map(label).collect()),
    }
}
