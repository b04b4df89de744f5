//! The validation study. Prints the tables of `docs/validation.md` as Markdown.
//!
//! `cargo run --release --example validation -- STUDY... [--tables N]`

#[cfg(not(target_arch = "wasm32"))]
mod studies;

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    studies::main();
}
