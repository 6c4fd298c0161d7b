//! Extracts typed values from a TOML tree, and collects a diagnostic for each invalid one.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::evaluator::Interpolation;
use super::toml_deserializer::{ValueDeserializer, create_table_deserializer};
use super::{
    Diagnostic, DiagnosticReport, Evaluator, KeySpec, SourceFile, SpannedExpr,
    SuspiciousTextPolicy, TextTemplate, TomlEntry, TomlValue, TomlValueKind,
};
use crate::model::Number;
use crate::notation::{
    ComparisonChain, Expr, NumberError, ParameterBindingSlice, ParseOptions, parse_expression,
};

/// A method that returns `None` has reported the reason.
#[derive(Default)]
pub struct TomlReader {
    typo_policy: SuspiciousTextPolicy,
    /// Holds the parameter values and the diagnostics.
    evaluator: Evaluator,
    parameter_names: Vec<String>,
    /// A large world repeats a few numbers many times, so equal texts share one syntax tree.
    interned_expressions: FxHashMap<Arc<str>, Arc<Expr>>,
}

/// Construction and results.
impl TomlReader {
    pub fn new(typo_policy: SuspiciousTextPolicy) -> Self {
        Self {
            typo_policy,
            ..Self::default()
        }
    }

    /// Creates a reader for one variant, whose numbers and texts may use `bindings`.
    pub(crate) fn with_bindings(bindings: &ParameterBindingSlice) -> Self {
        Self {
            evaluator: Evaluator::new(bindings),
            parameter_names: bindings.iter().map(|(name, _)| name.clone()).collect(),
            ..Self::default()
        }
    }

    pub fn typo_policy(&self) -> SuspiciousTextPolicy {
        self.typo_policy
    }

    pub fn parameter_names(&self) -> &[String] {
        &self.parameter_names
    }

    pub(crate) fn evaluator_mut(&mut self) -> &mut Evaluator {
        &mut self.evaluator
    }

    pub fn diagnostic_count(&self) -> usize {
        self.evaluator.diagnostic_count()
    }

    pub(crate) fn into_evaluator(self) -> Evaluator {
        self.evaluator
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.evaluator.into_diagnostics()
    }

    /// Returns `value` if it is `Some` and no diagnostic has been reported.
    pub fn into_result<T>(self, value: Option<T>) -> Result<T, Vec<Diagnostic>> {
        self.evaluator.into_result(value)
    }

    pub fn into_result_or_diagnostic_report<T>(
        self,
        source: &SourceFile,
        value: Option<T>,
    ) -> Result<T, DiagnosticReport> {
        self.into_result(value)
            .map_err(|diagnostics| DiagnosticReport::new(source, diagnostics))
    }
}

/// Diagnostics.
impl TomlReader {
    pub fn report_error(
        &mut self,
        span: &Range<usize>,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.evaluator.report_error(span, message, fix);
    }

    /// Reports that `name` is not in `known_names`. A similar name is suggested before `fix`.
    pub fn report_unknown_name<'a>(
        &mut self,
        span: &Range<usize>,
        name: &str,
        message: String,
        known_names: impl IntoIterator<Item = &'a str>,
        fix: &str,
    ) {
        self.evaluator
            .report_unknown_name(span, name, message, known_names, fix);
    }

    pub fn add_diagnostics(&mut self, diagnostics: Vec<Diagnostic>) {
        self.evaluator.add_diagnostics(diagnostics);
    }
}

