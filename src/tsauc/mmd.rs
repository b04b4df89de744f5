//! The unbiased maximum mean discrepancy (Gretton et al., 2012), with a Gaussian kernel.
//!
//! The kernel matrix is never held whole: it is summed a strip of subjects at a time.

use std::ops::Range;

use ndarray::{Array2, Axis, s};
use serde::{Deserialize, Serialize};

use super::smaller_group;
use crate::stats::linalg::row_products;
use crate::stats::random::{shuffle, stream};
use crate::stats::ranks::sorted;
use crate::stats::summary::{mean, quantile, sd};

/// Subjects in a strip: few enough for a strip's running sums to stay in registers.
const STRIP: usize = 16;

/// The median distance of a longer table is that of a sample of this many subjects.
const MOST_FOR_MEDIAN: usize = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kernel {
    /// Subjects by features.
    points: Array2<f64>,
    squared_norms: Vec<f64>,
    /// The kernel is exp(−d² / width²).
    pub width: f64,
}

/// Sums of the kernel over pairs of distinct subjects, for one label set.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sums {
    all: f64,
    /// Counted once for each of its subjects that is in the smaller group.
    touching_smaller: f64,
    within_smaller: f64,
}

impl Kernel {
    /// The default: standardised features, and the median distance as the width.
    pub fn standardised(matrix: &Array2<f64>, seed: u32) -> Self {
        let mut matrix = matrix.as_standard_layout().into_owned();
        for mut feature in matrix.rows_mut() {
            // Scaled down first, so that neither huge nor tiny units can overflow a square.
            let largest = feature.fold(f64::MIN_POSITIVE, |most, value| value.abs().max(most));
            feature.mapv_inplace(|value| value / largest);
            let values = feature.as_slice().expect("standard layout");
            let (mean, sd) = (mean(values), sd(values));
            feature.mapv_inplace(|value| if sd > 0.0 { (value - mean) / sd } else { 0.0 });
        }
        Self::at_median_distance(&matrix, seed)
    }

    /// On the features as they stand. If most subjects are identical, the width is the median of
    /// the distances that are not zero.
    pub fn at_median_distance(matrix: &Array2<f64>, seed: u32) -> Self {
        let points = matrix.t().as_standard_layout().into_owned();
        let squared_norms = points
            .axis_chunks_iter(Axis(0), 1)
            .map(|point| row_products(point, point)[(0, 0)])
            .collect();
        let mut kernel = Self {
            points,
            squared_norms,
            width: 1.0,
        };

        let mut sample: Vec<_> = (0..kernel.subjects()).collect();
        shuffle(&mut stream(seed, "kernel width", 0), &mut sample);
        sample.truncate(MOST_FOR_MEDIAN);
        let points = kernel.points.select(Axis(0), &sample);
        let products = row_products(points.view(), points.view());
        let pairs = products.indexed_iter().filter(|((i, j), _)| i < j);
        let distances = pairs.map(|((i, j), &product)| {
            kernel
                .squared_distance(sample[i], sample[j], product)
                .sqrt()
        });
        let distances = sorted(&distances.collect::<Vec<_>>());
        let zeros = distances.partition_point(|&distance| distance == 0.0);
        let usable = if 2 * zeros >= distances.len() {
            &distances[zeros..]
        } else {
            &distances
        };
        if !usable.is_empty() {
            kernel.width = quantile(usable, 0.5);
        }
        kernel
    }

    pub fn subjects(&self) -> usize {
        self.squared_norms.len()
    }

    /// Norms and products come from one routine, so identical subjects are exactly 0 apart.
    fn squared_distance(&self, i: usize, j: usize, product: f64) -> f64 {
        (self.squared_norms[i] + self.squared_norms[j] - 2.0 * product).max(0.0)
    }

    /// Cuts the subjects into stretches with about equally many pairs that end in them.
    pub fn stretches(&self, most: usize) -> Vec<Range<usize>> {
        let strips = self.subjects().div_ceil(STRIP);
        let border = |part: usize| {
            let strip = (strips as f64 * (part as f64 / most as f64).sqrt()).ceil() as usize;
            (strip * STRIP).min(self.subjects())
        };
        (0..most)
            .map(|part| border(part)..border(part + 1))
            .filter(|stretch| !stretch.is_empty())
            .collect()
    }

    /// For each label set, the sums over the pairs whose later subject is in `stretch`.
    pub fn sums(&self, stretch: Range<usize>, label_sets: &[Vec<bool>]) -> Vec<Sums> {
        let groups: Vec<_> = label_sets
            .iter()
            .map(|labels| smaller_group(labels))
            .collect();
        let mut sums = vec![Sums::default(); groups.len()];
        for start in stretch.clone().step_by(STRIP) {
            let end = (start + STRIP).min(stretch.end);
            let strip = self.strip(start..end);
            let to_everyone = add_rows(strip.iter());
            for (sums, group) in sums.iter_mut().zip(&groups) {
                let earlier = &group[..group.partition_point(|&subject| subject < end)];
                let to_group = add_rows(earlier.iter().map(|&subject| &strip[subject]));
                sums.all += to_everyone.iter().sum::<f64>();
                sums.touching_smaller += to_group.iter().sum::<f64>();
                for &subject in earlier
                    .iter()
                    .rev()
                    .take_while(|&&subject| subject >= start)
                {
                    sums.touching_smaller += to_everyone[subject - start];
                    sums.within_smaller += to_group[subject - start];
                }
            }
        }
        sums
    }

    /// The kernel between each subject so far and the later subjects among `columns`; else 0.
    fn strip(&self, columns: Range<usize>) -> Vec<[f64; STRIP]> {
        let products = row_products(
            self.points.slice(s![..columns.end, ..]),
            self.points.slice(s![columns.clone(), ..]),
        );
        let mut strip = vec![[0.0; STRIP]; columns.end];
        let scale = -1.0 / (self.width * self.width);
        for (i, (kernels, products)) in strip.iter_mut().zip(products.rows()).enumerate() {
            for ((kernel, &product), j) in kernels.iter_mut().zip(products).zip(columns.clone()) {
                if i < j {
                    *kernel = libm::exp(scale * self.squared_distance(i, j, product));
                }
            }
        }
        strip
    }
}

fn add_rows<'a>(rows: impl Iterator<Item = &'a [f64; STRIP]>) -> [f64; STRIP] {
    rows.fold([0.0; STRIP], |totals, row| {
        std::array::from_fn(|i| totals[i] + row[i])
    })
}

/// MMD² from the sums of every stretch. `is_case` gives only the groups' sizes.
pub fn statistic(stretches: impl Iterator<Item = Sums>, is_case: &[bool]) -> f64 {
    let (all, touching, within_smaller) =
        stretches.fold((0.0, 0.0, 0.0), |(all, touching, within), sums| {
            (
                all + sums.all,
                touching + sums.touching_smaller,
                within + sums.within_smaller,
            )
        });
    let across = touching - 2.0 * within_smaller;
    let within_larger = all - across - within_smaller;
    let cases = is_case.iter().filter(|&&case| case).count();
    let smaller = cases.min(is_case.len() - cases) as f64;
    let larger = is_case.len() as f64 - smaller;
    let pairs = |size: f64| (size * (size - 1.0) / 2.0).max(1.0);
    within_smaller / pairs(smaller) + within_larger / pairs(larger)
        - 2.0 * across / (smaller * larger)
}
