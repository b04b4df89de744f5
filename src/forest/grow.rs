//! Grows one tree after another in the same memory.

use rand::RngExt;
use wide::u16x8;

use super::histogram::Histogram;
use super::pairwise::{self, Pairwise};
use super::split::{LANES, Member};
use super::target::Kind;
use super::{Forest, Node, Tree, scale_draw};
use crate::stats::random::Rng;

/// A node that may yet be split. Its members are a stretch of one half of `Grower::members`, and
/// its children's are the same stretch of the other half.
#[derive(Clone, Copy)]
struct Open {
    node: usize,
    start: usize,
    count: usize,
    tally: Member,
}

pub(super) struct Grower<'a> {
    forest: Forest<'a>,
    /// [`Member::parts`] of every subject, cases first.
    roster: Vec<(u64, u64)>,
    /// The usable features, left in whatever order the last draw put them.
    features: Vec<usize>,
    members: Vec<Member>,
    open: Vec<Open>,
    /// The channel sums of the node last passed to `sum_channels`.
    sums: Vec<f32>,
    /// Present when this forest's small nodes suit it.
    pairwise: Option<Box<Pairwise>>,
    histogram: Histogram,
    tree: Tree,
}

impl<'a> Grower<'a> {
    pub fn new(forest: &Forest<'a>) -> Self {
        let Forest { ranked, target, .. } = forest;
        let subjects = ranked.subjects();
        assert!(subjects <= Member::MOST_SUBJECTS && subjects == target.truth.len());
        let binary = target.kind == Kind::Binary;
        let is_case = |subject: usize| binary && target.truth[subject] > 0.0;
        let cases_first = (0..subjects)
            .filter(|&i| is_case(i))
            .chain((0..subjects).filter(|&i| !is_case(i)));
        let levels = ranked.most_levels();
        Self {
            forest: *forest,
            roster: cases_first
                .map(|subject| Member::parts(subject, is_case(subject)))
                .collect(),
            features: forest
                .features
                .map_or_else(|| (0..ranked.features()).collect(), <[_]>::to_vec),
            members: vec![Member::default(); 2 * subjects],
            open: Vec::new(),
            sums: vec![0.0; target.channels()],
            pairwise: (binary && forest.min_leaf <= 1 && levels <= pairwise::MOST_LEVELS)
                .then(Pairwise::new),
            histogram: Histogram::new(target, levels, forest.min_leaf),
            tree: Tree {
                counts: vec![0; subjects],
                ..Tree::default()
            },
        }
    }

    pub fn grow(&mut self, rng: &mut Rng) -> &Tree {
        let (count, tally) = self.draw_sample(rng);
        self.tree.nodes.clear();
        self.add_node(0, count, tally);
        while let Some(open) = self.open.pop() {
            if let Some((feature, level)) = self.best_cut(open, rng) {
                self.split(open, feature, level);
            }
        }
        &self.tree
    }

    fn draw_sample(&mut self, rng: &mut Rng) -> (usize, Member) {
        let Tree {
            counts, out_of_bag, ..
        } = &mut self.tree;
        self.forest.bootstrap.draw(rng, counts);
        out_of_bag.resize(counts.len(), 0);
        let (counts, left_out, members) = (&counts[..], &mut out_of_bag[..], &mut self.members[..]);
        let (mut drawn, mut tally) = (0, 0_u64);
        for (seen, &(fixed, per_draw)) in self.roster.iter().enumerate() {
            let subject = Member(fixed).subject();
            let member = fixed + u64::from(counts[subject]) * per_draw;
            members[drawn] = Member(member);
            left_out[seen - drawn] = subject as u32;
            drawn += usize::from(counts[subject] > 0);
            tally = tally.wrapping_add(member);
        }
        out_of_bag.truncate(counts.len() - drawn);
        (drawn, Member(tally))
    }

    #[inline(always)]
    fn sum_channels(&mut self, start: usize, count: usize, tally: Member) {
        if self.forest.target.kind == Kind::Binary {
            self.sums[0] = tally.case_draws() as f32;
            return;
        }
        self.sums.fill(0.0);
        for member in &self.members[start..start + count] {
            let (channel, amount) = self.forest.target.contribution(member.subject());
            self.sums[channel] += member.draws() as f32 * amount;
        }
    }

    /// Adds a leaf, and opens it unless it is pure or too small to split.
    #[inline(always)]
    fn add_node(&mut self, start: usize, count: usize, tally: Member) {
        self.sum_channels(start, count, tally);
        let size = tally.draws() as f32;
        let (prediction, mixed) = match self.forest.target.kind {
            Kind::Binary => (
                self.sums[0] / size,
                (self.sums[0] > 0.0) & (self.sums[0] < size),
            ),
            Kind::Continuous => (self.sums[0] / size, count > 1),
            Kind::Classes(_) => {
                let most = self.sums.iter().copied().fold(0.0, f32::max);
                (
                    self.sums.iter().take_while(|&&sum| sum < most).count() as f32,
                    most < size,
                )
            }
        };
        let draws = tally.draws() as usize;
        if mixed & (draws > self.forest.node_size) & (draws >= 2 * self.forest.min_leaf) {
            self.open.push(Open {
                node: self.tree.nodes.len(),
                start,
                count,
                tally,
            });
        }
        self.tree.nodes.push(Node {
            size,
            prediction,
            ..Node::default()
        });
    }

