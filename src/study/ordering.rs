//! Labels that have an order: visits in time, and the steps of a scale.

use crate::stats::ranks::order;
use crate::table::{Column, Kind, chronology, distinct, folded, has_word, words};

/// In the order in which they happen.
const BEFORE_WORDS: &[&str] = &[
    "screening",
    "enrolment",
    "enrollment",
    "inclusion",
    "baseline",
    "bl",
    "initial",
    "first",
    "before",
    "pre",
];
const LAST_WORDS: &[&str] = &["end", "final", "last", "eos", "eot", "discharge"];
/// Each unit's spellings, and its length in days.
const UNITS: [(&[&str], f64); 6] = [
    (&["min", "minute"], 1.0 / 1440.0),
    (&["h", "hr", "hour"], 1.0 / 24.0),
    (&["d", "day"], 1.0),
    (&["w", "wk", "week"], 7.0),
    (&["m", "mo", "month"], 30.44),
    (&["y", "yr", "year"], 365.25),
];
/// Each from its lowest step to its highest. Spellings of one step are parted by a bar.
const SCALES: [&str; 8] = [
    "none|no|absent|normal, minimal|very mild, slight, mild, moderate, marked, severe, very severe|extreme|critical",
    "none, very low, low, normal|medium|moderate|intermediate|middle|mid|average, high, very high",
    "never, rarely|seldom, occasionally, sometimes, often|frequently, usually|very often, always",
    "very poor, poor, fair, good, very good, excellent",
    "strongly disagree, disagree, neutral|neither agree nor disagree|undecided, agree, strongly agree",
    "much worse, worse, same|unchanged|no change, better|improved, much better",
    "underweight, normal|normal weight, overweight, obese",
    "-|0|neg|negative, trace|±|+/-, +, ++, +++, ++++",
];
const NUMERALS: [&str; 8] = ["0", "i", "ii", "iii", "iv", "v", "vi", "vii"];
/// `Grade 2` is a step of a scale, and `Ward 2` is not.
const SCALE_WORDS: &[&str] = &["stage", "grade", "class", "score", "level", "severity"];

/// For each row, a number that rises with time; `None` unless every value can be placed.
pub(super) fn times(column: &Column) -> Option<Vec<f64>> {
    let places = match column.kind {
        Kind::Number => return Some(column.values.clone()),
        Kind::Date => {
            let day = |&[year, month, day, second]: &[u32; 4]| {
                f64::from(year) * 372.0 + f64::from(month * 31 + day) + f64::from(second) / 1e5
            };
            chronology(&column.levels)?.iter().map(day).collect()
        }
        _ => visit_places(&column.levels)?,
    };
    Some(by_row(column, &places))
}

/// For each row of a category, its step on the scale; `None` if the levels form no scale.
pub(super) fn steps(column: &Column) -> Option<Vec<f64>> {
    let labels: Vec<String> = column.levels.iter().map(|level| folded(level)).collect();
    let is_named =
        |label: &String| has_word(label, SCALE_WORDS) || has_word(&column.name, SCALE_WORDS);
    let places = SCALES
        .iter()
        .find_map(|scale| {
            labels
                .iter()
                .map(|label| worded_step(scale, label))
                .collect()
        })
        .or_else(|| alike(labels.iter().map(|label| numeral(label))))
        .or_else(|| {
            alike(
                labels
                    .iter()
                    .map(|label| numbered_step(label, is_named(label))),
            )
        })?;
    // Levels come in their natural order, which breaks the tie between 3a and 3b.
    let mut ranks = vec![0.0; places.len()];
    for (rank, level) in order(&places).into_iter().enumerate() {
        ranks[level] = rank as f64;
    }
    Some(by_row(column, &ranks))
}

/// Whether a label is a common answer, and so nobody's name.
pub(super) fn is_common_answer(label: &str) -> bool {
    let label = folded(label);
    label.chars().count() <= 1
        || [
            "yes", "true", "false", "present", "positive", "male", "female", "other", "unknown",
        ]
        .contains(&&label[..])
        || SCALES
            .iter()
            .any(|scale| worded_step(scale, &label).is_some())
}

