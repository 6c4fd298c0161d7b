//! Exact numbers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

/// Every quantity in the model is an exact fraction.
pub type Number = num_rational::BigRational;

pub fn integer(value: impl Into<BigInt>) -> Number {
    Number::from_integer(value.into())
}

pub fn ratio(numerator: i64, denominator: i64) -> Number {
    Number::new(numerator.into(), denominator.into())
}

/// Returns the bit length of the numerator or of the denominator, whichever is greater.
pub(crate) fn count_max_fraction_part_bits(number: &Number) -> u64 {
    number.numer().bits().max(number.denom().bits())
}

/// Returns `left + right`. If either is an integer, the sum is already in lowest terms, so this
/// skips the GCD on which `+` spends most of its time.
pub(crate) fn add_numbers(left: Number, right: &Number) -> Number {
    if !left.is_integer() && !right.is_integer() {
        return left + right;
    }
    Number::new_raw(
        left.numer() * right.denom() + right.numer() * left.denom(),
        left.denom() * right.denom(),
    )
}

/// Returns `numerator / denominator` in lowest terms, given that every prime factor of
/// `denominator` divides `base`. It computes only GCDs of numbers of about the size of `base`,
/// however large `numerator` and `denominator` are.
pub(crate) fn reduce_fraction_by_base_factors(
    mut numerator: BigInt,
    mut denominator: BigInt,
    base: &BigInt,
) -> Number {
    /// A common factor up to this size is squared, so that few divisions remove a high power of it.
    const MAX_SQUARED_BITS: u64 = 2048;
    if numerator.is_zero() {
        return Number::zero();
    }
    let mut factor = base.clone();
    loop {
        factor = factor.gcd(&(&numerator % &factor));
        factor = factor.gcd(&(&denominator % &factor));
        if factor.is_one() {
            return Number::new_raw(numerator, denominator);
        }
        numerator /= &factor;
        denominator /= &factor;
        if factor.bits() <= MAX_SQUARED_BITS {
            factor = &factor * &factor;
        }
    }
}

/// The probability of a possible event: greater than 0 and at most 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probability(Number);

impl Probability {
    pub fn new(value: Number) -> Option<Self> {
        (value.is_positive() && value.numer() <= value.denom()).then_some(Self(value))
    }

    pub fn certain() -> Self {
        Self(Number::one())
    }

    pub fn value(&self) -> &Number {
        &self.0
    }

    pub fn is_certain(&self) -> bool {
        self.0.is_integer()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reducing_over_a_base_gives_lowest_terms() {
        let base = BigInt::from(60);
        let denominator = base.pow(900);
        let numerators = [
            0.into(),
            7.into(),
            -BigInt::from(2).pow(2500) * 21,
            base.pow(901),
            BigInt::from(15).pow(899),
        ];
        for numerator in numerators {
            let expected = Number::new(numerator.clone(), denominator.clone());
            assert_eq!(
                reduce_fraction_by_base_factors(numerator, denominator.clone(), &base).into_raw(),
                expected.into_raw()
            );
        }
    }
}
