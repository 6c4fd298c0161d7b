//! The sequence of states or percepts that a question gives to a state-based agent.

use super::chosen_agent::ChosenAgent;
use crate::exercise::prelude::*;
use crate::model::{Percept, State};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct InputSequence {
    /// The state that gives each of `percepts`. It is empty if the percepts are given directly.
    pub states: Vec<State>,
    pub percepts: Vec<Percept>,
}

impl InputSequence {
    /// Returns the first of these that exists: the template's run, the scenario's percepts, a run
    /// of `agent` in its environment, or a random sequence whose length is in `length_range`.
    pub fn generate(
        agent: ChosenAgent,
        length_range: IntRange,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let scenario = agent.formatter.scenario;
        let length = context.rng.random_count(length_range).max(1);
        let sequence = if let Some(run) = &context.config.run {
            Self::from_states(agent, run.states().collect())
        } else if !scenario.input_percepts.is_empty() {
            Self::from_percepts(scenario.input_percepts.clone())
        } else if !scenario.world.transitions.is_empty() {
            Self::from_states(agent, choose_run_and_list_decision_states(agent, context)?)
        } else if scenario.names.states.is_empty() {
            Self::from_percepts(generate_percepts(agent, length, context.rng))
        } else {
            let states =
                (0..length).filter_map(|_| context.rng.choose(scenario.names.all_states()));
            Self::from_states(agent, states.collect())
        };
        Ok(sequence)
    }

    fn from_states(agent: ChosenAgent, states: Vec<State>) -> Self {
        let percepts = states
            .iter()
            .map(|&state| agent.functions.see.see(state))
            .collect();
        Self { states, percepts }
    }

    fn from_percepts(percepts: Vec<Percept>) -> Self {
        Self {
            states: Vec::new(),
            percepts,
        }
    }

    pub fn describe(&self, formatter: ScenarioFormatter) -> Text {
        if self.states.is_empty() {
            let names = formatter.format_names(self.percepts.iter().copied());
            text!("the percepts {}", Text::join(names, ", "))
        } else {
            let names = formatter.format_names(self.states.iter().copied());
            text!("the states {}", Text::join(names, ", "))
        }
    }
}

/// Chooses a run of `agent`, and returns the states of that run in which `agent` acts.
fn choose_run_and_list_decision_states(
    agent: ChosenAgent,
    context: &mut GenerationContext,
) -> GenerationResult<Vec<State>> {
    let runs = context.enumerate_runs(agent.formatter.scenario, &agent.named.agent)?;
    let candidates = runs
        .iter()
        .filter(|finished| !finished.run.transitions.is_empty());
    let run = &context
        .choose_item(candidates, "a run on which the machine acts")?
        .run;
    Ok(run
        .iter_prefix_action_pairs()
        .map(|(history, _)| history.last_state())
        .collect())
}

fn generate_percepts(agent: ChosenAgent, length: usize, rng: &mut SeededRng) -> Vec<Percept> {
    let percepts = agent.formatter.list_possible_percepts(agent.functions);
    let weighted_percepts = percepts.iter().enumerate().map(|(index, &percept)| {
        // A counter counts the first percept, so that percept is made more frequent.
        let weight = if index == 0 && agent.functions.is_counter {
            2
        } else {
            1
        };
        (percept, weight)
    });
    (0..length)
        .filter_map(|_| rng.choose_weighted(weighted_percepts.clone()))
        .collect()
}
