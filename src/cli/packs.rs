//! The `pack` subcommands.

use std::io::{self, Write};
use std::path::Path;

use super::args::PackCommand;
use super::output_file::{OutputFile, to_overwrite_policy};
use super::progress::run_with_progress;
use super::requested_pack::{load_installed_packs, locate_pack_directory};
use super::{CliError, TerminalCapabilities, extract_file_stem};
use crate::document::Text;
use crate::id::PackId;
use crate::notation::sanitize_text;
use crate::pack::{Pack, PackCheckReport, build_pack_schema, sanitize_id};
use crate::source::{DiagnosticReport, OverwritePolicy, SourceFile};
use crate::ui::console;
use crate::ui::tui::InstalledPackLoadResult;

const NEW_PACK_SOURCE: &str = include_str!("../../assets/new-pack.toml");

pub(super) fn run_pack_command(
    command: PackCommand,
    terminal: TerminalCapabilities,
    output: &mut impl Write,
) -> Result<(), CliError> {
    match command {
        PackCommand::New { file, force } => {
            write_starter_pack_file(&file, to_overwrite_policy(force), output)
        }
        PackCommand::Check {
            file: Some(file),
            seeds,
        } => print_check_results([check_pack_file(&file, seeds, terminal)?], output),
        PackCommand::Check { file: None, seeds } => {
            print_check_results(PackCheckReport::check_built_in_packs(seeds), output)
        }
        PackCommand::Add { file, force } => {
            install_pack(&file, to_overwrite_policy(force), terminal, output)
        }
        PackCommand::Remove { id } => uninstall_pack(&id, output),
        PackCommand::List => Ok(print_installed_packs(output)?),
        PackCommand::Schema => Ok(writeln!(output, "{:#}", build_pack_schema())?),
    }
}

fn write_starter_pack_file(
    path: &Path,
    overwrite_policy: OverwritePolicy,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let file = OutputFile::new(path, overwrite_policy)?;
    let mut pack_id = sanitize_id(&extract_file_stem(path));
    if pack_id.eq_ignore_ascii_case(Pack::built_in().id.as_str()) {
        pack_id = "pack".into();
    }
    file.write(NEW_PACK_SOURCE.replacen("\"ID\"", &format!("\"{pack_id}\""), 1))?;
    let path = file.format_path();
    writeln!(
        output,
        "Wrote {path}. Edit it, and then run `agent-tutor pack check {path}`."
    )?;
    Ok(())
}

/// `overwrite_policy` applies to an installed pack that has the same id and no question in common.
fn install_pack(
    path: &Path,
    overwrite_policy: OverwritePolicy,
    terminal: TerminalCapabilities,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let mut report = check_pack_file(path, PackCheckReport::DEFAULT_SEED_COUNT, terminal)?;
    // Only the pack's author can act on warnings.
    report
        .diagnostics
        .retain(|diagnostic| !diagnostic.is_warning);
    if let Some(errors) = report.render_diagnostics() {
        writeln!(console::stderr(), "{errors}")?;
        return Err(CliError::from_message("the pack has not been added."));
    }
    let was_replaced = locate_pack_directory()?
        .install_pack(&report.pack, &report.source, overwrite_policy)
        .map_err(CliError::from_message)?;
    let Pack { id, title, .. } = &report.pack;
    let confirmation = if was_replaced {
        format!("Replaced the pack {id} with “{title}”. Your history is kept.")
    } else {
        format!("Added “{title}” as the pack {id}.")
    };
    writeln!(
        output,
        "{confirmation} It is on the home screen, or use --pack {id}."
    )?;
    Ok(())
}

fn uninstall_pack(pack_id: &PackId, output: &mut impl Write) -> Result<(), CliError> {
    let installed = locate_pack_directory()?
        .find_pack(pack_id)
        .map_err(CliError::from_message)?;
    installed
        .remove()
        .map_err(|error| CliError::CommandFailed(format!("the pack cannot be removed: {error}")))?;
    writeln!(
        output,
        "Removed the pack {}. Your history is kept.",
        installed.id
    )?;
    Ok(())
}

fn print_installed_packs(output: &mut impl Write) -> io::Result<()> {
    let packs = load_installed_packs();
    if packs.is_empty() {
        writeln!(
            output,
            "No packs are installed. `agent-tutor pack add FILE` adds one."
        )?;
    }
    write_packs_with_assignments(&packs, output)?;
    for loaded in &packs {
        if let Err(errors) = &loaded.result {
            writeln!(console::stderr(), "{errors}")?;
        }
    }
    Ok(())
}

pub(super) fn write_packs_with_assignments(
    packs: &[InstalledPackLoadResult],
    output: &mut impl Write,
) -> io::Result<()> {
    for InstalledPackLoadResult { installed, result } in packs {
        let Ok(pack) = result else {
            writeln!(output, "{}", installed.describe_load_failure())?;
            continue;
        };
        let questions = Text::format_count_with_noun(pack.templates.len(), "question");
        writeln!(output, "{}: {}, {questions}", pack.id, pack.title)?;
        for assignment in &pack.assignments {
            writeln!(
                output,
                "  session {}: {}",
                assignment.name,
                assignment.describe()
            )?;
        }
    }
    output.flush()
}

fn check_pack_file(
    path: &Path,
    seed_count: u64,
    terminal: TerminalCapabilities,
) -> Result<PackCheckReport, DiagnosticReport> {
    run_with_progress(terminal, "Checking", |counter| {
        let source = SourceFile::open(path)?;
        PackCheckReport::check_source(source, &extract_file_stem(path), seed_count, counter)
    })
}

/// Fails at the first of `reports` that has errors.
fn print_check_results(
    reports: impl IntoIterator<Item = PackCheckReport>,
    output: &mut impl Write,
) -> Result<(), CliError> {
    for report in reports {
        for template_report in &report.template_reports {
            writeln!(output, "{}", template_report.format_summary())?;
        }
        output.flush()?;
        match report.render_diagnostics() {
            Some(errors) if !report.has_no_errors() => return Err(errors.into()),
            Some(warnings) => writeln!(console::stderr(), "\n{warnings}")?,
            None => {}
        }
        writeln!(output, "{} passes.", sanitize_text(&report.source.name))?;
    }
    Ok(())
}
