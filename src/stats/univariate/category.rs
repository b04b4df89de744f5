//! Tests of a category, with an odds ratio where it has two levels.

use std::collections::BTreeMap;

use super::{Block, Effect, Finding, Measure, Test, odds_ratio};
use crate::stats::contingency::{
    Row, bowker, chi_squared, fisher, group_sizes, mantel_haenszel, mcnemar,
};

/// Fisher's test where it can be computed, else chi-squared once the counts are large enough.
pub fn independent(everyone: &[Block], levels: usize) -> Finding {
    let mut tables = Tables::new(everyone, levels);
    let effect = tables.effect(odds_ratio::conditional);
    loop {
        let table = &tables.strata[0];
        if let Some(p_value) = fisher(table) {
            return finding(Test::Fisher, p_value, tables.merged, effect);
        }
        // Cochran's rule: no expected count under 1, and at most a fifth of them under 5.
        if tables.expected_under(1.0) == 0 && 5 * tables.expected_under(5.0) <= 2 * table.len() {
            return finding(Test::ChiSquared, chi_squared(table), tables.merged, effect);
        }
        tables.merge_rarest();
    }
}

pub fn stratified(strata: &[Block], levels: usize) -> Option<Finding> {
    let mut tables = Tables::new(strata, levels);
    if tables.seen.len() < 2 {
        return None;
    }
    let effect = tables.effect(odds_ratio::across_strata);
    while tables.strata[0].len() > 2 && tables.expected_under(1.0) > 0 {
        tables.merge_rarest();
    }
    let p_value = mantel_haenszel(&tables.strata)?;
    Some(finding(
        Test::MantelHaenszel,
        p_value,
        tables.merged,
        effect,
    ))
}

pub fn paired([cases, controls]: &[Vec<f64>; 2]) -> Option<Finding> {
    // For two levels: the pairs whose case has the later one, and those whose control has.
    let mut moves = BTreeMap::<(usize, usize), Row>::new();
    for (&case, &control) in cases.iter().zip(controls).filter(|(x, y)| x != y) {
        let between = (case.min(control) as usize, case.max(control) as usize);
        moves.entry(between).or_default()[usize::from(case < control)] += 1;
    }
    let (&(_, level), &[rises, falls]) = moves.first_key_value()?;
    if moves.len() > 1 {
        let p_value = bowker(&moves.into_values().collect::<Vec<_>>());
        return Some(finding(Test::Bowker, p_value, 0, None));
    }
    let effect = odds_effect(level, odds_ratio::within_pairs(rises, falls));
    Some(finding(
        Test::Mcnemar,
        mcnemar(rises, falls),
        0,
        Some(effect),
    ))
}

fn finding(test: Test, p_value: f64, merged_levels: usize, effect: Option<Effect>) -> Finding {
    Finding {
        merged_levels,
        ..Finding::new(test, p_value, effect)
    }
}

fn odds_effect(level: usize, ratio: [f64; 3]) -> Effect {
    Effect::new(Measure::OddsRatio { level }, ratio, ratio[0] - 1.0)
}

/// One table per stratum, over the levels that occur.
struct Tables {
    strata: Vec<Vec<Row>>,
    seen: Vec<usize>,
    merged: usize,
}

impl Tables {
    fn new(blocks: &[Block], levels: usize) -> Self {
        let tabulate = |(values, is_case): &Block| {
            let mut table = vec![[0; 2]; levels];
            for (&level, &is_case) in values.iter().zip(is_case) {
                table[level as usize][usize::from(!is_case)] += 1;
            }
            table
        };
        let full: Vec<Vec<Row>> = blocks.iter().map(tabulate).collect();
        let occurs = |&level: &usize| full.iter().any(|table| table[level] != [0, 0]);
        let seen: Vec<usize> = (0..levels).filter(occurs).collect();
        let narrow = |table: &Vec<Row>| seen.iter().map(|&level| table[level]).collect();
        Self {
            strata: full.iter().map(narrow).collect(),
            seen,
            merged: 0,
        }
    }

    fn effect(&self, ratio: fn(&[Vec<Row>]) -> [f64; 3]) -> Option<Effect> {
        (self.seen.len() == 2).then(|| odds_effect(self.seen[1], ratio(&self.strata)))
    }

    fn level_totals(&self) -> Vec<usize> {
        let total = |level: usize| self.strata.iter().flat_map(|table| table[level]).sum();
        (0..self.strata[0].len()).map(total).collect()
    }

    /// The cells of the pooled table whose expected count is under `limit`.
    fn expected_under(&self, limit: f64) -> usize {
        let sizes = group_sizes(&self.strata.concat()).map(|size| size as f64);
        let expected = |total: usize| sizes.map(|size| total as f64 * size / (sizes[0] + sizes[1]));
        self.level_totals()
            .into_iter()
            .flat_map(expected)
            .filter(|&count| count < limit)
            .count()
    }

    /// Joins the two rarest levels. Only their totals decide, so the test stays valid.
    fn merge_rarest(&mut self) {
        let totals = self.level_totals();
        let mut by_size: Vec<usize> = (0..totals.len()).collect();
        by_size.sort_by_key(|&level| totals[level]);
        for table in &mut self.strata {
            table[by_size[1]] = group_sizes(&[table[by_size[0]], table[by_size[1]]]);
            table.remove(by_size[0]);
        }
        self.merged += 1;
    }
}
