//! Generates state-based agents: a counter from a story, or a finite agent in the exam's notation.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{CounterStory, StoryLibrary};
use crate::model::{
    Action, AffineInternalStateUpdate, Agent, InternalState, Percept, PerceptionFunction,
    StateBasedAgent, World,
};
use crate::rng::{IntRange, SeededRng};
use crate::scenario::{NamedAgent, Scenario, TermNames};

/// Each field is described in `docs/drawn.md`.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MachineShape")]
pub struct StateBasedAgentConfig {
    #[serde(rename = "counters")]
    pub counter_stories: Vec<String>,
    #[serde(rename = "memories")]
    pub internal_state_count: IntRange,
    pub percepts: IntRange,
    pub actions: IntRange,
    #[serde(rename = "twist")]
    pub irregular_updates: bool,
    #[serde(rename = "see")]
    pub has_perception_function: bool,
}

impl Default for StateBasedAgentConfig {
    fn default() -> Self {
        Self {
            counter_stories: Vec::new(),
            internal_state_count: IntRange(2, 3),
            percepts: IntRange(2, 2),
            actions: IntRange(2, 3),
            irregular_updates: false,
            has_perception_function: false,
        }
    }
}

impl StateBasedAgentConfig {
    /// Generates a scenario with one agent and no environment. Returns `None` if the agent of this
    /// attempt is degenerate.
    pub fn generate_agent_only_scenario(
        &self,
        stories: &StoryLibrary,
        rng: &mut SeededRng,
    ) -> Option<Scenario> {
        let story = match rng.choose(&self.counter_stories) {
            Some(name) => Some(stories.counters.get(name)?),
            None => None,
        };
        let max_count = if story.is_some() { 3 } else { 6 };
        let percept_count = rng.random_count(self.percepts).clamp(2, max_count);
        let action_count = rng.random_count(self.actions).clamp(2, max_count);
        let mut names = TermNames {
            states: Vec::new(),
            percepts: list_percept_names(story, percept_count),
            actions: match story {
                Some(story) => story.actions[..action_count].to_vec(),
                None => TermNames::build_numbered_names('a', action_count),
            },
        };
        let mut see = PerceptionFunction::default();
        if self.has_perception_function {
            see = generate_states_and_perception(&mut names, story, rng)?;
        }
        let percepts = (0..percept_count)
            .map(|index| Percept(names.states.len() + index))
            .collect_vec();

        let mut internal_state_names = Vec::new();
        let agent = if story.is_some() {
            self.generate_counter_agent(see.clone(), &percepts, action_count, rng)
        } else {
            let state_count = rng.random_count(self.internal_state_count).clamp(2, 6);
            internal_state_names = TermNames::build_numbered_names('i', state_count);
            generate_finite_agent(see.clone(), &percepts, state_count, action_count, rng)?
        };
        Some(Scenario {
            story: story.map(|story| story.description.clone()),
            world: World {
                see,
                ..World::default()
            },
            agents: vec![NamedAgent {
                name: "Ag1".into(),
                agent: Agent::StateBased(agent),
                internal_state_names,
            }],
            names,
            input_percepts: Vec::new(),
        })
    }

    /// The first of `percepts` increments the count, and the second resets or decrements it.
    fn generate_counter_agent(
        &self,
        see: PerceptionFunction,
        percepts: &[Percept],
        action_count: usize,
        rng: &mut SeededRng,
    ) -> StateBasedAgent {
        let zero = InternalState(0);
        let mut next = BTreeMap::from([
            (
                (None, percepts[0]),
                AffineInternalStateUpdate::from_increment(1),
            ),
            (
                (None, percepts[1]),
                AffineInternalStateUpdate::from_constant(zero),
            ),
        ]);
        if let Some(&third_percept) = percepts.get(2) {
            let counts_double = self.irregular_updates && rng.random_bool_with_probability(1, 2);
            let increment = if counts_double { 2 } else { 0 };
            next.insert(
                (None, third_percept),
                AffineInternalStateUpdate::from_increment(increment),
            );
        }
        if self.irregular_updates && rng.random_bool_with_probability(2, 3) {
            next.insert(
                (None, percepts[1]),
                AffineInternalStateUpdate::from_increment(-1),
            );
            next.insert(
                (Some(zero), percepts[1]),
                AffineInternalStateUpdate::from_constant(zero),
            );
        }
        let later_thresholds = rng.choose_multiple(action_count - 1, 1..=action_count as i64 + 1);
        let thresholds = [0].into_iter().chain(later_thresholds).map(InternalState);
        StateBasedAgent {
            see,
            initial_state: zero,
            next,
            actions: thresholds.zip((0..).map(Action)).collect(),
            is_counter: true,
        }
    }
}

pub(super) fn list_percept_names(story: Option<&CounterStory>, count: usize) -> Vec<String> {
    match story {
        Some(story) => story.percepts[..count].to_vec(),
        None => TermNames::build_numbered_names('p', count),
    }
}

/// Adds one to three states for each percept to `names`. Returns `None` if no two share a percept.
fn generate_states_and_perception(
    names: &mut TermNames,
    story: Option<&CounterStory>,
    rng: &mut SeededRng,
) -> Option<PerceptionFunction> {
    let mut states = Vec::new();
    for percept_index in 0..names.percepts.len() {
        let state_count = 1 + rng.random_index(3);
        let state_names = match story {
            Some(story) => rng.choose_multiple(state_count, story.states[percept_index].clone()),
            None => vec![String::new(); state_count],
        };
        states.extend(state_names.into_iter().map(|name| (name, percept_index)));
    }
    let (state_names, percept_indexes): (Vec<_>, Vec<_>) =
        rng.shuffle_items(states).into_iter().unzip();
    let state_count = state_names.len();
    if state_count <= names.percepts.len() {
        return None;
    }
    names.states = match story {
        Some(_) => state_names,
        None => TermNames::build_numbered_names('e', state_count),
    };
    let percepts = percept_indexes
        .into_iter()
        .map(|index| Percept(state_count + index));
    Some(names.all_states().zip(percepts).collect())
}

/// Returns `None` unless every internal state can be reached and left, and the next state depends
/// on the current one.
fn generate_finite_agent(
    see: PerceptionFunction,
    percepts: &[Percept],
    state_count: usize,
    action_count: usize,
    rng: &mut SeededRng,
) -> Option<StateBasedAgent> {
    let states = (0..state_count as i64).map(InternalState).collect_vec();
    let mut next = BTreeMap::new();
    for (&state, &percept) in states.iter().cartesian_product(percepts) {
        let next_state = states[rng.random_index(state_count)];
        next.insert(
            (Some(state), percept),
            AffineInternalStateUpdate::from_constant(next_state),
        );
    }
    let actions = rng.shuffle_items((0..state_count).map(|index| Action(index % action_count)));
    let agent = StateBasedAgent {
        see,
        initial_state: states[0],
        next,
        actions: states.iter().copied().zip(actions).collect(),
        is_counter: false,
    };
    let can_leave_each_state = states.iter().all(|&state| {
        percepts
            .iter()
            .any(|&percept| agent.next(state, percept) != state)
    });
    let depends_on_state = percepts.iter().any(|&percept| {
        !states
            .iter()
            .map(|&state| agent.next(state, percept))
            .all_equal()
    });
    let reachable_count = agent
        .find_shortest_percepts_per_state(percepts, state_count)
        .len();
    (can_leave_each_state && depends_on_state && reachable_count == state_count).then_some(agent)
}
