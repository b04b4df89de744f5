//! Which files are recordings of the study, and whose.

use serde::{Deserialize, Serialize};

use super::flags::SIMILAR_DURATION;
use super::rows::{Fate, FeatureTable, Rows, Shape};
use super::{Flag, Measured, Measurement};
use crate::phrases::{counted, quoted, some_of};
use crate::recordings::{self, Label, Labelling, Labels, Layout};
use crate::stats::summary::{extremes, median};
use crate::study::sets_of;
use crate::table::{self, ReadOptions, Table, position_of};

/// A subject table is looked for among this many of the files that are not recordings.
const MOST_CANDIDATES: usize = 20;

/// How the recordings become rows. The default decides everything from the files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    pub labelling: Labelling,
    /// Names of files.
    pub leave_out: Vec<String>,
    /// Keeps one level of each of these conditions.
    pub only: Vec<(String, String)>,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileAccount {
    pub name: String,
    pub fate: Fate,
    /// The person, their group and the conditions.
    pub labels: Vec<String>,
    pub flags: Vec<Flag>,
}

/// The roles that the subject table's columns and the parts of the file names were given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Columns {
    /// Each with its levels.
    pub conditions: Vec<(String, Vec<String>)>,
    pub group: Option<String>,
    pub kept: Vec<String>,
    pub unused: Vec<String>,
}

impl Columns {
    /// The likeliest subject of a comparison: the groups, or else a condition.
    pub fn compared(&self) -> Option<String> {
        let condition = self.conditions.first().map(|(name, _)| name);
        self.group.as_ref().or(condition).cloned()
    }
}

pub struct Tabulation {
    /// One for each entry.
    pub files: Vec<FileAccount>,
    /// Each with the number of recordings that have it.
    pub layouts: Vec<(Layout, usize)>,
    pub columns: Columns,
    pub facts: Vec<String>,
    pub warnings: Vec<String>,
    /// The shortest duration in whole seconds, if the durations differ.
    pub common_duration: Option<f64>,
    pub table: Result<FeatureTable, String>,
}

impl Measured {
    /// `subject_table` is looked for among the files if it is not given.
    pub fn tabulate(&self, subject_table: Option<&Table>, arrangement: &Arrangement) -> Tabulation {
        let results = self.results.iter().enumerate();
        let (places, recordings): (Vec<usize>, Vec<&Measurement>) = results
            .filter_map(|(place, result)| Some((place, result.measurement.as_ref().ok()?)))
            .unzip();
        let usual = median(recordings.iter().map(|one| one.quality.seconds));
        let files = self
            .entries
            .iter()
            .zip(&self.results)
            .map(|(entry, result)| FileAccount {
                name: entry.name.clone(),
                fate: (result.measurement.as_ref())
                    .map_or_else(|why| Fate::Unusable(why.clone()), |_| Fate::Used),
                labels: Vec::new(),
                flags: result
                    .measurement
                    .iter()
                    .flat_map(|one| one.flags(usual))
                    .collect(),
            });
        let layouts = sets_of(0..places.len(), |at| &recordings[at].layout);
        let mut tabulation = Tabulation {
            files: files.collect(),
            layouts: layouts
                .iter()
                .map(|set| (recordings[set[0]].layout.clone(), set.len()))
                .collect(),
            columns: Columns::default(),
            facts: Vec::new(),
            warnings: Vec::new(),
            common_duration: None,
            table: Err("None of the files could be read as a balance recording.".into()),
        };
        if !places.is_empty() {
            let names: Vec<String> = places
                .iter()
                .map(|&at| self.entries[at].name.clone())
                .collect();
            let found = self.find_subject_table(&names, subject_table.is_none(), &mut tabulation);
            let usable = Usable {
                places,
                names,
                recordings,
            };
            tabulation.table = usable.tabulate(
                subject_table.or(found.as_ref()),
                arrangement,
                &mut tabulation,
            );
        }
        tabulation
    }

    /// A table given beside a zip comes before one inside it.
    fn find_subject_table(
        &self,
        names: &[String],
        is_wanted: bool,
        tabulation: &mut Tabulation,
    ) -> Option<Table> {
        let mut places: Vec<usize> = (0..self.entries.len())
            .filter(|&at| self.results[at].measurement.is_err())
            .collect();
        places.sort_by_key(|&at| (!self.entries[at].is_loose(), self.entries[at].packed_size()));
        let mut chosen = None;
        for place in places.into_iter().take(MOST_CANDIDATES) {
            let Ok(source) = self.entries[place].packed().unpack() else {
                continue;
            };
            let fate = &mut tabulation.files[place].fate;
            match table::read(&source, None, &ReadOptions::default()) {
                Ok(table) if !recordings::lists_any(&table, names) => {}
                Ok(table) if is_wanted && chosen.is_none() => {
                    (chosen, *fate) = (Some(table), Fate::SubjectTable)
                }
                Ok(_) => *fate = Fate::Spare("Another subject table is used.".into()),
                Err(_) => {}
            }
        }
        chosen
    }
}

/// The files that could be measured.
struct Usable<'a> {
    /// Among the entries.
    places: Vec<usize>,
    names: Vec<String>,
    recordings: Vec<&'a Measurement>,
}

