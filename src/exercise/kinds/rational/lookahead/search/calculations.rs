//! Builds the calculation of each value that expectimax finds.

use rustc_hash::FxHashMap;

use super::ExpectimaxSearch;
use crate::exercise::prelude::*;
use crate::model::State;
use crate::notation::MathFunction;
use crate::solver::{DecisionTreeNode, EvaluatedAction};

/// The working of a [`DecisionTreeNode`].
pub struct DecisionCalculations {
    pub value: Calculation,
    /// The value of each of the node's choices.
    pub action_values: Vec<Calculation>,
}

pub(super) fn get_estimate_highlight_id(state: State) -> HighlightId {
    HighlightId::from_key(("estimate", state))
}

impl ExpectimaxSearch<'_> {
    /// Returns the working of each of `limited_decisions`.
    pub fn build_limited_calculations(&self) -> Vec<DecisionCalculations> {
        let leaf_values = self.tree.leaves.iter().map(|leaf| {
            let value = if self.tree.is_truncated(leaf) {
                self.build_estimate_given(leaf.run.last_state())
            } else {
                self.formatter
                    .build_utility_calculation(leaf, self.presentation)
            };
            (&leaf.run, value)
        });
        self.build_calculations(&self.limited_decisions, leaf_values.collect(), "")
    }

    /// Returns the working of each of `unlimited_decisions`.
    pub fn build_unlimited_calculations(&self) -> Vec<DecisionCalculations> {
        let leaf_values = self.all_runs.iter().map(|leaf| {
            (
                &leaf.run,
                self.formatter
                    .build_utility_calculation(leaf, self.presentation),
            )
        });
        self.build_calculations(
            &self.unlimited_decisions,
            leaf_values.collect(),
            " with no depth limit",
        )
    }

    fn build_estimate_given(&self, state: State) -> Calculation {
        let label = text!("the estimate for {}", self.formatter.format_name(state));
        Calculation::given(GivenKind::Score, &self.estimates[&state], label)
            .with_highlights([get_estimate_highlight_id(state)])
    }

    /// `decisions` has each node after its children, which are in the order of the
    /// `successor_values` of their action. `leaf_values` has each node that has no choices.
    fn build_calculations(
        &self,
        decisions: &[DecisionTreeNode],
        leaf_values: FxHashMap<&Run, Calculation>,
        label_suffix: &str,
    ) -> Vec<DecisionCalculations> {
        let mut children_by_action: FxHashMap<(Run, Action), Vec<_>> = FxHashMap::default();
        let mut calculations = Vec::new();
        for DecisionTreeNode {
            history, choices, ..
        } in decisions
        {
            let run = self.formatter.format_run(history);
            let action_values = choices
                .iter()
                .map(|choice| {
                    let children = children_by_action.remove(&(history.clone(), choice.action));
                    let action = self.formatter.format_name(choice.action);
                    self.build_action_value(choice, children.unwrap_or_default())
                        .with_label(text!(
                            "the value of {} after {}{}",
                            action,
                            &run,
                            label_suffix
                        ))
                })
                .collect_vec();
            let value = match &action_values[..] {
                [] => leaf_values[history].clone(),
                [only] => only.clone(),
                _ => {
                    Calculation::function(MathFunction::Maximum, action_values.clone()).with_label(
                        text!("the value of the best action after {}{}", run, label_suffix),
                    )
                }
            };
            if let Some(&(action, _)) = history.transitions.last() {
                let parent = history.prefix(history.transitions.len() - 1);
                children_by_action
                    .entry((parent, action))
                    .or_default()
                    .push((history, value.clone()));
            }
            calculations.push(DecisionCalculations {
                value,
                action_values,
            });
        }
        calculations
    }

    /// `children` has the history and the value of each successor of `choice`.
    fn build_action_value(
        &self,
        choice: &EvaluatedAction,
        children: Vec<(&Run, Calculation)>,
    ) -> Calculation {
        let successors = std::iter::zip(&choice.successor_values, children);
        let terms = successors.filter_map(|((probability, _), (history, value))| {
            let probability = probability.as_ref()?;
            if probability.is_certain() {
                return Some(value);
            }
            let probability = self
                .formatter
                .build_step_probability(history, probability.value());
            let term = probability.with_heading("probability") * value.with_heading("value");
            Some(term.with_item("result", self.formatter.format_name(history.last_state())))
        });
        Calculation::sum(terms)
    }
}
