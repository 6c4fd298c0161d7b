//! The world explorer's screen: its tabs, and reloading its file.

mod menu_tabs;

use std::sync::Arc;
use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;

use self::menu_tabs::{RunTreeTab, StepThroughTab};
use crate::document::{Document, Text, VerdictStyle};
use crate::notation::sanitize_text;
use crate::render::{StyledLine, TerminalRenderer};
use crate::scenario::Scenario;
use crate::solver::ProgressCounter;
use crate::source::DiagnosticReport;
use crate::ui::explorer::Explorer;
use crate::ui::tui::file_watcher::WorldFileWatcher;
use crate::ui::tui::keymap::{KeyCommand, KeyContext};
use crate::ui::tui::navigation::{CycleDirection, NavigationRequest};
use crate::ui::tui::widgets::chrome::{
    DrawContext, draw_header, draw_lines, render_separator, render_tab_labels,
};
use crate::ui::tui::widgets::document_view::DocumentView;

/// Unlike change notifications, polling works on any file system and however an editor saves.
const FILE_POLL_INTERVAL: Duration = Duration::from_millis(300);
/// Applies while a background task is running.
const TASK_POLL_INTERVAL: Duration = Duration::from_millis(10);
/// The tab labels and a blank line.
const TAB_BAR_HEIGHT: u16 = 2;
const MAX_DIAGNOSTIC_LINES: usize = 8;
/// The diagnostics are truncated to leave this many lines for their title and the rest of the
/// screen.
const MIN_NON_DIAGNOSTIC_LINES: usize = 11;

#[derive(Clone, Copy, PartialEq, Eq)]
enum ExplorerTab {
    Diagram,
    RunTree,
    StepThrough,
    AgentComparison,
    Solution,
}

impl ExplorerTab {
    const ALL: &[Self] = &[
        Self::Diagram,
        Self::RunTree,
        Self::StepThrough,
        Self::AgentComparison,
        Self::Solution,
    ];
    const WITHOUT_ENVIRONMENT: &[Self] = &[Self::Diagram, Self::Solution];

    fn label(self) -> &'static str {
        match self {
            Self::Diagram => "Diagram",
            Self::RunTree => "Runs",
            Self::StepThrough => "Step",
            Self::AgentComparison => "Agents",
            Self::Solution => "Solution",
        }
    }
}

/// A read-only page. Each has its own scroll offset and cached layout.
#[derive(Clone, Copy, strum::EnumCount)]
enum ReadOnlyExplorerPage {
    Diagram,
    Solution,
    Comparison,
    OverriddenComparison,
}

impl ReadOnlyExplorerPage {
    fn document(self, explorer: &Explorer) -> &Document {
        match self {
            Self::Diagram => explorer.diagram_page(),
            Self::Solution => explorer.solution_page(),
            Self::Comparison | Self::OverriddenComparison => explorer.agent_comparison_page(),
        }
    }
}

pub struct ExplorerScreen {
    world_name: String,
    explorer: Explorer,
    file_watcher: Option<WorldFileWatcher>,
    /// The errors of the latest reload. While there are any, `explorer` keeps the last valid world.
    diagnostics: Option<DiagnosticReport>,
    selected_tab: ExplorerTab,
    /// Indexed by [`ReadOnlyExplorerPage`].
    document_views: [DocumentView; <ReadOnlyExplorerPage as strum::EnumCount>::COUNT],
    run_tree_tab: RunTreeTab,
    step_through_tab: StepThroughTab,
}

impl ExplorerScreen {
    pub fn new(
        name: &str,
        scenario: Arc<Scenario>,
        file_watcher: Option<WorldFileWatcher>,
        counter: &ProgressCounter,
    ) -> Result<Self, DiagnosticReport> {
        let explorer = Explorer::new_with_eager_solution(scenario, counter, rand::random())
            .map_err(|error| error.to_diagnostic_report(name))?;
        Ok(Self::from_explorer(name, explorer, file_watcher))
    }

    /// `scenario` is an example world or a question's, which is small enough to solve on demand.
    pub fn from_small_scenario(name: &str, scenario: Arc<Scenario>) -> Self {
        let explorer = Explorer::new_with_lazy_solution(scenario, rand::random());
        Self::from_explorer(name, explorer, None)
    }

