//! The syntax tree of an arithmetic expression, and how it is displayed.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::decimal::{DecimalLiteral, format_decimal_or_fraction};
use super::function::MathFunction;
use crate::model::{Number, integer};

/// A decimal with more decimal places than this is displayed in scientific notation.
const MAX_DISPLAYED_DECIMAL_PLACES: i32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArithmeticOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    /// An integer or a terminating decimal.
    Decimal(DecimalLiteral),
    /// A mixed number, a recurring decimal or a single-token fraction, with its display text.
    ExactLiteral(Number, String),
    Parameter(String),
    Negation(Box<Expr>),
    Percent(Box<Expr>),
    Power(Box<Expr>, Box<Expr>),
    /// Only a selection has more than one argument, and every function has at least one.
    Function(MathFunction, Vec<Expr>),
    /// Left-associative operators of equal precedence.
    OperatorChain(Box<Expr>, Vec<(ArithmeticOperator, Expr)>),
}

/// How tightly a displayed expression binds, from loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Sum,
    Negation,
    Product,
    Power,
    Atom,
}

impl Expr {
    /// Returns the decimal, if the expression is a single one, such as 0.67, −67% or 6.7 × 10^−1.
    pub fn as_decimal(&self) -> Option<DecimalLiteral> {
        match self {
            Self::Decimal(decimal) => Some(decimal.clone()),
            Self::Negation(operand) => {
                let decimal = operand.as_decimal()?;
                Some(DecimalLiteral {
                    digits: -decimal.digits,
                    ..decimal
                })
            }
            Self::Percent(operand) => Some(operand.as_decimal()?.multiply_by_power_of_ten(-2)),
            Self::OperatorChain(significand, rest) => {
                let [(ArithmeticOperator::Multiply, Self::Power(base, exponent))] = &rest[..]
                else {
                    return None;
                };
                if base.as_integer()? != BigInt::from(10) {
                    return None;
                }
                let exponent = exponent.as_integer()?.to_i16()?;
                Some(
                    significand
                        .as_decimal()?
                        .multiply_by_power_of_ten(exponent.into()),
                )
            }
            Self::ExactLiteral(..) | Self::Parameter(_) | Self::Power(..) | Self::Function(..) => {
                None
            }
        }
    }

    /// Returns the integer, if the expression was typed as plain digits.
    pub fn as_integer(&self) -> Option<BigInt> {
        let decimal = self.as_decimal()?;
        (decimal.has_no_decimal_point && decimal.decimal_places == 0).then_some(decimal.digits)
    }

    /// Returns whether no arithmetic remains to be done. A fraction of integers needs none.
    pub fn is_fully_evaluated(&self) -> bool {
        match self {
            Self::ExactLiteral(..) => true,
            Self::Negation(operand) | Self::Percent(operand) => operand.is_fully_evaluated(),
            Self::OperatorChain(numerator, rest)
                if let [(ArithmeticOperator::Divide, denominator)] = &rest[..] =>
            {
                numerator.as_integer().is_some() && denominator.as_integer().is_some()
            }
            _ => self.as_decimal().is_some(),
        }
    }

    /// Returns the degree of the expression as a polynomial in `variable`, or `None` if `variable`
    /// occurs in a divisor, a power or a function.
    pub fn polynomial_degree(&self, variable: &str) -> Option<u32> {
        match self {
            Self::Decimal(_) | Self::ExactLiteral(..) => Some(0),
            Self::Parameter(name) => Some(u32::from(name == variable)),
            Self::Negation(operand) | Self::Percent(operand) => operand.polynomial_degree(variable),
            Self::Power(base, exponent) => {
                let is_constant = base.polynomial_degree(variable)? == 0
                    && exponent.polynomial_degree(variable)? == 0;
                is_constant.then_some(0)
            }
            Self::Function(_, arguments) => arguments
                .iter()
                .all(|argument| argument.polynomial_degree(variable) == Some(0))
                .then_some(0),
            Self::OperatorChain(first, rest) => {
                let mut degree = first.polynomial_degree(variable)?;
                for (operator, operand) in rest {
                    let operand_degree = operand.polynomial_degree(variable)?;
                    degree = match operator {
                        ArithmeticOperator::Add | ArithmeticOperator::Subtract => {
                            degree.max(operand_degree)
                        }
                        ArithmeticOperator::Multiply => degree + operand_degree,
                        ArithmeticOperator::Divide if operand_degree == 0 => degree,
                        ArithmeticOperator::Divide => return None,
                    };
                }
                Some(degree)
            }
        }
    }

