//! How close Bayesian optimisation comes to the best of the full grid.

use cohortdiff::analysis::compare::PublishedSearch;
use cohortdiff::analysis::compare::forests::{Forests, as_published};
use cohortdiff::analysis::pool::{Serial, Shared, Step};
use cohortdiff::simulate::groups::{Cohort, Difference, PAPER_SIZE, cohort};
use cohortdiff::stats::random::shuffle;
use cohortdiff::stats::summary::mean;
use cohortdiff::tsauc::Learner;
use pollster::block_on;

use super::{header, replicate, row};

const RANDOM_SEARCHES: usize = 200;

pub fn run(tables: usize) {
    use Difference::{Shift, Spread};
    let differences = [
        Difference::None,
        Shift {
            features: 17,
            by: 0.35,
        },
        Shift {
            features: 2,
            by: 0.65,
        },
        Spread {
            features: 6,
            times: 1.6,
        },
    ];
    let trials = replicate("search", tables, |rng, seed| {
        let Cohort { matrix, is_case } = cohort(
            rng,
            PAPER_SIZE,
            0.3,
            differences[seed as usize % differences.len()],
        );
        let forests = Shared::new(Forests {
            learner: Learner::as_published(&matrix),
            contests: vec![is_case],
            feature_of: Vec::new(),
            seed,
        });
        let [full, bayesian] = [PublishedSearch::Grid, PublishedSearch::Bayesian].map(|method| {
            block_on(as_published(&Serial, &Step::whole(""), &forests, method))
                .unwrap()
                .search
        });
        let (best, budget) = (full.best().1, bayesian.tried().count());
        let mut aucs: Vec<_> = full.tried().map(|(_, auc)| auc).collect();
        let random = |_| {
            shuffle(rng, &mut aucs);
            best - aucs[..budget].iter().copied().fold(0.0, f64::max)
        };
        let random = mean(&(0..RANDOM_SEARCHES).map(random).collect::<Vec<_>>());
        [
            best - bayesian.best().1,
            random,
            budget as f64,
            full.grid.settings() as f64,
        ]
    });
    let [bayesian, random, budget, settings] =
        [0, 1, 2, 3].map(|i| mean(&trials.iter().map(|trial| trial[i]).collect::<Vec<_>>()));
    header(
        &format!("The published search, mean of {tables} tables"),
        &["Search", "Forests", "AUC short of the full grid's best"],
    );
    for (name, shortfall) in [
        ("Bayesian optimisation", bayesian),
        ("Random search", random),
    ] {
        row(
            name,
            [format!("{budget} of {settings}"), format!("{shortfall:.4}")],
        );
    }
}
