//! Renders the answer pane: the current prompt, the editor, and how the input is parsed.

use ratatui::layout::Position;
use ratatui::text::Span;

use crate::document::{Document, Text, text};
use crate::render::{StyledLine, TerminalRenderer, Theme};
use crate::tutor::{ActiveQuestion, CurrentPrompt};
use crate::ui::tui::widgets::answer_editor::AnswerEditor;

/// A longer status keeps only its first and last lines.
const MAX_STATUS_LINES: usize = 3;

#[derive(Default)]
pub(super) struct AnswerPane {
    pub lines: Vec<StyledLine>,
    /// The position relative to the first of `lines`. A table has no cursor.
    pub cursor: Option<Position>,
}

impl AnswerPane {
    /// Returns an empty pane if `question` is marked.
    pub fn render(
        question: &ActiveQuestion,
        editor: &AnswerEditor,
        help_offer: Option<&Document>,
        renderer: TerminalRenderer,
    ) -> Self {
        let Some(prompt) = question.current_prompt() else {
            return Self::default();
        };
        let renderer = TerminalRenderer {
            is_compact: true,
            ..renderer
        };
        let earlier_answers = Text::join(question.format_earlier_part_answers(), "; ");
        let recap = text!("Your {} (Shift-Tab to change)", &earlier_answers)
            .include_if(!earlier_answers.is_empty() && !prompt.is_guided_step);
        let mut lines =
            renderer.render_document(&Document::from(recap).append(prompt.prompt_text.clone()));
        let mut cursor = None;
        if let Some(table) = editor.table_format_if_editing_cells(prompt.format) {
            lines.extend(editor.render_table(table, renderer.width, renderer.theme));
        } else {
            let input = editor.render_input_lines(prompt.label, renderer.width, renderer.theme);
            cursor = Some(Position::new(
                input.cursor.x,
                input.cursor.y + lines.len() as u16,
            ));
            lines.extend(input.lines);
        }
        let mut status_lines = match help_offer.or(question.notice()) {
            Some(notice) => renderer.render_document(notice),
            None => renderer.wrap_spans(render_parse_preview_or_input_hint(
                question, &prompt, editor, renderer,
            )),
        };
        if status_lines.len() > MAX_STATUS_LINES {
            status_lines.splice(1..status_lines.len() - 1, [StyledLine::from("…")]);
        }
        lines.extend(status_lines);
        Self { lines, cursor }
    }

    /// Removes lines from the top, and then from the bottom, so that the cursor stays visible.
    pub fn keep_last_lines(&mut self, max_line_count: usize) {
        let excess_count = self.lines.len().saturating_sub(max_line_count);
        let excess_count = self
            .cursor
            .map_or(excess_count, |cursor| excess_count.min(cursor.y.into()));
        self.lines.drain(..excess_count);
        self.lines.truncate(max_line_count);
        if let Some(cursor) = &mut self.cursor {
            cursor.y = cursor.y.saturating_sub(excess_count as u16);
        }
    }
}

/// Renders how the typed text is parsed or, if there is none, how to answer.
fn render_parse_preview_or_input_hint(
    question: &ActiveQuestion,
    prompt: &CurrentPrompt,
    editor: &AnswerEditor,
    renderer: TerminalRenderer,
) -> Vec<Span<'static>> {
    let dim = |message: String| vec![Span::styled(message, Theme::DIM)];
    if let Some(table) = editor.table_format_if_editing_cells(prompt.format) {
        let alternative = if table.allows_no_solution {
            ", or none"
        } else {
            ""
        };
        return dim(format!(
            "←→ move, ↑↓ choose. Or type the pairs{alternative}"
        ));
    }
    if editor.typed_text().trim().is_empty() {
        return dim(format!("Type {}", question.input_hint()));
    }
    match question.preview_response(editor.typed_text()) {
        Some(Ok(response)) => {
            let mut spans = dim("Read as ".into());
            spans.extend(renderer.render_spans(&prompt.format.format_response(&response)));
            spans
        }
        Some(Err(error)) => dim(format!("Not read yet. {error}")),
        None => Vec::new(),
    }
}
