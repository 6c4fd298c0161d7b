//! A recursive-descent parser for arithmetic.
//!
//! ```text
//! expression = sum [("in" | "out of") sum]
//! sum        = product {("+" | "-") product}
//! product    = unary {("×" | "/") unary | power}
//! unary      = {"+" | "-"} power
//! power      = atom ["!"] ["^" unary] ["%"]
//! atom       = number [fraction] | fraction | name | "(" sum ")" | call
//! call       = function atom | ("max" | "min") "(" sum {"," sum} ")"
//! ```
//!
//! Powers are right-associative. Implicit multiplication needs a bracket or a name. Text that has
//! two interpretations is rejected: `1/2(8)`, or `0.1(6)` on its own.

use num_traits::{One, Signed};

use super::error::NumberError;
use super::expr::{ArithmeticOperator, Expr};
use super::function::MathFunction;
use super::lexer::{Token, tokenize};
use super::limits::{MAX_DIGITS, MAX_INPUT_CHARACTERS, MAX_NESTING_DEPTH};
use super::literal::{RecurringFractionalPart, split_leading_digits};
use super::normalize::normalize_symbols;
use super::parse_options::ParseOptions;
use crate::model::{Number, integer};

const ADDITIVE_OPERATORS: [ArithmeticOperator; 2] =
    [ArithmeticOperator::Add, ArithmeticOperator::Subtract];
const MULTIPLICATIVE_OPERATORS: [ArithmeticOperator; 2] =
    [ArithmeticOperator::Multiply, ArithmeticOperator::Divide];

pub fn parse_expression(text: &str, options: ParseOptions) -> Result<Expr, NumberError> {
    check_input_length(text)?;
    let text = normalize_symbols(text);
    if let Some(error) = find_recurring_or_product_ambiguity(text.trim()) {
        return Err(error);
    }
    let tokens = tokenize(&text, options)?;
    let mut parser = ExpressionParser {
        tokens: &tokens,
        position: 0,
        bracket_depth: 0,
        exponent_depth: 0,
    };
    let mut expr = parser.parse_sum()?;
    if parser.consume_token(&Token::OutOf) {
        expr = build_quotient(expr, parser.parse_sum()?);
    }
    match parser.peek_token() {
        None => Ok(expr),
        Some(Token::CloseBracket(_)) => Err(NumberError::UnbalancedBrackets),
        Some(Token::Number(_) | Token::Fraction(_)) => Err(NumberError::MissingOperator),
        Some(Token::Percent) => Err(NumberError::UnexpectedToken("%".into())),
        Some(Token::Caret) => Err(NumberError::UnexpectedToken("^".into())),
        Some(Token::Factorial) => Err(NumberError::UnexpectedToken("!".into())),
        Some(Token::Comma) => Err(NumberError::UnexpectedToken(",".into())),
        Some(_) => Err(NumberError::UnexpectedToken("in".into())),
    }
}

/// Only a single number or fraction, as a file may hold, can exceed [`MAX_INPUT_CHARACTERS`].
fn check_input_length(text: &str) -> Result<(), NumberError> {
    if text.chars().count() <= MAX_INPUT_CHARACTERS {
        return Ok(());
    }
    let unsigned = text.trim().trim_start_matches('-');
    if !unsigned
        .chars()
        .all(|c| c.is_ascii_digit() || "./".contains(c))
    {
        return Err(NumberError::InputTooLong);
    }
    // A part may have a sign and a decimal point besides its digits.
    let has_long_part = text.split('/').any(|part| part.len() > MAX_DIGITS + 2);
    if has_long_part || text.matches('/').count() > 1 {
        return Err(NumberError::TooManyDigits);
    }
    Ok(())
}

