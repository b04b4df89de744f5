//! The flags that give columns their roles.

use crate::study::{Roles, Visit};
use crate::table::Table;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Study design")]
pub struct RoleArgs {
    /// Columns to leave out
    #[arg(long, value_name = "A,B")]
    ignore: Vec<String>,
    /// Columns to keep although they would be set aside
    #[arg(long, value_name = "A,B")]
    include: Vec<String>,
    /// The column that identifies the patient [default: detected]
    #[arg(long, value_name = "COL")]
    subject: Option<String>,
    /// Count every row as a different patient
    #[arg(long, conflicts_with_all = ["subject", "average"])]
    independent_rows: bool,
    /// Each patient's N-th visit, or the one where COL has VALUE [default: the first]
    #[arg(long, value_name = "N|COL=VALUE", value_parser = visit)]
    visit: Option<Visit>,
    /// Average each patient's first visits, as many as every patient has
    #[arg(long, conflicts_with = "visit")]
    average: bool,
    /// Confounders such as site, sex or age: patients are compared within their strata
    #[arg(long, value_name = "A,B")]
    strata: Vec<String>,
}

impl RoleArgs {
    pub fn roles(&self, table: &Table) -> Roles {
        Roles {
            ignore: columns(&self.ignore, table),
            include: columns(&self.include, table),
            subject: self.subject.clone(),
            independent_rows: self.independent_rows,
            visit: match self.average {
                true => Visit::Average,
                false => self.visit.clone().unwrap_or_default(),
            },
            strata: columns(&self.strata, table),
        }
    }
}

/// Cuts each list at its commas, unless the whole is a column's name, such as `Weight, kg`.
fn columns(lists: &[String], table: &Table) -> Vec<String> {
    let names = |list: &String| match table.position(list) {
        Some(_) => vec![list.clone()],
        None => list.split(',').map(String::from).collect(),
    };
    lists.iter().flat_map(names).collect()
}

fn visit(text: &str) -> Result<Visit, String> {
    match (text.rsplit_once('='), text.parse()) {
        (Some((column, value)), _) => Ok(Visit::Where {
            column: column.into(),
            value: value.into(),
        }),
        (None, Ok(number @ 1..)) => Ok(Visit::Number(number)),
        _ => Err("give a number from 1, or COLUMN=VALUE".into()),
    }
}
