//! A document as one HTML file, with no script and nothing to fetch.

use super::document::{Block, Cell, DataTable, Document, Figure, KeyFigure, Section};
use super::draw::{svg, wants_full_width};
use super::format::printable;
use super::rows::is_numeric;
use crate::phrases::count;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
/// Longer tables stall a word processor.
const MOST_ROWS: usize = 3_000;
/// A longer table would bury what follows it, so it is given in full in an appendix.
const MOST_ROWS_IN_PLACE: usize = 60;
/// A table with more columns is printed sideways.
const MOST_UPRIGHT_COLUMNS: usize = 8;

/// Leaves out the tables that name patients.
pub fn render(document: &Document) -> String {
    let title = escape(&document.title);
    let mut numbering = Numbering::default();
    let sections: String = document
        .sections
        .iter()
        .map(|part| numbering.section(part))
        .collect();
    let setting = |(name, value): &(String, String)| {
        format!(
            "<tr>{}{}</tr>\n",
            element("th scope=\"row\"", name),
            element("td", value)
        )
    };
    format!(
        "<!DOCTYPE html>\n<html lang=\"en-GB\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<main>\n\
         <h1>{title}</h1>\n{verdict}{sections}\
         <h2>Settings</h2>\n<table class=\"settings\">\n{settings}</table>\n{appendix}</main>\n\
         <footer>Made with cohortdiff {version}.</footer>\n</body>\n</html>\n",
        style = include_str!("report.css"),
        verdict = verdict(document),
        appendix = numbering.appendix(),
        settings = document.settings.iter().map(setting).collect::<String>(),
        version = env!("CARGO_PKG_VERSION"),
    )
}

fn verdict(document: &Document) -> String {
    let verdict = &document.verdict;
    let key_figure = |key: &KeyFigure| {
        let parts = [
            ("dt", &key.label),
            ("dd class=\"value\"", &key.value),
            ("dd", &key.meaning),
        ];
        format!(
            "<div>{}</div>\n",
            parts.map(|(tag, text)| element(tag, text)).concat()
        )
    };
    let mut html = element("p id=\"verdict\"", &verdict.headline);
    html += &format!(
        "<dl>\n{}</dl>\n",
        verdict
            .key_figures
            .iter()
            .map(key_figure)
            .collect::<String>()
    );
    html.extend(verdict.details.iter().map(|detail| element("p", detail)));
    html.extend(
        document
            .warnings
            .iter()
            .map(|warning| element("p class=\"warning\"", warning)),
    );
    if !document.facts.is_empty() {
        html += &(element("h2", "What was analysed") + &list(&document.facts));
    }
    html
}

#[derive(Default)]
struct Numbering {
    figures: usize,
    tables: usize,
    long_tables: String,
}

impl Numbering {
    fn appendix(&self) -> String {
        if self.long_tables.is_empty() {
            return String::new();
        }
        format!(
            "<section>\n<h2>Appendix</h2>\n{}</section>\n",
            self.long_tables
        )
    }

    fn section(&mut self, section: &Section) -> String {
        let blocks: String = section
            .blocks
            .iter()
            .map(|block| self.block(block))
            .collect();
        if blocks.is_empty() {
            return blocks;
        }
        format!(
            "<section>\n{}\n{blocks}</section>\n",
            element("h2", &section.heading)
        )
    }

    fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Paragraph(text) => element("p", text) + "\n",
            Block::List(items) => list(items),
            Block::Figure(shown) => {
                self.figures += 1;
                figure(shown, self.figures)
            }
            Block::Table(data) if data.per_patient => String::new(),
            Block::Table(data) => {
                self.tables += 1;
                if data.rows.len() > MOST_ROWS_IN_PLACE {
                    let note = "<b>Only the first # rows are shown.</b> The table's CSV file has \
                                them all.";
                    self.long_tables += &table(data, self.tables, MOST_ROWS, note);
                }
                let note = "These are the first # rows; the appendix has more.";
                table(data, self.tables, MOST_ROWS_IN_PLACE, note)
            }
        }
    }
}

/// "Figure 2. Its title." in bold.
fn label(kind: &str, number: usize, title: &str) -> String {
    let stop = if title.ends_with(['.', '?']) { "" } else { "." };
    element("b", &format!("{kind} {number}. {title}{stop}"))
}

fn figure(figure: &Figure, number: usize) -> String {
    format!(
        "<figure class=\"{}\"><div role=\"img\" aria-label=\"{}\">{}</div>\n\
         <figcaption>{} {}</figcaption></figure>",
        if wants_full_width(&figure.plot) {
            "full"
        } else {
            "half"
        },
        escape(&figure.title),
        svg(&figure.plot),
        label("Figure", number, &figure.title),
        escape(&figure.caption),
    )
}

/// `note` is added if there are more than `most_rows`, with the two counts in place of its `#`.
fn table(table: &DataTable, number: usize, most_rows: usize, note: &str) -> String {
    // Word keeps the attribute when a table is pasted, where it may drop a class.
    let align = |column| {
        if is_numeric(table, column) {
            " align=\"right\""
        } else {
            ""
        }
    };
    let aligns: Vec<&str> = (0..table.columns.len()).map(align).collect();
    let row = |row: &Vec<Cell>| {
        format!(
            "<tr>{}</tr>\n",
            row.iter().zip(&aligns).map(cell).collect::<String>()
        )
    };
    let mut caption = escape(&table.caption);
    if table.rows.len() > most_rows {
        let counts = format!("{} of {}", count(most_rows), count(table.rows.len()));
        caption += &format!(" {}", note.replace('#', &counts));
    }
    format!(
        "<div class=\"table{}\">\n<p class=\"caption\">{} {caption}</p>\n\
         <table>\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody>\n</table>\n</div>\n",
        if table.columns.len() > MOST_UPRIGHT_COLUMNS {
            " wide"
        } else {
            ""
        },
        label("Table", number, &table.title),
        table
            .columns
            .iter()
            .zip(&aligns)
            .map(header)
            .collect::<String>(),
        table
            .rows
            .iter()
            .take(most_rows)
            .map(row)
            .collect::<String>(),
    )
}

fn header((name, align): (&String, &&str)) -> String {
    element(&format!("th scope=\"col\"{align}{}", wrapping(name)), name)
}

fn cell((cell, align): (&Cell, &&str)) -> String {
    let text = cell.to_string();
    match cell {
        Cell::Text(_) => element(&format!("td{align}{}", wrapping(&text)), &text),
        // A range may break before its bracket, and a number nowhere.
        _ => element(
            &format!("td{align}"),
            &text.replace(' ', "\u{a0}").replace("\u{a0}(", " ("),
        ),
    }
}

/// Long text gets a wider column, and only a very long word may be broken.
fn wrapping(text: &str) -> &'static str {
    if text.split(' ').any(|word| word.chars().count() > 20) {
        " class=\"long unbroken\""
    } else if text.chars().count() > 32 {
        " class=\"long\""
    } else {
        ""
    }
}

fn list(items: &[String]) -> String {
    format!(
        "<ul>{}</ul>\n",
        items
            .iter()
            .map(|item| element("li", item))
            .collect::<String>()
    )
}

/// `opening` is a tag's name and then its attributes.
fn element(opening: &str, text: &str) -> String {
    let name = opening.split(' ').next().unwrap_or(opening);
    format!("<{opening}>{}</{name}>", escape(text))
}

fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
