//! The features as dense ranks, made once for every tree and every permutation.

use ndarray::Array2;

/// Ranks in a vector.
const VECTOR: usize = 8;

/// Equal values share a level, so that no cut can part them.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Ranked {
    subjects: usize,
    /// Feature by feature, then enough zeros to read the last one in whole vectors.
    ranks: Vec<u16>,
    levels: Vec<u32>,
    most_levels: usize,
}

impl Ranked {
    /// Exact for up to 65,536 distinct values of a feature; past that, neighbours share a level.
    pub fn new(matrix: &Array2<f64>) -> Self {
        Self::coarse(matrix, 1 << 16)
    }

    /// Cuts each feature that has more than `limit` distinct values into `limit` levels.
    pub fn coarse(matrix: &Array2<f64>, limit: usize) -> Self {
        let subjects = matrix.ncols();
        let limit = limit.min(1 << 16) as u64;
        let mut ranks = vec![0; matrix.len() + VECTOR];
        let mut levels = Vec::with_capacity(matrix.nrows());
        let mut sorted = Vec::with_capacity(subjects);
        for (values, ranks) in matrix.rows().into_iter().zip(ranks.chunks_mut(subjects)) {
            sorted.clear();
            sorted.extend(values.iter().copied().zip(0..subjects));
            sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let ties = || sorted.chunk_by(|a, b| a.0 == b.0);
            let distinct = ties().count() as u64;
            let kept = distinct.min(limit);
            for (rank, tie) in (0..).zip(ties()) {
                tie.iter()
                    .for_each(|&(_, subject)| ranks[subject] = (rank * kept / distinct) as u16);
            }
            levels.push(kept as u32);
        }
        let most_levels = levels.iter().max().map_or(0, |&most| most as usize);
        Self {
            subjects,
            ranks,
            levels,
            most_levels,
        }
    }

    pub fn subjects(&self) -> usize {
        self.subjects
    }

    pub fn features(&self) -> usize {
        self.levels.len()
    }

    /// Each subject's level, from 0.
    #[inline]
    pub fn feature(&self, feature: usize) -> &[u16] {
        &self.ranks[feature * self.subjects..][..self.subjects]
    }

    pub(super) fn padded_subjects(&self) -> usize {
        self.subjects.next_multiple_of(VECTOR)
    }

    /// [`Self::feature`], and whatever follows it up to a whole vector.
    #[inline]
    pub(super) fn padded(&self, feature: usize) -> &[u16] {
        &self.ranks[feature * self.subjects..][..self.padded_subjects()]
    }

    #[inline]
    pub(super) fn rank(&self, feature: usize, subject: usize) -> u16 {
        self.ranks[feature * self.subjects + subject]
    }

    #[inline]
    pub(super) fn levels(&self, feature: usize) -> usize {
        self.levels[feature] as usize
    }

    pub(super) fn most_levels(&self) -> usize {
        self.most_levels
    }
}
