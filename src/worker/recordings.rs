//! Balance recordings in the table worker, and what the page is told of them.

use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::JsCast;
use web_sys::File;

use super::message::Bytes;
use super::session::read_bytes;
use super::wire::packed;
use crate::analysis::pool::Pool;
use crate::analysis::sway::{self, Columns, Design, Fate, FileAccount, Measured, Settings};
use crate::posture::{FEATURES, PAPER_FEATURES};
use crate::recordings;
use crate::report::document::Figure;
use crate::report::format::number;
use crate::report::sway as wording;
use crate::simulate::sway::Cohort;
use crate::stats::random::DEFAULT_SEED;
use crate::table::Source;

/// A menu is no place for more.
const MOST_COLUMNS: usize = 200;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Given {
    /// New whenever the files change.
    pub id: u32,
    /// Each named by its path.
    #[serde(with = "preserve")]
    pub files: Array,
    pub has_example: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub settings: Settings,
    pub design: Design,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct View {
    #[serde(with = "packed")]
    pub files: Vec<FileAccount>,
    /// Those of a typical file; empty where it has none.
    pub headings: Vec<String>,
    pub layouts: Vec<String>,
    pub processing: String,
    pub columns: Columns,
    pub facts: Vec<String>,
    pub warnings: Vec<String>,
    pub common_duration: Option<f64>,
    /// Its size in words, and the table as CSV.
    pub table: Result<(String, Bytes), String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub file: usize,
    #[serde(with = "packed")]
    pub figures: Vec<Figure>,
    /// Names, and values with their units.
    pub features: Vec<(String, String)>,
}

pub(super) struct Held {
    given: u32,
    measured: Measured,
}

impl Held {
    pub fn answers(&self, given: &Given, settings: &Settings) -> bool {
        self.given == given.id && self.measured.settings == *settings
    }

    pub async fn measure(
        pool: &impl Pool,
        given: &Given,
        settings: Settings,
    ) -> Result<Self, String> {
        let files: Vec<File> = given.files.iter().map(JsCast::unchecked_into).collect();
        recordings::check_given(
            files.len(),
            files.iter().map(|file| file.size() as u64).sum(),
        )?;
        let mut sources: Vec<Source> =
            Result::from_iter(files.iter().map(read_bytes)).map_err(|error| error.message)?;
        if given.has_example {
            let simulated = Cohort::EXAMPLE.files(DEFAULT_SEED);
            sources.extend(simulated.map(|(name, text)| Source {
                name,
                bytes: text.into(),
            }));
        }
        Ok(Self {
            given: given.id,
            measured: sway::measure(pool, recordings::entries(sources)?, settings).await?,
        })
    }

    pub fn view(&self, design: &Design) -> View {
        let Measured {
            settings, results, ..
        } = &self.measured;
        let study = self.measured.tabulate(None, design);
        let could_be_recording = |&file: &usize| {
            study.files[file].fate != Fate::SubjectTable && !results[file].columns.is_empty()
        };
        let alike = recordings::sets_of((0..results.len()).filter(could_be_recording), |file| {
            &results[file].columns
        });
        let typical = alike
            .iter()
            .max_by_key(|files| files.len())
            .map(|files| &results[files[0]].columns);
        View {
            headings: typical
                .into_iter()
                .flatten()
                .take(MOST_COLUMNS)
                .cloned()
                .collect(),
            layouts: study
                .layouts
                .iter()
                .map(|(layout, count)| wording::layout(layout, *count))
                .collect(),
            processing: wording::processing(settings),
            facts: wording::facts(&study),
            table: study.table.map(|table| {
                (
                    wording::size(&table),
                    Bytes(Uint8Array::from(wording::csv(&table).as_bytes())),
                )
            }),
            files: study.files,
            columns: study.columns,
            warnings: study.warnings,
            common_duration: study.common_duration,
        }
    }

    pub fn detail(&self, file: usize) -> Detail {
        let measurement = self
            .measured
            .results
            .get(file)
            .and_then(|result| result.measurement.as_ref().ok());
        let values = measurement.into_iter().flat_map(|one| &one.features);
        let features = FEATURES[..PAPER_FEATURES].iter().zip(values);
        Detail {
            file,
            figures: wording::figures(&self.measured, file),
            features: features
                .map(|(feature, &value)| {
                    (
                        feature.name.into(),
                        format!("{} {}", number(value), feature.unit),
                    )
                })
                .collect(),
        }
    }
}
