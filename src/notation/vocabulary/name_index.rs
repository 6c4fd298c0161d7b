//! Looks up names by their normalised spelling, or by one of their words.
//!
//! Each `key` parameter is a result of [`to_lookup_key`].

use std::collections::BTreeMap;
use std::ops::Bound;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::notation::name::{normalize_arrows, normalize_name};

/// A name with one of these words means the opposite without it, so it is never abbreviated.
const NEGATION_WORDS: &[&str] = &["not", "non", "no", "never", "cannot", "neither"];
/// These occur in any sentence, so they abbreviate a name only if they are its last word.
const FUNCTION_WORDS: &[&str] = &["a", "an", "the", "it", "is", "at", "in", "to", "of", "or"];

#[derive(Clone, Debug, Default)]
pub(super) struct NameIndex {
    index_by_name: BTreeMap<String, usize>,
    indexes_by_word: FxHashMap<String, Vec<usize>>,
    negated_name_indexes: FxHashSet<usize>,
}

impl NameIndex {
    /// Of names that have the same key, only the first is indexed.
    pub fn new(names: &[String]) -> Self {
        let mut index = Self::default();
        for (name_index, name) in names.iter().enumerate() {
            let key = to_lookup_key(name);
            if index.index_by_name.contains_key(&key) {
                continue;
            }
            index.index_by_name.insert(key, name_index);
            let last_word = split_into_word_keys(name).last();
            for word in split_into_word_keys(name).unique() {
                if FUNCTION_WORDS.contains(&word.as_str()) && last_word.as_ref() != Some(&word) {
                    continue;
                }
                if NEGATION_WORDS.contains(&word.as_str()) {
                    index.negated_name_indexes.insert(name_index);
                }
                index
                    .indexes_by_word
                    .entry(word)
                    .or_default()
                    .push(name_index);
            }
        }
        index
    }

    pub fn find_name(&self, key: &str) -> Option<usize> {
        self.index_by_name.get(key).copied()
    }

    pub fn find_names_with_word(&self, key: &str) -> &[usize] {
        self.indexes_by_word.get(key).map_or(&[], Vec::as_slice)
    }

    /// Returns the index of the only name that has the word `key`, unless that name is negated.
    pub fn resolve_abbreviation(&self, key: &str) -> Option<usize> {
        let &[name_index] = self.find_names_with_word(key) else {
            return None;
        };
        (!self.negated_name_indexes.contains(&name_index)).then_some(name_index)
    }

    pub fn has_name_with_prefix(&self, key: &str) -> bool {
        let from_key = (Bound::Included(key), Bound::Unbounded);
        let mut later_names = self.index_by_name.range::<str, _>(from_key);
        later_names
            .next()
            .is_some_and(|(name, _)| name.starts_with(key))
    }
}

/// Normalises `name` and its arrows, and removes a final full stop.
pub(super) fn to_lookup_key(name: &str) -> String {
    let mut key = if name.contains('>') {
        normalize_name(&normalize_arrows(name))
    } else {
        normalize_name(name)
    };
    if key.ends_with('.') && key != "." {
        key.pop();
    }
    key
}

/// A minus sign at the start of `name` belongs to its first word.
fn split_into_word_keys(name: &str) -> impl Iterator<Item = String> {
    let words = name
        .split([' ', '_', '-', ','])
        .filter(|word| !word.is_empty());
    words.enumerate().map(|(index, word)| {
        let sign = if index == 0 && name.starts_with('-') {
            "-"
        } else {
            ""
        };
        to_lookup_key(&format!("{sign}{word}"))
    })
}
