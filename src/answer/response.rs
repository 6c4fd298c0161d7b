//! Parsed input, and its comparison with a value.

use std::sync::Arc;

use super::{AnswerParseError, AnswerValue, Working};
use crate::document::text;
use crate::model::Number;
use crate::notation::DecimalLiteral;

/// The result of parsing the learner's input.
#[derive(Clone, Debug)]
pub struct ParsedResponse {
    pub value: AnswerValue,
    /// The final terms of a numeric answer, such as `2/5 = 0.4`. Empty for any other answer.
    pub(super) equality_terms: Vec<EqualityChainTerm>,
    pub(super) working: Option<Arc<Working>>,
}

impl From<AnswerValue> for ParsedResponse {
    fn from(value: AnswerValue) -> Self {
        Self {
            value,
            equality_terms: Vec::new(),
            working: None,
        }
    }
}

impl ParsedResponse {
    /// Returns whether this is `value`, either exactly or as an accepted rounding.
    pub fn matches(&self, value: &AnswerValue) -> bool {
        if self.value == *value {
            return true;
        }
        let Some(number) = value.as_number() else {
            return false;
        };
        let terms = &self.equality_terms;
        // An exact term is the answer, so a rounding beside it must not match a different value.
        let has_exact_term = terms.iter().any(EqualityChainTerm::is_exact);
        !has_exact_term && terms.iter().any(|term| term.matches_value(number))
    }

    /// Returns the lines of a numeric answer.
    pub fn working(&self) -> Option<&Working> {
        self.working.as_deref()
    }

    /// Fails, naming the step, if the sides of an `=` disagree.
    pub fn check_equalities(&self) -> Result<(), AnswerParseError> {
        let Some(working) = self.working() else {
            return Ok(());
        };
        let Some(equality) = working.false_equalities().first() else {
            return Ok(());
        };
        let line_name = working.format_line_name(equality.line_index);
        let location = text!("in {}, ", &line_name).include_if(!line_name.is_empty());
        Err(AnswerParseError::new(location + equality.describe()))
    }
}

/// One of the expressions in a chain of equalities.
#[derive(Clone, Debug)]
pub(super) struct EqualityChainTerm {
    pub is_evaluated: bool,
    pub value: Number,
    /// The term as a decimal literal, if it may be a rounding.
    pub rounded_decimal: Option<DecimalLiteral>,
}

impl EqualityChainTerm {
    /// Returns whether this is a fully evaluated number that cannot be a rounding.
    pub fn is_exact(&self) -> bool {
        self.rounded_decimal.is_none() && self.is_evaluated
    }

    pub fn matches_value(&self, exact_value: &Number) -> bool {
        self.value == *exact_value
            || self
                .rounded_decimal
                .as_ref()
                .is_some_and(|decimal| decimal.is_acceptable_rounding(exact_value))
    }
}
