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
        (120, 5)
    );
    assert_has(&facts(&by_model), "A model adjusted for “age” and “ward”");
    let within = stratified(&table, &["age", "ward"]).unwrap().design;
    assert_eq!(
        (
            within.subjects(),
            within.strata().len(),
            within.basis().len()
        ),
        (110, 2, 3)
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
