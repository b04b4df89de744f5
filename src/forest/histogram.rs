//! The best cut of any node: members are tallied by level, and the levels of four features are
//! swept side by side.

use std::mem::take;

use wide::bytemuck::{cast, cast_slice_mut};
use wide::{f32x4, i32x4};

use super::split::{Cut, Gain, LANES, Member};
use super::target::{Kind, Target};

/// Renumbering a node's levels pays when they are this many times its members.
const SPARSE: usize = 4;

struct Entry {
    draws: f32,
    class: usize,
    /// The draws times a continuous target.
    amount: f32,
}

pub(super) struct Histogram {
    kind: Kind,
    min_leaf: f32,
    /// Where the second of two classes starts among the members.
    border: usize,
    /// The members, for any other target.
    entries: Vec<Entry>,
    size: f32,
    sums: Vec<f32>,
    /// Each member's bin for each feature, once renumbered.
    places: Vec<[u16; LANES]>,
    /// For each bin, the draws of each class; or all the draws, then the amount. Zero between
    /// searches.
    bins: Vec<f32x4>,
    left_sums: Vec<f32x4>,
    /// Which levels are taken, 32 to a word, and how many are taken in earlier words.
    taken: Vec<(u32, u32)>,
}

impl Histogram {
    pub fn new(target: &Target, levels: usize, min_leaf: usize) -> Self {
        Self {
            kind: target.kind,
            min_leaf: min_leaf.max(1) as f32,
            border: 0,
            entries: Vec::new(),
            size: 0.0,
            sums: vec![0.0; target.channels()],
            places: Vec::new(),
            bins: vec![f32x4::ZERO; levels * target.channels().max(2)],
            left_sums: vec![f32x4::ZERO; target.channels()],
            taken: vec![(0, 0); levels.div_ceil(32)],
        }
    }

    /// Takes a node of `size` draws whose channels add up to `sums`.
    pub fn enter(&mut self, members: &[Member], target: &Target, size: u32, sums: &[f32]) {
        if self.kind == Kind::Binary {
            let first = members[0].is_case();
            self.border = members.partition_point(|member| member.is_case() == first);
        } else {
            self.entries.clear();
            self.entries.extend(members.iter().map(|member| {
                let (draws, truth) = (member.draws() as f32, target.truth[member.subject()]);
                Entry {
                    draws,
                    class: truth as usize,
                    amount: draws * truth,
                }
            }));
        }
        self.size = size as f32;
        self.sums.copy_from_slice(sums);
    }

    /// The best cut of these features of at most `levels` levels, if it gains more than `to_beat`.
    /// Past the first `lanes`, they are repeats.
    pub fn search(
        &mut self,
        members: &[Member],
        features: [&[u16]; LANES],
        lanes: usize,
        levels: usize,
        to_beat: Gain,
    ) -> Option<Cut> {
        let subjects = features[0].len();
        let [a, b, c, d] = features.map(|feature| &feature[..subjects]);
        let places = members
            .iter()
            .map(|member| [a, b, c, d].map(|ranks| ranks[member.subject()]));
        let sparse = levels > SPARSE * members.len();
        if sparse {
            let mut renumbered = take(&mut self.places);
            renumbered.clear();
            renumbered.extend(places);
            renumber(&mut renumbered, &mut self.taken[..levels.div_ceil(32)]);
            self.tally(members, renumbered.iter().copied());
            self.places = renumbered;
        } else if self.kind == Kind::Binary {
            for class in <[_; 2]>::from(members.split_at(self.border)) {
                let bins = &mut self.bins[usize::from(class[0].is_case())..];
                match lanes {
                    1 => tally_class(bins, class, [a]),
                    2 => tally_class(bins, class, [a, b]),
                    3 => tally_class(bins, class, [a, b, c]),
                    _ => tally_class(bins, class, [a, b, c, d]),
                }
            }
        } else {
            self.tally(members, places);
        }
        let (gains, best_bins) = self.sweep(if sparse { members.len() } else { levels });
        if !gains.simd_gt(i32x4::splat(to_beat)).any() {
            return None;
        }
        let gain = gains.reduce_max();
        let lane = gains
            .simd_eq(i32x4::splat(gain))
            .to_bitmask()
            .trailing_zeros() as usize;
        let bin = best_bins.as_array()[lane] as u16;
        let level = if sparse {
            let member = self.places.iter().position(|places| places[lane] == bin)?;
            features[lane][members[member].subject()]
        } else {
            bin
        };
        Some(Cut { gain, lane, level })
    }

