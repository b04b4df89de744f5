//! Strata, and the model of confounders.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use cohortdiff::stats::design::DesignKind;

use crate::*;

fn stratified(table: &Table, strata: &[&str]) -> Result<Study, String> {
    compare(
        table,
        &Stated {
            strata: strata.iter().map(|&name| name.into()).collect(),
            ..Stated::default()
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
    let found = stratified(&table, &["site"]).unwrap();
    assert_eq!(
        (found.design.kind(), found.matrix.ncols()),
        (DesignKind::Stratified, 24)
    );
    let balance: Vec<_> = found
        .account
        .balance
        .iter()
        .map(|row| (row.stratum.as_str(), &row.counts[..]))
        .collect();
    assert_eq!(balance, [("site: A", &[4, 8][..]), ("site: B", &[4, 8])]);
    assert_has(&warnings(&found), "6 patients");
    let confounded = study("group,site", 20, |row| {
        format!("{},{}", group(row < 10), row / 10)
    });
    assert_has(
        &stratified(&confounded, &["site"]).unwrap_err(),
        "cannot be told apart",
    );
}

fn adjusted(table: &Table, names: &[&str]) -> Result<Study, String> {
    let adjust = names.iter().map(|&name| name.into()).collect();
    compare(
        table,
        &Stated {
            adjust,
            ..Stated::default()
        },
    )
}

#[test]
fn numbers_are_modelled_and_nobody_lacks_a_match() {
    let table = study("group,age,ward", 120, |row| {
        let ward = if row % 3 == 0 && row < 30 {
            "C"
        } else {
            ["A", "B"][row % 2]
        };
        format!("{},{row}.5,{ward}", group(row % 3 == 0))
    });
    let by_model = adjusted(&table, &["age", "ward"]).unwrap();
    assert_eq!(
        (by_model.matrix.ncols(), by_model.design.basis().len()),
        (120, 3)
    );
    assert_has(&facts(&by_model), "A model adjusted for “age” and “ward”");
    let within = stratified(&table, &["age", "ward"]).unwrap().design;
    assert_eq!(
        (
            within.subjects(),
            within.strata().len(),
            within.basis().len()
        ),
        (110, 2, 1)
    );
}

#[test]
fn confounders_that_leave_nothing_to_compare_give_no_verdict() {
    let apart = study("group,age,arm", 60, |row| {
        format!(
            "{},{}.5,{}",
            group(row < 30),
            row + row / 30 * 20,
            ["A", "B"][row / 30]
        )
    });
    for name in ["age", "arm"] {
        assert_has(
            &adjusted(&apart, &[name]).unwrap_err(),
            &format!("hardly overlap on “{name}”"),
        );
    }
    let few = study("group,a,b,c", 12, |row| {
        format!(
            "{},{row}.5,{}.5,{}.5",
            group(row % 2 == 0),
            row * 5 % 12,
            row * row
        )
    });
    assert_has(
        &adjusted(&few, &["a", "b", "c"]).unwrap_err(),
        "12 patients are too few",
    );
    assert_has(
        &adjusted(&few, &["group"]).unwrap_err(),
        "cannot also be a confounder",
    );
}

#[test]
fn a_confounder_is_a_code_or_a_measurement_whatever_its_name() {
    let strata = |name: &str, cell: fn(usize) -> usize| {
        let table = study(&format!("group,{name}"), 112, |row| {
            format!("{},{}", group(row % 2 == 0), cell(row))
        });
        stratified(&table, &[name]).unwrap().design.strata().len()
    };
    assert_eq!(strata("v", |row| 1 + row / 8), 14);
    assert_eq!(strata("v", |row| 500 + row / 4 * 3), 28);
    assert_eq!(
        strata("Age at hospital admission", |row| 30 + row * row % 53),
        1
    );
}

/// `ward` recurs, with gaps, and `effect` of it is added to the feature `z`.
fn by_ward(name: &str, effect: fn(usize) -> f64) -> Table {
    let rng = std::cell::RefCell::new(stream(1, "wards", 0));
    study(&format!("group,{name},z"), 150, |row| {
        let place = row * row % 37 % 17;
        format!(
            "{},{},{}",
            group(row % 5 < 2),
            20 + place * 3,
            effect(place) + normal(&mut rng.borrow_mut())
        )
    })
}

#[test]
fn recurring_numbers_are_codes_if_a_feature_jumps_between_them() {
    for name in ["site", "age"] {
        let strata = |effect| {
            stratified(&by_ward(name, effect), &[name])
                .unwrap()
                .design
                .strata()
                .len()
        };
        assert!(strata(|place| (place * 5 % 3) as f64) > 10);
        assert_eq!(strata(|place| place as f64 / 4.0), 1);
    }
}

#[test]
fn a_number_gets_a_curve_only_if_something_bends_with_it() {
    let terms = |effect| {
        adjusted(&by_ward("age", effect), &["age"])
            .unwrap()
            .design
            .basis()
            .len()
    };
    assert_eq!(terms(|place| place as f64 / 4.0), 1);
    assert_eq!(
        terms(|place| (place.abs_diff(8) * place.abs_diff(8)) as f64 / 20.0),
        3
    );
}

#[test]
fn the_balance_gives_each_groups_mean_or_share_and_their_gap() {
    let table = study("group,age,sex", 60, |row| {
        format!(
            "{},{}.5,{}",
            group(row < 30),
            row % 30 + row / 30 * 5,
            ["F", "M"][usize::from(row % 30 < 6 + row / 30 * 9)]
        )
    });
    let rows = adjusted(&table, &["age", "sex"])
        .unwrap()
        .account
        .confounders;
    let means = |at: usize| [0, 1].map(|group| (rows[at].groups[group][0] * 10.0).round());
    assert_eq!([means(0), means(2)], [[150.0, 200.0], [2.0, 5.0]]);
    assert!(
        (rows[0].gap - 5.0 / 77.5_f64.sqrt()).abs() < 1e-12
            && rows[2].level.as_deref() == Some("M")
    );
}

#[test]
fn numbers_whose_counts_jump_are_codes_unless_they_were_rounded() {
    let strata = |cell: fn(usize) -> usize| {
        let table = study("group,v", 300, |row| {
            format!(
                "{},{}",
                group(normal(&mut stream(1, "groups", row as u64)) > 0.0),
                cell(row)
            )
        });
        stratified(&table, &["v"]).unwrap().design.strata().len()
    };
    assert_eq!(
        strata(|row| [3, 4, 7, 11, 12, 13, 16, 21, 22, 26, 32, 33][row % 12]),
        12
    );
    assert_eq!(
        strata(|row| if row % 3 == 0 {
            100 + row % 41
        } else {
            100 + row % 5 * 10
        }),
        1
    );
}
