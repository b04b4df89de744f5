//! The best cut of any node: members are tallied by level, and the levels of four features are
//! swept side by side.

use wide::{f32x4, i32x4};

use super::split::{Cut, LANES, Member};
use super::target::Target;

/// Renumbering a node's levels pays when they are this many times its members.
const SPARSE: usize = 4;

pub(super) struct Histogram {
    channels: usize,
    min_leaf: f32,
    /// Each member's draws, its channel, and what it adds there.
    entries: Vec<(f32, usize, f32)>,
    size: f32,
    sums: Vec<f32>,
    /// Each member's bin for each feature.
    places: Vec<[u16; LANES]>,
    /// For each bin its draws, then each channel. All zero between searches.
    bins: Vec<f32x4>,
    left_sums: Vec<f32x4>,
    /// Which levels are taken, 32 to a word, and how many are taken in earlier words.
    taken: Vec<(u32, u32)>,
}

impl Histogram {
    pub fn new(subjects: usize, levels: usize, channels: usize, min_leaf: usize) -> Self {
        Self {
            channels,
            min_leaf: min_leaf.max(1) as f32,
            entries: Vec::with_capacity(subjects),
            size: 0.0,
            sums: vec![0.0; channels],
            places: vec![[0; LANES]; subjects],
            bins: vec![f32x4::ZERO; levels * (1 + channels)],
            left_sums: vec![f32x4::ZERO; channels],
            taken: vec![(0, 0); levels.div_ceil(32)],
        }
    }

    /// Takes a node of `size` draws whose channels add up to `sums`.
    pub fn enter(&mut self, members: &[Member], target: &Target, size: u32, sums: &[f32]) {
        self.entries.clear();
        self.entries.extend(members.iter().map(|member| {
            let draws = member.draws() as f32;
            let (channel, amount) = target.contribution(member.subject());
            (draws, channel, draws * amount)
        }));
        self.size = size as f32;
        self.sums.copy_from_slice(sums);
    }

    /// The best cut of these four features of at most `levels` levels, if it gains more than
    /// `to_beat`.
    pub fn search(
        &mut self,
        members: &[Member],
        features: [&[u16]; LANES],
        levels: usize,
        to_beat: f32,
    ) -> Option<Cut> {
        let subjects = features[0].len();
        let [a, b, c, d] = features.map(|feature| &feature[..subjects]);
        for (places, member) in self.places.iter_mut().zip(members) {
            let i = member.subject();
            *places = [a[i], b[i], c[i], d[i]];
        }
        let sparse = levels > SPARSE * members.len();
        if sparse {
            self.renumber(members.len(), levels);
        }
        let bins = if sparse { members.len() } else { levels };
        let (gains, best_bins) = match self.channels {
            1 => self.sweep::<true>(bins),
            _ => self.sweep::<false>(bins),
        };
        if !gains.simd_gt(f32x4::splat(to_beat)).any() {
            return None;
        }
        let gain = gains.fast_reduce_max();
        let lane = gains
            .simd_eq(f32x4::splat(gain))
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

    /// Closes the gaps between the members' levels, keeping their order and their ties.
    fn renumber(&mut self, members: usize, levels: usize) {
        let places = &mut self.places[..members];
        let taken = &mut self.taken[..levels.div_ceil(32)];
        const FEW: usize = 64;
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
                places[lane] =
                    (before + (bits & ((1 << (places[lane] % 32)) - 1)).count_ones()) as u16;
            }
        }
    }

    /// Each feature's highest gain, and the first bin that has it.
    #[inline]
    fn sweep<const ONE_CHANNEL: bool>(&mut self, bins: usize) -> (f32x4, i32x4) {
        let channels = if ONE_CHANNEL { 1 } else { self.channels };
        let bins = &mut self.bins[..bins * (1 + channels)];
        for (places, &(draws, channel, amount)) in self.places.iter().zip(&self.entries) {
            let channel = if ONE_CHANNEL { 0 } else { channel };
            for (lane, &place) in places.iter().enumerate() {
                let bin = &mut bins[usize::from(place) * (1 + channels)..][..1 + channels];
                bin[0].as_mut_array()[lane] += draws;
                bin[1 + channel].as_mut_array()[lane] += amount;
            }
        }

        // On the stack, the one running sum stays in a register.
        let (mut only_left_sum, only_sum) = ([f32x4::ZERO], [self.sums[0]]);
        let (left_sums, sums) = if ONE_CHANNEL {
            (&mut only_left_sum[..], &only_sum[..])
        } else {
            self.left_sums.fill(f32x4::ZERO);
            (&mut self.left_sums[..], &self.sums[..])
        };
        let (size, min_leaf) = (f32x4::splat(self.size), f32x4::splat(self.min_leaf));
        let (mut left, mut highest) = (f32x4::ZERO, f32x4::ZERO);
        let (mut index, mut best) = (i32x4::ZERO, i32x4::ZERO);
        for bin in bins.chunks_exact_mut(1 + channels) {
            left += std::mem::take(&mut bin[0]);
            let mut contrasts = f32x4::ZERO;
            for ((left_sum, amount), &sum) in left_sums.iter_mut().zip(&mut bin[1..]).zip(sums) {
                *left_sum += std::mem::take(amount);
                let contrast = *left_sum * size - f32x4::splat(sum) * left;
                contrasts = if ONE_CHANNEL {
                    contrast * contrast
                } else {
                    contrasts + contrast * contrast
                };
            }
            let right = size - left;
            let gain = (contrasts / (left * right)) & left.fast_min(right).simd_ge(min_leaf);
            best = best.max(index & wide::bytemuck::cast::<_, i32x4>(gain.simd_gt(highest)));
            highest = highest.fast_max(gain);
            index += i32x4::ONE;
        }
        (highest, best)
    }
}
