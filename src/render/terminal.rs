//! Renders a document as styled lines for a terminal.

mod ansi;
mod charts;
mod diagrams;
mod figures;
mod inline;
mod layout;
mod lines;
mod tables;
mod theme;
mod trees;

use ratatui::style::{Modifier, Style};
use rustc_hash::FxHashSet;

pub use self::ansi::render_ansi;
pub use self::lines::StyledLine;
pub use self::theme::Theme;
use crate::document::HighlightId;

pub type HighlightSet = FxHashSet<HighlightId>;

#[derive(Clone, Copy)]
pub struct TerminalRenderer<'a> {
    pub width: usize,
    pub theme: Theme,
    pub highlights: Option<&'a HighlightSet>,
    /// Whether to save height, by omitting blank lines and by using two columns.
    pub is_compact: bool,
}

impl TerminalRenderer<'_> {
    pub fn new(width: usize, theme: Theme) -> Self {
        Self {
            width: width.max(1),
            theme,
            highlights: None,
            is_compact: false,
        }
    }

    pub fn with_width_reduced_by(self, cell_count: usize) -> Self {
        Self {
            width: self.width.saturating_sub(cell_count).max(1),
            ..self
        }
    }

    fn into_compact(self) -> Self {
        Self {
            is_compact: true,
            ..self
        }
    }

    fn into_spacious(self) -> Self {
        Self {
            is_compact: false,
            ..self
        }
    }

    fn resolve_highlight_style(self, id: Option<HighlightId>, default_style: Style) -> Style {
        match (self.highlights, id) {
            (Some(highlights), Some(id)) if highlights.contains(&id) => {
                self.theme.highlight_style()
            }
            _ => default_style,
        }
    }
}

/// Returns whether `line` has a span that was in the `highlights` of its renderer.
pub fn has_highlight(line: &StyledLine) -> bool {
    line.iter()
        .any(|span| span.style.add_modifier.contains(Modifier::REVERSED))
}
