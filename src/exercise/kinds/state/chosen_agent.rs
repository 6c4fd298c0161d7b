//! The state-based agent that a question is about.

use std::sync::Arc;

use crate::exercise::prelude::*;
use crate::model::{InternalState, StateBasedAgent, TraceStep};
use crate::notation::NameMatcher;

/// Returns the template's scenario, or generates one that has a state-based agent.
pub(super) fn resolve_state_based_scenario(
    context: &mut GenerationContext,
) -> GenerationResult<Arc<Scenario>> {
    context.resolve_scenario_or_else(|config, rng| {
        config
            .state_based_agent_config
            .generate_agent_only_scenario(&config.stories, rng)
    })
}

#[derive(Clone, Copy)]
pub(super) struct ChosenAgent<'s> {
    pub formatter: ScenarioFormatter<'s>,
    pub named: &'s NamedAgent,
    /// The see, next and action functions of `named`.
    pub functions: &'s StateBasedAgent,
}

impl<'s> ChosenAgent<'s> {
    pub fn choose(
        scenario: &'s Scenario,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        const REQUIREMENT: &str = "a machine";
        let is_state_based = |agent: &NamedAgent| agent.as_state_based().is_some();
        let named = context.choose_agent_where(scenario, is_state_based, REQUIREMENT)?;
        let functions = named
            .as_state_based()
            .ok_or(GenerationError::UnmetRequirement(REQUIREMENT))?;
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            named,
            functions,
        })
    }

    /// Returns the scenario's story, followed by the definition of the agent.
    pub fn describe_story_and_agent(self) -> Document {
        self.formatter
            .describe_state_based_agent(self.named, self.functions)
            .with_prefix(self.formatter.format_story_prefix())
    }

    /// The format of the values that [`build_action_sequence_answer`] returns.
    pub fn build_action_sequence_format(self) -> AnswerFormat {
        AnswerFormat::Sequence(NameMatcher::new(&self.formatter.names.actions))
    }
}

/// Returns the action of `agent` in each of `internal_states`, or `None` if one has no action.
pub(super) fn build_action_sequence_answer(
    agent: &StateBasedAgent,
    internal_states: impl IntoIterator<Item = InternalState>,
) -> Option<AnswerValue> {
    internal_states
        .into_iter()
        .map(|state| agent.action(state).map(|Action(index)| index))
        .collect::<Option<_>>()
        .map(AnswerValue::Sequence)
}

/// Lists the internal state of `agent` after each step of `trace`, separated by commas.
pub(super) fn format_internal_states(
    formatter: ScenarioFormatter,
    agent: &NamedAgent,
    trace: &[TraceStep],
) -> Text {
    let names = trace
        .iter()
        .map(|step| formatter.format_internal_state(agent, step.state_after));
    Text::join(names, ", ")
}
