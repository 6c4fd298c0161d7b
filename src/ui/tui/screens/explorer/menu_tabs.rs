//! The explorer's two interactive tabs. Each is a document, a menu below it, and a footnote.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::document::{Document, SymbolTracker, text};
use crate::model::Run;
use crate::render::TerminalRenderer;
use crate::ui::explorer::{
    ActionOverrideScope, Explorer, InteractiveRunStepper, NodeExpansion, PlayerRole,
};
use crate::ui::tui::keymap::KeyCommand;
use crate::ui::tui::widgets::chrome::{DrawContext, draw_lines};
use crate::ui::tui::widgets::menu::{Menu, MenuEntry, MenuSlice};

/// The number of levels of indentation that are shown to the left of the selected node.
const MAX_VISIBLE_TREE_DEPTH: usize = 10;
/// Documents are rendered compactly in an area that is shorter than this.
const MIN_SPACIOUS_HEIGHT: u16 = 24;
/// The document is truncated to leave this many lines for the menu.
const MIN_MENU_HEIGHT: u16 = 4;
/// The run tree's legend is shown only if it leaves more than this many lines for the tree.
const MIN_TREE_HEIGHT_WITH_LEGEND: u16 = 8;
/// The lines of the step-through tab that are not rows of its table.
const STEP_THROUGH_RESERVED_HEIGHT: u16 = 10;

#[derive(Default)]
pub(super) struct RunTreeTab {
    menu: Menu,
}

impl RunTreeTab {
    pub fn clamp_selection(&mut self, explorer: &Explorer) {
        let last_index = explorer.run_tree.visible_nodes.len().saturating_sub(1);
        self.menu.selected_index = self.menu.selected_index.min(last_index);
    }

    pub fn handle_command(&mut self, command: KeyCommand, explorer: &mut Explorer) {
        let nodes = &explorer.run_tree.visible_nodes;
        let index = self.menu.selected_index;
        let Some(node) = nodes.get(index) else {
            return;
        };
        let run = node.run.clone();
        match (command, explorer.describe_tree_node(node).expansion) {
            (KeyCommand::Right | KeyCommand::Enter, Some(NodeExpansion::Collapsed)) => {
                explorer.set_node_expansion(&run, NodeExpansion::Expanded);
            }
            (KeyCommand::Left | KeyCommand::Enter, Some(NodeExpansion::Expanded)) => {
                explorer.set_node_expansion(&run, NodeExpansion::Collapsed);
            }
            (KeyCommand::Right, Some(NodeExpansion::Expanded)) => self.menu.selected_index += 1,
            (KeyCommand::Left, _) => {
                let parent_index = nodes[..index]
                    .iter()
                    .rposition(|other| other.depth() < node.depth());
                self.menu.selected_index = parent_index.unwrap_or(index);
            }
            (KeyCommand::ChangeActionForRun, _) => {
                explorer.cycle_action_override(&run, ActionOverrideScope::Run);
                self.select_deepest_visible_run_prefix(&run, explorer);
            }
            (KeyCommand::ChangeActionForState, _) => {
                explorer.cycle_action_override(&run, ActionOverrideScope::State);
                self.select_deepest_visible_run_prefix(&run, explorer);
            }
            (KeyCommand::Reset, _) => {
                explorer.clear_overrides();
                self.select_deepest_visible_run_prefix(&run, explorer);
            }
            _ => self.menu.move_selection(command, nodes.len()),
        }
    }

    /// Selects the longest visible prefix of `run`, because an override may have removed `run`
    /// itself.
    fn select_deepest_visible_run_prefix(&mut self, run: &Run, explorer: &Explorer) {
        let nodes = &explorer.run_tree.visible_nodes;
        let index = nodes.iter().rposition(|node| run.starts_with(&node.run));
        self.menu.selected_index = index.unwrap_or(0);
    }

    pub fn draw(&self, frame: &mut Frame, explorer: &Explorer, context: DrawContext) {
        let renderer = create_renderer(context);
        let nodes = &explorer.run_tree.visible_nodes;
        let range = self
            .menu
            .compute_range_around_selection(nodes.len(), compute_tab_content_area(context));
        let values = explorer.describe_selected_agent_values();
        let menu_area = draw_document_above_menu(frame, &values, context);

        let notes = nodes[range.clone()]
            .iter()
            .map(|node| explorer.describe_tree_node(node).note.clone());
        let notes = Document::new().with_lines(notes);
        let legend = SymbolTracker::default().build_legend_for_new_symbols([&values, &notes]);
        let compact_renderer = TerminalRenderer {
            is_compact: true,
            ..renderer
        };
        let mut legend_lines = compact_renderer.render_document(&legend);
        if menu_area.height <= MIN_TREE_HEIGHT_WITH_LEGEND + legend_lines.len() as u16 {
            legend_lines.clear();
        }
        let slice = MenuSlice {
            start_index: range.start,
            total_entry_count: nodes.len(),
            entries: self.build_tree_menu_entries(explorer, range, renderer),
        };
        self.menu
            .draw_slice(frame, menu_area, slice, legend_lines, context.theme);
    }

