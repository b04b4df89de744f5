//! What a run says before it ends.

use std::fmt;

use super::format::p_statement;
use crate::analysis::pool::Early;
use crate::phrases::{count, counted, quoted, some_of};
use crate::stats::calibration::LEVEL;

impl fmt::Display for Early {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            &Self::Verdict {
                p_value,
                permutations,
                can_finish,
            } => write!(
                f,
                "{} ({} after {}).{}",
                if p_value <= LEVEL {
                    "The groups differ"
                } else {
                    "There is no clear evidence of a difference"
                },
                p_statement(p_value),
                counted(permutations, "shuffle"),
                if can_finish {
                    " More shuffles will refine the p-value."
                } else {
                    ""
                }
            ),
            Self::Selection { selected, features } if selected.is_empty() => {
                write!(
                    f,
                    "No feature of {} is selected. The votes will put them in order.",
                    count(*features)
                )
            }
            Self::Selection { selected, features } => write!(
                f,
                "Selected, of {}: {}. The votes will put them in order.",
                counted(*features, "feature"),
                some_of(selected.iter().map(|name| quoted(name)))
            ),
        }
    }
}
