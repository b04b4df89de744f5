//! The forests of one comparison, for any labels and any setting.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::forest::{Bootstrap, Forest, Ranked, Target};
use crate::stats::design::Design;
use crate::stats::random::Rng;

/// Up to this many subjects, every tree has a full bootstrap sample and exact ranks. Past it, a
/// feature has at most this many levels.
pub(super) const SHORT: usize = 256;

/// One point of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    pub features_per_split: usize,
    /// A node of this size is left unsplit; as published, no leaf is smaller.
    pub leaf_size: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Learner {
    ranked: Ranked,
    design: Design,
    /// The most subjects of a group in a tree's sample.
    draws_per_group: usize,
    as_published: bool,
}

impl Learner {
    /// `centred` has been through [`Design::centred`]. On a long table the trees learn from
    /// smaller samples and coarser ranks, which leaves the permutation test exact.
    pub fn new(centred: &Array2<f64>, design: &Design) -> Self {
        let subjects = centred.ncols();
        if subjects <= SHORT {
            return Self::unbounded(centred, design);
        }
        Self {
            ranked: Ranked::coarse(centred, SHORT),
            design: design.clone(),
            draws_per_group: (subjects / 10).clamp(SHORT / 2 - 1, 2000),
            as_published: false,
        }
    }

    /// Full samples and exact ranks, whatever the table's size.
    pub fn unbounded(centred: &Array2<f64>, design: &Design) -> Self {
        Self {
            ranked: Ranked::new(centred),
            design: design.clone(),
            draws_per_group: centred.ncols(),
            as_published: false,
        }
    }

    /// The paper's forest: a plain bootstrap, and a true minimum leaf size.
    pub fn as_published(matrix: &Array2<f64>) -> Self {
        Self {
            as_published: true,
            ..Self::unbounded(matrix, &Design::independent(matrix.ncols()))
        }
    }

    pub fn design(&self) -> &Design {
        &self.design
    }

    pub fn features(&self) -> usize {
        self.ranked.features()
    }

    /// The size of each tree's sample, which no permutation of the labels changes.
    pub fn draws(&self, is_case: &[bool]) -> usize {
        self.bootstrap(is_case).draws()
    }

    /// Each subject's out-of-bag score, from trees on `features` or on all of them.
    pub fn scores(
        &self,
        is_case: &[bool],
        setting: Setting,
        features: Option<&[usize]>,
        trees: usize,
        rng: &mut Rng,
    ) -> Vec<f64> {
        self.with_forest(is_case, setting, |forest| {
            Forest { features, ..forest }.scores(trees, rng)
        })
    }

    pub fn with_forest<T>(
        &self,
        is_case: &[bool],
        setting: Setting,
        using: impl FnOnce(Forest) -> T,
    ) -> T {
        let (target, bootstrap) = (Target::binary(is_case), self.bootstrap(is_case));
        let forest = Forest::new(
            &self.ranked,
            &target,
            &bootstrap,
            setting.features_per_split,
        );
        using(match self.as_published {
            true => Forest {
                min_leaf: setting.leaf_size,
                ..forest
            },
            false => Forest {
                node_size: setting.leaf_size,
                ..forest
            },
        })
    }

    fn bootstrap(&self, is_case: &[bool]) -> Bootstrap {
        match self.as_published {
            true => Bootstrap::plain(is_case.len()),
            false => Bootstrap::within_groups(&self.design, is_case).at_most(self.draws_per_group),
        }
    }
}
