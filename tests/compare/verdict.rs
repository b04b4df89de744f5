//! What the verdict says of the kind of difference.

use cohortdiff::analysis::compare::{Settings, Test};
use cohortdiff::report::document_of;
use cohortdiff::simulate::groups::{Difference, Size, cohort};
use cohortdiff::stats::random::stream;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{analyse, csv_of, quick, request};

fn details(difference: Difference, settings: Settings) -> String {
    let size = Size {
        cases: 30,
        controls: 40,
        features: 8,
    };
    let table = csv_of(
        &cohort(&mut stream(1, "kinds", 0), size, 0.3, difference),
        Vec::new(),
    );
    document_of(&analyse(&table, &request(settings)).unwrap().record, None)
        .verdict
        .details
        .join(" ")
}

#[test]
fn the_kind_of_difference_and_its_features_are_named() {
    let shifted = details(
        Difference::Shift {
            features: 1,
            by: 2.0,
        },
        quick(),
    );
    assert!(shifted.contains("clearest in “x1”"), "{shifted}");
    let spread = details(
        Difference::Spread {
            features: 3,
            times: 4.0,
        },
        quick(),
    );
    assert!(spread.contains("a wider spread in “case”"), "{spread}");
    assert!(
        ["“x1”", "“x2”", "“x3”"]
            .iter()
            .all(|name| spread.contains(name)),
        "{spread}"
    );
}

#[test]
fn a_difference_in_correlation_is_no_shift() {
    let size = Size {
        cases: 50,
        controls: 50,
        features: 2,
    };
    let mut table = cohort(&mut stream(1, "kinds", 0), size, 0.9, Difference::None);
    // Each patient has a mirror image in their own group, so no mean differs.
    for row in (0..100).step_by(2) {
        let [x, y] = [
            table.matrix[(0, row)],
            table.matrix[(1, row)] * if row < 50 { -1.0 } else { 1.0 },
        ];
        table
            .matrix
            .slice_mut(ndarray::s![.., row..row + 2])
            .assign(&ndarray::array![[x, -x], [y, -y]]);
    }
    let record = analyse(&csv_of(&table, Vec::new()), &request(quick()))
        .unwrap()
        .record;
    let said = document_of(&record, None).verdict.details.join(" ");
    assert!(
        said.contains("a pattern across features, or in their shapes"),
        "{said}"
    );
}

#[test]
fn nothing_is_claimed_from_a_test_that_was_not_run() {
    let settings = Settings {
        tests: Vec::new(),
        primary: Test::Univariate,
        ..quick()
    };
    let said = details(
        Difference::Shift {
            features: 1,
            by: 2.0,
        },
        settings,
    );
    assert!(
        said.contains("“x1”")
            && !["AUC", "forest", "spread"]
                .iter()
                .any(|word| said.contains(word)),
        "{said}"
    );
}