    /// The feature and the highest level to go left, unless no drawn feature gains anything.
    fn best_cut(
        &mut self,
        Open {
            start,
            count,
            tally,
            ..
        }: Open,
        rng: &mut Rng,
    ) -> Option<(usize, u16)> {
        let ranked = self.forest.ranked;
        let tried = self.forest.features_per_split.clamp(1, self.features.len());
        let features = &mut self.features[..];
        for place in 0..tried {
            features.swap(
                place,
                place + scale_draw(rng.random(), features.len() - place),
            );
        }

        let by_pairs = tally.draws() <= pairwise::MOST_DRAWS
            && self.pairwise.as_mut().is_some_and(|pairwise| {
                let pivots = pairwise.enter(&self.members[start..start + count], tally);
                // Rough counts of the instructions that each search needs.
                pivots.div_ceil(pairwise::PIVOTS) * (count + 12)
                    <= 3 * count + 2 * ranked.most_levels()
            });
        if !by_pairs {
            self.sum_channels(start, count, tally);
            self.histogram.enter(
                &self.members[start..start + count],
                self.forest.target,
                tally.draws(),
                &self.sums,
            );
        }

        let members = &self.members[start..start + count];
        let (mut best, mut gain) = (None, 0);
        for drawn in self.features[..tried].chunks(LANES) {
            let lanes = drawn.len();
            let drawn: [usize; LANES] =
                std::array::from_fn(|lane| drawn[lane.min(drawn.len() - 1)]);
            let ranks = drawn.map(|feature| ranked.feature(feature));
            let cut = match &mut self.pairwise {
                Some(pairwise) if by_pairs && pairwise.is_perfect(gain) => break,
                Some(pairwise) if by_pairs => pairwise.search(members, ranks, lanes, gain),
                _ => {
                    let levels = drawn
                        .iter()
                        .fold(0, |most, &feature| ranked.levels(feature).max(most));
                    self.histogram.search(members, ranks, lanes, levels, gain)
                }
            };
            if let Some(cut) = cut {
                (best, gain) = (Some((drawn[cut.lane], cut.level)), cut.gain);
            }
        }
        best
    }

    fn split(
        &mut self,
        Open {
            node,
            start,
            count,
            tally,
        }: Open,
        feature: usize,
        level: u16,
    ) {
        let ranks = self.forest.ranked.feature(feature);
        let half = ranks.len();
        let (first, second) = self.members.split_at_mut(half);
        let (from, to, to_start) = if start < half {
            (
                &first[start..][..count],
                &mut second[start..][..count],
                start + half,
            )
        } else {
            (
                &second[start - half..][..count],
                &mut first[start - half..][..count],
                start - half,
            )
        };
        let (left_count, left_tally, cut) = deal(from, to, ranks, level);
        let left = self.tree.nodes.len() as u32;
        let parent = &mut self.tree.nodes[node];
        (parent.feature, parent.cut, parent.left) = (feature as u32, cut, left);
        self.add_node(to_start, left_count, left_tally);
        self.add_node(
            to_start + left_count,
            count - left_count,
            Member(tally.0.wrapping_sub(left_tally.0)),
        );
    }
}

/// Copies the members up to `level` to the front of `to`, and the rest backwards to its end, which
/// needs no count in advance and still keeps each class together. Returns the left side's count and
/// tally, and the level midway between the two sides.
///
/// The loop has no branch and few variables: WebAssembly engines soon run out of registers.
#[inline(never)]
fn deal(from: &[Member], to: &mut [Member], ranks: &[u16], level: u16) -> (usize, Member, u16) {
    // Of the wrapping distances down from `level`, the least is that of the last member on the
    // left, and the greatest that of the first on the right. Vectors spare the other registers.
    let (mut least, mut greatest) = (u16x8::splat(u16::MAX), u16x8::ZERO);
    let (mut count, mut tally) = (0, 0_u64);
    for (still_to_come, &member) in (0..from.len()).rev().zip(from) {
        let below = i32::from(level) - i32::from(ranks[member.subject()]);
        let goes_right = below >> 31;
        to[count + (still_to_come & goes_right as usize)] = member;
        count += (goes_right + 1) as usize;
        tally = tally.wrapping_add(member.0 & !goes_right as u64);
        let below = u16x8::splat(below as u16);
        (least, greatest) = (least.min(below), greatest.max(below));
    }
    let [last, first] = [least, greatest].map(|below| level.wrapping_sub(below.as_array()[0]));
    (count, Member(tally), last.midpoint(first))
}
