//! A shaded table, with its values written in where they fit and a colour key where they do not.

use plotters::style::text_anchor::HPos;

use super::frame::{OVERHANG, TICK_ROOM};
use super::lettering::{Font, LABEL, LINE, SMALL, TITLE};
use super::palette::{PAPER, RULE, TEXT, colour, sequential};
use super::scale::extent;
use super::scene::{Area, Scene};
use crate::report::format::number;
use crate::report::plot::{Grid, Ink};

pub fn height(plot: &Grid) -> f64 {
    (70.0 + 44.0 * plot.rows.len() as f64).clamp(200.0, 400.0)
}

pub fn lay_out(scene: &mut Scene, whole: Area, plot: &Grid) {
    let (rows, columns) = (plot.rows.len(), plot.columns.len());
    let tried = || plot.values.iter().flatten().flatten().copied();
    let (low, high) = extent(tried()).unwrap_or((0.0, 1.0));
    let mut area = whole;
    let x_title = TITLE.lines(&plot.x_label, area.width() * 0.7);
    area.bottom -= TICK_ROOM + LINE * x_title.len() as f64;
    area.right -= OVERHANG;
    let y_title = TITLE.lines(&plot.y_label, area.height());
    let name_room = SMALL.widest(&plot.rows).min(area.width() / 5.0);
    area.left += LINE * y_title.len() as f64 + name_room + 12.0;
    let cell_width = area.width() / columns as f64;
    let has_numbers =
        LABEL.widest(tried().map(number)) + 6.0 < cell_width && area.height() / rows as f64 > LINE;
    if !has_numbers {
        area.top += LINE + 6.0;
        let line = Area::new((area.left, area.right), (whole.top, whole.top + LINE));
        scene.colour_key(line, "", [low, high].map(number), sequential);
    }
    scene.title_below(&x_title, area, area.width());
    scene.title_beside(&y_title, area, name_room + 8.0, area.height());

    let column_room = (SMALL.widest(&plot.columns) + 8.0).min(2.0 * OVERHANG + cell_width);
    let stride = ((column_room / cell_width).ceil() as usize).clamp(1, columns.max(1));
    for (column, name) in plot.columns.iter().enumerate().step_by(stride) {
        let x = area.cell((0, 1), (column, columns)).centre().0;
        scene.text(
            name,
            SMALL,
            (x, area.bottom + 12.0),
            HPos::Center,
            column_room - 6.0,
        );
    }
    let stride = ((LINE * rows as f64 / area.height()).ceil() as usize).max(1);
    for (row, name) in plot.rows.iter().enumerate().step_by(stride) {
        let y = area.cell((row, rows), (0, 1)).centre().1;
        scene.text(name, SMALL, (area.left - 7.0, y), HPos::Right, name_room);
    }

    for (row, values) in plot.values.iter().enumerate() {
        for (column, value) in values.iter().enumerate() {
            let Some(value) = *value else { continue };
            let cell = area.cell((row, rows), (column, columns));
            let share = (value - low) / (high - low);
            scene.fill(cell, sequential(share));
            if has_numbers {
                scene.outline(cell, 2.0, PAPER);
                let font = Font {
                    colour: if share > 0.6 { PAPER } else { TEXT },
                    ..LABEL
                };
                scene.text(
                    &number(value),
                    font,
                    cell.centre(),
                    HPos::Center,
                    cell_width,
                );
            }
        }
    }
    scene.outline(area, 1.0, RULE);
    if plot.best.0 < rows && plot.best.1 < columns {
        let best = area.cell((plot.best.0, rows), (plot.best.1, columns));
        scene.outline(best, 2.6, colour(Ink::Series(2)));
    }
}
