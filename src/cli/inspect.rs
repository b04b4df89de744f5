//! `cohortdiff inspect`: how a file is read.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};

use serde::Serialize;

use super::reading::ReadingArgs;
use crate::table::{Column, ColumnSummary, Kind, Table};

#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadingArgs,
}

#[derive(Serialize)]
struct Inspection<'a> {
    rows: usize,
    columns: Vec<ColumnSummary>,
    warnings: Vec<&'a str>,
}

pub fn run(args: Args) -> Result<(), Box<dyn Error>> {
    let table = args.reading.load()?.table;
    let mut out = BufWriter::new(stdout().lock());
    if args.json {
        let notices = table.reading().notices.iter();
        let inspection = Inspection {
            rows: table.rows(),
            columns: table.columns().iter().map(Column::summary).collect(),
            warnings: notices
                .filter_map(|notice| notice.warning.as_deref())
                .collect(),
        };
        serde_json::to_writer_pretty(&mut out, &inspection)?;
        writeln!(out)?;
    } else {
        describe(&table, &mut out)?;
    }
    Ok(out.flush()?)
}

fn describe(table: &Table, out: &mut impl Write) -> std::io::Result<()> {
    let reading = table.reading();
    for file in std::iter::once(&reading.main).chain(&reading.joined) {
        writeln!(out, "{}: {}", file.name, file.summary())?;
    }
    writeln!(
        out,
        "{} rows, {} columns\n",
        table.rows(),
        table.columns().len()
    )?;
    let widths = table
        .columns()
        .iter()
        .map(|column| column.name.chars().count());
    let width = widths.max().unwrap_or(0).clamp(6, 40);
    writeln!(out, "{:width$}  {:8}  Missing  Values", "Column", "Kind")?;
    for column in table.columns() {
        let ColumnSummary {
            name,
            kind,
            missing,
            mean,
            ..
        } = column.summary();
        let values = match (mean, kind) {
            (Some(mean), _) if (1e-3..1e9).contains(&mean.abs()) => format!("mean {mean:.4}"),
            (Some(mean), _) => format!("mean {mean:.3e}"),
            (_, Kind::Category) if column.levels.len() <= 6 => column.levels.join(", "),
            _ => format!("{} different", column.levels.len()),
        };
        writeln!(
            out,
            "{name:width$}  {:8}  {missing:7}  {values}",
            kind.name()
        )?;
    }
    Ok(())
}
