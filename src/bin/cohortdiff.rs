#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    cohortdiff::cli::main()
}

// `wasm-pack test` compiles every binary.
#[cfg(target_arch = "wasm32")]
fn main() {}
