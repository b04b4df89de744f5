//! Numbers, missing values, labels and dates as people type them.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use cohortdiff::table::DecimalMark::{Comma, Point};
use cohortdiff::table::{Kind, chronology, decimal_mark, parse_number, read_cells};

use crate::*;

/// A tab-separated table whose column `v` holds the space-separated `cells`.
fn with_cells(cells: &str) -> Table {
    let line = |(row, cell): (usize, &str)| format!("p{row}\t{}\t{row}\n", cell.replace('_', " "));
    table(format!(
        "id\tv\tw\n{}",
        cells.split(' ').enumerate().map(line).collect::<String>()
    ))
}

fn values(cells: &str) -> String {
    format!("{:?}", column(&with_cells(cells), "v").values)
}

fn kind(cells: &str) -> Kind {
    column(&with_cells(cells), "v").kind
}

#[test]
fn thousands_come_only_in_proper_groups() {
    for (text, mark, value) in [
        ("0,435", Comma, Some(0.435)),
        ("0,435", Point, None),
        ("12,34", Point, None),
        ("1234,567", Point, None),
        ("1,234,567.5", Point, Some(1_234_567.5)),
        ("-1.234,5", Comma, Some(-1234.5)),
        ("1\u{202f}234,5", Comma, Some(1234.5)),
        ("1'234.5", Point, Some(1234.5)),
        ("−1,5E-3", Comma, Some(-0.0015)),
        ("１２.５", Point, Some(12.5)),
        ("1.5", Comma, None),
        ("01.02.2024", Comma, None),
        ("inf", Point, None),
        ("1e999", Point, None),
    ] {
        assert_eq!(parse_number(text, mark), value, "{text}");
    }
}

#[test]
fn the_file_decides_the_decimal_mark_or_else_the_user() {
    assert_eq!(
        column(&table("a;b\n1,234;0,5\n2,345;1\n"), "a").values,
        [1.234, 2.345]
    );
    assert_eq!(
        column(&table("a;b\n1,234;0.5\n2,345;1\n"), "a").values,
        [1234.0, 2345.0]
    );
    assert_eq!(
        column(&table("a,b\n1.234,5\n2.345,1\n"), "a").values,
        [1.234, 2.345]
    );
    let ambiguous = "a;b\n1,234;5\n2,345;1\n";
    let first = |choice: &cohortdiff::table::Choice| {
        column(&read_with(ambiguous, &choice.options).unwrap(), "a").values[0]
    };
    assert_eq!(
        refusal(ambiguous)
            .choices
            .iter()
            .map(first)
            .collect::<Vec<_>>(),
        [1234.0, 1.234]
    );
}

#[test]
fn a_column_with_the_other_mark_is_not_misread() {
    let text = "a;b;c\n0.5;1,5;0.1\n0.6;2,25;0.2\n0.7;1,234;0.3\n0.8;3;0.4\n";
    let table = table(text);
    assert_eq!(column(&table, "b").kind, Kind::Text);
    let corrected = read_with(text, &table.reading().notices[0].choices[0].options).unwrap();
    assert_eq!(column(&corrected, "b").values, [1.5, 2.25, 1.234, 3.0]);
}

#[test]
fn missing_values_are_never_zero() {
    assert_eq!(
        values("1 NA n/a ? . - NaN #DIV/0! null  2"),
        format!("[1.0, {}2.0]", "NaN, ".repeat(9))
    );
    assert_eq!(
        column(&with_cells("None mild None NA mild"), "v").levels,
        ["mild", "None"]
    );
    assert_eq!(column(&with_cells("+ - + -"), "v").levels, ["+", "-"]);
}

#[test]
fn a_likely_code_is_pointed_out_and_can_be_declared() {
    let text = "age,platelets\n61,210\n999,999\n45,640\n70,180\n52,330\n";
    let table = table(text);
    let [notice] = &table.reading().notices[..] else {
        panic!("{}", notices(&table))
    };
    assert_eq!(notice.choices[0].label, "Treat 999 as missing in “age”");
    let declared = read_with(text, &notice.choices[0].options).unwrap();
    assert!(column(&declared, "age").values[1].is_nan());
    assert_eq!(column(&declared, "platelets").values[1], 999.0);
    assert_eq!(notices(&with_cells("61 99 45 70 82")), "");
}

