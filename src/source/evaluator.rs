//! Evaluates parsed expressions and texts for one set of parameter values.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{Diagnostic, MAX_DIAGNOSTICS};
use crate::model::Number;
use crate::notation::{
    Expr, NumberError, ParameterBindingSlice, find_closest_name, format_decimal_or_fraction,
    format_number_for_surrounding_text,
};

/// The limit on the total size of a file's numbers, since a few characters can evaluate to 10,000
/// digits.
const MAX_TOTAL_NUMBER_BITS: u64 = 1 << 29;
/// A larger number is not cached, so that each use counts towards the limit on total size.
const MAX_CACHED_NUMBER_BITS: u64 = 127;

pub type ParameterValues = Vec<(String, Number)>;

/// Returns a suffix such as " (when p = 0.6, tip = 7)", which is empty if `bindings` is.
pub fn format_bindings_message_suffix(bindings: &ParameterBindingSlice) -> String {
    if bindings.is_empty() {
        return String::new();
    }
    let equations = bindings
        .iter()
        .map(|(name, value)| format!("{name} = {}", format_decimal_or_fraction(value)))
        .join(", ");
    format!(" (when {equations})")
}

/// A parsed expression, with the text and the span that its diagnostics need.
#[derive(Debug)]
pub(crate) struct SpannedExpr {
    pub expr: Arc<Expr>,
    pub(super) text: Arc<str>,
    pub span: Range<usize>,
}

/// A string that is split into literal segments and `${…}` expressions.
#[derive(Debug, Default)]
pub(crate) struct TextTemplate {
    pub(super) leading_literal: String,
    pub(super) interpolations: Vec<Interpolation>,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Interpolation {
    pub expr: SpannedExpr,
    pub following_literal: String,
}

/// The parameter values of one variant, and the diagnostics that they have caused.
#[derive(Default)]
pub(crate) struct Evaluator {
    bindings: ParameterValues,
    diagnostics: Vec<Diagnostic>,
    /// How many of `diagnostics` concern only a number, and so leave a world's structure valid.
    number_error_count: usize,
    total_number_bits: u64,
    numbers_by_text: FxHashMap<Arc<str>, Number>,
}

impl Evaluator {
    pub fn new(bindings: &ParameterBindingSlice) -> Self {
        Self {
            bindings: bindings.to_vec(),
            ..Self::default()
        }
    }

    pub fn bindings(&self) -> &ParameterBindingSlice {
        &self.bindings
    }

    pub fn evaluate_number(&mut self, expression: &SpannedExpr) -> Option<Number> {
        let SpannedExpr { expr, text, span } = expression;
        if let Some(number) = self.numbers_by_text.get(text) {
            return Some(number.clone());
        }
        if self.is_over_total_bit_limit() {
            return None;
        }
        let value = expr
            .evaluate(&self.bindings)
            .inspect_err(|error| self.report_invalid_number_expression(text, span, error))
            .ok()?;
        let bit_count = count_bits(&value);
        if bit_count <= MAX_CACHED_NUMBER_BITS {
            self.numbers_by_text.insert(text.clone(), value.clone());
        }
        self.total_number_bits += bit_count;
        if self.is_over_total_bit_limit() {
            self.report_error(
                span,
                "this file's numbers have over 160 million digits between them",
                "use smaller numbers",
            );
        }
        Some(value)
    }

    /// `description` names the value in a diagnostic, as in "the horizon".
    pub fn evaluate_integer(
        &mut self,
        expression: &SpannedExpr,
        description: &str,
        range: RangeInclusive<i64>,
    ) -> Option<i64> {
        let number = self.evaluate_number(expression)?;
        self.require_integer_in_range(&number, &expression.span, description, range)
    }

    pub fn require_integer_in_range(
        &mut self,
        number: &Number,
        span: &Range<usize>,
        description: &str,
        range: RangeInclusive<i64>,
    ) -> Option<i64> {
        if number.is_integer()
            && let Some(integer) = number.numer().to_i64()
            && range.contains(&integer)
        {
            return Some(integer);
        }
        let (min, max) = range.into_inner();
        let message = format!(
            "{description} cannot be {}",
            format_decimal_or_fraction(number)
        );
        let fix = format!("use a whole number from {min} to {max}");
        self.report_error(span, message, fix);
        None
    }

