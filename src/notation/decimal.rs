//! Formats numbers as decimals, and checks whether a decimal is a correct rounding.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::model::{Number, integer};

/// A number that needs more decimal places than this is easier to read as a fraction.
const MAX_DECIMAL_PLACES: u32 = 6;
const MAX_ROUNDING_DECIMAL_PLACES: i32 = 11;

/// Formats `number` exactly: as a decimal if it has a short one, and otherwise as a fraction.
pub fn format_decimal_or_fraction(number: &Number) -> String {
    let text = if has_short_decimal(number) && !number.is_integer() {
        format_rounded_decimal(number, MAX_DECIMAL_PLACES as usize)
    } else {
        number.to_string()
    };
    match text.strip_prefix('-') {
        Some(magnitude) => format!("−{magnitude}"),
        None => text,
    }
}

/// Returns whether `number` is exactly a decimal that is short enough to read.
pub fn has_short_decimal(number: &Number) -> bool {
    number
        .denom()
        .to_u32()
        .is_some_and(|denominator| 10u32.pow(MAX_DECIMAL_PLACES).is_multiple_of(denominator))
}

pub fn has_terminating_decimal(number: &Number) -> bool {
    // A denominator of n bits that has only the factors 2 and 5 divides 10^n.
    let denominator = number.denom();
    BigInt::from(10)
        .modpow(&denominator.bits().into(), denominator)
        .is_zero()
}

/// Rounds `number` to at least three decimal places and three significant figures. Returns `None`
/// if it has a short decimal, or is too small to have a readable one.
pub fn format_approximation(number: &Number) -> Option<String> {
    if has_short_decimal(number) {
        return None;
    }
    let decimal_places = (3..=MAX_ROUNDING_DECIMAL_PLACES)
        .find(|&decimal_places| number.abs() >= compute_power_of_ten(2 - decimal_places))?;
    let decimal = format_rounded_decimal(number, decimal_places as usize);
    Some(decimal.replace('-', "−"))
}

/// Formats `number` in ASCII, rounded to `decimal_places` and without trailing zeros.
pub fn format_rounded_decimal(number: &Number, decimal_places: usize) -> String {
    let denominator = number.denom().magnitude();
    let scale = BigUint::from(10u8).pow(decimal_places as u32);
    let rounded = (number.numer().magnitude() * scale + denominator / 2u8) / denominator;
    let sign = if number.is_negative() && !rounded.is_zero() {
        "-"
    } else {
        ""
    };
    let digits = format!("{rounded:0>width$}", width = decimal_places + 1);
    let (integer_part, fractional_part) = digits.split_at(digits.len() - decimal_places);
    match fractional_part.trim_end_matches('0') {
        "" => format!("{sign}{integer_part}"),
        fractional_part => format!("{sign}{integer_part}.{fractional_part}"),
    }
}

pub fn compute_power_of_ten(exponent: i32) -> Number {
    let power = BigInt::from(10).pow(exponent.unsigned_abs());
    if exponent < 0 {
        Number::new_raw(1.into(), power)
    } else {
        integer(power)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoundingError {
    /// The rounding is correct, but has too few digits.
    TooRough,
    Truncated,
}

impl RoundingError {
    /// Returns the end of a sentence such as "0.66 is 2/3 …".
    pub fn describe(self) -> &'static str {
        match self {
            Self::TooRough => "rounded too far",
            Self::Truncated => "cut short instead of rounded",
        }
    }
}

/// A decimal as it was typed, with the value `digits` × 10^−`decimal_places`. So 0.670 has the
/// digits 670 and 3 decimal places, and 67% has the digits 67 and 2 decimal places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecimalLiteral {
    pub digits: BigInt,
    pub decimal_places: i32,
    /// If this is true, trailing zeros may not be significant, as when 1234 is rounded to 1230.
    pub has_no_decimal_point: bool,
}

impl DecimalLiteral {
    pub fn value(&self) -> Number {
        let unit = compute_power_of_ten(-self.decimal_places);
        if self.decimal_places <= 0 {
            integer(&self.digits * unit.numer())
        } else {
            Number::new(self.digits.clone(), unit.denom().clone())
        }
    }

    /// Returns this decimal multiplied by 10^`exponent`.
    pub(super) fn multiply_by_power_of_ten(self, exponent: i32) -> Self {
        Self {
            decimal_places: self.decimal_places - exponent,
            ..self
        }
    }

