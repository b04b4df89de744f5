//! Repeated visits, pairs and strata.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use cohortdiff::stats::design::DesignKind;
use cohortdiff::study::{OutcomeChoice, Visit, plan_comparison, prepare_ranking};

use crate::*;

/// 16 cases with 4 visits and 16 controls with 2, latest first. `score` is the visit and a half.
fn visits(subject: &str, prefix: &str) -> Table {
    study(&format!("{subject},group,visit,score"), 96, |row| {
        let (patient, visit) = if row < 64 {
            (row / 4, 4 - row % 4)
        } else {
            (row / 2 - 16, 2 - row % 2)
        };
        format!(
            "{prefix}{patient},{},{visit},{}.5",
            group(row < 64),
            visit + patient % 2 * 10
        )
    })
}

fn scores(visit: Visit) -> Vec<f64> {
    let prepared = compare(
        &visits("patient_id", "P"),
        &Roles {
            visit,
            ..Roles::default()
        },
    )
    .unwrap();
    assert_eq!(feature_names(&prepared), ["score", "x", "y"]);
    prepared.features[0].observed.clone()
}

#[test]
fn one_visit_is_used_for_each_patient() {
    assert_eq!(scores(Visit::First), [1.5, 11.5].repeat(16));
    assert_eq!(scores(Visit::Number(2)), [2.5, 12.5].repeat(16));
    assert_eq!(
        scores(Visit::Where {
            column: "visit".into(),
            value: "2".into()
        }),
        [2.5, 12.5].repeat(16)
    );
}

#[test]
fn means_are_over_equal_counts() {
    assert_eq!(scores(Visit::Average), [2.0, 12.0].repeat(16));
}

#[test]
fn patients_are_found_by_name_or_by_pattern() {
    for (name, prefix) in [
        ("ID", ""),
        ("Subject", ""),
        ("PATNO", ""),
        ("dossier", "D-"),
        ("dossier", ""),
    ] {
        let repeats = plan_comparison(&visits(name, prefix), &by_group(), &Roles::default())
            .repeats
            .unwrap();
        assert_eq!(
            (
                repeats.subject_column.as_str(),
                repeats.patients,
                repeats.visits
            ),
            (name, 32, [2, 4])
        );
    }
    let independent = Roles {
        independent_rows: true,
        ..Roles::default()
    };
    assert_eq!(
        compare(&visits("ID", ""), &independent)
            .unwrap()
            .matrix
            .ncols(),
        96
    );
}

#[test]
fn no_patient_column_is_invented() {
    let table = study("id,group,site_id,age,ward,name", 120, |row| {
        let age = row / 3 + row * row % 3 + row / 60 * 5;
        format!(
            "{row},{},{},{age},W{},Person {}",
            group(row < 60),
            row % 12,
            row * 7 % 15,
            row.max(1)
        )
    });
    let plan = plan_comparison(&table, &by_group(), &Roles::default());
    assert_eq!((plan.repeats, plan.subjects), (None, 120));
}

#[test]
fn merged_identifiers_and_hidden_repeats_are_not_silent() {
    let merged = study("patient,group", 48, |row| {
        format!(
            "{},{}",
            if row % 3 == 0 {
                format!("P{row}")
            } else {
                String::new()
            },
            group(row < 24)
        )
    });
    assert_eq!(
        compare(&merged, &Roles::default()).unwrap().matrix.ncols(),
        16
    );
    let hidden = study("file,group", 48, |row| {
        format!("S{}_{},{}", row / 3, row % 3, group(row < 24))
    });
    let prepared = compare(&hidden, &Roles::default()).unwrap();
    assert_eq!(prepared.matrix.ncols(), 16);
    assert_has(&prepared.account.warnings.concat(), "only in its last part");
}

#[test]
fn visits_follow_their_dates_or_labels() {
    for (header, later, earlier) in [
        ("seen", "02/03/2024", "25/02/2024"),
        ("visit", "Week 10", "Week 2"),
        ("redcap_event_name", "a_year_on", "baseline_arm_1"),
    ] {
        let table = study(&format!("record_id,group,{header},k"), 24, |row| {
            format!(
                "{},{},{},{}.5",
                row / 2,
                group(row < 12),
                [later, earlier][row % 2],
                row % 4
            )
        });
        assert_eq!(
            compare(&table, &Roles::default()).unwrap().features[0].observed,
            [1.5, 3.5].repeat(6),
            "{header}"
        );
    }
}

