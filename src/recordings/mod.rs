//! Balance recordings as laboratories keep them: archives, file layouts, and whose each one is.

mod archive;
mod headings;
mod label;
mod labelling;
mod layout;
mod names;
mod options;
mod sheet;
mod subject_table;

pub use archive::{Entry, Packed, check_given, entries, is_archive, shorten_names};
pub use label::Label;
pub use labelling::{Labelling, Labels, label};
pub use layout::{Layout, Recording, read};
pub use names::{CLOSED, OPEN, eyes};
pub use options::*;
pub use subject_table::lists_any;

/// The column of a feature table that names each row's files. Its name keeps it out of the features.
pub const FILES_COLUMN: &str = "Recording ID";
