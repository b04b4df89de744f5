//! The selectors that are not plain corrections of p-values.

pub mod fdr;
pub mod lasso;
mod staircase;
pub mod vsurf;

use crate::stats::random::{Rng, shuffle};

/// Deals the members of each group in turn to `count` folds, so that every fold has its share.
fn deal(groups: Vec<Vec<usize>>, count: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    let mut folds = vec![Vec::new(); count];
    let shuffled = groups.into_iter().flat_map(|mut group| {
        shuffle(rng, &mut group);
        group
    });
    for (turn, member) in shuffled.enumerate() {
        folds[turn % count].push(member);
    }
    folds
}
