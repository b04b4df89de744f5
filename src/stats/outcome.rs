//! What the features are tested against, in either analysis.

use serde::{Deserialize, Serialize};

use super::design::Design;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    /// Each subject's class, numbered from 0 with none unused. Of two, the cases are class 0.
    Classes(Vec<usize>),
    Number(Vec<f64>),
}

impl Outcome {
    /// The subjects of each class; one class of everyone for a number.
    pub fn classes(&self) -> Vec<Vec<usize>> {
        match self {
            Self::Classes(codes) => {
                let mut classes = vec![Vec::new(); codes.iter().max().map_or(0, |last| last + 1)];
                for (subject, &class) in codes.iter().enumerate() {
                    classes[class].push(subject);
                }
                classes
            }
            Self::Number(values) => vec![(0..values.len()).collect()],
        }
    }

    /// One indicator per class, or the number itself.
    pub fn scores(&self) -> Vec<Vec<f64>> {
        match self {
            Self::Classes(codes) => (0..=codes.iter().copied().max().unwrap_or(0))
                .map(|class| codes.iter().map(|&code| f64::from(code == class)).collect())
                .collect(),
            Self::Number(values) => vec![values.clone()],
        }
    }

    /// The labels that the two-group statistics take; `None` unless there are two classes.
    pub fn is_case(&self) -> Option<Vec<bool>> {
        match self {
            Self::Classes(codes) if codes.iter().max() == Some(&1) => {
                Some(codes.iter().map(|&class| class == 0).collect())
            }
            _ => None,
        }
    }

    /// [`Design::label_set`] of this outcome.
    pub fn label_set(&self, design: &Design, seed: u32, set: usize) -> Self {
        match self {
            Self::Classes(codes) => Self::Classes(design.label_set(codes, seed, set)),
            Self::Number(values) => Self::Number(design.label_set(values, seed, set)),
        }
    }
}
