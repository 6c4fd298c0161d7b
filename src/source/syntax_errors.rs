//! Turns the TOML parser's errors into diagnostics for someone who is new to TOML.

use std::ops::Range;

use itertools::Itertools;
use toml::de::DeTable;

use super::{Diagnostic, MAX_DIAGNOSTICS};

const MAX_PARSER_PASSES: usize = 4;

/// Returns the first syntax error on each line of `source_text`. The parser can fail to recover
/// from an error, so it runs again with the invalid lines blanked out.
pub(super) fn collect_syntax_errors(source_text: &str) -> Vec<Diagnostic> {
    let mut text = source_text.to_owned();
    let mut diagnostics = Vec::new();
    for _ in 0..MAX_PARSER_PASSES {
        let (_, errors) = DeTable::parse_recoverable(&text);
        let sorted_errors = errors
            .iter()
            .map(|error| (error.span().unwrap_or_default(), error.message()))
            .sorted_by_key(|(span, _)| span.start);
        let mut previous_line_end = None;
        let mut can_parse_again = true;
        for (span, parser_message) in sorted_errors {
            let is_line_reported = previous_line_end.is_some_and(|end| span.start <= end);
            if is_line_reported || diagnostics.len() > MAX_DIAGNOSTICS {
                continue;
            }
            let offset = text.floor_char_boundary(span.start);
            let line_span = find_line_span(&text, offset);
            let line = &text[line_span.clone()];
            let error = SyntaxError::classify(line, offset - line_span.start, parser_message);
            diagnostics.push(error.to_diagnostic(span));
            // Blanking out part of an entry would cause false errors on other lines.
            can_parse_again &= is_complete_key_value_line(line);
            previous_line_end = Some(line_span.end);
            text.replace_range(line_span.clone(), &" ".repeat(line_span.len()));
        }
        if previous_line_end.is_none() || !can_parse_again {
            break;
        }
    }
    diagnostics
}

fn find_line_span(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |index| index + 1);
    let end = text[offset..]
        .find('\n')
        .map_or(text.len(), |length| offset + length);
    start..end
}

