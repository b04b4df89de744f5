//! Clusters of correlated covariates, made without the outcome.

mod bounds;
mod hierarchy;
mod scatter;
pub mod subspaces;

pub use bounds::{Candidate, Sketches};
pub use hierarchy::{Hierarchy, Merge};

/// The most clusters that [`cluster_count`] proposes.
pub const MOST_PROPOSED: usize = 29;

/// The members of each cluster, in increasing order; the clusters by their first member.
pub type Partition = Vec<Vec<usize>>;

/// Gathers the covariates that share a label.
pub fn partition(labels: &[usize]) -> Partition {
    let mut clusters = vec![Vec::new(); labels.iter().max().map_or(0, |last| last + 1)];
    for (covariate, &label) in labels.iter().enumerate() {
        clusters[label].push(covariate);
    }
    clusters.retain(|members| !members.is_empty());
    clusters.sort();
    clusters
}

/// Undoes the last merges of a whole hierarchy, to leave `clusters` clusters.
pub fn cut(merges: &[Merge], clusters: usize) -> Partition {
    let covariates = merges.len() + 1;
    let kept = &merges[..covariates - clusters];
    let mut root: Vec<usize> = (0..covariates + kept.len()).collect();
    for (step, merge) in kept.iter().enumerate().rev() {
        for child in merge.children {
            root[child] = root[covariates + step];
        }
    }
    partition(&root[..covariates])
}

/// The rule of the authors' package: the first k at which the k-th last merge is less than 5%
/// higher than the one before it. One cluster if the heights never level off.
pub fn cluster_count(merges: &[Merge]) -> usize {
    let last_first = merges.windows(2).rev().take(MOST_PROPOSED);
    last_first
        .map(|pair| pair[1].height - pair[0].height <= 0.05 * pair[0].height)
        .position(|level| level)
        .map_or(1, |k| k + 1)
}
