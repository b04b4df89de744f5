//! Turning a cohort's features into the complete numbers that the methods take.

mod impute;

use ndarray::Array2;

use super::{Account, Cohort, Feature, OutcomeLabels};
use crate::stats::design::Design;
use crate::stats::outcome::Outcome;
use crate::stats::univariate::Scale;

/// What both analyses take.
#[derive(Clone, Debug)]
pub struct Study {
    pub outcome: Outcome,
    pub labels: OutcomeLabels,
    pub design: Design,
    pub features: Vec<Feature>,
    /// Coded columns by subjects: finite, with missing cells filled, neither centred nor scaled.
    pub matrix: Array2<f64>,
    /// One entry per row of `matrix`.
    pub coded: Vec<CodedColumn>,
    /// Each subject's identifier, or its spreadsheet row. Never goes into a report or a saved file.
    pub subject_names: Vec<String>,
    pub account: Account,
}

/// A feature's own numbers, or the indicator of one level of a category.
#[derive(Clone, Debug)]
pub struct CodedColumn {
    pub name: String,
    /// An index into [`Study::features`].
    pub feature: usize,
}

/// How features are filled in and coded. The outcome plays no part in it.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// Each row of the matrix, with its level if it is an indicator.
    coded: Vec<(CodedColumn, Option<usize>)>,
    seed: u32,
}

impl Recipe {
    pub fn fit(cohort: &Cohort, seed: u32) -> Self {
        let mut coded = Vec::new();
        for (
            feature,
            Feature {
                name,
                levels,
                scale,
                ..
            },
        ) in cohort.features.iter().enumerate()
        {
            let column = |name: String| CodedColumn { name, feature };
            if let Scale::Nominal(count) = *scale {
                // One indicator says all there is about two levels.
                let indicator = |at: usize| (column(format!("{name} = {}", levels[at])), Some(at));
                coded.extend((usize::from(count == 2)..count).map(indicator));
            } else {
                coded.push((column(name.clone()), None));
            }
        }
        Self { coded, seed }
    }

    /// The cohort must have the features and levels of the one that the recipe was fitted on.
    pub fn apply(&self, cohort: Cohort) -> Study {
        let mut filled: Vec<Vec<f64>> = cohort
            .features
            .iter()
            .map(|own| own.observed.clone())
            .collect();
        impute::impute(&mut filled, &cohort.design, self.seed);
        let cell = |(row, subject): (usize, usize)| {
            let (column, level) = &self.coded[row];
            let value = filled[column.feature][subject];
            level.map_or(value, |level| f64::from(value == level as f64))
        };
        Study {
            matrix: Array2::from_shape_fn((self.coded.len(), cohort.design.subjects()), cell),
            coded: self
                .coded
                .iter()
                .map(|(column, _)| column.clone())
                .collect(),
            outcome: cohort.outcome,
            labels: cohort.labels,
            design: cohort.design,
            features: cohort.features,
            subject_names: cohort.subject_names,
            account: cohort.account,
        }
    }
}
