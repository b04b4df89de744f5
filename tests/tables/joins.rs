//! Features in rows, and a second file joined by identifier.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::*;

const BODY: &str =
    "TP53,1.5,2.5,3.5,4.5,5.5,6.5\nBRCA1,6,5,4,3,2,1\nEGFR,1,3,5,2,4,6\nMAX,9,7,8,7,9,8\n";
const OUTCOMES: &str =
    "sample,group\nS6,control\ns2,case\nS1,case\nS9,case\nS4,control\nS5,control\n";

fn joined(main: &str, second: &str) -> Result<Table, ReadError> {
    read(
        &source(main),
        Some(&source(second)),
        &ReadOptions::default(),
    )
}

#[test]
fn features_in_rows_are_told_by_the_corner_or_by_a_row_of_groups() {
    for top in [
        "gene,S1,S2,S3,S4,S5,S6\n",
        ",S1,S2,S3,S4,S5,S6\ngroup,case,case,case,control,control,control\n",
        "id,S1,S2,S3,S4,S5,S6\nclass,1,1,1,0,0,0\n",
    ] {
        let table = table(format!("{top}{BODY}"));
        assert_eq!(column(&table, "MAX").values, [9.0, 7.0, 8.0, 7.0, 9.0, 8.0]);
        assert_eq!((table.text(2, 0), table.row_label(2).as_str()), ("S3", "D"));
    }
    assert_eq!(
        table(format!("id,a,b,c,d,e,f\n{}", BODY.replace("MAX", "KRAS"))).rows(),
        4
    );
}

#[test]
fn rows_are_matched_by_identifier_and_the_unmatched_reported() {
    let table = joined(&format!(",S1,S2,S3,S4,S5,S6\n{BODY}"), OUTCOMES).unwrap();
    assert_eq!(column(&table, "TP53").values, [1.5, 2.5, 4.5, 5.5, 6.5]);
    assert_eq!(column(&table, "MAX").values.len(), 5);
    assert_eq!(column(&table, "group").values, [0.0, 0.0, 1.0, 1.0, 1.0]);
    assert_has(&notices(&table), "“S3”");
    assert_has(&notices(&table), "“S9”");
    let warnings: String = table
        .reading()
        .notices
        .iter()
        .filter_map(|notice| notice.warning.as_deref())
        .collect();
    assert!(warnings.contains("1 row of the second file") && !warnings.contains("S9"));
}

#[test]
fn a_patients_row_is_shared_by_their_visits() {
    let table = joined(
        "patient,x\n007,1.5\n007,2.5\n012,3.5\n",
        "ID,group\n12,control\n7,case\n",
    )
    .unwrap();
    assert_eq!(column(&table, "group").values, [0.0, 0.0, 1.0]);
}

#[test]
fn row_counters_are_not_taken_for_identifiers() {
    let main = ",code,x\n1,a7,0.5\n2,b3,1.5\n3,c9,2.5\n";
    let table = joined(main, ",code,age\n1,c9,70\n2,a7,50\n3,b3,60\n").unwrap();
    assert_eq!(column(&table, "age").values, [50.0, 60.0, 70.0]);
    assert!(
        !joined(main, "rank,age\n1,70\n2,50\n3,60\n")
            .unwrap_err()
            .choices
            .is_empty()
    );
    assert_has(
        &joined(main, OUTCOMES).unwrap_err().message,
        "share no identifiers",
    );
}