#[test]
fn limits_tie_beyond_the_measured_values() {
    assert_eq!(
        values("0.5 <0.01 0.02 <_0.02 <LOD"),
        "[0.5, 0.005, 0.02, 0.005, 0.005]"
    );
    assert_eq!(values("0 >100 50 ≥100"), "[0.0, 101.0, 50.0, 101.0]");
    assert_eq!(kind("<40 40-60 >60 <40 >60 40-60"), Kind::Category);
}

#[test]
fn one_typing_error_is_named_by_its_address() {
    let table = table("Title\r\n\r\nid,age\r\na,61\r\n\r\nb,6o\r\nc,45\r\n");
    assert_eq!(
        format!("{:?}", column(&table, "age").values),
        "[61.0, NaN, 45.0]"
    );
    let notice = table.reading().notices.first().unwrap();
    assert_has(&notice.text, "B6 (“6o”)");
    assert_eq!(
        notice.warning.as_deref(),
        Some("In “age”, cell B6 is not a number and was read as missing.")
    );
    assert_eq!(kind("1 2 3a 1 2 3b 1 2 3a 1"), Kind::Category);
}

#[test]
fn a_shared_unit_is_dropped_and_another_is_not() {
    assert_eq!(values("70_kg 81.5_kg 64kg"), "[70.0, 81.5, 64.0]");
    assert_eq!(values("70 81.5 64000_g 90"), "[70.0, 81.5, NaN, 90.0]");
}

#[test]
fn spellings_of_a_level_are_merged_but_genotypes_are_not() {
    let table = with_cells("case Case CASE_ case control. control control");
    assert_eq!(column(&table, "v").levels, ["case", "control"]);
    assert_eq!(
        column(&with_cells("AA Aa aa AA Aa aa"), "v").levels,
        ["AA", "Aa", "aa"]
    );
}

#[test]
fn dates_are_recognised_and_never_guessed() {
    for cells in [
        "2024-01-15 2024-02-01T10:30:00Z",
        "15/01/2024 1/2/24",
        "15.01.2024 01.02.2024",
        "15-Jan-24 Feb_1,_2024",
        "09:30 14:05",
    ] {
        assert_eq!(kind(cells), Kind::Date, "{cells}");
    }
    assert_eq!(kind("1:160 1:320 1:160 1:640"), Kind::Category);
    let order = |dates: [&str; 2]| {
        chronology(&dates.map(String::from)).map(|moments| moments[0] < moments[1])
    };
    assert_eq!(order(["13/01/2024", "01/02/2024"]), Some(true));
    assert_eq!(order(["01/13/2024", "01/02/2024"]), Some(false));
    assert_eq!(order(["03/01/2024", "01/02/2024"]), None);
}

#[test]
fn the_lower_layers_read_a_recording() {
    let grid = read_cells(
        b"Board 7, 100 Hz\r\n  0,00   1,5  -2,25\r\n  0,01   1,6  -2,5\r\n  0,02   1,7  -2,75\r\n",
    )
    .unwrap();
    let mark = decimal_mark((1..grid.rows()).flat_map(|row| grid.row(row))).unwrap();
    assert_eq!(
        grid.row(2)
            .map(|cell| cell.number(mark).unwrap())
            .collect::<Vec<_>>(),
        [0.01, 1.6, -2.5]
    );
}

#[test]
fn any_unit_in_the_name_may_be_repeated_in_a_cell() {
    for (name, unit) in [("EF (%)", "%"), ("CRP [mg/L]", " mg/L"), ("T °C", "°C")] {
        let table = table(format!("id,{name}\na,35\nb,45{unit}\nc,38\nd,41\n"));
        assert_eq!(column(&table, name).values, [35.0, 45.0, 38.0, 41.0]);
    }
    let other = table("id,CRP (mg/L)\na,35\nb,45 g/L\nc,38\nd,41\n");
    assert!(other.columns()[1].values[1].is_nan());
}

