//! The command line.

pub mod inspect;
pub mod rank;
pub mod reading;
pub mod roles;
