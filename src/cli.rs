//! Parses the command line and dispatches to each command.

mod args;
mod context;
mod error;
mod export;
mod history;
mod manual;
mod output_file;
mod packs;
mod progress;
mod questions;
mod report;
mod requested_pack;
mod stats;
mod study;
mod terminal;
mod worlds;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use self::args::{CliArgs, CliCommand, OutputFormat};
use self::context::CommandContext;
use self::error::CliError;
use self::terminal::TerminalCapabilities;
use crate::pack::{TemplateFilter, UsageError};
use crate::session::StartActivityRequest;
use crate::ui::console;

pub fn main() -> ExitCode {
    // With a handler for SIGXFSZ, a write past the file size limit returns an error, as on a full
    // disk. The default action would terminate the process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    match run_with_parsed_args(CliArgs::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has closed the pipe, as `head` does.
        Err(CliError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(console::stderr(), "{error}");
            error.exit_code()
        }
    }
}

fn run_with_parsed_args(args: CliArgs) -> Result<(), CliError> {
    console::set_ascii_only(args.ascii);
    reject_filter_for_stats_and_report(&args)?;
    let context = CommandContext::new(&args)?;
    let mut output = console::stdout();
    match args.command {
        Some(command) => dispatch_subcommand(command, &context, &mut output)?,
        None => {
            let assignment = context.pack().find_assignment(&context.filter)?;
            context.run_interactively(assignment.map(StartActivityRequest::from_assignment))?;
        }
    }
    Ok(output.flush()?)
}

fn reject_filter_for_stats_and_report(args: &CliArgs) -> Result<(), UsageError> {
    let counts_all_attempts = matches!(
        args.command,
        Some(CliCommand::Report { .. } | CliCommand::Stats(_))
    );
    if counts_all_attempts && args.selection.to_filter() != TemplateFilter::default() {
        let message =
            "this command counts every topic, kind, level and session. Only --pack narrows it.";
        return Err(UsageError::new(message.into()));
    }
    Ok(())
}

fn dispatch_subcommand(
    command: CliCommand,
    context: &CommandContext,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let terminal = context.terminal;
    let open_session = || context.open_read_only_session();
    let format = OutputFormat::from_command(&command);
    match command {
        CliCommand::Practice { code, count } => context.run_practice(code.as_deref(), count),
        CliCommand::Review { mistake, count } => context.run_review(mistake.as_ref(), count),
        CliCommand::Drill { time } => context.run_drill(time),
        CliCommand::Exam { time, count } => context.run_exam(time, count),
        CliCommand::ExamDate { date } => {
            let input = (!date.is_empty()).then(|| date.join(" "));
            study::run_exam_date_command(open_session(), input.as_deref(), output)
        }
        CliCommand::Stats(args) => stats::run_stats_command(open_session(), args, output),
        CliCommand::Reset { yes } => history::run_reset_command(open_session(), yes, output),
        CliCommand::History(command) => history::run_history_command(command, terminal, output),
        CliCommand::Topics { .. } => questions::run_topics_command(context.pack(), format, output),
        CliCommand::Generate { count, .. } => {
            questions::run_generate_command(context, count, format, output)
        }
        CliCommand::Show { code, .. } => {
            questions::run_show_command(context.pack(), &code, format, output)
        }
        CliCommand::Mark { code, answers, .. } => {
            questions::run_mark_command(context.pack(), &code, &answers, format, output)
        }
        CliCommand::Export(args) => export::run_export_command(context, &args, output),
        CliCommand::Report { files, file } => {
            report::run_report_command(context.requested_pack.as_ref(), &files, &file, output)
        }
        CliCommand::Pack(command) => packs::run_pack_command(command, terminal, output),
        CliCommand::Completions { shell } => Ok(manual::write_shell_completions(shell, output)?),
        CliCommand::Man { out } => Ok(manual::write_man_pages(out.as_deref(), output)?),
        CliCommand::Explore { file } if terminal.can_run_tui() => {
            worlds::run_explore_command(&file, terminal)
        }
        CliCommand::Explore { file } | CliCommand::Solve { file, .. } => {
            worlds::run_solve_command(&file, format, terminal, output)
        }
    }
}

fn extract_file_stem(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}
