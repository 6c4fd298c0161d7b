//! Parses one number literal: its digit grouping, decimal mark, recurring digits and exponent.
//!
//! Each `parse_` function that takes text returns its result with the text that remains.

use num_bigint::BigInt;

use super::decimal::{DecimalLiteral, compute_power_of_ten};
use super::error::NumberError;
use super::expr::Expr;
use super::limits::MAX_DIGITS;
use super::parse_options::ParseOptions;
use crate::model::integer;

const THOUSANDS_SEPARATORS: [char; 4] = [',', ' ', '\'', '_'];
/// The combining macron, overline and dot above.
const RECURRING_MARKS: [char; 3] = ['\u{304}', '\u{305}', '\u{307}'];
const LATEX_RECURRING_COMMANDS: [&str; 3] = ["\\overline{", "\\bar{", "\\dot{"];

/// The fractional part of a recurring decimal.
pub(super) struct RecurringFractionalPart {
    pub fixed: String,
    pub repeating: String,
}

impl RecurringFractionalPart {
    /// Treats the last `period` digits of `fractional_part` as repeating.
    fn from_period(fractional_part: &str, period: usize) -> Self {
        let (fixed, repeating) = fractional_part.split_at(fractional_part.len() - period);
        Self {
            fixed: fixed.into(),
            repeating: repeating.into(),
        }
    }

    /// Returns the recurring decimal that has these digits after `integer_part`.
    pub fn to_expr(&self, integer_part: &str) -> Expr {
        let Self { fixed, repeating } = self;
        let nines = compute_power_of_ten(repeating.len() as i32) - integer(1);
        let scaled_value = integer(digits_to_integer(&format!("{integer_part}{fixed}")))
            + integer(digits_to_integer(repeating)) / nines;
        let repeat_count = if repeating.len() == 1 { 3 } else { 2 };
        let text = format!(
            "{integer_part:0>1}.{fixed}{}…",
            repeating.repeat(repeat_count)
        );
        Expr::ExactLiteral(
            scaled_value / compute_power_of_ten(fixed.len() as i32),
            text,
        )
    }
}

/// Parses the number at the start of `text`, which must begin with a digit or a point.
pub(super) fn parse_number_literal<'t>(
    text: &'t str,
    options: ParseOptions,
) -> Result<(Expr, &'t str), NumberError> {
    let (integer_part, rest) = parse_integer_part(text, options)?;
    let Some(after_mark) = strip_decimal_mark(rest) else {
        return parse_scientific_notation(&integer_part, None, rest);
    };
    let (fractional_part, rest) = split_leading_digits(after_mark);
    // In a count, the point of "1.250" may separate thousands, unless a multiplier follows.
    if options.is_count
        && fractional_part.len() == 3
        && is_leading_thousands_group(&integer_part)
        && !rest.starts_with(['e', 'E', '×', '*', 'x', ' '])
    {
        return Err(NumberError::Ambiguous {
            input: format!("{integer_part}.{fractional_part}"),
            first_interpretation: format!("{integer_part}{fractional_part}"),
            second_interpretation: "a decimal".into(),
        });
    }
    if let Some((digits, rest)) = parse_recurring_digits(&integer_part, fractional_part, rest)? {
        return Ok((digits.to_expr(&integer_part), rest));
    }
    if integer_part.is_empty() && fractional_part.is_empty() {
        return Err(NumberError::UnexpectedToken(".".into()));
    }
    parse_scientific_notation(&integer_part, Some(fractional_part), rest)
}

pub(super) fn split_leading_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// A comma is a decimal mark only before a digit.
fn strip_decimal_mark(text: &str) -> Option<&str> {
    text.strip_prefix('.').or_else(|| {
        text.strip_prefix(',')
            .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    })
}

/// An empty string is 0.
fn digits_to_integer(digits: &str) -> BigInt {
    digits.parse().unwrap_or_default()
}

fn is_leading_thousands_group(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && !digits.starts_with('0')
}

