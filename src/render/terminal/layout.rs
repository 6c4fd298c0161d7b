//! Lays out a document's blocks vertically, within a height if one is given.

use itertools::Itertools;
use ratatui::text::Span;
use rustc_hash::FxHashSet;

use super::inline::NO_BREAK_SPACE;
use super::lines::{COLUMN_GAP, indent_lines, join_columns};
use super::{StyledLine, TerminalRenderer, Theme};
use crate::document::{Block, Document, Figure, GlossaryEntry, Text, TextRole};

const INDENT: usize = 2;
/// Removing blank lines and using two columns can each halve the height of a document.
const MAX_COMPACTION_RATIO: usize = 4;

impl TerminalRenderer<'_> {
    pub fn render_document(self, document: &Document) -> Vec<StyledLine> {
        let height = if self.is_compact { 0 } else { usize::MAX };
        self.render_with_block_spacing(document, height)
    }

    /// Renders `document` with as much spacing as `height` allows. The result exceeds `height` only
    /// if the most compact layout does.
    pub fn render_compacted_to_height(self, document: &Document, height: usize) -> Vec<StyledLine> {
        if estimate_min_height(document) <= height {
            let lines = self.render_document(document);
            if lines.len() <= height {
                return lines;
            }
        }
        self.into_compact()
            .render_with_block_spacing(document, height)
    }

    /// Like [`Self::render_compacted_to_height`], but keeps the full spacing if no layout fits `height`.
    pub fn render_compacted_only_if_it_fits(
        self,
        document: &Document,
        height: usize,
    ) -> Vec<StyledLine> {
        let lines = self.render_document(document);
        let compact_renderer = self.into_compact();
        let is_far_too_long = lines.len() / MAX_COMPACTION_RATIO > height;
        if lines.len() <= height
            || is_far_too_long
            || compact_renderer.exceeds_height(document, height)
        {
            lines
        } else {
            compact_renderer.render_with_block_spacing(document, height)
        }
    }

    /// Returns whether `document` has more than `height` lines, even without blank lines.
    fn exceeds_height(self, document: &Document, height: usize) -> bool {
        let blocks = document.blocks().iter();
        let mut lines = blocks.flat_map(|block| self.render_block(block));
        lines.nth(height).is_some()
    }

    /// Inserts as many blank lines between blocks as `height` allows. A block that starts a section
    /// has priority.
    fn render_with_block_spacing(self, document: &Document, height: usize) -> Vec<StyledLine> {
        let blocks = document.blocks();
        let rendered_blocks = blocks
            .iter()
            .map(|block| self.render_block(block))
            .collect_vec();
        let spare_line_count = height.saturating_sub(rendered_blocks.iter().map(Vec::len).sum());
        let spaced_indices: FxHashSet<_> = (1..blocks.len())
            .filter(|&index| allows_blank_line_between(&blocks[index - 1], &blocks[index]))
            .sorted_by_key(|&index| !starts_section(&blocks[index]))
            .take(spare_line_count)
            .collect();

        let mut lines = Vec::new();
        for (index, block_lines) in rendered_blocks.into_iter().enumerate() {
            if spaced_indices.contains(&index) {
                lines.push(StyledLine::default());
            }
            lines.extend(block_lines);
        }
        lines
    }

    fn render_block(self, block: &Block) -> Vec<StyledLine> {
        let indented = self.with_width_reduced_by(INDENT);
        match block {
            Block::Paragraph(text) => self.wrap_text(text),
            Block::Heading(text) => {
                let heading = Span::styled(text.to_string(), self.theme.accent_style());
                self.wrap_spans(vec![heading])
            }
            Block::Verdict(style, verdict, text) => {
                let verdict = Span::styled(verdict.clone(), self.theme.verdict_style(*style));
                let mut spans = vec![verdict, " ".into()];
                spans.extend(self.render_spans(text));
                self.wrap_spans(spans)
            }
            Block::Lines(lines) => indent_lines(indented.render_lines(lines), INDENT),
            Block::Figures(figures) => indent_lines(indented.render_figures(figures), INDENT),
            Block::Legend(entries) => self.render_legend(entries),
        }
    }

    /// Wraps each of `lines` with a hanging indent. A compact renderer tries two columns first.
    pub(crate) fn render_lines(self, lines: &[Text]) -> Vec<StyledLine> {
        if self.is_compact
            && let Some(two_columns) = self.render_lines_in_two_columns(lines)
        {
            return two_columns;
        }
        lines
            .iter()
            .flat_map(|line| {
                self.wrap_with_indent(Span::default(), INDENT, self.render_spans(line))
            })
            .collect()
    }

    fn render_lines_in_two_columns(self, lines: &[Text]) -> Option<Vec<StyledLine>> {
        if lines.len() < 2 {
            return None;
        }
        let (left, right) = lines.split_at(lines.len().div_ceil(2));
        let total_width = self.measure_max_width(left) + COLUMN_GAP + self.measure_max_width(right);
        let mut spans = lines.iter().flat_map(Text::spans);
        if total_width > self.width || spans.any(|span| span.text.contains('\n')) {
            return None;
        }
        let columns = [left, right].map(|column| self.render_unwrapped_lines(column));
        join_columns(columns.into(), COLUMN_GAP, self.width)
    }

    fn render_legend(self, entries: &[&GlossaryEntry]) -> Vec<StyledLine> {
        let rendered_entries = entries.iter().copied().map(render_legend_entry);
        if self.is_compact {
            self.wrap_spans(rendered_entries.flatten().collect())
        } else {
            rendered_entries
                .flat_map(|spans| self.wrap_spans(spans))
                .collect()
        }
    }
}

