//! Parses lists of names and lists of integers.

use super::AnswerParseError;
use super::input::{can_be_label, strip_labels, strip_leading_word};
use crate::notation::{NameMatch, NameMatcher, normalize_name};

const EMPTY_SET_WORDS: &[&str] = &[
    "",
    "∅",
    "ø",
    "φ",
    "none",
    "empty",
    "emptyset",
    "theemptyset",
    "nothing",
    "nobody",
    "noone",
];

/// Returns the names in `text`, which may have a label and may denote the empty set.
pub(super) fn scan_name_list(
    text: &str,
    matcher: &NameMatcher,
) -> Result<Vec<NameMatch>, AnswerParseError> {
    let has_name_with_equals_sign = matcher.names().iter().any(|name| name.contains('='));
    let text = if has_name_with_equals_sign {
        text.into()
    } else {
        strip_labels(text)
    };
    if denotes_empty_set(&text, matcher) {
        return if text.is_empty() {
            Err(AnswerParseError::new("nothing follows the = sign"))
        } else {
            Ok(Vec::new())
        };
    }
    let matches = matcher.parse_names(&text).or_else(|error| {
        parse_names_after_colon_label(&text, matcher)
            .or_else(|| parse_names_after_only_or_just(&text, matcher))
            .ok_or(error)
    })?;
    if matches.is_empty() {
        return Err(AnswerParseError::new(
            "there is no name in that. For none at all, type {}",
        ));
    }
    Ok(matches)
}

fn denotes_empty_set(text: &str, matcher: &NameMatcher) -> bool {
    let contents = text.trim_matches(|c| " {}[]()⟨⟩".contains(c));
    EMPTY_SET_WORDS.contains(&normalize_name(contents).as_str())
        && matcher.find_exact_match(contents).is_none()
}

/// Scans `label: names`, provided that the label is not itself a list of names.
fn parse_names_after_colon_label(text: &str, matcher: &NameMatcher) -> Option<Vec<NameMatch>> {
    let (label, list) = text.split_once(':')?;
    if !can_be_label(label) || matcher.parse_names(label).is_ok() {
        return None;
    }
    matcher.parse_names(list).ok()
}

fn parse_names_after_only_or_just(text: &str, matcher: &NameMatcher) -> Option<Vec<NameMatch>> {
    let list = strip_leading_word(text, "only").or(strip_leading_word(text, "just"))?;
    matcher.parse_names(list).ok()
}

pub(super) fn parse_name_indices(
    text: &str,
    matcher: &NameMatcher,
) -> Result<Vec<usize>, AnswerParseError> {
    let matches = scan_name_list(text, matcher)?;
    Ok(matches.iter().map(|name| name.name_index).collect())
}

/// Parses a list of integers. Exactly `expected_count` unseparated digits are one integer each.
pub(super) fn parse_integers(
    text: &str,
    expected_count: usize,
) -> Result<Vec<i64>, AnswerParseError> {
    let text = strip_labels(text).replace("->", " ").replace("=>", " ");
    let tokens: Vec<_> = text
        .split(|c| " ,;→>()[]{}⟨⟩".contains(c))
        .filter(|token| !["", "and", "then"].contains(token))
        .collect();
    match tokens[..] {
        [] => Err(AnswerParseError::new("there is no number in that")),
        _ if has_item_numbers(&text, &tokens) => Err(AnswerParseError::new(
            "give the numbers in order, without numbering them",
        )),
        [token] if expected_count > 1 && is_multi_digit(token) => {
            parse_each_digit_as_integer(token, expected_count)
        }
        _ => tokens.into_iter().map(parse_integer).collect(),
    }
}

/// Returns whether `text` is a numbered list such as `(1) 5 (2) 0`, which has `tokens`.
fn has_item_numbers(text: &str, tokens: &[&str]) -> bool {
    let (items, remainder) = tokens.as_chunks::<2>();
    let is_numbered = std::iter::zip(1.., items).all(|(number, [token, _])| {
        token.parse() == Ok(number) && text.contains(&format!("{number})"))
    });
    items.len() > 1 && remainder.is_empty() && is_numbered && !text.trim_end().ends_with(')')
}

fn is_multi_digit(token: &str) -> bool {
    token.len() > 1 && token.bytes().all(|byte| byte.is_ascii_digit())
}

fn parse_each_digit_as_integer(
    digits: &str,
    expected_count: usize,
) -> Result<Vec<i64>, AnswerParseError> {
    if digits.len() != expected_count {
        return Err(AnswerParseError::new(
            "put commas or spaces between the numbers",
        ));
    }
    Ok(digits.bytes().map(|byte| i64::from(byte - b'0')).collect())
}

fn parse_integer(token: &str) -> Result<i64, AnswerParseError> {
    token
        .parse()
        .map_err(|_| AnswerParseError::new(format!("“{token}” is not a whole number")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_takes_precedence_over_a_word_for_the_empty_set() {
        let matcher = NameMatcher::new(["full", "empty"]);
        assert_eq!(parse_name_indices("none", &matcher), Ok(vec![]));
        assert_eq!(parse_name_indices("empty", &matcher), Ok(vec![1]));
    }

    #[test]
    fn unseparated_digits_are_split_only_if_their_count_is_expected() {
        assert_eq!(parse_integers("120", 3), Ok(vec![1, 2, 0]));
        assert_eq!(parse_integers("120", 1), Ok(vec![120]));
        assert_eq!(parse_integers("120", 2).ok(), None);
    }
}
