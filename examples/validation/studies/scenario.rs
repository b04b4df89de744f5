//! Simulated studies whose confounders drive both the outcome and the features.

use cohortdiff::simulate::{numbered, to_csv};
use cohortdiff::stats::distributions::normal_cdf;
use cohortdiff::stats::outcome::{Outcome, indicators};
use cohortdiff::stats::random::{Rng, below, normal, uniform};
use cohortdiff::stats::survival::Fate;
use cohortdiff::study::{Event, Filter, Key, Stated};
use ndarray::{Array2, Axis, concatenate};

const FEATURES: usize = 12;
/// The features that go with the outcome, when any do.
const SHIFTED: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Plan {
    Groups(usize),
    Number,
    /// Patients drop out sooner with the first confounder, or else with the last feature.
    Survival {
        by_feature: bool,
    },
    /// Each patient is in both groups.
    Pairs,
    /// The first group starts so many standard deviations higher in every feature.
    Trial {
        ahead: f64,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    None,
    Linear,
    /// The first group's confounder is so many times as spread, and the features follow its square.
    Curved {
        wider: f64,
        by: f64,
    },
    Spread,
    SkewedAndBinary,
    /// The later features are sums and near copies of the first; the first group lacks 40% of its
    /// cells, and the others 5%.
    Derived,
}

#[derive(Clone, Copy)]
pub struct Scenario {
    pub name: &'static str,
    pub plan: Plan,
    /// How many numbers confound, each `apart` standard deviations between the extreme groups.
    pub numbers: usize,
    pub apart: f64,
    pub link: Link,
    /// Whether a site and a sex confound too, and if so whether all is given as `--strata`.
    pub as_strata: Option<bool>,
}

/// A file and what its user would say of it, with the numbers behind it.
pub struct Sample {
    pub text: String,
    pub stated: Stated,
    pub outcome: Outcome,
    pub matrix: Array2<f64>,
    pub confounders: Vec<Vec<f64>>,
    pub baseline: Option<Array2<f64>>,
}

type Labels = Vec<(&'static str, Vec<String>)>;

fn texts<T>(values: &[T], text: impl Fn(&T) -> String) -> Vec<String> {
    values.iter().map(text).collect()
}

/// Features with a correlation of 0.3.
fn noise(rng: &mut Rng, rows: usize) -> Array2<f64> {
    let shared = Vec::from_iter((0..rows).map(|_| 0.55 * normal(rng)));
    Array2::from_shape_fn((FEATURES, rows), |(_, at)| shared[at] + 0.835 * normal(rng))
}

impl Scenario {
    /// The first features are `shift` higher in the first group, or for two standard deviations of
    /// what drives another outcome.
    pub fn sample(&self, rng: &mut Rng, patients: usize, shift: f64) -> Sample {
        let rows = patients * (1 + usize::from(self.plan == Plan::Pairs));
        let codes = Vec::from_iter((0..rows).map(|row| match self.plan {
            Plan::Groups(2) => usize::from(row % 5 >= 2),
            Plan::Groups(groups) => row % groups,
            _ => row % 2,
        }));
        // Drawn first, so that the rows of one stream have the same noise.
        let mut noise = noise(rng, rows);
        let has_groups = !matches!(self.plan, Plan::Number | Plan::Survival { .. });
        let own = |&code: &usize| {
            if has_groups {
                f64::from(code == 0)
            } else {
                normal(rng) / 2.0
            }
        };
        let signal = Vec::from_iter(codes.iter().map(own));
        noise
            .axis_iter_mut(Axis(0))
            .take(SHIFTED)
            .for_each(|mut feature| feature.scaled_add(shift, &ndarray::aview1(&signal)));

        let (mut labels, confounders, drive) = self.confounders(rng, &codes);
        let mut stated = Stated::default();
        let list = if self.as_strata == Some(true) {
            &mut stated.strata
        } else {
            &mut stated.adjust
        };
        list.extend(labels.iter().map(|(name, _)| name.to_string()));
        let mut matrix = self.features(rng, &noise, &drive, &codes);

        let latent = |at: usize| 2.0 * signal[at] + self.apart * drive[at];
        let outcome = match self.plan {
            Plan::Number => Outcome::Number((0..rows).map(latent).collect()),
            Plan::Survival { by_feature } => {
                let fate = |at: usize| {
                    let leaving = if by_feature {
                        matrix[(FEATURES - 1, at)]
                    } else {
                        confounders.first().map_or(0.0, |own| own[at])
                    };
                    // A higher signal brings the event sooner.
                    let quantile = normal_cdf(2.0 * signal[at]);
                    let time = -libm::log(quantile) / libm::exp(self.apart * drive[at]);
                    let end = -2.0 * libm::log(1.0 - uniform(rng)) / libm::exp(0.7 * leaving);
                    Fate {
                        time: time.min(end),
                        is_event: time < end,
                    }
                };
                Outcome::Survival((0..rows).map(fate).collect())
            }
            _ => Outcome::Classes(codes.clone()),
        };
        labels.push((
            "y",
            match &outcome {
                Outcome::Classes(codes) => {
                    texts(codes, |&code| ["case", "control", "other"][code].into())
                }
                Outcome::Number(values) => texts(values, |value| format!("{value:.3}")),
                Outcome::Survival(fates) => {
                    texts(fates, |fate| format!("{:.0}", 365.0 * fate.time))
                }
            },
        ));
        if let Outcome::Survival(fates) = &outcome {
            labels.push((
                "event",
                texts(fates, |fate| u8::from(fate.is_event).to_string()),
            ));
            stated.event = Some(Event {
                column: "event".into(),
                level: None,
            });
        }

        let mut baseline = None;
        if self.plan == Plan::Pairs {
            matrix += &(2.0 * self::noise(rng, patients))
                .select(Axis(1), &Vec::from_iter((0..rows).map(|row| row / 2)));
            labels.push((
                "patient",
                (0..rows).map(|row| format!("P{}", row / 2)).collect(),
            ));
            stated.patient = Some(Key::of("patient"));
        } else if let Plan::Trial { ahead } = self.plan {
            let start = self::noise(rng, rows) + ahead * &ndarray::aview1(&signal);
            matrix += &start;
            baseline = Some(start);
            labels.push(("patient", numbered("P", rows)));
            labels
                .iter_mut()
                .for_each(|(_, cells)| cells.extend(cells.clone()));
            labels.push((
                "week",
                (0..2 * rows)
                    .map(|row| (row / rows * 4).to_string())
                    .collect(),
            ));
            stated.baseline = Some(Filter {
                column: "week".into(),
                value: "0".into(),
            });
        }
        let visits = Vec::from_iter(baseline.iter().chain([&matrix]).map(|own| own.view()));
        Sample {
            text: to_csv(
                &labels,
                &numbered("x", FEATURES),
                &concatenate(Axis(1), &visits).unwrap(),
            ),
            stated,
            outcome,
            matrix,
            confounders,
            baseline,
        }
    }

    /// Their columns, their terms in a regression, and what they add to each patient's features.
    fn confounders(&self, rng: &mut Rng, codes: &[usize]) -> (Labels, Vec<Vec<f64>>, Vec<f64>) {
        let (mut labels, mut terms, mut drive) =
            (Labels::new(), Vec::new(), vec![0.0; codes.len()]);
        // From 1 in the first group to 0 in the last. Other outcomes follow the drive instead.
        let lean = |code: usize| match self.plan {
            Plan::Groups(groups) => 1.0 - code as f64 / (groups - 1) as f64,
            _ => 0.0,
        };
        for name in &["age", "bmi", "sbp", "pulse", "height"][..self.numbers] {
            let (wider, curve) = match self.link {
                Link::Curved { wider, by } => (wider, by),
                _ => (1.0, 0.0),
            };
            let number = |&code: &usize| {
                (1.0 + (wider - 1.0) * lean(code)) * normal(rng) + self.apart * lean(code)
            };
            let values = Vec::from_iter(codes.iter().map(number));
            drive
                .iter_mut()
                .zip(&values)
                .for_each(|(drive, value)| *drive += value + curve * value * value);
            labels.push((
                name,
                texts(&values, |own| format!("{:.1}", 60.0 + 10.0 * own)),
            ));
            terms.push(values);
        }
        for (name, levels) in self
            .as_strata
            .iter()
            .flat_map(|_| [("site", 4), ("sex", 2)])
        {
            // The first group takes the higher of two draws.
            let level = |&code: &usize| {
                below(rng, levels).max(below(rng, levels) * usize::from(lean(code) == 1.0))
            };
            let own = Vec::from_iter(codes.iter().map(level));
            drive
                .iter_mut()
                .zip(&own)
                .for_each(|(drive, &level)| *drive += 0.7 * (level as f64 - 1.0));
            labels.push((
                name,
                texts(&own, |&level| ["A", "B", "C", "D"][level].into()),
            ));
            terms.extend(indicators(&own));
        }
        (labels, terms, drive)
    }

    fn features(
        &self,
        rng: &mut Rng,
        noise: &Array2<f64>,
        drive: &[f64],
        codes: &[usize],
    ) -> Array2<f64> {
        let linear = |feature: usize, at: usize| noise[(feature, at)] + 0.5 * drive[at];
        Array2::from_shape_fn(noise.dim(), |(feature, at)| match self.link {
            Link::None => noise[(feature, at)],
            Link::Spread => noise[(feature, at)] * libm::exp(0.3 * drive[at]),
            Link::SkewedAndBinary if feature % 2 == 0 => libm::exp(linear(feature, at)),
            Link::SkewedAndBinary => f64::from(linear(feature, at) > 1.0),
            Link::Derived if uniform(rng) < if codes[at] == 0 { 0.4 } else { 0.05 } => f64::NAN,
            Link::Derived if feature >= 9 => linear(feature - 6, at) + 0.1 * normal(rng),
            Link::Derived if feature >= 6 => {
                (feature - 6..=feature - 4).map(|own| linear(own, at)).sum()
            }
            Link::Linear | Link::Curved { .. } | Link::Derived => linear(feature, at),
        })
    }
}
