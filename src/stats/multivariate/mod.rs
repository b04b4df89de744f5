//! The statistics of all the features together, other than the forest's.
//!
//! Each is a product of a label set's [contrasts](Design::contrasts) with rows that are made once,
//! without the labels. So any number of groups and any design take the same path, and the time grows
//! in step with the patients.

mod distances;
mod kernel;

use ndarray::{Array2, s};
use serde::{Deserialize, Serialize};

pub use distances::{Distances, landmarks};
pub use kernel::Kernel;

use super::design::{Design, DesignKind};
use super::distributions::chi_squared_tail;
use super::linalg::{inverse_root, row_products};
use super::matrix::{column_squares, product, r_squared, row, slices, slices_mut, stack};
use super::outcome::{class_count, indicators};
use super::ranks::{NormalScores, mid_ranks, order};
use super::summary::{gather, mean};

/// What is added to the correlation matrix's diagonal, for each feature per patient or for one.
const RIDGE_OF_SHIFT: f64 = 0.5;
const RIDGE_OF_REACH: f64 = 0.3;
/// The p-value at which a feature is named for its spread.
const CLEAR_SCATTER: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Statistic {
    /// The maximum mean discrepancy with a Gaussian kernel (Gretton et al., 2012).
    Mmd,
    /// The best single feature.
    MaxT,
    /// The energy distance (Székely and Rizzo, 2004).
    Energy,
    /// Hotelling's T² with a ridge, which sees a shift against the correlations.
    Ridge,
    /// How far patients lie from the centre, which sees a wider spread and lost correlations.
    Reach,
    /// The features whose own spread differs most.
    Scatter,
}

/// Some statistics of one table, ready for any of its label sets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Panel(Vec<(Statistic, Form)>);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Form {
    Sum(Kernel),
    /// The greatest length of a row's products with the contrasts.
    Largest(Array2<f64>),
    /// The logarithm of the sum over rows of exp(χ² / 4), to which the few largest add most.
    Leading(Array2<f64>),
}

impl Panel {
    /// `centred` has been through [`Design::centred`]. `codes` give only the groups' sizes.
    pub fn new(
        wanted: &[Statistic],
        centred: &Array2<f64>,
        design: &Design,
        codes: &[usize],
        seed: u32,
    ) -> Self {
        let distances = std::cell::LazyCell::new(|| Distances::standardised(centred, seed));
        let scores = std::cell::LazyCell::new(|| scores(centred, design));
        let span = std::cell::LazyCell::new(|| distances::span(&scores, seed));
        let whitened = |ridge| whitened(&span, ridge, centred.nrows());
        let sum = |factor| Form::Sum(Kernel::new(factor, design, codes));
        let form = |statistic| match statistic {
            Statistic::Mmd => sum(distances.gaussian(distances.median())),
            Statistic::Energy => sum(distances.energy()),
            Statistic::Ridge => sum(whitened(RIDGE_OF_SHIFT)),
            Statistic::Reach => Form::Largest(reach(&whitened(RIDGE_OF_REACH), design)),
            Statistic::Scatter => Form::Leading(sizes(&scores, design)),
            // The ranks of residuals would bring the confounders back.
            Statistic::MaxT if design.adjustment().is_some() => Form::Largest(scores.clone()),
            Statistic::MaxT => Form::Largest(auc_ranks(centred, design, codes)),
        };
        Self(wanted.iter().map(|&own| (own, form(own))).collect())
    }

    /// Each statistic's value on each of the label sets.
    pub fn values(&self, design: &Design, label_sets: &[Vec<usize>]) -> Vec<(Statistic, Vec<f64>)> {
        let (mut all, mut borders) = (Vec::new(), vec![0]);
        for codes in label_sets {
            let contrasts = design.contrasts(indicators(codes).split_off(1));
            all.extend(slices(&contrasts).map(<[f64]>::to_vec));
            borders.push(all.len());
        }
        let contrasts = stack(&all, design.subjects());
        let sets = || borders.array_windows().map(|&[from, to]| from..to);
        let explained = |rows: &Array2<f64>, summary: &dyn Fn(&[f64]) -> f64| -> Vec<f64> {
            let along = row_products(contrasts.view(), rows.view());
            sets()
                .map(|set| {
                    summary(&column_squares(
                        &along.slice(s![set, ..]).to_owned(),
                        |_| 1.0,
                    ))
                })
                .collect()
        };
        let values = |form: &Form| match form {
            Form::Sum(kernel) => {
                let parts = kernel.parts(&contrasts);
                sets().map(|set| parts[set].iter().sum()).collect()
            }
            Form::Largest(rows) => explained(rows, &|squares| largest(squares).sqrt()),
            Form::Leading(rows) => explained(rows, &|shares| {
                soft_largest(shares, design.dimensions() as f64 / 4.0)
            }),
        };
        self.0
            .iter()
            .map(|(statistic, form)| (*statistic, values(form)))
            .collect()
    }
}