/// On its own, `0.1(6)` is a recurring decimal in some countries and a product in others.
fn find_recurring_or_product_ambiguity(text: &str) -> Option<NumberError> {
    let (integer_part, rest) = split_leading_digits(text.trim_start_matches(['-', '+']));
    let (fixed, rest) = split_leading_digits(rest.strip_prefix(['.', ','])?);
    let (repeating, rest) = split_leading_digits(rest.strip_prefix('(')?);
    if fixed.is_empty() || repeating.is_empty() || !matches!(rest, ")" | ")%") {
        return None;
    }
    let digits = RecurringFractionalPart {
        fixed: fixed.into(),
        repeating: repeating.into(),
    };
    Some(NumberError::Ambiguous {
        input: text.into(),
        first_interpretation: digits.to_expr(integer_part).to_string(),
        second_interpretation: format!("{integer_part}.{fixed} × {repeating}"),
    })
}

/// Rejects a denominator whose ending may apply to the whole fraction: `100/3%`, or `2/5 1/2`.
fn reject_ambiguous_denominator(numerator: &Expr, denominator: &Expr) -> Result<(), NumberError> {
    let second_interpretation = match (numerator, denominator) {
        (Expr::Percent(_), Expr::Percent(_)) => return Ok(()),
        (_, Expr::Percent(operand)) => format!("({numerator}/{operand})%"),
        (_, Expr::ExactLiteral(_, text)) if text.contains(' ') => "two fractions".into(),
        _ => return Ok(()),
    };
    Err(NumberError::Ambiguous {
        input: format!("{numerator}/{denominator}"),
        first_interpretation: format!("{numerator}/({denominator})"),
        second_interpretation,
    })
}

fn build_operator_chain(first: Expr, rest: Vec<(ArithmeticOperator, Expr)>) -> Expr {
    if rest.is_empty() {
        first
    } else {
        Expr::OperatorChain(first.into(), rest)
    }
}

fn build_quotient(dividend: Expr, divisor: Expr) -> Expr {
    build_operator_chain(dividend, vec![(ArithmeticOperator::Divide, divisor)])
}

/// Returns the value of the fraction of integers at the start of `tokens`, and the tokens after it.
fn split_leading_fraction(tokens: &[Token]) -> Option<(Number, &[Token])> {
    match tokens {
        [Token::Fraction(fraction), rest @ ..] => Some((fraction.clone(), rest)),
        [
            Token::Number(numerator),
            Token::Operator(ArithmeticOperator::Divide),
            Token::Number(denominator),
            rest @ ..,
        ]
        | [
            Token::LatexFrac,
            Token::OpenBracket(_),
            Token::Number(numerator),
            Token::CloseBracket(_),
            Token::OpenBracket(_),
            Token::Number(denominator),
            Token::CloseBracket(_),
            rest @ ..,
        ] => {
            let denominator = denominator.as_integer().filter(Signed::is_positive)?;
            Some((Number::new(numerator.as_integer()?, denominator), rest))
        }
        _ => None,
    }
}

struct ExpressionParser<'t> {
    tokens: &'t [Token],
    /// The index of the next token.
    position: usize,
    bracket_depth: usize,
    exponent_depth: usize,
}

