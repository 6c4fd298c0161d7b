//! Renders tables for a terminal.

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::Span;

use super::lines::{COLUMN_GAP, join_columns, pad_line};
use super::{StyledLine, TerminalRenderer};
use crate::document::{Table, Text};

const CELL_GAP: usize = 2;
/// The last column is never wrapped to fewer cells than this.
const MIN_WRAPPED_COLUMN_WIDTH: usize = 20;
const MIN_ROW_COUNT_TO_SPLIT: usize = 4;

impl TerminalRenderer<'_> {
    /// Renders the two halves of `table` side by side, if it is long enough and they fit.
    pub(super) fn render_table_in_two_columns(self, table: &Table) -> Option<Vec<StyledLine>> {
        if table.rows.len() < MIN_ROW_COUNT_TO_SPLIT {
            return None;
        }
        let halves = table.rows.chunks(table.rows.len().div_ceil(2));
        let columns = halves.map(|rows| self.render_table(&table.headers, rows));
        join_columns(columns.collect(), COLUMN_GAP, self.width)
    }

    /// Wraps the last column if necessary. If the table is still too wide, each row is a sentence.
    pub(super) fn render_table(self, headers: &[Text], rows: &[Vec<Text>]) -> Vec<StyledLine> {
        let column_widths = headers
            .iter()
            .enumerate()
            .map(|(column_index, header)| {
                let cells = rows.iter().filter_map(|row| row.get(column_index));
                self.measure_max_width(cells.chain([header]))
            })
            .collect_vec();
        let Some((&last_width, leading_widths)) = column_widths.split_last() else {
            return Vec::new();
        };
        let last_column_start = sum_widths_with_gaps(leading_widths);
        if last_column_start + last_width.min(MIN_WRAPPED_COLUMN_WIDTH) > self.width {
            let sentences = rows.iter().map(|row| describe_row(headers, row));
            return self.into_spacious().render_lines(&sentences.collect_vec());
        }
        let header_lines = self.render_table_row(headers, leading_widths);
        let body_lines = rows
            .iter()
            .flat_map(|row| self.render_table_row(row, leading_widths));
        let header_lines = header_lines.into_iter().map(underline_non_blank_spans);
        header_lines.chain(body_lines).collect()
    }

    /// Renders one row. `leading_widths` has the width of every column but the last.
    fn render_table_row(self, cells: &[Text], leading_widths: &[usize]) -> Vec<StyledLine> {
        // If all of `cells` have the same highlight id, the gaps between them share it.
        let row_highlight_id = cells.iter().map(Text::first_highlight_id).all_equal_value();
        let gap_style = self.resolve_highlight_style(row_highlight_id.ok().flatten(), Style::new());
        let mut prefix = StyledLine::default();
        for (cell, column_width) in cells.iter().zip(leading_widths) {
            let cell_line = self.render_unwrapped_line(cell);
            let gap = " ".repeat(column_width + CELL_GAP - cell_line.width());
            prefix.spans.extend(cell_line.spans);
            prefix.push_span(Span::styled(gap, gap_style));
        }

        let last_column_start = sum_widths_with_gaps(leading_widths);
        let last_cell = cells.get(leading_widths.len());
        let last_cell_spans = last_cell.map_or_default(|cell| self.render_spans(cell));
        let mut lines = self
            .with_width_reduced_by(last_column_start)
            .wrap_spans(last_cell_spans);
        for line in &mut lines {
            // Taking `prefix` leaves it empty, so continuation lines get only the padding.
            pad_line(&mut prefix, last_column_start);
            line.spans.splice(0..0, std::mem::take(&mut prefix).spans);
        }
        lines
    }
}

fn sum_widths_with_gaps(column_widths: &[usize]) -> usize {
    column_widths.iter().map(|width| width + CELL_GAP).sum()
}

fn describe_row(headers: &[Text], row: &[Text]) -> Text {
    let phrases = std::iter::zip(headers, row).map(|(header, cell)| header.clone() + " " + cell);
    Text::join(phrases, ", ")
}

fn underline_non_blank_spans(mut line: StyledLine) -> StyledLine {
    for span in &mut line.spans {
        if !span.content.trim().is_empty() {
            span.style = span.style.underlined();
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::terminal::Theme;
    use crate::render::terminal::lines::to_strings;

    fn render_to_strings(width: usize) -> Vec<String> {
        let headers = ["In", "do"].map(Text::from);
        let row = ["depot", "wait for the next train"].map(Text::from);
        let renderer = TerminalRenderer::new(width, Theme::COLOUR_UNICODE);
        to_strings(&renderer.render_table(&headers, &[row.into()]))
    }

    #[test]
    fn the_last_column_wraps_under_itself() {
        assert_eq!(
            render_to_strings(27),
            ["In     do", "depot  wait for the next", "       train"]
        );
    }

    #[test]
    fn a_table_that_is_too_wide_becomes_sentences() {
        assert_eq!(
            render_to_strings(26),
            ["In depot, do wait for", "  the next train"]
        );
    }
}