#[test]
fn a_mark_that_cannot_set_off_thousands_is_read_in_any_file() {
    for mark in [",", "."] {
        let read = |cells: &str| {
            let line = |cell| format!("{cell};1{mark}5;2{mark}5\n");
            table(format!(
                "v;a;b\n{}",
                cells.split(' ').map(line).collect::<String>()
            ))
        };
        for (cells, expected) in [
            ("<0,5 0,8 <0.5 1.25", [0.25, 0.8, 0.25, 1.25]),
            ("≤\u{a0}0.01 2 <0,010 4", [0.005, 2.0, 0.005, 4.0]),
            (">1,5 1 >1.5 0", [1.515, 1.0, 1.515, 0.0]),
            ("0,5 1,5 2,25 3", [0.5, 1.5, 2.25, 3.0]),
            ("0.5 1.5 2.25 3", [0.5, 1.5, 2.25, 3.0]),
            ("70,5kg 81.5kg 64kg 60kg", [70.5, 81.5, 64.0, 60.0]),
        ] {
            let table = read(cells);
            assert_eq!(column(&table, "v").values, expected, "{cells}");
            assert!(table.warnings().is_empty(), "{cells}");
        }
    }
    let mixed = table("v;a\n0,5;0.1\n0.7;0.2\n1,234;0.3\n");
    assert_has(
        &notices(&mixed),
        "A4 (“1,234”) was taken to set off thousands",
    );
    let answers = table(format!(
        "v;a\n{}",
        "1;0.1\n2;0.2\n3;0.3\n1,3;0.4\n".repeat(3)
    ));
    assert_eq!(column(&answers, "v").levels, ["1", "1,3", "2", "3"]);
}

#[test]
fn the_facts_state_what_analysed_limits_were_taken_as() {
    let table = study("group,crp,gfr,other", 12, |row| {
        let cell = |limit: &str, rows| {
            if row < rows {
                limit.into()
            } else {
                (row * row % 13 + 1).to_string()
            }
        };
        let group = if row == 0 { "" } else { group(row % 2 == 0) };
        format!(
            "{group},{},{},{}",
            cell("<0.5", 4),
            cell(">102", 2),
            cell("<1", 3)
        )
    });
    let facts = |ignore: &[&str]| {
        let ignore = ignore.iter().map(|&name| name.into()).collect();
        facts(
            &compare(
                &table,
                &Stated {
                    ignore,
                    ..Stated::default()
                },
            )
            .unwrap(),
        )
    };
    assert_has(
        &facts(&["other"]),
        ": 0.25 for 3 cells below a limit in “crp” and 102.98 for 1 cell above a limit in “gfr”.",
    );
    assert!(!facts(&["crp", "gfr", "other"]).contains("limit"));
}

#[test]
fn a_lone_value_is_named_and_kept() {
    let usual = "13.1 12.4 14.2 11.9 15.0 13.7 12.8 13.3 14.6 12.2 13.9";
    for slip in ["135", "1.35", "0"] {
        let table = with_cells(&format!("{usual} {slip}"));
        assert_has(&notices(&table), &format!("B13 (“{slip}”) in “v”"));
        assert_eq!(column(&table, "v").values[11].to_string(), slip);
    }
    assert_eq!(notices(&with_cells(&format!("{usual} 19.5"))), "");
}

#[test]
fn skewed_values_are_rarely_lone() {
    const COLUMNS: usize = 1000;
    for (rows, most) in [(10, 3), (24, 3), (100, 0)] {
        let mut rng = stream(1, "skewed", 0);
        let mut text = Vec::from_iter((0..COLUMNS).map(|at| format!("v{at}"))).join(",");
        for _ in 0..rows {
            let cell = |at: usize| {
                let sigma = [0.5, 1.0, 1.5, 2.0][at % 4];
                format!("{:.4}", libm::exp(3.0 + sigma * normal(&mut rng)))
            };
            text = text + "\n" + &Vec::from_iter((0..COLUMNS).map(cell)).join(",");
        }
        let table = table(text);
        let notices = &table.reading().notices;
        assert!(notices.len() <= 1);
        let named: usize = notices.iter().map(|notice| notice.columns.len()).sum();
        assert!(named <= most, "{named} columns of {rows} rows");
    }
}

#[test]
fn notices_come_in_the_order_of_what_they_can_change() {
    let table = table(
        "Title\n\nid,sex,crp,alt,age\nP1,F,<1,20,61\nP2,f,2,lost,45\nP3,M,3,31,999\nP4,M,4,25,70\nP5,F,5,28,52\nP4,M,4,25,70\n",
    );
    let expected = [
        "999",
        "“lost”",
        "row 9 repeats row 7",
        "only a limit",
        "a title",
        "one level",
    ];
    assert_eq!(table.reading().notices.len(), expected.len());
    for (notice, part) in table.reading().notices.iter().zip(expected) {
        assert_has(&notice.text, part);
    }
}

#[test]
fn rows_that_agree_by_chance_are_not_called_copies() {
    assert_eq!(
        notices(&table("group,grade\na,1\na,1\nb,2\nb,2\nb,3\n")),
        ""
    );
}
