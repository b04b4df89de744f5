//! Which rows and columns are used, and what the user is told.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use cohortdiff::stats::outcome::Outcome;
use cohortdiff::study::{OutcomeChoice, group_columns, plan_comparison, prepare_ranking};

use crate::*;

/// 20 cases, then 20 controls, and one more column.
fn with_column(name: &str, cell: impl Fn(usize) -> String) -> Table {
    study(&format!("group,{name}"), 40, |row| {
        format!("{},{}", group(row < 20), cell(row))
    })
}

fn reason(name: &str, cell: impl Fn(usize) -> String) -> String {
    let plan = plan_comparison(&with_column(name, cell), &by_group(), &Roles::default());
    assert_eq!((plan.problem, plan.subjects), (None, 40), "{name}");
    plan.set_aside
        .into_iter()
        .map(|aside| aside.reason)
        .collect()
}

#[test]
fn traps_are_set_aside_with_their_reason() {
    assert_has(
        &reason("Patient No", |row| (row * row * 7).to_string()),
        "identifier",
    );
    assert_has(&reason("a", |row| row.to_string()), "counter");
    assert_has(&reason("a", |row| (row * 7 % 40).to_string()), "counter");
    assert_has(
        &reason("a", |row| (row / 20 * 500 + row).to_string()),
        "counter",
    );
    assert_has(
        &reason("a", |row| (7_000_000 + row * row).to_string()),
        "serial",
    );
    assert_has(
        &reason("a", |row| format!("{}/03/2024", 1 + row / 2)),
        "dates",
    );
    assert_has(
        &reason("a", |row| (20_240_301 + row * 11 % 28).to_string()),
        "dates",
    );
    assert_has(
        &reason("a", |row| (45_300 + row * 11 % 280).to_string()),
        "dates",
    );
    assert_has(
        &reason("a", |row| format!("seen in room {row}")),
        "free text",
    );
    assert_has(&reason("a", |_| "1.5".into()), "constant");
    assert_has(&reason("a", |_| String::new()), "empty");
    assert_has(&reason("a", |row| (row / 20).to_string()), "recoding");
    assert_has(
        &reason("a", |row| ["ward", "icu", "home", "work"][row / 10].into()),
        "recoding",
    );
    assert_has(
        &reason("a", |row| {
            (usize::from(row < 20) * (1 + row * 3 % 4)).to_string()
        }),
        "recoding",
    );
    assert_has(
        &reason("a", |row| {
            if row < 20 {
                format!("{row}.5")
            } else {
                String::new()
            }
        }),
        "whole group “control”",
    );
    assert_has(
        &reason("a", |row| {
            if row % 3 == 0 {
                format!("{row}.5")
            } else {
                String::new()
            }
        }),
        "more than half",
    );
}

#[test]
fn measurements_stay_in() {
    assert_eq!(reason("age", |row| (40 + row * 2 / 3).to_string()), "");
    assert_eq!(reason("platelets", |row| (150 + row * 7).to_string()), "");
    assert_eq!(reason("PT", |row| (11 + row * 7 % 9).to_string()), "");
    assert_eq!(reason("Child", |row| (5 + row * 7 % 9).to_string()), "");
    assert_eq!(reason("ID1", |row| (row * 7 % 13).to_string()), "");
    assert_eq!(
        reason("patient_age", |row| (50 + row * 7 % 20).to_string()),
        ""
    );
    assert_eq!(reason("tiny", |row| format!("{}e-14", row * 7 % 13)), "");
}

#[test]
fn a_measurement_that_separates_the_groups_stays_with_a_notice() {
    let prepared = compare(
        &with_column("marker", |row| format!("{row}.5")),
        &Roles::default(),
    )
    .unwrap();
    assert_eq!(feature_names(&prepared), ["marker", "x", "y"]);
    assert_has(&prepared.account.warnings.concat(), "“marker” alone");
}

#[test]
fn columns_can_be_restored_and_ignored() {
    let table = with_column("n", |row| row.to_string());
    let roles = Roles {
        include: vec!["N".into()],
        ignore: vec!["x".into()],
        ..Roles::default()
    };
    let prepared = compare(&table, &roles).unwrap();
    assert_eq!(feature_names(&prepared), ["n", "y"]);
    assert_has(&prepared.account.warnings.concat(), "Kept at your request");
    let misspelt = Roles {
        ignore: vec!["z".into()],
        ..Roles::default()
    };
    assert_has(
        &compare(&table, &misspelt).unwrap_err().message,
        "no column “z”",
    );
}

#[test]
fn categories_become_indicators() {
    let table = study("group,sex,pain", 12, |row| {
        format!(
            "{},{},{}",
            group(row < 6),
            ["F", "M"][row % 2],
            ["none", "mild", "severe"][row % 3]
        )
    });
    let prepared = compare(&table, &Roles::default()).unwrap();
    let names: Vec<_> = prepared.coded.iter().map(|coded| &coded.name).collect();
    assert_eq!(
        names,
        [
            "sex = M",
            "pain = mild",
            "pain = none",
            "pain = severe",
            "x",
            "y"
        ]
    );
    assert_eq!(
        prepared.matrix.column(1).to_vec()[..4],
        [1.0, 1.0, 0.0, 0.0]
    );
}

