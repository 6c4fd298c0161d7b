//! A scrolling list with one selected entry.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

use super::chrome::draw_lines;
use super::viewport::Viewport;
use crate::render::{StyledLine, Theme};
use crate::ui::tui::keymap::KeyCommand;

const PAGE_SCROLL_DISTANCE: usize = 10;
/// A list of up to this many entries is measured in full, so its columns do not move as it scrolls.
const MIN_MEASURED_ENTRIES: usize = 48;
/// The columns of a line that belong to neither its label nor its note: the marker and padding.
const DECORATION_WIDTH: usize = 5;
/// The footer lines are clipped before the list becomes shorter than this.
const MIN_LIST_HEIGHT: u16 = 3;

pub struct MenuEntry {
    /// Highlighted when the entry is selected.
    pub label: String,
    /// Displayed to the right of `label`.
    pub note: StyledLine,
}

/// The entries of a long list that are in [`Menu::compute_range_around_selection`].
pub struct MenuSlice {
    pub entries: Vec<MenuEntry>,
    pub start_index: usize,
    pub total_entry_count: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Menu {
    pub selected_index: usize,
}

impl Menu {
    pub fn move_selection(&mut self, command: KeyCommand, entry_count: usize) {
        let last_index = entry_count.saturating_sub(1);
        self.selected_index = match command {
            KeyCommand::Up => self.selected_index.checked_sub(1).unwrap_or(last_index),
            KeyCommand::Down if self.selected_index == last_index => 0,
            KeyCommand::Down => self.selected_index + 1,
            KeyCommand::PageUp => self.selected_index.saturating_sub(PAGE_SCROLL_DISTANCE),
            KeyCommand::PageDown => self.selected_index + PAGE_SCROLL_DISTANCE,
            _ => self.selected_index,
        }
        .min(last_index);
    }

    /// Returns a range of indexes that includes every entry that can be visible in `area`.
    pub fn compute_range_around_selection(self, entry_count: usize, area: Rect) -> Range<usize> {
        let length = MIN_MEASURED_ENTRIES
            .max(area.height.into())
            .min(entry_count);
        let start = self
            .selected_index
            .saturating_sub(length / 2)
            .min(entry_count - length);
        start..start + length
    }

    /// Draws as many of `entries` as fit above `footer_lines`, with a scroll hint between them.
    pub fn draw(
        self,
        frame: &mut Frame,
        area: Rect,
        entries: Vec<MenuEntry>,
        footer_lines: Vec<StyledLine>,
        theme: Theme,
    ) {
        let slice = MenuSlice {
            start_index: 0,
            total_entry_count: entries.len(),
            entries,
        };
        self.draw_slice(frame, area, slice, footer_lines, theme);
    }

    pub fn draw_slice(
        self,
        frame: &mut Frame,
        area: Rect,
        slice: MenuSlice,
        footer_lines: Vec<StyledLine>,
        theme: Theme,
    ) {
        let mut entries = slice.entries;
        for entry in &mut entries {
            entry.label = theme.transliterate_if_ascii_only(&entry.label);
        }
        let label_width = compute_label_width(&entries, area.width.into());
        let max_height = area
            .height
            .saturating_sub(1 + footer_lines.len() as u16)
            .max(MIN_LIST_HEIGHT)
            .min(area.height);
        let height = usize::from(max_height).min(entries.len()) as u16;
        let centred_offset = self.selected_index.saturating_sub(usize::from(height) / 2);
        let viewport = Viewport::new(
            slice.total_entry_count,
            Rect { height, ..area },
            centred_offset,
        );

        let scroll_hint = format!("  {}", viewport.format_scroll_hint("↑", "↓"));
        let hint_line = Span::styled(scroll_hint, theme.accent_style()).into();
        let footer_area = Rect {
            y: viewport.area.bottom(),
            height: area.height - height,
            ..area
        };
        draw_lines(
            frame,
            footer_area,
            [hint_line].into_iter().chain(footer_lines),
        );

        let lines = (slice.start_index..)
            .zip(entries)
            .filter(|(index, _)| viewport.visible_range().contains(index))
            .map(|(index, entry)| self.render_entry(index, entry, label_width, theme));
        draw_lines(frame, viewport.area, lines);
    }

    fn render_entry(
        self,
        index: usize,
        MenuEntry { label, note }: MenuEntry,
        label_width: usize,
        theme: Theme,
    ) -> StyledLine {
        let (marker, label_style) = if index == self.selected_index {
            ("▸", theme.highlight_style())
        } else {
            (" ", Style::default())
        };
        let marker = Span::styled(marker, theme.accent_style());
        let label = Span::styled(
            format!(" {} ", pad_or_truncate_to_width(label, label_width)),
            label_style,
        );
        [marker, label, " ".into()]
            .into_iter()
            .chain(note)
            .collect()
    }
}

/// Labels are narrowed to make room for the notes, but not to less than half of `total_width`.
fn compute_label_width(entries: &[MenuEntry], total_width: usize) -> usize {
    let max_label_width = entries
        .iter()
        .map(|entry| entry.label.width())
        .max()
        .unwrap_or(0);
    let max_note_width = entries
        .iter()
        .map(|entry| entry.note.width())
        .max()
        .unwrap_or(0);
    let available_width = total_width.saturating_sub(max_note_width + DECORATION_WIDTH);
    max_label_width.min(available_width.max(total_width / 2))
}

/// Pads `label` with spaces, or truncates it with an ellipsis, to `width` terminal columns.
fn pad_or_truncate_to_width(mut label: String, width: usize) -> String {
    if label.width() > width {
        let (prefix, _) = label.unicode_truncate(width.saturating_sub(1));
        label = format!("{prefix}…");
    }
    let padding = " ".repeat(width.saturating_sub(label.width()));
    label + &padding
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the selected index after `command`, in a menu of 15 entries.
    fn move_from(selected_index: usize, command: KeyCommand) -> usize {
        let mut menu = Menu { selected_index };
        menu.move_selection(command, 15);
        menu.selected_index
    }

    #[test]
    fn arrow_keys_wrap_around() {
        assert_eq!(move_from(0, KeyCommand::Up), 14);
        assert_eq!(move_from(14, KeyCommand::Down), 0);
    }

    #[test]
    fn page_keys_stop_at_the_ends() {
        assert_eq!(move_from(3, KeyCommand::PageUp), 0);
        assert_eq!(move_from(3, KeyCommand::PageDown), 13);
        assert_eq!(move_from(13, KeyCommand::PageDown), 14);
    }

    #[test]
    fn the_measured_range_is_centred_on_the_selection_and_stays_in_bounds() {
        let area = Rect::new(0, 0, 80, 20);
        let menu = Menu {
            selected_index: 100,
        };
        assert_eq!(menu.compute_range_around_selection(1000, area), 76..124);
        assert_eq!(menu.compute_range_around_selection(101, area), 53..101);
    }

    #[test]
    fn a_label_is_padded_or_truncated_to_the_width() {
        assert_eq!(pad_or_truncate_to_width("run".into(), 5), "run  ");
        assert_eq!(pad_or_truncate_to_width("agent".into(), 5), "agent");
        assert_eq!(pad_or_truncate_to_width("utility".into(), 5), "util…");
    }

    #[test]
    fn a_wide_character_is_not_split() {
        assert_eq!(pad_or_truncate_to_width("環境状態".into(), 4), "環… ");
    }
}
