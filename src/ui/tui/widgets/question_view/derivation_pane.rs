//! The outline of where a step's numbers come from, which is displayed in place of the working.

use std::ops::Range;

use ratatui::text::Span;

use super::QuestionView;
use crate::calculation::{Calculation, Outline};
use crate::document::HighlightId;
use crate::render::{StyledLine, TerminalRenderer, Theme};
use crate::tutor::{ActiveQuestion, FeedbackItem};
use crate::ui::tui::keymap::KeyCommand;
use crate::ui::tui::widgets::chrome::DrawContext;

const MAX_SIBLING_COUNT: usize = 100;
const INDENT_WIDTH: usize = 2;

pub(super) struct DerivationPane {
    outline: Outline,
    selected_index: usize,
    /// A single root is always expanded.
    has_single_root: bool,
    pub scroll_offset: usize,
    pub title: String,
}

#[derive(Default)]
pub(super) struct RenderedDerivation {
    pub lines: Vec<StyledLine>,
    selected_line_range: Range<usize>,
}

impl DerivationPane {
    fn new(item: &FeedbackItem) -> Self {
        let mut outline = Outline::new(&item.calculations, MAX_SIBLING_COUNT);
        let has_single_root = outline.rows().len() == 1;
        if has_single_root {
            outline.expand_row(0);
        }
        Self {
            outline,
            selected_index: 0,
            has_single_root,
            scroll_offset: 0,
            title: match item.step_number {
                Some(number) => format!("Where step {number} comes from"),
                None => "Where the answer comes from".into(),
            },
        }
    }

    pub fn collect_selected_highlights(&self) -> Vec<HighlightId> {
        let calculation = self.outline.rows()[self.selected_index]
            .calculation
            .as_ref();
        calculation.map_or_default(Calculation::collect_highlights)
    }

    /// Expands the selected row and selects its first input, if it has any.
    fn select_first_input(&mut self) {
        self.outline.expand_row(self.selected_index);
        if let [row, next_row, ..] = &self.outline.rows()[self.selected_index..]
            && next_row.depth > row.depth
        {
            self.selected_index += 1;
        }
    }

    /// Collapses and selects the parent of the selected row. Returns `false` at the top level.
    fn collapse_to_parent(&mut self) -> bool {
        match self.outline.find_parent_index(self.selected_index) {
            Some(index) if index > 0 || !self.has_single_root => {
                self.outline.collapse_row(index);
                self.selected_index = index;
                true
            }
            _ => false,
        }
    }

    pub fn render(&self, renderer: TerminalRenderer) -> RenderedDerivation {
        let mut rendered = RenderedDerivation::default();
        let accent_style = renderer.theme.accent_style();
        for (index, row) in self.outline.rows().iter().enumerate() {
            let is_selected = index == self.selected_index;
            let marker = if is_selected { '▸' } else { ' ' };
            let indent = " ".repeat((row.depth * INDENT_WIDTH).min(renderer.width / 3));
            let prefix = Span::styled(format!("{indent}{marker} "), accent_style);
            let mut spans = renderer.render_spans(&row.text);
            if is_selected {
                for span in &mut spans {
                    span.style = span.style.patch(Theme::BOLD);
                }
            }
            if row.is_collapsed {
                spans.push(Span::styled(" →", accent_style));
            }
            let start = rendered.lines.len();
            let continuation_indent = prefix.width() + 2 * INDENT_WIDTH;
            let lines = renderer.wrap_with_indent(prefix, continuation_indent, spans);
            rendered.lines.extend(lines);
            if is_selected {
                rendered.selected_line_range = start..rendered.lines.len();
            }
        }
        rendered
    }
}

impl QuestionView {
    pub fn is_derivation_open(&self) -> bool {
        self.derivation_pane.is_some()
    }

    /// Returns whether the selected feedback item of `question` has a calculation to open.
    pub fn can_open_derivation(&self, question: &ActiveQuestion) -> bool {
        self.find_selected_item_with_calculation(question).is_some()
    }

    fn find_selected_item_with_calculation<'q>(
        &self,
        question: &'q ActiveQuestion,
    ) -> Option<&'q FeedbackItem> {
        let item = *question
            .feedback_items()
            .get(self.selected_feedback_index)?;
        (question.is_marked() && !item.calculations.is_empty()).then_some(item)
    }

    /// Applies `command` if it opens the pane or belongs to the open pane. Returns whether it did.
    pub fn handle_derivation_command(
        &mut self,
        command: KeyCommand,
        question: &ActiveQuestion,
        context: DrawContext,
    ) -> bool {
        match (&mut self.derivation_pane, command) {
            (None, KeyCommand::OpenDerivation) => {
                let item = self.find_selected_item_with_calculation(question);
                self.derivation_pane = item.map(DerivationPane::new);
            }
            (Some(pane), KeyCommand::OpenDerivation) => pane.select_first_input(),
            (Some(pane), KeyCommand::Up) => {
                pane.selected_index = pane.selected_index.saturating_sub(1);
            }
            (Some(pane), KeyCommand::Down) => {
                pane.selected_index = (pane.selected_index + 1).min(pane.outline.rows().len() - 1);
            }
            (Some(pane), KeyCommand::Left) => {
                if !pane.collapse_to_parent() {
                    self.derivation_pane = None;
                }
            }
            (Some(_), KeyCommand::Enter) => self.derivation_pane = None,
            _ => return false,
        }
        self.question_scroll_offset = None;
        let layout = self.compute_layout(question, context);
        if let Some((pane, rendered)) = self.derivation_pane.as_mut().zip(layout.derivation) {
            let viewport = layout.feedback_viewport;
            pane.scroll_offset = viewport.compute_offset_to_reveal(rendered.selected_line_range);
        }
        true
    }
}
