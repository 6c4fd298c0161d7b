//! Edits and renders text that has several lines. The lines are separated by `\n` in one `Input`.

use ratatui::layout::Position;
use ratatui::text::Span;
use tui_input::{Input, InputRequest};
use unicode_width::UnicodeWidthStr;

use super::{AnswerEditor, ArrowKey, MAX_EDITOR_CHARACTERS, skip_leading_display_columns};
use crate::notation::sanitize_text;
use crate::render::{StyledLine, Theme};
use crate::ui::line_continuation::parse_continued_line;

/// The editor scrolls if it has more lines than this.
const MAX_VISIBLE_LINE_COUNT: usize = 4;
/// The width of a scroll arrow, a space and a line number.
const MIN_MARGIN_WIDTH: usize = 4;

pub struct RenderedInputLines {
    pub lines: Vec<StyledLine>,
    /// The position relative to the first of `lines`.
    pub cursor: Position,
}

/// One line of the text, without its newline. The offsets count characters.
struct EditorLine<'t> {
    index: usize,
    text: &'t str,
    start_offset: usize,
    end_offset: usize,
}

impl AnswerEditor {
    fn iter_lines(&self) -> impl Iterator<Item = &str> {
        self.typed_text().split('\n')
    }

    fn get_line(&self, index: usize) -> Option<EditorLine<'_>> {
        let text = self.iter_lines().nth(index)?;
        let earlier_lines = self.iter_lines().take(index);
        let start_offset = earlier_lines.map(|line| line.chars().count() + 1).sum();
        Some(EditorLine {
            index,
            text,
            start_offset,
            end_offset: start_offset + text.chars().count(),
        })
    }

    fn find_cursor_line(&self) -> EditorLine<'_> {
        let earlier_characters = self.typed_text().chars().take(self.text_input.cursor());
        let index = earlier_characters.filter(|&c| c == '\n').count();
        self.get_line(index).expect("a line follows each newline")
    }

    /// Applies `request`. The start and the end are those of the cursor's line.
    pub(super) fn apply_request_to_line(&mut self, request: InputRequest) {
        let line = self.find_cursor_line();
        let is_last_line = self.get_line(line.index + 1).is_none();
        let (request, repeat_count) = match request {
            InputRequest::GoToStart => (InputRequest::SetCursor(line.start_offset), 1),
            InputRequest::GoToEnd => (InputRequest::SetCursor(line.end_offset), 1),
            InputRequest::DeleteTillEnd if !is_last_line => (
                InputRequest::DeleteNextChar,
                line.end_offset - self.text_input.cursor(),
            ),
            _ => (request, 1),
        };
        for _ in 0..repeat_count {
            self.text_input.handle(request);
        }
        self.first_visible_line_index = self.compute_visible_line_range().start;
    }

    pub fn insert_line_break(&mut self) {
        if !self.is_at_character_limit() {
            self.apply_request_to_line(InputRequest::InsertChar('\n'));
        }
    }

    /// Starts a line after the cursor's, if that is incomplete. Returns whether it did.
    pub fn continue_incomplete_line(&mut self) -> bool {
        let line = self.find_cursor_line();
        let Some(kept_text) = parse_continued_line(line.text) else {
            return false;
        };
        let kept_end_offset = line.start_offset + kept_text.chars().count();
        self.apply_request_to_line(InputRequest::SetCursor(kept_end_offset));
        self.apply_request_to_line(InputRequest::DeleteTillEnd);
        self.insert_line_break();
        true
    }

    /// Inserts `text` with its line breaks, which a terminal may send as `\r`.
    pub fn paste_lines(&mut self, text: &str) {
        let text = sanitize_text(&text.trim().replace("\r\n", "\n").replace('\r', "\n"));
        let free_count = MAX_EDITOR_CHARACTERS.saturating_sub(self.typed_text().chars().count());
        for character in text.chars().take(free_count) {
            self.text_input.handle(InputRequest::InsertChar(character));
        }
        self.first_visible_line_index = self.compute_visible_line_range().start;
    }

    /// Moves the cursor up or down. Returns `false` if there is no line in that direction.
    pub fn move_to_adjacent_line(&mut self, arrow_key: ArrowKey) -> bool {
        let line = self.find_cursor_line();
        let target_index = match arrow_key {
            ArrowKey::Up => line.index.checked_sub(1),
            ArrowKey::Down => Some(line.index + 1),
            ArrowKey::Left | ArrowKey::Right => None,
        };
        let Some(target) = target_index.and_then(|index| self.get_line(index)) else {
            return false;
        };
        let column = self.text_input.cursor() - line.start_offset;
        let offset = (target.start_offset + column).min(target.end_offset);
        self.apply_request_to_line(InputRequest::SetCursor(offset));
        true
    }

    /// Returns the indexes of the visible lines, scrolled as little as possible to show the cursor.
    fn compute_visible_line_range(&self) -> std::ops::Range<usize> {
        let line_count = self.iter_lines().count();
        let visible_count = line_count.min(MAX_VISIBLE_LINE_COUNT);
        let cursor_index = self.find_cursor_line().index;
        let start = self
            .first_visible_line_index
            .clamp(
                (cursor_index + 1).saturating_sub(visible_count),
                cursor_index,
            )
            .min(line_count - visible_count);
        start..start + visible_count
    }

    /// Renders the visible lines. The first has `label` in its margin, and the others a number.
    pub fn render_input_lines(
        &self,
        label: &str,
        width: usize,
        theme: Theme,
    ) -> RenderedInputLines {
        let label: String = theme
            .transliterate_if_ascii_only(label)
            .chars()
            .take(width / 3)
            .collect();
        let line_count = self.iter_lines().count();
        let margin_width = match line_count {
            1 => label.width(),
            _ => label.width().max(MIN_MARGIN_WIDTH),
        };
        let visible_range = self.compute_visible_line_range();
        let cursor_line = self.find_cursor_line();
        let mut lines = Vec::new();
        let mut cursor = Position::default();
        for (index, mut text) in visible_range
            .clone()
            .zip(self.iter_lines().skip(visible_range.start))
        {
            let margin = match index + 1 {
                1 => label.clone(),
                number if index == visible_range.start => format!("↑ {number}"),
                number if number == visible_range.end && number < line_count => {
                    format!("↓ {number}")
                }
                number => number.to_string(),
            };
            let margin = theme.transliterate_if_ascii_only(&margin);
            let padding = " ".repeat(margin_width.saturating_sub(margin.width()));
            let prefix = Span::styled(format!("{padding}{margin} ❯ "), theme.accent_style());
            if index == cursor_line.index {
                let column = self.text_input.cursor() - cursor_line.start_offset;
                let input = Input::new(text.into()).with_cursor(column);
                let scroll_offset =
                    input.visual_scroll(width.saturating_sub(prefix.width() + 1).max(1));
                let cursor_offset = input.visual_cursor().saturating_sub(scroll_offset);
                cursor = Position::new((prefix.width() + cursor_offset) as u16, lines.len() as u16);
                text = skip_leading_display_columns(text, scroll_offset);
            }
            lines.push(vec![prefix, text.to_owned().into()].into());
        }
        RenderedInputLines { lines, cursor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cursor_keeps_its_column_unless_the_line_is_shorter() {
        let mut editor = AnswerEditor::from_text("1234\n5\n678");
        editor.move_to_adjacent_line(ArrowKey::Up);
        editor.move_to_adjacent_line(ArrowKey::Up);
        editor.insert_line_break();
        assert_eq!(editor.typed_text(), "1\n234\n5\n678");
    }

    #[test]
    fn deleting_to_the_end_keeps_later_lines() {
        let mut editor = AnswerEditor::from_text("1\n23\n4");
        editor.move_to_adjacent_line(ArrowKey::Up);
        editor.apply_request_to_line(InputRequest::GoToStart);
        editor.apply_request_to_line(InputRequest::DeleteTillEnd);
        assert_eq!(editor.typed_text(), "1\n\n4");
    }

    #[test]
    fn every_style_of_pasted_line_break_becomes_a_newline() {
        let mut editor = AnswerEditor::default();
        editor.paste_lines("1\r\n2\r3\n4\n");
        assert_eq!(editor.typed_text(), "1\n2\n3\n4");
    }
}
