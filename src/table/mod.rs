//! Bytes to a typed table, with a record of how the file was read.
