//! Wording, tables and figures.

mod compare;
pub mod csv;
pub mod document;
pub mod draw;
pub mod format;
pub mod html;
pub mod plot;
pub mod rank;
mod record;
pub mod rows;
pub mod sway;
pub mod text;

pub use record::document_of;
