//! The one random forest (Breiman, 2001): CART on ranks, for two classes, several classes or a
//! continuous target.
//!
//! ```
//! use cohortdiff::forest::{Bootstrap, Forest, Ranked, Target};
//! use cohortdiff::stats::random::stream;
//!
//! let ranked = Ranked::new(&ndarray::array![[1.0, 2.0, 3.0, 7.0, 8.0, 9.0]]);
//! let target = Target::binary(&[false, false, false, true, true, true]);
//! let bootstrap = Bootstrap::plain(6);
//! let forest = Forest::new(&ranked, &target, &bootstrap, 1);
//! let scores = forest.scores(100, &mut stream(1, "example", 0));
//! assert!(scores[0] < scores[5]);
//! ```

mod bootstrap;
mod grow;
mod histogram;
mod importance;
mod out_of_bag;
mod pairwise;
mod ranked;
mod split;
mod target;
mod tree;

pub use bootstrap::Bootstrap;
pub use out_of_bag::MOST_NODE_SIZES;
pub use ranked::Ranked;
pub use target::Target;
pub use tree::{Node, Tree};

use crate::stats::random::Rng;

/// How to grow trees. No forest is kept: each method grows its trees, reads them and drops them.
#[derive(Clone, Copy)]
pub struct Forest<'a> {
    pub ranked: &'a Ranked,
    pub target: &'a Target,
    pub bootstrap: &'a Bootstrap,
    /// The features that the trees may use; all of them if `None`.
    pub features: Option<&'a [usize]>,
    /// How many features are drawn for each split; at most all of them.
    pub features_per_split: usize,
    /// A node with this many draws or fewer is left unsplit, as in R's ranger and randomForest.
    pub node_size: usize,
    /// No split may leave fewer draws than this on either side.
    pub min_leaf: usize,
}

impl<'a> Forest<'a> {
    /// Fully grown trees on all the features.
    pub fn new(
        ranked: &'a Ranked,
        target: &'a Target,
        bootstrap: &'a Bootstrap,
        features_per_split: usize,
    ) -> Self {
        Self {
            ranked,
            target,
            bootstrap,
            features: None,
            features_per_split,
            node_size: 1,
            min_leaf: 1,
        }
    }

    /// Grows `trees` trees and shows each to `read`.
    pub fn grow(&self, trees: usize, rng: &mut Rng, mut read: impl FnMut(&Tree, &mut Rng)) {
        let mut grower = grow::Grower::new(self);
        for _ in 0..trees {
            read(grower.grow(rng), rng);
        }
    }
}

/// Scales 32 random bits to `0..bound`. The bias, under `bound` in 2³², is of no account to a tree.
#[inline]
fn scale_draw(bits: u32, bound: usize) -> usize {
    ((u64::from(bits) * bound as u64) >> 32) as usize
}
