//! The table of single features, fit to be a paper's Table 1.

use super::View;
use crate::analysis::compare::FeatureRow;
use crate::phrases::{count, counted};
use crate::report::document::{Block, Cell, DataTable};
use crate::report::format;
use crate::stats::design::DesignKind;
use crate::stats::ranks::sort_by_number;
use crate::stats::univariate::{Direction, Effect, GroupSummary, Measure};
use crate::tsauc::calibration::LEVEL;

impl View<'_> {
    pub(super) fn table_one(&self) -> Vec<Block> {
        let rows = &self.comparison.univariate;
        if rows.is_empty() {
            return Vec::new();
        }
        let passing = |p: fn(&FeatureRow) -> Option<f64>| {
            count(rows.iter().filter_map(p).filter(|&p| p <= LEVEL).count())
        };
        let summary = format!(
            "Of {} tested one at a time, the number with p ≤ {LEVEL} is {} before correction, {} \
             after Bonferroni’s, {} after Holm’s and {} after Benjamini and Hochberg’s (BH). The \
             first two limit the chance of any false finding; BH limits the share of findings that \
             are false.",
            counted(
                rows.iter().filter(|row| row.p_value.is_some()).count(),
                "feature"
            ),
            passing(|row| row.p_value),
            passing(|row| row.bonferroni),
            passing(|row| row.holm),
            passing(|row| row.bh),
        );
        let [cases, controls] = self.names();
        let t_test = if self.comparison.design == DesignKind::Paired {
            "Paired t p"
        } else {
            "Welch p"
        };
        let is_modelled = self.comparison.is_modelled;
        let shift = if is_modelled {
            "difference in means"
        } else {
            "Hodges-Lehmann shift"
        };
        let columns = [
            "Feature",
            "n",
            &cases,
            "n",
            &controls,
            "Crude effect (95% CI)",
            if is_modelled {
                "Adjusted effect (95% CI)"
            } else {
                "Effect (95% CI)"
            },
            "Direction",
            "p",
            "Bonferroni",
            "Holm",
            "BH",
            t_test,
            "Test",
        ];
        let mut ranked: Vec<_> = rows.iter().collect();
        sort_by_number(&mut ranked, |row| row.p_value.unwrap_or(f64::INFINITY));
        let mut table = DataTable {
            id: "each-feature".into(),
            title: "Each feature by group".into(),
            caption: format!(
                "Median (quartiles), or count (%), of the observed values; no filled-in value is \
                 used. The effect is the {shift} of “{cases}” from “{controls}” in \
                 the feature’s units or a scale’s steps, or an odds ratio for a feature with two \
                 values; its interval is not corrected for testing many features."
            ),
            columns: columns.map(String::from).into(),
            rows: ranked.into_iter().map(|row| cells(row, &cases)).collect(),
            per_patient: false,
        };
        table.drop_empty_columns();
        vec![Block::Paragraph(summary), Block::Table(table)]
    }
}

fn cells(row: &FeatureRow, cases: &str) -> Vec<Cell> {
    let groups = &row.details.groups;
    let finding = row.details.result.as_ref();
    let effect = finding.ok().and_then(|finding| finding.effect);
    let decimals = shared_decimals(groups, effect);
    let mut cells = vec![Cell::Text(row.feature.clone())];
    for group in groups {
        cells.push(Cell::Count(group.n));
        cells.push(description(group, &row.levels, decimals));
    }
    let interval = |effect| {
        let [centre, low, high] = estimate(effect);
        Cell::Range {
            centre,
            low,
            high,
            are_quartiles: false,
            decimals,
        }
    };
    cells.extend([row.details.crude, effect].map(|effect| effect.map_or(Cell::Empty, interval)));
    cells.push(effect.map_or(Cell::Empty, |effect| {
        Cell::Text(direction(effect, row, cases))
    }));
    let t_test = finding.ok().and_then(|finding| finding.t_test_p_value);
    cells.extend(
        [row.p_value, row.bonferroni, row.holm, row.bh, t_test]
            .map(|p| p.map_or(Cell::Empty, Cell::PValue)),
    );
    cells.push(Cell::Text(match finding {
        Ok(finding) if finding.merged_levels > 0 => {
            format!("{}, rare levels merged", finding.test.name())
        }
        Ok(finding) => finding.test.name().into(),
        Err(reason) => format!("Not tested: {reason}"),
    }));
    cells
}

/// The effect and its interval. Differences that should cancel can leave rounding error.
fn estimate(effect: Effect) -> [f64; 3] {
    let values = effect.with_infinities();
    if let Measure::OddsRatio { .. } = effect.measure {
        return values;
    }
    let finite = values.into_iter().filter(|value| value.is_finite());
    let error = 1e-12 * finite.map(f64::abs).fold(0.0, f64::max);
    values.map(|value| if value.abs() < error { 0.0 } else { value })
}

/// One number of decimals for all that a measurement's row gives in its units.
fn shared_decimals(groups: &[GroupSummary], effect: Option<Effect>) -> Option<usize> {
    let mut decimals = effect.map_or(Some(0), |e| format::decimals_needed(estimate(e), 2))?;
    for group in groups {
        let [low, centre, high] = group.quartiles?;
        decimals = decimals.max(format::decimals_needed([centre, low, high], 3)?);
    }
    Some(decimals)
}

fn description(group: &GroupSummary, levels: &[String], decimals: Option<usize>) -> Cell {
    if let Some([low, centre, high]) = group.quartiles {
        return Cell::Range {
            centre,
            low,
            high,
            are_quartiles: true,
            decimals,
        };
    }
    let share = |(level, &n): (&String, &usize)| {
        format!(
            "{level}: {n} ({})",
            format::percent(n as f64 / group.n as f64)
        )
    };
    match group.n {
        0 => Cell::Empty,
        _ => Cell::Text(
            levels
                .iter()
                .zip(&group.counts)
                .map(share)
                .collect::<Vec<_>>()
                .join("; "),
        ),
    }
}

fn direction(effect: Effect, row: &FeatureRow, cases: &str) -> String {
    let none = match effect.measure {
        Measure::Shift | Measure::MeanDifference => 0.0,
        Measure::OddsRatio { .. } => 1.0,
    };
    // On tied values, the test can lean although the estimate does not.
    let only_leans = estimate(effect)[0] == none;
    let higher = match effect.direction {
        _ if only_leans && row.p_value.is_none_or(|p| p > LEVEL) => return "neither".into(),
        Direction::Neither => return "neither".into(),
        direction => direction == Direction::HigherInCases,
    };
    let side = if higher { "higher" } else { "lower" };
    match effect.measure {
        Measure::Shift if only_leans => format!("more often {side} in {cases}"),
        Measure::Shift | Measure::MeanDifference => format!("{side} in {cases}"),
        Measure::OddsRatio { level } => {
            let level = row.levels.get(level).map_or("", String::as_str);
            format!("odds of “{level}” {side} in {cases}")
        }
    }
}
