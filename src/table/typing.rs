//! Deciding a column's kind, and turning its cells into values.

use std::collections::{BTreeMap, BTreeSet};

use super::dates::is_date;
use super::names::{natural_order, tidy};
use super::numbers::{Bound, bound, split_unit};
use super::{
    Cell, Column, DecimalMark, Kind, chronology, extremes, few_distinct, folded, is_missing,
    parse_number, present, words,
};

/// With more levels than this, text is not a category.
const MAX_LEVELS: usize = 30;
/// Past this, sums of squares overflow.
const MAX_MAGNITUDE: f64 = 1e100;
const BELOW_DETECTION: &[&str] = &[
    "lod",
    "loq",
    "lloq",
    "llod",
    "dl",
    "blq",
    "bloq",
    "bql",
    "bdl",
    "undetectable",
    "not detected",
];

/// What was met on the way to a column's values.
#[derive(Debug)]
pub(super) enum Finding {
    /// These rows hold no number, and were read as missing.
    Unreadable(Vec<usize>),
    /// This many cells give only a limit.
    Bounded(usize),
    /// It was not read as numbers because of this row, and others like it.
    PartlyNumeric(usize),
    /// These spellings were read as one level.
    Merged(Vec<String>),
    LikelyCode(f64),
}

pub(super) struct Typing<'a> {
    pub name: &'a str,
    pub mark: DecimalMark,
    pub stated: Option<Kind>,
    pub missing_codes: Vec<&'a str>,
}

/// A column read as numbers.
struct Numbers {
    values: Vec<f64>,
    bounded: Vec<(usize, Bound, Option<f64>)>,
    unreadable: Vec<usize>,
}

