//! What the reader of a result must be told about the patients and features behind it.

use std::collections::BTreeSet;

use super::survey::Survey;
use super::{Account, Feature};
use crate::phrases::{counted, list, quoted, some_of};
use crate::stats::contingency::{chi_squared, fisher};
use crate::stats::rank_tests::{kruskal_wallis, mann_whitney};
use crate::table::{Bound, Table, few_distinct, present};

const LEVEL: f64 = 0.05;
/// The cells with only a limit are stated one by one for this many columns, and then in total.
const LIMITS_STATED: usize = 30;

pub(super) fn add(table: &Table, survey: &Survey, account: &mut Account) {
    let used: BTreeSet<&String> = survey
        .used_columns
        .iter()
        .map(|&column| &table.columns()[column].name)
        .collect();
    let notices = table.warnings().iter().filter(|notice| {
        notice.columns.is_empty() || notice.columns.iter().any(|name| used.contains(name))
    });
    account
        .warnings
        .extend(notices.filter_map(|notice| notice.warning.clone()));

    account.facts.extend(limits(table, survey));

    let gaps = |feature: &Feature| feature.observed.len() - present(&feature.observed).count();
    let incomplete: Vec<&Feature> = survey
        .features
        .iter()
        .filter(|feature| gaps(feature) > 0)
        .collect();
    account.filled_cells = incomplete.iter().map(|feature| gaps(feature)).sum();
    if !incomplete.is_empty() {
        let (cells, features) = (
            counted(account.filled_cells, "missing cell"),
            counted(incomplete.len(), "feature"),
        );
        account.facts.push(format!("Predictive mean matching, which does not look at the outcome, filled in {cells} in {features}."));
        account
            .warnings
            .extend(unequal_missingness(table, survey, &incomplete));
    }
    account.warnings.extend(copied_rows(survey));
}

/// What the analysed cells such as `<0.5` were taken as.
fn limits(table: &Table, survey: &Survey) -> Option<String> {
    let mut is_used = vec![false; table.rows()];
    for &row in survey.cohort.subjects.iter().flatten() {
        is_used[row] = true;
    }
    let (mut parts, mut columns, mut further_cells) = (Vec::new(), 0, 0);
    for &index in &survey.used_columns {
        let column = &table.columns()[index];
        let used = column.limits.iter().filter(|&&(row, _)| is_used[row]);
        columns += usize::from(used.clone().next().is_some());
        if columns > LIMITS_STATED {
            further_cells += used.count();
            continue;
        }
        for (side, word) in [(Bound::Below, "below"), (Bound::Above, "above")] {
            let mut cells = used.clone().filter(|&&(_, bound)| bound == side);
            if let Some(&(row, _)) = cells.next() {
                let rounded: f64 = format!("{:.4e}", column.values[row]).parse().ok()?;
                parts.push(format!(
                    "{rounded} for {} {word} a limit in {}",
                    counted(1 + cells.count(), "cell"),
                    quoted(&column.name)
                ));
            }
        }
    }
    if further_cells > 0 {
        parts.push(format!(
            "likewise for {} in {}",
            counted(further_cells, "cell"),
            counted(columns - LIMITS_STATED, "other feature")
        ));
    }
    (columns > 0).then(|| format!("Cells that gave only a limit, such as a detection limit, were given one value beyond those measured: {}.", list(&parts)))
}

/// Tests each feature, with Bonferroni's correction, and each subject's number of missing cells.
fn unequal_missingness(table: &Table, survey: &Survey, incomplete: &[&Feature]) -> Option<String> {
    let (outcome, classes) = (&survey.outcome, survey.target.classes.len());
    let p_value = |is_missing: &[bool]| {
        if classes == 0 {
            return mann_whitney(outcome, is_missing).map_or(1.0, |test| test.p_two_sided());
        }
        let mut counts = vec![[0, 0]; classes];
        is_missing
            .iter()
            .zip(outcome)
            .for_each(|(&missing, &class)| counts[class as usize][usize::from(missing)] += 1);
        (classes == 2)
            .then(|| fisher(&counts))
            .flatten()
            .unwrap_or_else(|| chi_squared(&counts))
    };
    let mut totals = vec![0.0; outcome.len()];
    let mut unequal = Vec::new();
    for feature in incomplete {
        let is_missing: Vec<bool> = feature
            .observed
            .iter()
            .map(|value| value.is_nan())
            .collect();
        totals
            .iter_mut()
            .zip(&is_missing)
            .for_each(|(total, &missing)| *total += f64::from(missing));
        if p_value(&is_missing) * (incomplete.len() as f64) < LEVEL / 2.0 {
            unequal.push(quoted(&feature.name));
        }
    }
    let codes: Vec<usize> = outcome.iter().map(|&class| class as usize).collect();
    let differs_overall =
        classes > 0 && kruskal_wallis(&totals, &codes).is_some_and(|p| p < LEVEL / 2.0);
    if unequal.is_empty() && !differs_overall {
        return None;
    }
    let share = |(class, name): (usize, &String)| {
        let own: Vec<f64> = totals
            .iter()
            .zip(&codes)
            .filter(|&(_, &code)| code == class)
            .map(|(&total, _)| total)
            .collect();
        format!(
            "{:.1}% for {}",
            100.0 * own.iter().sum::<f64>() / (own.len() * survey.features.len()) as f64,
            quoted(name)
        )
    };
    let shares = if classes == 0 {
        String::new()
    } else {
        format!(
            " ({})",
            some_of(survey.target.classes.iter().enumerate().map(share))
        )
    };
    let features = if unequal.is_empty() {
        String::new()
    } else {
        format!(", most clearly in {}", some_of(unequal))
    };
    Some(format!(
        "The share of missing cells differs with {}{shares}{features}. That is a finding of its own, and filling the cells may hide a real difference.",
        quoted(&table.columns()[survey.target.column].name)
    ))
}

/// Rows that agree on many measurements were probably entered twice.
fn copied_rows(survey: &Survey) -> Option<String> {
    let subjects = survey.outcome.len();
    let is_varied = |feature: &&Feature| {
        few_distinct(&feature.observed, (subjects / 3).clamp(3, 50)).is_none()
            && present(&feature.observed).count() == subjects
    };
    let varied: Vec<&Feature> = survey.features.iter().filter(is_varied).take(20).collect();
    let fingerprint = |subject: usize| {
        varied
            .iter()
            .map(|feature| feature.observed[subject].to_bits())
            .collect::<Vec<_>>()
    };
    let copies = subjects
        - (0..subjects)
            .map(fingerprint)
            .collect::<BTreeSet<_>>()
            .len();
    (varied.len() >= 4 && copies > 0).then(|| format!("The measurements of {} repeat those of another. Remove any that were entered twice: they overstate the evidence.", counted(copies, "row")))
}
