//! Parses and evaluates the comparisons of a `require` key.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::error::NumberError;
use super::evaluate::ParameterBindingSlice;
use super::expr::Expr;
use super::limits::MAX_INPUT_CHARACTERS;
use super::parse_options::ParseOptions;
use super::parser::parse_expression;

/// Each operator with the orderings that satisfy it. An operator comes before any prefix of itself.
const COMPARISON_OPERATORS: &[(&str, &[Ordering])] = &[
    ("<=", &[Less, Equal]),
    ("≤", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("≥", &[Greater, Equal]),
    ("!=", &[Less, Greater]),
    ("≠", &[Less, Greater]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];

/// A comparison such as `p + q < 1` or `0 < p <= 0.5`.
#[derive(Clone, Debug)]
pub struct ComparisonChain {
    operands: Vec<Expr>,
    /// For each pair of adjacent operands, the orderings that satisfy the operator between them.
    accepted_orderings: Vec<&'static [Ordering]>,
}

impl ComparisonChain {
    /// Returns `Ok(None)` if `text` is an expression with no comparison operator.
    pub fn parse(text: &str, options: ParseOptions) -> Result<Option<Self>, NumberError> {
        if text.chars().count() > MAX_INPUT_CHARACTERS {
            return Err(NumberError::InputTooLong);
        }
        let mut operands = Vec::new();
        let mut accepted_orderings = Vec::new();
        let mut rest = text;
        while let Some((offset, symbol, orderings)) = COMPARISON_OPERATORS
            .iter()
            .filter_map(|&(symbol, orderings)| Some((rest.find(symbol)?, symbol, orderings)))
            .min_by_key(|&(offset, ..)| offset)
        {
            operands.push(parse_expression(&rest[..offset], options)?);
            accepted_orderings.push(orderings);
            rest = &rest[offset + symbol.len()..];
        }
        operands.push(parse_expression(rest, options)?);
        Ok((!accepted_orderings.is_empty()).then_some(Self {
            operands,
            accepted_orderings,
        }))
    }

    pub fn evaluate(&self, bindings: &ParameterBindingSlice) -> Result<bool, NumberError> {
        let values: Vec<_> = self
            .operands
            .iter()
            .map(|operand| operand.evaluate(bindings))
            .collect::<Result<_, _>>()?;
        Ok(values
            .array_windows()
            .zip(&self.accepted_orderings)
            .all(|([left, right], orderings)| orderings.contains(&left.cmp(right))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(text: &str) -> Option<bool> {
        let chain = ComparisonChain::parse(text, ParseOptions::default()).unwrap()?;
        Some(chain.evaluate(&[]).unwrap())
    }

    #[test]
    fn every_comparison_in_a_chain_must_hold() {
        assert_eq!(evaluate("0 < 1/2 <= 0.5"), Some(true));
        assert_eq!(evaluate("0 < 1/2 < 0.5"), Some(false));
    }

    #[test]
    fn an_expression_alone_is_not_a_comparison() {
        assert_eq!(evaluate("1 + 1"), None);
    }
}
