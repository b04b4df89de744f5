//! Grows one forest on noise, natively or as WebAssembly, for `scripts/benchmark` to time.

use cohortdiff::forest::{Bootstrap, Forest, Ranked, Target};
use cohortdiff::simulate::groups::{Cohort, Difference, Size, cohort};
use cohortdiff::stats::random::stream;

#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub struct Noise(Cohort);

#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
impl Noise {
    pub fn draw(cases: usize, controls: usize, features: usize) -> Self {
        let size = Size {
            cases,
            controls,
            features,
        };
        Self(cohort(
            &mut stream(1, "forest speed", 0),
            size,
            0.0,
            Difference::None,
        ))
    }

    /// Does what ranger does: ranks the features, grows full trees on plain bootstrap samples, and
    /// returns the out-of-bag error.
    pub fn grow(&self, features_per_split: usize, trees: usize) -> f64 {
        let Cohort { matrix, is_case } = &self.0;
        let (ranked, target, bootstrap) = (
            Ranked::new(matrix),
            Target::binary(is_case),
            Bootstrap::plain(is_case.len()),
        );
        Forest::new(&ranked, &target, &bootstrap, features_per_split)
            .error(trees, &mut stream(1, "forest speed", 1))
    }
}

/// Takes cases, controls, features, features per split and trees. Prints seconds.
fn main() {
    let numbers: Vec<usize> = std::env::args()
        .skip(1)
        .filter_map(|word| word.parse().ok())
        .collect();
    if let [cases, controls, features, features_per_split, trees] = numbers[..] {
        let noise = Noise::draw(cases, controls, features);
        let start = std::time::Instant::now();
        std::hint::black_box(noise.grow(features_per_split, trees));
        println!("{}", start.elapsed().as_secs_f64());
    }
}
