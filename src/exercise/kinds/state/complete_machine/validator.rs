//! Marks the entries that a learner gives for the gaps of a state-based agent.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::gap::Gap;
use crate::answer::{AnswerParseError, KeyValueTableFormat};
use crate::exercise::kinds::state::chosen_agent::format_internal_states;
use crate::exercise::prelude::*;
use crate::model::{Percept, StateBasedAgent, TraceStep};
use crate::scenario::TemporalRule;

const WRONG_NEXT_ENTRY: MistakeKind =
    MistakeKind::new("loses-track", "updating the memory so that it loses track");
const WRONG_ACTION_ENTRY: MistakeKind =
    MistakeKind::new("wrong-action-entry", "giving a memory the wrong action");

/// Rejects a table that lacks an allowed value for some gap.
pub(super) fn check_gaps_filled(
    format: &KeyValueTableFormat,
    value: &AnswerValue,
) -> Result<(), AnswerParseError> {
    // The validator marks any other variant as incorrect.
    let AnswerValue::Table(entries) = value else {
        return Ok(());
    };
    for (gap_index, allowed_values) in &format.allowed_values_by_key {
        if entries
            .get(gap_index)
            .is_none_or(|value| !allowed_values.contains(value))
        {
            let label = format.key_name(*gap_index);
            let names = allowed_values
                .iter()
                .map(|&value| format.value_name(value))
                .join(", ");
            return Err(AnswerParseError::new(format!(
                "gap {label} needs one of {names}"
            )));
        }
    }
    Ok(())
}

pub(super) struct GapValidator {
    pub scenario: Arc<Scenario>,
    pub rule: TemporalRule,
    pub gaps: Vec<Gap>,
}

impl GapValidator {
    /// Accepts `entries` if the completed agent obeys the rule on every sequence of percepts.
    pub fn validate(&self, entries: &BTreeMap<usize, usize>) -> ValidationResult {
        let Some(agent) = self.complete_agent(entries) else {
            return Err(WrongAnswerFeedback::new(None, "Every gap needs an entry."));
        };
        let counterexample = agent.find_distinguishing_percepts(
            agent.initial_state,
            &self.rule.agent,
            self.rule.agent.initial_state,
            &self.rule.percepts,
        );
        match counterexample {
            Some(percepts) => Err(self.explain_counterexample(&agent, &percepts)),
            None => Ok(()),
        }
    }

    /// Returns `None` if `entries` lacks an allowed value for some gap.
    fn complete_agent(&self, entries: &BTreeMap<usize, usize>) -> Option<StateBasedAgent> {
        let action_count = self.scenario.names.actions.len();
        let mut agent = self.rule.agent.clone();
        for (index, gap) in self.gaps.iter().enumerate() {
            let allowed_values = gap.allowed_values(&self.rule, action_count);
            let value = entries
                .get(&index)
                .filter(|&value| allowed_values.contains(value))?;
            gap.set_value(&self.rule, &mut agent, *value);
        }
        Some(agent)
    }

    fn explain_counterexample(
        &self,
        agent: &StateBasedAgent,
        percepts: &[Percept],
    ) -> WrongAnswerFeedback {
        let formatter = ScenarioFormatter::new(&self.scenario);
        let actual_trace = agent.trace_percepts(percepts);
        let expected_trace = self.rule.agent.trace_percepts(percepts);
        let feedback = text!(
            "Try it on {percepts}. Its memory goes {states}, so it then does {actual}, but the \
             rule asks for {expected}.",
            percepts = formatter.format_percepts(percepts),
            states = format_internal_states(formatter, &self.rule.named_agent, &actual_trace),
            actual = format_last_action(formatter, &actual_trace),
            expected = format_last_action(formatter, &expected_trace),
        );
        let has_expected_states = std::iter::zip(&actual_trace, &expected_trace)
            .all(|(actual, expected)| actual.state_after == expected.state_after);
        let mistake_kind = if has_expected_states {
            WRONG_ACTION_ENTRY
        } else {
            WRONG_NEXT_ENTRY
        };
        WrongAnswerFeedback::new(mistake_kind, feedback)
    }
}

fn format_last_action(formatter: ScenarioFormatter, trace: &[TraceStep]) -> Option<Text> {
    Some(formatter.format_name(trace.last()?.action?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::InternalState;
    use crate::scenario::{StateBasedAgentConfig, StoryLibrary, TemporalPattern};

    /// The rule requires a1 after two consecutive p0. Its gaps are next(i1, p0), which is i2, and
    /// action(i2), which is a1. Values 0 to 2 encode i0 to i2, and values 3 and 4 encode a0 and a1.
    fn validate_values(values: &[usize]) -> ValidationResult {
        let (rule, scenario) = TemporalRule::generate_with_scenario(
            &[TemporalPattern::Consecutive],
            IntRange(2, 2),
            &StateBasedAgentConfig::default(),
            &StoryLibrary::default(),
            &mut SeededRng::new("test", 0),
        )
        .unwrap();
        let validator = GapValidator {
            scenario: Arc::new(scenario),
            rule,
            gaps: vec![
                Gap::Next(InternalState(1), Percept(0)),
                Gap::Action(InternalState(2)),
            ],
        };
        validator.validate(&values.iter().copied().enumerate().collect())
    }

    #[test]
    fn entries_that_obey_the_rule_are_correct() {
        assert!(validate_values(&[2, 4]).is_ok());
    }

    #[test]
    fn a_wrong_internal_state_is_classified_as_a_wrong_next_entry() {
        let feedback = validate_values(&[0, 4]).unwrap_err();
        assert_eq!(feedback.mistake_kind, Some(WRONG_NEXT_ENTRY));
    }

    #[test]
    fn a_wrong_action_is_classified_as_a_wrong_action_entry() {
        let feedback = validate_values(&[2, 3]).unwrap_err();
        assert_eq!(feedback.mistake_kind, Some(WRONG_ACTION_ENTRY));
    }

    #[test]
    fn a_missing_entry_is_incorrect() {
        assert!(validate_values(&[2]).is_err());
    }

    #[test]
    fn an_internal_state_in_an_action_gap_is_incorrect() {
        assert!(validate_values(&[2, 0]).is_err());
    }
}
