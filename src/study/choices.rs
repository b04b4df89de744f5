//! The user's question and the columns' roles. Saved analyses store these, so the names are
//! permanent.

use serde::{Deserialize, Serialize};

/// The two groups to compare. A level left open is chosen from the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GroupChoice {
    pub column: String,
    pub cases: Option<String>,
    pub controls: Option<String>,
}

/// The outcome to rank the features against.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OutcomeChoice {
    pub column: String,
    /// Makes two classes of a numeric column: above this value (the cases), and the rest.
    pub split_at: Option<f64>,
    /// By default, text and numbers with two values are classes, and other numbers continuous.
    pub treat_as: Option<OutcomeKind>,
    /// Which of two classes is the cases'.
    pub cases: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum OutcomeKind {
    Classes,
    Continuous,
}

/// What the other columns are for. The default decides everything from the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Roles {
    /// Columns to leave out.
    pub ignore: Vec<String>,
    /// Columns to keep although they would be set aside.
    pub include: Vec<String>,
    /// The column that identifies the patient; detected if `None`.
    pub subject: Option<String>,
    /// Every row is a different patient, whatever the columns suggest.
    pub independent_rows: bool,
    pub visit: Visit,
    /// Confounders. Numbers are banded, and several columns are crossed.
    pub strata: Vec<String>,
}

/// Which of a patient's rows to use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visit {
    /// By the visit or date column if there is one, else in the file's order.
    #[default]
    First,
    /// Counted from 1, in the same order. Patients with fewer visits are left out.
    Number(usize),
    /// The row in which `column` has this `value`.
    Where { column: String, value: String },
    /// The mean of each patient's first visits, as many as every patient has.
    Average,
}
