//! The interface of a behaviour, and the five built-in implementations.

use itertools::Itertools;

use super::message::BehaviourMessage;
use super::random_choices::RandomChoiceCombination;
use crate::model::{Action, Number, integer, ratio};

/// A behaviour receives only messages, so it cannot depend on the identity of its neighbours.
pub trait Behaviour {
    /// Returns the message to send in response, if there is one.
    fn handle_message(
        &mut self,
        message: BehaviourMessage,
        choices: &mut RandomChoiceCombination,
    ) -> Option<BehaviourMessage>;
}

/// The configuration of a built-in behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BuiltInBehaviourConfig {
    /// With `probability`, answers an observation with a uniformly random action, and does not
    /// forward the reward for that action.
    RandomAction {
        probability: Number,
        action_count: usize,
    },
    /// Rounds each observation down to a multiple of this number.
    SimplifyObservation(i64),
    /// Divides each reward by 10, and then subtracts this number.
    ScaleReward(i64),
    /// Forwards the first observation of each interval of this length, and answers the others by
    /// repeating the action.
    SkipObservations(usize, RewardAggregation),
    /// Chooses the first action that has the greatest mean reward. It holds the initial rewards of
    /// each action.
    BestAverageReward(Vec<Vec<i64>>),
}

/// How [`BuiltInBehaviourConfig::SkipObservations`] combines the rewards of one interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RewardAggregation {
    Total,
    First,
}

impl BuiltInBehaviourConfig {
    pub fn instantiate(&self) -> Box<dyn Behaviour> {
        match self.clone() {
            Self::RandomAction {
                probability,
                action_count,
            } => Box::new(RandomActionBehaviour {
                probability,
                action_count,
                has_chosen_action: false,
            }),
            Self::SimplifyObservation(step_size) => {
                Box::new(SimplifyObservationBehaviour { step_size })
            }
            Self::ScaleReward(deduction) => Box::new(ScaleRewardBehaviour { deduction }),
            Self::SkipObservations(interval, reward_aggregation) => {
                Box::new(SkipObservationsBehaviour {
                    interval,
                    reward_aggregation,
                    repeated_action: Action(0),
                    pending_rewards: Vec::new(),
                })
            }
            Self::BestAverageReward(rewards_by_action) => Box::new(BestAverageRewardBehaviour {
                rewards_by_action,
                last_action: Action(0),
            }),
        }
    }
}

struct RandomActionBehaviour {
    probability: Number,
    action_count: usize,
    has_chosen_action: bool,
}

impl Behaviour for RandomActionBehaviour {
    fn handle_message(
        &mut self,
        message: BehaviourMessage,
        choices: &mut RandomChoiceCombination,
    ) -> Option<BehaviourMessage> {
        let BehaviourMessage::Observation(_) = message else {
            return (!self.has_chosen_action).then_some(message);
        };
        let act_or_forward = [self.probability.clone(), integer(1) - &self.probability];
        self.has_chosen_action = choices.consume_next_choice_index(&act_or_forward) == 0;
        if !self.has_chosen_action {
            return Some(message);
        }
        let uniform = vec![ratio(1, self.action_count as i64); self.action_count];
        Some(BehaviourMessage::Action(Action(
            choices.consume_next_choice_index(&uniform),
        )))
    }
}

struct SimplifyObservationBehaviour {
    step_size: i64,
}

impl Behaviour for SimplifyObservationBehaviour {
    fn handle_message(
        &mut self,
        message: BehaviourMessage,
        _: &mut RandomChoiceCombination,
    ) -> Option<BehaviourMessage> {
        let BehaviourMessage::Observation(value) = message else {
            return Some(message);
        };
        Some(BehaviourMessage::Observation(
            value - value.rem_euclid(self.step_size),
        ))
    }
}

struct ScaleRewardBehaviour {
    deduction: i64,
}

impl Behaviour for ScaleRewardBehaviour {
    fn handle_message(
        &mut self,
        message: BehaviourMessage,
        _: &mut RandomChoiceCombination,
    ) -> Option<BehaviourMessage> {
        let BehaviourMessage::Reward(reward) = message else {
            return Some(message);
        };
        Some(BehaviourMessage::Reward(reward / 10 - self.deduction))
    }
}

struct SkipObservationsBehaviour {
    interval: usize,
    reward_aggregation: RewardAggregation,
    repeated_action: Action,
    /// The rewards of the current interval.
    pending_rewards: Vec<i64>,
}

impl SkipObservationsBehaviour {
    /// Returns the reward to forward, if there is one.
    fn aggregate_reward_for_forwarding(&mut self, reward: i64) -> Option<i64> {
        self.pending_rewards.push(reward);
        let is_first = self.pending_rewards.len() == 1;
        let is_last = self.pending_rewards.len() == self.interval;
        let forwarded_reward = match self.reward_aggregation {
            RewardAggregation::First => is_first.then_some(reward),
            RewardAggregation::Total => is_last.then(|| self.pending_rewards.iter().sum()),
        };
        if is_last {
            self.pending_rewards.clear();
        }
        forwarded_reward
    }
}

impl Behaviour for SkipObservationsBehaviour {
    fn handle_message(
        &mut self,
        message: BehaviourMessage,
        _: &mut RandomChoiceCombination,
    ) -> Option<BehaviourMessage> {
        match message {
            BehaviourMessage::Observation(_) if self.pending_rewards.is_empty() => Some(message),
            BehaviourMessage::Observation(_) => {
                Some(BehaviourMessage::Action(self.repeated_action))
            }
            BehaviourMessage::Action(action) => {
                self.repeated_action = action;
                Some(message)
            }
            BehaviourMessage::Reward(reward) => self
                .aggregate_reward_for_forwarding(reward)
                .map(BehaviourMessage::Reward),
        }
    }
}

struct BestAverageRewardBehaviour {
    rewards_by_action: Vec<Vec<i64>>,
    last_action: Action,
}

impl Behaviour for BestAverageRewardBehaviour {
    fn handle_message(
        &mut self,
        message: BehaviourMessage,
        _: &mut RandomChoiceCombination,
    ) -> Option<BehaviourMessage> {
        if let BehaviourMessage::Reward(reward) = message {
            self.rewards_by_action[self.last_action.0].push(reward);
            return None;
        }
        // `position_max_by_key` would return the last of equal elements.
        let best_index = self
            .rewards_by_action
            .iter()
            .position_min_by_key(|rewards| -compute_mean_reward(rewards))?;
        self.last_action = Action(best_index);
        Some(BehaviourMessage::Action(self.last_action))
    }
}

/// Returns 0 if `rewards` is empty.
pub fn compute_mean_reward(rewards: &[i64]) -> Number {
    ratio(rewards.iter().sum(), rewards.len().max(1) as i64)
}
