//! Wording, tables and figures.

pub mod caveats;
mod compare;
pub mod csv;
pub mod document;
pub mod draw;
mod early;
mod effect;
pub mod format;
pub mod html;
pub mod json;
pub mod plot;
pub mod rank;
mod record;
pub mod rows;
pub mod study;
pub mod sway;
pub mod text;

pub use record::{Methods, document_of, document_with};
