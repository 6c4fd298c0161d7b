//! Formats a parameter's value for a sentence, in brackets where it would otherwise be ambiguous.

use num_traits::Signed;

use super::decimal::format_decimal_or_fraction;
use crate::model::Number;

/// A fraction or a negative number needs brackets after these operators.
const HIGH_PRECEDENCE_OPERATORS: &[&str] = &["/", "÷", "^", "**", "√", r"\div", r"\sqrt"];
/// Only a negative number needs brackets after these operators.
const LOW_PRECEDENCE_OPERATORS: &[&str] =
    &["+", "-", "−", "–", "×", "*", "·", "⋅", r"\times", r"\cdot"];
const DIVISION_OPERATORS: &[&str] = &["/", "÷", r"\div"];
const EXPONENT_CHARACTERS: &str = "^⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ";

/// Returns `number` as it should be written between the texts `before` and `after`.
pub fn format_number_for_surrounding_text(number: &Number, before: &str, after: &str) -> String {
    let text = format_decimal_or_fraction(number);
    let needs_brackets = would_merge_with_adjacent_factor(number, before, after)
        || (number.is_negative() && is_sign_ambiguous(before, after))
        || (text.contains('/') && is_fraction_ambiguous(before, after));
    if needs_brackets {
        format!("({text})")
    } else {
        text
    }
}

/// Returns whether the digits of `number` would merge with those of an adjacent factor.
fn would_merge_with_adjacent_factor(number: &Number, before: &str, after: &str) -> bool {
    let touches_digit = before.ends_with(char::is_numeric) || after.starts_with(char::is_numeric);
    ends_with_integer(before) || (!number.is_integer() && touches_digit)
}

fn is_sign_ambiguous(before: &str, after: &str) -> bool {
    ends_with_operator(before, HIGH_PRECEDENCE_OPERATORS)
        || ends_with_operator(before, LOW_PRECEDENCE_OPERATORS)
        || before.ends_with(|c: char| c.is_alphanumeric() || c == ')')
        || starts_with_exponent(after)
}

fn is_fraction_ambiguous(before: &str, after: &str) -> bool {
    let next_token = after.trim_start_matches(' ');
    ends_with_operator(before, HIGH_PRECEDENCE_OPERATORS)
        || ends_with_integer(before.trim_end_matches(' '))
        || before.ends_with(char::is_alphanumeric)
        || starts_with_exponent(after)
        || DIVISION_OPERATORS
            .iter()
            .any(|operator| next_token.starts_with(operator))
        || after.starts_with(|c: char| c.is_alphanumeric() || "(%".contains(c))
}

fn ends_with_operator(text: &str, operators: &[&str]) -> bool {
    let text = text.trim_end_matches(' ');
    operators.iter().any(|operator| text.ends_with(operator))
}

fn starts_with_exponent(text: &str) -> bool {
    let text = text.trim_start_matches(' ');
    text.starts_with(|c| EXPONENT_CHARACTERS.contains(c))
        || text
            .strip_prefix("**")
            .is_some_and(|exponent| exponent.starts_with(char::is_numeric))
}

/// Returns whether `text` ends in an integer, as opposed to the digits of a name (`e1`) or of a
/// decimal (`0.1`).
fn ends_with_integer(text: &str) -> bool {
    let rest = text.trim_end_matches(|c: char| c.is_ascii_digit());
    rest.len() < text.len() && !rest.ends_with(|c: char| c.is_alphabetic() || "._:".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;

    fn interpolate(sentence: &str, numerator: i64, denominator: i64) -> String {
        let (before, after) = sentence.split_once('#').unwrap();
        format!(
            "{before}{}{after}",
            format_number_for_surrounding_text(&ratio(numerator, denominator), before, after)
        )
    }

    #[test]
    fn a_negative_number_is_bracketed_after_an_operator_and_before_a_power() {
        for sentence in [
            "#^2",
            "#²",
            "5 - #",
            "2 × #",
            "2^#",
            "2#",
            "x#",
            "#**2",
            r"2 \cdot #",
        ] {
            assert_eq!(interpolate(sentence, -3, 1), sentence.replace('#', "(−3)"));
        }
        for sentence in ["u = #.", "(#)^2", "# + 2", "{1, #}", "It is #!"] {
            assert_eq!(interpolate(sentence, -3, 1), sentence.replace('#', "−3"));
        }
    }

    #[test]
    fn a_fraction_is_bracketed_beside_a_division_a_power_or_a_factor() {
        for sentence in [
            "6/#",
            "6 ÷ #",
            "#/2",
            "#^2",
            "8^#",
            "2#",
            "#x",
            "#%",
            "#(8)",
            "2 #",
            "√#",
            r"6 \div #",
        ] {
            assert_eq!(interpolate(sentence, 1, 3), sentence.replace('#', "(1/3)"));
        }
        for sentence in ["1 - #", "# × 6", "probability #."] {
            assert_eq!(interpolate(sentence, 1, 3), sentence.replace('#', "1/3"));
        }
    }

    #[test]
    fn a_positive_number_is_bracketed_only_after_a_coefficient() {
        assert_eq!(interpolate("2#", 3, 1), "2(3)");
        assert_eq!(interpolate("2#", 1, 2), "2(0.5)");
        for sentence in ["0.#", "0.1#", "e#", "#0%", "#^2", "6/#"] {
            assert_eq!(interpolate(sentence, 3, 1), sentence.replace('#', "3"));
        }
    }
}
