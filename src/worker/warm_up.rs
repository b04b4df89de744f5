//! Browsers compile a function well only once it has run for a while, and all workers share the
//! result. A few small forests, grown while the user picks a file, spare the first run that wait.

use std::hint::black_box;

use crate::simulate::groups::{Difference, PAPER_SIZE, cohort};
use crate::stats::design::Design;
use crate::stats::random::stream;
use crate::tsauc::{Grid, Learner};

const SEARCHES: u32 = 4;

pub fn warm_up() {
    let noise = cohort(
        &mut stream(0, "warm-up", 0),
        PAPER_SIZE,
        0.0,
        Difference::None,
    );
    let learner = Learner::new(&noise.matrix, &Design::independent(noise.is_case.len()));
    for seed in 0..SEARCHES {
        black_box(Grid::new(&learner, &noise.is_case).search(
            &learner,
            std::slice::from_ref(&noise.is_case),
            seed,
        ));
    }
}
