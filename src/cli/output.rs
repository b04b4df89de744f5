//! Standard output, standard error and files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Fallible;
use crate::report::format::printable;

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub fn print(text: &str) -> Fallible {
    match io::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes a line to standard error. `eprintln!` would panic if nobody reads it.
pub fn tell(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}

/// A flag and its value, as they must be typed in a shell.
pub fn flag(name: &str, value: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-.=,".contains(c);
    let gap = if value.starts_with('-') { '=' } else { ' ' };
    match value.chars().all(is_plain) {
        true => format!("--{name}{gap}{value}"),
        false => format!("--{name}{gap}'{}'", printable(value).replace('\'', r"'\''")),
    }
}

/// Refuses to write into a missing folder or over one of the `inputs`.
/// Comparing contents sees through links and other spellings of a path.
pub fn check_destinations<'a>(
    paths: impl Iterator<Item = &'a PathBuf>,
    inputs: &[&[u8]],
) -> Fallible {
    let mut seen = Vec::new();
    for path in paths {
        let holds = |input: &&[u8]| {
            fs::metadata(path).is_ok_and(|file| file.len() == input.len() as u64)
                && fs::read(path).is_ok_and(|bytes| bytes == *input)
        };
        let problem = if inputs.iter().any(holds) {
            "it is an input of this analysis"
        } else if seen.contains(&path) {
            "it is named for two outputs"
        } else if path
            .parent()
            .is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
        {
            "its folder does not exist"
        } else {
            seen.push(path);
            continue;
        };
        return Err(format!(
            "Cannot write “{}”: {problem}. Choose another name.",
            path.display()
        )
        .into());
    }
    Ok(())
}

pub fn write(path: &Path, text: &str) -> Fallible {
    fs::write(path, text)
        .map_err(|error| format!("Cannot write “{}”: {error}.", path.display()).into())
}

pub fn make_folder(path: &Path) -> Fallible {
    fs::create_dir_all(path)
        .map_err(|error| format!("Cannot make “{}”: {error}.", path.display()).into())
}
