//! A request, its stages of tasks, and the result.

pub mod pool;
pub mod rank;
