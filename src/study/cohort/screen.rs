//! What the patients analysed say against a feature. A check that looks at the outcome may set a
//! code aside, but never a measurement.

use super::features::OutcomeLabels;
use crate::stats::design::{Design, DesignKind};
use crate::stats::outcome::Outcome;
use crate::stats::ranks::order;
use crate::stats::summary::extremes;
use crate::study::Cause;
use crate::study::sets::{grouped_in_order, is_constant};
use crate::table::{distinct, few_distinct, present};

/// Each level becomes a row of the matrix.
pub const MAX_CODED_LEVELS: usize = 200;
/// Whole numbers are a grade, not a count, if at least so many patients have each.
const PER_GRADE: usize = 10;

/// The subjects' outcome, against which each feature is checked.
pub(super) struct Screen<'a> {
    name: &'a str,
    design: &'a Design,
    classes: &'a [String],
    /// The subjects of each class.
    members: Vec<Vec<usize>>,
    /// The subjects from the lowest of a numeric outcome to the highest, and that outcome.
    scale: Option<(Vec<usize>, Vec<f64>)>,
    /// The event's column, with the subjects who had it and the others.
    event: Option<(&'a str, [Vec<usize>; 2])>,
    /// Among more features than subjects, some match the outcome by chance.
    is_wide: bool,
}

impl<'a> Screen<'a> {
    pub fn new(
        labels: &'a OutcomeLabels,
        outcome: &'a Outcome,
        design: &'a Design,
        features: usize,
    ) -> Self {
        let (members, numbers) = match outcome {
            Outcome::Classes(_) => (outcome.classes(), labels.before_split.as_ref()),
            Outcome::Number(numbers) => (Vec::new(), Some(numbers)),
            Outcome::Survival(_) => (Vec::new(), None),
        };
        let fates = match outcome {
            Outcome::Survival(fates) => &fates[..],
            _ => &[],
        };
        let with = |is_event| {
            Vec::from_iter((0..fates.len()).filter(|&at| fates[at].is_event == is_event))
        };
        let times = Vec::from_iter(fates.iter().map(|fate| fate.time));
        let numbers = numbers.cloned().or(labels.event.as_ref().map(|_| times));
        Self {
            name: &labels.column,
            design,
            classes: &labels.classes,
            members,
            scale: numbers.map(|numbers| (order(&numbers), numbers)),
            event: labels
                .event
                .as_ref()
                .map(|own| (&own.column[..], [true, false].map(with))),
            is_wide: features > design.subjects(),
        }
    }

    /// The cause for setting a feature aside, and whether the user may overrule it.
    pub fn objection(&self, values: &[f64], is_category: bool) -> Option<(Cause, bool)> {
        let observed = present(values).count();
        let is_flat = |block: &Vec<usize>| is_constant(values, block);
        let is_empty = |members: &Vec<usize>| members.iter().all(|&at| values[at].is_nan());
        let absent_from = self.members.iter().position(is_empty);
        let is_sparse = observed * 2 <= values.len();
        let cause = match absent_from {
            _ if observed == 0 => return Some((Cause::EmptyForCohort, false)),
            Some(class) if is_category || is_sparse => {
                Cause::MissingForGroup(self.classes[class].clone())
            }
            _ if few_distinct(values, 1).is_some() => Cause::Constant,
            _ if self.design.strata().iter().all(is_flat) => match self.design.kind() {
                DesignKind::Paired => Cause::ConstantInPairs,
                _ => Cause::ConstantInStrata,
            },
            _ if let Some((name, sides)) = &self.event
                && sides.iter().all(is_flat) =>
            {
                Cause::Recoding((*name).into())
            }
            None if self.recodes(values, is_category) => Cause::Recoding(self.name.into()),
            _ if observed * 2 < values.len() => Cause::MostlyMissing,
            _ => return None,
        };
        Some((cause, !self.design.strata().iter().all(is_flat)))
    }

    /// Whether a code gives the outcome away: a category, a second coding of the classes, or a
    /// grade such as a severity that is 0 for every control.
    fn recodes(&self, values: &[f64], is_category: bool) -> bool {
        let is_constant_in = |members: &Vec<usize>| is_constant(values, members);
        let is_nested =
            || !self.members.is_empty() && self.misfits(values, MAX_CODED_LEVELS) == Some(0);
        if is_category {
            return is_nested() || self.follows_outcome(values, true);
        }
        let Some(levels) = few_distinct(values, 10) else {
            return false;
        };
        let sets = grouped_in_order(values, &Vec::from_iter(0..values.len()));
        let is_grade = levels.windows(2).all(|pair| pair[1] - pair[0] == 1.0)
            && sets.iter().all(|members| members.len() >= PER_GRADE);
        let is_copy =
            !self.is_wide && !self.members.is_empty() && self.members.iter().all(is_constant_in);
        is_copy
            || (is_grade && self.members.iter().any(is_constant_in) && is_nested())
            || (is_grade && self.follows_outcome(values, false))
    }

    /// How many subjects are outside the commonest class of their value, if the values are few.
    fn misfits(&self, values: &[f64], most_values: usize) -> Option<usize> {
        let levels = few_distinct(values, most_values.min(present(values).count() / 3))?;
        let misfits = |&level: &f64| {
            let counts = || {
                self.members.iter().map(|members| {
                    members
                        .iter()
                        .filter(|&&subject| values[subject] == level)
                        .count()
                })
            };
            counts().sum::<usize>() - counts().max().unwrap_or(0)
        };
        Some(levels.iter().map(misfits).sum())
    }

    /// Bands of a numeric outcome, or a rising or falling function of it.
    pub fn follows_outcome(&self, values: &[f64], is_category: bool) -> bool {
        let Some((ascending, numbers)) = &self.scale else {
            return false;
        };
        let subjects: Vec<usize> = ascending
            .iter()
            .copied()
            .filter(|&subject| !values[subject].is_nan())
            .collect();
        let runs: Vec<&[usize]> = subjects.chunk_by(|&a, &b| values[a] == values[b]).collect();
        let steps = || {
            runs.windows(2)
                .map(|pair| (pair[0][pair[0].len() - 1], pair[1][0]))
        };
        let is_ordered = match is_category {
            true => runs.len() == distinct(values).len(),
            false => {
                steps().all(|(a, b)| values[a] < values[b])
                    || steps().all(|(a, b)| values[a] > values[b])
            }
        };
        // A rare value can fall at one end by chance.
        let longest = runs.iter().map(|run| run.len()).max().unwrap_or(0);
        is_ordered
            && steps().all(|(a, b)| numbers[a] < numbers[b])
            && subjects.len() >= 8
            && subjects.len() - longest >= 3
    }

    /// Whether a feature by itself tells two groups apart, or would but for a slip or two.
    pub fn separates(&self, values: &[f64], is_category: bool) -> bool {
        let [first, second] = &self.members[..] else {
            return false;
        };
        let range = |members: &[usize]| extremes(members.iter().map(|&subject| values[subject]));
        let ((low, high), (other_low, other_high)) = (range(first), range(second));
        let slips = first.len().min(second.len()) / 15;
        (!is_category
            && (high < other_low || other_high < low)
            && low.is_finite()
            && other_low.is_finite())
            || self
                .misfits(values, 10)
                .is_some_and(|misfits| misfits <= slips)
    }
}
