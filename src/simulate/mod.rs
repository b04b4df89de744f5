//! Simulated data for the built-in examples, the validation study and the benchmarks.

pub mod covariates;