impl<'t> ExpressionParser<'t> {
    fn peek_token(&self) -> Option<&'t Token> {
        self.tokens.get(self.position)
    }

    /// Advances past the next token if it equals `expected`, and returns whether it did.
    fn consume_token(&mut self, expected: &Token) -> bool {
        let is_match = self.peek_token() == Some(expected);
        if is_match {
            self.position += 1;
        }
        is_match
    }

    fn consume_operator(
        &mut self,
        operators: [ArithmeticOperator; 2],
    ) -> Option<ArithmeticOperator> {
        operators
            .into_iter()
            .find(|&operator| self.consume_token(&Token::Operator(operator)))
    }

    fn parse_sum(&mut self) -> Result<Expr, NumberError> {
        let first = self.parse_product()?;
        let mut rest = Vec::new();
        while let Some(operator) = self.consume_operator(ADDITIVE_OPERATORS) {
            rest.push((operator, self.parse_product()?));
        }
        Ok(build_operator_chain(first, rest))
    }

    fn parse_product(&mut self) -> Result<Expr, NumberError> {
        let first = self.parse_unary()?;
        let mut rest: Vec<(ArithmeticOperator, Expr)> = Vec::new();
        loop {
            if let Some(operator) = self.consume_operator(MULTIPLICATIVE_OPERATORS) {
                let is_bracketed = matches!(self.peek_token(), Some(Token::OpenBracket(_)));
                let operand = self.parse_unary()?;
                if operator == ArithmeticOperator::Divide && !is_bracketed {
                    let numerator = rest.last().map_or(&first, |(_, previous)| previous);
                    reject_ambiguous_denominator(numerator, &operand)?;
                }
                rest.push((operator, operand));
            } else if self.is_at_implicit_multiplication() {
                let factor = self.parse_power()?;
                if let Some((ArithmeticOperator::Divide, divisor)) = rest.last() {
                    return Err(NumberError::Ambiguous {
                        input: format!("…/{divisor}({factor})"),
                        first_interpretation: format!("(…/{divisor}) × {factor}"),
                        second_interpretation: format!("…/({divisor} × {factor})"),
                    });
                }
                rest.push((ArithmeticOperator::Multiply, factor));
            } else {
                return Ok(build_operator_chain(first, rest));
            }
        }
    }

    /// At least one token must have been consumed.
    fn is_at_implicit_multiplication(&self) -> bool {
        let previous_token = &self.tokens[self.position - 1];
        let follows_bracket = matches!(previous_token, Token::CloseBracket(_) | Token::Factorial);
        match self.peek_token() {
            Some(Token::OpenBracket(_) | Token::Parameter(_) | Token::Function(_)) => true,
            Some(Token::Number(_) | Token::LatexFrac) => follows_bracket,
            _ => false,
        }
    }

    fn parse_unary(&mut self) -> Result<Expr, NumberError> {
        let mut is_negated = false;
        while let Some(sign) = self.consume_operator(ADDITIVE_OPERATORS) {
            is_negated ^= sign == ArithmeticOperator::Subtract;
        }
        let operand = self.parse_power()?;
        Ok(if is_negated {
            Expr::Negation(operand.into())
        } else {
            operand
        })
    }

    fn parse_power(&mut self) -> Result<Expr, NumberError> {
        let mut expr = self.parse_atom()?;
        if self.consume_token(&Token::Factorial) {
            expr = Expr::Function(MathFunction::Factorial, vec![expr]);
        }
        if self.consume_token(&Token::Caret) {
            self.exponent_depth += 1;
            if self.exponent_depth > MAX_NESTING_DEPTH {
                return Err(NumberError::NestingTooDeep);
            }
            expr = Expr::Power(expr.into(), self.parse_unary()?.into());
            self.exponent_depth -= 1;
        }
        if self.consume_token(&Token::Percent) {
            expr = Expr::Percent(expr.into());
        }
        Ok(expr)
    }

    fn parse_atom(&mut self) -> Result<Expr, NumberError> {
        let Some(token) = self.peek_token() else {
            return Err(NumberError::MissingOperand(" at the end".into()));
        };
        self.position += 1;
        match token {
            Token::Number(number) => Ok(self
                .parse_mixed_number(number)
                .unwrap_or_else(|| number.clone())),
            Token::Fraction(fraction) => {
                Ok(Expr::ExactLiteral(fraction.clone(), fraction.to_string()))
            }
            Token::Parameter(name) => Ok(Expr::Parameter(name.clone())),
            Token::OpenBracket(closing_bracket) => self.parse_bracketed(*closing_bracket),
            Token::Function(function) => self.parse_call(*function),
            Token::LatexFrac => {
                let numerator = self.parse_frac_argument()?;
                let denominator = self.parse_frac_argument()?;
                Ok(build_quotient(numerator, denominator))
            }
            _ => Err(NumberError::MissingOperand(
                " beside a sign or a bracket".into(),
            )),
        }
    }

    /// The name of `function` must have been consumed.
    fn parse_call(&mut self, function: MathFunction) -> Result<Expr, NumberError> {
        let missing_argument =
            || NumberError::MissingOperand(format!(" after {}", function.name()));
        if !function.is_selection() {
            // Only brackets nest, so that their limit bounds the depth.
            if matches!(self.peek_token(), Some(Token::Function(_)) | None) {
                return Err(missing_argument());
            }
            return Ok(Expr::Function(function, vec![self.parse_atom()?]));
        }
        let Some(&Token::OpenBracket(closing_bracket)) = self.peek_token() else {
            return Err(missing_argument());
        };
        self.position += 1;
        let arguments = self.parse_in_brackets(closing_bracket, |parser| {
            let mut arguments = vec![parser.parse_sum()?];
            while parser.consume_token(&Token::Comma) {
                arguments.push(parser.parse_sum()?);
            }
            Ok(arguments)
        })?;
        Ok(Expr::Function(function, arguments))
    }

    fn parse_frac_argument(&mut self) -> Result<Expr, NumberError> {
        if !self.consume_token(&Token::OpenBracket('}')) {
            return Err(NumberError::MissingOperand(
                " in braces after \\frac".into(),
            ));
        }
        self.parse_bracketed('}')
    }

    fn parse_bracketed(&mut self, closing_bracket: char) -> Result<Expr, NumberError> {
        self.parse_in_brackets(closing_bracket, Self::parse_sum)
    }

    /// The opening bracket must have been consumed.
    fn parse_in_brackets<T>(
        &mut self,
        closing_bracket: char,
        parse_contents: impl FnOnce(&mut Self) -> Result<T, NumberError>,
    ) -> Result<T, NumberError> {
        self.bracket_depth += 1;
        if self.bracket_depth > MAX_NESTING_DEPTH {
            return Err(NumberError::NestingTooDeep);
        }
        let contents = parse_contents(self)?;
        self.bracket_depth -= 1;
        if !self.consume_token(&Token::CloseBracket(closing_bracket)) {
            return Err(NumberError::UnbalancedBrackets);
        }
        Ok(contents)
    }

    /// Consumes a proper fraction, if one follows and `integer_part` is an integer.
    fn parse_mixed_number(&mut self, integer_part: &Expr) -> Option<Expr> {
        let (fraction, rest) = split_leading_fraction(&self.tokens[self.position..])?;
        if fraction >= Number::one() || rest.first() == Some(&Token::Caret) {
            return None;
        }
        let integer_part = integer_part.as_integer()?;
        self.position = self.tokens.len() - rest.len();
        let text = format!("{integer_part} {fraction}");
        Some(Expr::ExactLiteral(integer(integer_part) + fraction, text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;

    fn evaluate(text: &str) -> Result<Number, NumberError> {
        parse_expression(text, ParseOptions::default())?.evaluate(&[])
    }

    #[test]
    fn operators_have_the_conventional_precedence_and_associativity() {
        assert_eq!(evaluate("1 + 2 * 3"), Ok(integer(7)));
        assert_eq!(evaluate("8 - 2 - 1"), Ok(integer(5)));
        assert_eq!(evaluate("-2^2"), Ok(integer(-4)));
        assert_eq!(evaluate("2^3^2"), Ok(integer(512)));
        assert_eq!(evaluate("1 + 1 out of 3 + 5"), Ok(ratio(1, 4)));
    }

    #[test]
    fn multiplication_is_implicit_only_beside_a_bracket() {
        assert_eq!(evaluate("2(3)4"), Ok(integer(24)));
        assert_eq!(evaluate("2 3"), Err(NumberError::MissingOperator));
    }

    #[test]
    fn a_mixed_number_needs_a_proper_fraction() {
        assert_eq!(evaluate("2 1/2"), Ok(ratio(5, 2)));
        assert_eq!(evaluate("2 3/2"), Err(NumberError::MissingOperator));
    }

    #[test]
    fn text_with_two_interpretations_is_rejected() {
        for text in ["1/2(8)", "0.1(6)", "100/3%", "2/5 1/2"] {
            assert!(
                matches!(evaluate(text), Err(NumberError::Ambiguous { .. })),
                "{text}"
            );
        }
    }
}
