//! Splits a list of names into tokens, at every point where one name could end and another begin.

use std::ops::Range;

/// The separator before a name, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameSeparator {
    Space,
    Comma,
    /// A semicolon, a bracket or "and".
    GroupBoundary,
}

impl NameSeparator {
    /// Returns `None` if `token` cannot be a separator.
    pub(super) fn from_token(token: &str) -> Option<Self> {
        match token {
            "," => Some(Self::Comma),
            ":" | "=" | "→" | "-" | "\"" | "<" | ">" => Some(Self::Space),
            "&" => Some(Self::GroupBoundary),
            _ if token.eq_ignore_ascii_case("then") => Some(Self::Space),
            _ if token.eq_ignore_ascii_case("and") => Some(Self::GroupBoundary),
            _ if token.parse().is_ok_and(is_separator_character) => Some(Self::GroupBoundary),
            _ => None,
        }
    }
}

pub(super) struct NameTokens<'t> {
    text: &'t str,
    byte_ranges: Vec<Range<usize>>,
}

impl<'t> NameTokens<'t> {
    /// Splits `text` at spaces, around separator characters, and between a digit and a letter. A
    /// minus sign stays attached to what follows it.
    pub fn new(text: &'t str) -> Self {
        let mut byte_ranges: Vec<Range<usize>> = Vec::new();
        let mut previous = ' ';
        let mut follows_minus_sign = false;
        for (offset, character) in text.char_indices() {
            let is_boundary = previous == ' '
                || is_separator_character(previous)
                || is_separator_character(character)
                || (previous.is_numeric() && character.is_alphabetic());
            let extends_token =
                !is_boundary || (follows_minus_sign && !is_separator_character(character));
            let end = offset + character.len_utf8();
            if character != ' ' {
                match byte_ranges.last_mut() {
                    Some(last_range) if extends_token => last_range.end = end,
                    _ => byte_ranges.push(offset..end),
                }
            }
            follows_minus_sign = character == '-'
                && (previous == ' ' || (is_separator_character(previous) && previous != '-'));
            previous = character;
        }
        Self { text, byte_ranges }
    }

    pub fn len(&self) -> usize {
        self.byte_ranges.len()
    }

    pub fn token(&self, index: usize) -> &'t str {
        &self.text[self.byte_ranges[index].clone()]
    }

    /// Returns the text that the tokens at `indexes` cover, including the spaces between them.
    pub fn text_in_token_range(&self, indexes: Range<usize>) -> &'t str {
        &self.text[self.byte_ranges[indexes.start].start..self.byte_ranges[indexes.end - 1].end]
    }

    pub fn is_word(&self, index: usize) -> bool {
        !self.token(index).starts_with(is_separator_character)
    }

    pub fn is_dash(&self, index: usize) -> bool {
        self.token(index) == "-"
    }

    /// Returns whether the token at `index` follows a word or a dash, with no space between them.
    pub fn is_joined_to_previous(&self, index: usize) -> bool {
        index > 0
            && self.byte_ranges[index - 1].end == self.byte_ranges[index].start
            && (self.is_word(index - 1) || self.is_dash(index - 1))
    }
}

fn is_separator_character(character: char) -> bool {
    ",;:=→()[]{}⟨⟩<>|\"-".contains(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_tokens(text: &str) -> Vec<&str> {
        let tokens = NameTokens::new(text);
        (0..tokens.len()).map(|index| tokens.token(index)).collect()
    }

    #[test]
    fn a_letter_after_a_digit_starts_a_token() {
        assert_eq!(list_tokens("e0a1, e2"), ["e0", "a1", ",", "e2"]);
    }

    #[test]
    fn a_minus_sign_stays_attached_and_a_hyphen_does_not() {
        assert_eq!(list_tokens("-1 on-time"), ["-1", "on", "-", "time"]);
    }
}
