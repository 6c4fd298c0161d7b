//! Decides whether Enter submits an answer or continues it on another line.

use crate::answer::AnswerFormat;
use crate::notation::normalize_symbols;

/// A line that ends in one of these is incomplete, and the character belongs to the answer.
const CONTINUATION_CHARACTERS: [char; 7] = [';', '+', '-', '*', '×', '/', '='];

pub fn allows_multiple_lines(format: &AnswerFormat) -> bool {
    matches!(format, AnswerFormat::Number { .. })
}

/// Returns the text to keep from `line` if another line must follow it. A final backslash only
/// requests that line, so it is removed.
pub fn parse_continued_line(line: &str) -> Option<&str> {
    let line = line.trim_end();
    if line.ends_with('\\') {
        return Some(line.trim_end_matches('\\').trim_end());
    }
    normalize_symbols(line)
        .ends_with(CONTINUATION_CHARACTERS)
        .then_some(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_final_operator_or_separator_continues_the_line() {
        for line in ["1 +", "1 −", "2 ÷", "EU =", "p = 0.4;"] {
            assert_eq!(parse_continued_line(line), Some(line));
        }
    }

    #[test]
    fn a_final_backslash_is_removed() {
        assert_eq!(parse_continued_line("p = 0.4 \\ "), Some("p = 0.4"));
    }

    #[test]
    fn a_complete_expression_is_not_continued() {
        for line in ["", "-2", "40%", "3!", "(1 + 2)", "0.33..."] {
            assert_eq!(parse_continued_line(line), None, "{line}");
        }
    }
}
