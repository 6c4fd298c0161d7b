//! An agent as a chain of behaviours that pass observations, actions and rewards to their
//! neighbours.

mod built_in;
mod chain;
mod message;
mod protocol;
mod random_choices;

pub use self::built_in::{
    Behaviour, BuiltInBehaviourConfig, RewardAggregation, compute_mean_reward,
};
pub use self::chain::{EnvironmentStep, MessageTrace, enumerate_traces};
pub use self::message::{BehaviourMessage, MessageKind, SentMessage};
pub use self::protocol::{ProtocolViolation, find_protocol_violations};
pub use self::random_choices::RandomChoiceCombination;
