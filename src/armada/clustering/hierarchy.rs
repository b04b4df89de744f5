//! The hierarchy of ClustOfVar (Chavent, Kuentz, Liquet and Saracco, 2012), without a table of all
//! distances.
//!
//! A cluster's homogeneity H is the largest eigenvalue of its correlation matrix, and each step
//! merges the pair with the smallest H(A) + H(B) - H(A ∪ B). Pairs wait in one queue under a lower
//! bound, and only a pair that reaches the front has its eigenproblem solved. A pair belongs to its
//! younger cluster, which lists only its closest few: older clusters can vanish but never change,
//! so the list needs extending only if its last bound reaches the front.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ndarray::Array2;

use super::bounds::{Candidate, FIRST_LIST, Sketches, block_bound, shortlist, smaller_eigenvalue};
use super::scatter::{Scatter, top_eigenpair};
use crate::stats::linalg::{axpy, dot};
use crate::stats::matrix::row;
use crate::stats::random::{normal, stream};

/// Distances are rounded to this, so that rounding error does not decide a tie.
const RESOLUTION: f64 = 1.0 / (1u64 << 40) as f64;
/// Up to so many pairs of covariates between two clusters, taking them all is the cheapest bound.
const FEW_PAIRS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    /// With p covariates, a number below p is a covariate, and p + i is made by merge i.
    pub children: [usize; 2],
    pub height: f64,
}

#[derive(Default)]
struct Cluster {
    /// The lowest first. Empty once the cluster has been merged.
    members: Vec<usize>,
    scatter: Scatter,
    axis: Vec<f64>,
    homogeneity: f64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// The pair's distance. A tie goes to the lowest covariates, which are these.
    Exact([u32; 2]),
    Bound,
    /// No pair that the owner has yet to list is closer. It last listed this many.
    Unlisted(u32),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The bits of a distance that is not negative, which sort as it does.
    key: u64,
    claim: Claim,
    owner: u32,
    other: u32,
}

/// Yields the merges in order.
pub struct Hierarchy<'a> {
    rows: &'a Array2<f64>,
    sketches: Sketches,
    clusters: Vec<Cluster>,
    /// Each cluster's first eigenvalue less its second; apart, because every scan reads them all.
    gaps: Vec<f64>,
    alive: Vec<usize>,
    queue: BinaryHeap<Reverse<Entry>>,
    /// A direction unrelated to the data, from which to seek second eigenvalues.
    probe: Vec<f64>,
}

impl<'a> Hierarchy<'a> {
    /// `neighbours` holds [`Sketches::neighbours`] of every covariate.
    pub fn new(rows: &'a Array2<f64>, sketches: Sketches, neighbours: Vec<Vec<Candidate>>) -> Self {
        let singleton = |covariate| Cluster {
            members: vec![covariate],
            scatter: Scatter::of(covariate),
            axis: row(rows, covariate).to_vec(),
            homogeneity: 1.0,
        };
        let mut rng = stream(0, "probe", 0);
        let mut hierarchy = Self {
            rows,
            sketches,
            clusters: (0..rows.nrows()).map(singleton).collect(),
            gaps: vec![1.0; rows.nrows()],
            alive: (0..rows.nrows()).collect(),
            queue: BinaryHeap::new(),
            probe: (0..rows.ncols()).map(|_| normal(&mut rng)).collect(),
        };
        for (covariate, list) in neighbours.iter().enumerate() {
            hierarchy.enqueue(covariate, list, FIRST_LIST);
        }
        hierarchy
    }

    fn push(&mut self, distance: f64, claim: Claim, owner: usize, other: usize) {
        self.queue.push(Reverse(Entry {
            key: distance.abs().to_bits(),
            claim,
            owner: owner as u32,
            other: other as u32,
        }));
    }

    fn enqueue(&mut self, owner: usize, list: &[Candidate], length: usize) {
        for candidate in list {
            self.push(candidate.bound, Claim::Bound, owner, candidate.other);
        }
        if let Some(last) = list.get(length - 1) {
            self.push(
                last.bound,
                Claim::Unlisted(length as u32),
                owner,
                last.other,
            );
        }
    }

    fn list(&mut self, owner: usize, length: usize, after: Option<Candidate>) {
        let older = &self.alive[..self.alive.partition_point(|&other| other < owner)];
        let list = shortlist(older.iter().copied(), length, after, |other, cutoff| {
            self.bound(owner, other, cutoff)
        });
        self.enqueue(owner, &list, length);
    }

