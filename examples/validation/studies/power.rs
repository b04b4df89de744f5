//! How often each test finds a difference that is there.

use cohortdiff::analysis::compare::Settings;
use cohortdiff::analysis::compare::significance::{Draws, Statistics};
use cohortdiff::analysis::pool::{Serial, Shared, Step};
use cohortdiff::simulate::groups::{Cohort, Difference, PAPER_SIZE, cohort};
use cohortdiff::stats::design::Design;
use cohortdiff::stats::ranks::sorted;
use cohortdiff::stats::summary::{mean, quantile};
use cohortdiff::tsauc::calibration::{LEVEL, combine};
use pollster::block_on;

use super::{header, percent, replicate, row};

/// Permutations of each table that go into the pooled critical values.
const POOLED: usize = 4;

pub fn run(tables: usize) {
    use Difference::{Decorrelation, Shift, Spread, Subgroup};
    let rows = [
        (
            "All features +0.35",
            0.3,
            Shift {
                features: 17,
                by: 0.35,
            },
            false,
        ),
        (
            "Two features +0.65",
            0.3,
            Shift {
                features: 2,
                by: 0.65,
            },
            false,
        ),
        (
            "Six features x 1.6",
            0.3,
            Spread {
                features: 6,
                times: 1.6,
            },
            false,
        ),
        (
            "Four features +0.5, correlation 0.7",
            0.7,
            Shift {
                features: 4,
                by: 0.5,
            },
            false,
        ),
        (
            "Five features lose their correlation of 0.7",
            0.7,
            Decorrelation { features: 5 },
            false,
        ),
        (
            "Four features +0.6, then exp(1.5 x)",
            0.3,
            Shift {
                features: 4,
                by: 0.6,
            },
            true,
        ),
        (
            "A third of the cases +2 on four features",
            0.3,
            Subgroup {
                features: 4,
                by: 2.0,
            },
            false,
        ),
    ];
    header(
        &format!("Power, % of {tables} tables"),
        &[
            "What differs in the cases",
            "ts-AUC",
            "MMD",
            "Max-T",
            "Combined",
        ],
    );
    let mut table = Vec::new();
    for (name, correlation, difference, skewed) in rows {
        let draws = replicate(name, tables, |rng, seed| {
            let mut cohort = cohort(rng, PAPER_SIZE, correlation, difference);
            if skewed {
                cohort.matrix.mapv_inplace(|x| libm::exp(1.5 * x));
            }
            draw(&cohort, seed)
        });
        let tests: [fn(&Draws) -> &Vec<f64>; 3] = [
            |draws| &draws.tsauc,
            |draws| &draws.mmd,
            |draws| &draws.max_t,
        ];
        let observed =
            tests.map(|test| draws.iter().map(|draws| test(draws)[0]).collect::<Vec<_>>());
        let permuted = tests.map(|test| {
            draws
                .iter()
                .flat_map(|draws| test(draws)[1..].to_vec())
                .collect::<Vec<_>>()
        });
        let single = |test: usize| pooled_power(&observed[test], &permuted[test]);
        let powers = [
            single(0),
            single(1),
            single(2),
            combined_power(&observed, &permuted),
        ];
        row(name, powers.map(percent));
        table.push(powers);
    }
    row(
        "Mean",
        (0..4).map(|test| {
            percent(mean(
                &table.iter().map(|powers| powers[test]).collect::<Vec<_>>(),
            ))
        }),
    );
}

fn draw(Cohort { matrix, is_case }: &Cohort, seed: u32) -> Draws {
    let statistics = Statistics::new(
        matrix,
        &Design::independent(is_case.len()),
        is_case,
        &Settings::default(),
        seed,
    );
    let mut draws = Draws::default();
    block_on(draws.extend(
        &Serial,
        Step::whole(""),
        &Shared::new(statistics),
        0..1 + POOLED,
        |_| true,
    ))
    .unwrap();
    draws
}

/// The percentage of observed statistics above the critical value of the permuted ones.
fn pooled_power(observed: &[f64], permuted: &[f64]) -> f64 {
    let critical = quantile(&sorted(permuted), 1.0 - LEVEL);
    100.0
        * observed
            .iter()
            .filter(|&&statistic| statistic > critical)
            .count() as f64
        / observed.len() as f64
}

/// Each table's observed statistics are combined among all the pooled permutations.
fn combined_power(observed: &[Vec<f64>; 3], permuted: &[Vec<f64>; 3]) -> f64 {
    let tables = observed[0].len();
    let power = |table: usize| {
        let sets = [0, 1, 2].map(|test| [&[observed[test][table]], &permuted[test][..]].concat());
        let sums = combine(&sets.each_ref().map(Vec::as_slice));
        pooled_power(&sums[..1], &sums[1..])
    };
    (0..tables).map(power).sum::<f64>() / tables as f64
}