impl Typing<'_> {
    pub fn column(&self, mut cells: Vec<Cell>) -> (Column, Vec<Finding>) {
        self.blank_declared_codes(&mut cells);
        let mut findings = Vec::new();
        let numbers =
            matches!(self.stated, None | Some(Kind::Number)).then(|| self.numbers(&cells));
        let (kind, values, levels) = match numbers {
            Some(numbers) if self.stated.is_some() || self.is_numeric(&numbers, &cells) => {
                (Kind::Number, numbers.finish(&mut findings), Vec::new())
            }
            _ => {
                let (values, levels) = self.levels(&cells, &mut findings);
                let mut kind = self
                    .stated
                    .unwrap_or_else(|| kind_of_text(&values, &levels));
                if let Some(row) = numbers
                    .and_then(|numbers| self.spoiler(&numbers, &cells))
                    .filter(|_| kind != Kind::Date)
                {
                    kind = Kind::Text;
                    findings.push(Finding::PartlyNumeric(row));
                }
                if kind != Kind::Category {
                    findings.retain(|finding| !matches!(finding, Finding::Merged(_)));
                }
                (kind, values, levels)
            }
        };
        let kind = if present(&values).next().is_none() {
            Kind::Empty
        } else {
            kind
        };
        (
            Column {
                name: self.name.into(),
                kind,
                values,
                levels,
            },
            findings,
        )
    }

    fn blank_declared_codes(&self, cells: &mut [Cell]) {
        for code in &self.missing_codes {
            let number = parse_number(code, DecimalMark::Point)
                .or_else(|| parse_number(code, DecimalMark::Comma));
            let is_code = |cell: &Cell| {
                cell.text.eq_ignore_ascii_case(code.trim())
                    || (number.is_some() && cell.number(self.mark) == number)
            };
            cells
                .iter_mut()
                .filter(|cell| is_code(cell))
                .for_each(|cell| *cell = Cell::default());
        }
    }

    fn other_mark(&self) -> DecimalMark {
        match self.mark {
            DecimalMark::Point => DecimalMark::Comma,
            DecimalMark::Comma => DecimalMark::Point,
        }
    }

    /// Whether the column as a whole follows the other decimal mark than its file.
    fn follows_other_mark(&self, numbers: &Numbers, cells: &[Cell]) -> bool {
        let only = |mark, other| {
            move |cell: &&Cell| {
                !cell.stored_as_number
                    && cell.number(mark).is_some()
                    && cell.number(other).is_none()
            }
        };
        numbers
            .unreadable
            .iter()
            .map(|&row| &cells[row])
            .filter(only(self.other_mark(), self.mark))
            .count()
            > 1.max(cells.len() / 10)
            && !cells
                .iter()
                .any(|cell| only(self.mark, self.other_mark())(&cell))
    }

    fn numbers(&self, cells: &[Cell]) -> Numbers {
        let numbers = Numbers::read(cells, self.mark, self.name);
        if self.stated.is_some() && self.follows_other_mark(&numbers, cells) {
            return Numbers::read(cells, self.other_mark(), self.name);
        }
        numbers
    }

    /// One slip never makes a column text. Several do, unless the numbers are clearly measurements:
    /// stages 1, 2, 3a and 3b are a category.
    fn is_numeric(&self, numbers: &Numbers, cells: &[Cell]) -> bool {
        let measured = present(&numbers.values).count();
        let (good, bad) = (measured + numbers.bounded.len(), numbers.unreadable.len());
        // A double cannot tell such identifiers apart.
        let is_long_code = |cell: &Cell| {
            cell.text.len() > 15
                && !cell.stored_as_number
                && cell.text.bytes().all(|byte| byte.is_ascii_digit())
        };
        let is_measurement = || {
            few_distinct(&numbers.values, 6).is_none()
                || present(&numbers.values).any(|value| value.fract() != 0.0)
        };
        measured > 0
            && good > bad
            && (bad <= 1.max(good / 50) || is_measurement())
            && !self.follows_other_mark(numbers, cells)
            && !cells.iter().all(is_long_code)
    }

    /// The first row that keeps a column of many different numbers from being numeric.
    fn spoiler(&self, numbers: &Numbers, cells: &[Cell]) -> Option<usize> {
        let has_many_numbers =
            few_distinct(&numbers.values, 6).is_none() || self.follows_other_mark(numbers, cells);
        numbers
            .unreadable
            .first()
            .copied()
            .filter(|_| has_many_numbers)
    }

    /// Each level is shown in its commonest spelling, whatever the order of the rows.
    fn levels(&self, cells: &[Cell], findings: &mut Vec<Finding>) -> (Vec<f64>, Vec<String>) {
        let mut counts = BTreeMap::<&str, usize>::new();
        cells
            .iter()
            .for_each(|cell| *counts.entry(cell.text).or_default() += 1);
        let minus_is_a_result = counts.contains_key("+");
        counts.retain(|&text, _| !is_missing(text) || (minus_is_a_result && text == "-"));
        let is_genotype = counts
            .keys()
            .any(|text| matches!(text.as_bytes(), [a, b] if a != b && a.eq_ignore_ascii_case(b)));
        let mut spellings = BTreeMap::<String, Vec<&str>>::new();
        for &text in counts.keys() {
            spellings
                .entry(if is_genotype {
                    tidy(text)
                } else {
                    folded(text)
                })
                .or_default()
                .push(text);
        }
        let mut spellings: Vec<_> = spellings.into_iter().collect();
        spellings.sort_by(|(a, _), (b, _)| natural_order(a, b));
        let (mut levels, mut codes) = (Vec::new(), BTreeMap::new());
        for (_, texts) in spellings {
            codes.extend(texts.iter().map(|&text| (text, levels.len() as f64)));
            levels.push(tidy(
                texts
                    .iter()
                    .rev()
                    .max_by_key(|&text| counts[text])
                    .expect("a level has a spelling"),
            ));
            let visibly_different: BTreeSet<String> = texts.into_iter().map(tidy).collect();
            if visibly_different.len() > 1 && findings.is_empty() {
                findings.push(Finding::Merged(visibly_different.into_iter().collect()));
            }
        }
        (
            cells
                .iter()
                .map(|cell| codes.get(cell.text).copied().unwrap_or(f64::NAN))
                .collect(),
            levels,
        )
    }
}

