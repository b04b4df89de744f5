//! An effect with its interval, as any table shows it.

use super::document::Cell;
use crate::stats::univariate::Effect;

/// The effect and its interval. Differences that should cancel can leave rounding error.
pub fn estimate(effect: Effect) -> [f64; 3] {
    let values = effect.with_infinities();
    if effect.measure.is_ratio() {
        return values;
    }
    let finite = values.into_iter().filter(|value| value.is_finite());
    let error = 1e-12 * finite.map(f64::abs).fold(0.0, f64::max);
    values.map(|value| if value.abs() < error { 0.0 } else { value })
}

/// `decimals` are those of the rest of its row.
pub fn effect_cell(effect: Option<Effect>, decimals: Option<usize>) -> Cell {
    effect
        .map(estimate)
        .map_or(Cell::Empty, |[centre, low, high]| Cell::Range {
            centre,
            low,
            high,
            are_quartiles: false,
            decimals,
        })
}
