//! Builds the calculation of an action's expected utility under a belief.

use super::{DecisionUnderUncertainty, STATE_COUNT};
use crate::exercise::prelude::*;

pub(super) struct ActionCalculations {
    pub utility_by_state: [Calculation; STATE_COUNT],
    pub expected_utility: Calculation,
}

pub(super) fn get_belief_highlight_id(state_index: usize) -> HighlightId {
    HighlightId::from_key(("belief", state_index))
}

impl DecisionUnderUncertainty {
    pub(super) fn build_action_calculations(&self, action_index: usize) -> ActionCalculations {
        let action = self.format_action(action_index);
        let utilities = self.build_utility_givens(action_index);
        let build_outcome_sum = |success: Calculation, condition: &Text| {
            let failure = success.clone().into_complement().with_label(text!(
                "the chance that {} fails{}",
                &action,
                condition
            ));
            let [success_utility, failure_utility] = utilities.clone();
            (success * success_utility).with_item("outcome", "“works”")
                + (failure * failure_utility).with_item("outcome", "“fails”")
        };
        let success_by_state: [_; STATE_COUNT] =
            std::array::from_fn(|index| self.build_success_given(action_index, index));
        let utility_by_state = std::array::from_fn(|index| {
            let condition = text!(" if the state is {}", self.format_state(index));
            build_outcome_sum(success_by_state[index].clone(), &condition).with_label(text!(
                "the expected utility of {}{}",
                &action,
                condition
            ))
        });

        let format_label = |index| {
            text!(
                "the expected utility of {} on the belief",
                self.format_action(index)
            )
        };
        let overall_success = self
            .build_belief_weighted_sum(&success_by_state)
            .with_label(text!("the chance that {} works", &action));
        let sum_over_outcomes = build_outcome_sum(overall_success, &Text::default())
            .with_label(format_label(action_index));
        let other_index = 1 - action_index;
        let expected_utility = self
            .build_belief_weighted_sum(&utility_by_state)
            .with_label(format_label(action_index))
            .with_confusable(
                self.expected_utilities[other_index].clone(),
                format_label(other_index),
            )
            .with_alternative_route(sum_over_outcomes);
        ActionCalculations {
            utility_by_state,
            expected_utility,
        }
    }

    fn build_belief_weighted_sum(&self, values: &[Calculation; STATE_COUNT]) -> Calculation {
        Calculation::sum(values.iter().enumerate().map(|(index, value)| {
            let state = self.format_state(index);
            let probability = &self.belief.probabilities()[index];
            let belief = Calculation::given(
                GivenKind::Probability,
                probability,
                text!("the belief in {}", &state),
            )
            .with_highlights([get_belief_highlight_id(index)]);
            (belief * value.clone()).with_item("state", state)
        }))
    }

    fn build_success_given(&self, action_index: usize, state_index: usize) -> Calculation {
        let state = self.format_state(state_index);
        let get_probability =
            |index: usize| self.actions[index].success_probabilities[state_index].clone();
        let format_label = |index| {
            text!(
                "the chance that {} works if the state is {}",
                self.format_action(index),
                &state
            )
        };
        Calculation::given(
            GivenKind::Probability,
            get_probability(action_index),
            format_label(action_index),
        )
        .with_highlights([HighlightId::from_key(action_index)])
        .with_confusable(
            get_probability(1 - action_index),
            format_label(1 - action_index),
        )
    }

    /// Returns the utility of success, and then the utility of failure.
    fn build_utility_givens(&self, action_index: usize) -> [Calculation; 2] {
        [(0, "works"), (1, "fails")].map(|(outcome_index, outcome)| {
            let get_utility = |index: usize| self.actions[index].utilities[outcome_index].clone();
            let format_label =
                |index| text!("the utility if {} {}", self.format_action(index), outcome);
            Calculation::given(
                GivenKind::Score,
                get_utility(action_index),
                format_label(action_index),
            )
            .with_highlights([HighlightId::from_key(action_index)])
            .with_confusable(
                get_utility(1 - action_index),
                format_label(1 - action_index),
            )
        })
    }
}
