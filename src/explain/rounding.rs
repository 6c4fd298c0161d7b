//! Formats numbers that may be too long to print exactly.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::document::Text;
use crate::model::{Number, integer};
use crate::notation::{compute_power_of_ten, format_decimal_or_fraction};

/// A number with more characters than this is rounded.
const MAX_EXACT_NUMBER_LENGTH: usize = 24;
const SIGNIFICANT_FIGURES: i32 = 6;

/// Formats `number` exactly if it is short, and otherwise to six significant figures. In the second
/// case, [`Text::has_rounded_number`] holds for the result.
pub fn format_exact_or_rounded(number: &Number) -> Text {
    if is_short_enough_to_print_exactly(number) {
        return number.into();
    }
    let exponent = (compute_log10(number.numer()) - compute_log10(number.denom())).floor() as i32;
    let scale = compute_power_of_ten(SIGNIFICANT_FIGURES - 1 - exponent);
    let significand = round_product(number, &scale);
    let rounded = &significand / &scale;
    // The direction is given near a small integer, so that a probability near 1 is not read as 1.
    let qualifier = if !rounded.is_integer() || exponent >= 3 {
        "about "
    } else if *number > rounded {
        "just over "
    } else {
        "just under "
    };
    let digits = format_decimal_or_scientific(significand.to_f64().unwrap_or_default(), exponent);
    Text::from(qualifier) + Text::rounded_number(digits.replace('-', "−"))
}

fn is_short_enough_to_print_exactly(number: &Number) -> bool {
    // A digit is under 4 bits, so this test avoids formatting a very long number.
    let bit_count = number.numer().bits() + number.denom().bits();
    bit_count <= 4 * MAX_EXACT_NUMBER_LENGTH as u64
        && format_decimal_or_fraction(number).chars().count() <= MAX_EXACT_NUMBER_LENGTH
}

/// Returns log10 of the magnitude of `value`, which may exceed the range of `f64`.
fn compute_log10(value: &BigInt) -> f64 {
    let dropped_bit_count = value.bits().saturating_sub(64);
    let leading_bits = value.magnitude() >> dropped_bit_count;
    leading_bits.to_f64().unwrap_or(1.0).log10()
        + dropped_bit_count as f64 * std::f64::consts::LOG10_2
}

/// Rounds `number` × `scale` to an integer, with halves rounded away from zero.
fn round_product(number: &Number, scale: &Number) -> Number {
    // Multiplying the fractions would reduce the product, which takes seconds for long numbers.
    let doubled_numerator = 2 * number.numer() * scale.numer();
    let denominator = number.denom() * scale.denom();
    integer((doubled_numerator + number.numer().signum() * &denominator) / (2 * denominator))
}

/// Formats the number whose digits are those of the integer `significand`, and whose first digit
/// has the place value 10^`exponent`.
fn format_decimal_or_scientific(significand: f64, exponent: i32) -> String {
    let fraction_digit_count = SIGNIFICANT_FIGURES - 1;
    if (-4..SIGNIFICANT_FIGURES).contains(&exponent) {
        // Parsing scales the value without the rounding error of a multiplication.
        let literal = format!("{significand}e{}", exponent - fraction_digit_count);
        literal.parse::<f64>().unwrap_or_default().to_string()
    } else {
        let mantissa = significand / f64::from(10u32.pow(fraction_digit_count as u32));
        format!("{mantissa} × 10^{exponent}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;

    #[test]
    fn only_a_long_number_is_marked_as_rounded() {
        assert!(!format_exact_or_rounded(&ratio(1, 3)).has_rounded_number());
        assert!(format_exact_or_rounded(&ratio(1, 3).pow(60)).has_rounded_number());
    }

    #[test]
    fn halves_are_rounded_away_from_zero() {
        assert_eq!(round_product(&ratio(1, 4), &integer(10)), integer(3));
        assert_eq!(round_product(&ratio(-1, 4), &integer(10)), integer(-3));
    }
}
