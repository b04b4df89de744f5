//! A regression tree on position alone, pruned by cost-complexity to the least cross-validated
//! error (Breiman, Friedman, Olshen and Stone, 1984).

use super::deal;
use crate::stats::random::Rng;
use crate::stats::ranks::sort_by_number;

const FOLDS: usize = 10;
/// As in R's rpart.
const DEEPEST: usize = 30;

struct Node {
    mean: f64,
    split: Option<Split>,
}

struct Split {
    /// Positions below this go to the first child.
    at: f64,
    /// The price per leaf from which the split is no longer worth keeping.
    worth: f64,
    children: Box<[Node; 2]>,
}

/// Splits that are pruned together: the squared error that they save, and their number.
type Bundle = (f64, f64);

impl Node {
    /// Grows the tree of `points`, which are positions and values, by position. Also returns its
    /// bundles, from the least worth to the most.
    fn grow(points: &[(f64, f64)], depth: usize) -> (Self, Vec<Bundle>) {
        let n = points.len() as f64;
        let origin = points[0].1;
        let mean = origin + points.iter().map(|p| p.1 - origin).sum::<f64>() / n;
        let (mut excess, mut gain, mut cut) = (0.0, 0.0, 0);
        for left in 1..points.len() {
            excess += points[left - 1].1 - mean;
            let saved = excess * excess * n / (left as f64 * (n - left as f64));
            if saved > gain {
                (gain, cut) = (saved, left);
            }
        }
        if cut == 0 || depth == DEEPEST {
            return (Self { mean, split: None }, Vec::new());
        }

        let (first, mut bundles) = Self::grow(&points[..cut], depth + 1);
        let (second, more) = Self::grow(&points[cut..], depth + 1);
        bundles.extend(more);
        sort_by_number(&mut bundles, |bundle| bundle.0 / bundle.1);
        // A split below that is worth more than this one cannot outlast it, so they go together.
        let mut own = (gain, 1.0);
        while let Some(below) = bundles.pop_if(|below| below.0 / below.1 > own.0 / own.1) {
            own = (own.0 + below.0, own.1 + below.1);
        }
        bundles.push(own);
        let split = Some(Split {
            at: (points[cut - 1].0 + points[cut].0) / 2.0,
            worth: own.0 / own.1,
            children: Box::new([first, second]),
        });
        (Self { mean, split }, bundles)
    }

    /// The nodes from this one down to the leaf of `position`: each one's mean, and the price from
    /// which it is no longer split.
    fn descend(&self, position: f64) -> impl Iterator<Item = (f64, f64)> {
        let nodes = std::iter::successors(Some(self), move |node| {
            let split = node.split.as_ref()?;
            Some(&split.children[usize::from(position >= split.at)])
        });
        nodes.map(|node| {
            (
                node.mean,
                node.split.as_ref().map_or(0.0, |split| split.worth),
            )
        })
    }
}

/// The fitted value at each position of `values`.
pub fn fit(values: &[f64], rng: &mut Rng) -> Vec<f64> {
    let points: Vec<(f64, f64)> = (values.iter().enumerate())
        .map(|(i, &v)| (i as f64, v))
        .collect();
    let (tree, bundles) = Node::grow(&points, 0);
    if bundles.is_empty() {
        return vec![tree.mean; values.len()];
    }
    // One price inside the range of each pruned tree, from the root alone to the whole.
    let worths: Vec<f64> = bundles
        .iter()
        .rev()
        .map(|b| b.0 / b.1)
        .chain([0.0])
        .collect();
    let between = worths.windows(2).map(|pair| (pair[0] * pair[1]).sqrt());
    let prices: Vec<f64> = [f64::INFINITY].into_iter().chain(between).collect();

    // The change in error from each price to the next.
    let mut changes = vec![0.0; prices.len() + 1];
    for mut fold in deal(vec![(0..values.len()).collect()], FOLDS, rng) {
        fold.sort_unstable();
        let kept = (0..points.len()).filter(|i| fold.binary_search(i).is_err());
        let training: Vec<_> = kept.map(|i| points[i]).collect();
        let share = training.len() as f64 / points.len() as f64;
        let (tree, _) = Node::grow(&training, 0);
        for (position, value) in fold.into_iter().map(|i| points[i]) {
            let (mut from, mut before) = (0, 0.0);
            for (mean, worth) in tree.descend(position) {
                let error = (value - mean) * (value - mean);
                changes[from] += error - before;
                before = error;
                from = from.max(prices.partition_point(|price| price * share >= worth));
            }
        }
    }
    let errors = changes[..prices.len()].iter().scan(0.0, |error, change| {
        *error += change;
        Some(*error)
    });
    let best = errors.zip(&prices).min_by(|a, b| a.0.total_cmp(&b.0));
    let price = best.map_or(0.0, |(_, &price)| price);
    let fitted = |&(position, _): &(f64, f64)| {
        let leaf = tree.descend(position).find(|&(_, worth)| worth <= price);
        leaf.map_or(tree.mean, |(mean, _)| mean)
    };
    points.iter().map(fitted).collect()
}
