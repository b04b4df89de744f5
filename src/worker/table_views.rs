//! The parts of a table, and of the plan for it, that the page shows at one time.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use super::message::{Columns, Overview, PlanView, Purpose, Target, Window, WindowRow};
use crate::analysis::saved::Fingerprint;
use crate::study::{self, Plan, Roles};
use crate::table::{Column, Kind, Table};

const MENU_LENGTH: usize = 400;
const LIST_LENGTH: usize = 60;
const CELL_CHARACTERS: usize = 200;

pub struct TableViews {
    pub table: Rc<Table>,
    pub fingerprint: Fingerprint,
    /// The latest plan for each question, since a search asks for it again at every key.
    plans: [Option<(Target, Roles, Plan)>; 2],
    /// The likely columns for each [`Purpose`].
    likely: [Option<Vec<String>>; 3],
}

fn matcher(search: &str) -> impl Fn(&str) -> bool {
    let search = search.trim().to_lowercase();
    move |name| search.is_empty() || name.to_lowercase().contains(&search)
}

pub fn within(range: Range<usize>, length: usize) -> Range<usize> {
    range.start.min(length)..range.end.min(length)
}

impl TableViews {
    pub fn new(table: Table, fingerprint: Fingerprint) -> Self {
        Self {
            table: Rc::new(table),
            fingerprint,
            plans: Default::default(),
            likely: Default::default(),
        }
    }

    pub fn overview(&self) -> Overview {
        let columns = self.table.columns();
        let mut names = crc32fast::Hasher::new();
        columns
            .iter()
            .for_each(|column| names.update(column.name.as_bytes()));
        let count = |kind| {
            (
                kind,
                columns.iter().filter(|column| column.kind == kind).count(),
            )
        };
        let kinds = Kind::CHOICES.into_iter().chain([Kind::Empty]).map(count);
        Overview {
            rows: self.table.rows(),
            columns: columns.len(),
            missing_cells: columns.iter().map(|column| column.summary().missing).sum(),
            kinds: kinds.filter(|&(_, count)| count > 0).collect(),
            names_checksum: names.finalize(),
            reading: self.table.reading().clone(),
        }
    }

    pub fn window(&self, rows: Range<usize>, columns: Range<usize>) -> Window {
        let (table, all) = (&self.table, self.table.columns());
        let (rows, columns) = (within(rows, table.rows()), within(columns, all.len()));
        let cell = |row, column: usize| {
            let text = table
                .text(row, column)
                .chars()
                .take(CELL_CHARACTERS)
                .collect();
            (text, all[column].values[row].is_nan())
        };
        let row = |row| WindowRow {
            label: table.row_label(row),
            cells: columns.clone().map(|column| cell(row, column)).collect(),
        };
        Window {
            first_row: rows.start,
            first_column: columns.start,
            columns: all[columns.clone()].iter().map(Column::summary).collect(),
            rows: rows.map(row).collect(),
        }
    }

    pub fn locate(&self, search: &str) -> Option<usize> {
        let matches = matcher(search);
        let columns = self.table.columns().iter().enumerate();
        let matching = columns.filter(|(_, column)| matches(&column.name));
        matching
            .min_by_key(|(_, column)| column.name.len())
            .map(|(index, _)| index)
    }

    pub fn columns(&mut self, purpose: Purpose, search: &str) -> Columns {
        let table = &self.table;
        let all = || table.columns().iter().map(|column| &column.name);
        let likely = self.likely[purpose as usize].get_or_insert_with(|| match purpose {
            Purpose::Group => study::group_columns(table),
            Purpose::Outcome => study::outcome_columns(table),
            Purpose::Any => all().cloned().collect(),
        });
        let matches = matcher(search);
        let mut names = ends(
            likely.iter().filter(|name| matches(name)).collect(),
            MENU_LENGTH,
        );
        let shown_likely = names.len();
        let likely: BTreeSet<_> = likely.iter().collect();
        let others = all().filter(|name| matches(name) && !likely.contains(name));
        names.extend(ends(others.collect(), MENU_LENGTH - shown_likely));
        Columns {
            names,
            likely: shown_likely,
            needs_search: table.columns().len() > MENU_LENGTH,
        }
    }

    pub fn plan(&mut self, target: Target, roles: Roles, search: &str) -> PlanView {
        let (slot, column) = match &target {
            Target::Groups(choice) => (&mut self.plans[0], choice.column.clone()),
            Target::Outcome(choice) => (&mut self.plans[1], choice.column.clone()),
        };
        slot.take_if(|held| held.0 != target || held.1 != roles);
        let (.., whole) = slot.get_or_insert_with(|| {
            let plan = match &target {
                Target::Groups(choice) => study::plan_comparison(&self.table, choice, &roles),
                Target::Outcome(choice) => study::plan_ranking(&self.table, choice, &roles),
            };
            (target, roles, plan)
        });
        let (mut plan, matches) = (whole.clone(), matcher(search));
        plan.features.retain(|name| matches(name));
        plan.set_aside.retain(|aside| matches(&aside.column));
        plan.features.truncate(LIST_LENGTH);
        plan.set_aside.truncate(LIST_LENGTH);
        plan.levels.truncate(MENU_LENGTH);
        plan.account.excluded.clear();
        plan.account.balance.truncate(MENU_LENGTH);
        let chosen = self.table.columns().iter().find(|c| c.name == column);
        PlanView {
            plan,
            column,
            kind: chosen.map(|column| column.kind),
            features: whole.features.len(),
            set_aside: whole.set_aside.len(),
        }
    }
}

/// At most `length` names, from both ends: wide tables keep their clinical columns at one or the
/// other.
fn ends(mut names: Vec<&String>, length: usize) -> Vec<String> {
    if names.len() > length {
        names.drain(length - length / 4..names.len() - length / 4);
    }
    names.into_iter().cloned().collect()
}
