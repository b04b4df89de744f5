//! Covariates that share latent factors.
