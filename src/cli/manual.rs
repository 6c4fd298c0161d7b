//! Shell completions and man pages, generated from the same definitions as `--help`.

use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::CliArgs;

pub(super) fn write_shell_completions(shell: Shell, output: &mut impl Write) -> io::Result<()> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut CliArgs::command(),
        env!("CARGO_PKG_NAME"),
        &mut script,
    );
    output.write_all(&script)
}

/// Writes a page for each command into `directory` or, if that is `None`, the main page to
/// `output`.
pub(super) fn write_man_pages(directory: Option<&Path>, output: &mut impl Write) -> io::Result<()> {
    let Some(directory) = directory else {
        return clap_mangen::Man::new(CliArgs::command()).render(output);
    };
    std::fs::create_dir_all(directory)?;
    clap_mangen::generate_to(CliArgs::command(), directory)
}
