//! Terminal styles. They use the terminal's palette, so light and dark backgrounds both work.

use ratatui::style::{Color, Style};

use crate::document::{TextRole, VerdictStyle};
use crate::render::ascii::transliterate_to_ascii;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub has_colour: bool,
    /// Whether the tutor's symbols are transliterated to ASCII.
    pub is_ascii_only: bool,
}

impl Theme {
    pub const COLOUR_UNICODE: Self = Self {
        has_colour: true,
        is_ascii_only: false,
    };
    pub const DIM: Style = Style::new().dim();
    pub const BOLD: Style = Style::new().bold();

    /// Transliterates `text` if `is_ascii_only` is set. Call it before measuring a width.
    pub fn transliterate_if_ascii_only(self, text: &str) -> String {
        if self.is_ascii_only {
            transliterate_to_ascii(text).into()
        } else {
            text.into()
        }
    }

    fn foreground_style(self, colour: Color) -> Style {
        if self.has_colour {
            Style::new().fg(colour)
        } else {
            Style::new()
        }
    }

    pub fn accent_style(self) -> Style {
        self.foreground_style(Color::Magenta).bold()
    }

    /// Returns the style of a solution step's highlights, and of a menu's selected item.
    pub fn highlight_style(self) -> Style {
        self.foreground_style(Color::Cyan).reversed()
    }

    pub(super) fn role_style(self, role: TextRole) -> Style {
        match role {
            TextRole::Prose
            | TextRole::Verbatim
            | TextRole::NonBreaking
            | TextRole::RoundedNumber => Style::new(),
            TextRole::Strong => Self::BOLD,
            TextRole::Identifier => self.foreground_style(Color::Cyan),
        }
    }

    pub fn verdict_style(self, style: VerdictStyle) -> Style {
        let colour = match style {
            VerdictStyle::Correct => Color::Green,
            VerdictStyle::Incorrect => Color::Red,
            VerdictStyle::Notice => Color::Yellow,
        };
        self.foreground_style(colour).bold()
    }
}
