//! What is asked, and what each answer leads to.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use cohortdiff::stats::design::DesignKind;
use cohortdiff::study::{Answer, Key, Topic};

use crate::*;

/// The answers to the one doubt that a table raises.
fn answers(table: &Table) -> Vec<Answer> {
    let mut doubts = unstated(table).doubts;
    assert_eq!(doubts.len(), 1, "{doubts:?}");
    doubts.remove(0).answers
}

fn answered(table: &Table, answer: &Answer) -> Study {
    let mut stated = Stated::default();
    answer.give(&mut stated);
    let found = compare(table, &stated).unwrap();
    answer.withdraw(&mut stated);
    assert_eq!(stated, Stated::default());
    found
}

#[test]
fn numbers_that_may_start_again_are_a_question() {
    let by_group = |cases: usize| {
        study("ID,group", cases + 15, move |row| {
            format!(
                "{},{}",
                1 + row.checked_sub(cases).unwrap_or(row),
                group(row < cases)
            )
        })
    };
    let by_site = study("patient_no,site,group", 40, |row| {
        format!(
            "{},{},{}",
            1 + row % 20,
            ["A", "B"][row / 20],
            group(row % 20 < 10)
        )
    });
    for table in [by_group(10), by_group(15), by_site] {
        let answers = answers(&table);
        assert_eq!(
            answers,
            [
                Answer::EveryRow,
                Answer::Patient(Key::of(&table.columns()[0].name))
            ]
        );
        assert_eq!(answered(&table, &answers[0]).matrix.ncols(), table.rows());
    }
}

#[test]
fn numbers_can_start_again_in_a_study_with_visits() {
    let table = study("patient,site,group,visit", 48, |row| {
        let patient = row / 2;
        format!(
            "{},{},{},{}",
            1 + patient % 12,
            ["A", "B"][patient / 12],
            group(patient % 5 < 2),
            row % 2
        )
    });
    let mut stated = at("visit", "1");
    plan(&table, &by_group(), &stated).doubts[0].answers[0].give(&mut stated);
    assert_eq!(stated.patient.as_ref().unwrap().within, ["site"]);
    assert_eq!(compare(&table, &stated).unwrap().matrix.ncols(), 24);
}

#[test]
fn families_in_one_group_count_once() {
    let table = study("group,patient_id,kin", 60, |row| {
        let family = row / 5 * 2 + usize::from(row % 5 > 1);
        format!("{},P{},F{family}", group(family % 3 == 0), 59 - row)
    });
    let answers = answers(&table);
    assert_eq!(
        answers,
        [Answer::Family("kin".into()), Answer::LeaveOut("kin".into())]
    );
    let found = answered(&table, &answers[0]);
    assert_eq!(found.subject_names[..2], ["P58", "P55"]);
    assert_eq!(
        (found.matrix.ncols(), feature_names(&found)),
        (24, vec!["x", "y"])
    );
    assert_has(
        &warnings(&answered(&table, &answers[1])),
        "may reflect “kin”",
    );
    assert_eq!(
        answered(&table, &Answer::Patient(Key::of("kin"))).matrix,
        found.matrix
    );
}

#[test]
fn matched_sets_are_compared_within_themselves() {
    let table = study("group,patient_id,set", 60, |row| {
        format!("{},P{row},{}", group(row % 3 == 0), 300 + row / 3)
    });
    let found = answered(&table, &answers(&table)[0]);
    assert_eq!(
        (found.design.kind(), found.design.blocks().len()),
        (DesignKind::Stratified, 20)
    );
}

#[test]
fn a_trial_is_not_tested_at_its_baseline_unasked() {
    let table = study("id,group,week", 60, |row| {
        format!(
            "{},{},{}",
            101 + row / 3,
            group(row < 30),
            [12, 0, 4][row % 3]
        )
    });
    let visit = |week| Answer::Visit {
        filter: filter("week", week),
        patients: 20,
    };
    assert_eq!(
        answers(&table)[2..],
        [
            visit("0"),
            visit("4"),
            visit("12"),
            Answer::Take(Take::Average)
        ]
    );
}

#[test]
fn rows_that_are_copies_leave_nothing_to_ask() {
    let rows = (0..24).map(|row| format!("P{0},{1},{0}.5\n", row / 2, group(row % 4 < 2)));
    let table = table(format!("patient,group,x\n{}", String::from_iter(rows)));
    assert_eq!(
        compare(&table, &Stated::default()).unwrap().matrix.ncols(),
        12
    );
}

/// Every control is from the first of three places, which has a third of the cases.
fn recruited(name: &str) -> Table {
    study(&format!("group,{name}"), 120, |row| {
        let place = if row < 60 { row % 3 } else { 0 };
        format!("{},{}", group(row < 60), ["BPTB", "LIV", "ESP"][place])
    })
}