fn kind_of_text(values: &[f64], levels: &[String]) -> Kind {
    let (filled, count) = (present(values).count(), levels.len());
    if chronology(levels).is_some()
        || levels.iter().filter(|level| is_date(level)).count() * 5 >= count * 4
    {
        Kind::Date
    } else if count == 1
        || (count <= 6 && count < filled)
        || (count <= MAX_LEVELS && count * 2 <= filled)
    {
        Kind::Category
    } else {
        Kind::Text
    }
}

impl Numbers {
    fn read(cells: &[Cell], mark: DecimalMark, name: &str) -> Self {
        let values: Vec<f64> = cells
            .iter()
            .map(|cell| {
                cell.number(mark)
                    .filter(|value| value.abs() < MAX_MAGNITUDE)
                    .unwrap_or(f64::NAN)
            })
            .collect();
        let others: Vec<usize> = (0..cells.len())
            .filter(|&row| values[row].is_nan() && !is_missing(cells[row].text))
            .collect();
        let unit = shared_unit(
            others.iter().map(|&row| cells[row].text),
            present(&values).count(),
            mark,
            name,
        );
        let quantity = |text: &str| {
            let number = split_unit(text)
                .filter(|&(_, found)| Some(found) == unit)
                .map_or(text, |(number, _)| number);
            parse_number(number, mark).filter(|value| value.abs() < MAX_MAGNITUDE)
        };
        let is_below_detection = |text: &str| {
            BELOW_DETECTION
                .iter()
                .any(|word| text.eq_ignore_ascii_case(word))
        };
        let mut numbers = Self {
            values,
            bounded: Vec::new(),
            unreadable: Vec::new(),
        };
        for row in others {
            let text = cells[row].text;
            let (direction, rest) =
                bound(text).map_or((None, text), |(direction, rest)| (Some(direction), rest));
            match (direction, quantity(rest)) {
                (None, Some(value)) => numbers.values[row] = value,
                (Some(direction), limit @ Some(_)) => numbers.bounded.push((row, direction, limit)),
                (None | Some(Bound::Below), None) if is_below_detection(rest) => {
                    numbers.bounded.push((row, Bound::Below, None))
                }
                _ => numbers.unreadable.push(row),
            }
        }
        numbers
    }

    /// Cells that give only a limit tie with each other, beyond every measured value.
    fn finish(mut self, findings: &mut Vec<Finding>) -> Vec<f64> {
        findings.extend(
            likely_codes(&self.values)
                .into_iter()
                .map(Finding::LikelyCode),
        );
        let (low, high) = extremes(
            present(&self.values).chain(self.bounded.iter().filter_map(|&(.., limit)| limit)),
        );
        let step = if high > low {
            (high - low) / 100.0
        } else {
            1.0
        };
        for &(row, direction, _) in self.bounded.iter().filter(|_| low.is_finite()) {
            self.values[row] = match direction {
                Bound::Below if low > 0.0 => low / 2.0,
                Bound::Below => low - step,
                Bound::Above => high + step,
            };
        }
        if !self.bounded.is_empty() {
            findings.push(Finding::Bounded(self.bounded.len()));
        }
        if !self.unreadable.is_empty() {
            findings.push(Finding::Unreadable(self.unreadable));
        }
        // -0 and 0 are one value.
        self.values.iter_mut().for_each(|value| *value += 0.0);
        self.values
    }
}

/// The unit that most cells carry, or that the column's name gives.
fn shared_unit<'a>(
    texts: impl Iterator<Item = &'a str>,
    bare: usize,
    mark: DecimalMark,
    name: &str,
) -> Option<&'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for (_, unit) in texts
        .filter_map(split_unit)
        .filter(|(number, _)| parse_number(number, mark).is_some())
    {
        *counts.entry(unit).or_default() += 1;
    }
    let all = bare + counts.values().sum::<usize>();
    let (unit, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    let is_named = words(name).contains(&unit.to_lowercase())
        || name
            .split([' ', '_', '(', ')', '[', ']'])
            .any(|part| part.eq_ignore_ascii_case(unit));
    (count * 10 >= all * 9 || is_named).then_some(unit)
}

/// Values such as 999 or -9 that lie far from all the others.
fn likely_codes(values: &[f64]) -> Vec<f64> {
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
