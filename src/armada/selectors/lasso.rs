//! The lasso (Tibshirani, 1996) for linear, logistic and multinomial models, by coordinate descent
//! along a path of penalties (Friedman, Hastie and Tibshirani, 2010).

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::deal;
use crate::stats::design::{Design, DesignKind};
use crate::stats::linalg::{axpy, dot, normalise, row_products};
use crate::stats::matrix::{row, slices, slices_mut, stack};
use crate::stats::outcome::Outcome;
use crate::stats::random::Rng;
use crate::stats::summary::{mean, sum_of_squares};

/// A fit ends when no update gains this share of the null deviance.
pub const TOLERANCE: f64 = 1e-9;
const PENALTIES: usize = 100;
/// Bounds the work at one penalty, should the fit not settle.
const MOST_SWEEPS: usize = 100_000;
const LEAST_WEIGHT: f64 = 1e-5;
/// Classes of equal size that use no covariate tie, up to the fit's precision. The first wins.
const TIE: f64 = 1e-6;

/// One linear predictor, on the scale of the covariates as given.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Predictor {
    pub intercept: f64,
    /// The covariates whose coefficient is not zero.
    pub slopes: Vec<(usize, f64)>,
}

/// One predictor of a continuous outcome or of the second of two classes, else one per class.
pub type Model = Vec<Predictor>;

/// Log-spaced, downwards from the least penalty that selects nothing.
pub fn penalties(rows: &Array2<f64>, outcome: &Outcome) -> Vec<f64> {
    let everyone: Vec<usize> = (0..rows.ncols()).collect();
    let gradients = Solver::new(rows, outcome, &everyone).gradients();
    let largest = gradients.fold(0.0, |most: f64, g| most.max(g.abs()));
    let ratio = if rows.ncols() < rows.nrows() {
        1e-2
    } else {
        1e-4
    };
    (0..PENALTIES)
        .map(|k| largest * libm::pow(ratio, k as f64 / (PENALTIES - 1) as f64))
        .collect()
}

/// The subjects held out by each fold. Every class is spread evenly over the folds, and a patient's
/// rows stay together.
pub fn folds(outcome: &Outcome, design: &Design, rng: &mut Rng) -> Vec<Vec<usize>> {
    let count = |units: usize| (units / 3).clamp(3, 10);
    if design.kind() != DesignKind::Paired {
        return deal(outcome.classes(), count(design.subjects()), rng);
    }
    let patients = design.blocks();
    let folds = deal(
        vec![Vec::from_iter(0..patients.len())],
        count(patients.len()),
        rng,
    );
    let rows = |fold: Vec<usize>| {
        fold.into_iter()
            .flat_map(|patient| patients[patient].clone())
            .collect()
    };
    folds.into_iter().map(rows).collect()
}

/// The model at each penalty, fitted without the subjects `held_out`. Once the fit is all but
/// perfect or has stopped improving, the last model stands for the remaining penalties.
pub fn path(
    rows: &Array2<f64>,
    outcome: &Outcome,
    held_out: &[usize],
    penalties: &[f64],
    tolerance: f64,
) -> Vec<Model> {
    let mut training = vec![true; rows.ncols()];
    held_out
        .iter()
        .for_each(|&subject| training[subject] = false);
    let training: Vec<usize> = (0..rows.ncols()).filter(|&i| training[i]).collect();
    let mut solver = Solver::new(rows, outcome, &training);
    let null = solver.deviance();
    let mut models = Vec::new();
    let (mut previous, mut was_empty) = (null, true);
    for &penalty in penalties {
        solver.solve(penalty, tolerance * null / training.len() as f64);
        let model = solver.model();
        let deviance = solver.deviance();
        let stalled = !was_empty && models.len() >= 5 && previous - deviance < 1e-5 * null;
        (previous, was_empty) = (deviance, support(&model).is_empty());
        models.push(model);
        if stalled || deviance <= 1e-3 * null {
            break;
        }
    }
    models.resize(penalties.len(), solver.model());
    models
}

/// The number of `subjects` misclassified, or the sum of their squared errors.
pub fn error(model: &Model, rows: &Array2<f64>, outcome: &Outcome, subjects: &[usize]) -> f64 {
    let of_subject = |&i: &usize| {
        let predict = |predictor: &Predictor| {
            let terms = predictor
                .slopes
                .iter()
                .map(|&(j, slope)| slope * rows[[j, i]]);
            predictor.intercept + terms.sum::<f64>()
        };
        let scores: Vec<f64> = model.iter().map(predict).collect();
        match (outcome, scores.as_slice()) {
            (Outcome::Survival(_), _) => unreachable!("a hypothesis holds its residuals"),
            (Outcome::Number(y), _) => (y[i] - scores[0]) * (y[i] - scores[0]),
            (Outcome::Classes(codes), &[logit]) => f64::from(usize::from(logit > 0.0) != codes[i]),
            (Outcome::Classes(codes), _) => {
                let higher = |best: usize, k: usize| {
                    if scores[k] > scores[best] + TIE {
                        k
                    } else {
                        best
                    }
                };
                f64::from((0..scores.len()).fold(0, higher) != codes[i])
            }
        }
    };
    subjects.iter().map(of_subject).sum()
}

