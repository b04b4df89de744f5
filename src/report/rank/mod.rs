//! A ranking as words, tables and figures.

mod figures;
mod heat_map;
mod methods;
mod table;

use super::document::{Block, Document, KeyFigure, Section, Verdict};
use super::format::{count, counted, list};
use crate::analysis::rank::{Covariate, Patients, Ranking};
use crate::armada::LEVEL;

/// How many of the selected features the verdict names.
const NAMED: usize = 5;

/// Without `patients`, as for a saved analysis, the heat map is left out.
pub fn document(ranking: &Ranking, patients: Option<&Patients>) -> Document {
    let section = |heading: &str, folded, blocks| Section {
        heading: heading.into(),
        folded,
        blocks,
    };
    let heat_map = patients.and_then(|patients| heat_map::figure(ranking, patients));
    let overview = heat_map.into_iter().chain([figures::scores(ranking)]);
    let structure = [
        figures::merge_heights(ranking),
        figures::correlations(ranking),
    ];
    let structure = structure.into_iter().flatten().map(Block::Figure);
    Document {
        title: format!("Features associated with {}", ranking.outcome),
        verdict: verdict(ranking),
        warnings: ranking.warnings(),
        facts: Vec::new(),
        sections: vec![
            section(
                "Ranked features",
                false,
                vec![Block::Table(table::features(ranking))],
            ),
            section(
                "The ranking at a glance",
                false,
                overview.map(Block::Figure).collect(),
            ),
            section(
                "Clusters and shared factors",
                true,
                structure
                    .chain([Block::Table(table::clusters(ranking))])
                    .collect(),
            ),
            section("Methods", true, methods::blocks(ranking)),
        ],
        settings: methods::settings(ranking),
    }
}

/// The outcome's column, with its classes if it has any: "leukaemia (AML: 11; ALL: 27)".
fn outcome(ranking: &Ranking) -> String {
    let classes = ranking.classes.iter();
    let sizes: Vec<String> = classes
        .map(|c| format!("{}: {}", c.name, count(c.n)))
        .collect();
    match sizes.is_empty() {
        true => format!(
            "{} ({})",
            ranking.outcome,
            counted(ranking.subjects, "patient")
        ),
        false => format!("{} ({})", ranking.outcome, sizes.join("; ")),
    }
}

fn verdict(ranking: &Ranking) -> Verdict {
    let selected: Vec<&Covariate> = ranking.selected().collect();
    let (features, outcome) = (
        counted(ranking.covariates.len(), "feature"),
        outcome(ranking),
    );
    let published = ranking.method.as_published;
    let headline = match selected.len() {
        0 => format!(
            "No feature is selected: among {features}, there is no clear evidence of an association with {outcome}."
        ),
        n if published => format!(
            "The published procedure selects {} of {features} for {outcome}.",
            count(n)
        ),
        1 => format!("1 of {features} is associated with {outcome}."),
        n => format!("{} of {features} are associated with {outcome}.", count(n)),
    };

    let mut details = Vec::new();
    if selected.is_empty() {
        details.push(
            "This does not show that no feature matters: weak associations need more patients. \
             The table still puts the features in order, but pure noise would also have a first \
             place, so do not report its top rows as findings."
                .into(),
        );
    } else {
        let named = selected.iter().take(NAMED);
        let named: Vec<String> = named
            .map(|c| format!("{} ({})", c.name, table::direction(ranking, c)))
            .collect();
        let verb = if named.len() == 1 { "is" } else { "are" };
        details.push(format!("Highest in the ranking {verb} {}.", list(&named)));
        details.push(
            "The score, from 0 to 8, puts the features in order; the q-value is the evidence. An \
             association does not show a cause, and is best confirmed in new patients."
                .into(),
        );
    }

    let key = |label: &str, value: usize, meaning: &str| KeyFigure {
        label: label.into(),
        value: count(value),
        meaning: meaning.into(),
    };
    let promise = match published {
        true => {
            "Features with a q-value of 0.05 or less. As published, far more than 5% of them can be chance findings."
        }
        false => {
            "Features with a q-value of 0.05 or less. On average, about 5% of such a list or less are chance findings."
        }
    };
    let unadjusted = ranking
        .covariates
        .iter()
        .filter(|c| c.unadjusted_q_value <= LEVEL);
    Verdict {
        headline,
        key_figures: vec![
            key("Selected", selected.len(), promise),
            key(
                "Without adjustment",
                unadjusted.count(),
                "How many a plain test of each feature would select, ignoring what correlated features share.",
            ),
            key(
                "Clusters",
                ranking.clusters.len(),
                "Sets of features that vary together. What each set shares is removed before its features are tested.",
            ),
        ],
        details,
    }
}