/// Parses the digits before any decimal mark, and removes their thousands separators.
fn parse_integer_part<'t>(
    text: &'t str,
    options: ParseOptions,
) -> Result<(String, &'t str), NumberError> {
    let (first_group, after_first_group) = split_leading_digits(text);
    let ungrouped = Ok((first_group.to_owned(), after_first_group));
    let Some(separator) = after_first_group.chars().next() else {
        return ungrouped;
    };
    if !THOUSANDS_SEPARATORS.contains(&separator) || !is_leading_thousands_group(first_group) {
        return ungrouped;
    }

    let mut later_groups = Vec::new();
    let mut rest = after_first_group;
    while let Some((group, after_group)) = rest.strip_prefix(separator).map(split_leading_digits)
        && group.len() == 3
    {
        later_groups.push(group);
        rest = after_group;
    }
    let digits = format!("{first_group}{}", later_groups.concat());
    match (separator, &later_groups[..]) {
        // "1 250/500" is a mixed number.
        (' ', [_]) if rest.starts_with('/') => ungrouped,
        // "1,333…" is a recurring decimal.
        (',', [_]) if rest.starts_with('…') || rest.starts_with("...") => ungrouped,
        (',', [group]) if !options.is_count && !rest.starts_with('.') => {
            Err(NumberError::Ambiguous {
                input: format!("{first_group},{group}"),
                first_interpretation: digits,
                second_interpretation: format!("{first_group}.{group}"),
            })
        }
        _ => Ok((digits, rest)),
    }
}

/// Builds a decimal from its parts, and from the exponent at the start of `rest` if there is one.
fn parse_scientific_notation<'t>(
    integer_part: &str,
    fractional_part: Option<&str>,
    rest: &'t str,
) -> Result<(Expr, &'t str), NumberError> {
    let (exponent, rest) = split_exponent(rest).unwrap_or(("0", rest));
    let exponent = exponent
        .parse::<i32>()
        .ok()
        .filter(|exponent| exponent.unsigned_abs() as usize <= MAX_DIGITS)
        .ok_or(NumberError::TooManyDigits)?;
    let fractional_digits = fractional_part.unwrap_or_default();
    let significand = DecimalLiteral {
        digits: digits_to_integer(&format!("{integer_part}{fractional_digits}")),
        decimal_places: fractional_digits.len() as i32,
        has_no_decimal_point: fractional_part.is_none(),
    };
    Ok((
        Expr::Decimal(significand.multiply_by_power_of_ten(exponent)),
        rest,
    ))
}

/// Splits text such as `e-3 + 1` into `-3` and ` + 1`.
fn split_exponent(text: &str) -> Option<(&str, &str)> {
    let signed = text.strip_prefix(['e', 'E'])?;
    let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let (digits, rest) = split_leading_digits(unsigned);
    (!digits.is_empty()).then(|| signed.split_at(signed.len() - rest.len()))
}

/// Returns `Ok(None)` unless `rest` marks the decimal before it as recurring.
fn parse_recurring_digits<'t>(
    integer_part: &str,
    fractional_part: &str,
    rest: &'t str,
) -> Result<Option<(RecurringFractionalPart, &'t str)>, NumberError> {
    let strip_any = |marks: &[&str]| {
        marks
            .iter()
            .find_map(|mark| rest.trim_start().strip_prefix(mark))
    };
    let (digits, rest) = if let Some(rest) = strip_any(&["…", "...", ".."]) {
        (infer_recurring_digits(fractional_part), rest)
    } else if let Some(rest) = strip_any(&["recurring", "repeating"]) {
        if fractional_part.len() == 1 {
            (
                Some(RecurringFractionalPart::from_period(fractional_part, 1)),
                rest,
            )
        } else {
            (infer_recurring_digits(fractional_part), rest)
        }
    } else if rest.starts_with(RECURRING_MARKS) && !fractional_part.is_empty() {
        parse_overlined_or_dotted_digits(fractional_part, rest)
    } else {
        return Ok(parse_bracketed_recurring_digits(fractional_part, rest));
    };
    let digits = digits.ok_or_else(|| {
        NumberError::AmbiguousRecurringDigits(format!("{integer_part}.{fractional_part}…"))
    })?;
    Ok(Some((digits, rest)))
}