    fn from_explorer(
        name: &str,
        explorer: Explorer,
        file_watcher: Option<WorldFileWatcher>,
    ) -> Self {
        Self {
            world_name: sanitize_text(name),
            explorer,
            file_watcher,
            diagnostics: None,
            selected_tab: ExplorerTab::Diagram,
            document_views: Default::default(),
            run_tree_tab: RunTreeTab::default(),
            step_through_tab: StepThroughTab::default(),
        }
    }

    /// Returns `None` if the selected tab is not read-only.
    fn selected_read_only_page(&self) -> Option<ReadOnlyExplorerPage> {
        match self.selected_tab {
            ExplorerTab::Diagram => Some(ReadOnlyExplorerPage::Diagram),
            ExplorerTab::Solution => Some(ReadOnlyExplorerPage::Solution),
            ExplorerTab::AgentComparison if self.explorer.has_overrides() => {
                Some(ReadOnlyExplorerPage::OverriddenComparison)
            }
            ExplorerTab::AgentComparison => Some(ReadOnlyExplorerPage::Comparison),
            ExplorerTab::RunTree | ExplorerTab::StepThrough => None,
        }
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.explorer.scenario
    }

    pub fn suggest_world_file_name(&self) -> String {
        let stem = self
            .world_name
            .trim_end_matches(".toml")
            .replace(|character: char| !character.is_alphanumeric(), "-");
        format!("{}.toml", stem.trim_matches('-'))
    }

    fn is_reloading(&self) -> bool {
        self.file_watcher
            .as_ref()
            .is_some_and(WorldFileWatcher::is_reloading)
    }

    pub fn time_until_next_tick(&self) -> Option<Duration> {
        if self.is_reloading() || self.explorer.is_override_evaluation_pending() {
            Some(TASK_POLL_INTERVAL)
        } else {
            self.file_watcher.is_some().then_some(FILE_POLL_INTERVAL)
        }
    }

    /// Polls the file and the background tasks. Returns whether the screen needs to be redrawn.
    pub fn handle_tick(&mut self) -> bool {
        let has_file_changed = self.poll_world_file_reload();
        let has_new_values = self.explorer.poll_override_evaluation();
        has_file_changed || has_new_values
    }

    /// Returns whether a reload has started or finished.
    fn poll_world_file_reload(&mut self) -> bool {
        let Some(file_watcher) = &mut self.file_watcher else {
            return false;
        };
        let reload_result = file_watcher.take_reload_result();
        let has_started_reload = file_watcher.start_reload_if_changed();
        match reload_result {
            None => return has_started_reload,
            Some(Ok(explorer)) => {
                self.explorer = explorer.with_agent_and_role_from(&self.explorer);
                self.diagnostics = None;
            }
            Some(Err(diagnostics)) => self.diagnostics = Some(diagnostics),
        }
        if !self.available_tabs().contains(&self.selected_tab) {
            self.selected_tab = ExplorerTab::Diagram;
        }
        self.clamp_menu_selections();
        true
    }

