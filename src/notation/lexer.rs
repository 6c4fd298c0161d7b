//! Splits normalised arithmetic into tokens.
//!
//! Each `lex_` function returns a token and the text that remains after it.

use unicode_normalization::UnicodeNormalization;

use super::decimal::DecimalLiteral;
use super::error::NumberError;
use super::expr::{ArithmeticOperator, Expr};
use super::function::MathFunction;
use super::literal::{parse_number_literal, split_leading_digits};
use super::parse_options::ParseOptions;
use crate::model::{Number, integer};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(Expr),
    /// A fraction that is a single token, such as ⅖.
    Fraction(Number),
    Parameter(String),
    Operator(ArithmeticOperator),
    /// "in" or "out of", which divides everything before it by everything after it.
    OutOf,
    Caret,
    Percent,
    Factorial,
    /// A function whose name precedes its arguments.
    Function(MathFunction),
    /// The separator between the arguments of a function.
    Comma,
    /// Holds the closing bracket that matches it.
    OpenBracket(char),
    CloseBracket(char),
    /// LaTeX's `\frac`.
    LatexFrac,
}

/// A phrase comes before any shorter phrase that is a prefix of it.
const OPERATOR_WORDS: &[(&str, Token)] = &[
    ("x", Token::Operator(ArithmeticOperator::Multiply)),
    ("times", Token::Operator(ArithmeticOperator::Multiply)),
    ("plus", Token::Operator(ArithmeticOperator::Add)),
    ("minus", Token::Operator(ArithmeticOperator::Subtract)),
    ("negative", Token::Operator(ArithmeticOperator::Subtract)),
    ("over", Token::Operator(ArithmeticOperator::Divide)),
    ("divided by", Token::Operator(ArithmeticOperator::Divide)),
    ("in", Token::OutOf),
    ("out of", Token::OutOf),
    ("percent", Token::Percent),
    ("per cent", Token::Percent),
    ("to the power of", Token::Caret),
    ("to the power", Token::Caret),
    ("factorial", Token::Factorial),
    ("sqrt", Token::Function(MathFunction::SquareRoot)),
    ("\\sqrt", Token::Function(MathFunction::SquareRoot)),
    ("log2", Token::Function(MathFunction::Log2)),
    ("log_2", Token::Function(MathFunction::Log2)),
    ("log₂", Token::Function(MathFunction::Log2)),
    ("\\log_2", Token::Function(MathFunction::Log2)),
    ("floor", Token::Function(MathFunction::Floor)),
    ("ceil", Token::Function(MathFunction::Ceiling)),
    ("abs", Token::Function(MathFunction::Absolute)),
    ("max", Token::Function(MathFunction::Maximum)),
    ("\\max", Token::Function(MathFunction::Maximum)),
    ("min", Token::Function(MathFunction::Minimum)),
    ("\\min", Token::Function(MathFunction::Minimum)),
];
/// The index of each word is its value.
const NUMBER_WORDS: &[&str] = &[
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

pub(super) fn tokenize(text: &str, options: ParseOptions) -> Result<Vec<Token>, NumberError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    let mut has_argument_list = false;
    while let Some(character) = rest.chars().next() {
        let after_character = &rest[character.len_utf8()..];
        let (token, after_token) = match character {
            '0'..='9' | '.' => {
                // From the first `max` or `min` on, a comma is not part of a number.
                let length = match rest.find(',') {
                    Some(comma_index) if has_argument_list => comma_index,
                    _ => rest.len(),
                };
                let (number, unparsed) = parse_number_literal(&rest[..length], options)?;
                let after_number = &rest[length - unparsed.len()..];
                // A text that uses a decimal point cannot also use a middle dot as one.
                if !text.contains('.') {
                    reject_ambiguous_middle_dot(&number, after_number)?;
                }
                (Token::Number(number), after_number)
            }
            ',' if has_argument_list => (Token::Comma, after_character),
            'o' if tokens.last() == Some(&Token::Percent)
                && let Some(after_word) = strip_whole_word_prefix(rest, "of") =>
            {
                (Token::Operator(ArithmeticOperator::Multiply), after_word)
            }
            '*' if let Some(after_stars) = rest.strip_prefix("**") => (Token::Caret, after_stars),
            '\\' if let Some(arguments) = rest.strip_prefix("\\frac") => lex_latex_frac(arguments),
            '¼'..='¾' | '⅐'..='⅞' => (
                Token::Fraction(parse_unicode_fraction(character)?),
                after_character,
            ),
            _ if is_superscript(character) => {
                let after_exponent = rest.trim_start_matches(is_superscript);
                let exponent: String = rest[..rest.len() - after_exponent.len()].nfkc().collect();
                tokens.extend([Token::Caret, Token::OpenBracket(')')]);
                tokens.extend(tokenize(&exponent.replace('−', "-"), options)?);
                (Token::CloseBracket(')'), after_exponent)
            }
            _ if let Some(token) = parse_symbol(character) => (token, after_character),
            _ => lex_word(rest, options)?,
        };
        has_argument_list |= matches!(token, Token::Function(function) if function.is_selection());
        tokens.push(token);
        rest = after_token.trim_start();
    }
    Ok(tokens)
}

