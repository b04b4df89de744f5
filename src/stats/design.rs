//! The one permutation scheme. Every test draws its label sets here, so none can ignore strata or
//! pairs.

use std::collections::BTreeMap;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::random::{shuffle, stream};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DesignKind {
    Independent,
    Stratified,
    /// Each block is one patient, with one row in each group.
    Paired,
}

/// Which subjects may swap outcomes when nothing is going on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    kind: DesignKind,
    blocks: Vec<Vec<usize>>,
}

impl Design {
    pub fn independent(subjects: usize) -> Self {
        Self {
            kind: DesignKind::Independent,
            blocks: vec![(0..subjects).collect()],
        }
    }

    /// `strata` holds each subject's stratum.
    pub fn stratified(strata: &[usize]) -> Self {
        Self::blocked(DesignKind::Stratified, strata)
    }

    /// `patients` holds each row's patient. Every patient must have exactly two rows.
    pub fn paired(patients: &[usize]) -> Self {
        Self::blocked(DesignKind::Paired, patients)
    }

    fn blocked(kind: DesignKind, block_of: &[usize]) -> Self {
        let mut blocks = BTreeMap::<usize, Vec<usize>>::new();
        for (subject, &block) in block_of.iter().enumerate() {
            blocks.entry(block).or_default().push(subject);
        }
        Self {
            kind,
            blocks: blocks.into_values().collect(),
        }
    }

    pub fn kind(&self) -> DesignKind {
        self.kind
    }

    /// The subjects of each stratum or pair; one block of everyone if they are independent.
    pub fn blocks(&self) -> &[Vec<usize>] {
        &self.blocks
    }

    pub fn subjects(&self) -> usize {
        self.blocks.iter().map(Vec::len).sum()
    }

    /// The design of the `kept` subjects, numbered in that order. Keep pairs whole.
    pub fn subset(&self, kept: &[usize]) -> Self {
        let mut block_of = vec![0; self.subjects()];
        for (block, members) in self.blocks.iter().enumerate() {
            members
                .iter()
                .for_each(|&subject| block_of[subject] = block);
        }
        Self::blocked(
            self.kind,
            &kept
                .iter()
                .map(|&subject| block_of[subject])
                .collect::<Vec<_>>(),
        )
    }

    /// Label set number `set`: the outcome as observed for 0, else shuffled within each block.
    pub fn label_set<T: Copy>(&self, outcome: &[T], seed: u32, set: usize) -> Vec<T> {
        let mut labels = outcome.to_vec();
        if set > 0 {
            let mut rng = stream(seed, "labels", set as u64);
            for block in &self.blocks {
                let mut donors = block.clone();
                shuffle(&mut rng, &mut donors);
                for (&subject, &donor) in block.iter().zip(&donors) {
                    labels[subject] = outcome[donor];
                }
            }
        }
        labels
    }

    /// Subtracts each stratum's or patient's own mean. Independent subjects are left as they are.
    pub fn centre(&self, values: &mut [f64]) {
        if self.kind == DesignKind::Independent {
            return;
        }
        for block in &self.blocks {
            // Measured from the first value, a constant block centres to exact zeros.
            let origin = values[block[0]];
            let mean = block.iter().map(|&i| values[i] - origin).sum::<f64>() / block.len() as f64;
            block
                .iter()
                .for_each(|&i| values[i] = values[i] - origin - mean);
        }
    }

    /// [`Self::centre`] on every feature.
    pub fn centred(&self, matrix: &Array2<f64>) -> Array2<f64> {
        let mut centred = matrix.as_standard_layout().into_owned();
        for mut feature in centred.rows_mut() {
            self.centre(feature.as_slice_mut().expect("standard layout"));
        }
        centred
    }

    /// The share of all label sets that part the subjects as `is_case` does. No p-value can fall
    /// much below it.
    pub fn smallest_p_value(&self, is_case: &[bool]) -> f64 {
        let (mut share, mut can_swap_groups) = (1.0, true);
        for block in &self.blocks {
            let cases = block.iter().filter(|&&subject| is_case[subject]).count();
            let controls = block.len() - cases;
            share = (1..=cases).fold(share, |share, k| share * k as f64 / (controls + k) as f64);
            can_swap_groups &= cases == controls || cases * controls == 0;
        }
        if can_swap_groups {
            (2.0 * share).min(1.0)
        } else {
            share
        }
    }
}
