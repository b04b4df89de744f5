//! Number formats, figures, and a document as HTML, CSV and text.

mod documents;
mod figures;
mod numbers;
mod records;
mod samples;
mod wording;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
