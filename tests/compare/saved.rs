use cohortdiff::analysis::VERSION;
use cohortdiff::analysis::saved::{Fingerprint, OpenError, Saved};
use cohortdiff::report::{document_of, html};
use serde_json::Value;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{analyse, source};

const TABLE: &str = include_str!("../fixtures/saved/table.csv");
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

#[test]
fn format_1_opens_whole() {
    for text in FORMAT_1 {
        let saved = Saved::open(text.as_bytes()).unwrap();
        assert!(holds_all_of(
            &serde_json::from_str(&saved.to_json()).unwrap(),
            &serde_json::from_str(text).unwrap()
        ));
        assert!(html::render(&document_of(&saved.record, None)).contains("Methods"));
    }
}

#[test]
fn the_version_that_saved_an_analysis_repeats_it_exactly_on_every_platform() {
    for text in FORMAT_1 {
        let saved = Saved::open(text.as_bytes()).unwrap();
        let repeated = analyse(TABLE, &saved.record.request).unwrap().record;
        let agreement = saved.agreement(&repeated, &Fingerprint::of(&source(TABLE), None));
        assert!(agreement.same_data);
        assert!(agreement.same_results || saved.record.program_version != VERSION);
    }
}

#[test]
fn changed_data_are_noticed() {
    let saved = Saved::open(FORMAT_1[1].as_bytes()).unwrap();
    let without_last_row = TABLE.trim_end().rsplit_once('\n').unwrap().0;
    let repeated = analyse(without_last_row, &saved.record.request)
        .unwrap()
        .record;
    let agreement = saved.agreement(&repeated, &Fingerprint::of(&source(without_last_row), None));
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
