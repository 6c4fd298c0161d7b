//! Finds known names in typed text, however it is spaced and punctuated.

mod name_index;
mod segmentation;

use std::sync::OnceLock;

use itertools::Itertools;

use self::name_index::{NameIndex, to_lookup_key};
pub use self::segmentation::NameMatch;
use self::segmentation::{SegmentationError, segment_tokens_into_names};
use super::name::{find_closest_name, normalize_arrows};
use super::name_tokens::NameTokens;
use super::normalize::normalize_symbols;

/// An error message lists all of the names if they total at most this many bytes.
const MAX_LISTED_NAMES_LENGTH: usize = 40;

/// The names that an answer may use.
#[derive(Clone, Debug)]
pub struct NameMatcher {
    names: Vec<String>,
    /// It is built on the first lookup, because most matchers are never given an answer.
    index: OnceLock<NameIndex>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("“{input}” is not one of the names here. {suggestion}")]
    Unknown { input: String, suggestion: String },
    #[error("“{input}” could be {candidates}: write the whole name")]
    AmbiguousAbbreviation { input: String, candidates: String },
    #[error("the names can be split up in two ways: put commas between them")]
    AmbiguousSplit,
}

impl NameMatcher {
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            names: names.into_iter().map(Into::into).collect(),
            index: OnceLock::new(),
        }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Returns the index of the name that `input` spells in full.
    pub fn find_exact_match(&self, input: &str) -> Option<usize> {
        self.name_index().find_name(&to_lookup_key(input))
    }

    /// Returns the index of the one name that all of `input` spells or abbreviates.
    pub fn parse_name(&self, input: &str) -> Result<usize, NameError> {
        self.find_exact_match(input)
            .or_else(|| {
                self.name_index()
                    .resolve_abbreviation(&to_lookup_key(input))
            })
            .ok_or_else(|| self.build_name_error(input))
    }

    /// Returns every name in `input`, in order. A full name has priority over an abbreviation,
    /// which is a word that occurs in only one name.
    pub fn parse_names(&self, input: &str) -> Result<Vec<NameMatch>, NameError> {
        let text = normalize_arrows(&normalize_symbols(input));
        let tokens = NameTokens::new(&text);
        segment_tokens_into_names(&tokens, &self.names, self.name_index()).map_err(|error| {
            match error {
                SegmentationError::UnknownToken(index) => {
                    self.build_name_error(tokens.token(index))
                }
                SegmentationError::Ambiguous => NameError::AmbiguousSplit,
            }
        })
    }

    /// Like [`Self::parse_names`] for text whose symbols are normalised, but builds no error.
    pub fn find_names(&self, text: &str) -> Option<Vec<NameMatch>> {
        segment_tokens_into_names(&NameTokens::new(text), &self.names, self.name_index()).ok()
    }

    fn build_name_error(&self, input: &str) -> NameError {
        let input = input.trim().to_owned();
        let candidate_indexes = self
            .name_index()
            .find_names_with_word(&to_lookup_key(&input));
        if candidate_indexes.len() > 1 {
            let candidates = candidate_indexes
                .iter()
                .map(|&index| &self.names[index])
                .join(" or ");
            return NameError::AmbiguousAbbreviation { input, candidates };
        }
        let suggestion = self.format_name_suggestions(&input);
        NameError::Unknown { input, suggestion }
    }

    fn format_name_suggestions(&self, input: &str) -> String {
        if self.names.iter().map(String::len).sum::<usize>() <= MAX_LISTED_NAMES_LENGTH {
            return format!("They are {}", self.names.join(", "));
        }
        match find_closest_name(input, self.names.iter().map(String::as_str)) {
            Some(closest_name) => format!("The nearest is {closest_name}"),
            None => "Use those in the question".into(),
        }
    }

    fn name_index(&self) -> &NameIndex {
        self.index.get_or_init(|| NameIndex::new(&self.names))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::NameSeparator;

    #[test]
    fn each_name_has_the_strongest_separator_before_it() {
        let matches = NameMatcher::new(["e0", "a0", "e1"])
            .parse_names("E0a0, (e_1)")
            .unwrap();
        let expected = [
            (0, NameSeparator::Space),
            (1, NameSeparator::Space),
            (2, NameSeparator::GroupBoundary),
        ]
        .map(|(name_index, preceding_separator)| NameMatch {
            name_index,
            preceding_separator,
        });
        assert_eq!(matches, expected);
    }

    #[test]
    fn a_word_abbreviates_a_name_only_if_it_is_unique() {
        let matcher = NameMatcher::new(["turn left", "turn right"]);
        assert_eq!(matcher.parse_name("right"), Ok(1));
        assert_eq!(
            matcher.parse_name("turn").unwrap_err().to_string(),
            "“turn” could be turn left or turn right: write the whole name"
        );
    }

    #[test]
    fn a_negated_name_cannot_be_abbreviated() {
        let error = NameMatcher::new(["not sound", "valid"])
            .parse_names("valid sound")
            .unwrap_err();
        assert_eq!(
            error.to_string(),
            "“sound” is not one of the names here. They are not sound, valid"
        );
    }
}