    fn available_tabs(&self) -> &'static [ExplorerTab] {
        if self.explorer.has_environment() {
            ExplorerTab::ALL
        } else {
            ExplorerTab::WITHOUT_ENVIRONMENT
        }
    }

    /// Moves right by `offset` tabs, wrapping round.
    fn cycle_tab(&mut self, direction: CycleDirection) {
        let tabs = self.available_tabs();
        if let Some(index) = tabs.iter().position(|&tab| tab == self.selected_tab) {
            self.selected_tab = tabs[direction.cycle_index(index, tabs.len())];
            self.clamp_menu_selections();
        }
    }

    /// Keeps both menus' selections in range after a change of tab, agent or world.
    fn clamp_menu_selections(&mut self) {
        self.run_tree_tab.clamp_selection(&self.explorer);
        self.step_through_tab = StepThroughTab::default();
    }

    pub fn key_contexts(&self) -> Vec<KeyContext> {
        let tab_context = match self.selected_tab {
            ExplorerTab::RunTree => KeyContext::RunTree,
            ExplorerTab::StepThrough => KeyContext::StepThrough,
            _ => KeyContext::ScrollableDocument,
        };
        vec![KeyContext::Explorer, tab_context]
    }

    pub fn is_command_enabled(&self, command: KeyCommand) -> bool {
        match command {
            KeyCommand::OpenDiagnostics => self.diagnostics.is_some(),
            KeyCommand::SaveWorld => self.file_watcher.is_none(),
            _ => true,
        }
    }

    pub fn handle_command(
        &mut self,
        command: KeyCommand,
        context: DrawContext,
    ) -> Option<NavigationRequest> {
        match command {
            KeyCommand::LeaveScreen => return Some(NavigationRequest::CloseExplorer),
            KeyCommand::SaveWorld => return Some(NavigationRequest::PromptForFileName),
            KeyCommand::OpenDiagnostics => {
                return self
                    .build_diagnostics_page()
                    .map(NavigationRequest::OpenDocument);
            }
            KeyCommand::NextTab => self.cycle_tab(CycleDirection::Next),
            KeyCommand::PreviousTab => self.cycle_tab(CycleDirection::Previous),
            KeyCommand::NextAgent => {
                self.explorer.select_next_agent();
                self.clamp_menu_selections();
            }
            _ => self.dispatch_command_to_selected_tab(command, context),
        }
        None
    }

    fn dispatch_command_to_selected_tab(&mut self, command: KeyCommand, mut context: DrawContext) {
        if let Some(page) = self.selected_read_only_page() {
            context.size.height -= self.render_diagnostics(context).len() as u16;
            let document = page.document(&self.explorer);
            self.document_views[page as usize].scroll(command, document, context, TAB_BAR_HEIGHT);
        } else if self.selected_tab == ExplorerTab::RunTree {
            self.run_tree_tab
                .handle_command(command, &mut self.explorer);
        } else {
            self.step_through_tab
                .handle_command(command, &mut self.explorer);
        }
    }

    fn build_diagnostics_page(&self) -> Option<Document> {
        Some(Text::verbatim(self.diagnostics.as_ref()?.to_string()).into())
    }

    /// Returns the lines to show above the footer. There are none if the file is valid.
    fn render_diagnostics(&self, context: DrawContext) -> Vec<StyledLine> {
        let Some(page) = self.build_diagnostics_page() else {
            return Vec::new();
        };
        let width = context.body_area().width;
        let theme = context.theme;
        let mut lines = TerminalRenderer::new(width.into(), theme).render_document(&page);
        let spare_height =
            usize::from(context.size.height).saturating_sub(MIN_NON_DIAGNOSTIC_LINES);
        lines.truncate(spare_height.min(MAX_DIAGNOSTIC_LINES));
        let title = "The file has a fault, so this is the last good world";
        let separator = render_separator(width, theme, title, "f shows all");
        lines.insert(
            0,
            separator.style(theme.verdict_style(VerdictStyle::Incorrect)),
        );
        lines
    }

    pub fn draw(&self, frame: &mut Frame, mut context: DrawContext) {
        let diagnostic_lines = self.render_diagnostics(context);
        let diagnostic_height = diagnostic_lines.len() as u16;
        context.size.height -= diagnostic_height;
        let diagnostic_area = Rect {
            y: context.body_area().bottom(),
            height: diagnostic_height,
            ..context.body_area()
        };
        draw_lines(frame, diagnostic_area, diagnostic_lines);
        self.draw_tab_bar(frame, context);

        if let Some(page) = self.selected_read_only_page() {
            let document = page.document(&self.explorer);
            self.document_views[page as usize].draw(frame, document, context, TAB_BAR_HEIGHT);
        } else if self.selected_tab == ExplorerTab::RunTree {
            self.run_tree_tab.draw(frame, &self.explorer, context);
        } else {
            self.step_through_tab.draw(frame, &self.explorer, context);
        }
    }

    fn draw_tab_bar(&self, frame: &mut Frame, context: DrawContext) {
        let title = if self.is_reloading() {
            "Reloading"
        } else {
            &self.world_name
        };
        // A long path keeps its end, which has the file name.
        let max_title_length = usize::from(context.width_limited_body_area().width) / 3;
        let excess_length = title.chars().count().saturating_sub(max_title_length);
        let title: String = title.chars().skip(excess_length).collect();
        let title = Span::styled(title, context.theme.accent_style());
        let tabs = self
            .available_tabs()
            .iter()
            .map(|&tab| (tab.label(), tab == self.selected_tab));
        let labels = render_tab_labels(tabs, context.theme).collect();
        draw_header(frame, labels, title.into());
    }
}
