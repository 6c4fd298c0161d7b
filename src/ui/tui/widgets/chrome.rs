//! The elements that every screen shares: header, footer, margins and separators.

use ratatui::Frame;
use ratatui::layout::{Rect, Size};
use ratatui::text::Span;

use crate::document::VerdictStyle;
use crate::render::{StyledLine, Theme, to_ascii_char};
use crate::tutor::Mark;
use crate::ui::tui::keymap::FooterHint;

/// Prose is hard to read in longer lines than this.
pub const MAX_TEXT_WIDTH: u16 = 100;
pub const MIN_TERMINAL_SIZE: Size = Size::new(40, 12);

pub fn is_below_minimum_size(size: Size) -> bool {
    size.width < MIN_TERMINAL_SIZE.width || size.height < MIN_TERMINAL_SIZE.height
}

/// The size that is available to a screen, from the top left corner, and the theme to draw with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DrawContext {
    pub size: Size,
    pub theme: Theme,
}

impl DrawContext {
    /// Returns the area between the header and the footer, less one column at each side.
    pub fn body_area(self) -> Rect {
        Rect::new(
            1,
            1,
            self.size.width.saturating_sub(2),
            self.size.height.saturating_sub(2),
        )
    }

    /// Returns the body area, narrowed to at most [`MAX_TEXT_WIDTH`].
    pub fn width_limited_body_area(self) -> Rect {
        Rect {
            width: self.body_area().width.min(MAX_TEXT_WIDTH),
            ..self.body_area()
        }
    }

    /// Returns the text area without its first `line_count` lines.
    pub fn text_area_below(self, line_count: u16) -> Rect {
        let area = self.width_limited_body_area();
        Rect {
            y: area.y + line_count,
            height: area.height.saturating_sub(line_count),
            ..area
        }
    }
}

/// Each of `tabs` is a label, and whether that tab is selected.
pub fn render_tab_labels(
    tabs: impl Iterator<Item = (&'static str, bool)>,
    theme: Theme,
) -> impl Iterator<Item = Span<'static>> {
    tabs.map(move |(label, is_selected)| {
        if is_selected {
            Span::styled(format!("[{label}]"), theme.highlight_style())
        } else {
            format!(" {label} ").into()
        }
    })
}

pub fn render_mark_symbol(mark: Mark, theme: Theme) -> Span<'static> {
    let (symbol, style) = match mark {
        Mark::Correct => ("✓", VerdictStyle::Correct),
        Mark::Incorrect => ("✗", VerdictStyle::Incorrect),
        Mark::Skipped => ("–", VerdictStyle::Notice),
        Mark::Typo => ("~", VerdictStyle::Notice),
        Mark::SelfAssessedCorrect => ("=", VerdictStyle::Notice),
        Mark::SelfAssessedIncorrect => ("≠", VerdictStyle::Notice),
    };
    Span::styled(symbol, theme.verdict_style(style))
}

/// Draws as many of `lines` as fit, from the top of `area`.
pub fn draw_lines(frame: &mut Frame, area: Rect, lines: impl IntoIterator<Item = StyledLine>) {
    for (line_area, line) in area.rows().zip(lines) {
        frame.render_widget(line, line_area);
    }
}

/// Replaces each cell that has a one-character ASCII equivalent. Symbols with longer equivalents
/// must be transliterated before layout.
pub fn convert_frame_to_ascii(frame: &mut Frame) {
    for cell in &mut frame.buffer_mut().content {
        if let Some(character) = cell.symbol().chars().next()
            && !character.is_ascii()
            && let Some(replacement) = to_ascii_char(character)
        {
            cell.set_char(replacement);
        }
    }
}

/// `right` is drawn over `left` if they cannot both fit.
pub fn draw_header(frame: &mut Frame, left: StyledLine, right: StyledLine) {
    let area = Rect::new(1, 0, frame.area().width.saturating_sub(2), 1);
    let width = area.width.saturating_sub(right.width() as u16 + 1);
    frame.render_widget(left, Rect { width, ..area });
    frame.render_widget(right.right_aligned(), area);
}

/// If `hints` do not fit, some are dropped from the middle, because the first and the last two
/// matter most.
pub fn draw_footer(frame: &mut Frame, context: DrawContext, mut hints: Vec<FooterHint>) {
    let body = context.body_area();
    // The two spaces after the last hint may be clipped.
    let max_width = usize::from(body.width) + 2;
    let mut line = render_footer_hints(&hints, context.theme);
    while hints.len() > 3 && line.width() > max_width {
        hints.remove(hints.len() - 3);
        line = render_footer_hints(&hints, context.theme);
    }
    let area = Rect {
        y: body.bottom(),
        height: 1,
        ..body
    };
    frame.render_widget(line, area);
}

fn render_footer_hints(hints: &[FooterHint], theme: Theme) -> StyledLine {
    hints
        .iter()
        .flat_map(|&FooterHint { key, action }| {
            let key = Span::styled(theme.transliterate_if_ascii_only(key), theme.accent_style());
            [key, format!(" {action}  ").into()]
        })
        .collect()
}

/// Renders a horizontal rule with the captions `left` and `right`, either of which may be empty.
pub fn render_separator(width: u16, theme: Theme, left: &str, right: &str) -> StyledLine {
    let left = Span::styled(pad_caption(left), Theme::BOLD);
    let right = Span::styled(pad_caption(right), theme.accent_style());
    let render_rule = |width: usize| Span::styled("─".repeat(width), Theme::DIM);
    let gap_width = usize::from(width).saturating_sub(left.width() + right.width() + 2);
    let spans = [
        render_rule(1),
        left,
        render_rule(gap_width),
        right,
        render_rule(1),
    ];
    spans.into_iter().collect()
}

fn pad_caption(caption: &str) -> String {
    if caption.is_empty() {
        String::new()
    } else {
        format!(" {caption} ")
    }
}