    fn build_tree_menu_entries(
        &self,
        explorer: &Explorer,
        range: Range<usize>,
        renderer: TerminalRenderer,
    ) -> Vec<MenuEntry> {
        let nodes = &explorer.run_tree.visible_nodes;
        let selected_depth = nodes
            .get(self.menu.selected_index)
            .map_or(0, |node| node.depth());
        let hidden_depth = selected_depth.saturating_sub(MAX_VISIBLE_TREE_DEPTH);
        // For the node and each ancestor below the root, whether it is the last of its siblings.
        let mut last_sibling_flags = Vec::new();
        let mut entries = Vec::new();
        for (index, node) in nodes[..range.end].iter().enumerate() {
            last_sibling_flags.truncate(node.depth().saturating_sub(1));
            if node.depth() > 0 {
                last_sibling_flags.push(node.is_last_sibling);
            }
            if index < range.start {
                continue;
            }
            let prefix =
                format_tree_prefix(last_sibling_flags.get(hidden_depth..).unwrap_or_default());
            let text = explorer.describe_tree_node(node);
            let suffix = if text.expansion == Some(NodeExpansion::Collapsed) {
                " [+]"
            } else {
                ""
            };
            let label = format!("{prefix}{}{suffix}", text.label);
            entries.push(MenuEntry {
                label,
                note: renderer.render_unwrapped_line(&text.note),
            });
        }
        entries
    }
}

/// `last_sibling_flags` has one element for each level of indentation, ending with the node's own.
fn format_tree_prefix(last_sibling_flags: &[bool]) -> String {
    let Some((&is_last, ancestor_flags)) = last_sibling_flags.split_last() else {
        return String::new();
    };
    let indentation = ancestor_flags
        .iter()
        .map(|&is_last| if is_last { "  " } else { "│ " });
    let connector = if is_last { "└ " } else { "├ " };
    indentation.chain([connector]).collect()
}

#[derive(Default)]
pub(super) struct StepThroughTab {
    menu: Menu,
}

impl StepThroughTab {
    pub fn handle_command(&mut self, command: KeyCommand, explorer: &mut Explorer) {
        match command {
            KeyCommand::Enter | KeyCommand::Right => {
                let index = self.menu.selected_index;
                explorer.update_step_through(|step_through, agent| {
                    step_through.apply_choice(index, agent);
                });
            }
            KeyCommand::Left => explorer.step_through.undo_choice(),
            KeyCommand::SwapRoles => {
                explorer.update_step_through(InteractiveRunStepper::swap_roles);
            }
            _ => {
                self.menu
                    .move_selection(command, explorer.step_through_choice_count());
                return;
            }
        }
        self.menu = Menu::default();
    }

    pub fn draw(&self, frame: &mut Frame, explorer: &Explorer, context: DrawContext) {
        let renderer = create_renderer(context);
        let area = compute_tab_content_area(context);
        let max_step_count = area.height.saturating_sub(STEP_THROUGH_RESERVED_HEIGHT);
        let page = explorer.build_step_through_page(max_step_count.into());
        let menu_area = draw_document_above_menu(frame, &page, context);

        let choice_count = explorer.step_through_choice_count();
        let range = self.menu.compute_range_around_selection(choice_count, area);
        let slice = MenuSlice {
            start_index: range.start,
            total_entry_count: choice_count,
            entries: explorer
                .describe_step_through_choices(range)
                .into_iter()
                .map(|choice| MenuEntry {
                    label: choice.label.to_string(),
                    note: renderer.render_unwrapped_line(&choice.note),
                })
                .collect(),
        };
        let other_role = match explorer.step_through.role {
            PlayerRole::Agent => "environment",
            PlayerRole::Environment => "agent",
        };
        let footnote = text!(
            "see gives the percept, and next the new memory. Press r to be the {}.",
            other_role
        );
        let footnote_lines = renderer.render_document(&footnote.into());
        self.menu
            .draw_slice(frame, menu_area, slice, footnote_lines, context.theme);
    }
}

/// The body, less the blank line under the tab labels.
fn compute_tab_content_area(context: DrawContext) -> Rect {
    context.text_area_below(1)
}

fn create_renderer(context: DrawContext) -> TerminalRenderer<'static> {
    let area = compute_tab_content_area(context);
    TerminalRenderer {
        is_compact: area.height < MIN_SPACIOUS_HEIGHT,
        ..TerminalRenderer::new(area.width.into(), context.theme)
    }
}

/// Draws `document` at the top of the tab. Returns the area that remains after one blank line.
fn draw_document_above_menu(frame: &mut Frame, document: &Document, context: DrawContext) -> Rect {
    let area = compute_tab_content_area(context);
    let mut lines = create_renderer(context).render_document(document);
    lines.truncate(area.height.saturating_sub(MIN_MENU_HEIGHT).into());
    let used_height = lines.len() as u16 + 1;
    draw_lines(frame, area, lines);
    Rect {
        y: area.y + used_height,
        height: area.height.saturating_sub(used_height),
        ..area
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_has_no_prefix() {
        assert_eq!(format_tree_prefix(&[]), "");
    }

    #[test]
    fn a_vertical_line_continues_only_past_ancestors_with_later_siblings() {
        assert_eq!(format_tree_prefix(&[false, true, false]), "│   ├ ");
        assert_eq!(format_tree_prefix(&[true, true]), "  └ ");
    }
}
