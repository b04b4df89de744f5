//! A ranking as words, tables and figures.

mod figures;
mod heat_map;
mod methods;
mod survival;
mod table;
mod verdict;

pub use methods::methods;

use super::document::{Block, Document, Section};
use crate::analysis::rank::{Covariate, Patients, Ranking};

/// Without `patients`, as for a saved analysis, the heat map is left out.
pub fn document(ranking: &Ranking, patients: Option<&Patients>) -> Document {
    document_with(ranking, patients, &[])
}

/// The names of the table's `columns` tell a measurement such as "Pain (0 = none)" from a
/// category's level, such as "Sex = M".
pub(super) fn document_with(
    ranking: &Ranking,
    patients: Option<&Patients>,
    columns: &[String],
) -> Document {
    let like_level = |name: &str| name.contains(" = ");
    let lookalikes: Vec<&String> = columns.iter().filter(|name| like_level(name)).collect();
    let direction = |covariate: &Covariate| {
        let is_level = like_level(&covariate.name) && !lookalikes.contains(&&covariate.name);
        table::direction(ranking, covariate, is_level)
    };
    let heat_map = patients.and_then(|patients| heat_map::figure(ranking, patients));
    let overview = survival::figures(ranking, patients)
        .into_iter()
        .chain(heat_map)
        .chain([figures::scores(ranking)]);
    let structure = [
        figures::merge_heights(ranking),
        figures::correlations(ranking),
    ];
    let structure = structure.into_iter().flatten().map(Block::Figure);
    Document {
        title: format!("Features associated with {}", ranking.outcome),
        verdict: verdict::verdict(ranking, &direction),
        warnings: super::caveats::of_ranking(ranking),
        facts: Vec::new(),
        sections: vec![
            Section::open(
                "Ranked features",
                vec![Block::Table(table::features(ranking, &direction))],
            ),
            Section::open(
                "The ranking at a glance",
                overview.map(Block::Figure).collect(),
            ),
            Section::folded(
                "Clusters and shared factors",
                structure
                    .chain([Block::Table(table::clusters(ranking))])
                    .collect(),
            ),
        ],
        settings: methods::settings(ranking),
    }
}
