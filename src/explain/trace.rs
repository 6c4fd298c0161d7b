//! Builds the prompts and solution steps that trace a state-based agent through its percepts.

use itertools::Itertools;

use super::{HighlightTarget, ScenarioFormatter};
use crate::answer::{AnswerFormat, AnswerValue};
use crate::document::{Text, text};
use crate::model::{InternalState, State, StateBasedAgent, TraceStep, integer};
use crate::notation::NameMatcher;
use crate::question::{AnswerPrompt, SolutionStep};
use crate::scenario::NamedAgent;

/// A sequence of internal states as an answer, with the format that parses it.
pub struct InternalStatesAnswer {
    pub format: AnswerFormat,
    pub value: AnswerValue,
}

impl ScenarioFormatter<'_> {
    /// Returns the format for a sequence of internal states of `agent`, and `states` as its value.
    pub fn build_internal_states_format_and_value(
        self,
        agent: &NamedAgent,
        states: impl IntoIterator<Item = InternalState>,
    ) -> InternalStatesAnswer {
        let integers = states.into_iter().map(|state| state.0).collect_vec();
        if agent.internal_state_names.is_empty() {
            InternalStatesAnswer {
                format: AnswerFormat::IntegerSequence(integers.len()),
                value: AnswerValue::IntegerSequence(integers),
            }
        } else {
            let format = AnswerFormat::Sequence(NameMatcher::new(&agent.internal_state_names));
            let indices = integers.into_iter().map(|index| index as usize).collect();
            InternalStatesAnswer {
                format,
                value: AnswerValue::Sequence(indices),
            }
        }
    }

    pub fn build_internal_state_prompt(
        self,
        agent: &NamedAgent,
        text: Text,
        expected: InternalState,
    ) -> AnswerPrompt {
        let names = &agent.internal_state_names;
        if names.is_empty() {
            AnswerPrompt::count("memory", text, integer(expected.0))
        } else {
            let options = names.iter().map(Text::identifier).collect();
            AnswerPrompt::choice("memory", text, options, expected.0 as usize)
        }
    }

    /// Returns a solution step for each step of `trace`. `environment_states` are the states that
    /// produced the percepts, and is empty if the agent was given percepts directly.
    pub fn build_trace_steps(
        self,
        named_agent: &NamedAgent,
        agent: &StateBasedAgent,
        trace: &[TraceStep],
        environment_states: &[State],
    ) -> Vec<SolutionStep> {
        let steps = trace.iter().enumerate().map(|(index, step)| {
            let state = environment_states.get(index).copied();
            let see_highlight =
                state.map(|state| HighlightTarget::SeeEntry(state).to_highlight_id());
            SolutionStep::new(self.describe_trace_step(named_agent, step, state))
                .with_highlights(self.trace_step_highlights(agent, step))
                .with_highlights(see_highlight)
                .with_prompt(self.build_next_internal_state_prompt(named_agent, step, state))
        });
        steps.collect()
    }

    fn describe_trace_step(
        self,
        agent: &NamedAgent,
        step: &TraceStep,
        environment_state: Option<State>,
    ) -> Text {
        let percept = self.format_name(step.percept);
        let state_after = self.format_internal_state(agent, step.state_after);
        let see_clause = environment_state
            .map(|state| text!("see({}) = {}, so ", self.format_name(state), &percept));
        let action_clause = step.action.map(|action| {
            text!(
                ", and action({}) = {}",
                &state_after,
                self.format_name(action)
            )
        });
        text!(
            "{see_clause}next({state_before}, {percept}) = {state_after}{action_clause}.",
            see_clause = see_clause,
            state_before = self.format_internal_state(agent, step.state_before),
            percept = percept,
            state_after = state_after,
            action_clause = action_clause,
        )
    }

    fn build_next_internal_state_prompt(
        self,
        agent: &NamedAgent,
        step: &TraceStep,
        environment_state: Option<State>,
    ) -> AnswerPrompt {
        let input = match environment_state {
            Some(state) => text!("the state is {}", self.format_name(state)),
            None => text!("the percept is {}", self.format_name(step.percept)),
        };
        let text = text!(
            "The memory is {} and {}. What does the memory become?",
            self.format_internal_state(agent, step.state_before),
            input
        );
        self.build_internal_state_prompt(agent, text, step.state_after)
    }
}
