//! What a forest says of each subject, from the trees that did not learn from it.

use wide::f32x8;

use super::Forest;
use super::target::Kind;
use super::tree::Router;
use crate::stats::random::Rng;

/// One vector holds a score for each node size, and a count of trees.
pub const MOST_NODE_SIZES: usize = 7;

impl Forest<'_> {
    /// Each subject's mean prediction; NaN if it was never out of bag. Not for several classes.
    pub fn scores(&self, trees: usize, rng: &mut Rng) -> Vec<f64> {
        self.scores_by_node_size(&[self.node_size], trees, rng)
            .remove(0)
    }

    /// [`Self::scores`] at each of `node_sizes`, for the price of one forest: a tree that leaves
    /// larger nodes unsplit is the top of a tree that splits them.
    pub fn scores_by_node_size(
        &self,
        node_sizes: &[usize],
        trees: usize,
        rng: &mut Rng,
    ) -> Vec<Vec<f64>> {
        assert!((1..=MOST_NODE_SIZES).contains(&node_sizes.len()));
        let limits = f32x8::from(std::array::from_fn(|i| {
            node_sizes.get(i).map_or(f32::INFINITY, |&size| size as f32)
        }));
        let deepest = Self {
            node_size: node_sizes.iter().copied().min().unwrap_or(1),
            ..*self
        };
        let mut totals = vec![f32x8::ZERO; self.ranked.subjects()];
        let mut predictions = Vec::new();
        let mut router = Router::default();
        deepest.grow(trees, rng, |tree, _| {
            predictions.resize(tree.nodes.len(), f32x8::ZERO);
            // No node passes the last lane's limit, so every leaf inherits its 1.
            predictions[0] = f32x8::splat(tree.nodes[0].prediction);
            predictions[0].as_mut_array()[MOST_NODE_SIZES] = 1.0;
            for (index, node) in tree
                .nodes
                .iter()
                .enumerate()
                .filter(|(_, node)| node.left > 0)
            {
                let is_split = f32x8::splat(node.size).simd_gt(limits);
                for child in [node.left as usize, node.left as usize + 1] {
                    predictions[child] = is_split.select(
                        f32x8::splat(tree.nodes[child].prediction),
                        predictions[index],
                    );
                }
            }
            let (totals, predictions) = (&mut totals[..], &predictions[..]);
            router.route(tree, self.ranked, |subject, leaf| {
                totals[subject] += predictions[leaf]
            });
        });
        let mean =
            |total: &f32x8, size: usize| total.as_array()[size] / total.as_array()[MOST_NODE_SIZES];
        (0..node_sizes.len())
            .map(|size| {
                totals
                    .iter()
                    .map(|total| self.target.unscale(mean(total, size)))
                    .collect()
            })
            .collect()
    }

    /// The share of subjects that the vote misclassifies, or the mean squared error. A tied vote
    /// counts as the chance that a draw among the leaders would miss.
    pub fn error(&self, trees: usize, rng: &mut Rng) -> f64 {
        let truth = &self.target.truth;
        let losses: Vec<f64> = match self.target.kind {
            Kind::Continuous => {
                let misses = self
                    .scores(trees, rng)
                    .into_iter()
                    .zip(truth)
                    .map(|(s, &t)| s - self.target.unscale(t));
                misses.map(|miss| miss * miss).collect()
            }
            Kind::Binary | Kind::Classes(_) => {
                let classes = self.target.channels().max(2);
                let mut votes = vec![0_u32; truth.len() * classes];
                let mut router = Router::default();
                self.grow(trees, rng, |tree, _| {
                    router.route(tree, self.ranked, |subject, leaf| {
                        votes[subject * classes
                            + usize::from((tree.nodes[leaf].prediction + 0.5) as u16)] += 1
                    });
                });
                votes
                    .chunks(classes)
                    .zip(truth)
                    .map(|(votes, &class)| vote_loss(votes, class as usize))
                    .collect()
            }
        };
        let judged = || losses.iter().filter(|loss| !loss.is_nan());
        judged().sum::<f64>() / judged().count() as f64
    }
}

fn vote_loss(votes: &[u32], class: usize) -> f64 {
    match votes.iter().copied().max() {
        None | Some(0) => f64::NAN,
        Some(most) if votes[class] < most => 1.0,
        Some(most) => 1.0 - 1.0 / votes.iter().filter(|&&count| count == most).count() as f64,
    }
}
