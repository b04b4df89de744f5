//! Kaplan-Meier curves over a table of the numbers at risk.

use plotters::style::text_anchor::HPos;

use super::frame::{Frame, SAMPLE};
use super::lettering::{LABEL, LINE, SMALL};
use super::palette::{colour, marker};
use super::scale::Scale;
use super::scene::{Area, Point, Scene};
use crate::phrases::count;
use crate::report::plot::{Axis, Survival, SurvivalCurve};

pub fn height(plot: &Survival) -> f64 {
    330.0 + LINE * (plot.curves.len() + 1) as f64
}

/// A line with its curve's marker, so that greyscale works.
fn sample(scene: &mut Scene, curve: &SurvivalCurve, (x, y): Point) {
    scene.line(
        &[(x - SAMPLE / 2.0, y), (x + SAMPLE / 2.0, y)],
        2.0,
        colour(curve.ink),
    );
    scene.marker(marker(curve.ink), (x, y), 2.8, colour(curve.ink));
}

pub fn lay_out(scene: &mut Scene, mut area: Area, plot: &Survival) {
    let names = Vec::from_iter(plot.curves.iter().map(|curve| curve.name.as_str()));
    scene.legend(&mut area, &names, |scene, entry, at| {
        sample(scene, &plot.curves[entry], at)
    });
    area.bottom -= LINE * (plot.curves.len() + 1) as f64;
    let last = plot
        .curves
        .iter()
        .filter_map(|curve| curve.steps.last())
        .fold(0.0, |most: f64, step| most.max(step.time));
    let [x, y] = [1.02 * last, 1.0].map(|end| Scale::new(&Axis::spanning("", 0.0, end), &[0.5]));
    let frame = Frame::draw(
        scene,
        area,
        (x, &plot.x_label),
        (y, "Share without the event"),
        false,
    );

    let line_at = |line: usize| area.bottom + LINE * (line as f64 + 0.5);
    scene.text(
        "Number at risk",
        LABEL,
        (area.left, line_at(0)),
        HPos::Left,
        area.width(),
    );
    for (index, curve) in plot.curves.iter().enumerate() {
        draw(scene, &frame, curve);
        let y = line_at(index + 1);
        sample(scene, curve, (area.left + SAMPLE / 2.0, y));
        for tick in frame.x_ticks() {
            let next = curve.steps.iter().find(|step| step.time >= tick.value);
            let at_risk = count(next.map_or(0, |step| step.at_risk));
            scene.text(
                &at_risk,
                SMALL,
                (frame.area.x(tick.share), y),
                HPos::Center,
                f64::INFINITY,
            );
        }
    }
}

fn draw(scene: &mut Scene, frame: &Frame, curve: &SurvivalCurve) {
    let is_hidden = |a: &mut Point, b: &mut Point| (a.0 - b.0).abs() + (a.1 - b.1).abs() < 0.4;
    let (mut path, mut censored, mut before) = (vec![frame.at((0.0, 1.0))], Vec::new(), 1.0);
    for step in &curve.steps {
        let after = frame.at((step.time, step.survival));
        path.extend([frame.at((step.time, before)), after]);
        censored.extend((step.censored > 0).then_some(after));
        before = step.survival;
    }
    path.dedup_by(is_hidden);
    censored.dedup_by(is_hidden);
    scene.line(&path, 2.0, colour(curve.ink));
    for centre in censored {
        scene.marker(marker(curve.ink), centre, 2.8, colour(curve.ink));
    }
}
