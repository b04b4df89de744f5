//! A simulated cohort of fallers and non-fallers, as the raw files that a laboratory would have.

use std::f64::consts::TAU;
use std::fmt::Write;

use super::{group_names, numbered};
use crate::stats::random::{Rng, normal, shuffle, stream, uniform};

pub const NAME: &str = "simulated-recordings";

/// The body's slow drift and its quicker corrections: frequency in Hz, and spread in cm.
const MODES: [(f64, f64); 2] = [(0.09, 0.38), (0.55, 0.14)];
const DAMPING: f64 = 0.55;
/// Sideways and front-back sway, as multiples of [`MODES`].
const USUAL: [f64; 2] = [0.65, 1.0];
const FALLERS: [f64; 2] = [1.1, 1.4];
const EYES_CLOSED: [f64; 2] = [1.1, 1.3];
/// The standard deviation of the logarithm of a person's own multiple.
const BETWEEN_PEOPLE: f64 = 0.2;

#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::Args))]
pub struct Cohort {
    /// Two in five are fallers. Each stands with eyes open and with eyes closed
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N", default_value_t = Self::EXAMPLE.people, value_parser = clap::value_parser!(u16).range(1..=500)))]
    pub people: u16,
    /// Trials in each condition
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N", default_value_t = Self::EXAMPLE.trials, value_parser = clap::value_parser!(u16).range(1..=5)))]
    pub trials: u16,
    /// The length of a trial
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N", default_value_t = Self::EXAMPLE.seconds, value_parser = clap::value_parser!(u16).range(1..=600)))]
    pub seconds: u16,
    /// Forces, moments and positions at 100 Hz, in place of a Wii board's irregular positions
    #[cfg_attr(not(target_arch = "wasm32"), arg(long))]
    pub force_plate: bool,
}

impl Cohort {
    pub const EXAMPLE: Self = Self {
        people: 50,
        trials: 2,
        seconds: 25,
        force_plate: false,
    };

    /// Each file's name and text: the subject table, then the recordings.
    pub fn files(self, seed: u32) -> impl Iterator<Item = (String, String)> {
        let mut rng = stream(seed, "sway people", 0);
        let people = numbered("P", self.people.into());
        let mut is_faller: Vec<bool> = (0..people.len()).map(|person| person % 5 < 2).collect();
        shuffle(&mut rng, &mut is_faller);
        let groups = group_names(&is_faller, ["Fallers", "Non-fallers"]);
        let (mut table, mut recordings) = ("Subject,Group,Age\n".to_owned(), Vec::new());
        for ((person, group), is_faller) in people.iter().zip(groups).zip(is_faller) {
            table += &format!("{person},{group},{:.0}\n", 74.0 + 6.0 * normal(&mut rng));
            let own = [0, 1].map(|axis| {
                let group = if is_faller { FALLERS[axis] } else { 1.0 };
                USUAL[axis] * group * libm::exp(BETWEEN_PEOPLE * normal(&mut rng))
            });
            for (eyes, factors) in [("open", [1.0; 2]), ("closed", EYES_CLOSED)] {
                let sizes = [0, 1].map(|axis| own[axis] * factors[axis]);
                let trial = |trial| (format!("{person}_eyes-{eyes}_trial{trial}.csv"), sizes);
                recordings.extend((1..=self.trials).map(trial));
            }
        }
        let recordings = recordings
            .into_iter()
            .zip(0..)
            .map(move |((name, sizes), index)| {
                (
                    name,
                    self.recording(&mut stream(seed, "sway trial", index), sizes),
                )
            });
        [("subjects.csv".into(), table)]
            .into_iter()
            .chain(recordings)
    }

    fn recording(self, rng: &mut Rng, sizes: [f64; 2]) -> String {
        let (header, noise) = match self.force_plate {
            true => (
                "Time (s),Fx (N),Fy (N),Fz (N),Mx (Nm),My (Nm),Mz (Nm),COP ML (cm),COP AP (cm)\n",
                0.003,
            ),
            false => ("Time (s),ML (cm),AP (cm)\n", 0.01),
        };
        let mut modes = sizes.map(|_| MODES.map(|(hertz, _)| Mode::new(rng, hertz)));
        let stance = [normal(rng), normal(rng) - 2.0];
        let (mut text, mut milliseconds) = (header.to_owned(), 0);
        while milliseconds <= 1000 * u32::from(self.seconds) {
            let step = if self.force_plate {
                10
            } else {
                5 + (uniform(rng) * 25.0) as u32
            };
            let [x, y] = [0, 1].map(|axis| {
                let parts = modes[axis].iter_mut().zip(MODES);
                let sway: f64 = parts
                    .map(|(mode, (_, spread))| spread * mode.advance(rng, f64::from(step) / 1e3))
                    .sum();
                stance[axis] + sizes[axis] * sway + noise * jolt(rng)
            });
            let time = f64::from(milliseconds) / 1e3;
            let written = if self.force_plate {
                let [fx, fy, fz, mz] = [0.0, 0.0, 700.0, 0.0].map(|level| level + jolt(rng));
                let (mx, my) = (y * fz / 100.0, -x * fz / 100.0);
                writeln!(
                    text,
                    "{time:.3},{fx:.6},{fy:.6},{fz:.6},{mx:.6},{my:.6},{mz:.6},{x:.6},{y:.6}"
                )
            } else {
                writeln!(text, "{time:.3},{x:.3},{y:.3}")
            };
            written.expect("a String takes any text");
            milliseconds += step;
        }
        text
    }
}

/// Noise of variance 1. Thousands are summed, so it need not be normal.
fn jolt(rng: &mut Rng) -> f64 {
    (uniform(rng) - 0.5) * 12_f64.sqrt()
}

/// A damped oscillator driven by noise, whose position has variance 1.
struct Mode {
    angular_frequency: f64,
    position: f64,
    /// In units of the angular frequency.
    velocity: f64,
}

impl Mode {
    fn new(rng: &mut Rng, hertz: f64) -> Self {
        Self {
            angular_frequency: TAU * hertz,
            position: normal(rng),
            velocity: normal(rng),
        }
    }

    fn advance(&mut self, rng: &mut Rng, seconds: f64) -> f64 {
        let angle = self.angular_frequency * seconds;
        let pull = self.position + 2.0 * DAMPING * self.velocity;
        self.velocity += (4.0 * DAMPING * angle).sqrt() * jolt(rng) - pull * angle;
        self.position += self.velocity * angle;
        self.position
    }
}
