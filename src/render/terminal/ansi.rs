//! Converts styled lines to ANSI escape sequences, for printing outside the full-screen interface.

use crossterm::style::ContentStyle;
use itertools::Itertools;
use ratatui::backend::IntoCrossterm;
use ratatui::text::Span;

use super::StyledLine;

pub fn render_ansi(lines: Vec<StyledLine>) -> String {
    lines
        .iter()
        .map(|line| line.iter().map(render_span).join(""))
        .join("\n")
}

fn render_span(span: &Span) -> String {
    let style: ContentStyle = span.style.into_crossterm();
    style.apply(&*span.content).to_string()
}
