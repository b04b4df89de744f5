//! The tables of features and of clusters.

use crate::analysis::rank::{Cluster, Covariate, Ranking, Unit};
use crate::report::document::{Cell, DataTable};
use crate::report::effect::effect_cell;
use crate::stats::univariate::Measure;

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

/// The estimates follow the direction.
const ESTIMATES_AT: usize = 7;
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
        _ if ranking.survival.is_some() => {
            let way = if covariate.effect > 0.0 {
                "higher"
            } else {
                "lower"
            };
            match &covariate.unit {
                Some(Unit::Levels([first, second])) => {
                    format!("{way} hazard for {second} than for {first}")
                }
                _ => format!("{way} hazard as it rises"),
            }
        }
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
        let scale =
            c.estimate
                .effect
                .zip(c.unit.as_ref())
                .map(|(effect, own)| match effect.measure {
                    Measure::HazardRatio | Measure::Slope => unit(own),
                    Measure::OddsRatio { .. } => format!("odds ratio, {}", unit(own)),
                    Measure::Shift => "Hodges-Lehmann shift".into(),
                    Measure::MeanDifference => "difference in means".into(),
                });
        let [crude, adjusted] =
            [c.estimate.crude, c.estimate.effect].map(|own| effect_cell(own, None));
        let mut cells = Vec::from_iter(own.into_iter().chain(c.votes.all().map(yes_no)));
        cells.splice(
            ESTIMATES_AT..ESTIMATES_AT,
            [crude, adjusted, scale.map_or(Cell::Empty, Cell::Text)],
        );
        cells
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
        [] if ranking.survival.is_some() => {
            "the change per standard deviation of the martingale residuals".into()
        }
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
    let is_adjusted = ranking
        .covariates
        .iter()
        .any(|c| c.estimate.crude.is_some());
    let (estimate, meaning) = match (&ranking.survival, ranking.classes.len()) {
        (Some(_), _) => (
            "hazard ratio",
            "is Cox’s, for each feature on its own (empty if it is infinite)".to_owned(),
        ),
        (None, 0) => (
            "slope",
            format!("is the change in {} with the feature", ranking.outcome),
        ),
        (None, _) => (
            "estimate",
            "compares the same classes in the feature’s own units".into(),
        ),
    };
    let heading = if is_adjusted {
        format!("Adjusted {estimate}")
    } else {
        estimate[..1].to_uppercase() + &estimate[1..]
    };
    let mut columns = Vec::from_iter(columns.into_iter().chain(SELECTORS).map(String::from));
    columns.splice(
        ESTIMATES_AT..ESTIMATES_AT,
        [
            format!("Crude {estimate} (95% CI)"),
            format!("{heading} (95% CI)"),
            "Scale".into(),
        ],
    );
    let mut table = DataTable {
        id: "ranked-features".into(),
        title: "Features, best first".into(),
        caption: format!(
            "A feature is selected if its q-value (Benjamini-Hochberg) is at most 0.05. The \
             score counts the votes of the eight selectors in the last columns. The effect is \
             {contrast}, in standard deviations of the feature{scale}; among the top rows it \
             tends to be overestimated. The unadjusted columns leave the shared factors in, but \
             not any confounders. The {estimate} {meaning}, on the observed values."
        ),
        columns,
        rows: ranking.covariates.iter().enumerate().map(row).collect(),
        per_patient: false,
    };
    table.drop_empty_columns();
    table
}

pub(super) fn unit(unit: &Unit) -> String {
    match unit {
        Unit::Measured(_) => "per unit".into(),
        Unit::Step => "per step".into(),
        Unit::Levels([first, second]) => format!("{second} against {first}"),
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
