//! Repeated visits, conditions and pairs.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use cohortdiff::stats::design::DesignKind;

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

fn scores(stated: &Stated) -> Vec<f64> {
    let found = compare(&visits("patient_id", "P"), stated).unwrap();
    assert_eq!(feature_names(&found), ["score", "x", "y"]);
    numbers(&found, 0)
}

#[test]
fn one_visit_is_used_for_each_patient() {
    assert_eq!(scores(&taking(Take::FIRST)), [1.5, 11.5].repeat(16));
    assert_eq!(scores(&taking(Take::Number(2))), [2.5, 12.5].repeat(16));
    assert_eq!(scores(&at("visit", "2")), [2.5, 12.5].repeat(16));
}

#[test]
fn means_are_over_equal_counts() {
    assert_eq!(scores(&taking(Take::Average)), [2.0, 12.0].repeat(16));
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
        let (table, mut stated) = (visits(name, prefix), taking(Take::FIRST));
        let doubts = plan(&table, &by_group(), &stated).doubts;
        assert_eq!(doubts.len(), usize::from(name == "dossier"));
        doubts
            .iter()
            .for_each(|doubt| doubt.answers[0].give(&mut stated));
        assert_eq!(compare(&table, &stated).unwrap().matrix.ncols(), 32);
    }
    let independent = Stated {
        independent_rows: true,
        ..Stated::default()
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
    let plan = unstated(&table);
    assert_eq!(
        (plan.doubts, plan.account.analysed.unwrap().rows),
        (vec![], 120)
    );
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
    let hidden = study("file,group", 48, |row| {
        format!("S{}_{},{}", row / 3, row % 3, group(row < 24))
    });
    for table in [merged, hidden] {
        let mut stated = taking(Take::FIRST);
        plan(&table, &by_group(), &stated).doubts[0].answers[0].give(&mut stated);
        assert_eq!(compare(&table, &stated).unwrap().matrix.ncols(), 16);
    }
}

#[test]
fn visits_follow_their_dates_or_labels() {
    for (header, later, earlier) in [
        ("seen", "02/03/2024", "25/02/2024"),
        ("visit", "Week 10", "Week 2"),
        ("visit", "1 year", "6 weeks"),
        ("visit", "Day 1", "Day -7"),
        ("Follow-up", "Month 6", "Baseline"),
        ("v", "after", "before"),
        ("visit", "End of study", "Week 4"),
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
            numbers(&compare(&table, &taking(Take::FIRST)).unwrap(), 0),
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
    let found = compare(&table, &Stated::default()).unwrap();
    assert_eq!(
        (found.design.kind(), found.design.blocks().len()),
        (DesignKind::Paired, 10)
    );
    for pair in found.design.blocks() {
        assert_eq!(found.subject_names[pair[0]], found.subject_names[pair[1]]);
        assert_ne!(
            found.outcome.is_case().unwrap()[pair[0]],
            found.outcome.is_case().unwrap()[pair[1]]
        );
    }
    assert_eq!(
        (found.labels.classes[0].as_str(), feature_names(&found)),
        ("after", vec!["x", "y"])
    );
    assert_has(&warnings(&found), "not in every group: 1 patient");
    let ranking = prepared(&table, &by_outcome("group"), &Stated::default(), 1);
    assert_eq!(ranking.unwrap().design, found.design);
}

#[test]
fn pairs_are_found_whatever_their_identifier() {
    let identifiers: [fn(usize, &str) -> String; 7] = [
        |patient, time| format!("P{patient:02}V{}", time.len()),
        |patient, _| (1_203_878 + patient * patient * 51_237).to_string(),
        |patient, _| (101 + patient).to_string(),
        |patient, _| {
            ["AB", "CD", "EF", "GH"][patient % 4].to_owned() + ["K", "L", "M"][patient / 4]
        },
        |patient, time| format!("P{patient:02}_{time}"),
        |patient, time| format!("{time}-P{patient:02}"),
        |patient, time| format!("P{patient}{}", &time[..1]),
    ];
    for identifier in identifiers {
        let table = study("v,group", 24, |row| {
            let time = ["before", "after"][row % 2];
            format!("{},{time}", identifier(row / 2, time))
        });
        let found = compare(&table, &Stated::default()).unwrap();
        assert_eq!(
            found.design.blocks().len(),
            12,
            "{}",
            identifier(0, "before")
        );
        assert_eq!(feature_names(&found), ["x", "y"]);
    }
}

#[test]
fn the_end_of_an_identifier_can_name_the_visit() {
    let table = study("sample,group,k", 40, |row| {
        let (patient, time) = (row / 2, ["after", "before"][row % 2]);
        format!(
            "P{patient}_{time},{},{}.{patient}",
            group(patient < 10),
            row % 2
        )
    });
    let mut stated = Stated::default();
    for answer in [0, 1] {
        plan(&table, &by_group(), &stated).doubts[0].answers[answer].give(&mut stated);
    }
    assert_eq!(stated.visit, [filter("sample", "before")]);
    let first = Stated {
        visit: Vec::new(),
        take: Some(Take::FIRST),
        ..stated.clone()
    };
    for stated in [stated, first] {
        assert!(
            numbers(&compare(&table, &stated).unwrap(), 0)
                .iter()
                .all(|&k| k >= 1.0)
        );
    }
}

#[test]
fn what_is_typed_on_a_patients_first_row_holds_for_all() {
    let table = study("patient,group,site,visit", 32, |row| {
        let own = format!("{},{}", group(row % 4 == 0), ["A", "B"][row / 16]);
        format!(
            "P{},{},{}",
            row / 2,
            if row % 2 == 0 { &own } else { "," },
            1 + row % 2
        )
    });
    let stated = Stated {
        strata: vec!["site".into()],
        ..at("visit", "2")
    };
    let found = compare(&table, &stated).unwrap();
    assert_eq!((found.matrix.ncols(), found.design.blocks().len()), (16, 2));
    assert_has(
        &facts(&found),
        "“group” was taken to hold for all their rows",
    );
}

#[test]
fn conditions_are_never_mixed() {
    // The last patient was not measured with open eyes afterwards.
    let table = study("subject,eyes,group,k", 39, |row| {
        let cell = if row < 36 { row } else { row + 1 };
        format!(
            "{},{},{},{}.5",
            1 + cell / 4,
            ["open", "closed"][cell % 2],
            ["after", "before"][cell / 2 % 2],
            cell % 2 * 100 + row
        )
    });
    for stated in [
        Stated::default(),
        taking(Take::FIRST),
        taking(Take::Average),
    ] {
        assert_has(
            &compare(&table, &stated).unwrap_err(),
            "Which level of “eyes”",
        );
    }
    let open = compare(&table, &at("eyes", "open")).unwrap();
    assert_has(&facts(&open), "where “eyes” is “open”");
    assert_eq!(
        (open.design.blocks().len(), feature_names(&open)),
        (9, vec!["k", "x", "y"])
    );
    assert!(open.features[0].observed.iter().all(|&k| k < 100.0));
    let closed = compare(&table, &at("eyes", "closed")).unwrap();
    assert_eq!(closed.design.blocks().len(), 10);
}

#[test]
fn a_condition_and_a_visit_are_chosen_apart() {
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
    let mut stated = at("eyes", "closed");
    assert_has(
        &compare(&table, &stated).unwrap_err(),
        "Which visit (“visit”)",
    );
    stated.take = Some(Take::FIRST);
    assert_eq!(
        numbers(&compare(&table, &stated).unwrap(), 0),
        [1.0, 1.1].repeat(6)
    );
}