fn parse_symbol(character: char) -> Option<Token> {
    Some(match character {
        '^' => Token::Caret,
        '+' => Token::Operator(ArithmeticOperator::Add),
        '-' => Token::Operator(ArithmeticOperator::Subtract),
        '*' | '×' | '·' => Token::Operator(ArithmeticOperator::Multiply),
        '/' => Token::Operator(ArithmeticOperator::Divide),
        '%' => Token::Percent,
        '!' => Token::Factorial,
        '√' => Token::Function(MathFunction::SquareRoot),
        '(' => Token::OpenBracket(')'),
        '[' => Token::OpenBracket(']'),
        '{' => Token::OpenBracket('}'),
        ')' | ']' | '}' => Token::CloseBracket(character),
        _ => return None,
    })
}

fn is_superscript(character: char) -> bool {
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺".contains(character)
}

/// Rejects a middle dot between integers, which could be a decimal point or a multiplication sign.
fn reject_ambiguous_middle_dot(number: &Expr, after_number: &str) -> Result<(), NumberError> {
    let Some(after_dot) = after_number.strip_prefix('·') else {
        return Ok(());
    };
    let (digits, _) = split_leading_digits(after_dot);
    if digits.is_empty() || number.as_integer().is_none() {
        return Ok(());
    }
    Err(NumberError::Ambiguous {
        input: format!("{number}·{digits}"),
        first_interpretation: format!("{number}.{digits}"),
        second_interpretation: format!("{number} × {digits}"),
    })
}

/// `arguments` is the text after `\frac`. Two single digits need no braces, as in `\frac12`.
fn lex_latex_frac(arguments: &str) -> (Token, &str) {
    let (digits, rest) = split_leading_digits(arguments);
    match *digits.as_bytes() {
        [numerator, denominator @ b'1'..=b'9'] => (
            Token::Fraction(integer(numerator - b'0') / integer(denominator - b'0')),
            rest,
        ),
        _ => (Token::LatexFrac, arguments),
    }
}

fn parse_unicode_fraction(character: char) -> Result<Number, NumberError> {
    let fraction = character.nfkc().collect::<String>().replace('⁄', "/");
    fraction
        .parse()
        .map_err(|_| NumberError::UnexpectedToken(character.into()))
}

fn lex_word<'t>(text: &'t str, options: ParseOptions) -> Result<(Token, &'t str), NumberError> {
    let name_length = text
        .find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(text.len());
    let (name, after_name) = text.split_at(name_length);
    if options
        .parameter_names
        .iter()
        .any(|parameter_name| parameter_name == name)
    {
        return Ok((Token::Parameter(name.into()), after_name));
    }
    for (word, token) in OPERATOR_WORDS {
        if let Some(rest) = strip_whole_word_prefix(text, word) {
            return Ok((token.clone(), rest));
        }
    }
    for (value, word) in NUMBER_WORDS.iter().enumerate() {
        if let Some(rest) = strip_whole_word_prefix(text, word) {
            let literal = DecimalLiteral {
                digits: value.into(),
                decimal_places: 0,
                has_no_decimal_point: true,
            };
            return Ok((Token::Number(Expr::Decimal(literal)), rest));
        }
    }
    let unexpected = if name.is_empty() {
        text.chars().take(1).collect()
    } else {
        name.into()
    };
    Err(NumberError::UnexpectedToken(unexpected))
}

/// Returns the text after `word`, if `text` starts with that whole word in any case.
fn strip_whole_word_prefix<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (prefix, rest) = text.split_at_checked(word.len())?;
    (prefix.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic)).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokenize_default(text: &str) -> Result<Vec<Token>, NumberError> {
        tokenize(text, ParseOptions::default())
    }

    #[test]
    fn alternative_spellings_give_the_same_tokens() {
        for (text, canonical) in [
            ("Two TIMES 3", "2*3"),
            ("2**3", "2^3"),
            ("2⁻¹", "2^(-1)"),
            (r"\frac12", "½"),
        ] {
            assert_eq!(
                tokenize_default(text),
                Ok(tokenize_default(canonical).unwrap()),
                "{text}"
            );
        }
    }

    #[test]
    fn an_unknown_word_is_reported_whole() {
        let expected = NumberError::UnexpectedToken("tenth".into());
        assert_eq!(tokenize_default("1 tenth"), Err(expected));
    }

    #[test]
    fn a_middle_dot_is_ambiguous_only_without_a_decimal_point() {
        assert!(matches!(
            tokenize_default("2·5"),
            Err(NumberError::Ambiguous { .. })
        ));
        assert!(tokenize_default("2·5 + 0.5").is_ok());
    }
}
