//! What the methods receive: complete numbers, an outcome and a design.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::stats::design::Design;
use crate::stats::outcome::Outcome;

/// A table made ready for one question.
#[derive(Clone, Debug)]
pub struct Study {
    pub outcome: Outcome,
    pub labels: OutcomeLabels,
    pub design: Design,
    pub features: Vec<Feature>,
    /// Coded columns by subjects: finite, with missing cells filled, neither centred nor scaled.
    pub matrix: Array2<f64>,
    /// One entry per row of `matrix`.
    pub coded: Vec<CodedColumn>,
    /// Each subject's identifier, or its spreadsheet row. Never goes into a report or a saved file.
    pub subject_names: Vec<String>,
    pub account: Account,
}

/// What the outcome is called.
#[derive(Clone, Debug)]
pub struct OutcomeLabels {
    pub column: String,
    /// None for a number. Of two, the first is the cases'.
    pub classes: Vec<String>,
    /// The numbers behind two classes that were made by splitting a numeric column.
    pub before_split: Option<Vec<f64>>,
}

/// A column of the user's table, as observed.
#[derive(Clone, Debug)]
pub struct Feature {
    pub name: String,
    /// One per subject; NaN where missing. For a category, an index into `levels`.
    pub observed: Vec<f64>,
    /// `None` for a measurement.
    pub levels: Option<Vec<String>>,
}

/// A measurement itself, or the indicator of one level of a category.
#[derive(Clone, Debug)]
pub struct CodedColumn {
    pub name: String,
    /// An index into [`Study::features`].
    pub feature: usize,
}

/// Who and what was analysed or left out. It holds no identifier and no patient's value, because
/// it goes into reports and saved files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// Plain sentences on rows used and left out, visits, pairs, strata and filled cells.
    pub facts: Vec<String>,
    pub excluded: Vec<Exclusion>,
    /// Caveats that change how the result should be read.
    pub warnings: Vec<String>,
    pub filled_cells: usize,
    /// The subjects of each group or class in each stratum; empty without strata.
    pub balance: Vec<StratumBalance>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exclusion {
    pub column: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StratumBalance {
    pub stratum: String,
    /// In the order of the groups or classes; one total for a continuous outcome.
    pub counts: Vec<usize>,
}
