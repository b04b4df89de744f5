//! The largest table that is read. Anything larger is refused before memory is set aside for it.

use super::ReadError;

/// Of a file, and of a compressed text file once unpacked.
pub const MAX_BYTES: u64 = 400_000_000;
pub const MAX_ROWS: usize = 500_000;
pub const MAX_COLUMNS: usize = 200_000;
pub const MAX_CELLS: usize = 25_000_000;

/// Refuses a file by its size alone.
pub fn check_size(name: &str, bytes: u64) -> Result<(), ReadError> {
    if bytes <= MAX_BYTES {
        return Ok(());
    }
    Err(ReadError::new(format!(
        "“{name}” is larger than the limit of {} MB. Remove the rows or columns that you do not need.",
        MAX_BYTES / 1_000_000
    )))
}
