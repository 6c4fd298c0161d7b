//! A TOML document that keeps its spans and the exact digits of each number.

use std::ops::Range;

use num_bigint::BigInt;
use toml::Spanned;
use toml::de::{DeInteger, DeTable, DeValue};

use super::latex_escapes::{find_corrupted_command, restore_corrupted_latex_commands};
use super::syntax_errors::collect_syntax_errors;
use super::{Diagnostic, DiagnosticReport, SourceFile};
use crate::notation::{MAX_DIGITS, normalize_symbols, sanitize_text};

/// Whether to report text that is valid, but is probably not what its author meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SuspiciousTextPolicy {
    #[default]
    Reject,
    Accept,
}

#[derive(Clone, Debug)]
pub struct TomlValue {
    pub span: Range<usize>,
    pub kind: TomlValueKind,
}

#[derive(Clone, Debug)]
pub enum TomlValueKind {
    String(String),
    /// An integer or a float, as decimal text.
    Number(String),
    Boolean(bool),
    Array(Vec<TomlValue>),
    Table(Vec<TomlEntry>),
    Date,
}

#[derive(Clone, Debug)]
pub struct TomlEntry {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: TomlValue,
}

impl TomlValue {
    /// Parses `source` into its root table.
    pub fn parse(
        source: &SourceFile,
        typo_policy: SuspiciousTextPolicy,
    ) -> Result<Self, DiagnosticReport> {
        let (table, syntax_errors) = DeTable::parse_recoverable(&source.text);
        if !syntax_errors.is_empty() {
            let diagnostics = collect_syntax_errors(&source.text);
            return Err(DiagnosticReport::new(source, diagnostics));
        }
        let root = Self {
            span: 0..0,
            kind: convert_table(table.into_inner()),
        };
        let mut diagnostics = Vec::new();
        if typo_policy == SuspiciousTextPolicy::Reject && source.text.contains('\\') {
            root.collect_corrupted_latex_diagnostics(&source.text, &mut diagnostics);
        }
        if diagnostics.is_empty() {
            Ok(root)
        } else {
            Err(DiagnosticReport::new(source, diagnostics))
        }
    }

    fn collect_corrupted_latex_diagnostics(
        &self,
        source_text: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        match &self.kind {
            TomlValueKind::String(_) => {
                diagnostics.extend(find_corrupted_command(source_text, &self.span));
            }
            TomlValueKind::Array(elements) => {
                for element in elements {
                    element.collect_corrupted_latex_diagnostics(source_text, diagnostics);
                }
            }
            TomlValueKind::Table(entries) => {
                for entry in entries {
                    diagnostics.extend(find_corrupted_command(source_text, &entry.key_span));
                    entry
                        .value
                        .collect_corrupted_latex_diagnostics(source_text, diagnostics);
                }
            }
            TomlValueKind::Number(_) | TomlValueKind::Boolean(_) | TomlValueKind::Date => {}
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.get_entry(key).map(|entry| &entry.value)
    }

    pub fn get_entry(&self, key: &str) -> Option<&TomlEntry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    /// Returns the [`entries`](Self::entries) of the value at `key`, or none if `key` is absent.
    pub fn get_entries(&self, key: &str) -> &[TomlEntry] {
        self.get(key).map_or(&[], Self::entries)
    }

    /// Returns the value at `key` [as a list](Self::as_list), which is empty if `key` is absent.
    pub fn get_list(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::as_list)
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.get_entry(key).is_some()
    }

    pub fn is_table(&self) -> bool {
        matches!(self.kind, TomlValueKind::Table(_))
    }

    /// Returns the entries of a table. Any other value has none.
    pub fn entries(&self) -> &[TomlEntry] {
        match &self.kind {
            TomlValueKind::Table(entries) => entries,
            _ => &[],
        }
    }

    /// Returns the elements of an array. Any other value is a list of one element.
    pub fn as_list(&self) -> &[Self] {
        match &self.kind {
            TomlValueKind::Array(elements) => elements,
            _ => std::slice::from_ref(self),
        }
    }

    /// Returns the text of a string or a number.
    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            TomlValueKind::String(text) | TomlValueKind::Number(text) => Some(text),
            _ => None,
        }
    }

    /// Returns a string in lower case and normal width, with no final full stop.
    pub fn to_normalized_keyword(&self) -> Option<String> {
        let TomlValueKind::String(text) = &self.kind else {
            return None;
        };
        let normalized = normalize_symbols(text);
        Some(normalized.trim().trim_end_matches('.').to_lowercase())
    }
}

fn sanitize_string(text: &str) -> String {
    if text.contains(char::is_control) {
        sanitize_text(&restore_corrupted_latex_commands(text))
    } else {
        sanitize_text(text)
    }
}

fn convert_table(table: DeTable) -> TomlValueKind {
    let entries = table.into_iter().map(|(key, value)| TomlEntry {
        key: sanitize_string(key.get_ref()),
        key_span: key.span(),
        value: convert_value(value),
    });
    TomlValueKind::Table(entries.collect())
}

fn convert_value(value: Spanned<DeValue>) -> TomlValue {
    let span = value.span();
    let kind = match value.into_inner() {
        DeValue::String(text) => TomlValueKind::String(sanitize_string(&text)),
        DeValue::Integer(integer) => TomlValueKind::Number(format_integer_in_decimal(&integer)),
        DeValue::Float(float) => TomlValueKind::Number(float.as_str().into()),
        DeValue::Boolean(boolean) => TomlValueKind::Boolean(boolean),
        DeValue::Datetime(_) => TomlValueKind::Date,
        DeValue::Array(elements) => {
            TomlValueKind::Array(elements.into_iter().map(convert_value).collect())
        }
        DeValue::Table(table) => convert_table(table),
    };
    TomlValue { span, kind }
}

/// An `integer` of over `MAX_DIGITS` digits keeps its radix, and is rejected as a number later.
fn format_integer_in_decimal(integer: &DeInteger) -> String {
    let digits = integer.as_str();
    if integer.radix() == 10 || digits.len() > MAX_DIGITS {
        return integer.to_string();
    }
    BigInt::parse_bytes(digits.as_bytes(), integer.radix())
        .unwrap_or_default()
        .to_string()
}

#[cfg(test)]
impl TomlValue {
    /// Parses `text`, and panics if it is invalid.
    pub(crate) fn from_test_text(text: &str) -> Self {
        Self::parse(
            &SourceFile::new("test.toml", text),
            SuspiciousTextPolicy::Reject,
        )
        .unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_keeps_its_exact_digits() {
        let table = TomlValue::from_test_text("p = 0.10000000000000000001");
        let digits = table.get("p").unwrap().as_text();
        assert_eq!(digits, Some("0.10000000000000000001"));
    }

    #[test]
    fn a_hexadecimal_integer_becomes_decimal() {
        let table = TomlValue::from_test_text("n = 0xff");
        assert_eq!(table.get("n").unwrap().as_text(), Some("255"));
    }

    #[test]
    fn a_scalar_is_a_list_of_one_and_an_absent_key_is_an_empty_list() {
        let table = TomlValue::from_test_text("hints = 'Add them.'");
        assert_eq!(table.get_list("hints").len(), 1);
        assert_eq!(table.get_list("working").len(), 0);
    }
}
