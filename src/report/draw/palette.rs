//! Colours that colour-blind readers can tell apart (Okabe and Ito), and shapes that back them.

use plotters::style::RGBAColor;

use crate::report::plot::Ink;

const fn rgb(hex: u32) -> RGBAColor {
    RGBAColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8, 1.0)
}

pub const PAPER: RGBAColor = rgb(0xFFFFFF);
pub const TEXT: RGBAColor = rgb(0x24292F);
pub const SOFT_TEXT: RGBAColor = rgb(0x57606A);
pub const AXIS: RGBAColor = rgb(0x6E7781);
pub const RULE: RGBAColor = rgb(0xE8EBEE);
const BLUE: RGBAColor = rgb(0x0072B2);
const VERMILION: RGBAColor = rgb(0xD55E00);
const SLATE: RGBAColor = rgb(0x2F4058);
const GREY: RGBAColor = rgb(0x98A1AB);
/// The groups' own colours come last.
const SERIES: [RGBAColor; 8] = [
    rgb(0x009E73),
    rgb(0xCC79A7),
    rgb(0xE69F00),
    rgb(0x56B4E9),
    rgb(0x000000),
    rgb(0xF0E442),
    BLUE,
    VERMILION,
];

#[derive(Clone, Copy)]
pub enum Marker {
    Disc,
    /// Corners that enclose about the area of a disc of radius 1.
    Polygon(&'static [(f64, f64)]),
}

const TRIANGLE: Marker = Marker::Polygon(&[(0.0, -1.4), (1.3, 0.9), (-1.3, 0.9)]);
const MARKERS: [Marker; 5] = [
    Marker::Disc,
    Marker::Polygon(&[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)]),
    TRIANGLE,
    Marker::Polygon(&[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)]),
    Marker::Polygon(&[(0.0, 1.4), (1.3, -0.9), (-1.3, -0.9)]),
];

pub fn colour(ink: Ink) -> RGBAColor {
    match ink {
        Ink::Cases => VERMILION,
        Ink::Controls => BLUE,
        Ink::Main => SLATE,
        Ink::Muted => GREY,
        // Past the palette, the same hues come round paler.
        Ink::Series(n) => blend(
            PAPER,
            SERIES[n % SERIES.len()],
            1.0 / (1 + n / SERIES.len()) as f64,
        ),
    }
}

pub fn marker(ink: Ink) -> Marker {
    match ink {
        Ink::Cases => TRIANGLE,
        Ink::Series(n) => MARKERS[(n + 1) % MARKERS.len()],
        Ink::Controls | Ink::Main | Ink::Muted => Marker::Disc,
    }
}

/// From nearly white at 0 to slate at 1.
pub fn sequential(share: f64) -> RGBAColor {
    blend(rgb(0xF1F4F8), SLATE, share)
}

/// Blue at 0, white at one half and orange at 1.
pub fn diverging(share: f64) -> RGBAColor {
    blend(
        PAPER,
        if share < 0.5 { BLUE } else { VERMILION },
        (2.0 * share - 1.0).abs(),
    )
}

fn blend(from: RGBAColor, to: RGBAColor, share: f64) -> RGBAColor {
    let share = if share.is_nan() {
        0.0
    } else {
        share.clamp(0.0, 1.0)
    };
    let mix =
        |from: u8, to: u8| (f64::from(from) * (1.0 - share) + f64::from(to) * share).round() as u8;
    RGBAColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2), 1.0)
}