/// Tables and strings. Each `example` is valid TOML, which the suggested fix quotes.
impl TomlReader {
    pub fn require_table<'v>(
        &mut self,
        value: &'v TomlValue,
        example: &str,
    ) -> Option<&'v [TomlEntry]> {
        if !value.is_table() {
            let fix = format!("write it like {example}");
            self.report_error(&value.span, "this must be a table", fix);
            return None;
        }
        Some(value.entries())
    }

    /// Returns the entries of the optional table at `key` of `parent`.
    pub fn read_table_entries<'v>(
        &mut self,
        parent: &'v TomlValue,
        key: &str,
        example: &str,
    ) -> &'v [TomlEntry] {
        parent
            .get(key)
            .and_then(|table| self.require_table(table, example))
            .unwrap_or_default()
    }

    pub fn reject_unknown_keys(&mut self, table: &TomlValue, key_groups: &[&[KeySpec]]) {
        for TomlEntry { key, key_span, .. } in table.entries() {
            if !KeySpec::is_key_in_groups(key, key_groups) {
                let known_keys = KeySpec::iter_names(key_groups);
                let message = format!("unknown key “{key}”");
                let fix = format!("use one of: {}", known_keys.clone().join(", "));
                self.report_unknown_name(key_span, key, message, known_keys, &fix);
            }
        }
    }

    pub fn require_key<'v>(
        &mut self,
        table: &'v TomlValue,
        key: &str,
        example: &str,
    ) -> Option<&'v TomlValue> {
        let value = table.get(key);
        if value.is_none() {
            let fix = format!("add it, as in {example}");
            self.report_error(&table.span, format!("“{key}” is missing"), fix);
        }
        value
    }

    pub fn read_string<'v>(&mut self, value: &'v TomlValue) -> Option<&'v str> {
        let text = value.as_text();
        if text.is_none() {
            self.report_error(&value.span, "this must be text", "put it in \"quotes\"");
        }
        text
    }
}

/// Expressions. A `parse_` method does not evaluate, and a `read_` method does.
impl TomlReader {
    pub(crate) fn parse_text_template(&mut self, value: &TomlValue) -> Option<TextTemplate> {
        let mut segments = self.read_string(value)?.split("${");
        let mut template = TextTemplate {
            leading_literal: segments.next().unwrap_or_default().into(),
            interpolations: Vec::new(),
            span: value.span.clone(),
        };
        for segment in segments {
            let Some((expression, literal)) = segment.split_once('}') else {
                let fix = "end it with }, as in ${p}";
                self.evaluator
                    .report_number_error(&value.span, "a “${” is never closed", fix);
                return None;
            };
            template.interpolations.push(Interpolation {
                expr: self.parse_expression(expression, &value.span)?,
                following_literal: literal.into(),
            });
        }
        Some(template)
    }

    pub(crate) fn parse_number_expression(&mut self, value: &TomlValue) -> Option<SpannedExpr> {
        let text = self.require_number_text(value)?;
        self.parse_expression(text, &value.span)
    }

    pub fn read_number(&mut self, value: &TomlValue) -> Option<Number> {
        let expression = self.parse_number_expression(value)?;
        self.evaluator.evaluate_number(&expression)
    }

    /// Returns `Ok(None)` if `text` has no comparison operator. An error is not reported.
    pub fn parse_comparison(&self, text: &str) -> Result<Option<ComparisonChain>, NumberError> {
        ComparisonChain::parse(text, self.parse_options())
    }

    pub fn is_expression(&self, text: &str) -> bool {
        parse_expression(text, self.parse_options()).is_ok()
    }

    pub fn report_invalid_number_expression(
        &mut self,
        text: &str,
        span: &Range<usize>,
        error: &NumberError,
    ) {
        self.evaluator
            .report_invalid_number_expression(text, span, error);
    }

    /// `description` names the value in a diagnostic, as in "the horizon".
    pub fn read_integer(
        &mut self,
        value: &TomlValue,
        description: &str,
        range: RangeInclusive<i64>,
    ) -> Option<i64> {
        let expression = self.parse_number_expression(value)?;
        self.evaluator
            .evaluate_integer(&expression, description, range)
    }

