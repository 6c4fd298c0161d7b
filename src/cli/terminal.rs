//! Detects what the terminal supports, from the flags and the environment.

use std::env;
use std::io::{self, IsTerminal};

use super::args::CliArgs;
use crate::render::Theme;

#[derive(Clone, Copy)]
pub(super) struct TerminalCapabilities {
    /// False with `--plain` or `TERM=dumb`. It does not imply that any stream is a terminal.
    pub allows_escape_codes: bool,
    pub theme: Theme,
}

impl TerminalCapabilities {
    pub fn detect(args: &CliArgs) -> Self {
        let is_dumb_terminal = env::var_os("TERM").is_some_and(|term| term == "dumb");
        Self {
            allows_escape_codes: !args.plain && !is_dumb_terminal,
            theme: Theme {
                has_colour: env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
                is_ascii_only: args.ascii,
            },
        }
    }

    pub fn are_stdin_and_stdout_terminals() -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    pub fn can_run_tui(self) -> bool {
        self.allows_escape_codes && Self::are_stdin_and_stdout_terminals()
    }
}
