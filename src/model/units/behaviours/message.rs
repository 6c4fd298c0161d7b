//! The messages that the behaviours of a chain exchange.

use crate::model::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BehaviourMessage {
    Observation(i64),
    Action(Action),
    Reward(i64),
}

/// The variants are in the order in which a link carries them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum MessageKind {
    Observation,
    Action,
    Reward,
}

impl BehaviourMessage {
    pub fn kind(self) -> MessageKind {
        match self {
            Self::Observation(_) => MessageKind::Observation,
            Self::Action(_) => MessageKind::Action,
            Self::Reward(_) => MessageKind::Reward,
        }
    }

    pub fn numeric_value(self) -> Option<i64> {
        match self {
            Self::Observation(value) | Self::Reward(value) => Some(value),
            Self::Action(_) => None,
        }
    }

    pub(super) fn as_action(self) -> Option<Action> {
        match self {
            Self::Action(action) => Some(action),
            Self::Observation(_) | Self::Reward(_) => None,
        }
    }
}

/// A message between two parties. Party 0 is the environment, and party 1 is the first behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SentMessage {
    pub sender_index: usize,
    pub receiver_index: usize,
    pub message: BehaviourMessage,
}