    /// Returns how this falls short as a rounding of `exact`, which it must not be accepted for.
    /// Returns `None` if it is not a rounding of `exact` at all.
    pub fn find_rounding_error(&self, exact: &Number) -> Option<RoundingError> {
        if self.has_no_decimal_point || self.digits.is_zero() || self.value() == *exact {
            return None;
        }
        if self.is_within_half_last_digit_unit(exact) {
            return Some(RoundingError::TooRough);
        }
        let truncated = (exact * compute_power_of_ten(self.decimal_places)).to_integer();
        (truncated == self.digits).then_some(RoundingError::Truncated)
    }

    /// Returns whether this is `exact` correctly rounded, with a tie rounded in either direction.
    /// It must have at least three significant figures, or two with at least two decimal places.
    pub fn is_acceptable_rounding(&self, exact: &Number) -> bool {
        let min_digits = if self.decimal_places >= 2 { 10u8 } else { 100 };
        if self.digits.abs() >= min_digits.into() && self.is_within_half_last_digit_unit(exact) {
            return true;
        }
        let shortened = self.strip_insignificant_zeros();
        // The last condition rejects 1000 for 996, which is within 5 but has three figures itself.
        shortened.decimal_places != self.decimal_places
            && shortened.is_within_half_last_digit_unit(exact)
            && exact.abs() >= compute_power_of_ten(2 - shortened.decimal_places)
    }

    /// Like [`Self::is_acceptable_rounding`], but two decimal places are enough for a value that has
    /// no short decimal. So if 0.93 is accepted for a probability, 0.07 is for its complement.
    pub fn is_acceptable_intermediate_rounding(&self, exact: &Number) -> bool {
        self.is_acceptable_rounding(exact)
            || (self.decimal_places >= 2
                && !self.digits.is_zero()
                && !has_short_decimal(exact)
                && self.is_within_half_last_digit_unit(exact))
    }

    /// Returns the acceptable rounding of `exact` that has the fewest decimal places. Two numbers
    /// that share it can be mistaken for each other.
    pub fn find_shortest_acceptable_rounding(exact: &Number) -> Option<Self> {
        if exact.is_zero() {
            return None;
        }
        (0..=MAX_ROUNDING_DECIMAL_PLACES)
            .map(|decimal_places| Self::from_rounding(exact, decimal_places))
            .find(|rounded| rounded.is_acceptable_rounding(exact))
    }

    fn from_rounding(exact: &Number, decimal_places: i32) -> Self {
        Self {
            digits: (exact * compute_power_of_ten(decimal_places))
                .round()
                .to_integer(),
            decimal_places,
            has_no_decimal_point: decimal_places == 0,
        }
    }

    /// Removes the trailing zeros of a literal with no decimal point, down to three digits.
    fn strip_insignificant_zeros(&self) -> Self {
        let mut shortened = self.clone();
        while shortened.has_no_decimal_point
            && shortened.digits.abs() >= 1000.into()
            && shortened.digits.is_multiple_of(&10.into())
        {
            shortened.digits /= 10;
            shortened.decimal_places -= 1;
        }
        shortened
    }

    /// Returns whether `exact` differs from this by at most half a unit of the last digit.
    fn is_within_half_last_digit_unit(&self, exact: &Number) -> bool {
        let scale = compute_power_of_ten(self.decimal_places);
        let numerator = exact.numer() * scale.numer();
        let denominator = exact.denom() * scale.denom();
        (numerator - &self.digits * &denominator).abs() * 2u8 <= denominator
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;

    fn build_literal(digits: i64, decimal_places: i32) -> DecimalLiteral {
        DecimalLiteral {
            digits: digits.into(),
            decimal_places,
            has_no_decimal_point: decimal_places == 0,
        }
    }

    #[test]
    fn a_number_is_a_decimal_only_if_that_is_short_and_exact() {
        assert_eq!(format_decimal_or_fraction(&ratio(-5, 8)), "−0.625");
        assert_eq!(format_decimal_or_fraction(&ratio(1, 3)), "1/3");
        assert_eq!(format_decimal_or_fraction(&ratio(1, 128)), "1/128");
    }

    #[test]
    fn a_number_that_rounds_to_zero_has_no_sign() {
        assert_eq!(format_rounded_decimal(&ratio(-1, 1000), 2), "0");
    }

    #[test]
    fn a_rounding_needs_enough_significant_figures() {
        assert!(build_literal(67, 2).is_acceptable_rounding(&ratio(2, 3)));
        assert!(!build_literal(7, 1).is_acceptable_rounding(&ratio(2, 3)));
        assert!(!build_literal(66, 2).is_acceptable_rounding(&ratio(2, 3)));
    }

    #[test]
    fn trailing_zeros_of_an_integer_need_not_be_significant() {
        assert!(build_literal(1230, 0).is_acceptable_rounding(&integer(1234)));
        assert!(!build_literal(1000, 0).is_acceptable_rounding(&integer(996)));
    }
}