    /// The best of several bounds, the cheapest first, or the first that reaches `cutoff`.
    #[inline]
    fn bound(&self, a: usize, b: usize, cutoff: f64) -> f64 {
        let c = self.sketches.correlation(a, b);
        if a < self.rows.nrows() {
            return 1.0 - c;
        }
        // One correlation is enough when both first axes dominate.
        let (gap_a, gap_b) = (self.gaps[a], self.gaps[b]);
        let mut bound = smaller_eigenvalue(gap_a, gap_b, gap_a * gap_b * c * c);
        if bound >= cutoff {
            return bound;
        }

        let [of_a, of_b] = [a, b].map(|id| &self.clusters[id].members);
        let first = [a, b].map(|id| self.clusters[id].homogeneity);
        let all_squares = || of_b.iter().map(|&j| self.sketches.squares(j, of_a)).sum();
        let pairs = of_a.len().saturating_mul(of_b.len());
        let mut squares = f64::INFINITY;
        if pairs <= FEW_PAIRS {
            squares = all_squares();
            bound = bound.max(smaller_eigenvalue(first[0], first[1], squares));
            if bound >= cutoff {
                return bound;
            }
        }

        let second = [first[0] - gap_a, first[1] - gap_b];
        let at_least = first[0] * first[1] * self.sketches.least_square(c);
        let by_blocks = |squares: f64| {
            let links = [
                first[0] * first[1] * c * c,
                first[0] * self.sketches.squares(a, of_b) - at_least,
                first[1] * self.sketches.squares(b, of_a) - at_least,
                (squares - at_least).min(second[0] * second[1]),
            ];
            block_bound(first, second, links)
        };
        bound = bound.max(by_blocks(squares));
        // Every correlation between the two still costs less than their eigenproblem.
        if bound < cutoff && (FEW_PAIRS + 1..=16 * self.rows.ncols()).contains(&pairs) {
            bound = bound.max(by_blocks(all_squares()));
        }
        bound
    }

    /// The homogeneity and first axis of the union of two clusters.
    fn union(&self, a: usize, b: usize) -> (f64, Vec<f64>) {
        let (a, b) = (&self.clusters[a], &self.clusters[b]);
        let mut start = a.axis.clone();
        let weight = (b.homogeneity / a.homogeneity).copysign(dot(&a.axis, &b.axis));
        axpy(weight, &b.axis, &mut start);
        top_eigenpair(start, |vector, image| {
            a.scatter.apply(self.rows, vector, image);
            b.scatter.apply(self.rows, vector, image);
        })
    }

    fn measure(&mut self, owner: usize, other: usize) {
        let (a, b) = (&self.clusters[owner], &self.clusters[other]);
        let distance = a.homogeneity + b.homogeneity - self.union(owner, other).0;
        let rounded = (distance.max(0.0) / RESOLUTION).round() * RESOLUTION;
        let mut lowest = [a.members[0] as u32, b.members[0] as u32];
        lowest.sort_unstable();
        self.push(rounded, Claim::Exact(lowest), owner, other);
    }

    fn merge(&mut self, owner: usize, other: usize) {
        let (homogeneity, axis) = self.union(owner, other);
        let mut parts = [owner, other].map(|id| std::mem::take(&mut self.clusters[id]));
        parts.sort_by_key(|part| part.members[0]);
        let [mut a, b] = parts;
        a.members.extend(b.members);
        let scatter = a.scatter.join(b.scatter, self.rows);
        let (second, _) = top_eigenpair(self.probe.clone(), |vector, image| {
            scatter.apply(self.rows, vector, image);
            axpy(-homogeneity * dot(&axis, vector), &axis, image);
        });
        self.gaps.push((homogeneity - second).max(0.0));
        self.sketches.push(&axis);
        self.clusters.push(Cluster {
            members: a.members,
            scatter,
            axis,
            homogeneity,
        });
        for id in [owner, other] {
            self.alive
                .remove(self.alive.partition_point(|&alive| alive < id));
        }
        let id = self.clusters.len() - 1;
        self.alive.push(id);
        self.list(id, FIRST_LIST, None);
    }
}

impl Iterator for Hierarchy<'_> {
    type Item = Merge;

    fn next(&mut self) -> Option<Merge> {
        while self.alive.len() > 1 {
            let Reverse(entry) = self.queue.pop()?;
            let (owner, other) = (entry.owner as usize, entry.other as usize);
            let distance = f64::from_bits(entry.key);
            let gone = |id: usize| self.clusters[id].members.is_empty();
            match entry.claim {
                _ if gone(owner) => {}
                Claim::Unlisted(length) => {
                    let last = Candidate {
                        bound: distance,
                        other,
                    };
                    self.list(owner, 2 * length as usize, Some(last));
                }
                _ if gone(other) => {}
                Claim::Bound => self.measure(owner, other),
                Claim::Exact(_) => {
                    self.merge(owner, other);
                    return Some(Merge {
                        children: [other, owner],
                        height: distance,
                    });
                }
            }
        }
        None
    }
}
