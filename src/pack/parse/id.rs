//! The ids of packs, questions and topics, which appear in codes and file names.

use itertools::Itertools;

use crate::source::{TomlReader, TomlValue};

const MAX_ID_LENGTH: usize = 60;

/// Converts `name` to a valid id.
pub fn sanitize_id(name: &str) -> String {
    let hyphenated = name
        .split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))
        .filter(|word| !word.is_empty())
        .join("-");
    let id: String = hyphenated
        .chars()
        .skip_while(|c| !c.is_alphanumeric())
        .take(MAX_ID_LENGTH)
        .collect();
    if id.is_empty() { "pack".into() } else { id }
}

pub(super) fn parse_id<'a>(value: &'a TomlValue, reader: &mut TomlReader) -> Option<&'a str> {
    let id = reader.read_string(value)?;
    let sanitized_id = sanitize_id(id);
    if id != sanitized_id {
        let fix = format!(
            "use up to {MAX_ID_LENGTH} letters, digits and hyphens, as in \"{sanitized_id}\""
        );
        reader.report_error(&value.span, format!("“{id}” cannot be an id"), fix);
        return None;
    }
    Some(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_and_punctuation_become_single_hyphens() {
        assert_eq!(sanitize_id("Week 1 (new)"), "Week-1-new");
    }

    #[test]
    fn an_id_cannot_begin_with_a_relative_path() {
        assert_eq!(sanitize_id("../week.1"), "week.1");
    }

    #[test]
    fn a_name_with_no_letters_or_digits_gets_a_default_id() {
        assert_eq!(sanitize_id("?!"), "pack");
    }
}