    fn require_number_text<'v>(&mut self, value: &'v TomlValue) -> Option<&'v str> {
        let text = value.as_text();
        if text.is_none() {
            let fix = "write it like 8, 0.4 or \"2/5\"";
            self.evaluator
                .report_number_error(&value.span, "this must be a number", fix);
        }
        text
    }

    pub(crate) fn parse_expression(
        &mut self,
        text: &str,
        span: &Range<usize>,
    ) -> Option<SpannedExpr> {
        let (text, expr) = self
            .intern_expression(text)
            .inspect_err(|error| self.report_invalid_number_expression(text, span, error))
            .ok()?;
        Some(SpannedExpr {
            expr,
            text,
            span: span.clone(),
        })
    }

    fn intern_expression(&mut self, text: &str) -> Result<(Arc<str>, Arc<Expr>), NumberError> {
        if let Some((text, expr)) = self.interned_expressions.get_key_value(text) {
            return Ok((text.clone(), expr.clone()));
        }
        let expr = Arc::new(parse_expression(text, self.parse_options())?);
        let text = Arc::<str>::from(text);
        self.interned_expressions.insert(text.clone(), expr.clone());
        Ok((text, expr))
    }

    fn parse_options(&self) -> ParseOptions<'_> {
        ParseOptions {
            parameter_names: &self.parameter_names,
            is_count: false,
        }
    }
}

/// Types that implement `Deserialize`.
impl TomlReader {
    /// If `value` is a string, it is normalised with [`TomlValue::to_normalized_keyword`] first.
    pub fn deserialize_value<T: DeserializeOwned>(&mut self, value: &TomlValue) -> Option<T> {
        let keyword = value.to_normalized_keyword().map(|keyword| TomlValue {
            span: value.span.clone(),
            kind: TomlValueKind::String(keyword),
        });
        T::deserialize(ValueDeserializer(keyword.as_ref().unwrap_or(value)))
            .inspect_err(|error| {
                self.report_error(&value.span, error.to_string(), error.suggest_fix());
            })
            .ok()
    }

    /// Deserializes a struct whose fields all have defaults, and reports every invalid entry.
    pub fn deserialize_settings<'v, T: DeserializeOwned>(
        &mut self,
        mut entries: impl Iterator<Item = &'v TomlEntry>,
    ) -> Option<T> {
        let mut is_valid = true;
        // Serde stops at the first error, so each pass resumes after the entry that caused one.
        loop {
            let error = match T::deserialize(create_table_deserializer(entries.by_ref())) {
                Ok(settings) => return is_valid.then_some(settings),
                Err(error) => error,
            };
            let span = error.key_span.clone();
            let is_entry_error = span.is_some();
            self.report_error(
                &span.unwrap_or_default(),
                error.to_string(),
                error.suggest_fix(),
            );
            if !is_entry_error {
                return None;
            }
            is_valid = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, PartialEq, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Settings {
        size: u8,
        shuffle: bool,
    }

    #[test]
    fn every_invalid_setting_is_reported_at_its_key() {
        let text = "size = true\nshuffle = true\ncolour = 1";
        let table = TomlValue::from_test_text(text);
        let mut reader = TomlReader::default();
        let settings = reader.deserialize_settings::<Settings>(table.entries().iter());
        assert_eq!(settings, None);
        let diagnostics = reader.into_diagnostics().into_iter();
        let keys = diagnostics.map(|item| &text[item.span]).collect_vec();
        assert_eq!(keys, ["size", "colour"]);
    }

    #[test]
    fn an_invalid_number_is_reported_at_each_use() {
        let table = TomlValue::from_test_text("a = '1/0'\nb = '1/0'");
        let mut reader = TomlReader::default();
        reader.read_number(table.get("a").unwrap());
        reader.read_number(table.get("b").unwrap());
        assert_eq!(reader.diagnostic_count(), 2);
        assert!(reader.evaluator.has_only_number_errors());
    }

    #[test]
    fn equal_texts_share_one_syntax_tree() {
        let mut reader = TomlReader::default();
        let first = reader.parse_expression("1/3", &(0..3)).unwrap();
        let second = reader.parse_expression("1/3", &(4..7)).unwrap();
        assert!(Arc::ptr_eq(&first.expr, &second.expr));
    }

    #[test]
    fn a_fraction_is_not_an_integer_in_range() {
        let table = TomlValue::from_test_text("level = '3/2'");
        let mut reader = TomlReader::default();
        let level = reader.read_integer(table.get("level").unwrap(), "a level", 1..=4);
        assert_eq!(level, None);
        let diagnostics = reader.into_diagnostics();
        assert_eq!(diagnostics[0].message, "a level cannot be 1.5");
    }
}
