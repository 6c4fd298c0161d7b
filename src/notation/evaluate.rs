//! Evaluates an expression exactly, within limits on size and work.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::decimal::DecimalLiteral;
use super::error::NumberError;
use super::expr::{ArithmeticOperator, Expr};
use super::function::MathFunction;
use super::limits::MAX_DIGITS;
use crate::model::number::count_max_fraction_part_bits;
use crate::model::{Number, integer};

/// The values of named parameters.
pub type ParameterBindingSlice = [(String, Number)];

/// 3.322 is slightly more than log2(10), the number of bits in a decimal digit.
const MAX_VALUE_BITS: u64 = MAX_DIGITS as u64 * 33_220 / 10_000;
/// Reducing a fraction takes time that is quadratic in its size. This allows 12 of the largest.
const MAX_EVALUATION_WORK: u64 = 12 * (2 * MAX_VALUE_BITS).pow(2);

/// The work that has been done under one limit: the sum of the squared bit lengths of the fractions
/// that have been reduced.
#[derive(Default)]
pub struct EvaluationBudget {
    work: u64,
}

impl Expr {
    pub fn evaluate(&self, bindings: &ParameterBindingSlice) -> Result<Number, NumberError> {
        self.evaluate_within(bindings, &mut EvaluationBudget::default())
    }

    /// Evaluates under a limit on work that other expressions share.
    pub fn evaluate_within(
        &self,
        bindings: &ParameterBindingSlice,
        budget: &mut EvaluationBudget,
    ) -> Result<Number, NumberError> {
        Evaluator { bindings, budget }.evaluate(self)
    }
}

struct Evaluator<'b> {
    bindings: &'b ParameterBindingSlice,
    budget: &'b mut EvaluationBudget,
}

impl Evaluator<'_> {
    fn evaluate(&mut self, expr: &Expr) -> Result<Number, NumberError> {
        let value = match expr {
            Expr::Decimal(decimal) => self.evaluate_decimal(decimal)?,
            Expr::ExactLiteral(value, _) => value.clone(),
            Expr::Parameter(name) => self.look_up_parameter(name)?,
            Expr::Negation(operand) => -self.evaluate(operand)?,
            Expr::Percent(operand) => {
                let percentage = self.evaluate(operand)?;
                self.apply_operator(percentage, ArithmeticOperator::Divide, integer(100))?
            }
            Expr::Power(base, exponent) => {
                compute_exact_power(self.evaluate(base)?, &self.evaluate(exponent)?)?
            }
            Expr::Function(function, arguments) => self.apply_function(*function, arguments)?,
            Expr::OperatorChain(first, rest) => {
                let mut left = self.evaluate(first)?;
                for (operator, operand) in rest {
                    let right = self.evaluate(operand)?;
                    left = check_digit_limit(self.apply_operator(left, *operator, right)?)?;
                }
                left
            }
        };
        check_digit_limit(value)
    }

    fn evaluate_decimal(&mut self, decimal: &DecimalLiteral) -> Result<Number, NumberError> {
        // Each decimal place adds fewer than 4 bits to the denominator.
        let denominator_bits = 4 * u64::from(decimal.decimal_places.max(0).unsigned_abs());
        self.record_fraction_reduction_work(decimal.digits.bits() + denominator_bits)?;
        Ok(decimal.value())
    }

    fn apply_function(
        &mut self,
        function: MathFunction,
        arguments: &[Expr],
    ) -> Result<Number, NumberError> {
        let values = arguments.iter().map(|argument| self.evaluate(argument));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        let result = function.evaluate(&Vec::from_iter(&values))?;
        // A factorial or a root takes about as long as reducing a fraction of the same size.
        let sizes = values.iter().chain([&result]);
        self.record_fraction_reduction_work(sizes.map(count_max_fraction_part_bits).sum())?;
        Ok(result)
    }

    fn look_up_parameter(&self, name: &str) -> Result<Number, NumberError> {
        match self
            .bindings
            .iter()
            .find(|(bound_name, _)| bound_name == name)
        {
            Some((_, value)) => Ok(value.clone()),
            None => Err(NumberError::UnexpectedToken(name.into())),
        }
    }

    fn apply_operator(
        &mut self,
        left: Number,
        operator: ArithmeticOperator,
        right: Number,
    ) -> Result<Number, NumberError> {
        // An integer result needs no reduction, so it does not count as work.
        if left.is_integer() && right.is_integer() {
            match operator {
                ArithmeticOperator::Add => return Ok(integer(left.numer() + right.numer())),
                ArithmeticOperator::Subtract => return Ok(integer(left.numer() - right.numer())),
                ArithmeticOperator::Multiply => return Ok(integer(left.numer() * right.numer())),
                ArithmeticOperator::Divide => {}
            }
        }
        self.record_fraction_reduction_work(
            count_max_fraction_part_bits(&left) + count_max_fraction_part_bits(&right),
        )?;
        match operator {
            ArithmeticOperator::Add => Ok(left + right),
            ArithmeticOperator::Subtract => Ok(left - right),
            ArithmeticOperator::Multiply => Ok(left * right),
            ArithmeticOperator::Divide if right.is_zero() => Err(NumberError::DivisionByZero),
            ArithmeticOperator::Divide => Ok(left / right),
        }
    }

    fn record_fraction_reduction_work(&mut self, bit_count: u64) -> Result<(), NumberError> {
        self.budget.work += bit_count.pow(2);
        if self.budget.work > MAX_EVALUATION_WORK {
            return Err(NumberError::WorkLimitExceeded);
        }
        Ok(())
    }
}

