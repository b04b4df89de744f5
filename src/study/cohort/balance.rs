//! How the groups differ in the confounders.

use super::privacy::{Publicity, rounded};
use super::selection::Selection;
use super::strata::Confounder;
use crate::stats::summary::{extremes, gather, mean, sd};
use crate::study::ConfounderBalance;
use crate::table::{Kind, few_distinct};

/// A category with more levels marks matched sets or batches, which are counted as strata.
const MOST_LEVELS: usize = 20;

pub(super) fn of(confounder: &Confounder, selection: &Selection) -> Vec<ConfounderBalance> {
    let Confounder { column, values, .. } = confounder;
    let classes = selection.coded_outcome().classes();
    let row = |level: Option<String>, values: &[f64]| {
        let describe =
            |members: &Vec<usize>| [mean, sd].map(|summary| summary(&gather(values, members)));
        let groups = Vec::from_iter(classes.iter().filter(|own| !own.is_empty()).map(describe));
        let (low, high) = extremes(groups.iter().map(|&[mean, _]| mean));
        let within = mean(&Vec::from_iter(groups.iter().map(|[_, sd]| sd * sd))).sqrt();
        let gap = (high - low) / within;
        (groups.len() == selection.rows.classes && gap.is_finite()).then(|| ConfounderBalance {
            column: confounder.name.clone(),
            level,
            groups: if column.kind == Kind::Date {
                Vec::new()
            } else {
                groups
                    .iter()
                    .map(|own| own.map(|value| rounded(value, 4)))
                    .collect()
            },
            gap,
        })
    };
    if confounder.is_number() {
        return Vec::from_iter(row(None, values));
    }
    let levels = few_distinct(values, MOST_LEVELS).unwrap_or_default();
    let labels = Publicity::of(
        column,
        values,
        &selection.gather(&selection.rows.patient, false),
    )
    .labels();
    let of_level = |((level, label), place): ((f64, Option<String>), usize)| {
        let indicator = Vec::from_iter(values.iter().map(|&own| f64::from(own == level)));
        row(label.or(Some(format!("level {place}"))), &indicator)
    };
    levels
        .into_iter()
        .zip(labels)
        .zip(1..)
        .filter_map(of_level)
        .collect()
}
