//! Columns that are no measurement whatever the question: identifiers, counters, dates and text.

use super::names::names_sites;
use crate::stats::summary::{extremes, median};
use crate::study::Cause;
use crate::study::cohort::MAX_CODED_LEVELS;
use crate::study::sets::grouped_in_order;
use crate::table::{
    Column, Kind, chronology, distinct, few_distinct, has_word, identifies, present, words,
};

/// Text, or whole numbers that are not dates.
pub fn could_identify(column: &Column) -> bool {
    match column.kind {
        Kind::Number => {
            are_whole(&column.values)
                && (identifies(&column.name).is_some() || !is_numeric_date(column))
        }
        Kind::Category | Kind::Text => true,
        Kind::Date | Kind::Empty => false,
    }
}

fn are_whole(values: &[f64]) -> bool {
    present(values).all(|value| value.fract() == 0.0)
}

/// What can be said against a column, and whether it can be coded as a feature all the same.
pub fn by_nature(column: &Column) -> Option<(Cause, bool)> {
    let has_few_levels = column.levels.len() <= MAX_CODED_LEVELS;
    Some(match column.kind {
        Kind::Empty => (Cause::Empty, false),
        Kind::Date => (Cause::Date, chronology(&column.levels).is_some()),
        Kind::Number if is_numeric_date(column) => (Cause::Date, true),
        // "Patient: yes or no" identifies nobody.
        _ if could_identify(column)
            && identifies(&column.name).is_some()
            && few_distinct(&column.values, 2).is_none() =>
        {
            (Cause::Identifier, has_few_levels)
        }
        Kind::Number
            if names_sites(column)
                && are_whole(&column.values)
                && few_distinct(&column.values, 2).is_none() =>
        {
            (Cause::SiteCode, true)
        }
        Kind::Number if is_counter(&column.values) => (Cause::Counter, true),
        Kind::Text => (Cause::FreeText, has_few_levels),
        Kind::Category if !has_few_levels => (Cause::TooManyLevels, false),
        Kind::Number | Kind::Category => return None,
    })
}

/// Whether whole numbers, one for each patient, are hospital, telephone or serial numbers. A volume
/// or a count can be as long, but does not keep to one length while it spreads so widely.
pub fn numbers_patients(name: &str, values: &[f64]) -> bool {
    let numbers = distinct(values);
    let (Some(&low), Some(&high)) = (numbers.first(), numbers.last()) else {
        return false;
    };
    let is_named = words(name).last().is_some_and(|word| {
        ["no", "nr", "number", "code", "zip", "postcode", "phone"].contains(&word.as_str())
    });
    let digits = |number: f64| libm::log10(number).floor();
    let is_issued = low >= 1e6
        && digits(low) == digits(high)
        && (low >= 1e8 || high > 3.0 * low)
        && are_long_codes(&numbers);
    let filled = present(values).count();
    // Relatives can share a telephone.
    (numbers.len() == filled && fills_range(&numbers))
        || (numbers.len() * 5 >= filled * 4
            && (is_issued || (is_named && low >= 1000.0 && high < 20.0 * low)))
}

/// Whether distinct whole `numbers`, in order, lie too far apart for any to recur by chance.
pub fn are_long_codes(numbers: &[f64]) -> bool {
    let gaps = numbers.windows(2).map(|pair| pair[1] - pair[0]);
    numbers.len() >= 5
        && numbers[0] >= 1e4
        && numbers
            .iter()
            .filter(|&number| number % 10.0 == 0.0)
            .count()
            * 2
            < numbers.len()
        && median(gaps) >= 10.0 * numbers.len() as f64
}

/// Whether these are several lists, each numbered from 1 or 101, in any order.
fn counts_out_lists(values: &[f64]) -> bool {
    if extremes(values.iter().copied()).0 % 100.0 != 1.0 {
        return false;
    }
    let sets = grouped_in_order(values, &Vec::from_iter(0..values.len()));
    let follows = |pair: &[Vec<usize>]| {
        values[pair[1][0]] - values[pair[0][0]] == 1.0 && pair[1].len() <= pair[0].len()
    };
    sets.len() >= 10 && sets[0].len() * 2 <= sets.len() && sets.windows(2).all(follows)
}

fn fills_range(values: &[f64]) -> bool {
    let (count, (low, high)) = (values.len(), extremes(values.iter().copied()));
    let sparseness = (high - low + 1.0) / count as f64;
    count >= 10
        && sparseness <= if count < 20 { 1.0 } else { 1.25 }
        && distinct(values).len() == count
}

/// Such as 20240131, or a spreadsheet's count of days.
fn is_numeric_date(column: &Column) -> bool {
    let is_compact_date = |value: f64| {
        let (month, day) = ((value / 100.0).floor() % 100.0, value % 100.0);
        (19e6..21e6).contains(&value)
            && value.fract() == 0.0
            && (1.0..=12.0).contains(&month)
            && (1.0..=31.0).contains(&day)
    };
    let is_named = || {
        has_word(
            &column.name,
            &[
                "date",
                "dob",
                "datetime",
                "timestamp",
                "birthdate",
                "datum",
                "fecha",
            ],
        )
    };
    // From 2009 to 2031. Hardly any measurement keeps within so narrow a band.
    let is_day_count = |value: f64| (40_000.0..48_000.0).contains(&value) && value.fract() == 0.0;
    present(&column.values).all(is_compact_date)
        || present(&column.values).all(is_day_count)
        || (present(&column.values).all(|value| value > 1000.0) && is_named())
}

/// Whole numbers that mostly step by one, that fill a range once each, or that climb down the file
/// with few gaps or as long codes.
fn is_counter(values: &[f64]) -> bool {
    if !are_whole(values) {
        return false;
    }
    let values: Vec<f64> = present(values).collect();
    let count = values.len();
    let steps = |test: fn(f64) -> bool| {
        values
            .windows(2)
            .filter(|pair| test(pair[1] - pair[0]))
            .count()
    };
    let (low, high) = extremes(values.iter().copied());
    let sparseness = (high - low + 1.0) / count as f64;
    let different = distinct(&values).len();
    let steps_by_one = different >= 5
        && different * 4 >= count
        && steps(|step| step == 1.0).max(steps(|step| step == -1.0)) * 4 >= (count - 1) * 3;
    let climbs = count >= 10
        && steps(|step| step > 0.0) == count - 1
        && (sparseness <= 2.0 || (low >= 1e4 && high < 2.0 * low));
    steps_by_one || fills_range(&values) || counts_out_lists(&values) || climbs
}
