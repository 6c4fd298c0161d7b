//! Generates a chain of behaviours and its environment, and derives variants of it.

mod calculations;
mod describe;

pub(super) use self::describe::get_message_highlight_id;
use crate::exercise::prelude::*;
use crate::model::units::behaviours::{
    BuiltInBehaviourConfig, EnvironmentStep, MessageTrace, RewardAggregation, enumerate_traces,
};

/// The party index of the environment. The behaviour at `index` is party `index + 1`.
pub(super) const ENVIRONMENT_PARTY: usize = 0;

const ACTION_NAMES: [[&str; 4]; 3] = [
    ["left", "right", "up", "down"],
    ["buy", "sell", "hold", "swap"],
    ["jump", "duck", "run", "hide"],
];

#[derive(Clone)]
pub(super) struct BehaviourChain {
    /// In order from the environment. The last is the `BestAverageReward` behaviour, named "Best".
    pub behaviours: Vec<BuiltInBehaviourConfig>,
    pub action_names: Vec<&'static str>,
    pub steps: Vec<EnvironmentStep>,
}

impl BehaviourChain {
    /// Appends Best to `behaviours`, and generates steps that give every action the same reward.
    pub fn generate(
        rng: &mut SeededRng,
        mut behaviours: Vec<BuiltInBehaviourConfig>,
        action_count: usize,
        step_count: usize,
    ) -> Self {
        let initial_rewards = vec![Vec::new(); action_count];
        behaviours.push(BuiltInBehaviourConfig::BestAverageReward(initial_rewards));
        let steps = (0..step_count)
            .map(|_| EnvironmentStep {
                observation: rng.random_integer_between(11, 59),
                rewards_by_action: vec![generate_reward(rng); action_count],
            })
            .collect();
        let action_names = rng.choose_from_array(ACTION_NAMES)[..action_count].into();
        Self {
            behaviours,
            action_names,
            steps,
        }
    }

    pub fn with_behaviours(
        &self,
        behaviours: impl IntoIterator<Item = BuiltInBehaviourConfig>,
    ) -> Self {
        Self {
            behaviours: behaviours.into_iter().collect(),
            action_names: self.action_names.clone(),
            steps: self.steps.clone(),
        }
    }

    pub fn without_behaviours(&self, is_removed: impl Fn(&BuiltInBehaviourConfig) -> bool) -> Self {
        let mut chain = self.clone();
        chain.behaviours.retain(|behaviour| !is_removed(behaviour));
        chain
    }

    /// Sets the rewards that Best has recorded for each action before the first step.
    pub fn set_initial_rewards(&mut self, rewards_by_action: Vec<Vec<i64>>) {
        self.behaviours.pop();
        self.behaviours
            .push(BuiltInBehaviourConfig::BestAverageReward(rewards_by_action));
    }

    /// Returns the only trace of a chain that has no `RandomAction` behaviour.
    pub fn compute_trace(&self) -> MessageTrace {
        enumerate_traces(&self.behaviours, &self.steps).swap_remove(0)
    }

    /// Returns the party index of Best.
    pub fn last_party_index(&self) -> usize {
        self.behaviours.len()
    }
}

pub(super) fn is_random_action_behaviour(behaviour: &BuiltInBehaviourConfig) -> bool {
    matches!(behaviour, BuiltInBehaviourConfig::RandomAction { .. })
}

pub(super) fn is_reward_scaling_behaviour(behaviour: &BuiltInBehaviourConfig) -> bool {
    matches!(behaviour, BuiltInBehaviourConfig::ScaleReward(_))
}

pub(super) fn is_observation_skipping_behaviour(behaviour: &BuiltInBehaviourConfig) -> bool {
    matches!(behaviour, BuiltInBehaviourConfig::SkipObservations(..))
}

/// Generates a multiple of 10, which `ScaleReward` divides exactly.
pub(super) fn generate_reward(rng: &mut SeededRng) -> i64 {
    10 * rng.random_integer_between(0, 5)
}

pub(super) fn generate_observation_rounding_behaviour(
    rng: &mut SeededRng,
) -> BuiltInBehaviourConfig {
    BuiltInBehaviourConfig::SimplifyObservation(rng.choose_from_array([4, 5, 10]))
}

pub(super) fn generate_reward_scaling_behaviour(rng: &mut SeededRng) -> BuiltInBehaviourConfig {
    BuiltInBehaviourConfig::ScaleReward(rng.choose_from_array([0, 2, 5]))
}

pub(super) fn generate_observation_skipping_behaviour(
    rng: &mut SeededRng,
    period: usize,
) -> BuiltInBehaviourConfig {
    let aggregation = rng.choose_from_array([
        RewardAggregation::Total,
        RewardAggregation::Total,
        RewardAggregation::First,
    ]);
    BuiltInBehaviourConfig::SkipObservations(period, aggregation)
}
