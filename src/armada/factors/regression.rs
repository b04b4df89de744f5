//! The default test: regress each covariate on its cluster's factor scores and the outcome.
//!
//! A [`Cluster`] is built without the outcome. All that depends on the outcome, the number of
//! factors included, is done again for each label set, so permuted statistics are a fair reference.

use ndarray::{Array2, Axis, concatenate, s};
use serde::{Deserialize, Serialize};

use super::famt::{LEAST_VARIANCE, Model, count};
use crate::armada::axes::{Axes, COVARIATES_PER_FACTOR, MOST_FACTORS};
use crate::armada::matrix::{
    column_squares, extend_basis, less, product, residuals, slices, stack, transposed,
};
use crate::armada::question::Question;
use crate::stats::linalg::{cholesky_solve, row_products};

/// A covariate's two statistics: the F test's, then that of the test robust to unequal variances.
/// Both are on the scale of a χ², so clusters with different numbers of factors can be pooled.
pub type Statistics = [f64; 2];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cluster {
    /// Subjects by covariates.
    columns: Array2<f64>,
    /// The principal axes that stand out from noise, each times the root of its eigenvalue.
    axes: Array2<f64>,
}

impl Cluster {
    pub fn new(question: &Question, rows: &Array2<f64>) -> Self {
        let axes = Axes::leading(rows.view(), MOST_FACTORS + question.outcome_df());
        let axes = axes.above_noise(rows.nrows() as f64, rows.nrows(), question.dimensions());
        Self {
            columns: transposed(rows),
            axes: axes.scaled(0.0),
        }
    }

    /// FAMT's second-pass scores, for the axes that still stand out once the outcome is removed.
    pub fn scores(&self, question: &Question, contrasts: &Array2<f64>) -> Array2<f64> {
        if self.axes.is_empty() {
            return self.axes.clone();
        }
        let model = Model::new(question, &self.columns, contrasts);
        let df = question.residual_df();
        let rest = residuals(self.axes.view(), contrasts.view());
        let start = Axes::exact(rest.view(), MOST_FACTORS.min(df / 3));
        let start = start.above_noise(model.unexplained(), self.columns.ncols(), df);
        let affordable = |null: &[bool]| start.clone().first(count(null) / COVARIATES_PER_FACTOR);
        model.two_passes(|null| affordable(null).vectors).scores
    }

    /// Tests the outcome in each covariate's regression on `scores` and `contrasts`.
    ///
    /// The robust statistic divides by what the outcome's sum of squares should be if each
    /// subject had its own variance, estimated as in HC2 (MacKinnon and White, 1985). With one
    /// contrast it is the square of the HC2 t statistic.
    pub fn statistics(
        &self,
        question: &Question,
        contrasts: &Array2<f64>,
        scores: &Array2<f64>,
    ) -> Vec<Statistics> {
        let mut basis = Vec::new();
        slices(scores).for_each(|score| extend_basis(&mut basis, score.to_vec()));
        let factors = basis.len();
        slices(contrasts).for_each(|contrast| extend_basis(&mut basis, contrast.to_vec()));
        let basis = stack(&basis, self.columns.nrows());
        let of_outcome = |k: usize| f64::from(k >= factors);
        let d = contrasts.nrows() as f64;
        let df = (question.dimensions() - basis.nrows()) as f64;

        let leverage = column_squares(&basis, |_| 1.0);
        let mut weights = column_squares(&basis, of_outcome);
        for block in question.design.blocks() {
            for &i in block {
                let free = 1.0 - 1.0 / block.len() as f64 - leverage[i];
                weights[i] /= d * free.max(LEAST_VARIANCE);
            }
        }

        let along = product(basis.view(), self.columns.view());
        let left = less(self.columns.view(), basis.t(), along.view());
        let explained = column_squares(&along, of_outcome);
        let pooled = column_squares(&left, |_| 1.0 / df);
        let robust = column_squares(&left, |i| weights[i]);
        // Bartlett's correction of the likelihood ratio.
        let chi_squared = |explained: f64, variance: f64| {
            (df + d / 2.0 - 1.0) * libm::log1p(explained / (df * variance).max(LEAST_VARIANCE))
        };
        (0..explained.len())
            .map(|j| [pooled[j], robust[j]].map(|variance| chi_squared(explained[j], variance)))
            .collect()
    }

    /// The covariates, one per row, less the part that their regressions give to the factors.
    pub fn adjusted(&self, contrasts: &Array2<f64>, scores: &Array2<f64>) -> Array2<f64> {
        let rows = transposed(&self.columns);
        let terms = concatenate(Axis(0), &[scores.view(), contrasts.view()]).expect("one width");
        let gram = row_products(terms.view(), terms.view());
        match cholesky_solve(gram.view(), row_products(rows.view(), terms.view()).view()) {
            Some(slopes) => less(
                rows.view(),
                slopes.slice(s![.., ..scores.nrows()]),
                scores.view(),
            ),
            None => rows,
        }
    }
}
