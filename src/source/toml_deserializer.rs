//! A serde `Deserializer` for the spanned TOML tree, with errors that convert to diagnostics.

use std::fmt;
use std::ops::Range;

use itertools::Itertools;
use serde::de::value::{MapAccessDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeSeed, Deserializer, Expected, IntoDeserializer, MapAccess, Unexpected, Visitor,
};

use super::{TomlEntry, TomlValue, TomlValueKind};

#[derive(Debug, thiserror::Error)]
#[error("{kind}")]
pub(super) struct DeserializeError {
    kind: ErrorKind,
    /// The span of the key of the outermost entry that contains the error.
    pub key_span: Option<Range<usize>>,
}

#[derive(Debug, thiserror::Error)]
enum ErrorKind {
    #[error("unknown key `{key}`{}", if .expected.is_empty() { ", there are no keys" } else { "" })]
    UnknownKey {
        key: String,
        expected: &'static [&'static str],
    },
    #[error("missing key `{0}`")]
    MissingKey(&'static str),
    #[error("unknown value `{value}`")]
    UnknownVariant {
        value: String,
        expected: &'static [&'static str],
    },
    #[error("invalid type: {actual}")]
    InvalidType { actual: String, expected: String },
    #[error("invalid value: {actual}")]
    InvalidValue { actual: String, expected: String },
    #[error("invalid length {actual}")]
    InvalidLength { actual: usize, expected: String },
    #[error("{message}")]
    Custom {
        message: String,
        expected: Option<String>,
    },
}

impl DeserializeError {
    pub fn suggest_fix(&self) -> String {
        let expected = match &self.kind {
            ErrorKind::UnknownKey { expected, .. } | ErrorKind::UnknownVariant { expected, .. } => {
                format_expected_names(expected)
            }
            ErrorKind::InvalidType { expected, .. }
            | ErrorKind::InvalidValue { expected, .. }
            | ErrorKind::InvalidLength { expected, .. } => Some(expected.clone()),
            ErrorKind::Custom { expected, .. } => expected.clone(),
            ErrorKind::MissingKey(_) => None,
        };
        match expected {
            Some(expected) => format!("use {expected}"),
            None => "correct it or remove it".into(),
        }
    }

    fn with_key_span(self, key_span: &Range<usize>) -> Self {
        Self {
            key_span: Some(key_span.clone()),
            ..self
        }
    }
}

impl From<ErrorKind> for DeserializeError {
    fn from(kind: ErrorKind) -> Self {
        Self {
            kind,
            key_span: None,
        }
    }
}

impl de::Error for DeserializeError {
    /// Serde passes the error of a `try_from` or an `expecting` attribute as text alone. This
    /// crate's types write theirs as "PROBLEM, expected VALUE" in order to suggest a fix.
    fn custom<T: fmt::Display>(error: T) -> Self {
        let text = error.to_string();
        let (message, expected) = match text.split_once(", expected ") {
            Some((message, expected)) => (message.into(), Some(expected.into())),
            None => (text, None),
        };
        ErrorKind::Custom { message, expected }.into()
    }

    fn invalid_type(actual: Unexpected, expected: &dyn Expected) -> Self {
        let actual = describe_unexpected(actual);
        let expected = expected.to_string();
        ErrorKind::InvalidType { actual, expected }.into()
    }

    fn invalid_value(actual: Unexpected, expected: &dyn Expected) -> Self {
        let actual = describe_unexpected(actual);
        let expected = expected.to_string();
        ErrorKind::InvalidValue { actual, expected }.into()
    }

    fn invalid_length(actual: usize, expected: &dyn Expected) -> Self {
        let expected = expected.to_string();
        ErrorKind::InvalidLength { actual, expected }.into()
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        let value = variant.into();
        ErrorKind::UnknownVariant { value, expected }.into()
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        let key = field.into();
        ErrorKind::UnknownKey { key, expected }.into()
    }

    fn missing_field(field: &'static str) -> Self {
        ErrorKind::MissingKey(field).into()
    }
}

fn describe_unexpected(actual: Unexpected) -> String {
    match actual {
        Unexpected::Unit => "null".into(),
        _ => actual.to_string(),
    }
}

fn format_expected_names(names: &[&str]) -> Option<String> {
    match names {
        [] => None,
        [only] => Some(format!("`{only}`")),
        [first, second] => Some(format!("`{first}` or `{second}`")),
        _ => Some(format!("one of `{}`", names.iter().join("`, `"))),
    }
}

/// Deserializes one value. A number that is not an `i64` is presented as a string, which keeps its
/// digits, and a date is presented as null.
#[derive(Clone, Copy)]
pub(super) struct ValueDeserializer<'de>(pub &'de TomlValue);

