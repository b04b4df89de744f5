//! Whether the savings on wide and on long tables cost power.

use cohortdiff::simulate::groups::{Cohort, Difference, Size, cohort};
use cohortdiff::stats::calibration::LEVEL;
use cohortdiff::stats::design::Design;
use cohortdiff::stats::distributions::normal_quantile;
use cohortdiff::stats::random::{Rng, below, stream};
use cohortdiff::stats::summary::{mean, sd};
use cohortdiff::tsauc::{Grid, Learner};

use super::{header, percent, replicate, row};

const RESAMPLES: usize = 1000;

/// One table's statistic from the default search, and from the unbounded one.
type Pair = [f64; 2];

pub fn run(tables: usize) {
    let columns = [
        "Table and difference",
        "Tables",
        "Default",
        "Unbounded",
        "Default less unbounded (SE)",
    ];
    header("Power of ts-AUC, %", &columns);
    let size = |cases, controls, features| Size {
        cases,
        controls,
        features,
    };
    let shift = |features, by| Difference::Shift { features, by };
    let spread = |times| Difference::Spread {
        features: 10,
        times,
    };
    let link = |share| Difference::Link { share };
    compare(
        "100 x 5,000",
        size(40, 60, 5000),
        tables,
        &[
            ("two features +1.1", shift(2, 1.1)),
            ("50 features +0.5", shift(50, 0.5)),
        ],
    );
    compare(
        "569 x 30",
        size(212, 357, 30),
        2 * tables,
        &[
            ("two features +0.3", shift(2, 0.3)),
            ("ten features x 1.15", spread(1.15)),
            ("two features correlate 0.93", link(0.9)),
        ],
    );
    compare(
        "5,000 x 50",
        size(2500, 2500, 50),
        tables,
        &[
            ("two features +0.1", shift(2, 0.1)),
            ("ten features x 1.05", spread(1.05)),
            ("two features correlate 0.65", link(0.5)),
        ],
    );
}

/// The rows of one size share their critical values, from tables with no difference.
fn compare(shape: &str, size: Size, tables: usize, differences: &[(&str, Difference)]) {
    let simulate = |name: &str, tables, difference| {
        let name = format!("{shape}: {name}");
        let pairs = replicate(&name, tables, |rng, seed| {
            both_searches(&cohort(rng, size, 0.3, difference), seed)
        });
        (name, pairs)
    };
    let (name, null) = simulate("no difference", 2 * tables, Difference::None);
    let [default, unbounded] = powers(&null, &null).map(percent);
    row(
        &name,
        [null.len().to_string(), default, unbounded, "".into()],
    );
    for &(name, difference) in differences {
        let (name, observed) = simulate(name, tables, difference);
        let [default, unbounded] = powers(&observed, &null);
        let gap = format!(
            "{:+.1} ({:.1})",
            default - unbounded,
            error_of_gap(&observed, &null)
        );
        row(
            &name,
            [
                tables.to_string(),
                percent(default),
                percent(unbounded),
                gap,
            ],
        );
    }
}

fn both_searches(Cohort { matrix, is_case }: &Cohort, seed: u32) -> Pair {
    let design = Design::independent(is_case.len());
    let best = |learner: Learner, grid: fn(&Learner, &[bool]) -> Grid| {
        grid(&learner, is_case)
            .search(&learner, std::slice::from_ref(is_case), seed)
            .best()
            .1
    };
    [
        best(Learner::new(matrix, &design), Grid::new),
        best(Learner::unbounded(matrix, &design), Grid::unbounded),
    ]
}

/// A normal law gives a steadier critical value than the few tables in the tail do.
fn powers(observed: &[Pair], null: &[Pair]) -> [f64; 2] {
    [0, 1].map(|search| {
        let null: Vec<_> = null.iter().map(|pair| pair[search]).collect();
        let critical = mean(&null) + normal_quantile(1.0 - LEVEL) * sd(&null);
        let found = observed.iter().filter(|pair| pair[search] > critical);
        100.0 * found.count() as f64 / observed.len() as f64
    })
}

/// The bootstrap standard error of the difference in power, with the critical values' error in it.
fn error_of_gap(observed: &[Pair], null: &[Pair]) -> f64 {
    let resample = |pairs: &[Pair], rng: &mut Rng| -> Vec<Pair> {
        pairs
            .iter()
            .map(|_| pairs[below(rng, pairs.len())])
            .collect()
    };
    let rng = &mut stream(0, "error of the gap", 0);
    let gaps: Vec<_> = (0..RESAMPLES)
        .map(|_| powers(&resample(observed, rng), &resample(null, rng)))
        .map(|[default, unbounded]| default - unbounded)
        .collect();
    sd(&gaps)
}
