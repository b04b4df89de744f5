//! Removing a cluster's latent factors, as published and as the calibrated test does it.

pub mod calibration;
pub mod famt;
pub mod published;
pub mod regression;
