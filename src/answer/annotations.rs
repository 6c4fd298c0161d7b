//! Recognizes the words that can accompany a numeric answer: a label, a prefix and a unit.

use super::input::can_be_label;

/// Phrases that can precede a number without changing its value.
const IGNORED_PREFIXES: &[&str] = &[
    "about",
    "approximately",
    "approx.",
    "approx",
    "roughly",
    "exactly",
    "there are",
    "it's",
];
/// Words that change the value of the number before them, so they are not units.
const VALUE_CHANGING_WORDS: &[&str] = &[
    "not",
    "nor",
    "more",
    "less",
    "fewer",
    "least",
    "most",
    "max",
    "min",
    "maximum",
    "minimum",
    "plus",
    "minus",
    "times",
    "over",
    "under",
    "above",
    "below",
    "dozen",
    "hundred",
    "thousand",
    "million",
    "billion",
    "trillion",
    "grand",
    "half",
    "halve",
    "third",
    "quarter",
    "squared",
    "cubed",
    "power",
    "root",
    "factorial",
    "percent",
    "cent",
    "negative",
    "recurring",
    "repeating",
    "twice",
    "double",
    "doubled",
    "halved",
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "pair",
    "mil",
    "and",
    "but",
    "except",
    "never",
    "wrong",
    "incorrect",
    "isnt",
];

pub(super) fn strip_ignored_prefix(text: &str) -> &str {
    let remainder = IGNORED_PREFIXES.iter().find_map(|prefix| {
        let (start, remainder) = text.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then_some(remainder)
    });
    remainder.unwrap_or(text)
}

/// Returns, for example, "8" for "8 reactive agents".
pub(super) fn strip_unit_words(mut text: &str) -> &str {
    while let Some((before, last_word)) = text.rsplit_once(' ')
        && is_unit_word(last_word)
    {
        text = before.trim_end();
    }
    text
}

fn is_unit_word(word: &str) -> bool {
    let word = word.to_lowercase();
    // The rules below would reject these as too short and as a fraction.
    if word == "in" || word == "paths" {
        return true;
    }
    let is_alphabetic = word.chars().all(|c| c.is_alphabetic() || c == '-');
    is_alphabetic && word.chars().count() > 2 && !is_value_changing_word(&word)
}

/// Returns whether `word`, which must be lowercase, changes the value of a number before it.
pub(super) fn is_value_changing_word(word: &str) -> bool {
    let singular = word.trim_end_matches('s');
    VALUE_CHANGING_WORDS.contains(&word)
        || VALUE_CHANGING_WORDS.contains(&singular)
        || singular.ends_with("th")
        || singular.ends_with("illion")
}

/// Returns whether `text` only names a quantity, as `EU(Ag1)`, `P(Ψ | Ag, Env)` and `|Ac|^|E|` do.
pub(super) fn is_quantity_label(text: &str) -> bool {
    text.is_empty()
        || (text.contains(char::is_alphabetic)
            && !text.starts_with(['(', '-'])
            && !has_number_outside_brackets(text)
            && !is_inequality(text)
            && can_be_label(text))
}

/// Returns whether `text` has a digit that is neither in brackets nor part of a name.
fn has_number_outside_brackets(text: &str) -> bool {
    let mut depth = 0usize;
    let mut is_in_name = false;
    for character in text.chars() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_digit = character.is_numeric();
        is_in_name = character.is_alphabetic() || character == '_' || (is_in_name && is_digit);
        if is_digit && depth == 0 && !is_in_name {
            return true;
        }
    }
    false
}

/// Returns whether `label` makes the number after it a bound, or negates that number.
fn is_inequality(label: &str) -> bool {
    let lowercase = label.trim_end().to_lowercase();
    label.contains(['!', '<', '≠', '≤', '≥'])
        || label.ends_with(['>', '/'])
        || [" than", "at most", "at least"]
            .iter()
            .any(|bound| lowercase.ends_with(bound))
        || label.split(' ').any(|word| word == "not")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_stripped_but_value_changing_words_are_not() {
        assert_eq!(strip_unit_words("8 reactive agents"), "8");
        assert_eq!(strip_unit_words("8 million agents"), "8 million");
        assert_eq!(strip_unit_words("2 fifths"), "2 fifths");
    }

    #[test]
    fn a_label_names_a_quantity() {
        for text in ["EU(Ag1)", "P(Ψ | Ag, Env)", "|Ac|^|E|"] {
            assert!(is_quantity_label(text), "{text}");
        }
    }

    #[test]
    fn a_label_has_no_number_or_bound() {
        for text in ["2 x", "less than", "EU >", "it is not"] {
            assert!(!is_quantity_label(text), "{text}");
        }
    }
}
