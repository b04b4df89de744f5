//! Two-sided p-values for tables of counts. A table has one row per level of a category, holding
//! the cases and the controls at that level.

use ndarray::Array2;

use super::distributions::{beta_cdf, chi_squared_tail};
use super::linalg::{dot, symmetric_eigen};

pub type Row = [usize; 2];

/// Fisher's test gives up on margins that allow more tables than this.
const MOST_TABLES: f64 = 500_000.0;

pub(super) fn group_sizes(table: &[Row]) -> Row {
    [0, 1].map(|group| table.iter().map(|row| row[group]).sum())
}

/// Fisher's exact test: the chance of a table no more probable than this one. `None` if there are
/// too many tables to visit.
pub fn fisher(table: &[Row]) -> Option<f64> {
    let sizes = group_sizes(table);
    let smaller = usize::from(sizes[1] < sizes[0]);
    let totals: Vec<usize> = table.iter().map(|row| row[0] + row[1]).collect();
    if count_tables(&totals, sizes[smaller]) > MOST_TABLES {
        return None;
    }
    // A table's probability is proportional to a product of binomial ones, which cannot overflow.
    let share = sizes[smaller] as f64 / (sizes[0] + sizes[1]) as f64;
    let weights: Vec<Vec<f64>> = totals.iter().map(|&n| binomial_weights(n, share)).collect();
    let observed: f64 = weights
        .iter()
        .zip(table)
        .map(|(w, row)| w[row[smaller]])
        .product();
    let (mut as_rare, mut all) = (0.0, 0.0);
    each_table(
        &weights,
        sizes[smaller],
        sizes[0] + sizes[1],
        1.0,
        &mut |weight| {
            all += weight;
            // R's slack, so that rounding cannot split tables that are equally probable.
            if weight <= observed * (1.0 + 1e-7) {
                as_rare += weight;
            }
        },
    );
    Some(as_rare / all)
}

/// The ways to spread `members` over rows with these totals, or a number past the limit.
fn count_tables(totals: &[usize], members: usize) -> f64 {
    let mut ways = vec![0.0; members + 1];
    ways[0] = 1.0;
    for &total in totals {
        (1..=members).for_each(|k| ways[k] += ways[k - 1]);
        (total + 1..=members)
            .rev()
            .for_each(|k| ways[k] -= ways[k - total - 1]);
        // Capped, the running sums stay exact.
        ways.iter_mut()
            .for_each(|w| *w = f64::min(*w, 2.0 * MOST_TABLES));
    }
    ways[members]
}

/// Binomial probabilities relative to the largest. `share` is at most one half.
fn binomial_weights(trials: usize, share: f64) -> Vec<f64> {
    let step = |k: usize| (trials - k) as f64 / (k + 1) as f64 * share / (1.0 - share);
    let mode = (((trials + 1) as f64 * share) as usize).min(trials);
    let mut weights = vec![1.0; trials + 1];
    (mode..trials).for_each(|k| weights[k + 1] = weights[k] * step(k));
    (0..mode)
        .rev()
        .for_each(|k| weights[k] = weights[k + 1] / step(k));
    weights
}

/// Visits the weight of each way to place `members` in `rows`, which hold `room` subjects.
fn each_table(
    rows: &[Vec<f64>],
    members: usize,
    room: usize,
    weight: f64,
    visit: &mut impl FnMut(f64),
) {
    let [row, rest @ ..] = rows else {
        return visit(weight);
    };
    let room = room - (row.len() - 1);
    for here in members.saturating_sub(room)..=members.min(row.len() - 1) {
        match rest {
            [last] => visit(weight * row[here] * last[members - here]),
            _ => each_table(rest, members - here, room, weight * row[here], visit),
        }
    }
}

/// Pearson's chi-squared test, without Yates's correction. No row or group may be empty.
pub fn chi_squared(table: &[Row]) -> f64 {
    let [n1, n0] = group_sizes(table).map(|size| size as f64);
    let term = |&[cases, controls]: &Row| {
        let imbalance = cases as f64 * n0 - controls as f64 * n1;
        imbalance * imbalance / (n1 * n0 * (cases + controls) as f64)
    };
    chi_squared_tail(table.iter().map(term).sum(), table.len() - 1)
}

/// McNemar's exact test, from the counts of pairs that differ one way and the other.
pub fn mcnemar(one_way: usize, other_way: usize) -> f64 {
    let (fewer, more) = (one_way.min(other_way), one_way.max(other_way));
    if more - fewer <= 1 {
        return 1.0;
    }
    2.0 * beta_cdf(0.5, more as f64, fewer as f64 + 1.0)
}

/// Bowker's test of symmetry. Each row counts the pairs that move between two levels, one way and
/// the other; no row may be empty.
pub fn bowker(moves: &[Row]) -> f64 {
    let term = |&[there, back]: &Row| {
        let excess = there.abs_diff(back) as f64;
        excess * excess / (there + back) as f64
    };
    chi_squared_tail(moves.iter().map(term).sum(), moves.len())
}

/// The Cochran-Mantel-Haenszel test over one table per stratum, each with both groups. As in R,
/// two levels get a continuity correction and more get the test of general association.
pub fn mantel_haenszel(strata: &[Vec<Row>]) -> Option<f64> {
    let levels = strata.first()?.len();
    let mut excess = vec![0.0; levels];
    let mut covariance = Array2::<f64>::zeros((levels, levels));
    for table in strata {
        let [n1, n0] = group_sizes(table).map(|size| size as f64);
        let n = n1 + n0;
        let total = |level: usize| (table[level][0] + table[level][1]) as f64;
        for i in (0..levels).filter(|&i| total(i) > 0.0) {
            excess[i] += table[i][0] as f64 - total(i) * n1 / n;
            for j in 0..levels {
                let spread = total(i) * (n * f64::from(i == j) - total(j));
                covariance[[i, j]] += spread * n1 * n0 / (n * n * (n - 1.0));
            }
        }
    }
    if levels == 2 {
        let (gap, variance) = (excess[0].abs(), covariance[[0, 0]]);
        // The slack keeps rounding from deciding a gap of exactly one half.
        let gap = if gap >= 0.5 - 1e-9 { gap - 0.5 } else { gap };
        return (variance > 0.0).then(|| chi_squared_tail(gap * gap / variance, 1));
    }
    // A generalised inverse, because levels that never share a stratum lower the rank.
    let eigen = symmetric_eigen(covariance.view());
    let rank = eigen
        .values
        .partition_point(|&value| value > 1e-10 * eigen.values[0]);
    let term = |k: usize| {
        let along = dot(&eigen.vectors.row(k).to_vec(), &excess);
        along * along / eigen.values[k]
    };
    (rank > 0).then(|| chi_squared_tail((0..rank).map(term).sum(), rank))
}
