//! Converts fractions to integers over a common denominator.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;

use super::error::LimitExceeded;
use crate::model::Number;

const MAX_DENOMINATOR_BITS: u64 = 1 << 17;

/// Returns the least common multiple of the denominators of `numbers`.
pub(super) fn compute_common_denominator<'a>(
    numbers: impl Iterator<Item = &'a Number>,
) -> Result<BigInt, LimitExceeded> {
    let mut common_denominator = BigInt::one();
    for denominator in numbers.map(Number::denom) {
        if common_denominator.is_multiple_of(denominator) {
            continue;
        }
        if common_denominator.bits() > MAX_DENOMINATOR_BITS {
            return Err(LimitExceeded::DenominatorSize);
        }
        // Taking the remainder first keeps both operands of the GCD small.
        let common_factor = denominator.gcd(&(&common_denominator % denominator));
        common_denominator *= denominator / common_factor;
    }
    Ok(common_denominator)
}

/// Returns `number` × `common_denominator`, which must be a multiple of `number`'s denominator.
pub(super) fn scale_to_integer(number: &Number, common_denominator: &BigInt) -> BigInt {
    number.numer() * (common_denominator / number.denom())
}

pub(super) fn find_max_numerator_bits<'a>(numbers: impl Iterator<Item = &'a Number>) -> u64 {
    numbers
        .map(|number| number.numer().bits())
        .max()
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;

    #[test]
    fn fractions_are_scaled_by_their_least_common_denominator() {
        let numbers = [ratio(1, 4), ratio(-5, 6), ratio(1, 2)];
        let denominator = compute_common_denominator(numbers.iter()).unwrap();
        assert_eq!(denominator, BigInt::from(12));
        assert_eq!(
            scale_to_integer(&numbers[1], &denominator),
            BigInt::from(-10)
        );
    }
}