    /// Returns the trimmed text of `template`, with each `${…}` replaced by its value.
    pub fn evaluate_text(&mut self, template: &TextTemplate) -> Option<String> {
        let mut text = template.leading_literal.clone();
        for interpolation in &template.interpolations {
            let value = self.evaluate_number(&interpolation.expr)?;
            let literal = &interpolation.following_literal;
            text += &format_number_for_surrounding_text(&value, &text, literal);
            text += literal;
        }
        Some(text.trim().to_owned())
    }

    pub fn report_error(
        &mut self,
        span: &Range<usize>,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        if !self.is_over_diagnostic_limit() {
            let diagnostic = Diagnostic::new(span.clone(), message, fix);
            self.diagnostics.push(diagnostic);
        }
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
        // The search is slow, so it is skipped for a diagnostic that would be dropped.
        if self.is_over_diagnostic_limit() {
            return;
        }
        let fix = match find_closest_name(name, known_names) {
            Some(closest_name) => format!("did you mean “{closest_name}”? If not, {fix}"),
            None => fix.into(),
        };
        self.report_error(span, message, fix);
    }

    /// Reports an error that leaves [`Self::has_only_number_errors`] unchanged.
    pub fn report_number_error(
        &mut self,
        span: &Range<usize>,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        if !self.is_over_diagnostic_limit() {
            self.number_error_count += 1;
            self.report_error(span, message, fix);
        }
    }

    pub fn report_invalid_number_expression(
        &mut self,
        text: &str,
        span: &Range<usize>,
        error: &NumberError,
    ) {
        let fix = if self.bindings.is_empty() {
            "write it like 8, 0.4, \"2/5\" or \"40%\"".into()
        } else {
            let names = self.bindings.iter().map(|(name, _)| name).join(", ");
            format!("use numbers, + - * / ^ and the parameters {names}")
        };
        self.report_number_error(span, format!("“{text}” is not a number: {error}"), fix);
    }

    pub(super) fn add_diagnostics(&mut self, diagnostics: Vec<Diagnostic>) {
        self.diagnostics.extend(diagnostics);
    }

    /// Inserts a copy of the diagnostics of `earlier` before those of `self`.
    pub fn prepend_diagnostics_from(&mut self, earlier: &Self) {
        self.diagnostics
            .splice(..0, earlier.diagnostics.iter().cloned());
        self.number_error_count += earlier.number_error_count;
    }

    pub fn diagnostic_count(&self) -> usize {
        self.diagnostics.len()
    }

    pub fn has_only_number_errors(&self) -> bool {
        self.diagnostics.len() == self.number_error_count
    }

    fn is_over_diagnostic_limit(&self) -> bool {
        self.diagnostics.len() > MAX_DIAGNOSTICS
    }

    fn is_over_total_bit_limit(&self) -> bool {
        self.total_number_bits > MAX_TOTAL_NUMBER_BITS
    }

    /// Returns the diagnostics, each with the parameter values appended to its message.
    pub fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        for diagnostic in &mut self.diagnostics {
            diagnostic.message += &format_bindings_message_suffix(&self.bindings);
        }
        self.diagnostics
    }

    /// Returns `value` if it is `Some` and no diagnostic has been reported.
    pub fn into_result<T>(self, value: Option<T>) -> Result<T, Vec<Diagnostic>> {
        match value {
            Some(value) if self.diagnostics.is_empty() => Ok(value),
            _ => Err(self.into_diagnostics()),
        }
    }
}

fn count_bits(number: &Number) -> u64 {
    number.numer().bits() + number.denom().bits()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::integer;
    use crate::source::{TomlReader, TomlValue};

    fn interpolate(text: &str, n: i64) -> Result<String, Vec<Diagnostic>> {
        let bindings = [("n".into(), integer(n))];
        let table = TomlValue::from_test_text(&format!("text = '{text}'"));
        let template = TomlReader::with_bindings(&bindings)
            .parse_text_template(table.get("text").unwrap())
            .unwrap();
        let mut evaluator = Evaluator::new(&bindings);
        let text = evaluator.evaluate_text(&template);
        evaluator.into_result(text)
    }

    #[test]
    fn each_expression_in_a_text_is_replaced_by_its_value() {
        let text = interpolate(" Is ${n + 1} more than 2 - ${n}? ", -3);
        assert_eq!(text.unwrap(), "Is −2 more than 2 - (−3)?");
    }

    #[test]
    fn an_evaluation_error_names_the_parameter_values() {
        let diagnostics = interpolate("${1 / n}", 0).unwrap_err();
        assert_eq!(
            diagnostics[0].message,
            "“1 / n” is not a number: it divides by zero (when n = 0)"
        );
    }
}
