//! Simulates a chain of behaviours in an environment, for every result of its random choices.

use super::built_in::{Behaviour, BuiltInBehaviourConfig};
use super::message::{BehaviourMessage, MessageKind, SentMessage};
use super::random_choices::RandomChoiceCombination;
use crate::model::{Action, Number};

const ENVIRONMENT_INDEX: usize = 0;

/// One time step of the environment: its observation, and its reward for each action.
#[derive(Clone, Debug)]
pub struct EnvironmentStep {
    pub observation: i64,
    pub rewards_by_action: Vec<i64>,
}

/// One possible execution of a chain.
#[derive(Clone, Debug)]
pub struct MessageTrace {
    pub messages_by_step: Vec<Vec<SentMessage>>,
    pub probability: Number,
}

impl MessageTrace {
    pub fn iter_received_messages(
        &self,
        party_index: usize,
    ) -> impl Iterator<Item = BehaviourMessage> {
        self.messages_by_step
            .iter()
            .flatten()
            .filter(move |sent| sent.receiver_index == party_index)
            .map(|sent| sent.message)
    }

    /// Returns the observations or the rewards that a party receives, according to `kind`.
    pub fn list_received_observations_or_rewards(
        &self,
        party_index: usize,
        kind: MessageKind,
    ) -> Vec<i64> {
        self.iter_received_messages(party_index)
            .filter(|message| message.kind() == kind)
            .filter_map(BehaviourMessage::numeric_value)
            .collect()
    }

    pub fn list_received_actions(&self, party_index: usize) -> Vec<Action> {
        self.iter_received_messages(party_index)
            .filter_map(BehaviourMessage::as_action)
            .collect()
    }

    /// Returns, for each step, the party that first sends an action.
    pub fn list_first_action_sender_per_step(&self) -> Vec<usize> {
        self.messages_by_step
            .iter()
            .filter_map(|step| {
                step.iter()
                    .find(|sent| sent.message.kind() == MessageKind::Action)
            })
            .map(|sent| sent.sender_index)
            .collect()
    }
}

/// Returns every possible trace. There is only one if no behaviour in `chain` is random.
pub fn enumerate_traces(
    chain: &[BuiltInBehaviourConfig],
    steps: &[EnvironmentStep],
) -> Vec<MessageTrace> {
    let mut traces = Vec::new();
    let mut next_choices = Some(RandomChoiceCombination::first_combination());
    while let Some(mut choices) = next_choices {
        let mut behaviours: Vec<_> = chain
            .iter()
            .map(BuiltInBehaviourConfig::instantiate)
            .collect();
        let messages_by_step = steps
            .iter()
            .map(|step| simulate_step(step, &mut behaviours, &mut choices))
            .collect();
        traces.push(MessageTrace {
            messages_by_step,
            probability: choices.probability().clone(),
        });
        next_choices = choices.into_next_combination();
    }
    traces
}

/// Delivers messages until a receiver sends no reply. A message past the end of the chain is lost.
fn simulate_step(
    step: &EnvironmentStep,
    behaviours: &mut [Box<dyn Behaviour>],
    choices: &mut RandomChoiceCombination,
) -> Vec<SentMessage> {
    let observation = route_message(
        ENVIRONMENT_INDEX,
        BehaviourMessage::Observation(step.observation),
    );
    std::iter::successors(Some(observation), |sent| {
        let reply = match (sent.receiver_index, sent.message) {
            (ENVIRONMENT_INDEX, BehaviourMessage::Action(action)) => {
                BehaviourMessage::Reward(step.rewards_by_action[action.0])
            }
            (party_index, message) => behaviours
                .get_mut(party_index - 1)?
                .handle_message(message, choices)?,
        };
        Some(route_message(sent.receiver_index, reply))
    })
    .collect()
}

/// An action travels towards the environment, and any other message travels away from it.
fn route_message(sender_index: usize, message: BehaviourMessage) -> SentMessage {
    let receiver_index = match message.kind() {
        MessageKind::Action => sender_index - 1,
        MessageKind::Observation | MessageKind::Reward => sender_index + 1,
    };
    SentMessage {
        sender_index,
        receiver_index,
        message,
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::model::units::behaviours::{RewardAggregation, find_protocol_violations};
    use crate::model::{integer, ratio};

    const SKIP: BuiltInBehaviourConfig =
        BuiltInBehaviourConfig::SkipObservations(2, RewardAggregation::Total);
    const SCALE: BuiltInBehaviourConfig = BuiltInBehaviourConfig::ScaleReward(5);
    const SIMPLIFY: BuiltInBehaviourConfig = BuiltInBehaviourConfig::SimplifyObservation(5);

    fn build_steps() -> [EnvironmentStep; 4] {
        [(17, 10), (23, 30), (38, 50), (41, 0)].map(|(observation, reward)| EnvironmentStep {
            observation,
            rewards_by_action: vec![reward; 2],
        })
    }

    /// Returns the values of `kind` that reach a learning behaviour at the end of `filters`.
    fn list_learner_values(filters: &[BuiltInBehaviourConfig], kind: MessageKind) -> Vec<i64> {
        let chain = [
            filters,
            &[BuiltInBehaviourConfig::BestAverageReward(vec![vec![]; 2])],
        ]
        .concat();
        enumerate_traces(&chain, &build_steps())[0]
            .list_received_observations_or_rewards(chain.len(), kind)
    }

    #[test]
    fn the_order_of_skipping_and_scaling_changes_the_rewards() {
        assert_eq!(
            list_learner_values(&[SKIP, SCALE], MessageKind::Reward),
            [-1, 0]
        );
        assert_eq!(
            list_learner_values(&[SCALE, SKIP], MessageKind::Reward),
            [-6, -5]
        );
    }

    #[test]
    fn observations_are_rounded_down_and_skipped() {
        assert_eq!(
            list_learner_values(&[SIMPLIFY, SKIP], MessageKind::Observation),
            [15, 35]
        );
    }

    #[test]
    fn every_built_in_chain_follows_the_protocol_and_its_probabilities_total_one() {
        let behaviours = [
            BuiltInBehaviourConfig::RandomAction {
                probability: ratio(1, 5),
                action_count: 2,
            },
            SIMPLIFY,
            BuiltInBehaviourConfig::ScaleReward(2),
            SKIP,
            BuiltInBehaviourConfig::SkipObservations(3, RewardAggregation::First),
        ];
        for mut chain in behaviours.into_iter().permutations(4) {
            chain.push(BuiltInBehaviourConfig::BestAverageReward(vec![
                vec![1],
                vec![2],
            ]));
            let traces = enumerate_traces(&chain, &build_steps());
            let total_probability: Number = traces.iter().map(|trace| &trace.probability).sum();
            assert_eq!(total_probability, integer(1));
            for trace in traces {
                assert_eq!(trace.list_received_actions(ENVIRONMENT_INDEX).len(), 4);
                assert_eq!(
                    find_protocol_violations(&trace.messages_by_step.concat()),
                    []
                );
            }
        }
    }
}
