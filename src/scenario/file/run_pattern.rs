//! Resolves a key such as "e0 a0 e1" to a run pattern.

use std::ops::Range;

use itertools::Itertools;

use super::symbol_table::SymbolTable;
use super::symbol_uses::{ParsedRunPatternKey, SymbolKind};
use crate::model::{RunElement, RunPattern};
use crate::source::TomlReader;

impl SymbolTable {
    /// The last name in `key` has `last_kind`, and the names before it alternate with actions.
    pub fn resolve_run_pattern(
        &self,
        key: &str,
        span: &Range<usize>,
        last_kind: SymbolKind,
        reader: &mut TomlReader,
    ) -> Option<RunPattern> {
        let ParsedRunPatternKey { names, is_anchored } = ParsedRunPatternKey::parse(key);
        let last_term = names
            .last()
            .and_then(|name| self.find_term(last_kind, name));
        // The whole key may be one name that contains a space.
        if names.len() > 1
            && last_term.is_none()
            && let Some(term) = self.find_term(last_kind, key)
        {
            return Some(RunPattern::from_element(term));
        }

        let ends_in_action = last_kind == SymbolKind::Action;
        let (expected_ending, example) = if ends_in_action {
            ("an action", "\"e0 a0\"")
        } else {
            ("a state", "\"e0 a0 e1\"")
        };
        let format_fix = || format!("write states and actions in turn, as in {example}");
        let has_wrong_ending = names.last().is_none_or(|name| {
            last_term.is_none() && self.find_term(last_kind.preceding_kind(), name).is_some()
        });
        if has_wrong_ending {
            let message = format!("the key “{key}” must end in {expected_ending}");
            reader.report_error(span, message, format_fix());
            return None;
        }
        let begins_with_state = names.len().is_multiple_of(2) == ends_in_action;
        if is_anchored && !begins_with_state {
            let message = format!("“{key}” is a whole run, so it must begin with a state");
            reader.report_error(span, message, format_fix());
            return None;
        }

        let elements = match last_term {
            Some(term) if names.len() == 1 => vec![term],
            _ => self.resolve_key_names(&names, span, last_kind, reader)?,
        };
        Some(RunPattern {
            is_anchored,
            elements,
        })
    }

    /// Every name is resolved before any failure returns, so that each reports its own error.
    fn resolve_key_names(
        &self,
        names: &[String],
        span: &Range<usize>,
        last_kind: SymbolKind,
        reader: &mut TomlReader,
    ) -> Option<Vec<RunElement>> {
        let reversed_elements = names
            .iter()
            .rev()
            .zip(last_kind.iter_key_kinds_from_last())
            .map(|(name, kind)| self.resolve_term(kind, name, span, reader))
            .collect_vec();
        reversed_elements.into_iter().rev().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::TermNames;

    /// Returns the pattern in canonical form, or the message of the first diagnostic.
    fn resolve_key(key: &str, last_kind: SymbolKind) -> String {
        let symbols = SymbolTable::from_names(TermNames {
            states: vec!["e0".into(), "on_time".into()],
            actions: vec!["a0".into()],
            percepts: Vec::new(),
        });
        let mut reader = TomlReader::default();
        match symbols.resolve_run_pattern(key, &(0..0), last_kind, &mut reader) {
            Some(pattern) => symbols.names.format_run_pattern(&pattern),
            None => reader.into_diagnostics().remove(0).message,
        }
    }

    #[test]
    fn a_caret_anchors_a_key() {
        assert_eq!(resolve_key("^ E_0, α0", SymbolKind::Action), "^e0 a0");
    }

    #[test]
    fn a_key_may_be_one_name_with_a_space() {
        assert_eq!(resolve_key("on time", SymbolKind::State), "on_time");
    }

    #[test]
    fn a_key_must_end_in_the_requested_kind() {
        assert_eq!(
            resolve_key("e0 a0", SymbolKind::State),
            "the key “e0 a0” must end in a state"
        );
    }

    #[test]
    fn an_anchored_key_must_begin_with_a_state() {
        assert_eq!(
            resolve_key("^a0 e0", SymbolKind::State),
            "“^a0 e0” is a whole run, so it must begin with a state"
        );
    }
}