fn is_complete_key_value_line(line: &str) -> bool {
    line.contains('=') && line.matches(['[', '{']).count() == line.matches([']', '}']).count()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SyntaxError<'a> {
    DuplicateKey,
    BareCarriageReturn,
    CurlyQuotes,
    NonAsciiSpace,
    ColonAfterKey(&'a str),
    DecimalComma,
    UnquotedKey(&'a str),
    UnquotedFraction,
    UnicodeMinus,
    InvalidEscape,
    UnquotedString,
    /// Holds the parser's own message.
    Other(&'a str),
}

impl<'a> SyntaxError<'a> {
    /// Finds the likeliest cause of an error at the byte `column` of `line`.
    fn classify(line: &'a str, column: usize, parser_message: &'a str) -> Self {
        let without_strings = line.split('"').step_by(2).join("\"");
        let unquoted = without_strings.split('#').next().unwrap_or_default();
        let (key, after_key) = find_key_at_column(line, column).unwrap_or_default();
        let is_bare_key_character = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        if parser_message.contains("duplicate") {
            Self::DuplicateKey
        } else if parser_message.contains("carriage return") {
            Self::BareCarriageReturn
        } else if unquoted.contains(['“', '”', '‘', '’', '„']) {
            Self::CurlyQuotes
        } else if unquoted.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
            Self::NonAsciiSpace
        } else if !key.is_empty() && after_key.starts_with(':') && !key.contains(' ') {
            Self::ColonAfterKey(key)
        } else if has_separator_between_digits(unquoted, ',') && !unquoted.contains('[') {
            Self::DecimalComma
        } else if !key.contains(['"', '\'']) && !key.chars().all(is_bare_key_character) {
            Self::UnquotedKey(key)
        } else if has_separator_between_digits(unquoted, '/') || unquoted.contains('%') {
            Self::UnquotedFraction
        } else if unquoted.contains('−') {
            Self::UnicodeMinus
        } else if parser_message.contains("escape") {
            Self::InvalidEscape
        } else if parser_message.contains("must be quoted") {
            Self::UnquotedString
        } else {
            Self::Other(parser_message)
        }
    }

    fn to_diagnostic(self, span: Range<usize>) -> Diagnostic {
        let (message, fix): (&str, &str) = match self {
            Self::DuplicateKey => ("this key is given twice", "keep one of the two"),
            Self::BareCarriageReturn => (
                "lines here end in a carriage return alone",
                "save the file with LF or CRLF line endings",
            ),
            Self::CurlyQuotes => (
                "curly quotes do not count as quotes",
                "use straight ones: \"like this\"",
            ),
            Self::NonAsciiSpace => (
                "this line has a special space, such as a non-breaking one",
                "type its spaces again",
            ),
            Self::ColonAfterKey(key) => (
                "a colon cannot stand for =",
                &format!("write {key} = and then its value"),
            ),
            Self::DecimalComma => (
                "a decimal comma needs quotes",
                "write it like 0.4 or \"0,4\"",
            ),
            Self::UnquotedKey(key) => (
                "a key with spaces, accents or symbols needs quotes",
                &format!("write \"{key}\""),
            ),
            Self::UnquotedFraction => (
                "a fraction or a percentage needs quotes",
                "write it like \"2/5\" or \"40%\"",
            ),
            Self::UnicodeMinus => (
                "this minus sign needs quotes",
                "use a plain hyphen, as in -3",
            ),
            Self::InvalidEscape => (
                "in double quotes, \\ starts an escape",
                "use single quotes, as in '\\alpha_0'",
            ),
            Self::UnquotedString => (
                "a name or a sum needs quotes",
                "write it like \"e1\" or \"1 - p\"",
            ),
            Self::Other(parser_message) => (
                &format!("this is not TOML: {parser_message}"),
                "write key = value, with names and sums in \"quotes\"",
            ),
        };
        Diagnostic::new(span, message, fix)
    }
}

/// Returns the key that contains `column`, and the rest of `line` from the `=` or `:` after it.
fn find_key_at_column(line: &str, column: usize) -> Option<(&str, &str)> {
    let before_error = &line[..column];
    // In an inline table, the key begins after the last brace or comma.
    let key_start = match before_error.rfind(['{', ',']) {
        Some(index) if before_error.contains('{') => index + 1,
        _ => 0,
    };
    let key_end = key_start + line[key_start..].find(['=', ':'])?;
    (key_end >= column).then(|| (line[key_start..key_end].trim(), &line[key_end..]))
}

fn has_separator_between_digits(text: &str, separator: char) -> bool {
    text.chars().tuple_windows().any(|(left, middle, right)| {
        left.is_ascii_digit() && middle == separator && right.is_ascii_digit()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn collect_messages(text: &str) -> Vec<String> {
        let diagnostics = collect_syntax_errors(text);
        diagnostics.into_iter().map(|item| item.message).collect()
    }

    #[test]
    fn each_invalid_line_gets_one_diagnostic() {
        assert_eq!(
            collect_messages("p = 2/5\nq = 1\nstart = e0\n"),
            [
                "a fraction or a percentage needs quotes",
                "a name or a sum needs quotes"
            ]
        );
    }

    #[test]
    fn a_key_in_an_inline_table_begins_after_the_last_comma() {
        let key = find_key_at_column("t = { a = 1, e0 a0 = 2 }", 16);
        assert_eq!(key, Some(("e0 a0", "= 2 }")));
    }

    #[test]
    fn a_fraction_in_a_string_or_a_comment_is_not_the_cause() {
        let error = SyntaxError::classify("p = \"2/5\" x # 1/2", 10, "unexpected key");
        assert_eq!(error, SyntaxError::Other("unexpected key"));
    }
}
