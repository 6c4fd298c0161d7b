//! Parses answers that select one alternative: yes or no, or an option of a choice.

use super::AnswerParseError;
use super::input::{strip_labels, strip_leading_word};
use crate::notation::{NameError, NameMatcher, normalize_name};

const YES_WORDS: &[&str] = &["yes", "y", "true", "t", "yeah", "yep"];
const NO_WORDS: &[&str] = &["no", "n", "false", "f", "nope"];
/// The words that may follow yes or no, as in "no, it does not". "can't" leaves "ca".
const TRAILING_CLAUSE_WORDS: &[&str] = &[
    "it", "they", "there", "does", "do", "is", "are", "was", "were", "can", "ca", "could",
    "should", "not",
];
const LETTER_COUNT: usize = 26;

pub(super) fn parse_yes_no(text: &str) -> Result<bool, AnswerParseError> {
    let text = text
        .to_lowercase()
        .replace("n't", " not")
        .replace("cannot", "can not");
    let mut words = text
        .split([' ', ',', '!', '"'])
        .filter(|word| !word.is_empty());
    let first_word = words.next().unwrap_or_default();
    let clause: Vec<_> = words.collect();

    // A trailing clause must agree with `first_word`.
    let is_valid_clause = clause
        .iter()
        .all(|word| TRAILING_CLAUSE_WORDS.contains(word));
    let is_negated = clause.contains(&"not");
    if is_valid_clause && YES_WORDS.contains(&first_word) && !is_negated {
        Ok(true)
    } else if is_valid_clause && NO_WORDS.contains(&first_word) && (is_negated || clause.is_empty())
    {
        Ok(false)
    } else {
        Err(AnswerParseError::new("answer yes or no"))
    }
}

pub(super) fn index_to_letter(index: usize) -> Option<char> {
    ('a'..='z').nth(index)
}

fn parse_option_letter(text: &str) -> Option<usize> {
    let normalized = normalize_name(text);
    ('a'..='z').position(|letter| normalized.chars().eq([letter]))
}

/// Returns `false` if there are too many `options`, or if one's name is another's letter.
pub(super) fn can_label_with_letters(options: &NameMatcher) -> bool {
    let names = options.names();
    names.len() <= LETTER_COUNT
        && names.iter().enumerate().all(|(index, name)| {
            parse_option_letter(name)
                .is_none_or(|letter_index| letter_index == index || letter_index >= names.len())
        })
}

/// Returns the index of the option that `text` gives by its name, by its letter, or by both.
pub(super) fn parse_choice(text: &str, options: &NameMatcher) -> Result<usize, AnswerParseError> {
    if let Some(index) = options.find_exact_match(text) {
        return Ok(index);
    }
    // In "Ag1 = Ag2", the first option is not a label.
    let starts_with_option = text
        .split_once('=')
        .is_some_and(|(label, _)| options.find_exact_match(label).is_some());
    let text = if starts_with_option {
        text.into()
    } else {
        strip_labels(text)
    };
    let unquoted = text
        .trim_start_matches("option ")
        .trim_start_matches(['(', '[', '"'])
        .trim_end_matches('"');
    let (first_word, remainder) = unquoted
        .split_once([')', ']', '.', ':', ' '])
        .unwrap_or((unquoted, ""));
    if let Some(index) = parse_option_letter(first_word)
        && index < options.names().len()
        && can_label_with_letters(options)
    {
        let name = remainder.trim();
        if name.is_empty() {
            return Ok(options.find_exact_match(first_word).unwrap_or(index));
        }
        if parse_option_name(name, options) == Ok(index) {
            return Ok(index);
        }
    }
    Ok(parse_option_name(&text, options)?)
}

fn parse_option_name(text: &str, options: &NameMatcher) -> Result<usize, NameError> {
    options.parse_name(text).or_else(|error| {
        find_option_ignoring_article_or_plural(text, options)
            .or_else(|| parse_option_from_singleton_list(text, options))
            .ok_or(error)
    })
}

fn find_option_ignoring_article_or_plural(text: &str, options: &NameMatcher) -> Option<usize> {
    let name = strip_leading_word(text, "the").unwrap_or(text);
    options
        .parse_name(name)
        .ok()
        .or_else(|| options.find_exact_match(&format!("{name}s")))
}

fn parse_option_from_singleton_list(text: &str, options: &NameMatcher) -> Option<usize> {
    match &options.parse_names(text).ok()?[..] {
        [only_match] => Some(only_match.name_index),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trailing_clause_must_agree_with_yes_or_no() {
        assert_eq!(parse_yes_no("Yes, it does"), Ok(true));
        assert_eq!(parse_yes_no("no it can't"), Ok(false));
        assert_eq!(parse_yes_no("yes it does not").ok(), None);
        assert_eq!(parse_yes_no("no it does").ok(), None);
    }

    #[test]
    fn an_option_is_selected_by_letter_or_by_name() {
        let options = NameMatcher::new(["states", "actions"]);
        for text in ["b", "(b) actions", "actions", "the action"] {
            assert_eq!(parse_choice(text, &options), Ok(1), "{text}");
        }
    }

    #[test]
    fn options_are_not_lettered_if_a_name_is_another_options_letter() {
        assert!(can_label_with_letters(&NameMatcher::new(["a", "z"])));
        assert!(!can_label_with_letters(&NameMatcher::new(["b", "a"])));
    }
}