    fn precedence(&self) -> Precedence {
        match self {
            Self::OperatorChain(_, rest)
                if matches!(
                    rest[..],
                    [
                        (ArithmeticOperator::Add | ArithmeticOperator::Subtract, _),
                        ..
                    ]
                ) =>
            {
                Precedence::Sum
            }
            Self::Negation(_) => Precedence::Negation,
            Self::OperatorChain(..) | Self::ExactLiteral(..) => Precedence::Product,
            Self::Power(..) => Precedence::Power,
            Self::Function(MathFunction::Factorial, _) => Precedence::Power,
            Self::Decimal(_) | Self::Parameter(_) | Self::Percent(_) | Self::Function(..) => {
                Precedence::Atom
            }
        }
    }

    /// Adds brackets if the expression binds less tightly than `min_precedence`.
    fn format_with_brackets_if_needed(&self, min_precedence: Precedence) -> String {
        if self.precedence() < min_precedence {
            format!("({self})")
        } else {
            self.to_string()
        }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Decimal(decimal) => write_decimal(f, decimal),
            Self::ExactLiteral(_, text) | Self::Parameter(text) => f.write_str(text),
            Self::Negation(operand) => {
                write!(
                    f,
                    "−{}",
                    operand.format_with_brackets_if_needed(Precedence::Product)
                )
            }
            Self::Percent(operand) => write!(
                f,
                "{}%",
                operand.format_with_brackets_if_needed(Precedence::Atom)
            ),
            Self::Power(base, exponent) => {
                let base = base.format_with_brackets_if_needed(Precedence::Atom);
                let exponent = exponent.format_with_brackets_if_needed(Precedence::Atom);
                write!(f, "{base}^{exponent}")
            }
            Self::Function(MathFunction::Factorial, arguments) => {
                let operand = arguments[0].format_with_brackets_if_needed(Precedence::Atom);
                write!(f, "{operand}!")
            }
            Self::Function(function, arguments) => {
                write!(f, "{}({})", function.name(), arguments.iter().join(", "))
            }
            Self::OperatorChain(first, rest) => {
                f.write_str(&first.format_with_brackets_if_needed(Precedence::Negation))?;
                for (operator, operand) in rest {
                    let (symbol, min_precedence) = match operator {
                        ArithmeticOperator::Add => (" + ", Precedence::Product),
                        ArithmeticOperator::Subtract => (" − ", Precedence::Product),
                        ArithmeticOperator::Multiply => (" × ", Precedence::Power),
                        ArithmeticOperator::Divide => ("/", Precedence::Power),
                    };
                    write!(
                        f,
                        "{symbol}{}",
                        operand.format_with_brackets_if_needed(min_precedence)
                    )?;
                }
                Ok(())
            }
        }
    }
}

fn write_decimal(f: &mut fmt::Formatter, decimal: &DecimalLiteral) -> fmt::Result {
    let digits = &decimal.digits;
    match decimal.decimal_places {
        0 => write!(f, "{digits}"),
        decimal_places @ 1..=MAX_DISPLAYED_DECIMAL_PLACES => {
            let decimal_places = decimal_places as usize;
            let padded = format!("{digits:0>width$}", width = decimal_places + 1);
            let (integer_part, fractional_part) = padded.split_at(padded.len() - decimal_places);
            write!(f, "{integer_part}.{fractional_part}")
        }
        decimal_places => write!(
            f,
            "({digits} × 10^{})",
            format_decimal_or_fraction(&integer(-decimal_places))
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::{ParseOptions, parse_expression};

    fn parse(text: &str) -> Expr {
        let options = ParseOptions {
            parameter_names: &["p".into()],
            is_count: false,
        };
        parse_expression(text, options).unwrap()
    }

    #[test]
    fn only_necessary_brackets_are_displayed() {
        assert_eq!(parse("((1+2))*(3)").to_string(), "(1 + 2) × 3");
        assert_eq!(parse("(-2)^2 - (0.50*4)").to_string(), "(−2)^2 − 0.50 × 4");
    }

    #[test]
    fn a_fraction_of_integers_is_fully_evaluated() {
        assert!(parse("-2/3").is_fully_evaluated());
        assert!(!parse("0.2/3").is_fully_evaluated());
        assert!(!parse("2+3").is_fully_evaluated());
    }

    #[test]
    fn a_variable_in_a_divisor_is_not_polynomial() {
        assert_eq!(parse("p(1 - p) + 2").polynomial_degree("p"), Some(2));
        assert_eq!(parse("1/p").polynomial_degree("p"), None);
    }
}