#[test]
fn patients_in_both_groups_are_paired() {
    let table = study("patient,group,sex", 21, |row| {
        format!(
            "P{},{},{}",
            row % 11,
            ["before", "after"][row / 11],
            ["F", "M"][row % 11 % 2]
        )
    });
    let prepared = compare(&table, &Roles::default()).unwrap();
    assert_eq!(
        (prepared.design.kind(), prepared.design.blocks().len()),
        (DesignKind::Paired, 10)
    );
    for pair in prepared.design.blocks() {
        assert_eq!(
            prepared.subject_names[pair[0]],
            prepared.subject_names[pair[1]]
        );
        assert_ne!(
            prepared.outcome.is_case().unwrap()[pair[0]],
            prepared.outcome.is_case().unwrap()[pair[1]]
        );
    }
    assert_eq!(
        (
            prepared.labels.classes[0].as_str(),
            feature_names(&prepared)
        ),
        ("after", vec!["x", "y"])
    );
    assert_has(
        &prepared.account.warnings.concat(),
        "only one of the two groups: 1 patient",
    );
    let choice = OutcomeChoice {
        column: "group".into(),
        ..OutcomeChoice::default()
    };
    assert_has(
        &prepare_ranking(&table, &choice, &Roles::default(), 1)
            .unwrap_err()
            .message,
        "no paired form",
    );
}

#[test]
fn numbering_that_restarts_in_each_group_is_a_question() {
    let table = study("id,group", 25, |row| {
        format!(
            "{},{}",
            if row < 10 { row + 1 } else { row - 9 },
            group(row < 10)
        )
    });
    assert_has(
        &compare(&table, &Roles::default()).unwrap_err().with_flag(),
        "--subject id or --independent-rows",
    );
}

fn stratified(table: &Table, strata: &[&str]) -> Result<Study, StudyError> {
    compare(
        table,
        &Roles {
            strata: strata.iter().map(|&name| name.into()).collect(),
            ..Roles::default()
        },
    )
}

#[test]
fn strata_without_both_groups_are_left_out_and_the_balance_shown() {
    let table = study("group,site", 30, |row| {
        format!(
            "{},{}",
            group(row % 3 == 0 || row >= 24),
            ["A", "B", "C"][row / 12]
        )
    });
    let prepared = stratified(&table, &["site"]).unwrap();
    assert_eq!(
        (prepared.design.kind(), prepared.matrix.ncols()),
        (DesignKind::Stratified, 24)
    );
    let balance: Vec<_> = prepared
        .account
        .balance
        .iter()
        .map(|row| (row.stratum.as_str(), &row.counts[..]))
        .collect();
    assert_eq!(balance, [("site: A", &[4, 8][..]), ("site: B", &[4, 8])]);
    assert_has(&prepared.account.warnings.concat(), "6 patients");
    let confounded = study("group,site", 20, |row| {
        format!("{},{}", group(row < 10), row / 10)
    });
    assert_has(
        &stratified(&confounded, &["site"]).unwrap_err().message,
        "cannot be told apart",
    );
}

#[test]
fn a_numeric_confounder_is_cut_into_bands_of_twelve() {
    let table = study("group,age,sex", 120, |row| {
        format!("{},{row}.5,{}", group(row % 3 == 0), ["F", "M"][row % 2])
    });
    let bands = stratified(&table, &["age"]).unwrap().design;
    assert_eq!(
        bands.blocks(),
        Vec::from_iter((0..10).map(|band| Vec::from_iter(band * 12..band * 12 + 12)))
    );
    let crossed = stratified(&table, &["age", "sex"]).unwrap().design;
    assert_eq!(crossed.blocks().len(), 10);
    assert_eq!(crossed.blocks()[0], Vec::from_iter((0..24).step_by(2)));
}

#[test]
fn conditions_are_never_mixed() {
    // The last patient was not measured with open eyes as a case.
    let table = study("subject,eyes,group,k", 39, |row| {
        let cell = if row < 36 { row } else { row + 1 };
        format!(
            "{},{},{},{}.5",
            1 + cell / 4,
            ["open", "closed"][cell % 2],
            group(cell % 4 < 2),
            cell % 2 * 100 + row
        )
    });
    let open = compare(&table, &Roles::default()).unwrap();
    assert_has(
        &open.account.facts.concat(),
        "19 rows with “open” in “eyes”",
    );
    assert_eq!(
        (open.design.blocks().len(), feature_names(&open)),
        (9, vec!["k", "x", "y"])
    );
    assert!(open.features[0].observed.iter().all(|&k| k < 100.0));
    let visit = Visit::Where {
        column: "eyes".into(),
        value: "closed".into(),
    };
    assert_eq!(
        compare(
            &table,
            &Roles {
                visit,
                ..Roles::default()
            }
        )
        .unwrap()
        .design
        .blocks()
        .len(),
        10
    );
}

#[test]
fn choosing_a_condition_still_takes_the_first_visit() {
    // The later visit comes first in the file. The whole part of `k` is the visit.
    let table = study("subject,group,visit,eyes,k", 48, |row| {
        let (visit, eyes) = (2 - row / 2 % 2, ["open", "closed"][row % 2]);
        let patient = row / 4;
        format!(
            "P{patient},{},V{visit},{eyes},{visit}.{}",
            group(patient < 6),
            patient % 2
        )
    });
    let visit = Visit::Where {
        column: "eyes".into(),
        value: "closed".into(),
    };
    let prepared = compare(
        &table,
        &Roles {
            visit,
            ..Roles::default()
        },
    )
    .unwrap();
    assert_eq!(prepared.features[0].observed, [1.0, 1.1].repeat(6));
}
