//! A ranking as words, tables and figures.

use super::document::{Document, Verdict};
use crate::analysis::rank::{Patients, Ranking};

/// Without `patients`, as for a saved analysis, the heat map is left out.
pub fn document(ranking: &Ranking, _patients: Option<&Patients>) -> Document {
    Document {
        title: format!("Features associated with {}", ranking.outcome),
        verdict: Verdict {
            headline: format!("{} features are selected.", ranking.selected().count()),
            key_figures: Vec::new(),
            details: Vec::new(),
        },
        warnings: ranking.warnings(),
        facts: Vec::new(),
        sections: Vec::new(),
        settings: Vec::new(),
    }
}
