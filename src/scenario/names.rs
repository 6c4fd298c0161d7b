//! A world with its names, its story and its agents.

use itertools::Itertools;

use crate::model::{
    Action, Agent, InternalState, Percept, Run, RunElement, RunPattern, State, StateBasedAgent,
    World,
};

/// The display name of each state, action and percept, by index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TermNames {
    pub states: Vec<String>,
    pub actions: Vec<String>,
    /// The percepts that are not states. They are numbered after the states.
    pub percepts: Vec<String>,
}

impl TermNames {
    /// Returns names in the exam's notation: e0, e1 and so on.
    pub fn build_numbered_names(letter: char, count: usize) -> Vec<String> {
        (0..count).map(|index| format!("{letter}{index}")).collect()
    }

    pub fn name_of(&self, term: impl Into<RunElement>) -> &str {
        match term.into() {
            RunElement::State(State(index)) => &self.states[index],
            RunElement::Action(Action(index)) => &self.actions[index],
            RunElement::Percept(Percept(index)) => self
                .states
                .get(index)
                .unwrap_or_else(|| &self.percepts[index - self.states.len()]),
        }
    }

    pub fn format_terms(&self, terms: impl IntoIterator<Item = RunElement>) -> String {
        terms.into_iter().map(|term| self.name_of(term)).join(" ")
    }

    pub fn format_run(&self, run: &Run) -> String {
        self.format_terms(run.elements())
    }

    /// Formats `pattern` as a key of a world file.
    pub fn format_run_pattern(&self, pattern: &RunPattern) -> String {
        format!(
            "{}{}",
            if pattern.is_anchored { "^" } else { "" },
            self.format_terms(pattern.elements.iter().copied())
        )
    }

    /// Returns E.
    pub fn all_states(&self) -> impl ExactSizeIterator<Item = State> + Clone + use<> {
        (0..self.states.len()).map(State)
    }

    /// Returns Ac.
    pub fn all_actions(&self) -> impl ExactSizeIterator<Item = Action> + Clone + use<> {
        (0..self.actions.len()).map(Action)
    }
}

#[derive(Clone, Debug)]
pub struct NamedAgent {
    pub name: String,
    pub agent: Agent,
    /// Empty unless the agent is state-based and not a counter.
    pub internal_state_names: Vec<String>,
}

impl NamedAgent {
    pub fn new(name: impl Into<String>, agent: Agent) -> Self {
        Self {
            name: name.into(),
            agent,
            internal_state_names: Vec::new(),
        }
    }

    pub fn as_state_based(&self) -> Option<&StateBasedAgent> {
        if let Agent::StateBased(agent) = &self.agent {
            Some(agent)
        } else {
            None
        }
    }

    /// Returns whether each of its rules matches a single state or percept.
    pub fn is_reactive(&self) -> bool {
        let Agent::Standard(rules) = &self.agent else {
            return false;
        };
        rules
            .state_rules
            .entries()
            .iter()
            .chain(rules.percept_rules.entries())
            .all(|(pattern, _)| pattern.is_single_element())
    }

    pub fn format_internal_state(&self, state: InternalState) -> String {
        let name = usize::try_from(state.0)
            .ok()
            .and_then(|index| self.internal_state_names.get(index));
        name.cloned().unwrap_or_else(|| state.0.to_string())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub story: Option<String>,
    pub names: TermNames,
    pub world: World,
    pub agents: Vec<NamedAgent>,
    /// The input to each state-based agent, for a scenario with no environment.
    pub input_percepts: Vec<Percept>,
}