/// The largest penalty with the least error, given each fold's error at each penalty.
pub fn best_penalty(errors: &[Vec<f64>]) -> usize {
    let total = |k: usize| errors.iter().map(|fold| fold[k]).sum::<f64>();
    let best = (0..errors[0].len()).min_by(|&a, &b| total(a).total_cmp(&total(b)));
    best.unwrap_or(0)
}

/// The covariates that a model uses, in increasing order.
pub fn support(model: &Model) -> Vec<usize> {
    let slopes = model.iter().flat_map(|predictor| &predictor.slopes);
    let mut used: Vec<usize> = slopes.map(|&(covariate, _)| covariate).collect();
    used.sort_unstable();
    used.dedup();
    used
}

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Linear,
    Logistic,
    Multinomial,
}

/// One predictor in the making, on standardised covariates.
struct Unknowns {
    target: Vec<f64>,
    intercept: f64,
    /// The working set: each covariate that has broken the optimality conditions, and its slope.
    slopes: Vec<(usize, f64)>,
    /// The linear predictor of each subject.
    scores: Vec<f64>,
}

struct Solver {
    family: Family,
    /// Centred, with a mean square of 1.
    rows: Array2<f64>,
    /// Each covariate's mean and standard deviation before that.
    units: Vec<(f64, f64)>,
    unknowns: Vec<Unknowns>,
}

impl Solver {
    fn new(all_rows: &Array2<f64>, outcome: &Outcome, training: &[usize]) -> Self {
        let shape = (all_rows.nrows(), training.len());
        let mut rows = Array2::from_shape_fn(shape, |(j, i)| all_rows[[j, training[i]]]);
        let root_n = (training.len() as f64).sqrt();
        let standardise = |values: &mut [f64]| {
            let centre = mean(values);
            values.iter_mut().for_each(|value| *value -= centre);
            let length = normalise(values);
            values.iter_mut().for_each(|value| *value *= root_n);
            (centre, length / root_n)
        };
        let units = slices_mut(&mut rows).map(standardise).collect();

        let mut columns = outcome.scores();
        let family = match columns.len() {
            1 => Family::Linear,
            2 => Family::Logistic,
            _ => Family::Multinomial,
        };
        if family == Family::Logistic {
            columns.remove(0);
        }
        let null_fit = |column: &Vec<f64>| {
            let target: Vec<f64> = training.iter().map(|&i| column[i]).collect();
            let share = mean(&target).clamp(1e-9, 1.0 - 1e-9);
            let intercept = match family {
                Family::Linear => mean(&target),
                Family::Logistic => libm::log(share / (1.0 - share)),
                Family::Multinomial => libm::log(share),
            };
            Unknowns {
                scores: vec![intercept; target.len()],
                target,
                intercept,
                slopes: Vec::new(),
            }
        };
        Self {
            family,
            rows,
            units,
            unknowns: columns.iter().map(null_fit).collect(),
        }
    }

    /// Each subject's expected target under predictor `k`.
    fn fitted(&self, k: usize) -> Vec<f64> {
        let fit = |(i, &score): (usize, &f64)| match self.family {
            Family::Linear => score,
            Family::Logistic => 1.0 / (1.0 + libm::exp(-score)),
            Family::Multinomial => {
                let odds = self.unknowns.iter().map(|u| libm::exp(u.scores[i] - score));
                1.0 / odds.sum::<f64>()
            }
        };
        self.unknowns[k]
            .scores
            .iter()
            .enumerate()
            .map(fit)
            .collect()
    }

    fn residuals(&self, k: usize, fitted: &[f64]) -> Vec<f64> {
        let target = &self.unknowns[k].target;
        target.iter().zip(fitted).map(|(y, fit)| y - fit).collect()
    }

    fn deviance(&self) -> f64 {
        let of_predictor = |k: usize| {
            let residuals = self.residuals(k, &self.fitted(k));
            if self.family == Family::Linear {
                return sum_of_squares(&residuals);
            }
            let own = residuals.iter().zip(&self.unknowns[k].target);
            let own = own.filter(|&(_, &y)| self.family == Family::Logistic || y == 1.0);
            own.map(|(miss, _)| -2.0 * libm::log1p(-miss.abs())).sum()
        };
        (0..self.unknowns.len()).map(of_predictor).sum()
    }

