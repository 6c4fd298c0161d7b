//! Asks for the first message that violates the protocol between behaviours.

use super::chain::{
    BehaviourChain, ENVIRONMENT_PARTY, generate_observation_rounding_behaviour,
    generate_observation_skipping_behaviour, generate_reward_scaling_behaviour,
    get_message_highlight_id,
};
use crate::exercise::prelude::*;
use crate::model::units::behaviours::{
    MessageKind, ProtocolViolation, SentMessage, find_protocol_violations,
};

const ONE_CYCLE_FOR_ALL_LINKS: MistakeKind = MistakeKind::new(
    "one-cycle-for-all",
    "following one cycle for the whole chain, not one for each link",
);
const FINDS_LATER_VIOLATION: MistakeKind = MistakeKind::new(
    "later-breach",
    "finding a later breach of the protocol, not the first",
);
const MISSES_WRONG_ROUTE: MistakeKind =
    MistakeKind::new("misses-route", "not checking where a message goes");
const MISSES_WRONG_ORDER: MistakeKind =
    MistakeKind::new("misses-turn", "not checking what a link is waiting for");

/// The answer if no message violates the protocol. Messages are numbered from 1.
const NO_VIOLATION_ANSWER: usize = 0;

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChainProtocolConfig {
    messages: u8,
}

impl Default for ChainProtocolConfig {
    fn default() -> Self {
        Self { messages: 9 }
    }
}

impl QuestionKind for ChainProtocolConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "chain-protocol",
        topic_id: "behaviours",
        title: "Keeping the protocol",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let message_count = usize::from(self.messages.clamp(6, 14));
        Ok(Problem::generate(message_count, context)?.build_question())
    }
}

struct IndexedProtocolViolation {
    message_index: usize,
    kind: ProtocolViolation,
}

impl IndexedProtocolViolation {
    fn message_number(&self) -> usize {
        self.message_index + 1
    }
}

struct Problem {
    chain: BehaviourChain,
    messages: Vec<SentMessage>,
    violations: Vec<IndexedProtocolViolation>,
}

