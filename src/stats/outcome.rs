//! What the features are tested against, in either analysis.

use serde::{Deserialize, Serialize};

use super::design::Design;
use super::survival::{Fate, martingale_residuals};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    /// Each subject's class, numbered from 0 with none unused. Of two, the cases are class 0.
    Classes(Vec<usize>),
    Number(Vec<f64>),
    Survival(Vec<Fate>),
}

impl Outcome {
    /// The subjects of each class; else one class of everyone.
    pub fn classes(&self) -> Vec<Vec<usize>> {
        match self {
            Self::Classes(codes) => {
                let mut classes = vec![Vec::new(); class_count(codes)];
                for (subject, &class) in codes.iter().enumerate() {
                    classes[class].push(subject);
                }
                classes
            }
            Self::Number(values) => vec![(0..values.len()).collect()],
            Self::Survival(fates) => vec![(0..fates.len()).collect()],
        }
    }

    /// One indicator per class, the number itself, or the log-rank scores.
    pub fn scores(&self) -> Vec<Vec<f64>> {
        match self {
            Self::Classes(codes) => indicators(codes),
            Self::Number(values) => vec![values.clone()],
            Self::Survival(fates) => vec![martingale_residuals(
                fates,
                &Design::independent(fates.len()),
            )],
        }
    }

    /// The labels that the two-group statistics take; `None` unless there are two classes.
    pub fn is_case(&self) -> Option<Vec<bool>> {
        match self {
            Self::Classes(codes) if codes.iter().max() == Some(&1) => Some(members_of(0, codes)),
            _ => None,
        }
    }
}

pub fn class_count(codes: &[usize]) -> usize {
    codes.iter().max().map_or(0, |last| last + 1)
}

/// Whether each subject is in `class`.
pub fn members_of(class: usize, codes: &[usize]) -> Vec<bool> {
    codes.iter().map(|&code| code == class).collect()
}

/// One for each class.
pub fn indicators(codes: &[usize]) -> Vec<Vec<f64>> {
    let indicator = |class| codes.iter().map(|&code| f64::from(code == class)).collect();
    (0..class_count(codes)).map(indicator).collect()
}

/// The subjects of two classes, and their codes as cases and controls.
pub fn pair_of([cases, controls]: [usize; 2], codes: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let kept = (0..codes.len()).filter(|&at| codes[at] == cases || codes[at] == controls);
    kept.map(|at| (at, usize::from(codes[at] == controls)))
        .unzip()
}

/// Every two of so many classes, the earlier first.
pub fn pairs(classes: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..classes).flat_map(move |first| (first + 1..classes).map(move |second| [first, second]))
}