#[test]
fn the_cases_are_chosen_by_meaning_whatever_the_order_of_rows() {
    for (cases, controls, count) in [
        ("yes", "no", 7),
        ("Faller", "Non-faller", 7),
        ("PD", "healthy", 7),
        ("1", "0", 7),
        ("2", "1", 7),
        ("A", "B", 3),
    ] {
        for cases_first in [true, false] {
            let level = |row: usize| {
                if (if cases_first { row } else { 9 - row }) < count {
                    cases
                } else {
                    controls
                }
                .to_string()
            };
            assert_eq!(
                compare(&study("group", 10, level), &Roles::default())
                    .unwrap()
                    .labels
                    .classes,
                [cases, controls]
            );
        }
    }
}

#[test]
fn other_levels_and_unlabelled_rows_are_counted_and_left_out() {
    let table = study("group", 16, |row| ["a", "b", "c", ""][row % 4].into());
    let plan = plan_comparison(&table, &by_group(), &Roles::default());
    assert_eq!(plan.levels.len(), 3);
    assert_has(&plan.problem.unwrap().with_flag(), "--cases");
    let choice = GroupChoice {
        cases: Some("C".into()),
        controls: Some("a".into()),
        ..by_group()
    };
    let prepared = prepare_comparison(&table, &choice, &Roles::default(), 1).unwrap();
    assert_eq!(prepared.outcome.is_case().unwrap(), [false, true].repeat(4));
    assert_has(&prepared.account.facts[0], "is empty: 4 rows");
    assert_has(
        &prepared.account.facts[1],
        "another level of “group”: 4 rows",
    );
}

#[test]
fn hopeless_tables_name_the_cause() {
    let message = |table: Table| compare(&table, &Roles::default()).unwrap_err().message;
    assert_has(
        &message(study("group", 10, |_| "case".into())),
        "only one group",
    );
    assert_has(
        &message(study("group", 10, |row| group(row < 2).into())),
        "“case” is too small",
    );
    assert_has(
        &message(study("group", 40, |row| format!("{row}.5"))),
        "too many for groups",
    );
    assert_has(
        &message(table(format!("group,k\n{}", "a,1\nb,1\n".repeat(4)))),
        "no usable feature",
    );
}

#[test]
fn the_account_holds_no_identifier_and_no_value() {
    let table = study("patient,group,age,weight", 48, |row| {
        let weight = match row {
            0 => "SECRET".into(),
            2 => "9999".into(),
            _ => (60 + row * 7 % 23).to_string(),
        };
        format!(
            "SECRET{},{},{}.777,{weight}",
            row / 2,
            group(row % 4 < 2),
            30 + row / 2
        )
    });
    let account = compare(
        &table,
        &Roles {
            strata: vec!["age".into()],
            ..Roles::default()
        },
    )
    .unwrap()
    .account;
    let json = serde_json::to_string(&account).unwrap();
    assert_has(&json, "cell D2");
    assert_has(&json, "code for missing");
    assert!(
        !json.contains("SECRET") && !json.contains("9999") && !json.contains("777"),
        "{json}"
    );
}

#[test]
fn outcomes_are_classes_or_numbers() {
    let table = study("score,band,log,dead", 30, |row| {
        let score = row * 7 % 30;
        format!(
            "{score}.5,{},{},{}",
            ["low", "mid", "high"][score / 10],
            libm::log(score as f64 + 0.5),
            row / 2 % 2
        )
    });
    let rank = |column: &str, split_at| {
        prepare_ranking(
            &table,
            &OutcomeChoice {
                column: column.into(),
                split_at,
                ..OutcomeChoice::default()
            },
            &Roles::default(),
            1,
        )
        .unwrap()
    };
    let score = rank("score", None);
    assert!(matches!(&score.outcome, Outcome::Number(values) if values[1] == 7.5));
    assert_eq!(feature_names(&score), ["dead", "x", "y"]);
    assert_eq!(rank("dead", None).labels.classes, ["1", "0"]);
    assert_eq!(rank("band", None).labels.classes.len(), 3);
    let split = rank("score", Some(7.5));
    assert!(matches!(&split.outcome, Outcome::Classes(codes) if codes[..3] == [1, 1, 0]));
    assert_eq!(feature_names(&split), ["dead", "x", "y"]);
    assert_eq!(split.labels.before_split.unwrap()[2], 14.5);
}

#[test]
fn the_likeliest_group_column_comes_first() {
    let table = study("sex,smoker,status", 20, |row| {
        format!(
            "{},{},{}",
            ["F", "M"][row % 2],
            ["yes", "no"][row % 3 / 2],
            row / 10
        )
    });
    assert_eq!(group_columns(&table), ["status", "smoker", "sex"]);
}

#[test]
fn a_rare_level_does_not_make_the_controls_the_cases() {
    let table = study("group", 13, |row| {
        ["control", "patient", "other"][row / 6].into()
    });
    let choice = OutcomeChoice {
        column: "group".into(),
        ..OutcomeChoice::default()
    };
    let prepared = prepare_ranking(&table, &choice, &Roles::default(), 1).unwrap();
    assert_eq!(prepared.labels.classes, ["patient", "control"]);
}
