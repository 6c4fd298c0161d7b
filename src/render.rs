//! Renders a document as plain text, as styled terminal lines, or as HTML.

mod ascii;
mod html;
mod math;
mod plain;
mod svg;
mod terminal;

pub use self::ascii::{to_ascii_char, transliterate_to_ascii};
pub use self::html::{render_html, render_html_page, render_inline_html};
pub use self::plain::render_plain_text;
pub use self::terminal::{
    HighlightSet, StyledLine, TerminalRenderer, Theme, has_highlight, render_ansi,
};
