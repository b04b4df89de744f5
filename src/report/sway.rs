//! Balance recordings in words and figures, and their feature table as CSV.

use super::document::{Cell, DataTable, Figure};
use super::format::{counted, list, number, percent};
use super::plot::{Axis, Curve, Curves, Ink, Plot, Stroke};
use crate::analysis::sway::{FeatureTable, Flag, Measured, Settings, Study};
use crate::phrases::{quoted, some_of};
use crate::posture::{Ellipse, Point, RATE};
use crate::recordings::Layout;

/// A longer recording is drawn with only some of its points.
const MOST_POINTS: usize = 4500;
const AXES: [(&str, &str); 2] = [("Sideways", "right"), ("Front-back", "front")];

pub fn csv(table: &FeatureTable) -> String {
    let label = |text: &String| match text.parse::<f64>() {
        // As text, a negative number would be guarded like a formula.
        Ok(value) if value < 0.0 => Cell::Number(value),
        _ => Cell::Text(text.clone()),
    };
    let rows = table.rows.iter().map(|row| {
        let features = row.features.iter().map(|&value| Cell::Number(value));
        row.labels.iter().map(label).chain(features).collect()
    });
    let text = super::csv::render(&DataTable {
        id: String::new(),
        title: String::new(),
        caption: String::new(),
        columns: [&table.label_names[..], &table.feature_names].concat(),
        rows: rows.collect(),
        per_patient: true,
    });
    // Scripts trip over a byte-order mark, and only text beyond ASCII needs it.
    match text.strip_prefix('\u{feff}') {
        Some(plain) if plain.is_ascii() => plain.into(),
        _ => text,
    }
}

/// What the feature table holds, in a few sentences.
pub fn facts(study: &Study) -> Vec<String> {
    let mut facts = study.facts.clone();
    let columns = &study.columns;
    if !columns.conditions.is_empty() {
        let condition = |(name, levels): &(String, Vec<String>)| {
            format!("{} ({})", quoted(name), levels.join(", "))
        };
        let conditions: Vec<_> = columns.conditions.iter().map(condition).collect();
        facts.push(format!("Conditions are kept apart: {}.", list(&conditions)));
    }
    facts.extend(
        columns
            .group
            .iter()
            .map(|group| format!("The groups are in {}.", quoted(group))),
    );
    let named = |names: &[String]| some_of(names.iter().map(|name| quoted(name)));
    if !columns.kept.is_empty() {
        facts.push(format!(
            "Also in the table, and features unless ignored or made strata: {}.",
            named(&columns.kept)
        ));
    }
    if !columns.unused.is_empty() {
        facts.push(format!(
            "Not in the table, so that only sway is compared: {}.",
            named(&columns.unused)
        ));
    }
    facts
}

pub fn size(table: &FeatureTable) -> String {
    let people = match table.people {
        1 => "1 person".into(),
        people => format!("{} people", super::format::count(people)),
    };
    let [rows, features] = [
        (table.rows.len(), "row"),
        (table.feature_names.len(), "feature"),
    ]
    .map(|(n, noun)| counted(n, noun));
    format!("{people}, {rows}, {features}")
}

pub fn layout(layout: &Layout, recordings: usize) -> String {
    let Layout {
        name,
        time,
        sideways,
        front_back,
        assumptions,
    } = layout;
    let assumed = match assumptions[..] {
        [] => String::new(),
        _ => format!(
            " The files do not say so, but it is assumed that {}.",
            assumptions.join(", and that ")
        ),
    };
    let recordings = counted(recordings, "recording");
    format!(
        "{name}, {recordings}. Time: {time}. Sideways (X): {sideways}. Front-back (Y): {front_back}.{assumed}"
    )
}

/// For a manuscript's methods.
pub fn processing(Settings { processing, .. }: &Settings) -> String {
    let cropped = processing
        .crop
        .map(|seconds| format!("cropped to {seconds} s, "));
    format!(
        "Recordings were {}cleared of spikes, resampled at {RATE} Hz by SWARII with a window of {} s, low-pass filtered at 10 Hz (Butterworth, order 4, zero lag) and centred.",
        cropped.unwrap_or_default(),
        processing.window
    )
}

