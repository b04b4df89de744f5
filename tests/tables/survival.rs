//! A time to an event.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use cohortdiff::stats::outcome::Outcome;
use cohortdiff::study::{Answer, Event, Key};

use crate::*;

/// Two patients in three have the event.
fn followed(header: &str, [censored, event]: [&str; 2]) -> Table {
    study(header, 45, |row| {
        format!(
            "{}.5,{}",
            row * 7 % 45,
            if row % 3 == 0 { censored } else { event }
        )
    })
}

fn with_event(column: &str, level: Option<&str>) -> Stated {
    Stated {
        event: Some(Event {
            column: column.into(),
            level: level.map(String::from),
        }),
        ..Stated::default()
    }
}

fn ranked(table: &Table, stated: &Stated) -> Result<Study, String> {
    prepared(table, &by_outcome(&table.columns()[0].name), stated, 1)
}

fn events(study: &Study) -> usize {
    let Outcome::Survival(fates) = &study.outcome else {
        panic!("not censored")
    };
    fates.iter().filter(|fate| fate.is_event).count()
}

#[test]
fn a_time_beside_its_event_is_asked_about_with_the_likely_level_first() {
    for (header, levels) in [
        ("time,status", ["1", "2"]),
        ("Survival (months),v", ["0", "1"]),
        ("Dauer,Ausgang", ["alive", "dead"]),
        ("days,censored", ["1", "0"]),
    ] {
        let table = followed(header, levels);
        let doubts = plan(
            &table,
            &by_outcome(&table.columns()[0].name),
            &Stated::default(),
        )
        .doubts;
        let mut stated = Stated::default();
        doubts[0].answers[0].give(&mut stated);
        let found = ranked(&table, &stated).unwrap();
        assert_eq!(
            (events(&found), feature_names(&found)),
            (30, vec!["x", "y"]),
            "{header}"
        );

        doubts[0].answers[0].withdraw(&mut stated);
        assert!(matches!(doubts[0].answers[2], Answer::Feature(_)));
        doubts[0].answers[2].give(&mut stated);
        assert!(matches!(
            ranked(&table, &stated).unwrap().outcome,
            Outcome::Number(_)
        ));
    }
    for header in ["Age (years),sex", "BMI,smoking status"] {
        assert!(ranked(&followed(header, ["0", "1"]), &Stated::default()).is_ok());
    }
}

#[test]
fn follow_up_that_stops_at_one_time_gives_the_event_away_under_any_name() {
    let table = study("a,b", 60, |row| {
        format!("{},{}", (row * 7 % 60).min(40), u8::from(row * 7 % 60 < 40))
    });
    assert_has(
        &ranked(&table, &Stated::default()).unwrap_err(),
        "that “b” records",
    );
}

#[test]
fn the_events_level_is_taken_only_where_it_is_plain() {
    for levels in [["0", "1"], ["no", "yes"], ["alive", "dead"]] {
        assert_eq!(
            events(&ranked(&followed("t,e", levels), &with_event("e", None)).unwrap()),
            30
        );
    }
    for (header, name, levels) in [
        ("t,e", "e", ["1", "2"]),
        ("t,censored", "censored", ["0", "1"]),
    ] {
        assert_has(
            &ranked(&followed(header, levels), &with_event(name, None)).unwrap_err(),
            "Which level of",
        );
    }
}

#[test]
fn bad_times_and_events_are_named() {
    let table = study("t,e,none", 20, |row| {
        format!("{}.5,{},0", row as i32 * 7 % 20 - 2, row % 2)
    });
    let refusal = |table, column, level| ranked(table, &with_event(column, level)).unwrap_err();
    assert_has(
        &refusal(&table, "e", None),
        "“t” is negative for 2 patients",
    );
    assert_has(&refusal(&table, "t", None), "cannot also be");
    assert_has(
        &refusal(&table, "x", None),
        "“x” does not say whether an event happened",
    );
    let quiet = followed("t,e", ["0", "0"]);
    assert_has(&refusal(&quiet, "e", None), "too few events");
    assert_has(
        &refusal(&quiet, "e", Some("dead")),
        "“e” is “dead” for 0 patients",
    );
}

#[test]
fn an_unknown_fate_is_counted_and_a_second_coding_of_the_event_is_no_feature() {
    let table = study("t,e,vital", 40, |row| {
        format!(
            "{}.5,{}",
            row * 7 % 40,
            ["0,A", "1,B", "1,B", ",A"][row % 4]
        )
    });
    let found = ranked(&table, &with_event("e", None)).unwrap();
    assert_eq!(
        (found.matrix.ncols(), feature_names(&found)),
        (30, vec!["x", "y"])
    );
    assert_has(&warnings(&found), "“e” is empty: 10 patients");
}

#[test]
fn what_would_misread_the_event_is_refused() {
    let (table, stated) = (followed("t,e", ["0", "1"]), with_event("e", None));
    let adjusted = Stated {
        adjust: vec!["e".into()],
        ..stated.clone()
    };
    assert_has(
        &ranked(&table, &adjusted).unwrap_err(),
        "“e” holds the groups, the outcome or its event",
    );
    assert_has(
        &ranked(&followed("t,e", ["", "1"]), &stated).unwrap_err(),
        "only events, and 15 empty cells",
    );
    let twice = study("t,e,patient", 40, |row| {
        format!("{}.5,{},P{}", row * 7 % 40, row % 3 % 2, row / 2)
    });
    let averaged = Stated {
        take: Some(Take::Average),
        patient: Some(Key::of("patient")),
        ..stated
    };
    assert_has(
        &ranked(&twice, &averaged).unwrap_err(),
        "cannot be averaged",
    );
}
