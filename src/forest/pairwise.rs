//! The best cut of a small node of two classes, without sorting.
//!
//! The best Gini cut lies on a class boundary (Fayyad and Irani, 1992), so just below or just above
//! a member of the rarer class. Comparing everyone with those few members, sixteen bytes at a
//! time, has no branch to mispredict.

use wide::bytemuck::cast;
use wide::{i8x16, i16x8, i32x4, u16x8, u32x4};

use super::split::{Cut, Gain, LANES, Member};

/// Levels and counts of draws must each fit in a byte.
pub(super) const MOST_LEVELS: usize = 256;
pub(super) const MOST_DRAWS: u32 = 255;

/// A vector holds the four levels of this many members.
pub(super) const PIVOTS: usize = 4;

/// Makes a signed comparison of bytes order them as unsigned.
const SIGN_FLIP: u32 = 0x8080_8080;

/// Of one vector of pivots: by side (below or above), then feature, with a lane for each pivot.
type Gains = [[i32x4; LANES]; 2];

pub(super) struct Pairwise {
    /// Each member's draws, in every lane.
    draws: [i8x16; 256],
    /// Each member's four levels. The slack lets the last vector of pivots be loaded whole.
    levels: [u32; 256 + PIVOTS * LANES],
    gains: [Gains; 256 / PIVOTS],
    /// Where the second class starts among the members.
    border: usize,
    class_draws: [i16; 2],
}

impl Pairwise {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            draws: [i8x16::ZERO; _],
            levels: [0; _],
            gains: [[[i32x4::ZERO; _]; _]; _],
            border: 0,
            class_draws: [0; 2],
        })
    }

    /// Takes a node whose members come class by class. Returns how many the rarer class has.
    #[inline]
    pub fn enter(&mut self, members: &[Member], tally: Member) -> usize {
        let mut cases = 0;
        for (draws, member) in self.draws.iter_mut().zip(members) {
            *draws = cast(u32x4::splat(member.draws() * 0x0101_0101));
            cases += usize::from(member.is_case());
        }
        let controls = members.len() - cases;
        let cases_first = members[0].is_case();
        let first_draws = if cases_first {
            tally.case_draws()
        } else {
            tally.draws() - tally.case_draws()
        };
        self.border = if cases_first { cases } else { controls };
        self.class_draws = [first_draws as i16, (tally.draws() - first_draws) as i16];
        cases.min(controls)
    }

    /// Whether a cut that gains this much parts the classes, so that no other can beat it. Such a
    /// cut gains the product of the classes' draws, and any other at least 1 less.
    #[inline]
    pub fn is_perfect(&self, gain: Gain) -> bool {
        let [first, second] = self.class_draws.map(f32::from);
        f32::from_bits(gain as u32) > first * second - 0.5
    }

    /// The best cut of the first `lanes` of these features, if it gains more than `to_beat`.
    #[inline]
    pub fn search(
        &mut self,
        members: &[Member],
        features: [&[u16]; LANES],
        lanes: usize,
        to_beat: Gain,
    ) -> Option<Cut> {
        match lanes {
            1 => self.search_among::<1>(members, features, to_beat),
            2 => self.search_among::<2>(members, features, to_beat),
            _ => self.search_among::<LANES>(members, features, to_beat),
        }
    }

    /// With `N` features, the lanes that would be idle take further batches of pivots.
    #[inline]
    fn search_among<const N: usize>(
        &mut self,
        members: &[Member],
        features: [&[u16]; LANES],
        to_beat: Gain,
    ) -> Option<Cut> {
        let (count, border, batches) = (members.len(), self.border, LANES / N);
        self.gather::<N>(members, features);
        let (first_pivot, pivots) = if 2 * border <= count {
            (0, border)
        } else {
            (border, count - border)
        };
        let gains = &mut self.gains[..pivots.div_ceil(PIVOTS * batches)];
        let (pivots, _) = self.levels[first_pivot..].as_chunks::<PIVOTS>();
        let mut highest = i32x4::ZERO;
        for (gains, pivots) in gains.iter_mut().zip(pivots.chunks_exact(batches)) {
            let pivots = cast((0..batches).fold(u32x4::ZERO, |vector, batch| {
                let own_lanes = u32x4::splat(first_bytes(N) << (8 * N * batch));
                vector | u32x4::from(pivots[batch]) & own_lanes
            }));
            let first = draws_beyond(pivots, &self.levels[..border], &self.draws[..border]);
            let second = draws_beyond(
                pivots,
                &self.levels[border..count],
                &self.draws[border..count],
            );
            for (side, gains) in gains.iter_mut().enumerate() {
                *gains = gains_of(first[side], second[side], self.class_draws);
                highest = highest.max(gains[0].max(gains[1]).max(gains[2].max(gains[3])));
            }
        }
        if !highest.simd_gt(i32x4::splat(to_beat)).any() {
            return None;
        }

        let gain = highest.reduce_max();
        let (pivot, side, lane) = first_with::<N>(gain, gains)?;
        let levels = self.levels[first_pivot + pivot] ^ SIGN_FLIP;
        let level = (levels >> (8 * lane) & 0xff) as u16 + side as u16 - 1;
        Some(Cut { gain, lane, level })
    }

    /// Packs each member's levels of the first `N` features, over and over, into four bytes.
    #[inline(always)]
    fn gather<const N: usize>(&mut self, members: &[Member], features: [&[u16]; LANES]) {
        let subjects = features[0].len();
        let features: [_; N] = std::array::from_fn(|lane| &features[lane][..subjects]);
        for (levels, member) in self.levels.iter_mut().zip(members) {
            let packed = (0..N).fold(0, |packed, lane| {
                packed | u32::from(features[lane][member.subject()]) << (8 * lane)
            });
            *levels = SIGN_FLIP ^ packed.wrapping_mul(u32::MAX / first_bytes(N));
        }
        // Any member makes a true cut, so the spare lanes may repeat one.
        let filler = self.levels[0];
        self.levels[members.len()..][..PIVOTS * LANES / N].fill(filler);
    }
}

