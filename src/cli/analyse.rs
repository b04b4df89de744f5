//! What `compare`, `rank` and `replay` share: running an analysis, and writing it out.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::reading::{Loaded, ReadingArgs};
use super::roles::RoleArgs;
use super::threads::Threads;
use super::{Outcome, print};
use crate::analysis::saved::{Fingerprint, Saved};
use crate::analysis::{self, Analysis, Patients, Question, Record, Request};
use crate::report::document::Block;
use crate::report::{self, document_of};
use crate::stats::random::DEFAULT_SEED;

#[derive(clap::Args)]
pub struct SharedArgs {
    /// Shuffles of the labels [default: 999 for compare, 200 for rank]
    #[arg(long, value_name = "N")]
    pub permutations: Option<usize>,
    /// Decides every random draw
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u32,
    /// The paper's own procedure, which gives too many false positives
    #[arg(long)]
    pub as_published: bool,
    /// Save the settings and the aggregate results, for `replay`
    #[arg(long, value_name = "FILE.json")]
    save: Option<PathBuf>,
    #[command(flatten)]
    output: RunArgs,
    #[command(flatten)]
    roles: RoleArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// Threads to use, which changes no result [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Write a self-contained report
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write each table as CSV and each figure as SVG into this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
}

impl SharedArgs {
    pub fn run(&self, question: Question) -> Outcome {
        let loaded = self.reading.load()?;
        let request = Request {
            reading: loaded.options.clone(),
            roles: self.roles.roles(),
            seed: self.seed,
            question,
        };
        check_destinations(
            self.save.iter().chain(&self.output.report),
            &[&loaded.main.bytes, joined_bytes(&loaded)],
        )?;
        let Analysis { record, patients } = self.output.analyse(&loaded, &request)?;
        self.output.show(&record, Some(&patients))?;
        match &self.save {
            Some(path) => write(path, &Saved::new(record, fingerprint(&loaded)).to_json()),
            None => Ok(()),
        }
    }
}

impl RunArgs {
    pub fn report_path(&self) -> Option<&PathBuf> {
        self.report.as_ref()
    }

    pub fn analyse(&self, loaded: &Loaded, request: &Request) -> Outcome<Analysis> {
        let pool = Threads::new(self.threads)?;
        pollster::block_on(analysis::run(&pool, &loaded.table, request)).map_err(
            |error| match error {
                analysis::Error::Study(error) => error.with_flag().into(),
                other => other.into(),
            },
        )
    }

    /// Ends the output with a sentence, which must not spoil JSON.
    pub fn conclude(&self, sentence: &str) -> Outcome {
        if self.json {
            eprintln!("{sentence}");
            return Ok(());
        }
        print(&format!("\n{sentence}\n"))
    }

    /// Prints the result before it writes any file, so that a failed write loses nothing.
    pub fn show(&self, record: &Record, patients: Option<&Patients>) -> Outcome {
        let document = document_of(record, patients);
        match self.json {
            true => print(&(serde_json::to_string_pretty(&record.results)? + "\n"))?,
            false => print(&report::text::render(&document))?,
        }
        if let Some(path) = &self.report {
            write(path, &report::html::render(&document))?;
        }
        if let Some(folder) = &self.export {
            fs::create_dir_all(folder)
                .map_err(|error| format!("Cannot make “{}”: {error}.", folder.display()))?;
            for block in document.sections.iter().flat_map(|section| &section.blocks) {
                match block {
                    Block::Table(table) => write(
                        &folder.join(format!("{}.csv", table.id)),
                        &report::csv::render(table),
                    )?,
                    Block::Figure(figure) => write(
                        &folder.join(format!("{}.svg", figure.id)),
                        &report::draw::svg(&figure.plot),
                    )?,
                    Block::Paragraph(_) | Block::List(_) => {}
                }
            }
        }
        Ok(())
    }
}

pub fn fingerprint(loaded: &Loaded) -> Fingerprint {
    Fingerprint::of(&loaded.main, loaded.joined.as_ref())
}

pub fn joined_bytes(loaded: &Loaded) -> &[u8] {
    loaded.joined.as_ref().map_or(&[], |joined| &joined.bytes)
}

/// Refuses, before the work starts, to write into a missing folder or over one of the `inputs`.
/// Comparing contents sees through links and other spellings of a path.
pub fn check_destinations<'a>(
    paths: impl Iterator<Item = &'a PathBuf>,
    inputs: &[&[u8]],
) -> Outcome {
    let mut seen = Vec::new();
    for path in paths {
        let holds = |input: &&[u8]| {
            !input.is_empty()
                && fs::metadata(path).is_ok_and(|file| file.len() == input.len() as u64)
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

fn write(path: &Path, text: &str) -> Outcome {
    fs::write(path, text)
        .map_err(|error| format!("Cannot write “{}”: {error}.", path.display()).into())
}
