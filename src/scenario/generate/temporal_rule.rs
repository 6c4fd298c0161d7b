//! A rule that gives an action for each history of percepts, with a minimal agent that obeys it.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::state_based_agent::list_percept_names;
use super::{StateBasedAgentConfig, StoryLibrary};
use crate::model::{
    Action, AffineInternalStateUpdate, Agent, InternalState, Percept, PerceptionFunction,
    RunPattern, State, StateBasedAgent, Successors, World,
};
use crate::rng::{IntRange, SeededRng};
use crate::scenario::{NamedAgent, Scenario, TermNames};

/// When the second action is due. Each looks for the first percept; `n` is the duty's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Pattern")]
pub enum TemporalPattern {
    /// The last n were all it.
    #[serde(rename = "in-a-row")]
    Consecutive,
    /// The same, but with the third action from n in a row and the second before that.
    #[serde(rename = "ladder")]
    Escalating,
    /// It has come at least n times.
    #[serde(rename = "in-all")]
    AtLeastNTimes,
    /// It has just come for the nth time, the 2nth time, and so on.
    EveryNth,
    /// It is among the last n.
    #[serde(rename = "recently")]
    WithinLastN,
    /// The last n + 1 were n of it and then the second percept.
    #[serde(rename = "ended")]
    StreakEnded,
}

#[derive(Clone, Debug)]
pub struct TemporalRule {
    pub pattern: TemporalPattern,
    /// The n of `pattern`.
    pub threshold: usize,
    pub named_agent: NamedAgent,
    pub agent: StateBasedAgent,
    pub percepts: Vec<Percept>,
}

/// Runs of this length are enough to show that any rule needs memory.
const ENVIRONMENT_HORIZON: usize = 10;

impl TemporalRule {
    /// Generates a rule, and a scenario that has its names and its agent but no environment.
    pub fn generate_with_scenario(
        patterns: &[TemporalPattern],
        threshold_range: IntRange,
        config: &StateBasedAgentConfig,
        stories: &StoryLibrary,
        rng: &mut SeededRng,
    ) -> Option<(Self, Scenario)> {
        let pattern = rng.choose(patterns.iter().copied())?;
        let threshold = rng.random_count(threshold_range).clamp(2, 6);
        let percept_count = rng.random_count(config.percepts).clamp(2, 3);
        let action_count = if pattern == TemporalPattern::Escalating {
            3
        } else {
            2
        };
        let story = rng
            .choose(&config.counter_stories)
            .and_then(|name| stories.counters.get(name));
        let action_names = match story {
            Some(story) => {
                let mut names = vec![story.actions[0].clone()];
                names.extend(rng.choose_multiple(action_count - 1, story.actions[1..].to_vec()));
                names
            }
            None => TermNames::build_numbered_names('a', action_count),
        };

        let percepts = (0..percept_count).map(Percept).collect_vec();
        let agent = pattern.build_minimal_agent(threshold, &percepts);
        let named_agent = NamedAgent {
            name: "Ag1".into(),
            internal_state_names: TermNames::build_numbered_names('i', agent.actions.len()),
            agent: Agent::StateBased(agent.clone()),
        };
        let scenario = Scenario {
            story: story.map(|story| story.non_counting_description.clone()),
            names: TermNames {
                states: Vec::new(),
                actions: action_names,
                percepts: list_percept_names(story, percept_count),
            },
            agents: vec![named_agent.clone()],
            input_percepts: percepts.clone(),
            ..Scenario::default()
        };
        Some((
            Self {
                pattern,
                threshold,
                named_agent,
                agent,
                percepts,
            },
            scenario,
        ))
    }

    /// Builds an environment whose states are the percepts of `rule_scenario`. Unless
    /// `is_unrestricted`, half of its transitions exclude one state.
    pub fn generate_environment(
        rule_scenario: Scenario,
        is_unrestricted: bool,
        rng: &mut SeededRng,
    ) -> Scenario {
        let Scenario { story, names, .. } = rule_scenario;
        let state_count = names.percepts.len();
        let names = TermNames {
            states: match story {
                Some(_) => names.percepts,
                None => TermNames::build_numbered_names('e', state_count),
            },
            actions: names.actions,
            percepts: Vec::new(),
        };
        let pairs = names
            .all_states()
            .cartesian_product(names.all_actions())
            .collect_vec();
        let restricted_count = if is_unrestricted { 0 } else { pairs.len() / 2 };
        let restricted_pairs = rng.choose_multiple(restricted_count, pairs.clone());
        let transitions = pairs.iter().map(|pair @ &(state, action)| {
            let successor_count = state_count - usize::from(restricted_pairs.contains(pair));
            let successors = rng.choose_multiple(successor_count, names.all_states());
            let pattern = RunPattern::from_suffix([state.into(), action.into()]);
            (pattern, Successors::from_states(successors))
        });
        let transitions = transitions.collect();
        let initial_state = State(rng.random_index(state_count));
        Scenario {
            story,
            world: World {
                initial_states: Successors::from_states([initial_state]),
                transitions,
                horizon: Some(ENVIRONMENT_HORIZON),
                ..World::default()
            },
            names,
            ..Scenario::default()
        }
    }
}

/// The internal states are numbered from 0, and `n` is the rule's threshold.
impl TemporalPattern {
    fn build_minimal_agent(self, n: usize, percepts: &[Percept]) -> StateBasedAgent {
        let mut next = BTreeMap::new();
        let mut actions = BTreeMap::new();
        for index in 0..self.count_minimal_agent_states(n) {
            let state = InternalState(index as i64);
            actions.insert(state, self.select_action(n, index));
            for &percept in percepts {
                let next_state =
                    InternalState(self.compute_next_internal_state(n, index, percept) as i64);
                next.insert(
                    (Some(state), percept),
                    AffineInternalStateUpdate::from_constant(next_state),
                );
            }
        }
        StateBasedAgent {
            see: PerceptionFunction::default(),
            initial_state: InternalState(0),
            next,
            actions,
            is_counter: false,
        }
    }

    fn count_minimal_agent_states(self, n: usize) -> usize {
        if self == Self::StreakEnded {
            n + 2
        } else {
            n + 1
        }
    }

    fn compute_next_internal_state(self, n: usize, state: usize, percept: Percept) -> usize {
        match (self, percept.0) {
            (Self::Consecutive | Self::Escalating | Self::AtLeastNTimes, 0) => (state + 1).min(n),
            (Self::AtLeastNTimes, _) => state,
            (Self::EveryNth, 0) => state % n + 1,
            (Self::EveryNth, _) => state % n,
            (Self::WithinLastN, 0) => n,
            (Self::WithinLastN, _) => state.saturating_sub(1),
            (Self::StreakEnded, 0) if state > n => 1,
            (Self::StreakEnded, 0) => (state + 1).min(n),
            (Self::StreakEnded, 1) if state == n => n + 1,
            _ => 0,
        }
    }

    fn select_action(self, n: usize, state: usize) -> Action {
        Action(match self {
            Self::Escalating => usize::from(state > 0) + usize::from(state == n),
            Self::WithinLastN => usize::from(state > 0),
            _ => usize::from(state + 1 == self.count_minimal_agent_states(n)),
        })
    }
}
