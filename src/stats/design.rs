//! The one permutation scheme. Every test draws its label sets here, so none can ignore strata or
//! pairs.

use std::collections::BTreeMap;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::adjustment::{Adjustment, centre_within};
use super::random::{shuffle, stream};
use super::ranks::NormalScores;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DesignKind {
    Independent,
    /// The blocks are exact strata, or subjects whom a model of the confounders finds alike.
    Stratified,
    /// Each block is one patient, with one row in each group.
    Paired,
}

/// Which subjects may swap outcomes when nothing is going on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    kind: DesignKind,
    blocks: Vec<Vec<usize>>,
    adjustment: Option<Adjustment>,
}

impl Design {
    pub fn independent(subjects: usize) -> Self {
        Self {
            kind: DesignKind::Independent,
            blocks: vec![(0..subjects).collect()],
            adjustment: None,
        }
    }

    /// `strata` holds each subject's stratum.
    pub fn stratified(strata: &[usize]) -> Self {
        Self::blocked(DesignKind::Stratified, strata)
    }

    /// Adjusts for the `terms` of a model within the `strata`. `scores` are the outcome's.
    pub fn adjusted(strata: &[usize], terms: &[Vec<f64>], scores: &[Vec<f64>]) -> Self {
        let adjustment = Adjustment::new(Self::stratified(strata).blocks, terms, scores);
        Self {
            kind: DesignKind::Stratified,
            blocks: adjustment.blocks(),
            adjustment: Some(adjustment),
        }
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
            adjustment: None,
        }
    }

    pub fn kind(&self) -> DesignKind {
        self.kind
    }

    /// The subjects of each stratum or pair; one block of everyone if they are independent.
    pub fn blocks(&self) -> &[Vec<usize>] {
        &self.blocks
    }

    pub fn adjustment(&self) -> Option<&Adjustment> {
        self.adjustment.as_ref()
    }

    /// The [`Self::blocks`], before a model cuts them further. They owe nothing to the outcome.
    pub fn strata(&self) -> &[Vec<usize>] {
        self.adjustment
            .as_ref()
            .map_or(&self.blocks, |own| &own.strata)
    }

    /// The model's terms: orthonormal, and centred within the strata.
    pub fn basis(&self) -> &[Vec<f64>] {
        self.adjustment.as_ref().map_or(&[], |own| &own.basis)
    }

    /// The dimensions in which a feature can vary, once the strata and the model are removed.
    pub fn dimensions(&self) -> usize {
        (self.subjects() - self.strata().len()).saturating_sub(self.basis().len())
    }

    /// Each subject's share of the [`Self::dimensions`]: one less their leverage.
    pub fn freedoms(&self) -> Vec<f64> {
        let mut freedoms = vec![0.0; self.subjects()];
        for stratum in self.strata() {
            for &i in stratum {
                let leverage: f64 = self.basis().iter().map(|term| term[i] * term[i]).sum();
                freedoms[i] = 1.0 - 1.0 / stratum.len() as f64 - leverage;
            }
        }
        freedoms
    }

    pub fn subjects(&self) -> usize {
        self.blocks.iter().map(Vec::len).sum()
    }

    /// The design of the `kept` subjects, numbered in that order. Keep pairs whole.
    pub fn subset(&self, kept: &[usize]) -> Self {
        let mut block_of = vec![0; self.subjects()];
        for (block, members) in self.strata().iter().enumerate() {
            members
                .iter()
                .for_each(|&subject| block_of[subject] = block);
        }
        let block_of: Vec<usize> = kept.iter().map(|&subject| block_of[subject]).collect();
        let narrow = |vectors: &[Vec<f64>]| -> Vec<Vec<f64>> {
            vectors
                .iter()
                .map(|own| kept.iter().map(|&subject| own[subject]).collect())
                .collect()
        };
        match &self.adjustment {
            Some(own) => Self::adjusted(&block_of, &narrow(&own.basis), &narrow(&own.scores)),
            None => Self::blocked(self.kind, &block_of),
        }
    }

    /// Label set number `set`: the outcome as observed for 0, else shuffled within each block.
    pub fn label_set<T: Copy>(&self, outcome: &[T], seed: u32, set: usize) -> Vec<T> {
        let mut labels = outcome.to_vec();
        if set > 0 {
            let mut rng = stream(seed, "labels", set as u64);
            if let Some(adjustment) = &self.adjustment {
                let donors = adjustment.donors(&self.blocks, &mut rng);
                return donors.into_iter().map(|donor| outcome[donor]).collect();
            }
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

    /// Subtracts each stratum's or patient's own mean, and what the model explains. Independent
    /// subjects are left as they are.
    pub fn centre(&self, values: &mut [f64]) {
        match &self.adjustment {
            Some(adjustment) => adjustment.remove_from(values),
            None if self.kind == DesignKind::Independent => {}
            None => centre_within(&self.blocks, values),
        }
    }

    /// [`Self::centre`] on every feature. A model is fitted to normal scores, which a skewed
    /// feature's few large values cannot sway.
    pub fn centred(&self, matrix: &Array2<f64>) -> Array2<f64> {
        let mut centred = matrix.as_standard_layout().into_owned();
        let scores = self
            .adjustment
            .as_ref()
            .map(|_| NormalScores::new(matrix.ncols()));
        for mut feature in centred.rows_mut() {
            let values = feature.as_slice_mut().expect("standard layout");
            if let Some(scores) = &scores {
                values.copy_from_slice(&scores.of(values));
            }
            self.centre(values);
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
