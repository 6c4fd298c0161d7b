//! The `report` command, which writes a class report from students' CSV files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::CliError;
use super::args::OutputArgs;
use super::output_file::{OutputFile, to_overwrite_policy};
use super::requested_pack::load_valid_installed_packs;
use crate::document::Text;
use crate::export::class_report::{ClassReport, ClassReportBuilder, CsvFileSummary};
use crate::id::PackId;
use crate::notation::sanitize_text;
use crate::pack::Pack;
use crate::source::SourceFile;
use crate::ui::console;

pub(super) fn run_report_command(
    requested_pack: Option<&Pack>,
    csv_paths: &[PathBuf],
    output_args: &OutputArgs,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let file = OutputFile::new(&output_args.out, to_overwrite_policy(output_args.force))?;
    let report = build_report_from_csv_files(csv_paths, requested_pack.map(|pack| &pack.id))?;
    let installed_packs = load_valid_installed_packs();
    let packs = requested_pack
        .into_iter()
        .chain(&installed_packs)
        .chain([Pack::built_in()]);
    file.write(report.render_html(&packs.collect_vec()))?;

    let path = file.format_path();
    let students = Text::format_count_with_noun(report.student_count(), "student");
    let attempts = Text::format_count_with_noun(report.attempt_count(), "attempt");
    Ok(writeln!(
        output,
        "Wrote {path}, on {students} and {attempts}."
    )?)
}

/// Prints the diagnostics of every invalid file before failing.
fn build_report_from_csv_files(
    csv_paths: &[PathBuf],
    pack_id_filter: Option<&PackId>,
) -> Result<ClassReport, CliError> {
    let mut builder = ClassReportBuilder::new(pack_id_filter);
    let mut errors = Vec::new();
    for path in csv_paths {
        match SourceFile::open(path).and_then(|source| builder.add_csv_file(source)) {
            Ok(summary) => print_csv_file_warnings(path, &summary)?,
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        return Ok(builder.finish()?);
    }
    for error in &errors {
        writeln!(console::stderr(), "{error}\n")?;
    }
    let files = Text::format_count_with_noun(errors.len(), "file");
    let message = format!("{files} cannot be read, so nothing has been written.");
    Err(CliError::CommandFailed(message))
}

fn print_csv_file_warnings(path: &Path, summary: &CsvFileSummary) -> io::Result<()> {
    let name = sanitize_text(&path.display().to_string());
    let mut stderr = console::stderr();
    if summary.attempt_count == 0 {
        writeln!(stderr, "{name} has no attempts to count.")?;
    }
    match &summary.ignored_line_numbers[..] {
        [] => Ok(()),
        [line] => writeln!(
            stderr,
            "Line {line} of {name} is not an attempt, so it is left out."
        ),
        lines @ [first_line, ..] => writeln!(
            stderr,
            "{} lines of {name}, from line {first_line}, are not attempts, so they are left out.",
            lines.len()
        ),
    }
}
