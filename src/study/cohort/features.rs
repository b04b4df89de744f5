//! A column's values for the subjects analysed.

use super::privacy::{Publicity, could_be_issued};
use super::selection::Selection;
use crate::stats::univariate::Scale;
use crate::study::ordering::{steps, times};
use crate::table::{Column, Kind, distinct, few_distinct, present};

/// What the outcome is called.
#[derive(Clone, Debug)]
pub struct OutcomeLabels {
    pub column: String,
    /// None for a number. Of two, the first is the cases'.
    pub classes: Vec<String>,
    /// The numbers behind two classes that were made by splitting a numeric column.
    pub before_split: Option<Vec<f64>>,
}

/// A column of the user's table, as observed.
#[derive(Clone, Debug)]
pub struct Feature {
    pub name: String,
    /// One per subject; NaN where missing. If there are `levels`, an index into them.
    pub observed: Vec<f64>,
    /// None for a measurement.
    pub levels: Vec<String>,
    pub scale: Scale,
}

impl Feature {
    /// A quartile as it may be printed: to three digits, if it could name a patient.
    pub fn blur(&self) -> fn(f64) -> f64 {
        match could_be_issued(&self.observed) {
            true => |value| format!("{value:.2e}").parse().unwrap_or(value),
            false => |value| value,
        }
    }

    pub fn gaps(&self) -> usize {
        self.observed.len() - present(&self.observed).count()
    }
}

/// A feature before its levels are numbered and named.
pub(super) struct Gathered<'a> {
    column: &'a Column,
    /// The numbers themselves, the steps of a scale, or the codes of a category.
    pub values: Vec<f64>,
    form: Form<'a>,
}

enum Form<'a> {
    Numbers,
    /// Holds each subject's level, beside their step.
    Steps(Vec<f64>),
    Category(Publicity<'a>),
}

impl<'a> Gathered<'a> {
    pub fn new(column: &'a Column, is_scale: bool, selection: &Selection) -> Self {
        let (values, form) = if column.kind == Kind::Number {
            (selection.gather(&column.values, true), Form::Numbers)
        } else if let Some(days) = (column.kind == Kind::Date).then(|| times(column)).flatten() {
            (selection.gather(&days, true), Form::Numbers)
        } else {
            let codes = selection.gather(&column.values, false);
            let patients = selection.gather(&selection.rows.patient, false);
            let publicity = Publicity::of(column, &codes, &patients);
            // Codes such as 101a and 102a are in order too.
            match (is_scale && !publicity.singles_out())
                .then(|| steps(column))
                .flatten()
            {
                Some(steps) => (selection.gather(&steps, false), Form::Steps(codes)),
                None => (codes, Form::Category(publicity)),
            }
        };
        Self {
            column,
            values,
            form,
        }
    }

    pub fn is_category(&self) -> bool {
        !matches!(self.form, Form::Numbers)
    }

    pub fn is_personal(&self) -> bool {
        matches!(&self.form, Form::Category(publicity) if publicity.is_personal())
    }

    /// The feature, and whether a label was withheld. It keeps only the levels that occur.
    pub fn into_feature(self) -> (Feature, bool) {
        let Self {
            column,
            mut values,
            form,
        } = self;
        let is_two_valued = || {
            column.kind == Kind::Number
                && few_distinct(&values, 2).is_some()
                && !could_be_issued(&values)
        };
        let (labels, scale): (Vec<_>, fn(usize) -> Scale) = match &form {
            Form::Category(publicity) => (publicity.labels(), Scale::Nominal),
            Form::Steps(codes) => {
                let label =
                    |step| Some(column.label(codes[values.iter().position(|&own| own == step)?]));
                (
                    distinct(&values).into_iter().map(label).collect(),
                    Scale::Ordered,
                )
            }
            Form::Numbers if is_two_valued() => {
                let label = |value| Some(column.label(value));
                (
                    distinct(&values).into_iter().map(label).collect(),
                    Scale::Ordered,
                )
            }
            Form::Numbers => (Vec::new(), |_| Scale::Measurement),
        };
        if !labels.is_empty() {
            let used = distinct(&values);
            for value in values.iter_mut().filter(|value| !value.is_nan()) {
                *value = used.partition_point(|other| other < value) as f64;
            }
        }
        let withholds = labels.contains(&None);
        let name = |(label, place): (Option<String>, usize)| {
            label.unwrap_or_else(|| format!("level {place}"))
        };
        let feature = Feature {
            name: column.name.clone(),
            observed: values,
            scale: scale(labels.len()),
            levels: labels.into_iter().zip(1..).map(name).collect(),
        };
        (feature, withholds)
    }
}
