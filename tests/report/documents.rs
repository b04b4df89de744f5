use cohortdiff::report::document::Cell;
use cohortdiff::report::rows::{Sort, order};
use cohortdiff::report::{csv, html, text};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::samples::{LONG_NAME, MARKUP, document, table};

#[test]
fn users_text_stays_text_and_patients_stay_out() {
    let document = document(MARKUP, 3);
    let (page, terminal) = (html::render(&document), text::render(&document));
    assert!(
        !page.contains("<script") && page.contains("&lt;script&gt;alert(&quot;a &amp; b&quot;)")
    );
    assert!(page.contains("default-src 'none'"));
    for output in [&page, &terminal] {
        assert!(!output.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'));
        assert!(!output.contains("patient-0042") && !output.contains("Scores"));
    }
    assert!(page.contains("Methods") && !terminal.contains("Methods"));
}

#[test]
fn a_cut_table_says_so() {
    assert!(!html::render(&document("x", 3000)).contains("Only the first"));
    let long = document(LONG_NAME, 3001);
    assert!(html::render(&long).contains("Only the first 3,000 of 3,001 rows"));
    let page = html::render(&long);
    let (body, appendix) = page.split_once("<h2>Appendix</h2>").unwrap();
    assert!(body.contains("the first 60 of 3,001 rows") && body.contains("<h2>Settings</h2>"));
    assert!(body.matches("<tr>").count() < 200 && appendix.matches("<tr>").count() > 3000);
    let terminal = text::render(&long);
    assert!(terminal.contains("the first 20 of 3,001 rows") && terminal.contains("Bonferroni"));
    assert!(terminal.lines().all(|line| line.chars().count() <= 100));
}

#[test]
fn csv_holds_no_formula_and_rounds_unless_exact() {
    let range = Cell::Range {
        centre: 0.1 + 0.2,
        low: -1.5,
        high: f64::INFINITY,
        are_quartiles: false,
        decimals: None,
    };
    let rows = vec![
        vec![Cell::Text(" @SUM(1;2)".into()), range, Cell::PValue(1e-300)],
        vec![
            Cell::Text("µ, \"b\"".into()),
            Cell::Empty,
            Cell::Count(1200),
        ],
    ];
    let lines = [
        "\u{feff}\"'=name\",\"Shift\",\"Shift: low\",\"Shift: high\",\"p\"",
        "\"' @SUM(1;2)\",0.30000000000000004,-1.5,Inf,1e-300",
        "\"µ, \"\"b\"\"\",\"\",\"\",\"\",1200",
        "",
    ];
    let (table, exact) = (table(&["=name", "Shift", "p"], rows), lines.join("\r\n"));
    assert_eq!(csv::render_exact(&table), exact);
    assert_eq!(
        csv::render(&table),
        exact.replace("0.30000000000000004", "0.3")
    );
}

#[test]
fn rows_sort_naturally_with_empty_cells_last() {
    let cells = [
        ("Gene10", Cell::Number(2.0)),
        ("gene2", Cell::Empty),
        ("Age", Cell::Number(-1.0)),
        ("gene1 b", Cell::Number(2.0)),
    ];
    let table = table(
        &["name", "value"],
        cells
            .map(|(name, cell)| vec![Cell::Text(name.into()), cell])
            .into(),
    );
    let by = |column, descending| Some(Sort { column, descending });
    assert_eq!(order(&table, by(0, false), ""), [2, 3, 1, 0]);
    assert_eq!(order(&table, by(1, false), ""), [2, 0, 3, 1]);
    assert_eq!(order(&table, by(1, true), ""), [0, 3, 2, 1]);
    assert_eq!(order(&table, by(0, true), " GENE"), [0, 1, 3]);
    assert_eq!(order(&table, None, "b gene"), [3]);
}
