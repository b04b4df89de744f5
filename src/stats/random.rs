//! Random streams that depend on nothing but a seed, a purpose and an index, so that neither the
//! number of workers nor the platform changes a result.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

/// A generator whose output is fixed across platforms and versions of `rand`.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// Fixed, so that a second click cannot give a luckier p-value.
pub const DEFAULT_SEED: u32 = 1;

/// The `index`-th stream for a `purpose` such as `"labels"`.
pub fn stream(seed: u32, purpose: &str, index: u64) -> Rng {
    let scramble = |state: u64, word: u64| Rng::seed_from_u64(state ^ word).random::<u64>();
    let named = purpose
        .bytes()
        .map(u64::from)
        .fold(scramble(0, seed.into()), scramble);
    Rng::seed_from_u64(scramble(named, index))
}

/// A uniform draw from `0..bound`, made in 32 bits on every platform.
pub fn below(rng: &mut Rng, bound: usize) -> usize {
    rng.random_range(0..bound as u32) as usize
}

/// A uniform draw from [0, 1).
pub fn uniform(rng: &mut Rng) -> f64 {
    rng.random()
}

/// A standard normal draw (Box and Muller).
pub fn normal(rng: &mut Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - uniform(rng))).sqrt();
    radius * libm::cos(std::f64::consts::TAU * uniform(rng))
}

/// Puts `items` in a uniformly random order.
pub fn shuffle<T>(rng: &mut Rng, items: &mut [T]) {
    items.shuffle(rng);
}
