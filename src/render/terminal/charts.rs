//! Renders bar charts, percentage bars and trend charts for a terminal.

use itertools::{Itertools, izip};
use num_traits::ToPrimitive;
use ratatui::text::Span;

use super::lines::{max_width, pad_line};
use super::{StyledLine, TerminalRenderer, Theme};
use crate::document::{ChartBar, PercentagePoint, Text, text};

const MAX_BAR_WIDTH: usize = 30;
/// The number of lines that represent 100% in a trend chart.
const TREND_HEIGHT: usize = 5;
const TREND_BAR_WIDTH: usize = 4;
/// Blocks that fill from one to eight eighths of a cell's height.
const EIGHTH_BLOCKS: [&str; 8] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

impl TerminalRenderer<'_> {
    /// Renders `bars` on one vertical axis, with negative values to its left.
    pub(super) fn render_bar_chart(self, bars: &[ChartBar]) -> Vec<StyledLine> {
        let values = bars
            .iter()
            .map(|bar| bar.value.to_f64().unwrap_or(0.0))
            .collect_vec();
        let min_value = values.iter().copied().fold(0.0, f64::min);
        let max_value = values.iter().copied().fold(0.0, f64::max);
        let labels = self.render_unwrapped_lines(bars.iter().map(|bar| &bar.label));
        let captions = bars
            .iter()
            .map(|bar| Text::join([&Text::from(&bar.value), &bar.note], "  "))
            .map(|caption| self.render_unwrapped_line(&caption))
            .collect_vec();
        let text_width = max_width(&labels) + max_width(&captions) + 4;
        let plot_width = self.width.saturating_sub(text_width).min(MAX_BAR_WIDTH);
        let count_cells =
            |value| scale_value_to_bar_width(value, max_value - min_value, plot_width);
        let axis_position = max_width(&labels) + 1 + count_cells(min_value);

        let lines = izip!(labels, captions, values).map(|(mut line, caption, value)| {
            let negative_width = count_cells(value.min(0.0));
            let positive_width = count_cells(value.max(0.0));
            pad_line(&mut line, axis_position - negative_width);
            line.extend([
                self.render_solid_bar(negative_width),
                Span::styled("│", Theme::DIM),
                self.render_solid_bar(positive_width),
                " ".into(),
            ]);
            line.extend(caption);
            line
        });
        lines.collect()
    }

    fn render_solid_bar(self, width: usize) -> Span<'static> {
        Span::styled("■".repeat(width), self.theme.accent_style())
    }

    /// Renders a bar of `width` cells, followed by `percent`. Only 100% or more fills the bar.
    pub fn render_percentage_bar(self, percent: usize, width: usize) -> [Span<'static>; 3] {
        let filled_width = if percent >= 100 {
            width
        } else {
            (percent * width).div_ceil(100).min(width.saturating_sub(1))
        };
        [
            self.render_solid_bar(filled_width),
            Span::styled("·".repeat(width - filled_width), Theme::DIM),
            format!("{percent:>4}%").into(),
        ]
    }

    /// Renders a bar for each of `points`, or only their percentages if there is no room for bars.
    pub(super) fn render_percentage_bars(self, points: &[PercentagePoint]) -> Vec<StyledLine> {
        let labels = self.render_unwrapped_lines(points.iter().map(|point| &point.label));
        let notes = self.render_unwrapped_lines(points.iter().map(|point| &point.note));
        let bar_start = max_width(&labels) + 2;
        let text_width = bar_start + " 100%  ".len() + max_width(&notes);
        let Some(available_width) = self.width.checked_sub(text_width) else {
            let lines = points
                .iter()
                .map(|point| text!("{}: {}%", &point.label, point.percent));
            return self.render_lines(&lines.collect_vec());
        };
        let bar_width = available_width.min(MAX_BAR_WIDTH);
        let lines = izip!(labels, notes, points).map(|(mut line, note, point)| {
            pad_line(&mut line, bar_start);
            line.extend(self.render_percentage_bar(point.percent, bar_width));
            line.push_span("  ");
            line.extend(note);
            line
        });
        lines.collect()
    }

    /// Renders a vertical bar for each of the most recent `points` that fit, with its percentage
    /// above it, and its label and note below it.
    pub(super) fn render_trend_chart(self, points: &[PercentagePoint]) -> Vec<StyledLine> {
        let texts = points.iter().flat_map(|point| [&point.label, &point.note]);
        let column_width = self.measure_max_width(texts).max("100%".len()) + 2;
        let max_column_count = (self.width / column_width).max(1);
        let points = &points[points.len().saturating_sub(max_column_count)..];

        let mut lines = Vec::new();
        for level in (0..=TREND_HEIGHT).rev() {
            let cells = points
                .iter()
                .map(|point| self.render_trend_cell(point.percent, level));
            lines.push(centre_cells(cells, column_width));
        }
        let labels = points
            .iter()
            .map(|point| Span::raw(point.label.to_string()));
        let notes = points
            .iter()
            .map(|point| Span::styled(point.note.to_string(), Theme::DIM));
        lines.push(centre_cells(labels, column_width));
        lines.push(centre_cells(notes, column_width));
        lines
    }

    /// Renders the part of a vertical bar that is `level` lines above the baseline.
    fn render_trend_cell(self, percent: usize, level: usize) -> Span<'static> {
        let height_in_eighths = (percent * 8 * TREND_HEIGHT).div_ceil(100).max(1);
        let filled_eighths = height_in_eighths.saturating_sub(8 * level).min(8);
        if filled_eighths > 0 {
            let block = EIGHTH_BLOCKS[filled_eighths - 1];
            Span::styled(block.repeat(TREND_BAR_WIDTH), self.theme.accent_style())
        } else if height_in_eighths.div_ceil(8) == level {
            Span::styled(format!("{percent}%"), Theme::BOLD)
        } else {
            Span::default()
        }
    }
}

/// Returns the width of the bar for `value`, if `plot_width` cells represent `value_range`.
fn scale_value_to_bar_width(value: f64, value_range: f64, plot_width: usize) -> usize {
    if value_range > 0.0 {
        (value.abs() / value_range * plot_width as f64).round() as usize
    } else {
        0
    }
}

fn centre_cells(cells: impl Iterator<Item = Span<'static>>, width: usize) -> StyledLine {
    cells
        .map(|cell| Span::styled(format!("{:^width$}", cell.content), cell.style))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_bar_is_empty_only_at_0_and_full_only_at_100() {
        let renderer = TerminalRenderer::new(80, Theme::COLOUR_UNICODE);
        let bars = [0, 1, 99, 100].map(|percent| renderer.render_percentage_bar(percent, 3));
        assert_eq!(
            bars.map(|spans| spans.iter().join("")),
            ["···   0%", "■··   1%", "■■·  99%", "■■■ 100%"]
        );
    }
}
