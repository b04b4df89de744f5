//! The web workers' program. The export stays out of the library, or the page would hold a copy of
//! everything that it calls.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn handle(message: wasm_bindgen::JsValue) {
    cohortdiff::worker::handle(message);
}

fn main() {}
