//! The ts-AUC test (Bargiotas et al., 2020), and the rivals that it is run beside.
//!
//! Each statistic here is a function of the labels; [`calibration`] turns its values on permuted
//! labels into a p-value.

mod auc;
pub mod calibration;
mod learner;
pub mod max_t;
pub mod mmd;
pub mod published;
mod search;
pub mod selection;

pub use auc::{DEPENDENCE, auc, auc_interval};
pub use learner::{Learner, Setting};
pub use search::{Grid, Surface};

/// The subjects of the smaller group, in order; the cases if neither is smaller.
pub fn smaller_group(is_case: &[bool]) -> Vec<usize> {
    let cases_are_fewer = 2 * is_case.iter().filter(|&&case| case).count() <= is_case.len();
    (0..is_case.len())
        .filter(|&subject| is_case[subject] == cases_are_fewer)
        .collect()
}
