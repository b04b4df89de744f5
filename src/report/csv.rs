//! A table as CSV, at full precision.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::document::{Cell, DataTable};
use super::format::printable;

/// Without it, Excel reads the file in the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A column of ranges becomes three: the centre, the low end and the high end.
pub fn render(table: &DataTable) -> String {
    let has_range = |column| {
        table
            .rows
            .iter()
            .any(|row| matches!(row.get(column), Some(Cell::Range { .. })))
    };
    let spans: Vec<usize> = (0..table.columns.len())
        .map(|column| if has_range(column) { 3 } else { 1 })
        .collect();
    let mut writer = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .quote_style(QuoteStyle::NonNumeric)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    let mut write = |fields: &dyn Fn(usize) -> [String; 3]| {
        let columns = spans.iter().enumerate();
        let record = columns.flat_map(|(column, &span)| fields(column).into_iter().take(span));
        writer
            .write_record(record)
            .expect("equal records, written to memory");
    };
    write(&|column| {
        ["", ": low", ": high"].map(|end| text(&format!("{}{end}", table.columns[column])))
    });
    for row in &table.rows {
        write(&|column| fields(row.get(column).unwrap_or(&Cell::Empty)));
    }
    String::from_utf8(writer.into_inner().expect("written to memory")).expect("written from text")
}

fn fields(cell: &Cell) -> [String; 3] {
    let only = match *cell {
        Cell::Empty => String::new(),
        Cell::Text(ref words) => text(words),
        Cell::Count(n) => n.to_string(),
        Cell::Number(value) | Cell::PValue(value) => number(value),
        Cell::Range { centre, low, high } => return [centre, low, high].map(number),
    };
    [only, String::new(), String::new()]
}

fn number(value: f64) -> String {
    match value {
        f64::INFINITY => text("Inf"),
        f64::NEG_INFINITY => text("-Inf"),
        _ if value.is_nan() => String::new(),
        // Unlike `Display`, this writes 1e-300 with an exponent.
        _ => format!("{value:?}"),
    }
}

/// An apostrophe stops a spreadsheet from taking the text for a formula.
fn text(words: &str) -> String {
    let words = printable(words);
    if words.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{words}")
    } else {
        words
    }
}
