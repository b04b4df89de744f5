//! Small random samples of public tables whose groups do differ.

use std::path::Path;

use cohortdiff::simulate::groups::Cohort;
use cohortdiff::stats::random::{Rng, shuffle};
use cohortdiff::study::{Aim, GroupChoice, Stated, prepare, propose};
use ndarray::{Array2, Axis};

use super::table_of;

/// A row's name, its file in the data folder, its group column, the columns to leave out, its cases
/// and controls, and how many of the cases are true ones.
type Row = (
    &'static str,
    &'static str,
    &'static str,
    &'static [&'static str],
    [usize; 3],
);

pub const ROWS: [Row; 6] = [
    (
        "Coimbra, 16 + 16",
        "clinical/breast_cancer_coimbra.csv",
        "Classification",
        &[],
        [16, 16, 16],
    ),
    (
        "Wisconsin, 25 + 25, of whom 7 cases are true ones",
        "clinical/breast_cancer_wisconsin.csv",
        "diagnosis",
        &[],
        [25, 25, 7],
    ),
    (
        "Cleveland without `num`, 9 + 9",
        "clinical/heart_cleveland.csv",
        "disease",
        &["num"],
        [9, 9, 9],
    ),
    (
        "Hepatitis, 6 + 14",
        "clinical/hepatitis.csv",
        "class",
        &[],
        [6, 14, 6],
    ),
    (
        "BDS, 9 old + 9 young",
        "balance/bds_sway_163.csv",
        "AgeGroup",
        &["Faller"],
        [9, 9, 9],
    ),
    (
        "Every third gene of Golub, 10 + 14, of whom 6 cases are true ones",
        "golub.csv",
        "leukaemia",
        &[],
        [10, 14, 6],
    ),
];

/// With more features than this, a table keeps every third.
const WIDE: usize = 1000;

pub struct Population {
    whole: Cohort,
    sizes: [usize; 3],
}

impl Population {
    pub fn read(folder: &Path, &(_, file, column, ignore, sizes): &Row) -> Self {
        let table = table_of(std::fs::read_to_string(folder.join(file)).expect(file));
        let aim = Aim::Compare(GroupChoice {
            column: column.into(),
            ..GroupChoice::default()
        });
        let stated = Stated {
            ignore: ignore.iter().map(|&name| name.into()).collect(),
            ..Stated::default()
        };
        let study = prepare(&table, &propose(&table, &aim, &stated).unwrap().roles, 1).unwrap();
        let step = if study.matrix.nrows() > WIDE { 3 } else { 1 };
        let matrix = study.matrix.slice(ndarray::s![..;step, ..]).to_owned();
        Self {
            whole: Cohort {
                matrix,
                is_case: study.outcome.is_case().unwrap(),
            },
            sizes,
        }
    }

    /// Controls make up the number of the cases.
    pub fn sample(&self, rng: &mut Rng) -> Cohort {
        let [cases, controls, true_cases] = self.sizes;
        let mut everyone = Vec::from_iter(0..self.whole.is_case.len());
        shuffle(rng, &mut everyone);
        let some = |case: bool, count| {
            everyone
                .iter()
                .copied()
                .filter(move |&at| self.whole.is_case[at] == case)
                .take(count)
        };
        let chosen = Vec::from_iter(
            some(true, true_cases).chain(some(false, cases - true_cases + controls)),
        );
        let matrix: Array2<f64> = self.whole.matrix.select(Axis(1), &chosen);
        Cohort {
            matrix,
            is_case: (0..chosen.len()).map(|at| at < cases).collect(),
        }
    }
}
