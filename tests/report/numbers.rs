use cohortdiff::phrases::{count, list};
use cohortdiff::report::format::{number, p_statement, p_value, percent, range};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[test]
fn numbers_keep_three_digits() {
    let values = [
        0.0,
        -0.0,
        0.012_345,
        4.5,
        9.996,
        -1234.5678,
        2.3e-7,
        6.02e23,
        f64::NEG_INFINITY,
    ];
    assert_eq!(
        values.map(number),
        [
            "0", "0", "0.0123", "4.50", "10.0", "-1,235", "2.30e-7", "6.02e23", "-∞"
        ]
    );
    assert_eq!([0, 999, 1_234_567].map(count), ["0", "999", "1,234,567"]);
    assert_eq!(
        [0.0, 1e-5, 0.048, 0.35, 0.9999, 1.0].map(percent),
        ["0%", "< 0.1%", "4.8%", "35%", "> 99.9%", "100%"]
    );
    assert_eq!(list(&["a", "b", "c"]), "a, b and c");
}

#[test]
fn p_values_are_never_zero_and_stay_on_their_side_of_the_level() {
    let values = [
        0.0, 0.000_99, 0.001, 0.049_96, 0.05, 0.0502, 0.0996, 0.32, 0.996, 1.0,
    ];
    let shown = [
        "< 0.001", "< 0.001", "0.001", "0.04996", "0.050", "0.0502", "0.10", "0.32", "> 0.99",
        "1.00",
    ];
    assert_eq!(values.map(p_value), shown);
    assert_eq!([1e-9, 0.012].map(p_statement), ["p < 0.001", "p = 0.012"]);
}

#[test]
fn ranges_tell_their_ends_apart_and_keep_their_signs() {
    assert_eq!(range(1.254, 0.8, 1.93), "1.25 (0.80 to 1.93)");
    assert_eq!(range(64.0, 58.0, 71.0), "64 (58 to 71)");
    assert_eq!(range(7.401, 7.398, 7.404), "7.4010 (7.3980 to 7.4040)");
    assert_eq!(range(2.5, -0.002, 5.0), "2.50 (-0.00200 to 5.00)");
    assert_eq!(range(f64::INFINITY, 3.629, f64::INFINITY), "∞ (3.63 to ∞)");
}
