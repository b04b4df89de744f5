//! Column roles, design checks and the prepared matrix.

mod prepared;

pub use prepared::*;
