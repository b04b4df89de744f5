//! What an analysis would use, for the user to check before it runs.

use serde::{Deserialize, Serialize};

use super::cohort::select;
use super::propose::outcome_levels;
use super::{Account, Aim, Cohort, Doubt, Level, Members, Problem, Roles, Stated, Visits, propose};
use crate::stats::design::DesignKind;
use crate::table::Table;

/// Filled as far as the choices allow: if `problem` is set, other fields may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The levels of the chosen column, with their rows; none if it has too many.
    pub levels: Vec<Level>,
    /// While there are any, the rest is provisional.
    pub doubts: Vec<Doubt>,
    pub roles: Option<Roles>,
    /// Set if patients have several rows.
    pub visits: Option<Visits>,
    /// The groups or classes as analysed, cases first; none for a continuous outcome.
    pub groups: Vec<Level>,
    pub design: Option<DesignKind>,
    pub features: Vec<String>,
    pub account: Account,
    /// Who is in the table, who is lost at each step of the flow, and who is analysed. Rows that the
    /// reader passed over are numbered among themselves.
    pub stages: Vec<Members>,
    /// Why the analysis cannot run as chosen.
    pub problem: Option<Problem>,
}

/// Goes the way of an analysis as far as its cohort, so that the two cannot disagree.
pub fn plan(table: &Table, aim: &Aim, stated: &Stated) -> Plan {
    let mut plan = Plan {
        levels: outcome_levels(table, aim.column()).unwrap_or_default(),
        ..Plan::default()
    };
    plan.problem = plan.fill(table, aim, stated).err();
    plan
}

impl Plan {
    fn fill(&mut self, table: &Table, aim: &Aim, stated: &Stated) -> Result<(), Problem> {
        let proposal = propose(table, aim, stated)?;
        (self.doubts, self.visits) = (proposal.doubts, proposal.visits);
        let roles = self.roles.insert(proposal.roles);
        let selection = select(table, roles)?;
        self.groups = selection.groups(roles);
        self.design = Some(selection.design.kind());
        self.account = selection.account();
        self.account.excluded.clone_from(&roles.set_aside);
        let rows = &selection.rows;
        self.stages
            .push(rows.members((0..table.rows()).collect(), &[]));
        self.stages
            .extend(rows.flow.iter().map(|(_, lost)| lost.clone()));
        self.stages.push(rows.members(rows.kept.clone(), &[]));
        let cohort = Cohort::of(&selection, roles).inspect_err(|problem| {
            if let Problem::NoFeature(excluded) = problem {
                self.account.excluded.clone_from(excluded);
            }
        })?;
        self.features = cohort.features.into_iter().map(|own| own.name).collect();
        self.account = cohort.account;
        Ok(())
    }
}
