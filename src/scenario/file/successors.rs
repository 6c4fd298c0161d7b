//! Parses and evaluates a value of `start` or of τ: a list of states, or the probability of each.

use std::ops::Range;

use num_traits::{One, Signed};

use super::WorldParser;
use super::symbol_table::DuplicateKeyDetector;
use crate::model::{Number, Probability, State, Successors, integer, ratio};
use crate::notation::format_decimal_or_fraction;
use crate::source::{Evaluator, SpannedExpr, TomlValue, TomlValueKind};

#[derive(Debug)]
pub(super) enum SuccessorsTemplate {
    List(Vec<State>),
    Distribution {
        entries: Vec<(Option<State>, Option<SpannedExpr>)>,
        span: Range<usize>,
    },
}

impl Default for SuccessorsTemplate {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl SuccessorsTemplate {
    pub fn collect_states(&self) -> Vec<State> {
        match self {
            Self::List(states) => states.clone(),
            Self::Distribution { entries, .. } => {
                entries.iter().filter_map(|&(state, _)| state).collect()
            }
        }
    }

    /// If the probabilities are invalid, returns the states alone, so that runs can be validated.
    pub fn evaluate(&self, evaluator: &mut Evaluator) -> Successors {
        match self {
            Self::List(states) => Successors::from_states(states.iter().copied()),
            Self::Distribution { entries, span } => evaluate_distribution(entries, span, evaluator)
                .unwrap_or_else(|| Successors::from_states(self.collect_states())),
        }
    }
}

impl WorldParser<'_> {
    pub(super) fn parse_successors(&mut self, value: &TomlValue) -> SuccessorsTemplate {
        let mut seen_states = DuplicateKeyDetector::new();
        let TomlValueKind::Table(entries) = &value.kind else {
            let states = value.as_list().iter().filter_map(|element| {
                let name = self.reader.read_string(element)?;
                self.resolve_state_rejecting_duplicates(name, &element.span, &mut seen_states)
            });
            return SuccessorsTemplate::List(states.collect());
        };
        let entries = entries.iter().map(|entry| {
            let state = self.resolve_state_rejecting_duplicates(
                &entry.key,
                &entry.key_span,
                &mut seen_states,
            );
            (state, self.reader.parse_number_expression(&entry.value))
        });
        SuccessorsTemplate::Distribution {
            entries: entries.collect(),
            span: value.span.clone(),
        }
    }

    fn resolve_state_rejecting_duplicates(
        &mut self,
        name: &str,
        span: &Range<usize>,
        seen_states: &mut DuplicateKeyDetector<State>,
    ) -> Option<State> {
        let state = self.symbols.resolve_state(name, span, self.reader)?;
        seen_states
            .insert_or_report_duplicate(state, name, span, self.reader)
            .then_some(state)
    }
}

/// Returns `None` if `entries` is empty, has an invalid entry, or does not total 1.
fn evaluate_distribution(
    entries: &[(Option<State>, Option<SpannedExpr>)],
    span: &Range<usize>,
    evaluator: &mut Evaluator,
) -> Option<Successors> {
    let mut distribution = Vec::with_capacity(entries.len());
    for (state, expression) in entries {
        let probability = expression
            .as_ref()
            .and_then(|expression| evaluate_probability(expression, evaluator));
        distribution.extend(state.zip(probability));
    }
    if entries.is_empty() || distribution.len() < entries.len() {
        return None;
    }
    Successors::from_probabilities(distribution)
        .inspect_err(|total| {
            let actual = format_decimal_or_fraction(total);
            let message = format!("these probabilities total {actual}, not 1");
            let fix = suggest_probability_total_fix(total, entries.len());
            evaluator.report_number_error(span, message, fix);
        })
        .ok()
}

pub(super) fn evaluate_probability(
    expression: &SpannedExpr,
    evaluator: &mut Evaluator,
) -> Option<Probability> {
    let number = evaluator.evaluate_number(expression)?;
    if let Some(probability) = Probability::new(number.clone()) {
        return Some(probability);
    }
    let (bound, fix) = if number.is_positive() {
        (
            "at most 1",
            "write a percentage with its sign, as in \"40%\"",
        )
    } else {
        ("above 0", "leave out a state that cannot happen")
    };
    let actual = format_decimal_or_fraction(&number);
    let message = format!("a probability must be {bound}, and this is {actual}");
    evaluator.report_number_error(&expression.span, message, fix);
    None
}

/// Returns the fix for `count` probabilities whose `total` is not 1.
pub(super) fn suggest_probability_total_fix(total: &Number, count: usize) -> String {
    // Rounding to two decimal places changes each probability by at most 1/200.
    let max_rounding_error = integer(count) * ratio(1, 200);
    let fix = if (total - Number::one()).abs() <= max_rounding_error {
        "write rounded values as fractions, such as \"1/3\""
    } else {
        "make them total 1"
    };
    format!("{fix}; if you copied them faithfully, the paper itself may be at fault")
}
