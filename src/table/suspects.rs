//! Values and rows that were read as written, but are probably slips.

use super::{Column, few_distinct, identifies, present};
use crate::stats::ranks::order;
use crate::stats::summary::extremes;

/// Values such as 999 or -9 that lie far from all the others.
pub(super) fn likely_codes(values: &[f64]) -> Vec<f64> {
    const CODES: &[f64] = &[
        -9999.0, -999.0, -99.0, -88.0, -9.0, -1.0, 9.0, 77.0, 88.0, 98.0, 99.0, 777.0, 888.0,
        998.0, 999.0, 999.9, 8888.0, 9999.0, 99999.0, 999999.0,
    ];
    let (low, high) = extremes(present(values));
    if !CODES.contains(&low) && !CODES.contains(&high) {
        return Vec::new();
    }
    let ordinary = present(values).filter(|value| !CODES.contains(value));
    let (least, most) = extremes(ordinary.clone());
    let span = most - least;
    let is_far = |code: f64| match code {
        -1.0 => least >= 2.0,
        ..0.0 => least >= 0.0 || least - code > 2.0 * span,
        9.0 => most <= 2.0 && span == 1.0,
        _ => code - most > 2.0 * span && code > 2.0 * most,
    };
    let suspects = CODES
        .iter()
        .copied()
        .filter(|&code| values.contains(&code) && is_far(code));
    if ordinary.count() >= 4 && span > 0.0 {
        suspects.collect()
    } else {
        Vec::new()
    }
}

/// The row of a value that lies far from all the others, as when a decimal mark was left out.
/// Positive values are judged by their logarithms, on which a skewed laboratory value has no gap.
pub(super) fn lone_value(values: &[f64], codes: &[f64]) -> Option<usize> {
    let ordinary = || present(values).filter(|value| !codes.contains(value));
    let count = ordinary().count();
    if count < 8 {
        return None;
    }
    // Few values leave wider gaps by chance.
    let margin = (24.0 / count as f64).max(1.0);
    let is_lone = |&value: &f64| {
        let (least, most) = extremes(ordinary().filter(|&other| other != value));
        let (gap, span) = ((value - most).max(least - value), most - least);
        let is_far = if least <= 0.0 {
            gap >= 10.0 * margin * span
        } else if value <= 0.0 {
            gap > margin * span
        } else {
            let ratio = (value / most).max(least / value);
            ratio >= 3.0 && gap > span / 4.0 && libm::log(ratio) > margin * libm::log(most / least)
        };
        span > 0.0 && is_far && ordinary().filter(|&other| other == value).count() == 1
    };
    let (low, high) = extremes(ordinary());
    let lone = [high, low].into_iter().find(is_lone)?;
    values.iter().position(|&value| value == lone)
}

/// Each row that repeats an earlier one in every column, after that earlier row. There are none if
/// the table has no identifier and so few measurements that rows could agree by chance.
pub(super) fn copied_rows(columns: &[Column], rows: usize) -> Vec<[usize; 2]> {
    let is_varied =
        |column: &&Column| few_distinct(&column.values, (rows / 3).clamp(3, 50)).is_none();
    let mut varied = columns.iter().filter(is_varied).take(4);
    if varied.clone().count() < 4 && !varied.any(|column| identifies(&column.name).is_some()) {
        return Vec::new();
    }
    let mut hashes = vec![0u64; rows];
    for column in columns {
        for (hash, value) in hashes.iter_mut().zip(&column.values) {
            *hash = (hash.rotate_left(29) ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
    let keys: Vec<f64> = hashes.iter().map(|&hash| (hash >> 11) as f64).collect();
    let mut originals = vec![None; rows];
    for alike in order(&keys).chunk_by(|&a, &b| keys[a] == keys[b]) {
        for &row in &alike[1..] {
            let agrees =
                |column: &Column| column.values[row].to_bits() == column.values[alike[0]].to_bits();
            originals[row] = columns.iter().all(agrees).then_some(alike[0]);
        }
    }
    (0..rows)
        .filter_map(|row| Some([originals[row]?, row]))
        .collect()
}
