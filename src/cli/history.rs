//! The commands that replace or add to the history as a whole.

use std::io::{self, IsTerminal, Write};

use super::args::HistoryCommand;
use super::progress::run_with_progress;
use super::{CliError, TerminalCapabilities};
use crate::answer::is_yes;
use crate::document::{Text, text};
use crate::render::render_plain_text;
use crate::session::{Session, describe_repair};
use crate::storage::{MergeReport, Store};

pub fn run_history_command(
    command: HistoryCommand,
    terminal: TerminalCapabilities,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let store = Store::from_environment()?;
    let report = match command {
        HistoryCommand::Repair => {
            describe_repair(&run_with_progress(terminal, "Repairing", |_| {
                store.repair()
            })?)
        }
        HistoryCommand::Merge { file } => {
            store.check_integrity()?;
            let result = run_with_progress(terminal, "Merging", |_| store.merge_history(&file));
            describe_history_merge(&result.map_err(CliError::from_message)?).into()
        }
    };
    Ok(writeln!(output, "{}", render_plain_text(&report))?)
}

fn describe_history_merge(report: &MergeReport) -> Text {
    let MergeReport {
        added_count,
        duplicate_count,
        is_incomplete,
    } = *report;
    let added = text!(
        "Added {}.",
        Text::format_count_with_noun(added_count, "attempt")
    );
    let duplicates = text!(
        "Your history already had {} from that file.",
        Text::format_count_with_noun(duplicate_count, "attempt")
    );
    let damage = text!("That file is damaged, so some of its attempts may be missing.");
    Text::join(
        [
            added,
            duplicates.include_if(duplicate_count > 0),
            damage.include_if(is_incomplete),
        ],
        " ",
    )
}

pub fn run_reset_command(
    mut session: Session,
    is_confirmed: bool,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let needs_confirmation = !is_confirmed && Store::from_environment()?.database_path().exists();
    if needs_confirmation && !prompt_for_reset_confirmation(output)? {
        return Ok(writeln!(output, "Nothing has been changed.")?);
    }
    Ok(writeln!(output, "{}", session.reset_history()?)?)
}

fn prompt_for_reset_confirmation(output: &mut impl Write) -> io::Result<bool> {
    write!(
        output,
        "Start afresh? Your progress is set aside as a backup. [yes or no] answer> "
    )?;
    output.flush()?;
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    // A terminal echoes the line break, except at the end of the input.
    if !io::stdin().is_terminal() || line.is_empty() {
        writeln!(output)?;
    }
    Ok(is_yes(&line))
}
