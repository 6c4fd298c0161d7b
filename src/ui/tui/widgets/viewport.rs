//! Computes which lines are visible in an area that may be too short for all of them.

use std::ops::Range;

use ratatui::layout::Rect;

pub struct Viewport {
    pub line_count: usize,
    pub area: Rect,
    /// The number of lines above `area`.
    pub scroll_offset: usize,
}

impl Viewport {
    /// Clamps `requested_offset` so that the last line is not above the bottom of `area`.
    pub fn new(line_count: usize, area: Rect, requested_offset: usize) -> Self {
        Self {
            scroll_offset: requested_offset.min(line_count.saturating_sub(area.height.into())),
            line_count,
            area,
        }
    }

    pub fn visible_range(&self) -> Range<usize> {
        self.scroll_offset..self.line_count - self.count_lines_below()
    }

    pub fn height(&self) -> usize {
        self.area.height.into()
    }

    pub fn count_lines_below(&self) -> usize {
        self.line_count
            .saturating_sub(self.scroll_offset + self.height())
    }

    /// Returns the offset after scrolling down by `line_delta`, or up if that is negative.
    pub fn compute_scrolled_offset(&self, line_delta: isize) -> usize {
        self.scroll_offset
            .saturating_add_signed(line_delta)
            .min(self.scroll_offset + self.count_lines_below())
    }

    /// Consecutive pages overlap by one line.
    pub fn page_scroll_distance(&self) -> isize {
        self.height().saturating_sub(1).max(1) as isize
    }

    /// Returns the nearest offset that shows all of `lines` or, if they do not fit, the first of
    /// them.
    pub fn compute_offset_to_reveal(&self, lines: Range<usize>) -> usize {
        self.scroll_offset
            .max(lines.end.saturating_sub(self.height()))
            .min(lines.start)
    }

    /// Says how many lines are hidden, and which keys scroll to them.
    pub fn format_scroll_hint(&self, up_key: &str, down_key: &str) -> String {
        match (self.scroll_offset, self.count_lines_below()) {
            (0, 0) => String::new(),
            (0, below) => format!("{below} more below: {down_key}"),
            (above, 0) => format!("{above} more above: {up_key}"),
            (above, below) => format!("{above} above: {up_key}, {below} below: {down_key}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns a viewport that is 10 lines high.
    fn create_viewport(line_count: usize, scroll_offset: usize) -> Viewport {
        Viewport::new(line_count, Rect::new(0, 0, 80, 10), scroll_offset)
    }

    #[test]
    fn the_offset_is_clamped_to_the_last_page() {
        assert_eq!(create_viewport(25, 99).visible_range(), 15..25);
        assert_eq!(create_viewport(4, 99).visible_range(), 0..4);
    }

    #[test]
    fn scrolling_stops_at_both_ends() {
        assert_eq!(create_viewport(25, 5).compute_scrolled_offset(-9), 0);
        assert_eq!(create_viewport(25, 10).compute_scrolled_offset(9), 15);
    }

    #[test]
    fn revealing_lines_scrolls_as_little_as_possible() {
        let viewport = create_viewport(50, 10);
        assert_eq!(viewport.compute_offset_to_reveal(12..15), 10);
        assert_eq!(viewport.compute_offset_to_reveal(18..23), 13);
        assert_eq!(viewport.compute_offset_to_reveal(20..45), 20);
    }

    #[test]
    fn the_scroll_hint_counts_hidden_lines() {
        assert_eq!(create_viewport(10, 0).format_scroll_hint("↑", "↓"), "");
        assert_eq!(
            create_viewport(25, 5).format_scroll_hint("↑", "↓"),
            "5 above: ↑, 10 below: ↓"
        );
    }
}
