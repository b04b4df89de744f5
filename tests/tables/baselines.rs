//! A follow-up that is adjusted for its baseline.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use cohortdiff::stats::summary::correlation;
use cohortdiff::study::Answer;

use crate::*;

/// Thirty patients, latest visit first. The first has no baseline, and `late` is not measured there.
fn trial() -> Table {
    let rng = &mut stream(1, "trial", 0);
    let mut text = "patient,group,week,age,score,late\n".to_owned();
    for patient in 0..30 {
        let own = 3.0 * normal(rng);
        for week in [8, 4, 0].into_iter().filter(|&week| patient + week > 0) {
            let late = if week > 0 {
                normal(rng).to_string()
            } else {
                String::new()
            };
            let (group, age, score) = (
                group(patient % 2 == 0),
                40 + patient * 7 % 13,
                own + normal(rng),
            );
            text += &format!("P{patient},{group},{week},{age},{score},{late}\n");
        }
    }
    table(text)
}

fn from_week(week: &str, stated: Stated) -> Stated {
    Stated {
        baseline: Some(filter("week", week)),
        ..stated
    }
}

#[test]
fn a_trial_is_first_offered_its_follow_up_adjusted_for_the_baseline() {
    let answers = &unstated(&trial()).doubts[0].answers;
    assert_eq!(
        answers[0],
        Answer::FollowUp {
            visit: filter("week", "4"),
            baseline: filter("week", "0")
        }
    );
    let mut stated = Stated::default();
    answers[0].give(&mut stated);
    assert_eq!(stated, from_week("0", at("week", "4")));
}

#[test]
fn each_feature_loses_what_its_own_baseline_explains() {
    let found = compare(&trial(), &from_week("0", at("week", "4"))).unwrap();
    assert_eq!(feature_names(&found), ["score", "late"]);
    let (score, left) = (&found.features[0], found.matrix.row(0).to_vec());
    let baseline = score.baseline.as_ref().unwrap();
    assert!(correlation(&score.observed, baseline).unwrap() > 0.8);
    assert!(correlation(&left, baseline).unwrap().abs() < 0.1);
    assert_has(&warnings(&found), "no baseline (“week” is “0”): 1 patient");
    assert_has(&warnings(&found), "which most patients lack: “late”");
    let lost: usize = found.account.flow.iter().map(|loss| loss.rows).sum();
    assert_eq!((lost, left.len()), (89 - 29, 29));
}

#[test]
fn visits_are_numbered_from_the_baseline_but_averaged_without_it() {
    let score = |stated| {
        compare(&trial(), &from_week("0", stated)).unwrap().features[0]
            .observed
            .clone()
    };
    let [second, third] = ["4", "8"].map(|week| score(at("week", week)));
    assert_eq!(score(taking(Take::Number(2))), second);
    assert!((score(taking(Take::Average))[0] - second[0].midpoint(third[0])).abs() < 1e-12);
}

#[test]
fn a_baseline_that_cannot_serve_is_named() {
    assert_has(
        &compare(&trial(), &from_week("4", at("week", "4"))).unwrap_err(),
        "also the visit to analyse",
    );
    assert_has(
        &compare(&trial(), &from_week("1", at("week", "4"))).unwrap_err(),
        "No row has “1” in “week”",
    );
    let single = study("group,week", 20, |row| {
        format!("{},{}", group(row < 10), row % 2)
    });
    assert_has(
        &compare(&single, &from_week("0", Stated::default())).unwrap_err(),
        "several rows",
    );
}

#[test]
fn a_numeric_outcome_is_adjusted_for_its_own_baseline() {
    let found = prepared(
        &trial(),
        &by_outcome("score"),
        &from_week("0", at("week", "4")),
        1,
    )
    .unwrap();
    assert_has(
        &facts(&found),
        "A model adjusted for “score at the baseline”",
    );
    assert!(found.design.unexplained(&found.outcome.scores()[0]) < 0.4);
}
