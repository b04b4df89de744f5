//! The search as the paper describes it: Bayesian optimisation, or Algorithm 1's full grid.

use ndarray::Array2;

use super::{Grid, Learner, Surface, auc};
use crate::stats::distributions::{normal_cdf, normal_density};
use crate::stats::linalg::{cholesky_solve, dot};
use crate::stats::random::stream;
use crate::stats::summary::{mean, sd};

/// How often the published p-value is below 0.05 on noise of the paper's size, as measured in
/// `docs/validation.md`.
pub const FALSE_POSITIVE_RATE: f64 = 0.127;

const TREES: usize = 500;
const STEPS: usize = 10;

/// The paper gives no ranges. These are the first author's later ones: ten values each, of
/// features per split from 1 to all, and of leaf size from 1 to a fifth of the subjects, plus 1.
pub fn grid(features: usize, subjects: usize) -> Grid {
    let steps = |last: usize| {
        let mut values: Vec<_> = (0..STEPS)
            .map(|step| 1 + ((last - 1) * step + STEPS / 2 - 1) / (STEPS - 1))
            .collect();
        values.dedup();
        values
    };
    Grid {
        features_per_split: steps(features),
        node_sizes: steps((subjects + 2) / 5 + 1),
        trees: TREES,
    }
}

/// One cell's out-of-bag AUC. The forest is seeded by its setting, so every search sees the same.
pub fn evaluate(
    learner: &Learner,
    is_case: &[bool],
    grid: &Grid,
    cell: (usize, usize),
    seed: u32,
) -> f64 {
    let setting = grid.setting(cell);
    let mut rng = stream(
        seed,
        "published search",
        (setting.features_per_split as u64) << 32 | setting.node_size as u64,
    );
    auc(
        &learner.scores(is_case, setting, None, grid.trees, &mut rng),
        is_case,
        learner.design(),
    )
}

/// How many cells Bayesian optimisation tries: a third, but at least its opening ones.
pub fn budget(grid: &Grid) -> usize {
    (grid.settings() / 3).max(opening(grid).len())
}

/// The cells that Bayesian optimisation tries next; none once its budget is spent.
pub fn next_cells(surface: &Surface) -> Vec<(usize, usize)> {
    match surface.tried().count() {
        0 => opening(&surface.grid),
        tried if tried < budget(&surface.grid) => most_promising(surface).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// The corners and the middle.
fn opening(grid: &Grid) -> Vec<(usize, usize)> {
    let (row, column) = (grid.features_per_split.len() - 1, grid.node_sizes.len() - 1);
    let mut cells = vec![
        (0, 0),
        (0, column),
        (row, 0),
        (row, column),
        (row / 2, column / 2),
    ];
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// The untried cell with the highest expected improvement under a Gaussian process.
fn most_promising(surface: &Surface) -> Option<(usize, usize)> {
    /// The Matérn kernel's range, on axes of length 1.
    const RANGE: f64 = 0.6;
    /// A forest's own noise, as a share of the surface's variance.
    const NOISE: f64 = 0.15;

    let grid = &surface.grid;
    // A step matters more among small values than among large ones.
    let position = |values: &[usize], index: usize| {
        ((values[index] as f64).sqrt() - 1.0)
            / ((values[values.len() - 1] as f64).sqrt() - 1.0).max(1e-9)
    };
    let covariance = |a: (usize, usize), b: (usize, usize)| {
        let across =
            position(&grid.features_per_split, a.0) - position(&grid.features_per_split, b.0);
        let along = position(&grid.node_sizes, a.1) - position(&grid.node_sizes, b.1);
        let reach = (5.0 * (across * across + along * along)).sqrt() / RANGE;
        (1.0 + reach + reach * reach / 3.0) * libm::exp(-reach)
    };
    let (tried, aucs): (Vec<_>, Vec<_>) = surface.tried().unzip();
    let (centre, spread) = (mean(&aucs), sd(&aucs).max(1e-9));
    let aucs: Vec<_> = aucs.iter().map(|auc| (auc - centre) / spread).collect();
    let best = aucs.iter().copied().fold(f64::MIN, f64::max);

    let untried: Vec<_> = surface
        .cells()
        .filter(|(_, auc)| auc.is_none())
        .map(|(cell, _)| cell)
        .collect();
    let among = Array2::from_shape_fn((tried.len(), tried.len()), |(i, j)| {
        covariance(tried[i], tried[j]) + NOISE * f64::from(i == j)
    });
    let links = Array2::from_shape_fn((untried.len(), tried.len()), |(i, j)| {
        covariance(untried[i], tried[j])
    });
    let weights = cholesky_solve(among.view(), links.view())?;
    let improvement = |candidate: usize| {
        let weights = weights.row(candidate).to_vec();
        let spread = (1.0 + NOISE - dot(&weights, &links.row(candidate).to_vec())).sqrt();
        let z = (dot(&weights, &aucs) - best) / spread;
        spread * (z * normal_cdf(z) + normal_density(z))
    };
    let scored = (0..untried.len()).map(|candidate| (improvement(candidate), untried[candidate]));
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, cell)| cell)
}
