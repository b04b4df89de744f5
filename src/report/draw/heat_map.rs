//! Covariates by subjects, between their dendrograms and under strips that show the outcome.

use plotters::style::RGBAColor;
use plotters::style::text_anchor::HPos;

use super::frame::legend_height;
use super::lettering::{Font, LABEL, LINE};
use super::palette::{AXIS, TEXT, colour, diverging, sequential};
use super::scale::extent;
use super::scene::{Area, MARGIN, Point, Scene};
use crate::report::format::{count, number};
use crate::report::plot::{Branch, HeatMap, Ink, OutcomeStrip};
use crate::stats::ranks::{sort_by_number, sorted};
use crate::stats::summary::{mean, quantile};

/// Larger maps average neighbouring cells, which keeps drawing quick and an SVG small.
const MOST_CELLS: usize = 24_000;
const MOST_ROWS: usize = 300;
const MOST_COLUMNS: usize = 400;
const MOST_BRANCHES: usize = 400;
/// More rows than this are too thin to name.
const MOST_NAMES: usize = 70;
const TREE: f64 = 56.0;
const STRIP: f64 = 15.0;
const KEY: f64 = LINE + 6.0;
const NAME: Font = Font {
    size: 10.5,
    colour: TEXT,
};

pub fn height(plot: &HeatMap, width: f64) -> f64 {
    let rows = plot.values.len();
    let map = if rows > MOST_NAMES {
        600.0
    } else {
        rows as f64 * if rows > 20 { 12.0 } else { 18.0 }
    };
    let above = keys_height(plot, width - 2.0 * MARGIN) + tree_room(&plot.column_tree);
    2.0 * MARGIN + above + STRIP * plot.strips.len() as f64 + map + LINE + 4.0
}

fn tree_room(tree: &[Branch]) -> f64 {
    if tree.is_empty() { 0.0 } else { TREE }
}

fn keys_height(plot: &HeatMap, width: f64) -> f64 {
    let key = |strip: &OutcomeStrip| match strip {
        OutcomeStrip::Classes { levels, .. } => legend_height(&names(levels), width),
        OutcomeStrip::Continuous { .. } => KEY,
    };
    KEY + plot.strips.iter().map(key).sum::<f64>()
}

fn names(levels: &[String]) -> Vec<&str> {
    levels.iter().map(String::as_str).collect()
}

fn strip_name(strip: &OutcomeStrip) -> &str {
    let (OutcomeStrip::Classes { name, .. } | OutcomeStrip::Continuous { name, .. }) = strip;
    name
}

pub fn lay_out(scene: &mut Scene, mut area: Area, plot: &HeatMap) {
    let (rows, subjects) = (plot.values.len(), plot.values.first().map_or(0, Vec::len));
    if rows == 0 || subjects == 0 {
        return;
    }
    let cells = averaged(&plot.values);
    let is_averaged = cells.len() < rows || cells[0].len() < subjects;
    let note = format!(
        "{} × {} (covariates × subjects){}",
        count(rows),
        count(subjects),
        if is_averaged {
            "; neighbouring cells are averaged"
        } else {
            ""
        },
    );
    scene.footnote(&mut area, &note);
    let (low, high) = colour_limits(&cells);
    key(
        scene,
        &mut area,
        &plot.value_label,
        [format!("≤ {}", number(low)), format!("≥ {}", number(high))],
        diverging,
    );
    let strips: Vec<Vec<RGBAColor>> = plot
        .strips
        .iter()
        .map(|strip| keyed_colours(scene, &mut area, strip))
        .collect();

    let row_names = if rows <= MOST_NAMES {
        plot.row_names.as_slice()
    } else {
        &[]
    };
    let widest = NAME
        .widest(row_names)
        .max(LABEL.widest(plot.strips.iter().map(strip_name)));
    let name_room = widest.min(area.width() * 0.3);
    let strips_top = area.top + tree_room(&plot.column_tree);
    let map = Area::new(
        (
            area.left + tree_room(&plot.row_tree),
            area.right - name_room - 6.0,
        ),
        (
            strips_top + STRIP * strips.len() as f64 + 2.0,
            area.bottom - 2.0,
        ),
    );
    dendrogram(scene, &plot.column_tree, |leaf, rise| {
        (
            map.x((leaf + 0.5) / subjects as f64),
            strips_top - 2.0 - rise,
        )
    });
    dendrogram(scene, &plot.row_tree, |leaf, rise| {
        (
            map.left - 2.0 - rise,
            map.y(1.0 - (leaf + 0.5) / rows as f64),
        )
    });

    for (index, (strip, colours)) in plot.strips.iter().zip(&strips).enumerate() {
        let top = strips_top + STRIP * index as f64;
        let band = Area {
            top,
            bottom: top + STRIP - 2.0,
            ..map
        };
        let shown = colours.len().min(MOST_COLUMNS);
        for k in 0..shown {
            scene.tile(
                band.cell((0, 1), (k, shown)),
                band,
                colours[k * colours.len() / shown],
            );
        }
        scene.text(
            strip_name(strip),
            LABEL,
            (map.right + 6.0, band.centre().1),
            HPos::Left,
            name_room,
        );
    }
    for (row, values) in cells.iter().enumerate() {
        for (column, value) in values.iter().enumerate() {
            let cell = map.cell((row, cells.len()), (column, values.len()));
            scene.tile(cell, map, diverging((value - low) / (high - low)));
        }
    }
    for (row, name) in row_names.iter().enumerate() {
        let y = map.cell((row, rows), (0, 1)).centre().1;
        scene.text(name, NAME, (map.right + 6.0, y), HPos::Left, name_room);
    }
}

