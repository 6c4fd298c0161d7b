//! The editor in which an answer is typed, or a table is filled in with the arrow keys.

mod lines;

use std::collections::BTreeMap;

use crossterm::event::Event;
use ratatui::text::Span;
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::answer::{AnswerFormat, AnswerValue, KeyValueTableFormat};
use crate::notation::{MAX_INPUT_CHARACTERS, sanitize_text};
use crate::render::{StyledLine, Theme};
use crate::ui::tui::keymap::KeyCommand;

/// One character more than the limit is accepted, so that the parser can report the excess.
const MAX_EDITOR_CHARACTERS: usize = MAX_INPUT_CHARACTERS + 1;

#[derive(Clone, Copy)]
pub enum ArrowKey {
    Up,
    Down,
    Left,
    Right,
}

impl ArrowKey {
    pub fn from_command(command: KeyCommand) -> Option<Self> {
        match command {
            KeyCommand::Up => Some(Self::Up),
            KeyCommand::Down => Some(Self::Down),
            KeyCommand::Left => Some(Self::Left),
            KeyCommand::Right => Some(Self::Right),
            _ => None,
        }
    }
}

/// Typed text. While it is empty, the arrow keys edit `table_entries` instead.
#[derive(Default)]
pub struct AnswerEditor {
    text_input: Input,
    first_visible_line_index: usize,
    selected_cell_index: usize,
    table_entries: BTreeMap<usize, usize>,
}

impl AnswerEditor {
    pub fn from_text(text: &str) -> Self {
        Self {
            text_input: Input::new(sanitize_text(text)),
            ..Self::default()
        }
    }

    /// If `text` is exactly what [`Self::to_answer_text`] returns for a table, it is restored as a
    /// table, so that the arrow keys can still change it.
    pub fn from_previous_answer(text: &str, format: &AnswerFormat) -> Self {
        if let Ok(response) = format.parse(text)
            && let AnswerValue::Table(entries) = &response.value
            && format.to_input_string(&response.value) == text
        {
            return Self {
                table_entries: entries.clone(),
                ..Self::default()
            };
        }
        Self::from_text(text)
    }

    pub fn typed_text(&self) -> &str {
        self.text_input.value()
    }

