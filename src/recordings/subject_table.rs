//! A table that lists the recordings by file, or their people by identifier.

use std::collections::{BTreeMap, BTreeSet};

use super::FILES_COLUMN;
use super::label::Label;
use super::names::without_extension;
use crate::phrases::quoted;
use crate::study::group_columns;
use crate::table::{Identifies, Kind, Table, folded, has_word, identifies};

const FILE_WORDS: &[&str] = &["file", "filename", "recording", "trial"];

/// A subject table's columns, with one value per recording.
pub struct Joined {
    pub is_listed: Vec<bool>,
    pub labels: Vec<Label>,
    /// The names of the columns that hold the files and the people, where it has them.
    pub file_column: Option<String>,
    pub subject_column: Option<String>,
    /// Best guess first.
    pub group_columns: Vec<String>,
    /// Rows that no recording was found for.
    pub spare_rows: usize,
}

/// For each recording, the rows that list it.
type Matches = Vec<Vec<usize>>;

/// Whether a table that was found among the recordings is their subject table.
pub fn lists_any(table: &Table, names: &[String]) -> bool {
    // A feature table that was saved among them lists them too.
    let is_ours = table.position(FILES_COLUMN).is_some()
        && table
            .columns()
            .iter()
            .any(|column| column.name.starts_with("EllArea"));
    !is_ours && key(table, names, &super::names::guess(names).subjects).is_some()
}

/// `subjects` are those that the files' `names` give.
pub fn join(table: &Table, names: &[String], subjects: &[String]) -> Result<Joined, String> {
    let title = quoted(&table.reading().main.name);
    let (key, by_file, matches) = key(table, names, subjects).ok_or_else(|| {
        format!(
            "No column of {title} holds the recordings’ file names, such as {}, or their people, such as {}. Add one, named “File” or “Subject”.",
            quoted(&names[0]),
            quoted(&subjects[0])
        )
    })?;
    let columns = table.columns();
    let text = |row: usize, column: usize| match columns[column].values[row] {
        value if value.is_nan() => String::new(),
        value => columns[column].label(value),
    };
    for rows in matches.iter().filter(|rows| rows.len() > 1) {
        let differs = |&row: &usize| (0..columns.len()).any(|c| text(row, c) != text(rows[0], c));
        if let Some(other) = rows.iter().copied().find(differs) {
            return Err(format!(
                "{title} lists {} twice, in rows {} and {}, which differ. Give it one row for each person, or one for each file with the file’s name.",
                quoted(table.text(other, key)),
                table.row_label(rows[0]),
                table.row_label(other)
            ));
        }
    }
    let label = |column: usize| {
        let value = |rows: &Vec<usize>| rows.first().map(|&row| text(row, column));
        let values = matches.iter().map(|rows| value(rows).unwrap_or_default());
        Label::new(&columns[column].name, values.collect())
    };
    let claims = (0..columns.len()).rev().filter_map(|column| {
        let claim = identifies(&columns[column].name)?;
        let is_credible =
            claim == Identifies::Person || (claim > Identifies::Something && column != key);
        is_credible.then_some((claim, column))
    });
    let claimed = claims
        .max_by_key(|&(claim, _)| claim)
        .map(|(_, column)| column);
    let name = |column: usize| columns[column].name.clone();
    Ok(Joined {
        is_listed: matches.iter().map(|rows| !rows.is_empty()).collect(),
        labels: (0..columns.len()).map(label).collect(),
        file_column: by_file.then(|| name(key)),
        subject_column: if by_file { claimed } else { Some(key) }.map(name),
        group_columns: group_columns(table),
        spare_rows: table.rows() - BTreeSet::from_iter(matches.iter().flatten()).len(),
    })
}

