//! Validates and normalizes raw input before a format parses it.

use super::AnswerParseError;
use crate::notation::{MAX_INPUT_CHARACTERS, MAX_NESTING_DEPTH, normalize_symbols};

/// Words that make the text before `=` or `:` a denial or an argument, and not a label.
const NON_LABEL_WORDS: &[&str] = &[
    "not",
    "never",
    "cannot",
    "isnt",
    "dont",
    "doesnt",
    "cant",
    "except",
    "excluding",
    "but",
    "also",
    "because",
    "since",
    "unless",
    "wrong",
    "incorrect",
];

/// Enforces the limits on `input`, normalizes its symbols, and drops a final full stop or comma.
pub(super) fn normalize_input(input: &str) -> Result<String, AnswerParseError> {
    if input.chars().nth(MAX_INPUT_CHARACTERS).is_some() {
        return Err(AnswerParseError::new(format!(
            "an answer may have at most {MAX_INPUT_CHARACTERS} characters"
        )));
    }
    let text = normalize_symbols(input);
    if measure_nesting_depth(&text) > MAX_NESTING_DEPTH {
        return Err(AnswerParseError::new(format!(
            "an answer may have brackets at most {MAX_NESTING_DEPTH} deep"
        )));
    }
    let text = strip_final_punctuation(text.trim()).trim();
    if text.is_empty() {
        return Err(AnswerParseError::new("nothing was typed"));
    }
    Ok(text.into())
}

fn measure_nesting_depth(text: &str) -> usize {
    let mut depth = 0usize;
    let mut max_depth = 0;
    for character in text.chars() {
        match character {
            '(' | '[' | '{' | '⟨' => depth += 1,
            ')' | ']' | '}' | '⟩' => depth = depth.saturating_sub(1),
            _ => {}
        }
        max_depth = max_depth.max(depth);
    }
    max_depth
}

/// Keeps an ellipsis, which marks a recurring decimal.
pub(super) fn strip_final_punctuation(text: &str) -> &str {
    text.strip_suffix(['.', ','])
        .filter(|stripped| !stripped.ends_with('.'))
        .unwrap_or(text)
}

/// Returns the text after a label such as `τ(e0 a0) =`. Several labelled values, as in
/// `r1 = …, r2 = …`, are joined with semicolons.
pub(super) fn strip_labels(text: &str) -> String {
    let equals_indices: Vec<_> = text
        .match_indices('=')
        .map(|(index, _)| index)
        .filter(|&index| !text[index + 1..].starts_with(['>', '=']))
        .collect();
    match equals_indices[..] {
        [] => text.into(),
        [index, ..] if !can_be_label(&text[..index]) => text.into(),
        [index] => text[index + 1..].trim().into(),
        [.., last_index] => {
            let mut values: Vec<_> = equals_indices
                .array_windows()
                .map(|&[start, end]| strip_trailing_label(&text[start + 1..end]))
                .collect();
            values.push(&text[last_index + 1..]);
            values.join(";")
        }
    }
}

/// Returns `false` if `text` denies, bounds or explains what follows it. Brackets are not
/// examined, so `P(not rain)` can be a label.
pub(super) fn can_be_label(text: &str) -> bool {
    let mut depth = 0usize;
    let mut outside_brackets = String::new();
    for character in text.chars() {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside_brackets.extend(character.to_lowercase()),
            _ => {}
        }
    }
    let mut words = outside_brackets.split([' ', ',']);
    !text.ends_with(['!', '<', '>'])
        && !words.any(|word| NON_LABEL_WORDS.contains(&word) || word.ends_with("n't"))
}

fn strip_trailing_label(text: &str) -> &str {
    text.trim_end()
        .trim_end_matches(|c: char| c.is_alphanumeric() || c == '_')
}

/// Returns the text after `word` and a space, ignoring ASCII case.
pub(super) fn strip_leading_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (first_word, remainder) = text.split_once(' ')?;
    first_word.eq_ignore_ascii_case(word).then_some(remainder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_final_full_stop_is_dropped_but_an_ellipsis_is_kept() {
        assert_eq!(strip_final_punctuation("0.3."), "0.3");
        assert_eq!(strip_final_punctuation("0.33..."), "0.33...");
    }

    #[test]
    fn blank_input_is_rejected() {
        let error = normalize_input(" . ").unwrap_err();
        assert_eq!(error.to_string(), "Nothing was typed.");
    }

    #[test]
    fn labels_are_stripped_but_arrows_are_not() {
        assert_eq!(strip_labels("τ(e0 a0) = e1"), "e1");
        assert_eq!(strip_labels("r1=e0, r2=e1"), "e0, ;e1");
        assert_eq!(strip_labels("e0 => e1"), "e0 => e1");
    }
}