impl Usable<'_> {
    fn tabulate(
        &self,
        table: Option<&Table>,
        arrangement: &Arrangement,
        tabulation: &mut Tabulation,
    ) -> Result<FeatureTable, String> {
        let fallers = self
            .recordings
            .iter()
            .map(|one| one.faller.clone().unwrap_or_default());
        let labels = recordings::label(
            &self.names,
            fallers.collect(),
            table,
            &arrangement.labelling,
        )?;
        let names = |labels: &[Label]| labels.iter().map(|label| label.name.clone()).collect();
        let levels = |label: &Label| {
            (
                label.name.clone(),
                label.levels().into_iter().cloned().collect(),
            )
        };
        tabulation.columns = Columns {
            conditions: labels.conditions.iter().map(levels).collect(),
            group: labels.group.as_ref().map(|group| group.name.clone()),
            kept: names(&labels.kept),
            unused: names(&labels.unused),
        };
        tabulation.facts.push(labels.origin.clone());
        tabulation.warnings.clone_from(&labels.warnings);

        let mut fates = self.screen(&labels, arrangement, &tabulation.files)?;
        let rows = Rows {
            names: &self.names,
            recordings: &self.recordings,
            labels: &labels,
            shape: &arrangement.shape,
        };
        let table = rows.build(&mut fates, &mut tabulation.facts, &mut tabulation.warnings);
        let used = (0..fates.len()).filter(|&at| fates[at] == Fate::Used);
        check_alike(
            &Vec::from_iter(used.map(|at| self.recordings[at])),
            tabulation,
        );
        for (at, fate) in fates.into_iter().enumerate() {
            let others = labels.group.iter().chain(&labels.conditions);
            let values = [&labels.subjects]
                .into_iter()
                .chain(others.map(|label| &label.values));
            let file = &mut tabulation.files[self.places[at]];
            (file.fate, file.labels) = (fate, values.map(|values| values[at].clone()).collect());
        }
        table
    }

    fn screen(
        &self,
        labels: &Labels,
        arrangement: &Arrangement,
        files: &[FileAccount],
    ) -> Result<Vec<Fate>, String> {
        let objection = |why: &Option<String>| why.clone().map_or(Fate::Used, Fate::Unusable);
        let mut fates: Vec<Fate> = labels.objections.iter().map(objection).collect();
        for name in &arrangement.leave_out {
            position_of(files.iter().map(|file| &file.name), name)
                .ok_or_else(|| format!("There is no file {} to leave out.", quoted(name)))?;
            if let Some(at) = position_of(self.names.iter(), name) {
                fates[at] = Fate::Spare("Left out by you.".into());
            }
        }
        // A copy would pass for another trial, or another person.
        let bits = |at: usize| {
            Vec::from_iter(
                self.recordings[at]
                    .features
                    .iter()
                    .map(|value| value.to_bits()),
            )
        };
        for copies in sets_of((0..fates.len()).filter(|&at| fates[at] == Fate::Used), bits) {
            for &copy in &copies[1..] {
                fates[copy] = Fate::Unusable(format!(
                    "It holds the same signal as {}.",
                    quoted(&self.names[copies[0]])
                ));
            }
        }
        for (name, level) in &arrangement.only {
            let unknown = |what: &str, wanted: &str, known: Vec<&String>| match known[..] {
                [] => format!("There is no {what} {}, nor any other.", quoted(wanted)),
                _ => format!(
                    "There is no {what} {}, only {}.",
                    quoted(wanted),
                    some_of(known.iter().map(|k| quoted(k)))
                ),
            };
            let known: Vec<&String> = labels.conditions.iter().map(|label| &label.name).collect();
            let at = position_of(known.iter().copied(), name)
                .ok_or_else(|| unknown("condition", name, known))?;
            let (condition, levels) = (&labels.conditions[at], labels.conditions[at].levels());
            let wanted = position_of(levels.iter().copied(), level)
                .or_else(|| position_of(levels.iter().copied(), &format!("{name} {level}")))
                .ok_or_else(|| unknown("level", level, levels.clone()))?;
            for (fate, value) in fates.iter_mut().zip(&condition.values) {
                if *fate == Fate::Used && value != levels[wanted] {
                    *fate = Fate::Spare("Its condition was not chosen.".into());
                }
            }
        }
        Ok(fates)
    }
}

/// Differences of protocol between the recordings would pass for differences of sway.
fn check_alike(used: &[&Measurement], tabulation: &mut Tabulation) {
    let (shortest, longest) = extremes(used.iter().map(|one| one.quality.seconds));
    if shortest < SIMILAR_DURATION * longest {
        tabulation.common_duration = Some(shortest.floor().max(11.0));
        tabulation.warnings.push(format!(
            "The recordings last from {shortest:.1} to {longest:.1} s, and ranges and areas grow with duration. Crop them to one length, or leave out the short ones."
        ));
    }
    let devices = sets_of(0..used.len(), |at| &used[at].layout.name);
    if devices.len() > 1 {
        let device = |set: &Vec<usize>| {
            format!(
                "{} ({})",
                used[set[0]].layout.name,
                counted(set.len(), "recording")
            )
        };
        tabulation.warnings.push(format!(
            "The recordings come in several layouts: {}. Velocity and acceleration depend on a device’s noise, so do not pool devices.",
            some_of(devices.iter().map(device))
        ));
    }
}