#[test]
fn a_site_that_goes_with_the_outcome_is_a_question() {
    for name in ["sample_origin", "herkunft"] {
        let table = recruited(name);
        assert!(
            matches!(&unstated(&table).doubts[0].topic, Topic::Site { column, .. } if column == name)
        );
        let [within, without, with] = [0, 1, 2].map(|at| answered(&table, &answers(&table)[at]));
        assert_eq!(
            (within.matrix.ncols(), feature_names(&within)),
            (80, vec!["x", "y"])
        );
        assert_has(&warnings(&without), "was not allowed for");
        assert_eq!(feature_names(&with), [name, "x", "y"]);
    }
}

#[test]
fn a_balanced_site_and_a_symptom_are_not_asked_about() {
    let table = study("group,site,pain", 120, |row| {
        let pain = if row < 60 { row % 7 % 3 } else { row % 11 / 5 };
        format!(
            "{},{},{}",
            group(row < 60),
            ["A", "B", "C"][row % 3],
            ["dull", "sharp", "burning"][pain]
        )
    });
    assert_eq!(unstated(&table).doubts, []);
}

#[test]
fn a_site_for_each_group_cannot_be_adjusted_for_and_says_so() {
    let table = study("group,centre", 40, |row| {
        format!("{},{}", group(row < 20), ["A", "B", "C", "D"][row / 10])
    });
    let found = compare(&table, &Stated::default()).unwrap();
    assert_eq!(feature_names(&found), ["x", "y"]);
    assert_has(&warnings(&found), "Each level of “centre” holds one group");
}

#[test]
fn a_diagnosis_that_only_one_group_has_is_no_identifier() {
    let table = study("sample_id,group,subtype", 200, |row| match row < 100 {
        true => format!("S{row},case,"),
        false => format!("S{row},control,type {}", row % 35),
    });
    assert_eq!(
        compare(&table, &Stated::default()).unwrap().matrix.ncols(),
        200
    );
}

#[test]
fn identifiers_that_begin_with_the_group_are_not_pairs() {
    let table = study("id,group", 40, |row| {
        format!("{0}_{1:02},{0}", group(row < 20), 1 + row % 20)
    });
    assert_eq!(
        compare(&table, &Stated::default()).unwrap().design.kind(),
        DesignKind::Independent
    );
}

#[test]
fn numbered_clusters_and_a_few_readmissions_are_asked_about() {
    for arm in [
        |practice| practice < 8,
        |practice: usize| practice * 7 % 16 < 8,
    ] {
        let table = study("group,v", 400, |row| {
            format!("{},{}", group(arm(row % 16)), 1 + row % 16)
        });
        assert!(answers(&table).contains(&Answer::Family("v".into())));
    }
    let readmitted = study("Nom,group", 60, |row| {
        let person = if row < 30 { row / 3 } else { row };
        let name =
            [person % 8, person / 8].map(|at| ["Al", "Bo", "Cy", "Di", "Ed", "Fa", "Gu", "Ho"][at]);
        format!("{},{}", name.join(" "), group(person % 2 == 0))
    });
    assert_eq!(answers(&readmitted)[0], Answer::Patient(Key::of("Nom")));
}

#[test]
fn counted_identifiers_are_pairs_if_their_rows_share_a_trait() {
    let table = study("id,group,born", 40, |row| {
        format!(
            "{},{},{}",
            1 + row / 2,
            group(row % 2 == 0),
            ["X", "Y", "Z"][row / 2 * 5 % 7 % 3]
        )
    });
    assert_eq!(
        compare(&table, &Stated::default()).unwrap().design.kind(),
        DesignKind::Paired
    );
}

#[test]
fn few_pairs_are_not_taken_for_twice_as_many_people() {
    for (name, pairs) in [("id", 4), ("v", 6)] {
        let table = study(&format!("{name},group"), 2 * pairs, |row| {
            format!("{},{}", 113 + row / 2 * 57, ["pre", "post"][row % 2])
        });
        assert_eq!(
            compare(&table, &Stated::default())
                .unwrap()
                .design
                .blocks()
                .len(),
            pairs
        );
    }
}

#[test]
fn a_diagnosis_code_is_hardly_ever_taken_for_the_patient() {
    let is_asked = |seed: &u32| {
        let rng = &mut stream(*seed, "codes", 0);
        let mut draw = |count| cohortdiff::stats::random::below(rng, count);
        let cells = Vec::from_iter((0..40).map(|_| {
            format!(
                "T{}N{}M{},I{}.{}",
                1 + draw(4),
                draw(3),
                draw(2),
                20 + 3 * draw(6),
                draw(3) * 4
            )
        }));
        !unstated(&study("group,TNM,ICD", 40, |row| {
            format!("{},{}", group(row < 20), cells[row])
        }))
        .doubts
        .is_empty()
    };
    assert!((0..100).filter(is_asked).count() <= 2);
}

#[test]
fn a_stem_that_joins_no_rows_is_refused() {
    let table = study("sample,group", 12, |row| {
        format!("{}.{},{}", 101 + row / 2, 1 + row % 2, group(row < 6))
    });
    let stated = Stated {
        patient: Some(Key {
            is_stem: true,
            ..Key::of("sample")
        }),
        ..Stated::default()
    };
    assert_has(
        &compare(&table, &stated).unwrap_err(),
        "change the column's kind to text",
    );
}
