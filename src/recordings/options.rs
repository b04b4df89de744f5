//! What the user can say about the recordings' columns, units and axes.

use serde::{Deserialize, Serialize};

/// The default decides everything from each file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    /// With `columns`, overrules the layout that would be recognised.
    pub signal: Option<Signal>,
    /// Names, or numbers from 1, in the order of [`Signal::parts`].
    pub columns: Vec<String>,
    pub time: Option<String>,
    /// Samples a second, for files that have no times.
    pub rate: Option<f64>,
    pub time_unit: Option<TimeUnit>,
    /// Of positions, or of the lever in a moment.
    pub length_unit: Option<LengthUnit>,
    /// The standing surface's z, seen from the origin of a plate's moments, in centimetres.
    pub surface_z: f64,
    pub swap_axes: bool,
    /// Sideways, then front-back, after any swap.
    pub reverse: [bool; 2],
}

/// What the centre of pressure is taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Signal {
    Position,
    LoadCells,
    Forces,
}

impl Signal {
    pub const ALL: [Self; 3] = [Self::Position, Self::LoadCells, Self::Forces];

    pub fn name(self) -> &'static str {
        match self {
            Self::Position => "Centre of pressure",
            Self::LoadCells => "Wii board load cells",
            Self::Forces => "Forces and moments",
        }
    }

    /// The columns that it needs.
    pub fn parts(self) -> &'static [&'static str] {
        match self {
            Self::Position => &["Sideways", "Front-back"],
            Self::LoadCells => &["Front left", "Front right", "Back left", "Back right"],
            Self::Forces => &["Fz", "Mx", "My"],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum TimeUnit {
    S,
    Ms,
    Us,
    Ns,
    Min,
}

impl TimeUnit {
    pub const ALL: [Self; 5] = [Self::S, Self::Ms, Self::Us, Self::Ns, Self::Min];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::S => "s",
            Self::Ms => "ms",
            Self::Us => "µs",
            Self::Ns => "ns",
            Self::Min => "min",
        }
    }

    pub(super) fn per_second(self) -> f64 {
        match self {
            Self::S => 1.0,
            Self::Ms => 1e3,
            Self::Us => 1e6,
            Self::Ns => 1e9,
            Self::Min => 1.0 / 60.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum LengthUnit {
    Mm,
    Cm,
    M,
    In,
}

impl LengthUnit {
    pub const ALL: [Self; 4] = [Self::Mm, Self::Cm, Self::M, Self::In];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Mm => "mm",
            Self::Cm => "cm",
            Self::M => "m",
            Self::In => "in",
        }
    }

    pub(super) fn centimetres(self) -> f64 {
        match self {
            Self::Mm => 0.1,
            Self::Cm => 1.0,
            Self::M => 100.0,
            Self::In => 2.54,
        }
    }
}