fn averaged(values: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let rows = values.len().min(MOST_ROWS);
    let columns = values[0].len().min(MOST_COLUMNS).min(MOST_CELLS / rows);
    let part = |k: usize, parts: usize, all: usize| k * all / parts..(k + 1) * all / parts;
    let cell = |row: usize, column: usize| {
        let block = &values[part(row, rows, values.len())];
        let means = block
            .iter()
            .map(|row| mean(&row[part(column, columns, row.len())]));
        means.sum::<f64>() / block.len() as f64
    };
    (0..rows)
        .map(|row| (0..columns).map(|column| cell(row, column)).collect())
        .collect()
}

/// Leaves out the extremes, which would wash out the rest. Values of both signs are white at 0.
fn colour_limits(cells: &[Vec<f64>]) -> (f64, f64) {
    let finite: Vec<f64> = cells
        .iter()
        .flatten()
        .copied()
        .filter(|value| value.is_finite())
        .collect();
    let Some(extremes) = extent(finite.iter().copied()) else {
        return (-1.0, 1.0);
    };
    let finite = sorted(&finite);
    let central = (quantile(&finite, 0.01), quantile(&finite, 0.99));
    let (low, high) = if central.0 < central.1 {
        central
    } else {
        extremes
    };
    if low < 0.0 && high > 0.0 {
        (low.min(-high), high.max(-low))
    } else {
        (low, high)
    }
}

fn key(
    scene: &mut Scene,
    area: &mut Area,
    name: &str,
    ends: [String; 2],
    shade: fn(f64) -> RGBAColor,
) {
    scene.colour_key(
        Area {
            bottom: area.top + LINE,
            ..*area
        },
        name,
        ends,
        shade,
    );
    area.top += KEY;
}

/// Draws a strip's key, and returns each subject's colour.
fn keyed_colours(scene: &mut Scene, area: &mut Area, strip: &OutcomeStrip) -> Vec<RGBAColor> {
    match strip {
        OutcomeStrip::Classes { levels, codes, .. } => {
            let shade = |code: usize| match (levels.len(), code) {
                (2, 0) => colour(Ink::Cases),
                (2, _) => colour(Ink::Controls),
                _ => colour(Ink::Series(code)),
            };
            scene.legend(area, &names(levels), |scene, level, centre| {
                scene.swatch(centre, shade(level));
            });
            codes.iter().map(|&code| shade(code)).collect()
        }
        OutcomeStrip::Continuous { name, values } => {
            let (low, high) = extent(values.iter().copied()).unwrap_or((0.0, 1.0));
            key(scene, area, name, [low, high].map(number), sequential);
            values
                .iter()
                .map(|value| sequential((value - low) / (high - low)))
                .collect()
        }
    }
}

/// Draws the highest branches. `place` takes a position along the leaves and a rise in pixels.
fn dendrogram(scene: &mut Scene, tree: &[Branch], place: impl Fn(f64, f64) -> Point) {
    let mut branches = tree.to_vec();
    sort_by_number(&mut branches, |branch| -branch.height);
    branches.truncate(MOST_BRANCHES);
    let (Some(root), Some(lowest)) = (branches.first(), branches.last()) else {
        return;
    };
    let rise = |height: f64| {
        if height >= lowest.height && root.height > 0.0 {
            height / root.height * (TREE - 6.0)
        } else {
            0.0
        }
    };
    for &Branch {
        children: [a, b],
        height,
    } in &branches
    {
        let corners = [a, (a.0, height), (b.0, height), b];
        scene.line(
            &corners.map(|(leaf, height)| place(leaf, rise(height))),
            0.9,
            AXIS,
        );
    }
}
