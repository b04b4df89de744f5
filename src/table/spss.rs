//! SPSS data files, laid out as SPSS would export them: names in row 1, and labels for codes.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Cursor;

use ambers::{MissingSpec, SpssMetadata, Value};
use arrow::array::{Array, AsArray, RecordBatch};
use arrow::datatypes::{
    DataType, Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType,
};

use super::limits::check_extent;
use super::{Grid, Notice, ReadError};

/// Cells read at a time, between checks of the limits.
const BATCH_CELLS: usize = 500_000;

fn damaged(error: impl Display) -> ReadError {
    ReadError::new(format!(
        "It is a damaged SPSS file ({error}). Open it in SPSS and save it again."
    ))
}

pub(super) fn read(bytes: &[u8], notices: &mut Vec<Notice>) -> Result<Grid, ReadError> {
    if bytes.starts_with(b"$FL3") && has_sound_blocks(bytes) != Some(true) {
        return Err(damaged("its index of compressed blocks is wrong"));
    }
    let open = |rows| ambers::scan_sav_from_reader(Cursor::new(bytes), rows).map_err(damaged);
    let declared = open(1)?.metadata().clone();
    let width = declared.variable_names.len();
    if width == 0 {
        return Ok(Grid::default());
    }
    check_extent(
        declared
            .number_rows
            .and_then(|rows| rows.try_into().ok())
            .unwrap_or(0),
        width,
    )?;
    let mut scanner = open(BATCH_CELLS.div_ceil(width))?;
    let (mut batches, mut rows) = (Vec::new(), 0);
    while let Some(batch) = scanner.next_batch().map_err(damaged)? {
        rows += batch.num_rows();
        check_extent(rows, width)?;
        batches.push(batch);
    }
    if declared
        .number_rows
        .is_some_and(|declared| declared > rows as i64)
    {
        return Err(damaged("it ends early"));
    }
    let metadata = scanner.metadata();
    notices.extend(
        metadata
            .warnings
            .iter()
            .map(|warning| Notice::new(format!("The SPSS file may be damaged: {warning}."))),
    );

    let mut grid = Grid::default();
    let mut variables = Vec::new();
    for (column, name) in metadata.variable_names.iter().enumerate() {
        grid.push_text(1, column, name)?;
        variables.push(Variable::new(metadata, column, &batches));
    }
    let cases = batches
        .iter()
        .flat_map(|batch| (0..batch.num_rows()).map(move |row| (batch, row)));
    for (number, (batch, row)) in (2..).zip(cases) {
        for (column, variable) in variables.iter().enumerate() {
            let Some(value) = variable.value(batch.column(column), row) else {
                continue;
            };
            match (
                variable.label(&value).filter(|_| variable.use_labels),
                &value,
            ) {
                (Some(text), _) | (None, Value::String(text)) => {
                    grid.push_text(number, column, text)?
                }
                (None, Value::Numeric(value)) => grid.push_number(number, column, *value)?,
            }
        }
    }
    Ok(grid)
}

/// ambers sets aside whatever a zsav block claims to need, and panics if that is negative.
fn has_sound_blocks(bytes: &[u8]) -> Option<bool> {
    const MAX_BLOCK_BYTES: u32 = 1 << 26;
    let offset =
        |at: usize| usize::try_from(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?)).ok();
    // The data's header starts with its own offset, then the index's, which lists 24 bytes a block.
    let header = (176..bytes.len()).find(|&at| offset(at) == Some(at))?;
    let (blocks, _) = bytes
        .get(offset(header + 8)?..)?
        .get(24..)?
        .as_chunks::<24>();
    Some(blocks.iter().all(|block| {
        u32::from_le_bytes([block[16], block[17], block[18], block[19]]) <= MAX_BLOCK_BYTES
    }))
}

struct Variable<'a> {
    metadata: &'a SpssMetadata,
    name: &'a str,
    missing: &'a [MissingSpec],
    use_labels: bool,
}

impl<'a> Variable<'a> {
    /// A scale with only its ends labelled stays numeric; a code with one slip does not.
    fn new(metadata: &'a SpssMetadata, column: usize, batches: &[RecordBatch]) -> Self {
        let name = &metadata.variable_names[column];
        let missing = metadata
            .variable_missing_values
            .get(name)
            .map_or(&[][..], Vec::as_slice);
        let mut variable = Self {
            metadata,
            name,
            missing,
            use_labels: false,
        };
        if metadata.variable_value_labels.contains_key(name) {
            let (mut labelled, mut bare, mut bare_values) = (0, 0, BTreeSet::new());
            for array in batches.iter().map(|batch| batch.column(column)) {
                for value in (0..array.len()).filter_map(|row| variable.value(array, row)) {
                    if variable.label(&value).is_some() {
                        labelled += 1;
                    } else {
                        bare += 1;
                        bare_values.insert(value.to_string());
                    }
                }
            }
            variable.use_labels = bare_values.len() <= 1 && bare * 10 <= labelled;
        }
        variable
    }

    fn label(&self, value: &Value) -> Option<&'a String> {
        self.metadata
            .variable_value_labels
            .get(self.name)?
            .get(value)
    }

    /// `None` if missing, whether left blank or declared so.
    fn value(&self, array: &dyn Array, row: usize) -> Option<Value> {
        if array.is_null(row) {
            return None;
        }
        let value = match array.data_type() {
            DataType::Float64 => Value::Numeric(array.as_primitive::<Float64Type>().value(row)),
            DataType::Duration(_) => Value::Numeric(
                array
                    .as_primitive_opt::<DurationMicrosecondType>()?
                    .value(row) as f64
                    / 1e6,
            ),
            DataType::Date32 => Value::String(
                array
                    .as_primitive::<Date32Type>()
                    .value_as_date(row)?
                    .to_string(),
            ),
            DataType::Timestamp(..) => Value::String(
                array
                    .as_primitive_opt::<TimestampMicrosecondType>()?
                    .value_as_datetime(row)?
                    .to_string(),
            ),
            _ => Value::String(
                Some(array.as_string_view_opt()?.value(row))
                    .filter(|text| !text.is_empty())?
                    .into(),
            ),
        };
        let is_declared = |spec: &MissingSpec| match (spec, &value) {
            (MissingSpec::Value(code), Value::Numeric(value)) => code == value,
            (MissingSpec::Range { lo, hi }, Value::Numeric(value)) => (lo..=hi).contains(&value),
            (MissingSpec::StringValue(code), Value::String(value)) => code.trim() == value.trim(),
            _ => false,
        };
        (!self.missing.iter().any(is_declared)).then_some(value)
    }
}