fn by_row(column: &Column, places: &[f64]) -> Vec<f64> {
    let place = |&level: &f64| match level.is_nan() {
        true => level,
        false => places[level as usize],
    };
    column.values.iter().map(place).collect()
}

fn visit_places(labels: &[String]) -> Option<Vec<f64>> {
    let fixed = |label: &String| match BEFORE_WORDS
        .iter()
        .position(|word| has_word(label, &[word]))
    {
        Some(rank) => Some(rank as f64 - 1e9),
        None => has_word(label, LAST_WORDS).then_some(1e9),
    };
    let later = || labels.iter().filter(|label| fixed(label).is_none());
    let mut later_places = match later().count() {
        1 => vec![0.0],
        _ => (later().map(|label| duration(label)).collect::<Option<_>>())
            .or_else(|| alike(later().map(|label| numbered(label))))?,
    }
    .into_iter();
    let place = |label| fixed(label).or_else(|| later_places.next());
    let places: Vec<f64> = labels.iter().map(place).collect::<Option<_>>()?;
    (distinct(&places).len() == places.len()).then_some(places)
}

/// The numbers of labels that all have the same words around their number.
fn alike(labels: impl Iterator<Item = Option<(f64, String)>>) -> Option<Vec<f64>> {
    let (numbers, stems): (Vec<f64>, Vec<String>) =
        labels.collect::<Option<Vec<_>>>()?.into_iter().unzip();
    stems
        .iter()
        .all(|stem| *stem == stems[0])
        .then_some(numbers)
}

/// A label's first number, and its letters.
pub(super) fn numbered(label: &str) -> Option<(f64, String)> {
    let start = label.find(|c: char| c.is_ascii_digit())?;
    let (head, rest) = label.split_at(start);
    let digits = rest
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()?;
    let number: f64 = digits.trim_end_matches('.').parse().ok()?;
    let is_negative = head == "-" || head.ends_with(" -");
    let letters = label
        .to_lowercase()
        .replace(|c: char| !c.is_alphabetic(), " ");
    Some((
        if is_negative { -number } else { number },
        words(&letters).join(" "),
    ))
}

/// `6 weeks` or `Month 3`, in days.
fn duration(label: &str) -> Option<f64> {
    let (number, letters) = numbered(label)?;
    let days = |word: &str| {
        let word = word.strip_suffix('s').unwrap_or(word);
        UNITS
            .iter()
            .find(|(spellings, _)| spellings.contains(&word))
    };
    letters
        .split(' ')
        .find_map(days)
        .map(|(_, days)| number * days)
}

/// The place of `mild`, or of `1 = mild`.
fn worded_step(scale: &str, label: &str) -> Option<f64> {
    let bare = label.trim_start_matches(|c: char| !c.is_alphabetic());
    let is_step = |step: &str| step.split('|').any(|word| word == label || word == bare);
    scale
        .split(", ")
        .position(is_step)
        .map(|place| place as f64)
}

/// The number of `II` or `stage IIIb`, and the words before it.
fn numeral(label: &str) -> Option<(f64, String)> {
    let (stem, last) = label.rsplit_once(' ').unwrap_or(("", label));
    let numeral = last.strip_suffix(['a', 'b', 'c']).unwrap_or(last);
    let place = NUMERALS.iter().position(|known| *known == numeral)?;
    Some((place as f64, stem.into()))
}

/// The place of `3a`, `18-30` or `>65`; or of `T2`, if its column `is_named` as a scale.
fn numbered_step(label: &str, is_named: bool) -> Option<(f64, String)> {
    let bare = label.trim_start_matches(['<', '>', '≤', '≥', '=', ' ']);
    let is_plain = bare.starts_with(|c: char| c.is_ascii_digit()) && !bare.contains(['/', ',']);
    let suffix = bare.strip_suffix(['a', 'b', 'c']);
    let whole = suffix.filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    let (number, letters) = numbered(whole.unwrap_or(bare)).filter(|_| is_plain || is_named)?;
    let nudge = match label.chars().next()? {
        '<' | '≤' => -1e-6,
        '>' | '≥' => 1e-6,
        _ => 0.0,
    };
    Some((number + nudge, letters.replace("to", "").trim().into()))
}
