use cohortdiff::analysis::saved::{Agreement, Fingerprint, OpenError, Saved};
use cohortdiff::report::{document_of, html};
use serde_json::Value;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{analyse, source};

const TABLE: &str = include_str!("../fixtures/saved/table.csv");
const LONG_TABLE: &str = include_str!("../fixtures/saved/long.csv");
const LONG_BY_0_1: &str = include_str!("../fixtures/saved/format-1-long-0.1.0.json");
const LONG_BY_0_2: &str = include_str!("../fixtures/saved/format-1-long-0.2.0.json");
const FORMAT_1: [&str; 3] = [
    include_str!("../fixtures/saved/format-1-compare.json"),
    include_str!("../fixtures/saved/format-1-strata.json"),
    include_str!("../fixtures/saved/format-1-rank.json"),
];

/// Later versions may add keys, but must keep every one that was saved.
fn holds_all_of(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then
            .iter()
            .all(|(key, then)| now.get(key).is_some_and(|now| holds_all_of(now, then))),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len()
                && now
                    .iter()
                    .zip(then)
                    .all(|(now, then)| holds_all_of(now, then))
        }
        _ => now == then,
    }
}

fn repeat(saved: &str, table: &str) -> Agreement {
    let saved = Saved::open(saved.as_bytes()).unwrap();
    let repeated = analyse(table, &saved.record.request).unwrap().record;
    saved.agreement(&repeated, &Fingerprint::of(&source(table), None))
}

#[test]
fn format_1_opens_whole() {
    for text in FORMAT_1.into_iter().chain([LONG_BY_0_1, LONG_BY_0_2]) {
        let saved = Saved::open(text.as_bytes()).unwrap();
        assert!(holds_all_of(
            &serde_json::from_str(&saved.to_json()).unwrap(),
            &serde_json::from_str(text).unwrap()
        ));
        assert!(html::render(&document_of(&saved.record, None)).contains("Methods"));
    }
}

#[test]
fn saved_analyses_repeat_exactly_on_every_platform() {
    for text in FORMAT_1 {
        assert!(repeat(text, TABLE).is_exact());
    }
    assert!(repeat(LONG_BY_0_2, LONG_TABLE).is_exact());
}

#[test]
fn an_older_versions_result_keeps_its_own_methods() {
    let saved = Saved::open(LONG_BY_0_1.as_bytes()).unwrap();
    let report = html::render(&document_of(&saved.record, None));
    assert!(report.contains("247 draws, with features cut into at most 256 ranked levels"));
    let agreement = repeat(LONG_BY_0_1, LONG_TABLE);
    assert!(agreement.same_data && agreement.message.contains("saved by version 0.1.0"));
}

#[test]
fn changed_data_are_noticed() {
    let without_last_row = TABLE.trim_end().rsplit_once('\n').unwrap().0;
    let agreement = repeat(FORMAT_1[1], without_last_row);
    assert!(
        !agreement.same_data
            && !agreement.same_results
            && agreement.message.contains("data have changed")
    );
}

#[test]
fn other_files_are_told_apart() {
    let open = |text: &str| Saved::open(text.as_bytes());
    assert!(open(&format!("\u{feff}{}", FORMAT_1[0])).is_ok());
    assert!(matches!(open(TABLE), Err(OpenError::NotSaved)));
    assert!(matches!(
        open(r#"{"cohortdiff_format": 99}"#),
        Err(OpenError::Newer(99))
    ));
    assert!(matches!(
        open(&FORMAT_1[0][..500]),
        Err(OpenError::Damaged(_))
    ));
}
