//! Converts inline text to styled spans, and wraps spans to the terminal's width.

use std::iter::once;
use std::ops::Range;

use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::{StyledLine, TerminalRenderer};
use crate::document::{Text, TextRole, TextSpan};
use crate::render::ascii::transliterate_to_ascii;

/// Replaces a space at which a line must not be wrapped. The output has an ordinary space.
pub(super) const NO_BREAK_SPACE: &str = "\u{A0}";

impl TerminalRenderer<'_> {
    pub fn render_spans(self, text: &Text) -> Vec<Span<'static>> {
        let spans = text.spans().iter();
        spans.map(|span| self.render_span(span)).collect()
    }

    fn render_span(self, span: &TextSpan) -> Span<'static> {
        let is_unbreakable = matches!(span.role, TextRole::Identifier | TextRole::NonBreaking)
            && span.text.len() < self.width / 2;
        let content = if is_unbreakable && span.text.contains(' ') {
            span.text.replace(' ', NO_BREAK_SPACE)
        } else {
            span.text.clone()
        };
        let role_style = self.theme.role_style(span.role);
        let style = self.resolve_highlight_style(span.highlight_id, role_style);
        Span::styled(content, style)
    }

    /// Renders `text` as one line, even if it exceeds `width`.
    pub fn render_unwrapped_line(self, text: &Text) -> StyledLine {
        self.transliterate_spans(self.render_spans(text))
            .into_iter()
            .map(replace_no_break_spaces)
            .collect()
    }

    pub(super) fn render_unwrapped_lines<'t>(
        self,
        texts: impl IntoIterator<Item = &'t Text>,
    ) -> Vec<StyledLine> {
        let texts = texts.into_iter();
        texts.map(|text| self.render_unwrapped_line(text)).collect()
    }

    /// Returns the greatest width that [`Self::render_unwrapped_line`] gives for any of `texts`.
    pub(super) fn measure_max_width<'t>(self, texts: impl IntoIterator<Item = &'t Text>) -> usize {
        let widths = texts.into_iter().map(|text| {
            let spans = text.spans().iter();
            spans.map(|span| self.measure_span_width(span)).sum()
        });
        widths.max().unwrap_or(0)
    }

    fn measure_span_width(self, span: &TextSpan) -> usize {
        if self.theme.is_ascii_only {
            transliterate_to_ascii(&span.text).width()
        } else {
            span.text.width()
        }
    }

    fn transliterate_spans(self, mut spans: Vec<Span<'static>>) -> Vec<Span<'static>> {
        if self.theme.is_ascii_only {
            for span in &mut spans {
                span.content = self.theme.transliterate_if_ascii_only(&span.content).into();
            }
        }
        spans
    }

    pub(super) fn wrap_text(self, text: &Text) -> Vec<StyledLine> {
        self.wrap_spans(self.render_spans(text))
    }

    pub fn wrap_spans(self, spans: Vec<Span<'static>>) -> Vec<StyledLine> {
        self.wrap_with_indent(Span::default(), 0, spans)
    }

    /// Wraps `spans`. The first line starts with `prefix`, and later lines with `indent` spaces.
    pub fn wrap_with_indent(
        self,
        prefix: Span<'static>,
        indent: usize,
        spans: Vec<Span<'static>>,
    ) -> Vec<StyledLine> {
        let spans = self.transliterate_spans(spans);
        let content: String = spans.iter().map(|span| &*span.content).collect();
        let width = self.with_width_reduced_by(indent.max(prefix.width())).width;
        let options =
            textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
        let wrapped_lines = textwrap::wrap(&content, options);
        if wrapped_lines == [content.as_str()] {
            let spans = spans.into_iter().map(replace_no_break_spaces);
            return vec![once(prefix).chain(spans).collect()];
        }

        let mut lines = Vec::with_capacity(wrapped_lines.len());
        let mut prefix = Some(prefix);
        let mut end = 0;
        for wrapped_line in wrapped_lines {
            // `textwrap` drops the whitespace between lines, so search for where this one starts.
            let start = end + content[end..].find(&*wrapped_line).unwrap_or(0);
            end = start + wrapped_line.len();
            let line_prefix = prefix.take().unwrap_or_else(|| " ".repeat(indent).into());
            let mut line = StyledLine::from(line_prefix);
            line.extend(slice_spans(&spans, start..end));
            lines.push(line);
        }
        lines
    }
}

/// Returns the parts of `spans` that are within `byte_range` of their concatenated content.
fn slice_spans(spans: &[Span], byte_range: Range<usize>) -> Vec<Span<'static>> {
    let mut slices = Vec::new();
    let mut offset = 0;
    for span in spans {
        let start = byte_range.start.saturating_sub(offset);
        let end = byte_range.end.saturating_sub(offset);
        if let Some(content) = span.content.get(start..end.min(span.content.len()))
            && !content.is_empty()
        {
            let slice = Span::styled(content.to_owned(), span.style);
            slices.push(replace_no_break_spaces(slice));
        }
        offset += span.content.len();
    }
    slices
}

fn replace_no_break_spaces(mut span: Span<'static>) -> Span<'static> {
    if !span.content.is_ascii() {
        span.content = span.content.replace(NO_BREAK_SPACE, " ").into();
    }
    span
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::text;
    use crate::render::terminal::Theme;
    use crate::render::terminal::lines::to_strings;

    fn wrap_to_width(width: usize, text: impl Into<Text>) -> Vec<StyledLine> {
        TerminalRenderer::new(width, Theme::COLOUR_UNICODE).wrap_text(&text.into())
    }

    #[test]
    fn lines_break_at_spaces_and_newlines() {
        let lines = wrap_to_width(7, "one two three\nsix");
        assert_eq!(to_strings(&lines), ["one two", "three", "six"]);
    }

    #[test]
    fn a_short_identifier_is_not_split() {
        let text = text!("The first run is {}", Text::identifier("e0 a0 e1"));
        let lines = wrap_to_width(20, text);
        assert_eq!(to_strings(&lines), ["The first run is", "e0 a0 e1"]);
    }

    #[test]
    fn a_long_identifier_is_split_at_spaces() {
        let lines = wrap_to_width(5, Text::identifier("e0 a0 e1"));
        assert_eq!(to_strings(&lines), ["e0 a0", "e1"]);
    }

    #[test]
    fn width_is_measured_in_cells() {
        let lines = wrap_to_width(6, "状態 状態");
        assert_eq!(to_strings(&lines), ["状態", "状態"]);
    }

    #[test]
    fn a_split_span_keeps_its_style() {
        let lines = wrap_to_width(8, text!("one {}", Text::strong("two three")));
        assert_eq!(lines[0].spans[2], Span::styled("two", Theme::BOLD));
        assert_eq!(lines[1].spans[1], Span::styled("three", Theme::BOLD));
    }

    #[test]
    fn later_lines_are_indented_in_place_of_the_prefix() {
        let renderer = TerminalRenderer::new(9, Theme::COLOUR_UNICODE);
        let lines = renderer.wrap_with_indent("> ".into(), 2, vec!["one two three".into()]);
        assert_eq!(to_strings(&lines), ["> one two", "  three"]);
    }

    #[test]
    fn transliteration_precedes_wrapping() {
        let theme = Theme {
            has_colour: false,
            is_ascii_only: true,
        };
        let lines = TerminalRenderer::new(5, theme).wrap_text(&"τ Ψ".into());
        assert_eq!(to_strings(&lines), ["tau", "Psi"]);
    }
}