fn render_legend_entry(entry: &GlossaryEntry) -> Vec<Span<'static>> {
    vec![
        Span::styled(entry.symbol.clone().unwrap_or_default(), Theme::BOLD),
        Span::raw(format!("{NO_BREAK_SPACE}{}  ", entry.legend_text)),
    ]
}

/// A heading stays attached to the block after it, and a list to the block before it.
fn allows_blank_line_between(previous: &Block, next: &Block) -> bool {
    !matches!(previous, Block::Heading(_)) && !matches!(next, Block::Lines(_))
}

fn starts_section(block: &Block) -> bool {
    match block {
        Block::Paragraph(text) => text
            .spans()
            .first()
            .is_some_and(|span| span.role == TextRole::Strong),
        Block::Legend(_) => true,
        _ => false,
    }
}

/// Returns a lower bound on the non-compact height of `document`, without rendering it.
fn estimate_min_height(document: &Document) -> usize {
    let heights = document.blocks().iter().map(|block| match block {
        Block::Lines(lines) => lines.len(),
        Block::Figures(figures) if let [Figure::Table(table)] = &figures[..] => table.rows.len(),
        _ => 0,
    });
    heights.sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::terminal::lines::to_strings;

    fn render_to_strings(document: &Document, height: usize) -> Vec<String> {
        let renderer = TerminalRenderer::new(20, Theme::COLOUR_UNICODE);
        to_strings(&renderer.render_compacted_to_height(document, height))
    }

    #[test]
    fn the_blank_line_before_a_section_is_dropped_last() {
        let document = Document::from("a")
            .with_paragraph("b")
            .with_paragraph(Text::strong("c"));
        assert_eq!(render_to_strings(&document, 5), ["a", "", "b", "", "c"]);
        assert_eq!(render_to_strings(&document, 4), ["a", "b", "", "c"]);
        assert_eq!(render_to_strings(&document, 1), ["a", "b", "c"]);
    }

    #[test]
    fn short_lines_use_two_columns_only_to_save_height() {
        let document = Document::new().with_lines(["a", "b", "c"].map(Text::from));
        assert_eq!(render_to_strings(&document, 3), ["  a", "  b", "  c"]);
        assert_eq!(render_to_strings(&document, 2), ["  a    c", "  b"]);
    }
}