    /// Predictors by covariates.
    fn gradients(&self) -> Array2<f64> {
        let residuals = |k: usize| self.residuals(k, &self.fitted(k));
        let residuals: Vec<Vec<f64>> = (0..self.unknowns.len()).map(residuals).collect();
        let n = self.rows.ncols();
        let products = match residuals.as_slice() {
            [only] => stack(
                &[slices(&self.rows).map(|x| dot(x, only)).collect()],
                self.rows.nrows(),
            ),
            _ => row_products(stack(&residuals, n).view(), self.rows.view()),
        };
        products / n as f64
    }

    fn solve(&mut self, penalty: f64, tolerance: f64) {
        let mut sweeps = 0;
        loop {
            while sweeps < MOST_SWEEPS {
                let gains =
                    (0..self.unknowns.len()).map(|k| self.step(k, penalty, tolerance, &mut sweeps));
                if gains.fold(0.0, f64::max) <= tolerance {
                    break;
                }
            }
            if !self.widen(penalty) {
                return;
            }
        }
    }

    /// Adds the covariates that break the optimality conditions, and says whether there were any.
    fn widen(&mut self, penalty: f64) -> bool {
        let gradients = self.gradients();
        let mut widened = false;
        for (unknowns, gradients) in self.unknowns.iter_mut().zip(slices(&gradients)) {
            for (j, gradient) in gradients.iter().enumerate() {
                let known = || unknowns.slopes.iter().any(|&(known, _)| known == j);
                if gradient.abs() > penalty * (1.0 + 1e-9) && !known() {
                    unknowns.slopes.push((j, 0.0));
                    widened = true;
                }
            }
        }
        widened
    }

    /// Minimises the quadratic approximation in predictor `k` over its working set. Returns the
    /// largest gain of the first sweep.
    fn step(&mut self, k: usize, penalty: f64, tolerance: f64, sweeps: &mut usize) -> f64 {
        let n = self.rows.ncols() as f64;
        let fitted = self.fitted(k);
        let mut residuals = self.residuals(k, &fitted);
        let weight = |p: &f64| match self.family {
            Family::Linear => 1.0,
            _ => (p * (1.0 - p)).max(LEAST_WEIGHT),
        };
        let weights: Vec<f64> = fitted.iter().map(weight).collect();
        let total_weight: f64 = weights.iter().sum();
        let unknowns = &mut self.unknowns[k];

        // Centring under the weights lets each slope carry the intercept along with it.
        let prepare = |&(j, _): &(usize, f64)| {
            let x = row(&self.rows, j);
            let centre = dot(x, &weights) / total_weight;
            let weighted: Vec<f64> = x
                .iter()
                .zip(&weights)
                .map(|(x, w)| (x - centre) * w)
                .collect();
            (x, centre, dot(x, &weighted) / n, weighted)
        };
        let working: Vec<_> = unknowns.slopes.iter().map(prepare).collect();
        let shift = residuals.iter().sum::<f64>() / total_weight;
        unknowns.intercept += shift;
        axpy(-shift, &weights, &mut residuals);

        let mut first_gain = None;
        let mut whole_set = true;
        while *sweeps < MOST_SWEEPS {
            *sweeps += 1;
            let mut gain = 0.0_f64;
            for ((_, slope), (x, centre, curvature, weighted)) in
                unknowns.slopes.iter_mut().zip(&working)
            {
                if *slope == 0.0 && !whole_set {
                    continue;
                }
                let pull = dot(x, &residuals) / n + curvature * *slope;
                let updated = (pull.abs() - penalty).max(0.0).copysign(pull) / curvature;
                let change = updated - *slope;
                if change != 0.0 {
                    *slope = updated;
                    unknowns.intercept -= change * centre;
                    axpy(-change, weighted, &mut residuals);
                    gain = gain.max(curvature * change * change);
                }
            }
            first_gain.get_or_insert(gain);
            if gain <= tolerance && whole_set {
                break;
            }
            whole_set = gain <= tolerance;
        }

        unknowns.scores.fill(unknowns.intercept);
        for &(j, slope) in &unknowns.slopes {
            axpy(slope, row(&self.rows, j), &mut unknowns.scores);
        }
        first_gain
            .unwrap_or(0.0)
            .max(total_weight / n * shift * shift)
    }

    fn model(&self) -> Model {
        let rescale = |unknowns: &Unknowns| {
            let used = unknowns.slopes.iter().filter(|&&(_, slope)| slope != 0.0);
            let slopes: Vec<_> = used
                .map(|&(j, slope)| (j, slope / self.units[j].1))
                .collect();
            let offset: f64 = slopes
                .iter()
                .map(|&(j, slope)| slope * self.units[j].0)
                .sum();
            Predictor {
                intercept: unknowns.intercept - offset,
                slopes,
            }
        };
        self.unknowns.iter().map(rescale).collect()
    }
}
