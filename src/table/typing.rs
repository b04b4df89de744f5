//! Deciding a column's kind, and turning its cells into values.

use std::collections::{BTreeMap, BTreeSet};

use super::dates::is_date;
use super::names::{natural_order, tidy};
use super::numbers::{bare_number, bound, either_mark, split_unit};
use super::suspects::{likely_codes, lone_value};
use super::{
    Bound, Cell, Column, DecimalMark, Kind, chronology, few_distinct, folded, identifies,
    is_missing, parse_number, present, words,
};
use crate::stats::summary::extremes;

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
    /// In these rows a mark was taken to set off thousands, though elsewhere it sets off decimals.
    Thousands(Vec<usize>),
    /// This row's value lies far from all the others.
    Lone(usize),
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
    mark: DecimalMark,
    /// The rows that can be read only with the other decimal mark.
    other_mark: Vec<usize>,
}

impl Typing<'_> {
    pub fn column(&self, mut cells: Vec<Cell>) -> (Column, Vec<Finding>) {
        self.blank_declared_codes(&mut cells);
        let mut findings = Vec::new();
        let numbers =
            matches!(self.stated, None | Some(Kind::Number)).then(|| self.numbers(&cells));
        let mut limits = Vec::new();
        let (kind, values, levels) = match numbers {
            Some(numbers) if self.stated.is_some() || self.is_numeric(&numbers, &cells) => {
                limits.extend(numbers.bounded.iter().map(|&(row, bound, _)| (row, bound)));
                findings.extend(numbers.doubtful_thousands(&cells));
                (
                    Kind::Number,
                    numbers.finish(self.name, &mut findings),
                    Vec::new(),
                )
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
                limits,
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
                    || (number.is_some()
                        && cell
                            .number(self.mark)
                            .or_else(|| cell.number(self.mark.other()))
                            == number)
            };
            cells
                .iter_mut()
                .filter(|cell| is_code(cell))
                .for_each(|cell| *cell = Cell::default());
        }
    }

    /// Whether the column as a whole follows the other decimal mark than its file, and has a cell
    /// such as `1,234` whose value depends on that.
    fn follows_other_mark(&self, numbers: &Numbers, cells: &[Cell]) -> bool {
        let marks = [self.mark, self.mark.other()];
        let readings = || {
            let typed = cells.iter().filter(|cell| !cell.stored_as_number);
            typed.map(|cell| marks.map(|mark| cell.number(mark)))
        };
        !numbers.other_mark.is_empty()
            && readings()
                .filter(|both| matches!(both, [None, Some(_)]))
                .count()
                > 1.max(cells.len() / 10)
            && !readings().any(|both| matches!(both, [Some(_), None]))
            && readings().any(|both| matches!(both, [Some(a), Some(b)] if a != b))
    }

    fn numbers(&self, cells: &[Cell]) -> Numbers {
        let numbers = Numbers::read(cells, self.mark, self.name);
        if self.stated.is_some() && self.follows_other_mark(&numbers, cells) {
            return Numbers::read(cells, self.mark.other(), self.name);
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
        if self.follows_other_mark(numbers, cells) {
            return numbers.other_mark.first().copied();
        }
        let has_many_numbers = few_distinct(&numbers.values, 6).is_none();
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
        let are_lists = lists_codes(&values, &others, cells);
        let is_below_detection = |text: &str| {
            BELOW_DETECTION
                .iter()
                .any(|word| text.eq_ignore_ascii_case(word))
        };
        let mut numbers = Self {
            values,
            bounded: Vec::new(),
            unreadable: Vec::new(),
            mark,
            other_mark: Vec::new(),
        };
        for row in others {
            let text = cells[row].text;
            let (direction, rest) =
                bound(text).map_or((None, text), |(direction, rest)| (Some(direction), rest));
            let number = split_unit(rest)
                .filter(|&(_, found)| Some(found) == unit)
                .map_or(rest, |(number, _)| number);
            let quantity = either_mark(number, mark).filter(|value| {
                value.abs() < MAX_MAGNITUDE
                    && !(are_lists && direction.is_none() && number.contains(','))
            });
            if quantity.is_some() && parse_number(number, mark).is_none() {
                numbers.other_mark.push(row);
            }
            match (direction, quantity) {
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

    /// Cells such as `1,234` that were read as thousands, in a column that also has `0,5`.
    fn doubtful_thousands(&self, cells: &[Cell]) -> Option<Finding> {
        self.other_mark.first()?;
        let is_doubtful = |&row: &usize| {
            let both = [self.mark, self.mark.other()]
                .map(|mark| parse_number(bare_number(cells[row].text), mark));
            !cells[row].stored_as_number && matches!(both, [Some(a), Some(b)] if a.abs() > b.abs())
        };
        let rows: Vec<usize> = (0..cells.len()).filter(is_doubtful).collect();
        (!rows.is_empty()).then_some(Finding::Thousands(rows))
    }

    /// Cells that give only a limit tie with each other, beyond every measured value.
    fn finish(mut self, name: &str, findings: &mut Vec<Finding>) -> Vec<f64> {
        let codes = likely_codes(&self.values);
        findings.extend(codes.iter().copied().map(Finding::LikelyCode));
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
        let lone = lone_value(&self.values, &codes).filter(|&row| {
            identifies(name).is_none() && self.bounded.iter().all(|&(other, ..)| other != row)
        });
        findings.extend(lone.map(Finding::Lone));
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

/// Whether `1,3` lists the answers 1 and 3: the plain numbers are a few whole codes, and most of the
/// `others` with a comma are made of them.
fn lists_codes(values: &[f64], others: &[usize], cells: &[Cell]) -> bool {
    let texts = others.iter().map(|&row| cells[row].text);
    let lists = texts.filter(|text| text.contains(','));
    let count = lists.clone().count();
    count > 0
        && few_distinct(values, 12).is_some_and(|codes| {
            let is_code = |part: &str| part.parse().is_ok_and(|code| codes.contains(&code));
            codes.iter().all(|code| code.fract() == 0.0)
                && lists.filter(|text| text.split(',').all(is_code)).count() * 2 >= count
        })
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
        .filter(|(number, _)| either_mark(number, mark).is_some())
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