fn check_digit_limit(value: Number) -> Result<Number, NumberError> {
    if has_too_many_digits(value.numer()) || has_too_many_digits(value.denom()) {
        return Err(NumberError::TooManyDigits);
    }
    Ok(value)
}

fn has_too_many_digits(value: &BigInt) -> bool {
    match value.bits().cmp(&MAX_VALUE_BITS) {
        Ordering::Less => false,
        Ordering::Equal => value.magnitude().to_string().len() > MAX_DIGITS,
        Ordering::Greater => true,
    }
}

/// Fails unless `exponent` is an integer, and the result is within the limit on digits.
pub fn compute_exact_power(base: Number, exponent: &Number) -> Result<Number, NumberError> {
    if !exponent.is_integer() {
        return Err(NumberError::NonIntegerExponent);
    }
    // The powers of 0, 1 and −1 are small however large the exponent is.
    if base.is_zero() && exponent.is_negative() {
        return Err(NumberError::DivisionByZero);
    }
    if base.is_zero() && exponent.is_positive() {
        return Ok(base);
    }
    if base.abs().is_one() {
        let is_odd = exponent.numer().bit(0);
        return Ok(if is_odd { base } else { Number::one() });
    }

    let exponent = exponent
        .numer()
        .to_i32()
        .ok_or(NumberError::TooManyDigits)?;
    let min_result_bits =
        u64::from(exponent.unsigned_abs()) * (count_max_fraction_part_bits(&base) - 1);
    if min_result_bits > MAX_VALUE_BITS {
        return Err(NumberError::TooManyDigits);
    }
    Ok(base.pow(exponent))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::{ParseOptions, parse_expression};

    fn evaluate(text: &str) -> Result<Number, NumberError> {
        parse_expression(text, ParseOptions::default())?.evaluate(&[])
    }

    #[test]
    fn division_by_zero_is_an_error() {
        assert_eq!(evaluate("1/(2 - 2)"), Err(NumberError::DivisionByZero));
        assert_eq!(evaluate("0^-1"), Err(NumberError::DivisionByZero));
    }

    #[test]
    fn a_value_has_at_most_ten_thousand_digits() {
        assert!(evaluate("10^9999").is_ok());
        assert_eq!(evaluate("10^10000"), Err(NumberError::TooManyDigits));
    }

    #[test]
    fn zero_and_minus_one_take_any_exponent() {
        assert_eq!(evaluate("0^0"), Ok(integer(1)));
        assert_eq!(evaluate("0^99999999999"), Ok(integer(0)));
        assert_eq!(evaluate("(-1)^99999999999"), Ok(integer(-1)));
    }
}
