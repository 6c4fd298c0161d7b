//! Asks how the order of a chain's behaviours affects what reaches its end.

mod arrange;
mod swap;

use super::chain::BehaviourChain;
use crate::exercise::prelude::*;
use crate::model::units::behaviours::{BuiltInBehaviourConfig, MessageKind};

const ACTION_COUNT: usize = 2;
const STEP_COUNT: usize = 4;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChainOrderConfig {
    /// The learner puts four behaviours in order.
    build: bool,
}

impl QuestionKind for ChainOrderConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "chain-order",
        topic_id: "behaviours",
        title: "The order of a chain",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(if self.build {
            arrange::Problem::generate(context)?.build_question()
        } else {
            swap::Problem::generate(context)?.build_question()
        })
    }
}

/// The values that reach the last behaviour of a chain.
#[derive(Clone, PartialEq)]
struct LastBehaviourInputs {
    observations: Vec<i64>,
    rewards: Vec<i64>,
}

impl LastBehaviourInputs {
    fn from_chain(chain: &BehaviourChain) -> Self {
        let trace = chain.compute_trace();
        Self {
            observations: trace.list_received_observations_or_rewards(
                chain.last_party_index(),
                MessageKind::Observation,
            ),
            rewards: trace.list_received_observations_or_rewards(
                chain.last_party_index(),
                MessageKind::Reward,
            ),
        }
    }

    fn get_values(&self, kind: MessageKind) -> &[i64] {
        match kind {
            MessageKind::Observation => &self.observations,
            MessageKind::Reward => &self.rewards,
            MessageKind::Action => &[],
        }
    }

    fn describe_values(&self) -> Text {
        text!(
            "the observations {} and the rewards {}",
            Text::join(self.observations.iter().copied(), ", "),
            Text::join(self.rewards.iter().copied(), ", ")
        )
    }
}

/// Generates two rounding behaviours, with the smaller unit first.
fn generate_rounding_behaviour_pair(rng: &mut SeededRng) -> [BuiltInBehaviourConfig; 2] {
    let units = rng.choose_from_array([[4, 10], [4, 5], [3, 5], [5, 10], [3, 10], [2, 10]]);
    units.map(BuiltInBehaviourConfig::SimplifyObservation)
}

fn build_observation_and_reward_table(chain: &BehaviourChain) -> Table {
    chain.build_environment_step_table(&[
        chain.build_observation_column(),
        chain.build_reward_column(),
    ])
}
