//! The commands that take a world file.

use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::path::Path;

use super::args::OutputFormat;
use super::progress::run_with_progress;
use super::{CliError, TerminalCapabilities, extract_file_stem};
use crate::document::Document;
use crate::explain::build_worked_solution;
use crate::export::scenario_solution_to_json;
use crate::pack::{Pack, TemplateFilter};
use crate::render::{TerminalRenderer, render_ansi, render_plain_text};
use crate::scenario::{ExampleWorld, ScenarioSolution, WorldFile};
use crate::session::{History, Session, create_system_clock};
use crate::source::{DiagnosticReport, SourceFile};
use crate::ui::tui::{self, App, ExplorerScreen, WorldFileWatcher};

/// A narrower terminal gets plain text.
const MIN_RENDER_WIDTH: u16 = 40;
const MAX_RENDER_WIDTH: u16 = 110;

/// `path` is a file, or the name of an example world.
fn load_world_source(path: &Path) -> Result<SourceFile, DiagnosticReport> {
    match ExampleWorld::find_unless_file_exists(path) {
        Some(example) => Ok(example.to_source_file()),
        None => SourceFile::open(path),
    }
}

pub(super) fn load_world_as_pack(path: &Path) -> Result<Pack, DiagnosticReport> {
    Pack::from_world(load_world_source(path)?, &extract_file_stem(path))
}

pub(super) fn run_solve_command(
    path: &Path,
    format: OutputFormat,
    terminal: TerminalCapabilities,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let text = run_with_progress(terminal, "Solving", |counter| {
        let source = load_world_source(path)?;
        // The process is about to exit, and dropping a large scenario takes noticeable time.
        let scenario = ManuallyDrop::new(WorldFile::parse_scenario(&source)?);
        let solution = ScenarioSolution::solve(&scenario, counter)
            .map_err(|error| error.to_diagnostic_report(&source.name))?;
        Ok::<_, DiagnosticReport>(match format {
            OutputFormat::Json => scenario_solution_to_json(&solution).to_string(),
            OutputFormat::Text => render_for_stdout(&build_worked_solution(&solution), terminal),
        })
    })?;
    Ok(writeln!(output, "{text}")?)
}

fn render_for_stdout(document: &Document, terminal: TerminalCapabilities) -> String {
    if terminal.allows_escape_codes
        && io::stdout().is_terminal()
        && let Ok((width, _)) = crossterm::terminal::size()
        && width >= MIN_RENDER_WIDTH
    {
        let renderer = TerminalRenderer::new(width.min(MAX_RENDER_WIDTH).into(), terminal.theme);
        return render_ansi(renderer.render_document(document));
    }
    render_plain_text(document)
}

pub(super) fn run_explore_command(
    path: &Path,
    terminal: TerminalCapabilities,
) -> Result<(), CliError> {
    let is_file = ExampleWorld::find_unless_file_exists(path).is_none();
    let file_watcher = is_file.then(|| WorldFileWatcher::new(path.into()));
    let screen = run_with_progress(terminal, "Solving", |counter| {
        let source = load_world_source(path)?;
        let scenario = WorldFile::parse_scenario(&source)?;
        ExplorerScreen::new(&source.name, scenario, file_watcher, counter)
    })?;
    let pack = Pack::built_in();
    let history = History::in_memory(&pack.id);
    let session = Session::new(pack, history, create_system_clock(), None);
    let mut app =
        App::new(session, TemplateFilter::default(), terminal.theme).with_explorer_screen(screen);
    if let Some(signal) = tui::run_event_loop(&mut app)? {
        signal.terminate_process()?;
    }
    Ok(())
}
