//! Builds the calculation of a written question from its `answer` expression.

use crate::calculation::Leaf;
use crate::exercise::prelude::*;
use crate::notation::{Expr, ParameterBindingSlice};

/// Returns `None` if `expression` is only a literal, or if its numbers are too large to convert.
pub(super) fn build_answer_calculation(
    expression: &Expr,
    bindings: &ParameterBindingSlice,
) -> Option<Calculation> {
    if expression.is_fully_evaluated() {
        return None;
    }
    let calculation = Calculation::from_expression(expression, &mut |leaf| match leaf {
        Leaf::Literal(literal) => {
            Some(Calculation::constant(literal.value().clone()).with_symbol(literal.symbol()?))
        }
        Leaf::Parameter(name) => build_parameter(name, bindings),
    })?;
    // A bare parameter keeps its own label.
    if calculation.is_leaf() {
        return Some(calculation);
    }
    Some(calculation.with_label("the answer"))
}

fn build_parameter(name: &str, bindings: &ParameterBindingSlice) -> Option<Calculation> {
    let (_, value) = bindings.iter().find(|(bound_name, _)| bound_name == name)?;
    let kind = if integer(0) < *value && *value < integer(1) {
        GivenKind::Probability
    } else {
        GivenKind::Other
    };
    Some(Calculation::given(
        kind,
        value,
        text!("the value of {}", Text::verbatim(name)),
    ))
}
