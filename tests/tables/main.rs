//! Reading tables and preparing studies.

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

mod cells;
mod designs;
mod files;
mod imputation;
mod joins;
mod properties;
mod roles;

use cohortdiff::stats::random::{normal, stream};
use cohortdiff::study::{GroupChoice, Roles, Study, StudyError, prepare_comparison};
use cohortdiff::table::{Column, ReadError, ReadOptions, Source, Table, read};

fn source(bytes: impl AsRef<[u8]>) -> Source {
    Source {
        name: "test".into(),
        bytes: bytes.as_ref().to_vec(),
    }
}

fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Table, ReadError> {
    read(&source(bytes), None, options)
}

fn table(bytes: impl AsRef<[u8]>) -> Table {
    read_with(bytes, &ReadOptions::default()).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> ReadError {
    read_with(bytes, &ReadOptions::default())
        .map(|table| contents(&table))
        .unwrap_err()
}

fn column<'a>(table: &'a Table, name: &str) -> &'a Column {
    &table.columns()[table.position(name).unwrap()]
}

/// Every name, kind and value, in a form in which missing values are equal.
fn contents(table: &Table) -> String {
    format!("{:?}", table.columns())
}

fn notices(table: &Table) -> String {
    table
        .reading()
        .notices
        .iter()
        .map(|notice| notice.text.as_str())
        .collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "“{part}” is not in: {text}");
}

/// A CSV file whose `rows` start with the cells from `start`, and end with noise in `x` and `y`.
fn study(header: &str, rows: usize, start: impl Fn(usize) -> String) -> Table {
    let mut rng = stream(1, "study", 0);
    let line = |row| format!("{},{},{}\n", start(row), normal(&mut rng), normal(&mut rng));
    table(format!(
        "{header},x,y\n{}",
        (0..rows).map(line).collect::<String>()
    ))
}

fn group(is_case: bool) -> &'static str {
    if is_case { "case" } else { "control" }
}

fn by_group() -> GroupChoice {
    GroupChoice {
        column: "group".into(),
        ..GroupChoice::default()
    }
}

fn compare(table: &Table, roles: &Roles) -> Result<Study, StudyError> {
    prepare_comparison(table, &by_group(), roles, 1)
}

fn feature_names(prepared: &Study) -> Vec<&str> {
    prepared
        .features
        .iter()
        .map(|feature| feature.name.as_str())
        .collect()
}
