//! What the user has chosen in the Question step, and the request that it amounts to.

use crate::analysis::{Question, Request, compare, rank};
use crate::phrases::{quoted, some_of};
use crate::simulate::Example;
use crate::stats::random::DEFAULT_SEED;
use crate::study::{GroupChoice, OutcomeChoice, Roles};
use crate::table::ReadOptions;
use crate::worker::message::Target;

#[derive(Clone, Copy, PartialEq)]
pub enum Which {
    Compare,
    Rank,
}

#[derive(Clone, PartialEq)]
pub struct Form {
    pub groups: GroupChoice,
    pub outcome: OutcomeChoice,
    pub roles: Roles,
    pub seed: u32,
    /// Never asks for the size study, which is run from a result.
    pub compare: compare::Settings,
    pub rank: rank::Settings,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            groups: GroupChoice::default(),
            outcome: OutcomeChoice::default(),
            roles: Roles::default(),
            seed: DEFAULT_SEED,
            compare: compare::Settings::default(),
            rank: rank::Settings::default(),
        }
    }
}

impl Form {
    /// Empty until one is chosen.
    pub fn column(&self, which: Which) -> &str {
        match which {
            Which::Compare => &self.groups.column,
            Which::Rank => &self.outcome.column,
        }
    }

    pub fn target(&self, which: Which) -> Target {
        match which {
            Which::Compare => Target::Groups(self.groups.clone()),
            Which::Rank => Target::Outcome(self.outcome.clone()),
        }
    }

    pub fn request(&self, which: Which, reading: &ReadOptions) -> Request {
        let question = match which {
            Which::Compare => Question::Compare {
                groups: self.groups.clone(),
                settings: self.compare.clone(),
            },
            Which::Rank => Question::Rank {
                outcome: self.outcome.clone(),
                settings: self.rank.clone(),
            },
        };
        Request {
            reading: reading.clone(),
            roles: self.roles.clone(),
            seed: self.seed,
            question,
        }
    }

    pub fn adopt(&mut self, request: Request) {
        (self.roles, self.seed) = (request.roles, request.seed);
        match request.question {
            Question::Compare { groups, settings } => {
                self.groups = groups;
                self.compare = compare::Settings {
                    size_study: false,
                    ..settings
                };
            }
            Question::Rank { outcome, settings } => (self.outcome, self.rank) = (outcome, settings),
        }
    }

    /// Whether `request` is what the form now says.
    pub fn asks(&self, request: &Request) -> bool {
        let mut adopted = self.clone();
        adopted.adopt(request.clone());
        adopted == *self
    }

    /// The choices that name a column, and the corrections in `reading`, in words.
    pub fn choices(&self, reading: &ReadOptions) -> Vec<String> {
        let roles = &self.roles;
        let mut choices = Vec::new();
        let mut add = |what: &str, names: &mut dyn Iterator<Item = &String>| {
            let names = names.filter(|name| !name.is_empty());
            let names: Vec<String> = names.map(|name| quoted(name)).collect();
            if !names.is_empty() {
                choices.push(format!("{what} {}", some_of(names)));
            }
        };
        add("groups in", &mut [&self.groups.column].into_iter());
        add("outcome in", &mut [&self.outcome.column].into_iter());
        add("patients named by", &mut roles.subject.iter());
        add("adjusted for", &mut roles.strata.iter());
        add("leaving out", &mut roles.ignore.iter());
        add("restoring", &mut roles.include.iter());
        add(
            "missing values coded as",
            &mut reading.missing_codes.iter().map(|m| &m.code),
        );
        add("the kind of", &mut reading.kinds.keys());
        choices
    }

    /// Drops every choice that names a column, and keeps the settings.
    pub fn forget_columns(&mut self) {
        (self.groups, self.outcome, self.roles) = Default::default();
        self.rank.clusters = None;
    }

    pub fn suggest(&mut self, example: Example) {
        let column = if example.is_for_ranking() {
            &mut self.outcome.column
        } else {
            &mut self.groups.column
        };
        *column = example.column().into();
    }
}
