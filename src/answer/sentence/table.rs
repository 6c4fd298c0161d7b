//! Rewrites a table from prose, such as "in e0, do a1" or "a1 in e0", to key-value pairs.

use itertools::Itertools;

use super::token::Token;
use super::words::KEY_PREPOSITIONS;
use crate::answer::KeyValueTableFormat;

/// Returns `None` if a key in `tokens` has no value, or a value has no key.
pub(super) fn rewrite_table(tokens: &[Token], table: &KeyValueTableFormat) -> Option<String> {
    let names = tokens.iter().filter(|token| token.name_index().is_some());
    let is_key = |token: &Token| table.is_key_name(&token.text);
    let has_no_keys = !names.clone().any(is_key);
    let has_shared_name = names
        .clone()
        .any(|name| is_key(name) && table.is_value_name(&name.text));
    if has_no_keys || has_shared_name {
        return Some(names.map(|name| &name.text).join(", "));
    }

    let mut pairs = Vec::new();
    let mut pending_keys = Vec::new();
    // The value of the keys that follow it, as in "a1 in e0 and e1".
    let mut leading_value = None;
    for (index, token) in tokens.iter().enumerate() {
        if token.name_index().is_none() {
            continue;
        }
        let name = &token.text;
        if is_key(token) {
            match leading_value {
                Some(value) => pairs.push((name, value)),
                None => pending_keys.push(name),
            }
        } else if pending_keys.is_empty() {
            let (preposition, rest) = tokens[index + 1..].split_first()?;
            let next_name = rest.iter().find(|next| next.name_index().is_some())?;
            if !preposition.is_in(&KEY_PREPOSITIONS) || !is_key(next_name) {
                return None;
            }
            leading_value = Some(name);
        } else {
            pairs.extend(pending_keys.drain(..).map(|key| (key, name)));
        }
    }
    let mut entries = pairs.iter().map(|(key, value)| format!("{key}: {value}"));
    pending_keys.is_empty().then(|| entries.join(", "))
}
