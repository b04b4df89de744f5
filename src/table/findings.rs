//! Putting what was met in the columns into words.

use std::mem::discriminant;

use super::file::File;
use super::record::Stake;
use super::typing::Finding;
use super::{Choice, Kind, MissingCode, Notice, ReadOptions};
use crate::phrases::{counted, quoted, some_of};

/// Further findings of one sort share a notice, so that 20,000 columns cannot bury the rest.
const SHOWN_OF_EACH_SORT: usize = 8;

/// A finding in field `field` of `file`.
pub(super) struct Located<'a> {
    pub file: &'a File,
    pub field: usize,
    pub column: String,
    pub finding: Finding,
}

pub(super) fn notices(mut found: Vec<Located>, options: &ReadOptions) -> Vec<Notice> {
    let mut notices = Vec::new();
    while let Some(sort) = found.first().map(|first| discriminant(&first.finding)) {
        let alike: Vec<Located> = found
            .extract_if(.., |other| discriminant(&other.finding) == sort)
            .collect();
        if let Finding::Lone(_) = alike[0].finding {
            notices.push(lone_values(&alike));
            continue;
        }
        let (shown, rest) = alike.split_at(alike.len().min(SHOWN_OF_EACH_SORT));
        notices.extend(shown.iter().map(|located| Notice {
            columns: vec![located.column.clone()],
            stake: stake(&located.finding),
            ..located.notice(options)
        }));
        notices.extend(summary(rest, options));
    }
    notices
}

fn stake(finding: &Finding) -> Stake {
    match finding {
        Finding::PartlyNumeric(_) => Stake::Column,
        Finding::LikelyCode(_) | Finding::Thousands(_) | Finding::Lone(_) => Stake::Value,
        Finding::Unreadable(_) => Stake::MissingCell,
        Finding::Bounded(_) => Stake::Limit,
        Finding::Merged(_) => Stake::Spelling,
    }
}

/// One notice for all, since a wide table has a few by chance.
fn lone_values(found: &[Located]) -> Notice {
    let cells = found.iter().filter_map(|located| match located.finding {
        Finding::Lone(row) => Some(format!(
            "{} in {}",
            located.cell(row),
            quoted(&located.column)
        )),
        _ => None,
    });
    Notice {
        columns: found.iter().map(|located| located.column.clone()).collect(),
        stake: Stake::Value,
        ..Notice::new(format!(
            "Far from every other value of its column, and read as written: {}. Check for a typing error, since one such value can change a result.",
            some_of(cells)
        ))
    }
}

fn summary(rest: &[Located], options: &ReadOptions) -> Option<Notice> {
    let first = &rest.first()?.finding;
    let (what, is_warning) = match first {
        Finding::Unreadable(_) => ("cells that are not numbers, read as missing", true),
        Finding::Bounded(_) => ("cells that give only a limit", false),
        Finding::PartlyNumeric(_) => (
            "too many cells that are not numbers, and were read as text",
            true,
        ),
        Finding::Merged(_) => ("several spellings of one level", false),
        Finding::LikelyCode(_) => ("a likely code for missing values, read as a number", true),
        Finding::Thousands(_) => (
            "a mark that was taken to set off thousands but may set off decimals",
            true,
        ),
        Finding::Lone(_) => return None,
    };
    let mut columns: Vec<String> = rest.iter().map(|located| located.column.clone()).collect();
    columns.dedup();
    let text = format!(
        "Other columns also have {what}: {}.",
        some_of(columns.iter().map(|name| quoted(name)))
    );
    let choices = if let Finding::LikelyCode(code) = first {
        vec![declare(*code, None, options)]
    } else {
        Vec::new()
    };
    Some(Notice {
        warning: is_warning.then(|| text.clone()),
        text,
        columns,
        choices,
        stake: stake(first),
    })
}

fn declare(code: f64, column: Option<&str>, options: &ReadOptions) -> Choice {
    let mut options = options.clone();
    options.missing_codes.push(MissingCode {
        code: code.to_string(),
        column: column.map(String::from),
    });
    let place = column.map_or("every column".into(), quoted);
    Choice {
        label: format!("Treat {code} as missing in {place}"),
        options,
    }
}

impl Located<'_> {
    fn cell(&self, row: usize) -> String {
        let text = quoted(self.file.cell(row, self.field).text);
        format!("{} ({text})", self.file.address(row, self.field))
    }

    fn notice(&self, options: &ReadOptions) -> Notice {
        let column = quoted(&self.column);
        let address = |&row: &usize| self.file.address(row, self.field);
        let cell = |&row: &usize| self.cell(row);
        match &self.finding {
            Finding::Unreadable(rows) => {
                let (noun, verb) = if rows.len() == 1 { ("cell", "is not a number and was") } else { ("cells", "are not numbers and were") };
                let sentence = |cells: String| format!("In {column}, {noun} {cells} {verb} read as missing.");
                Notice::new(sentence(some_of(rows.iter().map(cell)))).warning(sentence(some_of(rows.iter().map(address))))
            }
            Finding::Thousands(rows) => {
                let sentence = |cells: String| format!("In {column}, the mark in {cells} was taken to set off thousands, but in other cells it sets off decimals. Write the column with one decimal mark.");
                Notice::new(sentence(some_of(rows.iter().map(cell)))).warning(sentence(some_of(rows.iter().map(address))))
            }
            Finding::Lone(_) => lone_values(std::slice::from_ref(self)),
            Finding::Bounded(count) => Notice::new(format!(
                "{column} has {} with only a limit (< or >). Such cells tie below the smallest or above the largest measured value.",
                counted(*count, "cell")
            )),
            Finding::PartlyNumeric(row) => {
                let sentence = |cell: String| format!("{column} was read as text, because too many of its cells, such as {cell}, are not numbers as the rest of the file writes them.");
                let mut options = options.clone();
                options.kinds.insert(self.column.clone(), Kind::Number);
                Notice::new(sentence(cell(row))).warning(sentence(address(row))).offering(vec![Choice { label: format!("Read {column} as numbers"), options }])
            }
            Finding::Merged(spellings) => Notice::new(format!("In {column}, {} were read as one level.", some_of(spellings.iter().map(|text| quoted(text))))),
            Finding::LikelyCode(code) => Notice::new(format!("In {column}, {code} lies far from the other values and may mean “missing”. It was read as a number."))
                .warning(format!("{column} holds what looks like a code for missing values. It was analysed as a number."))
                .offering(vec![declare(*code, Some(&self.column), options)]),
        }
    }
}
