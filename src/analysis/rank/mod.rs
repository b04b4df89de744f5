//! The stages of a ranking.
