//! From recordings to the rows of the feature table.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::study::{Fate, Study, Usable};
use crate::phrases::{counted, quoted, some_of};
use crate::posture::{FEATURES, PAPER_FEATURES};
use crate::recordings::{CLOSED, FILES_COLUMN, Label, Labels, OPEN, eyes, sets_of};
use crate::stats::summary::mean;
use crate::table::natural_order;

pub const SUBJECT_COLUMN: &str = "Subject";
const ROMBERG_FEATURES: [&str; 2] = ["EllArea", "Velocity"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub trials: Trials,
    /// One row per person, with the conditions side by side.
    pub wide: bool,
    /// The descriptors beyond the paper's 17.
    pub further: bool,
    pub romberg: bool,
}

/// A mean of more trials varies less, so means of unequal numbers would invent a difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Trials {
    /// The mean of as many as everybody has.
    #[default]
    Common,
    /// The mean of the first so many, for those who have them.
    First(usize),
    /// A row for each.
    Each,
}

pub struct FeatureTable {
    pub label_names: Vec<String>,
    pub feature_names: Vec<String>,
    pub rows: Vec<Row>,
    pub people: usize,
}

pub struct Row {
    pub labels: Vec<String>,
    /// NaN where missing.
    pub features: Vec<f64>,
}

/// One person in one condition.
struct Cell {
    /// In the order of their trials.
    files: Vec<usize>,
    /// Counted from 1, if trials are not averaged.
    trial: Option<usize>,
}

pub(super) struct Rows<'a> {
    pub usable: &'a Usable<'a>,
    pub labels: &'a Labels,
    pub shape: &'a Shape,
}

