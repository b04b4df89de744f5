//! Random streams, the permutation scheme and the classical statistics.

pub mod design;
pub mod random;
