//! The named functions of an expression, each evaluated exactly.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};

use super::error::NumberError;
use crate::model::{Number, integer};

/// The factorial of a larger integer has more than [`super::MAX_DIGITS`] digits.
const MAX_FACTORIAL_ARGUMENT: u32 = 3248;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MathFunction {
    Factorial,
    SquareRoot,
    Log2,
    Floor,
    Ceiling,
    Absolute,
    Maximum,
    Minimum,
}

impl MathFunction {
    /// Returns the name that precedes the bracketed arguments. A factorial is written as a suffix.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Factorial => "!",
            Self::SquareRoot => "sqrt",
            Self::Log2 => "log2",
            Self::Floor => "floor",
            Self::Ceiling => "ceil",
            Self::Absolute => "abs",
            Self::Maximum => "max",
            Self::Minimum => "min",
        }
    }

    /// Returns whether the function takes any number of arguments, and returns one of them.
    pub fn is_selection(self) -> bool {
        matches!(self, Self::Maximum | Self::Minimum)
    }

    /// # Panics
    ///
    /// If `arguments` is empty.
    pub fn evaluate(self, arguments: &[&Number]) -> Result<Number, NumberError> {
        let first = arguments[0];
        let candidates = arguments.iter().copied();
        match self {
            Self::Factorial => compute_factorial(first),
            Self::SquareRoot => compute_square_root(first).ok_or(NumberError::Inexact("sqrt")),
            Self::Log2 => compute_log2(first).ok_or(NumberError::Inexact("log2")),
            Self::Floor => Ok(first.floor()),
            Self::Ceiling => Ok(first.ceil()),
            Self::Absolute => Ok(first.abs()),
            Self::Maximum => Ok(candidates.fold(first, Ord::max).clone()),
            Self::Minimum => Ok(candidates.fold(first, Ord::min).clone()),
        }
    }
}

fn compute_factorial(argument: &Number) -> Result<Number, NumberError> {
    if !argument.is_integer() || argument.is_negative() {
        return Err(NumberError::InvalidFactorial);
    }
    match argument.numer().to_u32() {
        Some(count @ ..=MAX_FACTORIAL_ARGUMENT) => {
            Ok(integer((1..=count).map(BigInt::from).product::<BigInt>()))
        }
        _ => Err(NumberError::TooManyDigits),
    }
}

/// Returns `None` unless the root is rational.
fn compute_square_root(argument: &Number) -> Option<Number> {
    if argument.is_negative() {
        return None;
    }
    let root = Number::new_raw(argument.numer().sqrt(), argument.denom().sqrt());
    (root.pow(2) == *argument).then_some(root)
}

/// Returns `None` unless `argument` is an integer power of 2.
fn compute_log2(argument: &Number) -> Option<Number> {
    let compute_exponent = |power: &BigInt| {
        let exponent = power.trailing_zeros()?;
        (power >> exponent).is_one().then(|| integer(exponent))
    };
    Some(compute_exponent(argument.numer())? - compute_exponent(argument.denom())?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;
    use crate::notation::{ParseOptions, parse_expression};

    fn evaluate(text: &str) -> Result<Number, NumberError> {
        parse_expression(text, ParseOptions::default())?.evaluate(&[])
    }

    #[test]
    fn each_function_is_evaluated_exactly() {
        for (text, expected) in [
            ("3!", integer(6)),
            ("4!/(2!2!)", integer(6)),
            ("2^3!", integer(64)),
            ("sqrt(4)", integer(2)),
            ("√0.25", ratio(1, 2)),
            ("\\sqrt{9}", integer(3)),
            ("log2(8)", integer(3)),
            ("log_2 8", integer(3)),
            ("log₂(1/4)", integer(-2)),
            ("floor(7/2)", integer(3)),
            ("2 max(3,4)", integer(8)),
            ("min(0.5, -1, 2)", integer(-1)),
        ] {
            assert_eq!(evaluate(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn an_irrational_result_is_an_error() {
        assert_eq!(evaluate("sqrt(2)"), Err(NumberError::Inexact("sqrt")));
        assert_eq!(evaluate("log2(5)"), Err(NumberError::Inexact("log2")));
    }

    #[test]
    fn a_factorial_needs_a_small_natural_number() {
        assert_eq!(evaluate("0.5!"), Err(NumberError::InvalidFactorial));
        assert_eq!(evaluate("3249!"), Err(NumberError::TooManyDigits));
        assert!(evaluate("3248!").is_ok());
    }

    #[test]
    fn a_double_factorial_is_not_read() {
        assert!(evaluate("3!!").is_err());
    }
}
