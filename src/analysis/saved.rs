//! The saved analysis: a small JSON file from which a result can be shown again, and repeated.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Findings, Record};
use crate::table::Source;

/// Every later version must open every earlier format.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    cohortdiff_format: u32,
    pub data: Fingerprint,
    #[serde(flatten)]
    pub record: Record,
}

/// Tells whether data are the same, without holding any of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub sha256: String,
    /// Of the second file, if one was joined.
    pub joined_sha256: Option<String>,
}

impl Fingerprint {
    pub fn of(main: &Source, joined: Option<&Source>) -> Self {
        let hash = |source: &Source| format!("{:x}", Sha256::digest(&source.bytes));
        Self {
            sha256: hash(main),
            joined_sha256: joined.map(hash),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(
        "This is not an analysis saved by cohortdiff. Choose the .json file that saving an analysis made."
    )]
    NotSaved,
    #[error(
        "This analysis was saved in format {0}, and this version reads up to format {FORMAT}. Open it with a newer cohortdiff."
    )]
    Newer(u32),
    #[error("This saved analysis is damaged ({0}). Use an unedited copy.")]
    Damaged(String),
}

/// How a repeated analysis compares with the saved one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub same_data: bool,
    pub same_results: bool,
    /// The above, in words.
    pub message: String,
}

impl Agreement {
    pub fn is_exact(&self) -> bool {
        self.same_data && self.same_results
    }
}

impl Saved {
    pub fn new(record: Record, data: Fingerprint) -> Self {
        Self {
            cohortdiff_format: FORMAT,
            data,
            record,
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is text") + "\n"
    }

    pub fn open(bytes: &[u8]) -> Result<Self, OpenError> {
        #[derive(Deserialize)]
        struct Label {
            cohortdiff_format: u32,
        }
        let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
        let damaged = |error: serde_json::Error| OpenError::Damaged(error.to_string());
        match serde_json::from_str::<Label>(&text) {
            Ok(Label {
                cohortdiff_format: newer,
            }) if newer > FORMAT => Err(OpenError::Newer(newer)),
            Err(_) if !text.contains("\"cohortdiff_format\"") => Err(OpenError::NotSaved),
            _ => serde_json::from_str::<Self>(&text)
                .map_err(damaged)
                .and_then(Self::checked),
        }
    }

    /// An edited file can be valid JSON and still not be a result that can be shown.
    fn checked(self) -> Result<Self, OpenError> {
        match &self.record.results.findings {
            Findings::Compare(comparison) if !comparison.is_whole() => {
                Err(OpenError::Damaged("its results are incomplete".into()))
            }
            _ => Ok(self),
        }
    }

    /// Compares this with the record of running its request again on `data`.
    pub fn agreement(&self, repeated: &Record, data: &Fingerprint) -> Agreement {
        let same_data = self.data == *data;
        let same_results = self.record.results == repeated.results;
        let (then, now) = (&self.record.program_version, &repeated.program_version);
        let message = match (same_data, same_results) {
            (true, true) => "The repeated analysis agrees exactly with the saved one, on the same data.".into(),
            (false, true) => "The file has changed since the analysis was saved (its SHA-256 differs), but the results are exactly the same.".into(),
            (false, false) => "The data have changed since the analysis was saved (their SHA-256 differs), and the results do not agree.".into(),
            (true, false) if then != now => format!(
                "The data are the same, but the results do not agree exactly. They were saved by version {then} and repeated by version {now}; exact agreement needs the same version."
            ),
            (true, false) => "The data and the version are the same, but the results do not agree. The saved file may have been edited.".into(),
        };
        Agreement {
            same_data,
            same_results,
            message,
        }
    }
}
