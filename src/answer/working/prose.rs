//! Separates the arithmetic on a line of working from the words that introduce it.

use crate::answer::annotations::is_value_changing_word;

/// After one of these, the arithmetic is a reason, a check, a bound or a rival, and not a result.
const NON_INTRODUCING_WORDS: &[&str] = &[
    "since",
    "because",
    "as",
    "check",
    "checking",
    "but",
    "whereas",
    "while",
    "although",
    "though",
    "vs",
    "versus",
    "or",
    "maybe",
    "perhaps",
    "if",
    "unless",
    "instead",
    "than",
    "other",
    "no",
    "never",
    "isn't",
    "wrong",
    "square",
    "sqrt",
    "log",
    "complement",
    "inverse",
    "reciprocal",
];
/// These change a number that they follow, but only name one that they precede.
const NAMING_WORDS: [&str; 9] = [
    "and", "with", "max", "min", "maximum", "minimum", "path", "both", "worth",
];

/// Iterates over the ways to split `segment` into an introduction, such as "ends in e3 with
/// probability", and the text after it. The shortest introduction comes first.
pub(super) fn list_introduction_splits(segment: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut word_start = 0;
    let boundaries = segment.match_indices(' ').map(|(index, _)| index);
    boundaries
        .take_while(move |&index| {
            let word = &segment[word_start..index];
            word_start = index + 1;
            can_introduce_result(word)
        })
        .map(|index| (segment[..index].trim(), segment[index..].trim()))
        // A dash after words could be a minus sign or punctuation.
        .filter(|(_, rest)| !rest.starts_with("- "))
}

fn can_introduce_result(word: &str) -> bool {
    let word = word.trim_matches([',', ':']).to_lowercase();
    let word = word.as_str();
    let is_word_or_name = word.starts_with(char::is_alphabetic) || word.is_empty();
    is_word_or_name
        && !NON_INTRODUCING_WORDS.contains(&word)
        && (NAMING_WORDS.contains(&word) || !is_value_changing_word(word))
}

/// Returns whether `line` could be a remark, and not arithmetic that is mistyped.
pub(super) fn is_remark(line: &str) -> bool {
    let mut letter_runs = line.split(|character: char| !character.is_alphabetic());
    letter_runs.any(|letters| letters.len() > 1) || line.contains(['<', '>'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_last_rest(segment: &str) -> Option<&str> {
        let (_, rest) = list_introduction_splits(segment).last()?;
        Some(rest)
    }

    #[test]
    fn an_introduction_ends_before_the_first_number() {
        assert_eq!(
            find_last_rest("ends in e3 with prob 0.9 * 0.3"),
            Some("0.9 * 0.3")
        );
    }

    #[test]
    fn a_reason_or_a_word_that_changes_the_value_introduces_nothing() {
        for segment in ["since 3^6", "half of 6", "not 4", "stuck - 3"] {
            assert_eq!(find_last_rest(segment), None, "{segment}");
        }
    }
}
