//! The verdict before the run has ended, and finishing there.

use std::cell::RefCell;

use cohortdiff::analysis::compare::Settings;
use cohortdiff::analysis::pool::{Early, Job, Pool, Serial, Shared, Step, Stopped};
use cohortdiff::analysis::{self, Record};
use cohortdiff::simulate::groups::{Difference, Size, cohort};
use cohortdiff::stats::random::stream;
use cohortdiff::table::read;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{analyse, csv_of, quick, request, source};

#[derive(Default)]
struct Watcher {
    heard: RefCell<Vec<Early>>,
    finishes: bool,
}

impl Pool for Watcher {
    async fn run<J: Job>(
        &self,
        step: Step,
        shared: &Shared<J>,
        tasks: Vec<J::Task>,
    ) -> Result<Vec<J::Output>, Stopped> {
        if self.finishes
            && matches!(
                self.heard.borrow().last(),
                Some(Early::Verdict {
                    can_finish: true,
                    ..
                })
            )
        {
            return Err(Stopped::Finishing);
        }
        Serial.run(step, shared, tasks).await
    }

    fn announce(&self, early: Early) {
        self.heard.borrow_mut().push(early);
    }
}

fn table(by: f64) -> String {
    let size = Size {
        cases: 12,
        controls: 14,
        features: 4,
    };
    csv_of(
        &cohort(
            &mut stream(1, "early", 0),
            size,
            0.3,
            Difference::Shift { features: 4, by },
        ),
        Vec::new(),
    )
}

fn with(permutations: usize) -> analysis::Request {
    request(Settings {
        permutations,
        importance: true,
        ..quick()
    })
}

fn watched(text: &str, finishes: bool) -> (Record, Vec<String>) {
    let (pool, table) = (
        Watcher {
            finishes,
            ..Watcher::default()
        },
        read(&source(text), None, &Default::default()).unwrap(),
    );
    let record = pollster::block_on(analysis::run(&pool, &table, &with(299)))
        .unwrap()
        .record;
    (
        record,
        pool.heard.take().iter().map(Early::to_string).collect(),
    )
}

#[test]
fn a_plain_difference_is_announced_after_99_permutations_and_then_refined() {
    let (record, heard) = watched(&table(2.0), false);
    assert_eq!(record, analyse(&table(2.0), &with(299)).unwrap().record);
    assert!(
        heard.len() == 3 && heard[0].starts_with("The groups differ (p = 0.010 after 99 shuffles)"),
        "{heard:?}"
    );
    assert_eq!(
        watched(&table(0.0), true).1[0].split(" (").next(),
        Some("There is no clear evidence of a difference")
    );
}

#[test]
fn finishing_there_is_the_same_as_asking_for_that_many() {
    assert_eq!(
        watched(&table(2.0), true).0,
        analyse(&table(2.0), &with(99)).unwrap().record
    );
}