const fn first_bytes(count: usize) -> u32 {
    u32::MAX >> (32 - 8 * count)
}

/// The pivot, side and feature of the first cut with this `gain`: by batch of pivots, then side,
/// then feature, then pivot.
#[inline(always)]
fn first_with<const N: usize>(gain: Gain, gains: &[Gains]) -> Option<(usize, usize, usize)> {
    let unfold = |place: usize| (place / (2 * N), place / N % 2, place % N);
    gains.iter().enumerate().find_map(|(vector, gains)| {
        let hits = (0..2 * LANES).fold(0, |hits, place| {
            let (batch, side, lane) = unfold(place);
            let equal = gains[side][N * batch + lane].simd_eq(i32x4::splat(gain));
            hits | equal.to_bitmask() << (PIVOTS * place)
        });
        (hits != 0).then(|| {
            let hit = hits.trailing_zeros() as usize;
            let (batch, side, lane) = unfold(hit / PIVOTS);
            let batch = vector * LANES / N + batch;
            (batch * PIVOTS + hit % PIVOTS, side, lane)
        })
    })
}

/// The draws strictly below each pivot, and those strictly above it.
#[inline(always)]
fn draws_beyond(pivots: i8x16, levels: &[u32], draws: &[i8x16]) -> [i8x16; 2] {
    let (mut below, mut above) = (i8x16::ZERO, i8x16::ZERO);
    for (&levels, &draws) in levels.iter().zip(draws) {
        let levels: i8x16 = cast(u32x4::splat(levels));
        below += pivots.simd_gt(levels) & draws;
        above += levels.simd_gt(pivots) & draws;
    }
    [below, above]
}

/// The gains of parting so many draws of each class from the rest, by feature.
#[inline(always)]
fn gains_of(first: i8x16, second: i8x16, class_draws: [i16; 2]) -> [i32x4; LANES] {
    let [all_first, all_second] = class_draws.map(i16x8::splat);
    let half = |first: u16x8, second: u16x8| {
        let (first, second): (i16x8, i16x8) = (cast(first), cast(second));
        let parted = first + second;
        // With at most 255 draws, both stay within 127 x 128. An empty side gains 0 / 1.
        let contrast: i32x4 = cast(first * all_second - second * all_first);
        let sizes: i32x4 = cast((parted * (all_first + all_second - parted)).max(i16x8::ONE));
        let gain = |contrast: i32x4, sizes: i32x4| {
            let contrast = contrast.round_float();
            cast::<_, i32x4>(contrast * contrast / sizes.round_float())
        };
        (
            gain((contrast << 16) >> 16, sizes & i32x4::splat(0xffff)),
            gain(contrast >> 16, sizes >> 16),
        )
    };
    let (first, second): (u16x8, u16x8) = (cast(first), cast(second));
    let low_byte = u16x8::splat(0xff);
    let (a, c) = half(first & low_byte, second & low_byte);
    let (b, d) = half(first >> 8, second >> 8);
    [a, b, c, d]
}