fn largest(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}

fn soft_largest(values: &[f64], scale: f64) -> f64 {
    let most = largest(values);
    scale * most
        + libm::log(
            values
                .iter()
                .map(|own| libm::exp(scale * (own - most)))
                .sum(),
        )
}

/// How far each score is from its feature's centre, standardised.
fn sizes(scores: &Array2<f64>, design: &Design) -> Array2<f64> {
    let mut sizes = scores.abs();
    slices_mut(&mut sizes).for_each(|values| _ = design.standardise(values));
    sizes
}

/// Each feature's normal scores, less what the design explains, at unit length.
fn scores(centred: &Array2<f64>, design: &Design) -> Array2<f64> {
    let mut scores = match design.kind() {
        DesignKind::Stratified => centred.clone(),
        _ => NormalScores::of_rows(centred),
    };
    slices_mut(&mut scores).for_each(|values| _ = design.standardise(values));
    scores
}

/// Rows whose products over subjects are Z (S + ridge)⁻¹ Zᵀ, for so many standardised `features`.
fn whitened(span: &Array2<f64>, ridge: f64, features: usize) -> Array2<f64> {
    let mut correlations = row_products(span.view(), span.view());
    let ridge = ridge * (features as f64 / span.ncols() as f64).max(1.0);
    correlations.diag_mut().mapv_inplace(|own| own + ridge);
    let root = inverse_root(correlations.view()).expect("the ridge makes it positive definite");
    product(root.view(), span.view())
}

/// One row: each patient's squared distance from the centre.
fn reach(whitened: &Array2<f64>, design: &Design) -> Array2<f64> {
    let mut reach = kernel::unshrunk_squares(whitened, design);
    if design.kind() == DesignKind::Stratified {
        // A spread that grows with a confounder is then nearer to the model's line.
        reach = NormalScores::new(reach.len()).of(&reach);
    }
    design.standardise(&mut reach);
    stack(&[reach], design.subjects())
}

/// Ranks, scaled so that with two groups their product with the contrast is the AUC less a half.
/// Features are ranked within strata, but across pairs.
fn auc_ranks(centred: &Array2<f64>, design: &Design, codes: &[usize]) -> Array2<f64> {
    let pooled = Design::independent(design.subjects());
    let blocks = if design.kind() == DesignKind::Stratified {
        design
    } else {
        &pooled
    };
    let mut ranks = Array2::zeros(centred.dim());
    let (mut comparisons, mut squares) = (0.0, 0.0);
    for block in blocks.strata() {
        let first = block.iter().filter(|&&i| codes[i] == 0).count();
        let pairs = first as f64 * (block.len() - first) as f64;
        comparisons += pairs;
        squares += pairs / block.len() as f64;
        for (values, ranks) in slices(centred).zip(slices_mut(&mut ranks)) {
            for (&subject, rank) in block.iter().zip(mid_ranks(&gather(values, block)).ranks) {
                ranks[subject] = rank - (block.len() + 1) as f64 / 2.0;
            }
        }
    }
    ranks * (squares.sqrt() / comparisons.max(1.0))
}

/// The rows of `centred` whose spread clearly differs, the clearest first, each with the group in
/// which it is widest.
pub fn scattered(centred: &Array2<f64>, design: &Design, codes: &[usize]) -> Vec<(usize, usize)> {
    let (sizes, contrasts) = (
        sizes(&scores(centred, design), design),
        design.contrasts(indicators(codes)),
    );
    let p_value = |values| {
        chi_squared_tail(
            design.dimensions() as f64 * r_squared(values, &contrasts),
            contrasts.nrows(),
        )
    };
    let p_values = Vec::from_iter(slices(&sizes).map(p_value));
    let clear = order(&p_values)
        .into_iter()
        .take_while(|&at| p_values[at] <= CLEAR_SCATTER);
    clear
        .map(|at| (at, highest_class(row(&sizes, at), codes)))
        .collect()
}

/// The group that lies farthest from the centre.
pub fn farthest(centred: &Array2<f64>, design: &Design, codes: &[usize], seed: u32) -> usize {
    let span = distances::span(&scores(centred, design), seed);
    highest_class(
        row(
            &reach(&whitened(&span, RIDGE_OF_REACH, centred.nrows()), design),
            0,
        ),
        codes,
    )
}

fn highest_class(values: &[f64], codes: &[usize]) -> usize {
    let lowness = |class| {
        -mean(&Vec::from_iter(
            (0..codes.len())
                .filter(|&at| codes[at] == class)
                .map(|at| values[at]),
        ))
    };
    order(&Vec::from_iter((0..class_count(codes)).map(lowness)))[0]
}
