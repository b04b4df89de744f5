//! What the growth of a tree shares with the two searches for a cut.

/// Features are searched this many at a time, one to a vector lane.
pub(super) const LANES: usize = 4;

const COUNT_BITS: u32 = 20;
const COUNT_MASK: u64 = (1 << COUNT_BITS) - 1;

/// A drawn subject in one word: its number, then its draws as a case, then its draws. One addition
/// tallies both counts; the subject numbers just overflow at the top.
#[derive(Clone, Copy, Default)]
pub(super) struct Member(pub u64);

impl Member {
    /// Subject numbers take the 24 bits that the counts leave.
    pub const MOST_SUBJECTS: usize = 1 << (64 - 2 * COUNT_BITS);

    /// The parts of a member that do not change from tree to tree: `fixed + draws * per_draw`.
    pub fn parts(subject: usize, is_case: bool) -> (u64, u64) {
        (
            (subject as u64) << (2 * COUNT_BITS),
            1 | u64::from(is_case) << COUNT_BITS,
        )
    }

    #[inline]
    pub fn subject(self) -> usize {
        (self.0 >> (2 * COUNT_BITS)) as usize
    }

    #[inline]
    pub fn draws(self) -> u32 {
        (self.0 & COUNT_MASK) as u32
    }

    #[inline]
    pub fn is_case(self) -> bool {
        self.case_draws() > 0
    }

    #[inline]
    pub fn case_draws(self) -> u32 {
        (self.0 >> COUNT_BITS & COUNT_MASK) as u32
    }
}

/// The bits of a non-negative `f32`, which order as the number does and have a cheaper maximum.
pub(super) type Gain = i32;

/// Levels up to `level` of the feature in `lane` go left.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    /// Σ over channels of (left sum x size − sum x left size)² / (left size x right size), which
    /// is the fall in Gini index or squared error, times a constant of the node.
    pub gain: Gain,
    pub lane: usize,
    pub level: u16,
}
