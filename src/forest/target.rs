//! What a forest predicts.
//!
//! The Gini index is the summed variance of the class indicators, so every target is a regression
//! on one or more channels: each subject adds its `amount` to its `channel`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Binary,
    Classes(usize),
    Continuous,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub(super) kind: Kind,
    /// 1 for a case, the class, or the value less `origin` over `unit`: what a leaf should predict.
    pub(super) truth: Vec<f32>,
    origin: f64,
    unit: f64,
}

impl Target {
    /// A leaf predicts its share of cases.
    pub fn binary(is_case: &[bool]) -> Self {
        Self::unscaled(
            Kind::Binary,
            is_case.iter().map(|&case| f32::from(case)).collect(),
        )
    }

    /// `codes` run from 0. A leaf predicts its commonest class; with two, its share of class 1.
    pub fn classes(codes: &[usize]) -> Self {
        let count = codes.iter().max().map_or(0, |last| last + 1);
        let kind = if count <= 2 {
            Kind::Binary
        } else {
            Kind::Classes(count)
        };
        Self::unscaled(kind, codes.iter().map(|&code| code as f32).collect())
    }

    /// A leaf predicts its mean.
    pub fn continuous(values: &[f64]) -> Self {
        // Single precision is ample once the values are centred and scaled.
        let origin = values.iter().sum::<f64>() / values.len() as f64;
        let unit = values
            .iter()
            .map(|value| (value - origin).abs())
            .fold(f64::MIN_POSITIVE, f64::max);
        let truth = values
            .iter()
            .map(|value| ((value - origin) / unit) as f32)
            .collect();
        Self {
            kind: Kind::Continuous,
            truth,
            origin,
            unit,
        }
    }

    fn unscaled(kind: Kind, truth: Vec<f32>) -> Self {
        Self {
            kind,
            truth,
            origin: 0.0,
            unit: 1.0,
        }
    }

    pub(super) fn channels(&self) -> usize {
        match self.kind {
            Kind::Classes(count) => count,
            Kind::Binary | Kind::Continuous => 1,
        }
    }

    /// The channel that a subject adds to, and how much.
    #[inline]
    pub(super) fn contribution(&self, subject: usize) -> (usize, f32) {
        match self.kind {
            Kind::Classes(_) => (self.truth[subject] as usize, 1.0),
            Kind::Binary | Kind::Continuous => (0, self.truth[subject]),
        }
    }

    /// A leaf's prediction in the target's own units.
    pub fn unscale(&self, prediction: f32) -> f64 {
        self.origin + self.unit * f64::from(prediction)
    }

    /// Misclassification or squared error. For two classes and a pure leaf they are the same.
    #[inline]
    pub(super) fn loss(&self, subject: usize, prediction: f32) -> f64 {
        let miss = prediction - self.truth[subject];
        match self.kind {
            Kind::Classes(_) => f64::from(miss != 0.0),
            Kind::Binary | Kind::Continuous => {
                (f64::from(miss) * self.unit) * (f64::from(miss) * self.unit)
            }
        }
    }
}
