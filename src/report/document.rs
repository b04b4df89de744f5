//! A result as words, tables and figures. The page, the HTML report and the terminal each lay out
//! this one description.

use serde::{Deserialize, Serialize};

use super::plot::Plot;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub title: String,
    pub verdict: Verdict,
    /// Caveats that change the reading, shown beside the verdict.
    pub warnings: Vec<String>,
    /// Who and what was analysed, shown beside the verdict.
    pub facts: Vec<String>,
    pub sections: Vec<Section>,
    /// The settings that made this result, as names and values.
    pub settings: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// One sentence, with the groups' own names.
    pub headline: String,
    pub key_figures: Vec<KeyFigure>,
    pub details: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyFigure {
    pub label: String,
    pub value: String,
    /// What the term means, for a reader who is no statistician.
    pub meaning: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub heading: String,
    /// Details that the page keeps closed and the terminal leaves out.
    pub folded: bool,
    pub blocks: Vec<Block>,
}

impl Section {
    pub fn open(heading: &str, blocks: Vec<Block>) -> Self {
        Self {
            heading: heading.into(),
            folded: false,
            blocks,
        }
    }

    pub fn folded(heading: &str, blocks: Vec<Block>) -> Self {
        Self {
            folded: true,
            ..Self::open(heading, blocks)
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Paragraph(String),
    List(Vec<String>),
    Figure(Figure),
    Table(DataTable),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// Unique in its document, and the stem of a saved file's name.
    pub id: String,
    pub title: String,
    /// Fit for a manuscript, and the text alternative of the drawing.
    pub caption: String,
    pub plot: Plot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataTable {
    /// Unique in its document, and the stem of a saved file's name.
    pub id: String,
    pub title: String,
    pub caption: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// Names patients, so it can be saved as CSV but stays out of the report and the terminal.
    pub per_patient: bool,
}

impl DataTable {
    /// Removes the columns that say nothing in any row.
    pub fn drop_empty_columns(&mut self) {
        let is_blank =
            |cell: &Cell| matches!(cell, Cell::Empty) || *cell == Cell::Text(String::new());
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| is_blank(&row[column])) {
                self.columns.remove(column);
                self.rows
                    .iter_mut()
                    .for_each(|row| drop(row.remove(column)));
            }
        }
    }
}

/// Numbers keep their full precision for sorting and for CSV, and are rounded only for display.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Empty,
    Text(String),
    Count(usize),
    Number(f64),
    PValue(f64),
    /// Shown as "centre (low to high)": an estimate and its interval, or a median and quartiles.
    Range {
        centre: f64,
        low: f64,
        high: f64,
        are_quartiles: bool,
        /// Those of the rest of its row; `None` to suit the three numbers alone.
        decimals: Option<usize>,
    },
}
