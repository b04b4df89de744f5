//! The built-in example tables.

use ndarray::Axis;
use serde::{Deserialize, Serialize};

use super::groups::{Cohort, Difference, PAPER_SIZE, cohort};
use super::{covariates, group_names, numbered, to_csv};
use crate::stats::random::{shuffle, stream};
use crate::stats::summary::{mean, split};

/// Each measurement's median, and the standard deviation of its logarithm.
const MEASUREMENTS: [(&str, f64, f64); PAPER_SIZE.features] = [
    ("Sway area (cm²)", 4.2, 0.30),
    ("Forward sway speed (cm/s)", 1.1, 0.22),
    ("Forward sway range (cm)", 2.9, 0.20),
    ("Stride time variability (%)", 3.1, 0.25),
    ("Reaction time (ms)", 410.0, 0.12),
    ("Sideways sway speed (cm/s)", 0.7, 0.25),
    ("Sideways sway range (cm)", 1.9, 0.25),
    ("Sway frequency (Hz)", 0.9, 0.20),
    ("Stride time (s)", 1.15, 0.08),
    ("Step width (cm)", 10.5, 0.20),
    ("Double support (%)", 27.0, 0.12),
    ("Timed up and go (s)", 12.5, 0.20),
    ("Five chair rises (s)", 14.0, 0.20),
    ("Turn duration (s)", 2.8, 0.20),
    ("Trail making A (s)", 48.0, 0.28),
    ("Systolic pressure (mmHg)", 134.0, 0.10),
    ("Body mass index", 25.5, 0.13),
];

/// In [`Example::Fallers`], the first so many measurements differ between the groups.
pub const PLANTED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Example {
    /// 123 patients and 17 measurements, five of which are a little higher and more varied among the fallers
    Fallers,
    /// The same cohort, with no difference between the groups
    NoDifference,
    /// 60 patients and 1,600 correlated genes, 160 of which are linked to the outcome
    Genes,
}

impl Example {
    pub const ALL: [Self; 3] = [Self::Fallers, Self::NoDifference, Self::Genes];

    pub fn title(self) -> &'static str {
        match self {
            Self::Fallers => "Fallers and non-fallers",
            Self::NoDifference => "Two groups that do not differ",
            Self::Genes => "Genes and outcome to treatment",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Fallers => {
                "123 simulated patients, 17 measurements. The first five are a little higher and more varied among the fallers: too little for any one of them to prove it."
            }
            Self::NoDifference => {
                "123 simulated patients, 17 measurements of pure chance. Shows what a negative result looks like."
            }
            Self::Genes => {
                "60 simulated patients, 1,600 correlated genes. The 160 named “linked” truly follow the outcome."
            }
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Fallers => "simulated-fallers.csv",
            Self::NoDifference => "simulated-no-difference.csv",
            Self::Genes => "simulated-genes.csv",
        }
    }

    /// The group or outcome column.
    pub fn column(self) -> &'static str {
        match self {
            Self::Fallers | Self::NoDifference => "Group",
            Self::Genes => "Outcome",
        }
    }

    /// Whether it is meant for ranking, not for comparing.
    pub fn is_for_ranking(self) -> bool {
        self == Self::Genes
    }

    pub fn csv(self, seed: u32) -> String {
        let mut rng = stream(seed, "example", 0);
        let mut measured = |planted: usize| {
            let mut cohort = cohort(&mut rng, PAPER_SIZE, 0.3, Difference::None);
            plant(&mut cohort, planted);

            for (mut values, (_, median, spread)) in
                cohort.matrix.rows_mut().into_iter().zip(MEASUREMENTS)
            {
                values.mapv_inplace(|value| median * libm::exp(spread * value));
            }
            (
                cohort,
                MEASUREMENTS.map(|(name, ..)| name.to_string()).into(),
            )
        };
        let ((Cohort { matrix, is_case }, names), groups): ((_, Vec<String>), _) = match self {
            Self::Fallers => (measured(PLANTED), ["Fallers", "Non-fallers"]),
            Self::NoDifference => (measured(0), ["Treated", "Controls"]),
            Self::Genes => {
                let covariates::PaperDesign {
                    matrix,
                    is_case,
                    shifts,
                } = covariates::paper_design(&mut rng);
                let name = |(name, &shift): (String, &f64)| {
                    if shift > 0.0 { name + "_linked" } else { name }
                };
                let names = numbered("gene", shifts.len())
                    .into_iter()
                    .zip(&shifts)
                    .map(name)
                    .collect();
                (
                    (Cohort { matrix, is_case }, names),
                    ["Responders", "Non-responders"],
                )
            }
        };
        let mut order: Vec<_> = (0..is_case.len()).collect();
        shuffle(&mut rng, &mut order);
        let is_case: Vec<_> = order.iter().map(|&subject| is_case[subject]).collect();
        let labels = [
            ("Patient", numbered("P", order.len())),
            (self.column(), group_names(&is_case, groups)),
        ];
        to_csv(&labels, &names, &matrix.select(Axis(1), &order))
    }
}

/// Spreads the cases out on the first `features`, around a mean a fixed step above the controls'.
/// Fixing that step keeps each feature alone just short of significance, whatever the seed.
fn plant(Cohort { matrix, is_case }: &mut Cohort, features: usize) {
    for mut values in matrix.rows_mut().into_iter().take(features) {
        let [cases, controls] = split(&values.to_vec(), is_case).map(|group| mean(&group));
        for (value, _) in values.iter_mut().zip(&*is_case).filter(|(_, case)| **case) {
            *value = controls + 0.7 + 2.4 * (*value - cases);
        }
    }
}
