//! Which columns are not features, and why.

use super::sets::{grouped, is_constant};
use super::subjects::could_identify;
use crate::phrases::quoted;
use crate::stats::design::{Design, DesignKind};
use crate::stats::ranks::order;
use crate::stats::summary::extremes;
use crate::table::{Column, Kind, distinct, few_distinct, has_word, identifies, present, words};

/// Each level becomes a column of the matrix.
const MAX_CODED_LEVELS: usize = 200;

#[derive(Clone)]
pub(super) struct Objection {
    pub reason: String,
    pub restorable: bool,
}

pub(super) fn firm(reason: impl Into<String>) -> Option<Objection> {
    Some(Objection {
        reason: reason.into(),
        restorable: false,
    })
}

pub(super) fn restorable(reason: impl Into<String>) -> Option<Objection> {
    Some(Objection {
        reason: reason.into(),
        restorable: true,
    })
}

/// What can be said against a column without knowing the question.
pub(super) fn by_nature(column: &Column) -> Option<Objection> {
    let (reason, can_be_coded) = match column.kind {
        Kind::Empty => ("empty", false),
        Kind::Date => (
            "dates or times",
            crate::table::chronology(&column.levels).is_some(),
        ),
        Kind::Number if is_numeric_date(column) => ("dates or times", true),
        _ if is_identifier(column) => ("an identifier", column.levels.len() <= MAX_CODED_LEVELS),
        Kind::Number if is_counter(&column.values) => ("a row counter or serial number", true),
        Kind::Text => (
            "free text or an identifier",
            column.levels.len() <= MAX_CODED_LEVELS,
        ),
        Kind::Category if column.levels.len() > MAX_CODED_LEVELS => {
            ("too many levels for a category", false)
        }
        Kind::Number | Kind::Category => return None,
    };
    Some(Objection {
        reason: reason.into(),
        restorable: can_be_coded,
    })
}

