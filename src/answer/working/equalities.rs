//! Checks each `=` in a piece of working on its own.

use num_traits::Signed;

use super::{Side, WorkingLine};
use crate::calculation::{Calculation, Leaf};
use crate::document::{Text, text};
use crate::model::{Number, ratio};
use crate::notation::{ArithmeticOperator, DecimalLiteral, Expr, RoundingError};

/// An `=` whose sides disagree.
#[derive(Clone, Debug)]
pub struct FalseEquality {
    pub line_index: usize,
    pub left: Calculation,
    pub right: Calculation,
    /// The value of the left side, with every number taken as it was typed.
    pub left_value: Number,
    pub cause: FalseEqualityCause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FalseEqualityCause {
    Rounding(RoundingError),
    /// The right side carries on from the left side's value, as in `2 × 3 = 6 + 1`.
    RunningTotal,
    Miscalculation,
}

impl FalseEquality {
    /// Names the step without giving its value, so that the learner can correct it.
    pub fn describe(&self) -> Text {
        let [left, right] = [&self.left, &self.right].map(Calculation::format_expression);
        match self.cause {
            FalseEqualityCause::Rounding(error) => text!(
                "{} is {} {}. Give it exactly, or correctly rounded to three significant figures",
                right,
                left,
                error.describe()
            ),
            FalseEqualityCause::RunningTotal => text!(
                "{} is not equal to {}. Start a new line, with ; before it, to carry on from a \
                 result",
                left,
                right
            ),
            FalseEqualityCause::Miscalculation => {
                text!("{} is not equal to {}. Check that step", left, right)
            }
        }
    }
}

pub(super) fn list_false_equalities(lines: &[WorkingLine]) -> Vec<FalseEquality> {
    let mut false_equalities = Vec::new();
    for (line_index, line) in lines.iter().enumerate() {
        let is_equation = line.label.is_none() && line.sides.len() == 2;
        for [left, right] in line.sides.array_windows() {
            let is_claim = match [left, right].map(|side| side.calculation.has_unknown()) {
                [false, false] => true,
                // Within a chain, two sides that both have the unknown are meant to be identical.
                [true, true] => !is_equation && line.sides.len() > 2,
                [true, false] | [false, true] => false,
            };
            if is_claim && !do_sides_agree(left, right) {
                false_equalities.push(FalseEquality {
                    line_index,
                    left: left.calculation.clone(),
                    right: right.calculation.clone(),
                    left_value: left.typed_value.clone(),
                    cause: find_cause(left, right),
                });
            }
        }
    }
    false_equalities
}

/// A side may use a rounded result at its typed value or at its exact one.
fn list_possible_values(side: &Side) -> [&Number; 2] {
    [&side.typed_value, side.calculation.value()]
}

fn do_sides_agree(left: &Side, right: &Side) -> bool {
    let is_rounding = |rounded: &Side, exact: &Side| {
        rounded.expression.as_decimal().is_some_and(|decimal| {
            let mut values = list_possible_values(exact).into_iter();
            values.any(|value| {
                decimal.is_acceptable_rounding(value) || is_tidied(exact, &decimal, value)
            })
        })
    };
    let is_left_value = |value: &Number| list_possible_values(left).contains(&value);
    list_possible_values(right).into_iter().any(is_left_value)
        || is_rounding(right, left)
        || is_rounding(left, right)
        || evaluate_with_exact_parts(right, left).is_some_and(|value| is_left_value(&value))
}

/// Returns whether `decimal` only drops the residue that rounded inputs leave in `value`, as 0.6
/// does for 0.667 × 0.8 + 0.333 × 0.2.
fn is_tidied(side: &Side, decimal: &DecimalLiteral, value: &Number) -> bool {
    !side.expression.is_fully_evaluated()
        && !decimal.has_no_decimal_point
        && decimal.find_rounding_error(value) == Some(RoundingError::TooRough)
        && (decimal.value() - value).abs() <= value.abs() * ratio(1, 1000)
}

/// Evaluates `side` with each decimal that rounds a part of `source` replaced by that part.
fn evaluate_with_exact_parts(side: &Side, source: &Side) -> Option<Number> {
    let typed_source = convert_expression(&source.expression, &[])?;
    let parts = [&typed_source, &source.calculation].map(Calculation::list_displayed_nodes);
    let parts: Vec<_> = parts.concat().into_iter().cloned().collect();
    Some(
        convert_expression(&side.expression, &parts)?
            .value()
            .clone(),
    )
}

fn convert_expression(expression: &Expr, exact_values: &[Calculation]) -> Option<Calculation> {
    Calculation::from_expression(expression, &mut |leaf| match leaf {
        Leaf::Literal(literal) => literal.restore_rounded_value(exact_values),
        Leaf::Parameter(_) => None,
    })
}

fn find_cause(left: &Side, right: &Side) -> FalseEqualityCause {
    let rounding_error = right
        .expression
        .as_decimal()
        .and_then(|decimal| decimal.find_rounding_error(&left.typed_value));
    if let Some(error) = rounding_error {
        return FalseEqualityCause::Rounding(error);
    }
    let mut first_operand = &right.expression;
    while let Expr::OperatorChain(first, rest) = first_operand
        && !(first_operand.is_fully_evaluated() && rest[0].0 == ArithmeticOperator::Divide)
    {
        first_operand = first;
    }
    let carries_on = first_operand != &right.expression
        && !left.expression.is_fully_evaluated()
        && first_operand.evaluate(&[]).as_ref() == Ok(&left.typed_value);
    if carries_on {
        FalseEqualityCause::RunningTotal
    } else {
        FalseEqualityCause::Miscalculation
    }
}