    /// Returns the table of `format` if the arrow keys are editing it.
    pub fn table_format_if_editing_cells<'f>(
        &self,
        format: &'f AnswerFormat,
    ) -> Option<&'f KeyValueTableFormat> {
        match format {
            AnswerFormat::Table(table)
                if self.typed_text().is_empty() && !table.allowed_values_by_key.is_empty() =>
            {
                Some(table)
            }
            _ => None,
        }
    }

    /// Returns the typed text, or the table in input syntax.
    pub fn to_answer_text(&self, format: &AnswerFormat) -> String {
        if self.table_format_if_editing_cells(format).is_some() && !self.table_entries.is_empty() {
            format.to_input_string(&AnswerValue::Table(self.table_entries.clone()))
        } else {
            self.typed_text().into()
        }
    }

    /// Pasted line breaks become spaces, so a paste never submits an answer.
    pub fn handle_edit_event(&mut self, event: &Event) {
        if let Event::Paste(text) = event {
            let line = sanitize_text(&text.trim().replace(['\r', '\n'], " "));
            for character in line.chars().take(MAX_EDITOR_CHARACTERS) {
                self.apply_text_edit(InputRequest::InsertChar(character));
            }
        } else if let Some(request) = to_input_request(event) {
            self.apply_text_edit(request);
        }
    }

    fn apply_text_edit(&mut self, request: InputRequest) {
        match request {
            InputRequest::InsertChar(character)
                if character.is_control() || self.is_at_character_limit() =>
            {
                return;
            }
            InputRequest::DeleteLine => self.table_entries.clear(),
            _ => {}
        }
        self.apply_request_to_line(request);
    }

    fn is_at_character_limit(&self) -> bool {
        self.typed_text().chars().count() >= MAX_EDITOR_CHARACTERS
    }

    /// Left and Right select a cell of `table`. Up and Down cycle that cell's value.
    pub fn edit_table_with_arrow_key(&mut self, arrow_key: ArrowKey, table: &KeyValueTableFormat) {
        let cell_index = self.selected_cell_index;
        let (key, values) = &table.allowed_values_by_key[cell_index];
        let last_index = table.allowed_values_by_key.len() - 1;
        match arrow_key {
            ArrowKey::Left => self.selected_cell_index = cell_index.saturating_sub(1),
            ArrowKey::Right => self.selected_cell_index = (cell_index + 1).min(last_index),
            ArrowKey::Down => self.cycle_table_cell_value(*key, values.iter().copied()),
            ArrowKey::Up => self.cycle_table_cell_value(*key, values.iter().copied().rev()),
        }
    }

    /// Sets the entry for `key` to the next of `values`. After the last value, clears the entry.
    fn cycle_table_cell_value(
        &mut self,
        key: usize,
        mut values: impl Iterator<Item = usize> + Clone,
    ) {
        let current_value = self.table_entries.get(&key).copied();
        let current_index = values
            .clone()
            .position(|value| Some(value) == current_value);
        let next_index = current_index.map_or(0, |index| index + 1);
        match values.nth(next_index) {
            Some(value) => self.table_entries.insert(key, value),
            None => self.table_entries.remove(&key),
        };
    }

    /// Renders a line of keys above a line of values, scrolled to show the selected cell.
    pub fn render_table(
        &self,
        table: &KeyValueTableFormat,
        width: usize,
        theme: Theme,
    ) -> [StyledLine; 2] {
        let header_width = table
            .headers
            .iter()
            .map(|header| header.len())
            .max()
            .unwrap_or(0)
            + 2;
        let [mut key_line, mut value_line] = table.headers.map(|header| {
            StyledLine::from(Span::styled(
                format!("{header:<header_width$}"),
                theme.accent_style(),
            ))
        });
        let cells = &table.allowed_values_by_key;
        let cell_widths: Vec<_> = cells
            .iter()
            .map(|(key, values)| measure_cell_width(table, *key, values))
            .collect();
        let first_index =
            self.find_first_visible_cell(&cell_widths, width.saturating_sub(header_width));
        for (index, &(key, _)) in cells.iter().enumerate().skip(first_index) {
            let entry = self.table_entries.get(&key);
            let value_name = entry.map_or("?", |&value| table.value_name(value));
            let style = if index == self.selected_cell_index {
                theme.highlight_style()
            } else {
                Theme::BOLD
            };
            let key_cell = pad_cell(table.key_name(key), cell_widths[index]);
            let value_cell = pad_cell(value_name, cell_widths[index]);
            key_line.extend([Span::raw(key_cell), " ".into()]);
            value_line.extend([Span::styled(value_cell, style), " ".into()]);
        }
        [key_line, value_line]
    }

    fn find_first_visible_cell(&self, cell_widths: &[usize], available_width: usize) -> usize {
        let selected_index = self.selected_cell_index;
        let fits_from = |&first_index: &usize| {
            let widths = &cell_widths[first_index..=selected_index];
            // A space follows each cell.
            widths.iter().sum::<usize>() + widths.len() <= available_width
        };
        (0..selected_index)
            .find(fits_from)
            .unwrap_or(selected_index)
    }
}

/// Returns the width of the widest name in a cell, with one column of padding at each side.
fn measure_cell_width(table: &KeyValueTableFormat, key: usize, values: &[usize]) -> usize {
    let value_widths = values.iter().map(|&value| table.value_name(value).width());
    value_widths.fold(table.key_name(key).width(), usize::max) + 2
}

fn pad_cell(name: &str, cell_width: usize) -> String {
    format!(" {name}{}", " ".repeat(cell_width - 1 - name.width()))
}

/// Removes whole characters from the start of `text` until `column_count` columns are gone.
fn skip_leading_display_columns(text: &str, column_count: usize) -> &str {
    let mut characters = text.chars();
    let mut skipped_width = 0;
    while skipped_width < column_count
        && let Some(character) = characters.next()
    {
        skipped_width += character.width().unwrap_or(0);
    }
    characters.as_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_line_break_becomes_a_space() {
        let mut editor = AnswerEditor::default();
        editor.handle_edit_event(&Event::Paste("e0\ne1\n".into()));
        assert_eq!(editor.typed_text(), "e0 e1");
    }

    #[test]
    fn cycling_past_the_last_value_clears_the_entry() {
        let mut editor = AnswerEditor::default();
        let entries = [(); 3].map(|()| {
            editor.cycle_table_cell_value(0, [4, 7].into_iter());
            editor.table_entries.get(&0).copied()
        });
        assert_eq!(entries, [Some(4), Some(7), None]);
    }

    #[test]
    fn a_wide_character_is_skipped_whole() {
        assert_eq!(skip_leading_display_columns("a語b", 2), "b");
    }
}
