//! Numbers and users' text, as a manuscript prints them.

use std::fmt;

use super::document::Cell;
use crate::phrases::{count, with_commas};

/// Three significant digits, and every digit before the point: "0.0123", "4.50", "1,234",
/// "2.30e-7".
pub fn number(value: f64) -> String {
    significant(value, 3)
}

/// As [`number`], to any number of significant `digits` from 1.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".into();
    }
    if value.is_finite() && !is_plain(value) {
        return format!("{value:.*e}", digits - 1);
    }
    fixed(value, decimals_for(value, digits))
}

/// A fixed number of decimals, with commas between thousands and never "-0.0".
pub fn fixed(value: f64, decimals: usize) -> String {
    if value.is_nan() {
        return "–".into();
    }
    let digits = format!("{:.decimals$}", value.abs()).replace("inf", "∞");
    let is_negative = value < 0.0 && digits.contains(|c| !matches!(c, '0' | '.'));
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    format!(
        "{}{}{fraction}",
        if is_negative { "-" } else { "" },
        with_commas(whole)
    )
}

/// A share from 0 to 1 as "35%", or "4.8%" where a whole number would be too coarse.
pub fn percent(share: f64) -> String {
    let percent = 100.0 * share;
    if percent > 0.0 && percent < 0.05 {
        return "< 0.1%".into();
    }
    if percent > 99.95 && percent < 100.0 {
        return "> 99.9%".into();
    }
    let decimals = usize::from(!(10.0..=99.0).contains(&percent));
    format!("{}%", fixed(percent, decimals).trim_end_matches(".0"))
}

/// "0.32", "0.048" or "< 0.001". Rounding never carries a value onto 0.05.
pub fn p_value(p: f64) -> String {
    if p < 0.001 {
        return "< 0.001".into();
    }
    if p > 0.99 && p < 1.0 {
        return "> 0.99".into();
    }
    let least = if p < 0.0995 { 3 } else { 2 };
    let is_clear = |text: &String| text.parse() != Ok(0.05) || (p - 0.05).abs() < 1e-12;
    (least..=12)
        .map(|decimals| fixed(p, decimals))
        .find(is_clear)
        .unwrap_or_else(|| p.to_string())
}

/// "p = 0.048" or "p < 0.001".
pub fn p_statement(p: f64) -> String {
    let value = p_value(p);
    format!(
        "p {}{value}",
        if value.starts_with(['<', '>']) {
            ""
        } else {
            "= "
        }
    )
}

/// "1.25 (0.80 to 1.93)". The three share their decimals, enough of them to tell the ends apart.
pub fn range(centre: f64, low: f64, high: f64) -> String {
    range_to([centre, low, high], None)
}

fn range_to(values: [f64; 3], decimals: Option<usize>) -> String {
    let largest = sizes(values).fold(0.0, f64::max);
    let are_alike = sizes(values).all(|size| size > largest / 100.0);
    let own = decimals_needed(values, 3).filter(|&own| own == 0 || are_alike);
    let [centre, low, high] = match decimals.or(own) {
        Some(decimals) => values.map(|value| fixed(value, decimals)),
        None => values.map(number),
    };
    format!("{centre} ({low} to {high})")
}

/// The decimals that give the largest of a centre and its two ends `digits` significant digits,
/// round none to zero and tell the ends apart. `None` if one of them needs an exponent.
pub(super) fn decimals_needed(values: [f64; 3], digits: usize) -> Option<usize> {
    if !sizes(values).all(is_plain) {
        return None;
    }
    if sizes(values).all(|size| size.fract() == 0.0) {
        return Some(0);
    }
    let (largest, width) = (sizes(values).fold(0.0, f64::max), values[2] - values[1]);
    let for_width = if width > largest * 1e-6 {
        decimals_for(width, 2)
    } else {
        0
    };
    let each = sizes(values).map(|size| decimals_for(size, 1));
    Some(each.fold(for_width.max(decimals_for(largest, digits)), usize::max))
}

fn sizes(values: [f64; 3]) -> impl Iterator<Item = f64> {
    let sizes = values.into_iter().map(f64::abs);
    sizes.filter(|size| size.is_normal())
}

/// Users' text on one line, without the characters that steer a terminal, reorder the text around
/// them or are barred from XML.
pub fn printable(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_unsafe, " ")
}

/// Breaks text between words into lines that `fit`. A word too long for a line has its own.
pub(super) fn wrap(text: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split(' ').filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line} {word}")) => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// Cuts the middle out of text until it `fits`, since long names often differ only at one end.
pub(super) fn shorten(text: &str, fits: impl Fn(&str) -> bool) -> String {
    let text = printable(text);
    if fits(&text) {
        return text;
    }
    let letters: Vec<char> = text.chars().collect();
    let keeping = |kept: usize| -> String {
        let tail = kept * 2 / 5;
        let ends = [
            &letters[..kept - tail],
            &['…'],
            &letters[letters.len() - tail..],
        ];
        ends.concat().into_iter().collect()
    };
    let candidates = (1..letters.len()).map(keeping);
    candidates
        .take_while(|short| fits(short))
        .last()
        .unwrap_or_else(|| "…".into())
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Empty => String::new(),
            Self::Text(ref text) => printable(text),
            Self::Count(n) => count(n),
            Self::Number(value) => number(value),
            Self::PValue(p) => p_value(p),
            Self::Range {
                centre,
                low,
                high,
                decimals,
                ..
            } => range_to([centre, low, high], decimals),
        })
    }
}

/// Whether a value reads well without an exponent.
pub(super) fn is_plain(value: f64) -> bool {
    (1e-4..1e9).contains(&value.abs())
}

fn decimals_for(value: f64, digits: usize) -> usize {
    // The exponent is read after rounding, so that 9.996 gives "10.0".
    let rounded = format!("{value:.*e}", digits - 1);
    let exponent = rounded
        .split_once('e')
        .and_then(|(_, exponent)| exponent.parse().ok());
    exponent.map_or(0, |exponent: i32| {
        (digits as i32 - 1 - exponent).max(0) as usize
    })
}
