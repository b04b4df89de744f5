//! Bars over bins. Several series show through one another.

use plotters::style::Color;

use super::frame::Frame;
use super::lettering::LINE;
use super::palette::colour;
use super::scale::Scale;
use super::scene::{Area, Point, Scene};
use crate::report::plot::{Axis, Bars, Histogram};

const OPACITY: f64 = 0.35;

pub fn lay_out(scene: &mut Scene, mut area: Area, plot: &Histogram) {
    let named: Vec<(usize, &Bars)> = plot
        .series
        .iter()
        .enumerate()
        .filter(|(_, bars)| !bars.name.is_empty())
        .collect();
    let names: Vec<&str> = named.iter().map(|(_, bars)| bars.name.as_str()).collect();
    scene.legend(&mut area, &names, |scene, entry, centre| {
        let (index, bars) = named[entry];
        let Area {
            left,
            top,
            right,
            bottom,
        } = scene.swatch(centre, colour(bars.ink).mix(OPACITY));
        skyline(
            scene,
            index,
            bars,
            &[(left, bottom), (left, top), (right, top), (right, bottom)],
        );
    });
    if plot.x_mark.is_some() {
        area.top += LINE;
    }

    let xs: Vec<f64> = plot
        .edges
        .iter()
        .copied()
        .chain(plot.x_mark.iter().map(|mark| mark.at))
        .collect();
    let heights: Vec<f64> = plot
        .series
        .iter()
        .flat_map(|bars| bars.heights.clone())
        .collect();
    let tallest = heights.iter().copied().fold(0.0, f64::max);
    let y_axis = Axis::spanning("", 0.0, if tallest > 0.0 { tallest * 1.05 } else { 1.0 });
    let (x, y) = (Scale::new(&plot.x, &xs), Scale::new(&y_axis, &heights));
    let frame = Frame::draw(scene, area, (x, &plot.x.label), (y, &plot.y_label), false);

    for (index, bars) in plot.series.iter().enumerate() {
        let floor = frame.area.bottom;
        let mut top_edge: Vec<Point> = Vec::new();
        for (&[from, to], &height) in plot.edges.array_windows().zip(&bars.heights) {
            let ((left, top), (right, _)) = (frame.at((from, height)), frame.at((to, height)));
            scene.fill(
                Area::new((left, right), (top, floor)),
                colour(bars.ink).mix(OPACITY),
            );
            top_edge.extend([(left, top), (right, top)]);
        }
        for hill in top_edge
            .split(|point| point.1 == floor)
            .filter(|hill| !hill.is_empty())
        {
            let feet = [hill[0], hill[hill.len() - 1]].map(|(x, _)| [(x, floor)]);
            skyline(scene, index, bars, &[&feet[0], hill, &feet[1]].concat());
        }
    }
    if let Some(mark) = &plot.x_mark {
        frame.mark(scene, mark);
    }
}

/// Every other series is dashed, for greyscale.
fn skyline(scene: &mut Scene, index: usize, bars: &Bars, points: &[Point]) {
    let draw = if index.is_multiple_of(2) {
        Scene::line
    } else {
        Scene::dashed
    };
    draw(scene, points, 1.4, colour(bars.ink));
}
