//! Finds the value of a numeric answer, and checks it against the type of number that is required.

use num_traits::{Signed, ToPrimitive};

use super::response::EqualityChainTerm;
use super::working::parse_working;
use super::{AnswerParseError, AnswerValue, FalseEqualityCause, ParsedResponse, Working};
use crate::model::{Number, integer};
use crate::notation::DecimalLiteral;

/// Earlier terms of a chain do not affect its value. The limit keeps the search for it quick.
const MAX_FINAL_TERM_COUNT: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    Any,
    Probability,
    /// An integer, for which no rounding is accepted.
    Count,
}

impl NumberKind {
    /// Returns whether `number` is a fractional count, or a percentage without its `%` sign.
    pub(super) fn is_likely_input_error(self, number: &Number) -> bool {
        match self {
            Self::Any => false,
            Self::Probability => *number > integer(5) && *number <= integer(100),
            Self::Count => !number.is_integer(),
        }
    }
}

/// Parses `text`. With `must_be_evaluated`, it must end with a number. Sides that disagree are not
/// an error here: see [`ParsedResponse::check_equalities`].
pub(super) fn parse_numeric_response(
    text: &str,
    kind: NumberKind,
    must_be_evaluated: bool,
) -> Result<ParsedResponse, AnswerParseError> {
    let working = parse_working(text, kind)?;
    if must_be_evaluated && !working.ends_with_number() {
        return Err(AnswerParseError::new(
            "this question wants the finished number, so work the sum out",
        ));
    }
    let (value, mut terms) = find_final_terms(&working);
    if kind == NumberKind::Count {
        for term in &mut terms {
            if kind.is_likely_input_error(&term.value) {
                return Err(AnswerParseError::new("a count must be a whole number"));
            }
            term.rounded_decimal = None;
        }
    }
    let is_percentage = text.contains('%') || text.contains("cent");
    if kind == NumberKind::Probability && kind.is_likely_input_error(&value) && !is_percentage {
        return Err(AnswerParseError::new(
            "a probability is at most 1. If you mean a percentage, add a % sign",
        ));
    }
    Ok(ParsedResponse {
        value: AnswerValue::Number(value),
        equality_terms: terms,
        working: Some(working.into()),
    })
}

/// Returns the answer, and the longest end of the last line whose terms all have that value.
fn find_final_terms(working: &Working) -> (Number, Vec<EqualityChainTerm>) {
    let sides = working.last_sides().iter();
    let mut terms: Vec<_> = sides
        .map(|side| EqualityChainTerm {
            rounded_decimal: side.expression.as_decimal(),
            value: side.typed_value.clone(),
            is_evaluated: side.expression.is_fully_evaluated(),
        })
        .collect();
    // A plain fraction is the answer, even if the decimal after it is rough.
    let ends_roughly = working.false_equalities().last().is_some_and(|equality| {
        matches!(equality.cause, FalseEqualityCause::Rounding(_))
            && working
                .last_sides()
                .last()
                .is_some_and(|side| side.calculation.is_same_node(&equality.right))
    });
    if ends_roughly && matches!(&terms[..], [.., fraction, _] if fraction.is_exact()) {
        terms.pop();
    }
    terms.drain(..terms.len().saturating_sub(MAX_FINAL_TERM_COUNT));
    loop {
        match find_value_matching_all_terms(&terms) {
            Some(value) => return (value, terms),
            None => terms.remove(0),
        };
    }
}

/// Returns the first value in `terms` that every term equals or is an accepted rounding of.
fn find_value_matching_all_terms(terms: &[EqualityChainTerm]) -> Option<Number> {
    terms
        .iter()
        .map(|term| &term.value)
        .find(|value| terms.iter().all(|term| term.matches_value(value)))
        .cloned()
}

/// Returns whether the shortest accepted rounding of either number also matches the other.
pub(super) fn have_common_rounding(left: &Number, right: &Number) -> bool {
    are_within_twenty_percent(left, right)
        && (shortest_rounding_matches_other(left, right)
            || shortest_rounding_matches_other(right, left))
}

fn shortest_rounding_matches_other(number: &Number, other: &Number) -> bool {
    DecimalLiteral::find_shortest_acceptable_rounding(number)
        .is_some_and(|decimal| decimal.is_acceptable_rounding(other) || decimal.value() == *other)
}

/// A cheap necessary condition for a common rounding: numbers that agree to two significant
/// figures differ by at most about 10%.
fn are_within_twenty_percent(left: &Number, right: &Number) -> bool {
    let [left_magnitude, right_magnitude] =
        [left, right].map(|number| number.abs().to_f64().unwrap_or(f64::MAX));
    left.is_negative() == right.is_negative()
        && left_magnitude.max(right_magnitude) <= 1.2 * left_magnitude.min(right_magnitude)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;

    fn parse_value(text: &str, kind: NumberKind) -> Option<Number> {
        let response = parse_numeric_response(text, kind, false).ok()?;
        response.value.as_number().cloned()
    }

    #[test]
    fn a_chain_has_the_value_of_its_exact_term() {
        let value = parse_value("EU = 0.67 = 2/3", NumberKind::Any);
        assert_eq!(value, Some(ratio(2, 3)));
    }

    #[test]
    fn a_chain_of_unequal_terms_has_its_last_value_and_fails_the_check() {
        let response = parse_numeric_response("1 + 1 = 3", NumberKind::Any, false).unwrap();
        assert_eq!(response.value, AnswerValue::Number(integer(3)));
        assert_eq!(
            response.check_equalities().unwrap_err().to_string(),
            "1 + 1 is not equal to 3. Check that step."
        );
    }

    #[test]
    fn a_percentage_needs_its_sign() {
        let kind = NumberKind::Probability;
        assert_eq!(parse_value("40", kind), None);
        assert_eq!(parse_value("40%", kind), Some(ratio(2, 5)));
    }
}