/// Finds the block of digits that occurs at least twice at the end of `fractional_part`, and that
/// covers the most digits. The shortest block wins a tie.
fn infer_recurring_digits(fractional_part: &str) -> Option<RecurringFractionalPart> {
    let reversed_digits = fractional_part.bytes().rev();
    let count_covered_digits = |period: usize| {
        let pairs = reversed_digits
            .clone()
            .zip(reversed_digits.clone().skip(period));
        period
            + pairs
                .take_while(|(later, earlier)| later == earlier)
                .count()
    };
    let period = (1..=fractional_part.len() / 2)
        .rev()
        .filter(|&period| count_covered_digits(period) >= 2 * period)
        .max_by_key(|&period| count_covered_digits(period))?;
    Some(RecurringFractionalPart::from_period(
        fractional_part,
        period,
    ))
}

/// Parses digits under bars or dots, which repeat from the first marked digit to the last. `text`
/// starts with the mark on the last digit of `fractional_part`. The digits are `None` if an
/// unmarked digit follows the last mark.
fn parse_overlined_or_dotted_digits<'t>(
    fractional_part: &str,
    text: &'t str,
) -> (Option<RecurringFractionalPart>, &'t str) {
    let rest =
        text.trim_start_matches(|c: char| c.is_ascii_digit() || RECURRING_MARKS.contains(&c));
    let marked = &text[..text.len() - rest.len()];
    let mut digits = RecurringFractionalPart::from_period(fractional_part, 1);
    digits
        .repeating
        .extend(marked.chars().filter(char::is_ascii_digit));
    (marked.ends_with(RECURRING_MARKS).then_some(digits), rest)
}

/// Parses repeating digits such as those of `0.1\overline{6}` or `0.(3)`.
fn parse_bracketed_recurring_digits<'t>(
    fractional_part: &str,
    text: &'t str,
) -> Option<(RecurringFractionalPart, &'t str)> {
    let latex_argument = LATEX_RECURRING_COMMANDS
        .iter()
        .find_map(|command| text.strip_prefix(command));
    let (contents, closing_bracket) = match latex_argument {
        Some(contents) => (contents, '}'),
        None if fractional_part.is_empty() => (text.strip_prefix('(')?, ')'),
        // After fractional digits, a round bracket may be a product, which the parser decides.
        None => return None,
    };
    let (repeating, rest) = split_leading_digits(contents);
    if repeating.is_empty() {
        return None;
    }
    let digits = RecurringFractionalPart {
        fixed: fractional_part.into(),
        repeating: repeating.into(),
    };
    Some((digits, rest.strip_prefix(closing_bracket)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Number, ratio};

    fn parse_value(text: &str) -> Result<Number, NumberError> {
        let (literal, rest) = parse_number_literal(text, ParseOptions::default())?;
        assert_eq!(rest, "", "{text}");
        literal.evaluate(&[])
    }

    #[test]
    fn every_notation_for_a_recurring_decimal_is_exact() {
        for text in [
            "0.166...",
            "0,1666…",
            "0.166 recurring",
            "0.16\u{305}",
            r"0.1\overline{6}",
        ] {
            assert_eq!(parse_value(text), Ok(ratio(1, 6)), "{text}");
        }
        assert_eq!(parse_value("0.(3)"), Ok(ratio(1, 3)));
    }

    #[test]
    fn recurring_digits_must_be_written_twice() {
        let expected = NumberError::AmbiguousRecurringDigits("0.16…".into());
        assert_eq!(parse_value("0.16..."), Err(expected));
    }

    #[test]
    fn a_comma_is_ambiguous_only_before_one_group_of_three_digits() {
        assert_eq!(parse_value("1,25"), Ok(ratio(5, 4)));
        assert_eq!(parse_value("1,250,000"), Ok(integer(1_250_000)));
        assert!(matches!(
            parse_value("1,250"),
            Err(NumberError::Ambiguous { .. })
        ));
    }

    #[test]
    fn an_exponent_moves_the_decimal_point() {
        assert_eq!(parse_value("2.5e-1"), Ok(ratio(1, 4)));
    }
}
