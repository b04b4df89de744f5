//! Excel and OpenDocument workbooks.

use std::fmt::Display;
use std::io::{self, BufReader, Cursor, Read};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsb, Xlsx};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::limits::{MAX_UNPACKED_BYTES, check_bytes, check_extent};
use super::record::Scope;
use super::{Choice, Grid, Notice, ReadError, folded};
use crate::phrases::{quoted, some_of};

type Bytes<'a> = Cursor<&'a [u8]>;

pub(super) struct Workbook {
    pub format: &'static str,
    pub sheets: Vec<String>,
    pub sheet: String,
    pub grid: Grid,
}

/// By the opening of a zip, or of the container that `.xls` files use.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..])
}

pub(super) fn read(
    bytes: &[u8],
    scope: Scope,
    notices: &mut Vec<Notice>,
) -> Result<Workbook, ReadError> {
    let mut book = open(bytes)?;
    let format = match book {
        Sheets::Ods(_) => "OpenDocument spreadsheet",
        _ => "Excel workbook",
    };
    let worksheets = book
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let (sheets, visible): (Vec<String>, Vec<bool>) = worksheets
        .map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible))
        .unzip();
    let (sheet, grid) = match &scope.options().sheet {
        Some(wanted) => {
            let by_number = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
            let named = sheets.iter().find(|name| folded(name) == folded(wanted));
            let sheet = named.or_else(by_number).ok_or_else(|| {
                ReadError::asking(
                    format!(
                        "It has no sheet {}. Which sheet holds the table?",
                        quoted(wanted)
                    ),
                    choices(&sheets, scope),
                )
            })?;
            (sheet.clone(), cells(&mut book, sheet)?)
        }
        None => {
            let shown = sheets
                .iter()
                .zip(visible)
                .filter_map(|(name, visible)| visible.then_some(name));
            choose_sheet(&mut book, shown, scope, notices)?
        }
    };
    Ok(Workbook {
        format,
        sheets,
        sheet,
        grid,
    })
}

/// The one sheet that holds nearly all the numbers. Notes and code books are passed over.
fn choose_sheet<'a>(
    book: &mut Sheets<Bytes>,
    names: impl Iterator<Item = &'a String>,
    scope: Scope,
    notices: &mut Vec<Notice>,
) -> Result<(String, Grid), ReadError> {
    let mut filled = Vec::new();
    let mut best: Option<(usize, String, Result<Grid, ReadError>)> = None;
    for name in names {
        let grid = cells(book, name);
        let weight = match &grid {
            Ok(grid) if grid.rows() == 0 => continue,
            Ok(grid) if grid.rows() == 1 || grid.width() == 1 => 0,
            Ok(grid) => {
                1 + (0..grid.rows())
                    .flat_map(|row| grid.row(row))
                    .filter(|cell| cell.is_number())
                    .take(500)
                    .count()
            }
            Err(_) => 500,
        };
        filled.push((weight, name.clone()));
        if best.as_ref().is_none_or(|(most, ..)| weight > *most) {
            best = Some((weight, name.clone(), grid));
        }
    }
    let (most, sheet, grid) = best.ok_or_else(|| {
        ReadError::new("Every sheet is empty. Choose the file that holds the table.")
    })?;
    let rivals = filled
        .iter()
        .filter(|(weight, _)| weight * 10 > most)
        .count();
    let mut names: Vec<String> = filled.into_iter().map(|(_, name)| name).collect();
    if rivals > 1 {
        return Err(ReadError::asking(
            "Several sheets hold a table. Which one should be read?",
            choices(&names, scope),
        ));
    }
    names.retain(|name| *name != sheet);
    if !names.is_empty() {
        let others = some_of(names.iter().map(|name| quoted(name)));
        notices.push(
            Notice::new(format!(
                "Sheet {} was read, and not {others}.",
                quoted(&sheet)
            ))
            .offering(choices(&names, scope)),
        );
    }
    Ok((sheet, grid?))
}

fn choices(sheets: &[String], scope: Scope) -> Vec<Choice> {
    let choice = |name: &String| {
        scope.choice(format!("Sheet {}", quoted(name)), |file| {
            file.sheet = Some(name.clone())
        })
    };
    sheets.iter().map(choice).collect()
}

fn damaged(error: impl Display) -> ReadError {
    ReadError::new(format!(
        "It is damaged, protected by a password, or not a spreadsheet ({error}). Open it and save it again as .xlsx or CSV, without a password."
    ))
}

