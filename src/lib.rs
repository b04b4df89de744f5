//! Do groups of patients differ (ts-AUC), and which covariates are linked to an outcome
//! (ARMADA)? One engine serves the page and the command line.
//!
//! Each module uses only those declared above it. Every data matrix has **one row per feature and
//! one column per subject**, so that a feature's values are contiguous.

pub mod phrases;

pub mod stats;

pub mod forest;

pub mod armada;
pub mod posture;
pub mod tsauc;

pub mod table;

pub mod study;

pub mod simulate;

pub mod recordings;

pub mod analysis;

pub mod report;

pub mod saved;

#[cfg(target_arch = "wasm32")]
pub mod worker;

#[cfg(target_arch = "wasm32")]
pub mod ui;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