    /// Adds each member, at its `places`, to the bins.
    #[inline(always)]
    fn tally(&mut self, members: &[Member], places: impl Iterator<Item = [u16; LANES]>) {
        let (bins, slots) = (self.bins.as_mut_slice(), self.sums.len().max(2));
        let bins: &mut [f32] = cast_slice_mut(bins);
        let at = |place: u16, lane: usize| usize::from(place) * slots * LANES + lane;
        if self.kind == Kind::Continuous {
            for (places, entry) in places.zip(&self.entries) {
                for (lane, place) in places.into_iter().enumerate() {
                    bins[at(place, lane) + LANES] += entry.amount;
                    bins[at(place, lane)] += entry.draws;
                }
            }
        } else if self.kind == Kind::Binary {
            for (places, member) in places.zip(members) {
                let (class, draws) = (usize::from(member.is_case()), member.draws() as f32);
                for (lane, place) in places.into_iter().enumerate() {
                    bins[at(place, lane) + class * LANES] += draws;
                }
            }
        } else {
            for (places, entry) in places.zip(&self.entries) {
                for (lane, place) in places.into_iter().enumerate() {
                    bins[at(place, lane) + entry.class * LANES] += entry.draws;
                }
            }
        }
    }

    /// Each feature's highest gain over the first `bins` bins, and the first bin that has it.
    fn sweep(&mut self, bins: usize) -> (i32x4, i32x4) {
        let size = f32x4::splat(self.size);
        let contrast = |left_sum: f32x4, sum: f32, left: f32x4| {
            let contrast = left_sum * size - f32x4::splat(sum) * left;
            contrast * contrast
        };
        let mut left = f32x4::ZERO;
        if let [sum] = self.sums[..] {
            // A case's draws are in its own slot alone.
            let counts_as_draws = f32x4::splat(f32::from(self.kind == Kind::Binary));
            let mut left_sum = f32x4::ZERO;
            let cuts = self.bins.as_chunks_mut::<2>().0[..bins]
                .iter_mut()
                .map(|bin| {
                    let [draws, amount] = take(bin);
                    left += draws + amount * counts_as_draws;
                    left_sum += amount;
                    (left, contrast(left_sum, sum, left))
                });
            return best_of(cuts, size, self.min_leaf);
        }
        self.left_sums.fill(f32x4::ZERO);
        let cuts = self
            .bins
            .chunks_exact_mut(self.sums.len())
            .take(bins)
            .map(|bin| {
                for (left_sum, draws) in self.left_sums.iter_mut().zip(bin) {
                    left += *draws;
                    *left_sum += take(draws);
                }
                let classes = self.left_sums.iter().zip(&self.sums);
                (
                    left,
                    classes.fold(f32x4::ZERO, |total, (&left_sum, &sum)| {
                        total + contrast(left_sum, sum, left)
                    }),
                )
            });
        best_of(cuts, size, self.min_leaf)
    }
}

/// [`Histogram::tally`] for a stretch of one class of two, whose slots are every other bin. Long
/// tables spend half their time here, so it keeps to as few variables as there are registers.
#[inline(never)]
fn tally_class<const N: usize>(bins: &mut [f32x4], members: &[Member], features: [&[u16]; N]) {
    let subjects = features[0].len();
    let features = features.map(|feature| &feature[..subjects]);
    for &member in members {
        for (lane, ranks) in features.into_iter().enumerate() {
            bins[2 * usize::from(ranks[member.subject()])].as_mut_array()[lane] +=
                member.draws() as f32;
        }
    }
}

/// `cuts` gives each cut's draws on the left, and its summed squared contrasts.
#[inline(always)]
fn best_of(
    cuts: impl Iterator<Item = (f32x4, f32x4)>,
    size: f32x4,
    min_leaf: f32,
) -> (i32x4, i32x4) {
    let min_leaf = f32x4::splat(min_leaf);
    let (mut highest, mut best, mut index) = (i32x4::ZERO, i32x4::ZERO, i32x4::ZERO);
    for (left, contrasts) in cuts {
        let right = size - left;
        let gain: i32x4 =
            cast((contrasts / (left * right)) & left.fast_min(right).simd_ge(min_leaf));
        best = best.max(index & gain.simd_gt(highest));
        highest = highest.max(gain);
        index += i32x4::ONE;
    }
    (highest, best)
}

/// Closes the gaps between the members' levels, keeping their order and their ties.
fn renumber(places: &mut [[u16; LANES]], taken: &mut [(u32, u32)]) {
    const FEW: usize = 32;
    let members = places.len();
    if members <= FEW && members * members <= 64 + 8 * taken.len() {
        let mut original = [i32x4::ZERO; FEW];
        for (original, places) in original.iter_mut().zip(&*places) {
            *original = i32x4::from(places.map(i32::from));
        }
        let original = &original[..members];
        for (places, &own) in places.iter_mut().zip(original) {
            let below = original
                .iter()
                .fold(i32x4::ZERO, |below, &other| below - own.simd_gt(other));
            *places = below.to_array().map(|below| below as u16);
        }
        return;
    }
    for lane in 0..LANES {
        taken.fill((0, 0));
        for places in &*places {
            taken[usize::from(places[lane] / 32)].0 |= 1 << (places[lane] % 32);
        }
        let mut so_far = 0;
        for (bits, before) in &mut *taken {
            *before = so_far;
            so_far += bits.count_ones();
        }
        for places in &mut *places {
            let (bits, before) = taken[usize::from(places[lane] / 32)];
            places[lane] = (before + (bits & ((1 << (places[lane] % 32)) - 1)).count_ones()) as u16;
        }
    }
}
