//! What an analysis would use, for the user to check before it runs.

use serde::{Deserialize, Serialize};

use super::Account;
use crate::stats::design::DesignKind;

/// Filled as far as the choices allow: if `problem` is set, later fields may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The levels of the chosen column, with their rows; none for a continuous outcome.
    pub levels: Vec<Level>,
    /// The groups or classes as analysed, cases first; none for a continuous outcome.
    pub groups: Vec<Level>,
    pub subjects: usize,
    pub features: Vec<String>,
    pub set_aside: Vec<SetAside>,
    pub design: Option<DesignKind>,
    /// Set if patients have several rows.
    pub repeats: Option<Repeats>,
    pub account: Account,
    /// Why the analysis cannot run as chosen.
    pub problem: Option<StudyError>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub name: String,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetAside {
    pub column: String,
    pub reason: String,
    /// Whether naming it in [`super::Roles::include`] brings it back. That does not undo `ignore`.
    pub restorable: bool,
}

/// Several rows per patient.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repeats {
    pub subject_column: String,
    pub patients: usize,
    /// The fewest and the most visits of a patient, within one group.
    pub visits: [usize; 2],
    /// The column that puts visits in order; `None` for the file's order.
    pub visit_column: Option<String>,
    /// Its values, for [`super::Visit::Where`], if they are few.
    pub visit_values: Vec<String>,
}

/// Why a question cannot be asked of a table: the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct StudyError {
    pub message: String,
    /// The command line's way to apply the remedy, such as `--cases LEVEL --controls LEVEL`.
    pub flag: Option<String>,
}

impl StudyError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            flag: None,
        }
    }

    pub(super) fn remedy(self, flag: &str) -> Self {
        Self {
            flag: Some(flag.into()),
            ..self
        }
    }

    /// The message for a terminal, with the flag.
    pub fn with_flag(&self) -> String {
        match &self.flag {
            Some(flag) => format!("{} Use {flag}.", self.message),
            None => self.message.clone(),
        }
    }
}
