//! Converts a parsed expression to a calculation.

use super::{Calculation, GivenKind, Operator};
use crate::model::number::count_max_fraction_part_bits;
use crate::model::{Number, ratio};
use crate::notation::{ArithmeticOperator, Expr};

/// An operation on larger operands than this, in total, is not converted. It bounds the time that
/// any expression takes, whatever values its leaves resolve to.
const MAX_TOTAL_OPERAND_BITS: u64 = 4096;

/// A leaf of an expression, for the caller of [`Calculation::from_expression`] to resolve.
pub enum Leaf<'a> {
    /// A number or a fraction of integers, already converted. Its symbol is its text.
    Literal(Calculation),
    Parameter(&'a str),
}

impl Calculation {
    /// Converts `expression`, with each leaf replaced by the result of `resolve_leaf`. Returns
    /// `None` if that is `None`, if a value is undefined, or if the numbers are too large.
    pub fn from_expression(
        expression: &Expr,
        resolve_leaf: &mut impl FnMut(Leaf) -> Option<Self>,
    ) -> Option<Self> {
        ExpressionConverter { resolve_leaf }.convert(expression)
    }

    /// Creates a single leaf that has `value`, and is displayed as `expression`.
    pub fn from_literal(expression: &Expr, value: Number) -> Self {
        Self::new_leaf(Operator::Given(GivenKind::Other), value)
            .with_symbol(expression.to_string())
            .with_typed_decimal(expression.as_decimal())
    }
}

struct ExpressionConverter<'r, F> {
    resolve_leaf: &'r mut F,
}

impl<F: FnMut(Leaf) -> Option<Calculation>> ExpressionConverter<'_, F> {
    fn convert(&mut self, expression: &Expr) -> Option<Calculation> {
        let is_literal =
            expression.as_decimal().is_some() || matches!(expression, Expr::ExactLiteral(..));
        if is_literal {
            let literal = Calculation::from_literal(expression, expression.evaluate(&[]).ok()?);
            return (self.resolve_leaf)(Leaf::Literal(literal));
        }
        let (operator, operands) = match expression {
            Expr::Decimal(_) | Expr::ExactLiteral(..) => return None,
            Expr::Parameter(name) => return (self.resolve_leaf)(Leaf::Parameter(name)),
            Expr::OperatorChain(first, rest) => return self.convert_chain(first, rest),
            Expr::Negation(operand) => (Operator::Negation, vec![self.convert(operand)?]),
            Expr::Percent(operand) => {
                let hundredth = Calculation::constant(ratio(1, 100)).with_symbol("1%");
                (Operator::Product, vec![self.convert(operand)?, hundredth])
            }
            Expr::Power(base, exponent) => {
                let operands = vec![self.convert(base)?, self.convert(exponent)?];
                (Operator::Power, operands)
            }
            Expr::Function(function, arguments) => {
                let operands = arguments.iter().map(|argument| self.convert(argument));
                (
                    Operator::Function(*function),
                    operands.collect::<Option<_>>()?,
                )
            }
        };
        build_bounded_node(operator, operands)
    }

    fn convert_chain(
        &mut self,
        first: &Expr,
        rest: &[(ArithmeticOperator, Expr)],
    ) -> Option<Calculation> {
        use ArithmeticOperator::{Add, Divide, Multiply, Subtract};

        let is_sum = matches!(rest, [(Add | Subtract, _), ..]);
        let chain_operator = if is_sum {
            Operator::Sum
        } else {
            Operator::Product
        };
        let later_links = rest.iter().map(|(operator, operand)| (*operator, operand));
        let mut links = std::iter::once((Multiply, first))
            .chain(later_links)
            .peekable();
        let mut operands = Vec::new();
        while let Some((operator, operand)) = links.next() {
            let denominator = links.next_if(|(next_operator, next)| {
                (operator, *next_operator) == (Multiply, Divide)
                    && operand.as_integer().is_some()
                    && next.as_integer().is_some()
            });
            let converted = match denominator {
                Some((_, denominator)) => self.convert_fraction(operand, denominator)?,
                None => self.convert(operand)?,
            };
            match operator {
                Add | Multiply => operands.push(converted),
                Subtract => operands.push(-converted),
                Divide => {
                    let dividend = build_chain_node(chain_operator, operands)?;
                    let quotient = vec![dividend, converted];
                    operands = vec![build_bounded_node(Operator::Quotient, quotient)?];
                }
            }
        }
        build_chain_node(chain_operator, operands)
    }

    /// A fraction of integers is one literal, but keeps its operands, since it may be a division.
    fn convert_fraction(&mut self, numerator: &Expr, denominator: &Expr) -> Option<Calculation> {
        let operands = vec![self.convert(numerator)?, self.convert(denominator)?];
        let fraction = build_bounded_node(Operator::Quotient, operands)?
            .with_symbol(format!("{numerator}/{denominator}"));
        (self.resolve_leaf)(Leaf::Literal(fraction))
    }
}

fn build_chain_node(operator: Operator, mut operands: Vec<Calculation>) -> Option<Calculation> {
    if operands.len() == 1 {
        return operands.pop();
    }
    build_bounded_node(operator, operands)
}

fn build_bounded_node(operator: Operator, operands: Vec<Calculation>) -> Option<Calculation> {
    let values = operands.iter().map(Calculation::value);
    if values.map(count_max_fraction_part_bits).sum::<u64>() > MAX_TOTAL_OPERAND_BITS {
        return None;
    }
    Calculation::try_new(operator, operands)
}

#[cfg(test)]
impl Calculation {
    /// Parses `text`, which has no parameters.
    pub(crate) fn from_test_text(text: &str) -> Self {
        let expression = crate::notation::parse_expression(text, Default::default()).unwrap();
        let mut resolve_leaf = |leaf: Leaf| match leaf {
            Leaf::Literal(literal) => Some(literal),
            Leaf::Parameter(_) => None,
        };
        Self::from_expression(&expression, &mut resolve_leaf).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_keep_their_text() {
        let calculation = Calculation::from_test_text("2/5*3 - 0.240(-2) + 50%/2");
        assert_eq!(
            calculation.format_equation().to_string(),
            "2/5 × 3 − 0.240 × (−2) + 50% ÷ 2 = 1.93"
        );
    }

    #[test]
    fn division_groups_from_the_left() {
        let calculation = Calculation::from_test_text("0.5*12/2/3*4");
        assert_eq!(*calculation.value(), ratio(4, 1));
    }
}
