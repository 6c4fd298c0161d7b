//! Formats the lines of a SARL code listing.

use crate::exercise::prelude::*;

const INDENT: &str = "  ";

/// Formats code that `HighlightId::from_key(highlight_index)` highlights.
pub(super) fn format_highlightable_code(code: String, highlight_index: usize) -> Text {
    Text::verbatim(code).with_highlight_id(HighlightId::from_key(highlight_index))
}

/// Formats `header { … }`, with each line of `body` indented by one level.
pub(super) fn format_code_block(header: &str, body: impl IntoIterator<Item = Text>) -> Vec<Text> {
    let mut lines = vec![Text::verbatim(format!("{header} {{"))];
    lines.extend(body.into_iter().map(|line| Text::from(INDENT) + line));
    lines.push(Text::verbatim("}"));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_blocks_are_indented_by_their_depth() {
        let inner = format_code_block("on Initialize", [Text::verbatim("scan")]);
        let lines = format_code_block("agent Robot", inner);
        assert_eq!(
            lines.iter().join("\n"),
            "agent Robot {\n  on Initialize {\n    scan\n  }\n}"
        );
    }
}