impl Rows<'_> {
    pub fn build(&self, fates: &mut [Fate], study: &mut Study) -> Result<FeatureTable, String> {
        let cells = self.cells(fates, study)?;
        let Shape {
            wide,
            further,
            romberg,
            ..
        } = *self.shape;
        let count = if further {
            FEATURES.len()
        } else {
            PAPER_FEATURES
        };
        let mut feature_names: Vec<String> =
            FEATURES[..count].iter().map(|f| f.name.into()).collect();
        let means = |cell: &Cell| {
            FEATURES[..count]
                .iter()
                .map(|f| self.mean(cell, f.name))
                .collect()
        };
        let mut values: Vec<Vec<f64>> = cells.iter().map(means).collect();
        if romberg {
            feature_names.extend(ROMBERG_FEATURES.map(|name| format!("Romberg{name}")));
            for (values, ratios) in values.iter_mut().zip(self.romberg(&cells)?) {
                values.extend(ratios);
            }
        }
        let people = sets_of(0..cells.len(), |at| {
            &self.labels.subjects[cells[at].files[0]]
        });
        let conditions = self.labels.conditions.iter().filter(|_| !wide);
        let shown: Vec<&Label> = self
            .labels
            .group
            .iter()
            .chain(conditions)
            .chain(&self.labels.kept)
            .collect();
        let has_trials = !wide && self.shape.trials == Trials::Each;
        let row = |members: &[usize], features: Vec<f64>| {
            let files = || members.iter().flat_map(|&at| &cells[at].files);
            let known = |label: &&Label| {
                files()
                    .map(|&file| &label.values[file])
                    .find(|value| !value.is_empty())
                    .cloned()
            };
            let Cell {
                files: first,
                trial,
            } = &cells[members[0]];
            let mut labels = vec![self.labels.subjects[first[0]].clone()];
            labels.extend(shown.iter().map(|label| known(label).unwrap_or_default()));
            labels.extend(trial.filter(|_| has_trials).map(|trial| trial.to_string()));
            labels.push(
                Vec::from_iter(files().map(|&file| self.usable.names[file].as_str())).join(" + "),
            );
            Row { labels, features }
        };
        let rows = if wide {
            let blocks = sets_of(0..cells.len(), |at| self.suffix(&cells[at]));
            let pairs = blocks
                .iter()
                .flat_map(|block| (0..feature_names.len()).map(move |f| (block, f)));
            let name = |(block, feature): (&Vec<usize>, usize)| {
                // A Romberg ratio belongs to eyes open and closed alike, and is given once.
                let suffix = self.suffix(&cells[block[0]]);
                let parts = suffix
                    .iter()
                    .filter(|part| feature < count || eyes(part).is_none());
                parts.fold(feature_names[feature].clone(), |name, part| {
                    name + "_" + part
                })
            };
            let mut columns: Vec<_> = pairs.map(|pair| (name(pair), pair)).collect();
            let mut seen = BTreeSet::new();
            columns.retain(|(name, _)| seen.insert(name.clone()));
            let side_by_side = |members: &Vec<usize>| {
                let value = |&(_, (block, feature)): &(String, (&Vec<usize>, usize))| {
                    let own = members.iter().find(|at| block.binary_search(at).is_ok());
                    own.map_or(f64::NAN, |&at| values[at][feature])
                };
                row(members, columns.iter().map(value).collect())
            };
            let rows = people.iter().map(side_by_side).collect();
            feature_names = columns.into_iter().map(|(name, _)| name).collect();
            rows
        } else {
            values
                .into_iter()
                .enumerate()
                .map(|(at, features)| row(&[at], features))
                .collect()
        };
        let names = shown.iter().map(|label| label.name.as_str());
        let names = [SUBJECT_COLUMN]
            .into_iter()
            .chain(names)
            .chain(has_trials.then_some("Trial"))
            .chain([FILES_COLUMN]);
        Ok(FeatureTable {
            label_names: names.map(String::from).collect(),
            feature_names,
            rows,
            people: people.len(),
        })
    }

    fn levels(&self, file: usize) -> Vec<&String> {
        self.labels
            .conditions
            .iter()
            .map(|label| &label.values[file])
            .collect()
    }

    fn suffix(&self, cell: &Cell) -> Vec<String> {
        let levels = self.levels(cell.files[0]).into_iter().cloned();
        levels
            .chain(cell.trial.map(|trial| trial.to_string()))
            .collect()
    }

    fn mean(&self, cell: &Cell, feature: &str) -> f64 {
        let trials = cell
            .files
            .iter()
            .map(|&file| self.usable.recordings[file].feature(feature));
        mean(&trials.collect::<Vec<_>>())
    }

    /// By person, then by condition, with eyes open first as in the paper.
    fn cells(&self, fates: &mut [Fate], study: &mut Study) -> Result<Vec<Cell>, String> {
        let Labels {
            subjects,
            conditions,
            trials,
            ..
        } = self.labels;
        let levels: Vec<_> = conditions.iter().map(Label::levels).collect();
        let rank = |file: usize| {
            let place = |(value, levels): (&String, &Vec<&String>)| {
                (
                    eyes(value) != Some(OPEN),
                    levels.iter().position(|&level| level == value),
                )
            };
            Vec::from_iter(self.levels(file).into_iter().zip(&levels).map(place))
        };
        let used = (0..fates.len()).filter(|&file| fates[file] == Fate::Used);
        let mut sets = sets_of(used, |file| (&subjects[file], self.levels(file)));
        sets.sort_by_cached_key(|files| rank(files[0]));
        sets.sort_by(|a, b| natural_order(&subjects[a[0]], &subjects[b[0]]));
        if let Some(Label { values, .. }) = trials {
            sets.iter_mut()
                .for_each(|files| files.sort_by(|&a, &b| natural_order(&values[a], &values[b])));
        }
        let fewest =
            (sets.iter().map(Vec::len).min()).ok_or("No recording is left to put in the table.")?;
        let wanted = match self.shape.trials {
            Trials::Common => fewest,
            Trials::First(count) => count.max(1),
            Trials::Each => {
                let each = |files: Vec<usize>| files.into_iter().zip(1..);
                let cell = |(file, trial)| Cell {
                    files: vec![file],
                    trial: Some(trial),
                };
                return Ok(sets.into_iter().flat_map(each).map(cell).collect());
            }
        };
        self.account_for_trials(&sets, wanted, study);
        for files in &mut sets {
            let (kept, why) = match files.len() < wanted {
                true => (
                    0,
                    format!("Its person has fewer than {wanted} trials in this condition."),
                ),
                false => (
                    wanted,
                    format!(
                        "Everybody is measured on their first {}.",
                        counted(wanted, "trial")
                    ),
                ),
            };
            files
                .drain(kept..)
                .for_each(|file| fates[file] = Fate::Spare(why.clone()));
        }
        sets.retain(|files| !files.is_empty());
        if sets.is_empty() {
            return Err(format!(
                "Nobody has {wanted} trials in one condition. Ask for fewer."
            ));
        }
        Ok(sets
            .into_iter()
            .map(|files| Cell { files, trial: None })
            .collect())
    }

    fn account_for_trials(&self, sets: &[Vec<usize>], wanted: usize, study: &mut Study) {
        let people_with = |test: &dyn Fn(usize) -> bool| {
            let sets = sets.iter().filter(|files| test(files.len()));
            let people = sets_of(sets.map(|files| files[0]), |file| {
                &self.labels.subjects[file]
            });
            some_of(
                people
                    .iter()
                    .map(|files| quoted(&self.labels.subjects[files[0]])),
            )
        };
        let spare: usize = sets
            .iter()
            .map(|files| files.len().saturating_sub(wanted))
            .sum();
        if sets.iter().any(|files| files.len() < wanted) {
            let people = people_with(&|trials| trials < wanted);
            study.warnings.push(format!(
                "Left out of a condition for having fewer than {wanted} trials in it: {people}."
            ));
        } else if spare > 0 && self.shape.trials == Trials::Common {
            study.warnings.push(format!(
                "Only {} of each person and condition can be used, which leaves {} unused: there are no more for {}. Means of unequal numbers of trials would invent a difference. Ask for more trials to leave out those people instead.",
                counted(wanted, "trial"),
                counted(spare, "recording"),
                people_with(&|trials| trials == wanted)
            ));
        }
        let averaged: Vec<Vec<usize>> = sets
            .iter()
            .filter_map(|files| Some(files.get(..wanted)?.to_vec()))
            .collect();
        if let Some(files) = averaged.first().filter(|_| wanted > 1) {
            study.facts.push(format!(
                "Each row is the mean of {wanted} recordings taken to be repeats of one condition, such as {}.",
                some_of(files.iter().map(|&file| quoted(&self.usable.names[file])))
            ));
        }
        let others = self
            .labels
            .unused
            .iter()
            .chain(&self.labels.kept)
            .chain(&self.labels.group);
        let differing = others.filter(|label| label.has_few_levels() && label.varies_within(sets));
        let differing = some_of(differing.map(|label| quoted(&label.name)));
        if !differing.is_empty() {
            study.warnings.push(format!("Recordings taken to be repeats differ in {differing}. If that is a condition, name it as one."));
        }
    }

    fn eyes_of(&self, cell: &Cell) -> Option<&'static str> {
        self.levels(cell.files[0])
            .into_iter()
            .find_map(|level| eyes(level))
    }

    /// For each cell, the person's eyes closed over their eyes open, all else being equal.
    fn romberg(&self, cells: &[Cell]) -> Result<Vec<[f64; 2]>, String> {
        let states = BTreeSet::from_iter(cells.iter().filter_map(|cell| self.eyes_of(cell)));
        if states.len() < 2 {
            return Err("The Romberg ratio needs a condition with both eyes open and eyes closed. Keep both, or do without the ratio.".into());
        }
        let all_else = |at: usize| {
            let file = cells[at].files[0];
            let mut levels = self.levels(file);
            levels.retain(|level| eyes(level).is_none());
            (&self.labels.subjects[file], levels, cells[at].trial)
        };
        let mut ratios = vec![[f64::NAN; 2]; cells.len()];
        for pair in sets_of(0..cells.len(), all_else) {
            let with = |state| {
                pair.iter()
                    .map(|&at| &cells[at])
                    .find(|cell| self.eyes_of(cell) == Some(state))
            };
            if let (Some(closed), Some(open)) = (with(CLOSED), with(OPEN)) {
                let ratio =
                    ROMBERG_FEATURES.map(|name| self.mean(closed, name) / self.mean(open, name));
                pair.iter().for_each(|&at| {
                    ratios[at] = ratio.map(|r| if r.is_finite() { r } else { f64::NAN })
                });
            }
        }
        Ok(ratios)
    }
}