impl<'de> Deserializer<'de> for ValueDeserializer<'de> {
    type Error = DeserializeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        match &self.0.kind {
            TomlValueKind::String(text) => visitor.visit_borrowed_str(text),
            TomlValueKind::Number(digits) => match digits.parse() {
                Ok(integer) => visitor.visit_i64(integer),
                Err(_) => visitor.visit_borrowed_str(digits),
            },
            TomlValueKind::Boolean(boolean) => visitor.visit_bool(*boolean),
            TomlValueKind::Array(elements) => visit_array(elements, visitor),
            TomlValueKind::Table(entries) => visitor.visit_map(EntryAccess::new(entries.iter())),
            TomlValueKind::Date => visitor.visit_unit(),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        match self.0.kind {
            TomlValueKind::Date => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        let actual = match &self.0.kind {
            TomlValueKind::Table(entries) if entries.len() == 1 => {
                return visitor.visit_enum(create_table_deserializer(entries.iter()));
            }
            TomlValueKind::Table(_) => {
                let expected = &"map with a single key";
                return Err(de::Error::invalid_value(Unexpected::Map, expected));
            }
            TomlValueKind::Number(digits) if let Ok(integer) = digits.parse() => {
                Unexpected::Signed(integer)
            }
            TomlValueKind::String(variant) | TomlValueKind::Number(variant) => {
                return visitor.visit_enum(variant.as_str().into_deserializer());
            }
            TomlValueKind::Boolean(boolean) => Unexpected::Bool(*boolean),
            TomlValueKind::Array(_) => Unexpected::Seq,
            TomlValueKind::Date => Unexpected::Unit,
        };
        Err(de::Error::invalid_type(actual, &"string or map"))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, DeserializeError> for ValueDeserializer<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn visit_array<'de, V: Visitor<'de>>(
    elements: &'de [TomlValue],
    visitor: V,
) -> Result<V::Value, DeserializeError> {
    let mut access = SeqDeserializer::new(elements.iter().map(ValueDeserializer));
    let value = visitor.visit_seq(&mut access)?;
    match access.end() {
        Ok(()) => Ok(value),
        Err(_) => Err(de::Error::invalid_length(
            elements.len(),
            &"fewer elements in array",
        )),
    }
}

/// Returns a deserializer for a table that has only `entries`.
pub(super) fn create_table_deserializer<'de, I: Iterator<Item = &'de TomlEntry>>(
    entries: I,
) -> MapAccessDeserializer<EntryAccess<'de, I>> {
    MapAccessDeserializer::new(EntryAccess::new(entries))
}

pub(super) struct EntryAccess<'de, I> {
    remaining_entries: I,
    /// The entry whose key has been visited, and whose value is next.
    current_entry: Option<&'de TomlEntry>,
}

impl<I> EntryAccess<'_, I> {
    fn new(entries: I) -> Self {
        Self {
            remaining_entries: entries,
            current_entry: None,
        }
    }
}

impl<'de, I: Iterator<Item = &'de TomlEntry>> MapAccess<'de> for EntryAccess<'de, I> {
    type Error = DeserializeError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Self::Error> {
        self.current_entry = self.remaining_entries.next();
        let Some(entry) = self.current_entry else {
            return Ok(None);
        };
        seed.deserialize(entry.key.as_str().into_deserializer())
            .map(Some)
            .map_err(|error: DeserializeError| error.with_key_span(&entry.key_span))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, Self::Error> {
        let entry = self.current_entry.take();
        let entry = entry.expect("serde visits a key before its value");
        seed.deserialize(ValueDeserializer(&entry.value))
            .map_err(|error| error.with_key_span(&entry.key_span))
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;
    use crate::rng::IntRange;

    #[derive(Debug, Default, PartialEq, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Settings {
        size: u8,
        mode: Option<Mode>,
        range: Option<IntRange>,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Mode {
        Fast,
        Slow,
    }

    fn deserialize_settings(text: &str) -> Result<Settings, DeserializeError> {
        Settings::deserialize(ValueDeserializer(&TomlValue::from_test_text(text)))
    }

    #[test]
    fn a_table_deserializes_into_a_struct() {
        let expected = Settings {
            size: 3,
            mode: Some(Mode::Slow),
            range: Some(IntRange(2, 4)),
        };
        let actual = deserialize_settings("size = 3\nmode = 'slow'\nrange = [2, 4]");
        assert_eq!(actual.unwrap(), expected);
    }

    #[test]
    fn an_error_has_a_message_and_a_fix() {
        let cases = [
            (
                "x = 1",
                "unknown key `x`",
                "use one of `size`, `mode`, `range`",
            ),
            ("mode = 'x'", "unknown value `x`", "use `fast` or `slow`"),
            ("size = 300", "invalid value: integer `300`", "use u8"),
            ("size = 0.5", "invalid type: string \"0.5\"", "use u8"),
            (
                "range = [4, 2]",
                "this range runs backwards",
                "use the smaller number first",
            ),
        ];
        for (text, expected_message, expected_fix) in cases {
            let error = deserialize_settings(text).unwrap_err();
            assert_eq!(error.to_string(), expected_message);
            assert_eq!(error.suggest_fix(), expected_fix);
        }
    }

    #[test]
    fn an_error_in_a_nested_table_has_the_span_of_the_outermost_key() {
        let error = deserialize_settings("size = 1\nmode = { x = 1 }").unwrap_err();
        assert_eq!(error.key_span, Some(9..13));
    }
}
