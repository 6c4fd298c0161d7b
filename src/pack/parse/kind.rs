//! Parses the `ask` of a generated question or a section, and the keys that configure its kind.

use std::sync::Arc;

use super::schema::{KeyGroups, build_kind_properties};
use crate::exercise::{KindRegistration, QuestionGenerator, registered_kinds};
use crate::notation::find_closest_name;
use crate::source::{KeySpec, ParameterSpace, TomlEntry, TomlReader, TomlValue};

/// Returns the registered kind that `value` names. `other_kind_ids` are also valid at this
/// position, and are used only to suggest a fix.
pub(super) fn resolve_kind(
    value: &TomlValue,
    other_kind_ids: &[&str],
    reader: &mut TomlReader,
) -> Option<&'static KindRegistration> {
    let text = reader.read_string(value)?;
    let kind_id = value.to_normalized_keyword().unwrap_or_else(|| text.into());
    let kind = registered_kinds().find(|kind| kind.info.kind_id == kind_id);
    if kind.is_none() {
        let known_ids = registered_kinds()
            .map(|kind| kind.info.kind_id)
            .chain(other_kind_ids.iter().copied());
        let message = format!("“{kind_id}” is not a kind of question");
        let mut fix = "use a kind from `agent-tutor topics`".to_owned();
        if !other_kind_ids.is_empty() {
            fix += &format!(", or one of: {}", other_kind_ids.join(", "));
        }
        reader.report_unknown_name(&value.span, &kind_id, message, known_ids, &fix);
    }
    kind
}

/// Configures `kind` from the entries of `table` that are not in `shared_keys`.
pub(super) fn parse_settings_into_generator(
    kind: &KindRegistration,
    table: &TomlValue,
    shared_keys: KeyGroups,
    reader: &mut TomlReader,
) -> Option<Arc<dyn QuestionGenerator>> {
    let mut entries = Vec::new();
    for entry @ TomlEntry { key, key_span, .. } in table.entries() {
        if KeySpec::is_key_in_groups(key, &[ParameterSpace::KEYS]) {
            let message = format!("“{key}” belongs to the world, not to a question on it");
            reader.report_error(key_span, message, "move it under [worlds.NAME]");
        } else if !KeySpec::is_key_in_groups(key, shared_keys) {
            entries.push(entry);
        }
    }
    let mut settings_reader = TomlReader::default();
    let generator = (kind.parse_config)(&entries, &mut settings_reader);
    // The kind knows only its own keys, so it cannot suggest a shared key for a misspelt one.
    for diagnostic in settings_reader.into_diagnostics() {
        let span = &diagnostic.span;
        match entries.iter().find(|entry| entry.key_span == *span) {
            Some(TomlEntry { key, .. }) if is_misspelt_shared_key(key, kind, shared_keys) => {
                let message = format!("unknown key “{key}”");
                let known_keys = KeySpec::iter_names(shared_keys);
                reader.report_unknown_name(span, key, message, known_keys, "remove it");
            }
            _ => reader.report_error(span, diagnostic.message, diagnostic.fix),
        }
    }
    generator.map(Arc::from)
}

fn is_misspelt_shared_key(key: &str, kind: &KindRegistration, shared_keys: KeyGroups) -> bool {
    find_closest_name(key, KeySpec::iter_names(shared_keys)).is_some()
        && !build_kind_properties(kind, &mut Default::default()).contains_key(key)
}