/// A word or two, and a sentence.
pub fn flag(flag: Flag) -> (&'static str, String) {
    let size = |radius| {
        format!(
            "Its typical distance from the centre is {} cm",
            number(radius)
        )
    };
    match flag {
        Flag::Gaps { longest, share } => (
            "Gaps",
            format!(
                "Gaps make up {} of it, the longest {} s. They are filled with straight lines, which lowers velocity.",
                percent(share),
                number(longest)
            ),
        ),
        Flag::Spikes(count) => (
            "Spikes",
            format!("Removed as spikes: {}.", counted(count, "sample")),
        ),
        Flag::Short { seconds, usual } if seconds < 0.9 * usual => (
            "Short",
            format!(
                "It lasts {} s, against the usual {} s.",
                number(seconds),
                number(usual)
            ),
        ),
        Flag::Short { seconds, .. } => (
            "Short",
            format!(
                "It lasts only {} s, so its features are imprecise.",
                number(seconds)
            ),
        ),
        Flag::TooSmall { radius } => (
            "Units?",
            format!(
                "{}, too little for a standing person. The positions may be in metres.",
                size(radius)
            ),
        ),
        Flag::TooLarge { radius } => (
            "Units?",
            format!(
                "{}, a lot for quiet standing. The positions may be in millimetres, or the person took a step.",
                size(radius)
            ),
        ),
        Flag::ClockStepsBack { seconds } => (
            "Clock",
            format!(
                "Its clock steps back by {} s, and its rows were sorted by time. If it holds several trials, give each its own file.",
                number(seconds)
            ),
        ),
    }
}

/// A file's statokinesigram, and each axis over time; none if it is not a recording.
pub fn figures(measured: &Measured, file: usize) -> Vec<Figure> {
    let Some(sway) = measured.sway(file) else {
        return Vec::new();
    };
    // It becomes a file's name, so a path from a zip must not lead anywhere.
    let stem = measured.entries[file]
        .name
        .replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
    let steps = || (0..sway.path.len()).step_by(sway.path.len().div_ceil(MOST_POINTS));
    let curve = |name: &str, ink, stroke, points: Vec<Point>| Curve {
        name: name.into(),
        ink,
        stroke,
        points: points.into_iter().map(Into::into).collect(),
        spread: Vec::new(),
    };
    let figure = |id: &str, title: &str, caption: String, plot| Figure {
        id: format!("{stem}-{id}"),
        title: title.into(),
        caption,
        plot: Plot::Curves(plot),
    };
    let [across, along] =
        AXES.map(|(name, positive)| format!("{name} (cm, {positive} is positive)"));
    let path = Curves {
        x: Axis::new(&across),
        y: Axis::new(&along),
        curves: vec![
            curve(
                "Centre of pressure",
                Ink::Main,
                Stroke::Line,
                steps().map(|at| sway.path[at]).collect(),
            ),
            curve(
                "95% ellipse",
                Ink::Cases,
                Stroke::Dashed,
                Ellipse::of(&sway.path).outline(),
            ),
        ],
        x_mark: None,
        equal_scales: true,
    };
    let caption = "The path of the centre of pressure seen from above, about its mean, with the ellipse expected to hold 95% of it.";
    let mut figures = vec![figure(
        "statokinesigram",
        "Statokinesigram",
        caption.into(),
        path,
    )];
    let reach = sway
        .path
        .as_flattened()
        .iter()
        .fold(0.0, |most, value| value.abs().max(most));
    for (axis, label) in [across, along].into_iter().enumerate() {
        let point = |at: usize| [sway.resampled.start + at as f64 / RATE, sway.path[at][axis]];
        let filled: Vec<Point> = steps()
            .filter(|&at| sway.resampled.is_filled[at])
            .map(point)
            .collect();
        let mut curves = vec![curve(
            "",
            Ink::Main,
            Stroke::Line,
            steps().map(point).collect(),
        )];
        if !filled.is_empty() {
            curves.push(curve("Filled gap", Ink::Cases, Stroke::Markers, filled));
        }
        let series = Curves {
            x: Axis::spanning("Time (s)", 0.0, sway.quality.seconds),
            y: Axis::spanning(label, -1.05 * reach, 1.05 * reach),
            curves,
            x_mark: None,
            equal_scales: false,
        };
        let (name, id) = (AXES[axis].0, AXES[axis].0.to_lowercase());
        let caption = format!(
            "The {id} position over time, after resampling and filtering. Sideways and front-back share one scale."
        );
        figures.push(figure(&id, &format!("{name} sway"), caption, series));
    }
    figures
}
