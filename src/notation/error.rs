//! The errors of parsing and evaluating an expression.

use super::limits::{MAX_DIGITS, MAX_INPUT_CHARACTERS, MAX_NESTING_DEPTH};

/// Each message is shown to the person who typed the expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("a number is missing{0}")]
    MissingOperand(String),
    #[error("“{0}” is not part of a number or a sum")]
    UnexpectedToken(String),
    #[error("the brackets do not match")]
    UnbalancedBrackets,
    #[error("there are two numbers with nothing between them: give one, or join them with + or ×")]
    MissingOperator,
    #[error(
        "“{input}” could be {first_interpretation} or {second_interpretation}: \
         write the one that you mean"
    )]
    Ambiguous {
        input: String,
        first_interpretation: String,
        second_interpretation: String,
    },
    #[error("it is not clear which digits of “{0}” repeat: write them twice, or give a fraction")]
    AmbiguousRecurringDigits(String),
    #[error("solve for the unknown, and end with its letter, = and its value")]
    UnsolvedEquation,
    #[error("it divides by zero")]
    DivisionByZero,
    #[error("a power must be a whole number")]
    NonIntegerExponent,
    #[error("only a whole number from 0 up has a factorial")]
    InvalidFactorial,
    #[error("its {0} has no exact value, so write it as a decimal")]
    Inexact(&'static str),
    #[error("a value in it would have more than {MAX_DIGITS} digits")]
    TooManyDigits,
    #[error("it works with too many fractions of thousands of digits")]
    WorkLimitExceeded,
    #[error("its brackets or powers go more than {MAX_NESTING_DEPTH} deep")]
    NestingTooDeep,
    #[error("it has more than {MAX_INPUT_CHARACTERS} characters")]
    InputTooLong,
}
