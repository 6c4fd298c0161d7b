//! Parses and formats a table that the learner builds, such as the agent `e0: a0, e1: a1`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{AnswerParseError, AnswerValue};
use crate::notation::{NameMatcher, normalize_name};

const NO_SOLUTION_WORDS: &[&str] = &[
    "none",
    "no",
    "⊥",
    "bottom",
    "impossible",
    "noagent",
    "noagentcan",
    "nosuchagent",
    "noagentexists",
    "thereisnone",
];
/// Function names that may precede a key, as in `Ag(e0) = a0`.
const FUNCTION_PREFIXES: &[&str] = &["Ag(", "ag(", "next(", "action("];

#[derive(Clone, Debug)]
pub struct KeyValueTableFormat {
    /// The nouns for a key and for a value, such as "state" and "action".
    pub headers: [&'static str; 2],
    /// Each key that needs a value, with the values that it may have.
    pub allowed_values_by_key: Vec<(usize, Vec<usize>)>,
    /// Whether "none" parses as [`AnswerValue::NoSolution`].
    pub allows_no_solution: bool,
    key_matcher: NameMatcher,
    value_matcher: NameMatcher,
    /// The names of the keys, followed by the names of the values.
    combined_matcher: NameMatcher,
}

impl KeyValueTableFormat {
    pub fn new(
        headers: [&'static str; 2],
        key_names: &[String],
        value_names: &[String],
        allowed_values_by_key: Vec<(usize, Vec<usize>)>,
    ) -> Self {
        Self {
            headers,
            allowed_values_by_key,
            allows_no_solution: false,
            key_matcher: NameMatcher::new(key_names),
            value_matcher: NameMatcher::new(value_names),
            combined_matcher: NameMatcher::new(key_names.iter().chain(value_names)),
        }
    }

    pub fn key_name(&self, key: usize) -> &str {
        &self.key_matcher.names()[key]
    }

    pub fn value_name(&self, value: usize) -> &str {
        &self.value_matcher.names()[value]
    }

    /// Returns the names of the keys and the values.
    pub(super) fn name_matcher(&self) -> &NameMatcher {
        &self.combined_matcher
    }

    pub(super) fn is_key_name(&self, name: &str) -> bool {
        self.key_matcher.find_exact_match(name).is_some()
    }

    pub(super) fn is_value_name(&self, name: &str) -> bool {
        self.value_matcher.find_exact_match(name).is_some()
    }

    pub(super) fn input_hint(&self) -> String {
        let [key_noun, value_noun] = self.headers;
        let alternative = if self.allows_no_solution {
            ", or none"
        } else {
            ""
        };
        format!("“{key_noun}: {value_noun}” pairs with commas between them{alternative}")
    }

    pub(super) fn format_entries(&self, entries: &BTreeMap<usize, usize>) -> String {
        if entries.is_empty() {
            return "{}".into();
        }
        entries
            .iter()
            .map(|(&key, &value)| format!("{}: {}", self.key_name(key), self.value_name(value)))
            .join(", ")
    }

    /// Parses key-value pairs, or one value for each of `allowed_values_by_key` in order.
    pub(super) fn parse(&self, text: &str) -> Result<AnswerValue, AnswerParseError> {
        if self.allows_no_solution && NO_SOLUTION_WORDS.contains(&normalize_name(text).as_str()) {
            return Ok(AnswerValue::NoSolution);
        }
        let names = self.scan_names(text)?;
        let has_only_values = names.len() == self.allowed_values_by_key.len()
            && names
                .iter()
                .all(|name| self.key_matcher.find_exact_match(name).is_none());
        let entries = if has_only_values {
            self.assign_values_in_order(&names)
        } else {
            self.parse_pairs(&names)?
        };
        Ok(AnswerValue::Table(entries))
    }

    fn scan_names(&self, text: &str) -> Result<Vec<&str>, AnswerParseError> {
        let mut text = text.to_owned();
        for prefix in FUNCTION_PREFIXES {
            text = text.replace(prefix, "(");
        }
        let text = text.strip_prefix("Ag =").unwrap_or(&text);
        let tokens = self.combined_matcher.parse_names(text)?;
        let all_names = self.combined_matcher.names();
        let names = tokens.iter().map(|token| &*all_names[token.name_index]);
        Ok(names.collect())
    }

    fn assign_values_in_order(&self, value_names: &[&str]) -> BTreeMap<usize, usize> {
        let keys = self.allowed_values_by_key.iter().map(|&(key, _)| key);
        let values = value_names
            .iter()
            .filter_map(|name| self.value_matcher.find_exact_match(name));
        keys.zip(values).collect()
    }

    /// Parses `names`, which alternate between keys and values.
    fn parse_pairs(&self, names: &[&str]) -> Result<BTreeMap<usize, usize>, AnswerParseError> {
        if names.is_empty() {
            return Err(self.build_syntax_error());
        }
        let mut entries = BTreeMap::new();
        for pair in names.chunks(2) {
            let key = self.key_matcher.find_exact_match(pair[0]);
            let value = pair
                .get(1)
                .and_then(|name| self.value_matcher.find_exact_match(name));
            let (key, value) = key.zip(value).ok_or_else(|| self.build_syntax_error())?;
            let previous_value = entries.insert(key, value);
            if previous_value.is_some_and(|previous| previous != value) {
                let [_, value_noun] = self.headers;
                return Err(AnswerParseError::new(format!(
                    "“{}” is given twice: keep one {value_noun}",
                    self.key_name(key)
                )));
            }
        }
        Ok(entries)
    }

    fn build_syntax_error(&self) -> AnswerParseError {
        AnswerParseError::new(format!("write {}", self.input_hint()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_table(text: &str) -> Result<AnswerValue, AnswerParseError> {
        let states = ["e0", "e1"].map(String::from);
        let actions = ["a0", "a1"].map(String::from);
        let allowed_values = vec![(0, vec![0, 1]), (1, vec![0, 1])];
        KeyValueTableFormat::new(["state", "action"], &states, &actions, allowed_values).parse(text)
    }

    #[test]
    fn pairs_and_bare_values_give_the_same_table() {
        let expected = AnswerValue::Table([(0, 1), (1, 0)].into());
        for text in ["e1: a0, e0: a1", "Ag(e0) = a1, Ag(e1) = a0", "a1 a0"] {
            assert_eq!(parse_table(text), Ok(expected.clone()), "{text}");
        }
    }

    #[test]
    fn conflicting_values_for_one_key_are_rejected() {
        assert_eq!(
            parse_table("e0: a0, e0: a1").unwrap_err().to_string(),
            "“e0” is given twice: keep one action."
        );
    }
}