fn is_identifier(column: &Column) -> bool {
    if !could_identify(column) {
        return false;
    }
    let is_numbered = || {
        words(&column.name).last().is_some_and(|word| {
            ["no", "nr", "number", "code", "zip", "postcode", "phone"].contains(&word.as_str())
        })
    };
    let is_long_and_unique = || {
        present(&column.values).all(|value| value >= 1000.0)
            && distinct(&column.values).len() == present(&column.values).count()
    };
    // "Patient: yes or no" identifies nobody.
    (identifies(&column.name).is_some() && few_distinct(&column.values, 2).is_none())
        || (is_numbered() && is_long_and_unique())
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
    if present(values).any(|value| value.fract() != 0.0) {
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
    let fills_range =
        different == count && count >= 10 && sparseness <= if count < 20 { 1.0 } else { 1.25 };
    let climbs = count >= 10
        && steps(|step| step > 0.0) == count - 1
        && (sparseness <= 2.0 || (low >= 1e4 && high < 2.0 * low));
    steps_by_one || fills_range || climbs
}

/// The subjects' outcome, against which each feature is checked.
pub(super) struct Screen<'a> {
    name: &'a str,
    design: &'a Design,
    classes: &'a [String],
    outcome: &'a [f64],
    /// The subjects of each class.
    members: Vec<Vec<usize>>,
    /// A numeric outcome, and its subjects from the lowest to the highest.
    scale: Option<(&'a [f64], Vec<usize>)>,
}

impl<'a> Screen<'a> {
    pub fn new(
        name: &'a str,
        design: &'a Design,
        classes: &'a [String],
        outcome: &'a [f64],
        numbers: Option<&'a [f64]>,
    ) -> Self {
        let members = if classes.is_empty() {
            Vec::new()
        } else {
            grouped(outcome, &Vec::from_iter(0..outcome.len()))
        };
        Self {
            name,
            design,
            classes,
            outcome,
            members,
            scale: numbers.map(|numbers| (numbers, order(numbers))),
        }
    }

    pub fn objection(&self, values: &[f64], is_category: bool) -> Option<Objection> {
        let observed = present(values).count();
        if observed == 0 {
            return firm("empty for the patients analysed");
        }
        let absent_from = self
            .members
            .iter()
            .find(|members| members.iter().all(|&subject| values[subject].is_nan()));
        let is_flat = self
            .design
            .blocks()
            .iter()
            .all(|block| is_constant(values, block));
        if let Some(members) = absent_from {
            let reason = format!(
                "missing for the whole group {}",
                quoted(&self.classes[self.outcome[members[0]] as usize])
            );
            Some(Objection {
                reason,
                restorable: !is_flat,
            })
        } else if is_flat {
            firm(match self.design.kind() {
                _ if few_distinct(values, 1).is_some() => "constant",
                DesignKind::Paired => "the same in both rows of every patient",
                _ => "constant within each stratum",
            })
        } else if self.recodes_classes(values, is_category)
            || self.recodes_scale(values, is_category)
        {
            restorable(format!(
                "a recoding of {}, which it gives away",
                quoted(self.name)
            ))
        } else if observed * 2 < values.len() {
            restorable("missing for more than half of the patients")
        } else {
            None
        }
    }

    /// Each class has one value; or each value has one class, and it is a category or a grade that
    /// one class never varies on, such as a severity of 0 for every control.
    fn recodes_classes(&self, values: &[f64], is_category: bool) -> bool {
        let constant_classes = self
            .members
            .iter()
            .filter(|members| is_constant(values, members))
            .count();
        let is_grade = || {
            constant_classes > 0
                && present(values).all(|value| value.fract() == 0.0)
                && few_distinct(values, 10).is_some()
        };
        !self.members.is_empty()
            && (constant_classes == self.members.len()
                || ((is_category || is_grade())
                    && self.misfits(values, MAX_CODED_LEVELS) == Some(0)))
    }

    /// How many subjects are outside the commonest class of their value, if the values are few.
    fn misfits(&self, values: &[f64], most_values: usize) -> Option<usize> {
        let levels = few_distinct(values, most_values.min(present(values).count() / 3))?;
        let misfits = |&level: &f64| {
            let counts = || {
                self.members.iter().map(|members| {
                    members
                        .iter()
                        .filter(|&&subject| values[subject] == level)
                        .count()
                })
            };
            counts().sum::<usize>() - counts().max().unwrap_or(0)
        };
        Some(levels.iter().map(misfits).sum())
    }

    /// Bands of a numeric outcome, or a rising or falling function of it.
    fn recodes_scale(&self, values: &[f64], is_category: bool) -> bool {
        let Some((numbers, ascending)) = &self.scale else {
            return false;
        };
        let subjects: Vec<usize> = ascending
            .iter()
            .copied()
            .filter(|&subject| !values[subject].is_nan())
            .collect();
        let runs: Vec<&[usize]> = subjects.chunk_by(|&a, &b| values[a] == values[b]).collect();
        let steps = || {
            runs.windows(2)
                .map(|pair| (pair[0][pair[0].len() - 1], pair[1][0]))
        };
        let is_ordered = match is_category {
            true => runs.len() == distinct(values).len(),
            false => {
                steps().all(|(a, b)| values[a] < values[b])
                    || steps().all(|(a, b)| values[a] > values[b])
            }
        };
        // A rare value can fall at one end by chance.
        let longest = runs.iter().map(|run| run.len()).max().unwrap_or(0);
        is_ordered
            && steps().all(|(a, b)| numbers[a] < numbers[b])
            && subjects.len() >= 8
            && subjects.len() - longest >= 3
    }

    /// Whether a feature by itself tells two groups apart, or would but for a slip or two.
    pub fn separates(&self, values: &[f64], is_category: bool) -> bool {
        let [first, second] = &self.members[..] else {
            return false;
        };
        let range = |members: &[usize]| extremes(members.iter().map(|&subject| values[subject]));
        let ((low, high), (other_low, other_high)) = (range(first), range(second));
        let slips = first.len().min(second.len()) / 15;
        (!is_category && (high < other_low || other_high < low))
            || self
                .misfits(values, 10)
                .is_some_and(|misfits| misfits <= slips)
    }
}
