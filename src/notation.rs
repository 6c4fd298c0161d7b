//! Parses and formats names and arithmetic as people type them in answers, world files and
//! templates.

mod condition;
mod decimal;
mod duration;
mod error;
mod evaluate;
mod expr;
mod function;
mod interpolation;
mod lexer;
mod limits;
mod literal;
mod name;
mod name_tokens;
mod normalize;
mod parse_options;
mod parser;
mod sanitize;
mod typo;
mod vocabulary;

pub use self::condition::ComparisonChain;
pub use self::decimal::{
    DecimalLiteral, RoundingError, compute_power_of_ten, format_approximation,
    format_decimal_or_fraction, format_rounded_decimal, has_short_decimal, has_terminating_decimal,
};
pub use self::duration::parse_duration;
pub use self::error::NumberError;
pub use self::evaluate::{EvaluationBudget, ParameterBindingSlice, compute_exact_power};
pub use self::expr::{ArithmeticOperator, Expr};
pub use self::function::MathFunction;
pub use self::interpolation::format_number_for_surrounding_text;
pub use self::limits::{MAX_DIGITS, MAX_INPUT_CHARACTERS, MAX_NESTING_DEPTH};
pub use self::name::{find_closest_name, normalize_name, split_world_key_into_names};
pub use self::name_tokens::NameSeparator;
pub use self::normalize::normalize_symbols;
pub use self::parse_options::ParseOptions;
pub use self::parser::parse_expression;
pub use self::sanitize::sanitize_text;
pub use self::typo::{TypoIndex, is_likely_typo, is_same_stem_or_anagram};
pub use self::vocabulary::{NameError, NameMatch, NameMatcher};
