//! Splits normalised text into the lines of a piece of working, and each line into its segments.

use crate::answer::annotations::is_quantity_label;
use crate::answer::input::{strip_final_punctuation, strip_leading_word};
use crate::notation::{ParseOptions, parse_expression};

/// Words that introduce a consequence.
const CONNECTIVES: &[&str] = &[
    "and so",
    "so",
    "therefore",
    "thus",
    "hence",
    "then",
    "giving",
    "which gives",
    "finally",
    "∴",
    "=>",
    "->",
    "→",
];
/// These separate two equations, but can also introduce a remark on the answer before them.
const WEAK_SEPARATORS: [&str; 3] = [", and ", ", ", " and "];
const OPERATOR_CHARACTERS: [char; 7] = ['+', '-', '*', '×', '/', '^', '='];

pub(super) struct LineText {
    pub text: String,
    /// The number of the typed line that it starts on, from 1. A connective does not start one.
    pub number: usize,
    /// Only a comma or "and" separates it from the line before.
    pub is_weakly_separated: bool,
}

/// Splits `text` at semicolons and connectives. A line that starts with `=` or `+`, or that
/// follows one that ends in an operator, continues the line before it.
pub(super) fn split_lines(text: &str) -> Vec<LineText> {
    let mut lines: Vec<LineText> = Vec::new();
    let mut rest = text;
    let mut is_weakly_separated = false;
    let mut number = 1;
    let has_several_lines = text.contains(';');
    while !rest.is_empty() {
        rest = strip_line_prefix(rest.trim_start());
        let (length, separator) =
            find_separator(rest, has_several_lines).unwrap_or((rest.len(), ""));
        let line = strip_final_punctuation(rest[..length].trim());
        match lines.last_mut() {
            _ if line.is_empty() => {}
            Some(last)
                if line.starts_with(['=', '≈', '+'])
                    || last.text.ends_with(OPERATOR_CHARACTERS) =>
            {
                last.text = format!("{} {line}", last.text);
            }
            _ => lines.push(LineText {
                text: line.into(),
                number,
                is_weakly_separated,
            }),
        }
        is_weakly_separated = WEAK_SEPARATORS.contains(&separator);
        let (consumed, remaining) = rest.split_at(length + separator.len());
        number += consumed.matches(';').count();
        rest = remaining;
    }
    lines
}

/// Removes a leading connective, or a list marker such as "2)".
fn strip_line_prefix(line: &str) -> &str {
    if let Some(rest) = strip_connective(line) {
        return rest.trim_start_matches([',', ' ']);
    }
    let after_marker = line
        .strip_prefix(|character: char| character.is_ascii_digit())
        .and_then(|rest| rest.strip_prefix(") "));
    after_marker.unwrap_or(line)
}

fn strip_connective(text: &str) -> Option<&str> {
    CONNECTIVES.iter().find_map(|connective| {
        let (start, rest) = text.split_at_checked(connective.len())?;
        let is_whole_word =
            !connective.ends_with(char::is_alphabetic) || rest.starts_with([' ', ',']);
        (start.eq_ignore_ascii_case(connective) && is_whole_word).then_some(rest)
    })
}

/// Returns the offset and the text of the first separator outside brackets. A connective belongs
/// to the next line.
/// On its own, a line that has no `=` is a sentence, which a connective does not split.
fn find_separator(text: &str, has_several_lines: bool) -> Option<(usize, &str)> {
    let mut depth = 0usize;
    let mut has_equation = false;
    let last_equals_offset = text.rfind('=').unwrap_or(0);
    for (offset, character) in text.char_indices() {
        let rest = &text[offset..];
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            ';' => return Some((offset, ";")),
            ',' | ' '
                if (has_equation || has_several_lines)
                    && strip_connective(rest[1..].trim_start()).is_some() =>
            {
                return Some((offset, &rest[..1]));
            }
            _ if !has_equation => has_equation = character == '=' && !rest.starts_with("=>"),
            '.' if rest.starts_with(". ") && rest[2..].starts_with(char::is_alphabetic) => {
                return Some((offset, ". "));
            }
            _ if offset < last_equals_offset => {
                let mut separators = WEAK_SEPARATORS.into_iter();
                if let Some(separator) = separators.find(|separator| rest.starts_with(separator)) {
                    return Some((offset, separator));
                }
            }
            _ => {}
        }
    }
    None
}

/// Splits `line` at each `=`, and at a colon that ends a label.
pub(super) fn split_segments(line: &str) -> Vec<String> {
    // Only a line break inside brackets is left in a line.
    let line = line
        .replace(';', " ")
        .replace(" is ", " = ")
        .replace(" equals ", " = ")
        .replace("==", "=");
    let line = match line.split_once(':') {
        Some((label, rest)) if is_label(label) => format!("{label}={rest}"),
        _ => line,
    };
    let segments = line.split(['=', '≈']);
    segments.map(|segment| segment.trim().into()).collect()
}

/// Returns whether `text` names a quantity, as `EU(Ag1)`, `run 2` and `1 - P(fail)` do.
pub(super) fn is_label(text: &str) -> bool {
    let without_ordinal = ["run", "step", "agent", "path", "line", "branch", "case"]
        .into_iter()
        .find_map(|noun| strip_leading_word(text, noun))
        .filter(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
    is_quantity_label(text) || without_ordinal.is_some() || is_formula(text)
}

/// Returns whether `text` is arithmetic on at least one name that is clearly one, as `P(fail)` and
/// `|Ac|` are.
fn is_formula(text: &str) -> bool {
    let mut arithmetic = String::new();
    let mut has_arguments = text.contains('|');
    let text = text.replace('|', "");
    let mut rest = text.as_str();
    while let Some(start) = rest.find(char::is_alphabetic) {
        arithmetic.extend([&rest[..start], " 1 "]);
        rest = rest[start..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        if let Some((_, after_arguments)) = rest.strip_prefix('(').and_then(|r| r.split_once(')')) {
            has_arguments = true;
            rest = after_arguments;
        }
    }
    has_arguments && parse_expression(&(arithmetic + rest), ParseOptions::default()).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_lines(text: &str) -> Vec<String> {
        let lines = split_lines(text).into_iter();
        lines.map(|line| line.text).collect()
    }

    #[test]
    fn semicolons_and_connectives_separate_lines() {
        assert_eq!(
            list_lines("P(a; b) = 1/5; 15p + 3 = 4, so p = 1/15. Then q = 2"),
            ["P(a; b) = 1/5", "15p + 3 = 4", "p = 1/15", "q = 2"]
        );
    }

    #[test]
    fn a_line_can_continue_the_one_before() {
        assert_eq!(list_lines("EU = 1 +;2;+ 3;= 6"), ["EU = 1 + 2 + 3 = 6"]);
    }

    #[test]
    fn a_formula_of_names_is_a_label_but_a_sentence_is_not() {
        assert!(is_label("1 - P(fail)"));
        assert!(is_label("|Ac|^4"));
        assert!(!is_label("4.4 because EU(Ag2)"));
    }
}