impl Problem {
    fn generate(message_count: usize, context: &mut GenerationContext) -> GenerationResult<Self> {
        let rng = &mut *context.rng;
        let candidates = [
            generate_observation_rounding_behaviour(rng),
            generate_reward_scaling_behaviour(rng),
            generate_observation_skipping_behaviour(rng, 2),
        ];
        let behaviours = rng.choose_multiple(1, candidates);
        let chain = BehaviourChain::generate(rng, behaviours, 2, 4);
        let mut messages = chain.compute_trace().messages_by_step.concat();
        let should_be_valid = context.target_index(6) == 0;
        if !should_be_valid {
            let message_index = 2 + context.rng.random_index(message_count - 2);
            MUTATIONS[context.target_index(MUTATIONS.len())]
                .apply_to(&mut messages, message_index)?;
        }
        messages.truncate(message_count);
        let violations = find_protocol_violations(&messages)
            .into_iter()
            .map(|(message_index, kind)| IndexedProtocolViolation {
                message_index,
                kind,
            })
            .collect_vec();
        context.retry_unless(violations.is_empty() == should_be_valid)?;
        Ok(Self {
            chain,
            messages,
            violations,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint("Take one link at a time, and read its messages from the top.")
    }

    fn build_statement(&self) -> Document {
        Document::from(
            "Messages pass only between neighbours. Each link must carry an \
            observation (obs) away from the environment, then an action (do) towards it, then a \
            reward away from it, and so on round.",
        )
        .with_figure(self.chain.build_sequence_diagram(&self.messages))
    }

    fn build_part(&self) -> Part {
        let expected = self.violations.first().map_or(
            NO_VIOLATION_ANSWER,
            IndexedProtocolViolation::message_number,
        );
        let text = text!(
            "What is the number of the first message that breaks those rules? Give 0 if \
                none does."
        );
        let calculation = Calculation::count(
            expected,
            "the number of the first message that breaks the rules",
        );
        AnswerPrompt::count("message", text, expected)
            .with_calculation(calculation)
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let mut mistakes = Vec::new();
        let repeated_kind_index = self
            .messages_before_first_violation()
            .array_windows()
            .position(|[previous, next]| previous.message.kind() == next.message.kind());
        if let Some(previous_index) = repeated_kind_index {
            let number = previous_index + 2;
            let feedback = text!(
                "Message {} is on another link than the one before it. Each link has its own \
                 cycle.",
                number
            );
            mistakes.push(ONE_CYCLE_FOR_ALL_LINKS.into_known_wrong_answer(number, feedback));
        }
        if let Some(second_violation) = self.violations.get(1) {
            let number = second_violation.message_number();
            let feedback = text!("Things have gone wrong before message {}.", number);
            mistakes.push(FINDS_LATER_VIOLATION.into_known_wrong_answer(number, feedback));
        }
        if let Some(violation) = self.violations.first() {
            let kind = match violation.kind {
                ProtocolViolation::OutOfOrder(_) => MISSES_WRONG_ORDER,
                ProtocolViolation::NotAdjacent | ProtocolViolation::InvalidDirection => {
                    MISSES_WRONG_ROUTE
                }
            };
            let feedback = self.describe_violation(violation);
            mistakes.push(kind.into_known_wrong_answer(NO_VIOLATION_ANSWER, feedback));
        }
        mistakes
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = (0..self.chain.last_party_index())
            .map(|party| self.build_link_messages_step(party))
            .collect_vec();
        steps.push(match self.violations.first() {
            Some(violation) => SolutionStep::new(self.describe_violation(violation))
                .with_highlights([get_message_highlight_id(violation.message_index)]),
            None => SolutionStep::new("Every message keeps the protocol, so the answer is 0."),
        });
        steps
    }

    /// Builds the step for the link between `party` and `party + 1`.
    fn build_link_messages_step(&self, party: usize) -> SolutionStep {
        let link = text!(
            "{} and {}",
            self.chain.format_party_name(party),
            self.chain.format_party_name(party + 1)
        );
        let valid_indexes =
            find_link_message_indexes(self.messages_before_first_violation(), party);
        let valid_messages = valid_indexes.iter().map(|&index| {
            let kind = self.messages[index].message.kind();
            text!("{} ({})", kind.to_string(), index + 1)
        });
        let content = text!(
            "Between {}, these are in order: {}.",
            &link,
            Text::join(valid_messages, ", ")
        );
        let message_numbers = find_link_message_indexes(&self.messages, party)
            .into_iter()
            .map(|index| index as i64 + 1);
        let prompt = AnswerPrompt::new(
            "messages",
            text!("Which messages, by number, pass between {}?", link),
            AnswerFormat::IntegerSequence(1),
            AnswerValue::IntegerSequence(message_numbers.collect()),
        );
        SolutionStep::new(content)
            .with_highlights(valid_indexes.into_iter().map(get_message_highlight_id))
            .with_prompt(prompt)
    }

    fn describe_violation(&self, violation: &IndexedProtocolViolation) -> Text {
        let sent = self.messages[violation.message_index];
        let sender = self.chain.format_party_name(sent.sender_index);
        let receiver = self.chain.format_party_name(sent.receiver_index);
        let reason = match violation.kind {
            ProtocolViolation::NotAdjacent => {
                text!("{} and {} are not neighbours", sender, receiver)
            }
            ProtocolViolation::InvalidDirection => text!(
                "no {} may go from {} to {}, as that is the wrong way",
                sent.message.kind().to_string(),
                sender,
                receiver
            ),
            ProtocolViolation::OutOfOrder(expected_kind) => text!(
                "the link between {} and {} is waiting for its {}",
                sender,
                receiver,
                expected_kind.to_string()
            ),
        };
        text!(
            "Message {} breaks the protocol: {}.",
            violation.message_number(),
            reason
        )
    }

    /// Returns the messages before the first violation.
    fn messages_before_first_violation(&self) -> &[SentMessage] {
        match self.violations.first() {
            Some(violation) => &self.messages[..violation.message_index],
            None => &self.messages,
        }
    }
}

/// Finds the messages between `party` and `party + 1`, in either direction.
fn find_link_message_indexes(messages: &[SentMessage], party: usize) -> Vec<usize> {
    messages
        .iter()
        .positions(|sent| {
            let endpoints = [sent.sender_index, sent.receiver_index];
            endpoints == [party, party + 1] || endpoints == [party + 1, party]
        })
        .collect()
}

/// A change to a valid sequence of messages that introduces a violation.
#[derive(Clone, Copy)]
enum ProtocolBreakingMutation {
    /// A forwarded message goes directly to its second receiver.
    BypassNeighbour,
    /// The last behaviour does not receive its reward.
    DropReward,
    /// An action comes after its reward, or comes twice.
    MisorderAction,
    ReverseDirection,
}

const MUTATIONS: [ProtocolBreakingMutation; 4] = [
    ProtocolBreakingMutation::BypassNeighbour,
    ProtocolBreakingMutation::DropReward,
    ProtocolBreakingMutation::MisorderAction,
    ProtocolBreakingMutation::ReverseDirection,
];

impl ProtocolBreakingMutation {
    /// Ends the attempt if this mutation does not apply to the message at `index`.
    fn apply_to(self, messages: &mut Vec<SentMessage>, index: usize) -> GenerationResult<()> {
        let current = messages[index];
        let next = messages[index + 1];
        let kind = current.message.kind();
        let is_forwarded =
            current.receiver_index == next.sender_index && kind == next.message.kind();
        match (self, kind) {
            (Self::BypassNeighbour, _) if is_forwarded => {
                messages[index].receiver_index = next.receiver_index;
                messages.remove(index + 1);
            }
            (Self::DropReward, MessageKind::Reward)
                if current.sender_index != ENVIRONMENT_PARTY =>
            {
                messages.remove(index);
            }
            (Self::MisorderAction, MessageKind::Action) => {
                if current.receiver_index == ENVIRONMENT_PARTY {
                    messages.swap(index, index + 1);
                } else {
                    messages.insert(index, current);
                }
            }
            (Self::ReverseDirection, MessageKind::Reward | MessageKind::Action) => {
                messages[index].sender_index = current.receiver_index;
                messages[index].receiver_index = current.sender_index;
            }
            _ => return Err(GenerationError::Retry),
        }
        Ok(())
    }
}
