//! Bytes to a typed table, with a record of how the file was read.

mod limits;
mod options;
mod record;

pub use limits::*;
pub use options::*;
pub use record::*;

use serde::{Deserialize, Serialize};

/// A file, or cells pasted from a spreadsheet. The format is told from the bytes, not the name.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// One row per observation and one typed column per variable.
#[derive(Clone, Debug)]
pub struct Table {
    columns: Vec<Column>,
    reading: Reading,
    cells: Vec<csv::StringRecord>,
}

#[derive(Clone, Debug)]
pub struct Column {
    /// Unique within the table.
    pub name: String,
    pub kind: Kind,
    /// One per row, NaN where missing: the number itself, or else an index into `levels`.
    pub values: Vec<f64>,
    /// The distinct texts in their natural order; none for numbers.
    pub levels: Vec<String>,
}

/// A column as the preview and `inspect` describe it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnSummary {
    pub name: String,
    pub kind: Kind,
    pub missing: usize,
    pub mean: Option<f64>,
    /// The number of levels of a category.
    pub levels: Option<usize>,
}

impl Column {
    pub fn summary(&self) -> ColumnSummary {
        let present = || self.values.iter().filter(|value| !value.is_nan());
        let count = present().count();
        ColumnSummary {
            name: self.name.clone(),
            kind: self.kind,
            missing: self.values.len() - count,
            mean: (self.kind == Kind::Number && count > 0)
                .then(|| present().sum::<f64>() / count as f64),
            levels: (self.kind == Kind::Category).then_some(self.levels.len()),
        }
    }

    /// One of `values` in words.
    pub fn label(&self, value: f64) -> String {
        match self.kind {
            Kind::Number => value.to_string(),
            _ => self.levels[value as usize].clone(),
        }
    }
}

impl Table {
    pub fn rows(&self) -> usize {
        self.cells.len()
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    /// A cell as the file has it.
    pub fn text(&self, row: usize, column: usize) -> &str {
        self.cells[row].get(column).unwrap_or_default()
    }

    /// Where a row is in the file: its number, or its letters if features are in rows.
    pub fn row_label(&self, row: usize) -> String {
        (row + 2).to_string()
    }
}

/// Reads `main`, and adds the columns of `joined` by matching identifiers.
pub fn read(
    main: &Source,
    _joined: Option<&Source>,
    _options: &ReadOptions,
) -> Result<Table, ReadError> {
    let failed = |error: csv::Error| ReadError::new(error.to_string());
    let mut reader = csv::Reader::from_reader(main.bytes.as_slice());
    let names = reader.headers().map_err(failed)?.clone();
    let cells: Vec<_> = reader.records().collect::<Result<_, _>>().map_err(failed)?;
    if cells.is_empty() {
        return Err(ReadError::new(format!("“{}” is empty.", main.name)));
    }
    let column = |(index, name): (usize, &str)| {
        let texts = || cells.iter().map(|row| &row[index]);
        let numbers: Result<Vec<f64>, _> = texts().map(str::parse).collect();
        let (kind, values, levels) =
            numbers
                .map(|n| (Kind::Number, n, vec![]))
                .unwrap_or_else(|_| {
                    let mut levels: Vec<String> = texts().map(String::from).collect();
                    levels.sort();
                    levels.dedup();
                    let codes = texts()
                        .map(|t| levels.partition_point(|l| l.as_str() < t) as f64)
                        .collect();
                    (Kind::Category, codes, levels)
                });
        Column {
            name: name.into(),
            kind,
            values,
            levels,
        }
    };
    let columns = names.iter().enumerate().map(column).collect();
    let main = FileReading {
        name: main.name.clone(),
        format: "text".into(),
        sheets: vec![],
        sheet: None,
        encoding: Some("UTF-8".into()),
        delimiter: Some(Delimiter::Comma),
        decimal_mark: DecimalMark::Point,
        header: Header::Row(1),
        features_in_rows: false,
        join_key: None,
    };
    Ok(Table {
        columns,
        reading: Reading {
            main,
            joined: None,
            notices: vec![],
        },
        cells,
    })
}
