//! How often each test finds a difference that is not there.

use cohortdiff::analysis::compare::forests::{Forests, as_published};

use cohortdiff::analysis::compare::{PublishedSearch, Test};
use cohortdiff::analysis::pool::{Serial, Shared, Step};
use cohortdiff::simulate::groups::{Cohort, Difference, PAPER_SIZE, Size, cohort};
use cohortdiff::stats::calibration::LEVEL;
use cohortdiff::stats::corrections::{benjamini_hochberg, bonferroni};
use cohortdiff::stats::design::Design;
use cohortdiff::stats::rank_tests::mann_whitney;
use cohortdiff::tsauc::Learner;
use pollster::block_on;

use super::decision::Decision;
use super::{header, percent, rates, replicate, row};

type Transform = fn(f64) -> f64;

pub fn run(tables: usize) {
    let rows: [(&str, Size, Transform); 5] = [
        ("24 + 99 by 17, normal", PAPER_SIZE, |x| x),
        (
            "30 + 30 by 17, normal",
            Size {
                cases: 30,
                controls: 30,
                features: 17,
            },
            |x| x,
        ),
        (
            "15 + 45 by 17, skewed",
            Size {
                cases: 15,
                controls: 45,
                features: 17,
            },
            |x| libm::exp(1.5 * x),
        ),
        (
            "15 + 45 by 17, tied (3 values)",
            Size {
                cases: 15,
                controls: 45,
                features: 17,
            },
            |x| x.round().clamp(-1.0, 1.0),
        ),
        (
            "13 + 24 by 200, normal",
            Size {
                cases: 13,
                controls: 24,
                features: 200,
            },
            |x| x,
        ),
    ];
    header(
        &format!("False positives, % of {tables} tables"),
        &[
            "Table",
            "Verdict",
            "ts-AUC",
            "MMD",
            "Max-T",
            "Bonferroni",
            "BH",
            "As published",
        ],
    );
    for (name, size, transform) in rows {
        let found = replicate(name, tables, |rng, seed| {
            let mut cohort = cohort(rng, size, 0.3, Difference::None);
            cohort.matrix.mapv_inplace(transform);
            significant(cohort, seed)
        });
        row(name, rates(&found).map(percent));
    }
}

fn significant(cohort: Cohort, seed: u32) -> [bool; 7] {
    let (codes, Cohort { matrix, is_case }) = (cohort.codes(), cohort);
    let (design, step) = (Design::independent(is_case.len()), Step::whole(""));
    let mut decision = Decision::new(&matrix, &design, &codes, seed, 99);
    let [verdict, tsauc, mmd, max_t] = Test::ALL.map(|test| decision.is_significant(test));

    let tests = matrix
        .rows()
        .into_iter()
        .filter_map(|feature| mann_whitney(&feature.to_vec(), &is_case));
    let raw: Vec<_> = tests.map(|test| test.p_two_sided()).collect();
    let [bonferroni, bh] = [bonferroni, benjamini_hochberg]
        .map(|correct| correct(&raw).into_iter().fold(1.0, f64::min));

    let forests = Shared::new(Forests {
        learner: Learner::as_published(&matrix),
        contests: vec![is_case],
        feature_of: Vec::new(),
        seed,
    });
    let published = block_on(as_published(
        &Serial,
        &step,
        &forests,
        PublishedSearch::Bayesian,
    ))
    .unwrap();
    let [bonferroni, bh, published] =
        [bonferroni, bh, published.uncalibrated_p_value].map(|p| p <= LEVEL);
    [verdict, tsauc, mmd, max_t, bonferroni, bh, published]
}
