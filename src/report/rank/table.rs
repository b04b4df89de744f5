//! The tables of features and of clusters.

use crate::analysis::rank::{Cluster, Covariate, Ranking};
use crate::report::document::{Cell, DataTable};

/// In the order of [`crate::analysis::rank::Votes::all`].
const SELECTORS: [&str; 8] = [
    "Bonferroni",
    "BH",
    "Storey",
    "Local FDR",
    "FAMT",
    "Lasso",
    "Forest threshold",
    "Forest interpretation",
];

/// An effect below this many standard deviations is rounding error.
const NO_EFFECT: f64 = 1e-9;

/// Words which way a covariate goes with the outcome.
pub(super) type Direction<'a> = &'a dyn Fn(&Covariate) -> String;

/// A measurement is higher or lower, and a category's level more or less common.
pub(super) fn direction(ranking: &Ranking, covariate: &Covariate, is_level: bool) -> String {
    let outcome = &ranking.outcome;
    let [more, less, most, least] = match is_level {
        true => ["more common", "less common", "most common", "least"],
        false => ["higher", "lower", "highest", "lowest"],
    };
    match (&covariate.highest_in, &covariate.lowest_in) {
        _ if covariate.effect.abs() < NO_EFFECT => "no difference".into(),
        (Some(high), Some(low)) if ranking.classes.len() > 2 => {
            format!("{most} when {outcome} is {high}, {least} when it is {low}")
        }
        (Some(high), _) => format!("{more} when {outcome} is {high}"),
        _ if covariate.effect > 0.0 => format!("{more} when {outcome} is higher"),
        _ => format!("{less} when {outcome} is higher"),
    }
}

pub(super) fn features(ranking: &Ranking, direction: Direction) -> DataTable {
    let yes_no = |yes: bool| Cell::Text(if yes { "yes" } else { "no" }.into());
    let row = |(place, c): (usize, &Covariate)| {
        let own = [
            Cell::Count(place + 1),
            Cell::Text(c.name.clone()),
            yes_no(c.selected),
            Cell::Count(c.score),
            Cell::PValue(c.q_value),
            Cell::PValue(c.unadjusted_q_value),
            Cell::Text(direction(c)),
            Cell::Number(c.effect),
            Cell::Number(c.unadjusted_effect),
            Cell::Count(c.cluster),
        ];
        own.into_iter().chain(c.votes.all().map(yes_no)).collect()
    };
    let columns = [
        "Rank",
        "Feature",
        "Selected",
        "Score",
        "q-value",
        "Unadjusted q-value",
        "Direction",
        "Effect",
        "Unadjusted effect",
        "Cluster",
    ];
    let contrast = match ranking.classes.as_slice() {
        [] => format!("the change per standard deviation of {}", ranking.outcome),
        [first, second] => format!(
            "the mean when {} is {} minus the mean when it is {}",
            ranking.outcome, first.name, second.name
        ),
        _ => "the highest class mean minus the lowest".into(),
    };
    let scale = if ranking.method.as_published {
        ""
    } else {
        "'s normal scores"
    };
    DataTable {
        id: "ranked-features".into(),
        title: "Features, best first".into(),
        caption: format!(
            "A feature is selected if its q-value (Benjamini-Hochberg) is at most 0.05. The score \
             counts the votes of the eight selectors in the last columns. The effect is \
             {contrast}, in standard deviations of the feature{scale}; among the top rows it tends \
             to be overestimated. The unadjusted columns leave the shared factors in."
        ),
        columns: columns
            .into_iter()
            .chain(SELECTORS)
            .map(String::from)
            .collect(),
        rows: ranking.covariates.iter().enumerate().map(row).collect(),
        per_patient: false,
    }
}

pub(super) fn clusters(ranking: &Ranking) -> DataTable {
    let row = |(number, cluster): (usize, &Cluster)| {
        let selected = ranking.selected().filter(|c| c.cluster == number).count();
        [number, cluster.size, cluster.factors, selected]
            .map(Cell::Count)
            .into()
    };
    DataTable {
        id: "clusters".into(),
        title: "Clusters of features".into(),
        caption: "The clusters were made without the outcome. A factor is a pattern across \
                  patients that many features of a cluster share."
            .into(),
        columns: ["Cluster", "Features", "Factors removed", "Selected"]
            .map(String::from)
            .into(),
        rows: (1..).zip(&ranking.clusters).map(row).collect(),
        per_patient: false,
    }
}
