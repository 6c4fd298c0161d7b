//! Marks a learner's proof that no purely reactive agent meets a specification.

use std::sync::Arc;

use super::specification::{HistoryWithRequiredAction, Specification};
use crate::exercise::prelude::*;
use crate::exercise::shared::run_answer::{IMPOSSIBLE_RUN, explain_impossible_run};

const DIFFERENT_LAST_STATES: MistakeKind = MistakeKind::new(
    "different-last-states",
    "giving histories that end in different states",
);
const SAME_REQUIRED_ACTION: MistakeKind = MistakeKind::new(
    "same-action-twice",
    "giving histories that need the same action",
);
const AVOIDABLE_HISTORY: MistakeKind = MistakeKind::new(
    "refutes-one-agent",
    "using a history that a right agent need never meet",
);
const WRONG_REQUIRED_ACTION: MistakeKind = MistakeKind::new(
    "wrong-action-needed",
    "misjudging which action a history needs",
);

/// A proof is two histories that have the same last state, each with the action that it requires.
pub(super) struct ProofChecker {
    pub scenario: Arc<Scenario>,
    pub specification: Specification,
}

impl ProofChecker {
    /// Accepts `history` if every correct agent can meet it, and it requires exactly one action.
    pub fn validate_history(&self, history: &Run) -> ValidationResult {
        self.find_required_action(history).map(drop)
    }

    /// Like [`Self::validate_history`], but `history` must also conflict with `first_value`. If
    /// `first_value` is not a valid history, `history` is marked independently of it.
    pub fn validate_second_history(
        &self,
        first_value: &AnswerValue,
        history: &Run,
    ) -> ValidationResult {
        let formatter = ScenarioFormatter::new(&self.scenario);
        let second = self.find_required_action(history)?;
        let Ok(first) = self.find_required_action_for_history_answer(first_value) else {
            return Ok(());
        };
        if first.history.last_state() != history.last_state() {
            let feedback = text!(
                "One ends in {} and the other in {}. A reactive agent is free to treat those \
                 differently.",
                formatter.format_name(first.history.last_state()),
                formatter.format_name(history.last_state())
            );
            return Err(WrongAnswerFeedback::new(DIFFERENT_LAST_STATES, feedback));
        }
        if first.action == second.action {
            let feedback = text!(
                "Both of your histories need {}, so an agent that always does it in {} gets both \
                 right.",
                formatter.format_name(second.action),
                formatter.format_name(history.last_state())
            );
            return Err(WrongAnswerFeedback::new(SAME_REQUIRED_ACTION, feedback));
        }
        Ok(())
    }

    /// Accepts `action` if `history_value` is a valid history that requires it.
    pub fn validate_action(&self, history_value: &AnswerValue, action: Action) -> ValidationResult {
        let required = self.find_required_action_for_history_answer(history_value)?;
        if action == required.action {
            return Ok(());
        }
        let formatter = ScenarioFormatter::new(&self.scenario);
        let feedback = self
            .specification
            .explain_required_action(formatter, &required);
        Err(WrongAnswerFeedback::new(WRONG_REQUIRED_ACTION, feedback))
    }

    fn find_required_action_for_history_answer(
        &self,
        value: &AnswerValue,
    ) -> Result<HistoryWithRequiredAction, WrongAnswerFeedback> {
        match value {
            AnswerValue::Run(history) => self.find_required_action(history),
            _ => Err(WrongAnswerFeedback::new(None, "That is no history.")),
        }
    }

    /// The error says why a proof cannot use `history`.
    fn find_required_action(
        &self,
        history: &Run,
    ) -> Result<HistoryWithRequiredAction, WrongAnswerFeedback> {
        let formatter = ScenarioFormatter::new(&self.scenario);
        if let Some(violation) = explain_impossible_run(formatter, history) {
            return Err(WrongAnswerFeedback::new(IMPOSSIBLE_RUN, violation));
        }
        for (prefix, action) in history.iter_prefix_action_pairs() {
            self.check_no_other_action_allowed(&prefix, action)?;
        }
        let allowed_actions = self
            .specification
            .list_allowed_actions(formatter.world, history);
        match allowed_actions[..] {
            [action] => Ok(HistoryWithRequiredAction {
                history: history.clone(),
                action,
            }),
            [] => {
                let feedback = text!(
                    "The run is over after {}, so it needs no action.",
                    formatter.format_run(history)
                );
                Err(WrongAnswerFeedback::new(WRONG_REQUIRED_ACTION, feedback))
            }
            _ => {
                let feedback = text!(
                    "After {}, {} would each do, so no one action is needed.",
                    formatter.format_run(history),
                    Text::join_with_conjunction(formatter.format_names(allowed_actions), "and")
                );
                Err(WrongAnswerFeedback::new(AVOIDABLE_HISTORY, feedback))
            }
        }
    }

    /// Fails if a correct agent can take an action other than `action` after `history`.
    fn check_no_other_action_allowed(&self, history: &Run, action: Action) -> ValidationResult {
        let formatter = ScenarioFormatter::new(&self.scenario);
        let allowed_actions = self
            .specification
            .list_allowed_actions(formatter.world, history);
        let Some(&alternative) = allowed_actions.iter().find(|&&allowed| allowed != action) else {
            return Ok(());
        };
        let feedback = if allowed_actions.contains(&action) {
            text!(
                "After {history}, {alternative} is as good as {action}. So this refutes only the \
                 agents that pick {action}.",
                history = formatter.format_run(history),
                alternative = formatter.format_name(alternative),
                action = formatter.format_name(action),
            )
        } else {
            text!(
                "After {}, a right agent does {} and not {}, so it never meets your history.",
                formatter.format_run(history),
                formatter.format_name(alternative),
                formatter.format_name(action)
            )
        };
        Err(WrongAnswerFeedback::new(AVOIDABLE_HISTORY, feedback))
    }
}
