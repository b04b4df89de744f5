//! Wording, tables and figures.

pub mod compare;
pub mod document;
pub mod format;
pub mod plot;
pub mod rank;
