//! Filled cells look like observed ones, and owe nothing to the labels.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use cohortdiff::stats::summary::{correlation, mean, sd};

use crate::*;

/// Four features with correlation 0.64, of which the first three are missing together in the first
/// third of the rows. Every second row is from a site that adds `site_effect`.
fn incomplete(rows: usize, site_effect: f64, is_case: impl Fn(usize) -> bool) -> Table {
    let rng = &mut stream(1, "incomplete", 0);
    let line = |row: usize| {
        let shared = 0.8 * normal(rng) + site_effect * (row % 2) as f64;
        let cell = |feature| match shared + 0.6 * normal(rng) {
            _ if feature < 3 && row < rows / 3 => ",".into(),
            value => format!(",{value}"),
        };
        format!(
            "{},{}{}\n",
            group(is_case(row)),
            ["A", "B"][row % 2],
            (0..4).map(cell).collect::<String>()
        )
    };
    table(format!(
        "group,site,a,b,c,d\n{}",
        (0..rows).map(line).collect::<String>()
    ))
}

fn without_site() -> Stated {
    Stated {
        ignore: vec!["site".into()],
        ..Stated::default()
    }
}

#[test]
fn filled_cells_keep_the_spread_and_the_correlations() {
    let found = compare(&incomplete(3000, 0.0, |row| row < 1500), &without_site()).unwrap();
    let filled = |feature: usize| found.matrix.row(feature).to_vec()[..1000].to_vec();
    // Three standard errors or so, the donors' own sampling error included.
    for feature in 0..3 {
        assert!((sd(&filled(feature)) - 1.0).abs() < 0.1);
        assert!((correlation(&filled(feature), &filled(feature + 1)).unwrap() - 0.64).abs() < 0.08);
    }
}

#[test]
fn filled_cells_stay_with_their_stratum() {
    let roles = Stated {
        strata: vec!["site".into()],
        ignore: vec!["d".into()],
        ..Stated::default()
    };
    let table = incomplete(600, 10.0, |row| row < 300);
    let with_d = Stated {
        ignore: Vec::new(),
        ..roles.clone()
    };
    let a = compare(&table, &with_d).unwrap().matrix.row(0).to_vec();
    let residuals: Vec<f64> = (0..200)
        .map(|row| a[row] - 10.0 * (row % 2) as f64)
        .collect();
    assert!(
        mean(&residuals).abs() < 0.3 && (sd(&residuals) - 1.0).abs() < 0.25,
        "{}",
        sd(&residuals)
    );
    // With nothing observed, there is nothing to fill from.
    assert_eq!(compare(&table, &roles).unwrap().matrix.ncols(), 400);
}

#[test]
fn the_labels_play_no_part_and_the_seed_does() {
    let sorted = incomplete(90, 0.0, |row| row < 45);
    let found = compare(&sorted, &without_site()).unwrap();
    let alternating = compare(&incomplete(90, 0.0, |row| row % 2 == 0), &without_site()).unwrap();
    assert_eq!(found.matrix, alternating.matrix);
    assert_ne!(
        found.matrix,
        prepared(&sorted, &by_group(), &without_site(), 2)
            .unwrap()
            .matrix
    );

    assert_eq!(found.account.filled_cells, 90);
    assert_has(
        &warnings(&found),
        "“a”, “b” and “c” (66.7% for “case” and 0.0% for “control”)",
    );
    assert_eq!(warnings(&alternating), "");
    let observed = &found.features[0].observed;
    assert!(observed[..30].iter().all(|value| value.is_nan()));
    assert_eq!(found.matrix.row(0).to_vec()[30..], observed[30..]);
    assert!(
        found
            .matrix
            .row(0)
            .iter()
            .all(|value| observed.contains(value))
    );
}

#[test]
fn tied_predictions_do_not_share_five_donors() {
    let line = |row: usize| {
        format!(
            "{},{},{}\n",
            group(row % 4 < 2),
            row % 2,
            if row < 100 {
                String::new()
            } else {
                format!("{row}.5")
            }
        )
    };
    let found = compare(
        &table(format!(
            "group,flag,v\n{}",
            (0..300).map(line).collect::<String>()
        )),
        &Stated::default(),
    )
    .unwrap();
    // 100 draws from 200 donors reach about 79 of them.
    assert!(cohortdiff::table::distinct(&found.matrix.row(1).to_vec()[..100]).len() > 60);
}

#[test]
fn filled_cells_keep_a_sum_and_a_near_copy() {
    let rng = &mut stream(1, "derived", 0);
    let line = |row: usize| {
        let [a, b, c] = [(); 3].map(|()| normal(rng));
        let cells = [a, b, c, a + b, c + 0.05 * normal(rng)];
        let cell = |value: f64| {
            if row < 200 && normal(rng) > 0.25 {
                ",".into()
            } else {
                format!(",{value}")
            }
        };
        format!("{}{}\n", group(row < 200), cells.map(cell).concat())
    };
    let table = table(format!(
        "group,a,b,c,sum,copy\n{}",
        (0..400).map(line).collect::<String>()
    ));
    let matrix = compare(&table, &Stated::default()).unwrap().matrix;
    let spread = |gaps: ndarray::Array1<f64>| sd(&gaps.to_vec()[..190]);
    // Filled without regard to each other, they would be 2 and 1.4 apart.
    assert!(spread(&matrix.row(0) + &matrix.row(1) - matrix.row(3)) < 0.25);
    assert!(spread(&matrix.row(2) - &matrix.row(4)) < 0.15);
}
