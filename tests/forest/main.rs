//! The forest against a brute-force tree, and against what theory says of it.

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

mod behaviour;
mod brute_force;
