//! Which subjects each tree learns from.

use std::collections::BTreeMap;

use rand::RngExt;

use super::scale_draw;
use crate::stats::design::{Design, DesignKind};
use crate::stats::random::Rng;

/// A tree's draws are counted in 20 bits.
pub(super) const MOST_DRAWS: usize = (1 << 20) - 1;

/// Draws with replacement from each of several cells. A subject in no cell is always out of bag.
#[derive(Clone, Debug)]
pub struct Bootstrap {
    cells: Vec<Cell>,
    /// Each patient's drawn row, and the other row that follows it.
    partners: Vec<(usize, usize)>,
}

#[derive(Clone, Debug)]
struct Cell {
    class: usize,
    subjects: Vec<usize>,
    draws: usize,
}

impl Cell {
    fn new(class: usize, subjects: Vec<usize>) -> Self {
        Self {
            class,
            draws: subjects.len(),
            subjects,
        }
    }
}

impl Bootstrap {
    /// From the first `subjects` subjects, as many as there are.
    pub fn plain(subjects: usize) -> Self {
        Self::of(vec![Cell::new(0, (0..subjects).collect())], Vec::new())
    }

    /// Within each stratum, or by patient.
    pub fn following(design: &Design) -> Self {
        Self::within_groups(design, &vec![false; design.subjects()])
    }

    /// Within each group of each stratum, so that a rare group is in every tree; or by patient.
    pub fn within_groups(design: &Design, is_case: &[bool]) -> Self {
        if design.kind() == DesignKind::Paired {
            let partners: Vec<_> = design
                .blocks()
                .iter()
                .map(|pair| (pair[0], pair[1]))
                .collect();
            return Self::of(
                vec![Cell::new(0, partners.iter().map(|pair| pair.0).collect())],
                partners,
            );
        }
        let mut cells = Vec::new();
        for case in [true, false] {
            // The only subject of a cell would never be out of bag, so such cells are pooled.
            let (mut pooled, mut own) = (Vec::new(), Vec::new());
            for block in design.blocks() {
                let members: Vec<_> = block
                    .iter()
                    .copied()
                    .filter(|&i| is_case[i] == case)
                    .collect();
                if members.len() > 1 {
                    own.push(members)
                } else {
                    pooled.extend(members)
                }
            }
            match own.first_mut() {
                Some(first) if pooled.len() < 2 => first.extend(pooled),
                _ if pooled.is_empty() => {}
                _ => own.push(pooled),
            }
            cells.extend(
                own.into_iter()
                    .map(|members| Cell::new(case.into(), members)),
            );
        }
        Self::of(cells, Vec::new())
    }

    fn of(cells: Vec<Cell>, partners: Vec<(usize, usize)>) -> Self {
        Self { cells, partners }.at_most(MOST_DRAWS / 2)
    }

    /// Draws at most `limit` subjects of each group (or `limit` patients) for a tree.
    pub fn at_most(mut self, limit: usize) -> Self {
        let mut totals = BTreeMap::<usize, u64>::new();
        for cell in &self.cells {
            *totals.entry(cell.class).or_default() += cell.draws as u64;
        }
        for (class, total) in totals
            .into_iter()
            .filter(|&(_, total)| total > limit as u64)
        {
            // Rounding the running total shares the draws out evenly among small cells.
            let mut before = 0;
            for cell in self.cells.iter_mut().filter(|cell| cell.class == class) {
                let after = before + cell.draws as u64;
                cell.draws =
                    (after * limit as u64 / total - before * limit as u64 / total) as usize;
                before = after;
            }
        }
        self
    }

    /// The size of a tree's sample.
    pub fn draws(&self) -> usize {
        let rows_per_draw = if self.partners.is_empty() { 1 } else { 2 };
        rows_per_draw * self.cells.iter().map(|cell| cell.draws).sum::<usize>()
    }

    /// Sets `counts` to how often each subject is drawn.
    pub(super) fn draw(&self, rng: &mut Rng, counts: &mut [u32]) {
        counts.fill(0);
        for cell in &self.cells {
            let mut add =
                |bits: u32| counts[cell.subjects[scale_draw(bits, cell.subjects.len())]] += 1;
            for _ in 0..cell.draws / 2 {
                let bits: u64 = rng.random();
                add(bits as u32);
                add((bits >> 32) as u32);
            }
            if cell.draws % 2 == 1 {
                add(rng.random());
            }
        }
        for &(drawn, partner) in &self.partners {
            counts[partner] = counts[drawn];
        }
    }
}