/// The column that lists the most recordings, and whether it does so by file.
fn key(table: &Table, names: &[String], subjects: &[String]) -> Option<(usize, bool, Matches)> {
    let columns = || 0..table.columns().len();
    let cells = |column| (0..table.rows()).map(move |row| table.text(row, column));
    let paths: Vec<String> = names.iter().map(|name| path(name)).collect();
    // Any column of numbers, such as ages or a broken recording's times, may match some by chance.
    let is_text = |column: usize| table.columns()[column].kind != Kind::Number;
    let name = |column: usize| &table.columns()[column].name;
    let is_identifier = |column: usize| identifies(name(column)).is_some();
    let by_file = columns()
        .filter(|&c| is_text(c) || is_identifier(c) || has_word(name(c), FILE_WORDS))
        .map(|column| (column, true, match_files(cells(column), &paths)));
    let by_person = columns()
        .filter(|&column| is_identifier(column) || (column == 0 && is_text(column)))
        .map(|column| (column, false, match_people(cells(column), subjects)));
    let listed = |matches: &Matches| matches.iter().filter(|rows| !rows.is_empty()).count();
    let merit = |matches: &Matches| {
        let single = matches.iter().filter(|rows| rows.len() == 1).count();
        (listed(matches), single)
    };
    let best = by_file
        .chain(by_person)
        .rev()
        .max_by_key(|(.., matches)| merit(matches));
    best.filter(|(.., matches)| listed(matches) > 0)
}

fn path(name: &str) -> String {
    let name = name.replace('\\', "/");
    format!(
        "/{}",
        folded(without_extension(name.trim_start_matches("./")))
    )
}

/// Either side may have more folders than the other.
fn match_files<'a>(cells: impl Iterator<Item = &'a str>, paths: &[String]) -> Matches {
    let last = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let mut by_last = BTreeMap::<String, Vec<(usize, String)>>::new();
    for (row, listed) in cells.map(path).enumerate() {
        by_last
            .entry(last(&listed))
            .or_default()
            .push((row, listed));
    }
    let rows = |path: &String| {
        let alike = by_last.get(&last(path)).into_iter().flatten();
        let same = alike.filter(|(_, listed)| listed.ends_with(path) || path.ends_with(listed));
        same.map(|&(row, _)| row).collect()
    };
    paths.iter().map(rows).collect()
}

/// `P01` is `p-1`, and also `1` if nobody has other letters.
fn match_people<'a>(cells: impl Iterator<Item = &'a str>, subjects: &[String]) -> Matches {
    let code = |text: &str| {
        let plain = folded(text).replace(|c: char| !c.is_alphanumeric(), "");
        let (letters, digits) = plain.split_at(plain.trim_end_matches(char::is_numeric).len());
        let zeros = digits.len() - digits.trim_start_matches('0').len();
        (
            letters.to_owned(),
            digits[zeros.min(digits.len().saturating_sub(1))..].to_owned(),
        )
    };
    let mut sides: [Vec<_>; 2] = [
        cells.map(code).collect(),
        subjects.iter().map(|s| code(s)).collect(),
    ];
    let prefixes = sides.each_ref().map(|side| {
        let numbered = side.iter().filter(|(_, digits)| !digits.is_empty());
        BTreeSet::from_iter(numbered.map(|(letters, _)| letters.clone()))
    });
    if prefixes.iter().all(|set| set.len() == 1) && prefixes.iter().any(|set| set.contains("")) {
        let numbered = sides
            .iter_mut()
            .flatten()
            .filter(|(_, digits)| !digits.is_empty());
        numbered.for_each(|(letters, _)| letters.clear());
    }
    let [listed, wanted] = sides;
    let mut rows = BTreeMap::<_, Vec<usize>>::new();
    for (row, code) in listed
        .into_iter()
        .enumerate()
        .filter(|(_, code)| *code != Default::default())
    {
        rows.entry(code).or_default().push(row);
    }
    wanted
        .iter()
        .map(|code| rows.get(code).cloned().unwrap_or_default())
        .collect()
}