fn open(bytes: &[u8]) -> Result<Sheets<Bytes<'_>>, ReadError> {
    let file = Cursor::new(bytes);
    if !bytes.starts_with(b"PK") {
        return Xls::new(file).map(Sheets::Xls).map_err(damaged);
    }
    let mut archive = ZipArchive::new(file.clone()).map_err(damaged)?;
    check_unpacked_size(&mut archive)?;
    if archive.index_for_name("content.xml").is_some() {
        check_ods_extent(archive.by_name("content.xml").map_err(damaged)?)?;
        Ods::new(file).map(Sheets::Ods).map_err(damaged)
    } else if archive.index_for_name("xl/workbook.bin").is_some() {
        Xlsb::new(file).map(Sheets::Xlsb).map_err(damaged)
    } else {
        Xlsx::new(file).map(Sheets::Xlsx).map_err(damaged)
    }
}

fn check_unpacked_size(archive: &mut ZipArchive<Bytes>) -> Result<(), ReadError> {
    let declared = archive.decompressed_size().unwrap_or(0);
    check_bytes(declared.try_into().unwrap_or(u64::MAX), MAX_UNPACKED_BYTES)?;
    // The declared sizes may be absent or wrong.
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut entry = archive
            .by_index(index)
            .map_err(damaged)?
            .take(MAX_UNPACKED_BYTES + 1 - unpacked);
        unpacked += io::copy(&mut entry, &mut io::sink()).map_err(damaged)?;
        check_bytes(unpacked, MAX_UNPACKED_BYTES)?;
    }
    Ok(())
}

/// calamine lays out every sheet of an ods file in full, and a few bytes can repeat a cell
/// millions of times. So the sheets are measured first, as if one lay below the other.
fn check_ods_extent(content: impl Read) -> Result<(), ReadError> {
    let attribute = |tag: &BytesStart, name: &str| {
        tag.try_get_attribute(name)
            .ok()
            .flatten()
            .map(|found| found.value.to_string())
    };
    let repeats = |tag: &BytesStart, name: &str| {
        attribute(tag, name)
            .and_then(|count| count.parse().ok())
            .unwrap_or(1)
    };
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    let mut buffer = Vec::new();
    let (mut row, mut column, mut last_filled_row, mut width) = (0_usize, 0_usize, 0, 0);
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().as_ref() {
                "table:table" => row = last_filled_row,
                "table:table-row" => {
                    (row, column) = (
                        row.saturating_add(repeats(&tag, "table:number-rows-repeated")),
                        0,
                    )
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    column = column.saturating_add(repeats(&tag, "table:number-columns-repeated"));
                    if attribute(&tag, "office:value-type").is_some() {
                        (last_filled_row, width) = (row, width.max(column));
                        check_extent(row, width)?;
                    }
                }
                _ => {}
            },
            _ => {}
        }
        buffer.clear();
    }
}

fn cells(book: &mut Sheets<Bytes>, sheet: &str) -> Result<Grid, ReadError> {
    let mut grid = Grid::default();
    // Streamed where calamine allows it, so that a stray cell is refused before it costs memory.
    macro_rules! stream {
        ($book:expr) => {{
            let mut reader = $book.worksheet_cells_reader(sheet).map_err(damaged)?;
            while let Some(cell) = reader.next_cell().map_err(damaged)? {
                let (row, column) = cell.get_position();
                push(
                    &mut grid,
                    row as usize,
                    column as usize,
                    &cell.get_value().clone().into(),
                )?;
            }
        }};
    }
    match book {
        Sheets::Xlsx(book) => stream!(book),
        Sheets::Xlsb(book) => stream!(book),
        _ => {
            let range = book.worksheet_range(sheet).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                push(&mut grid, top as usize + row, left as usize + column, value)?;
            }
        }
    }
    Ok(grid)
}

fn push(grid: &mut Grid, row: usize, column: usize, value: &Data) -> Result<(), ReadError> {
    let number = row.saturating_add(1);
    match value {
        Data::Empty => Ok(()),
        Data::Int(value) => grid.push_number(number, column, *value as f64),
        Data::Float(value) => grid.push_number(number, column, *value),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            grid.push_text(number, column, text)
        }
        Data::Bool(value) => grid.push_text(number, column, if *value { "TRUE" } else { "FALSE" }),
        Data::Error(error) => grid.push_text(number, column, &error.to_string()),
        Data::DateTime(span) if span.is_duration() => {
            grid.push_number(number, column, span.as_f64() * 86_400.0)
        }
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let (date, time) = (
                format!("{year}-{month:02}-{day:02}"),
                format!("{hour:02}:{minute:02}:{second:02}"),
            );
            let text = match moment.as_f64() {
                ..1.0 => time,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {time}"),
            };
            grid.push_text(number, column, &text)
        }
    }
}
