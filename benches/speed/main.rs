//! Measures the figures in `docs/performance.md`.
//!
//! `cargo bench` runs every part. `cargo bench -- PART` runs one of `history`, `pack`, `worlds`,
//! `commands`, `diagnosis`, `question`, `marking` and `key_press`.

mod commands;
mod fixtures;
mod history;
mod keyboard;
mod questions;
mod screens;
mod timings;
mod worlds;

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let parts: [(_, fn()); _] = [
        ("history", history::measure_histories),
        ("pack", screens::measure_large_pack),
        ("worlds", worlds::measure_worlds),
        ("commands", commands::measure_commands),
        ("diagnosis", questions::report_slowest_diagnosis),
    ];
    for (name, measure) in parts {
        if args == ["--bench"] || args == [name, "--bench"] {
            measure();
        }
    }
    divan::main();
}
