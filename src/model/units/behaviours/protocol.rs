//! Checks the messages of a chain against its protocol.

use std::collections::BTreeMap;

use super::message::{MessageKind, SentMessage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProtocolViolation {
    NotAdjacent,
    /// An action travels away from the environment, or another kind of message travels towards it.
    InvalidDirection,
    /// The link expected a message of this kind.
    OutOfOrder(MessageKind),
}

/// Returns the index of each invalid message, with its violation. An invalid message does not
/// change the kind of message that its link expects.
pub fn find_protocol_violations(messages: &[SentMessage]) -> Vec<(usize, ProtocolViolation)> {
    let mut expected_kind_by_link = BTreeMap::new();
    let mut violations = Vec::new();
    for (index, sent) in messages.iter().enumerate() {
        let link_index = sent.sender_index.min(sent.receiver_index);
        let expected_kind = expected_kind_by_link
            .entry(link_index)
            .or_insert(MessageKind::Observation);
        match find_violation(sent, *expected_kind) {
            Some(violation) => violations.push((index, violation)),
            None => *expected_kind = get_next_expected_message_kind(*expected_kind),
        }
    }
    violations
}

fn find_violation(sent: &SentMessage, expected_kind: MessageKind) -> Option<ProtocolViolation> {
    let kind = sent.message.kind();
    let is_towards_environment = sent.receiver_index < sent.sender_index;
    if sent.sender_index.abs_diff(sent.receiver_index) != 1 {
        Some(ProtocolViolation::NotAdjacent)
    } else if is_towards_environment != (kind == MessageKind::Action) {
        Some(ProtocolViolation::InvalidDirection)
    } else if kind != expected_kind {
        Some(ProtocolViolation::OutOfOrder(expected_kind))
    } else {
        None
    }
}

fn get_next_expected_message_kind(kind: MessageKind) -> MessageKind {
    match kind {
        MessageKind::Observation => MessageKind::Action,
        MessageKind::Action => MessageKind::Reward,
        MessageKind::Reward => MessageKind::Observation,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Action;
    use crate::model::units::behaviours::BehaviourMessage;

    #[test]
    fn each_invalid_message_is_reported_with_its_index() {
        let observation = BehaviourMessage::Observation(1);
        let action = BehaviourMessage::Action(Action(0));
        let messages = [
            (0, 1, observation),
            (0, 2, observation),
            (0, 1, action),
            (1, 0, action),
            (0, 1, observation),
        ]
        .map(|(sender_index, receiver_index, message)| SentMessage {
            sender_index,
            receiver_index,
            message,
        });
        assert_eq!(
            find_protocol_violations(&messages),
            [
                (1, ProtocolViolation::NotAdjacent),
                (2, ProtocolViolation::InvalidDirection),
                (4, ProtocolViolation::OutOfOrder(MessageKind::Reward)),
            ]
        );
    }
}
