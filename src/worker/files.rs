//! The bytes of what the user gave. Only a worker may wait for a file.

use js_sys::Uint8Array;
use web_sys::{File, FileReaderSync};

use super::message::{Input, Inputs};
use crate::stats::random::DEFAULT_SEED;
use crate::table::{self, ReadError, Source};

pub fn sources(inputs: &Inputs) -> Result<(Source, Option<Source>), ReadError> {
    let source = |input: &Input| match input {
        Input::File(file) => read_file(file),
        Input::Example(example) => Ok(Source {
            name: input.name(),
            bytes: example.csv(DEFAULT_SEED).into_bytes(),
        }),
    };
    Ok((
        source(&inputs.main)?,
        inputs.joined.as_ref().map(source).transpose()?,
    ))
}

/// Refuses a file too large to be a table.
pub fn read_file(file: &File) -> Result<Source, ReadError> {
    table::check_size(&file.name(), file.size() as u64)?;
    read_bytes(file)
}

pub fn read_bytes(file: &File) -> Result<Source, ReadError> {
    let name = file.name();
    match FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(file)) {
        Ok(buffer) => Ok(Source {
            name,
            bytes: Uint8Array::new(&buffer).to_vec(),
        }),
        Err(_) => Err(ReadError::new(format!(
            "“{name}” could not be opened. It may be a folder, or have changed since you chose it. \
             Choose the file again."
        ))),
    }
}
