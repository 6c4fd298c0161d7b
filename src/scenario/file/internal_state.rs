//! The internal states of a state-based agent and their updates, which in a counter may depend on
//! parameters.

use std::ops::{Range, RangeInclusive};

use crate::model::{AffineInternalStateUpdate, InternalState, Number, integer};
use crate::notation::{Expr, ParameterBindingSlice, ParseOptions, parse_expression};
use crate::source::{Evaluator, SpannedExpr, TomlReader};

/// The name of a counter's current value in an expression of `next`.
pub(super) const COUNTER_VARIABLE: &str = "i";
const COUNTER_RANGE: RangeInclusive<i64> = -1_000_000_000..=1_000_000_000;

#[derive(Debug)]
pub(super) enum InternalStateTemplate {
    Named(InternalState),
    Count(SpannedExpr),
}

impl InternalStateTemplate {
    pub fn evaluate(&self, evaluator: &mut Evaluator) -> Option<InternalState> {
        match self {
            Self::Named(state) => Some(*state),
            Self::Count(count) => evaluator
                .evaluate_integer(count, "a counter's value", COUNTER_RANGE)
                .map(InternalState),
        }
    }
}

/// A value of `next`.
#[derive(Debug)]
pub(super) enum UpdateTemplate {
    State(InternalStateTemplate),
    Counter(CounterUpdate),
}

impl UpdateTemplate {
    pub fn evaluate(&self, evaluator: &mut Evaluator) -> Option<AffineInternalStateUpdate> {
        match self {
            Self::State(state) => state
                .evaluate(evaluator)
                .map(AffineInternalStateUpdate::from_constant),
            Self::Counter(update) => update.evaluate(evaluator),
        }
    }
}

/// An expression that is affine in [`COUNTER_VARIABLE`], so its values at 0 and 1 determine it.
#[derive(Debug)]
pub(super) struct CounterUpdate {
    expr: Expr,
    text: String,
    span: Range<usize>,
}

impl CounterUpdate {
    pub fn parse(text: &str, span: &Range<usize>, reader: &mut TomlReader) -> Option<Self> {
        let mut parameter_names = reader.parameter_names().to_vec();
        parameter_names.push(COUNTER_VARIABLE.into());
        let options = ParseOptions {
            parameter_names: &parameter_names,
            is_count: false,
        };
        if let Ok(expr) = parse_expression(text, options)
            && matches!(expr.polynomial_degree(COUNTER_VARIABLE), Some(0 | 1))
        {
            return Some(Self {
                expr,
                text: text.into(),
                span: span.clone(),
            });
        }
        report_invalid_counter_update(text, span, reader.evaluator_mut());
        None
    }

    fn evaluate(&self, evaluator: &mut Evaluator) -> Option<AffineInternalStateUpdate> {
        if let Some(offset) = self.evaluate_at_count(0, evaluator.bindings())
            && let Some(value_at_one) = self.evaluate_at_count(1, evaluator.bindings())
        {
            let mut require_integer = |number, description| {
                evaluator.require_integer_in_range(number, &self.span, description, COUNTER_RANGE)
            };
            let multiplier = value_at_one - &offset;
            return Some(AffineInternalStateUpdate {
                multiplier: require_integer(&multiplier, "a counter's factor")?,
                offset: require_integer(&offset, "a counter's step")?,
            });
        }
        report_invalid_counter_update(&self.text, &self.span, evaluator);
        None
    }

    fn evaluate_at_count(&self, count: u8, parameters: &ParameterBindingSlice) -> Option<Number> {
        // The count comes first, so that it shadows a parameter of the same name.
        let mut bindings = vec![(COUNTER_VARIABLE.into(), integer(count))];
        bindings.extend_from_slice(parameters);
        self.expr.evaluate(&bindings).ok()
    }
}

fn report_invalid_counter_update(text: &str, span: &Range<usize>, evaluator: &mut Evaluator) {
    let message = format!("a counter cannot be set to “{text}”");
    let fix = "give a number, or a step from the count i such as \"i + 1\"";
    evaluator.report_error(span, message, fix);
}
