//! The largest table that is read. Anything larger is refused before memory is set aside for it.

use super::ReadError;
use super::grid::address;

/// Of a file, and of the text that it holds once unpacked.
pub const MAX_BYTES: u64 = 400_000_000;
/// Of a workbook's XML, which spends about 40 bytes on a cell.
pub(super) const MAX_UNPACKED_BYTES: u64 = 1_000_000_000;
pub const MAX_ROWS: usize = 500_000;
pub const MAX_COLUMNS: usize = 200_000;
const MAX_CELLS: usize = 25_000_000;

/// Refuses a file by its size alone.
pub fn check_size(name: &str, bytes: u64) -> Result<(), ReadError> {
    check_bytes(bytes, MAX_BYTES).map_err(|error| error.in_file(name))
}

pub(super) fn check_bytes(bytes: u64, limit: u64) -> Result<(), ReadError> {
    if bytes <= limit {
        return Ok(());
    }
    Err(ReadError::new(format!(
        "It holds more than the limit of {} MB. Remove the rows or columns that you do not need.",
        limit / 1_000_000
    )))
}

/// Refuses a table that reaches this far.
pub(super) fn check_extent(rows: usize, columns: usize) -> Result<(), ReadError> {
    let limit = if rows > MAX_ROWS {
        format!("{MAX_ROWS} rows")
    } else if columns > MAX_COLUMNS {
        format!("{MAX_COLUMNS} columns")
    } else if rows.saturating_mul(columns) > MAX_CELLS {
        format!("{} million cells", MAX_CELLS / 1_000_000)
    } else {
        return Ok(());
    };
    Err(ReadError::new(format!(
        "It reaches cell {}, past the limit of {limit}. Delete any stray cell far from the table, \
         or the rows and columns that you do not need.",
        address(rows, columns.saturating_sub(1))
    )))
}
