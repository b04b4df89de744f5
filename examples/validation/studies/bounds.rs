//! Whether the savings on wide and on long tables cost power.

use cohortdiff::simulate::groups::{Cohort, Difference, Size, cohort};
use cohortdiff::stats::design::Design;
use cohortdiff::tsauc::{Grid, Learner};

use super::power::pooled_power;
use super::{header, percent, replicate, row};

pub fn run(tables: usize) {
    use Difference::{Shift, Spread};
    let wide = Size {
        cases: 11,
        controls: 27,
        features: 3051,
    };
    let long = Size {
        cases: 2500,
        controls: 2500,
        features: 50,
    };
    let wide_rows = [
        (
            "38 x 3,051: two features +2.2",
            Shift {
                features: 2,
                by: 2.2,
            },
        ),
        (
            "38 x 3,051: 30 features +1",
            Shift {
                features: 30,
                by: 1.0,
            },
        ),
    ];
    let long_rows = [
        (
            "5,000 x 50: two features +0.1",
            Shift {
                features: 2,
                by: 0.1,
            },
        ),
        (
            "5,000 x 50: ten features x 1.05",
            Spread {
                features: 10,
                times: 1.05,
            },
        ),
    ];
    header(
        &format!("Power of ts-AUC, % of {tables} tables"),
        &["Table and difference", "Default", "Unbounded"],
    );
    for (size, rows) in [(wide, wide_rows), (long, long_rows)] {
        // The rows of one size share their critical values, from tables with no difference.
        let statistics = |name, difference| -> [Vec<f64>; 2] {
            let pairs = replicate(name, tables, |rng, seed| {
                both_searches(&cohort(rng, size, 0.3, difference), seed)
            });
            [0, 1].map(|search| pairs.iter().map(|pair| pair[search]).collect())
        };
        let null = statistics("no difference", Difference::None);
        for (name, difference) in rows {
            let observed = statistics(name, difference);
            row(
                name,
                [0, 1].map(|search| percent(pooled_power(&observed[search], &null[search]))),
            );
        }
    }
}

fn both_searches(Cohort { matrix, is_case }: &Cohort, seed: u32) -> [f64; 2] {
    let design = Design::independent(is_case.len());
    let best = |learner: Learner, grid: fn(usize, usize) -> Grid| {
        grid(learner.features(), learner.draws(is_case))
            .search(&learner, is_case, seed)
            .best()
            .1
    };
    [
        best(Learner::new(matrix, &design), Grid::new),
        best(Learner::unbounded(matrix, &design), Grid::unbounded),
    ]
}
