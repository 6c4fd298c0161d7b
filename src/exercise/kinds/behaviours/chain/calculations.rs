//! Builds the calculation of the value that a message has when it reaches a behaviour.

use super::describe::get_rule_highlight_id;
use super::{BehaviourChain, ENVIRONMENT_PARTY};
use crate::exercise::prelude::*;
use crate::model::units::behaviours::{
    BuiltInBehaviourConfig, MessageKind, MessageTrace, RewardAggregation,
};
use crate::notation::MathFunction;

impl BehaviourChain {
    /// Builds a given that the rule of `party` states.
    pub fn build_rule_given(
        party: usize,
        kind: GivenKind,
        value: &Number,
        label: Text,
    ) -> Calculation {
        Calculation::given(kind, value, label).with_highlights([get_rule_highlight_id(party)])
    }

    /// Returns the observation or the reward that `receiver` gets in a step of `trace`, if any.
    pub fn build_received_value_calculation(
        &self,
        trace: &MessageTrace,
        kind: MessageKind,
        receiver: usize,
        step_index: usize,
    ) -> Option<Calculation> {
        let sent = trace.messages_by_step[step_index]
            .iter()
            .find(|sent| sent.receiver_index == receiver && sent.message.kind() == kind)?;
        let value = integer(sent.message.numeric_value()?);
        let sender = sent.sender_index;
        let quantity = text!("{} in step {}", kind.to_string(), step_index + 1);
        if sender == ENVIRONMENT_PARTY {
            let given = Calculation::given(
                GivenKind::Score,
                value,
                text!("the environment's {}", quantity),
            );
            return Some(given.with_highlights([HighlightId::from_key(step_index)]));
        }

        let build_input = |index| self.build_received_value_calculation(trace, kind, sender, index);
        let sender_name = self.format_party_name(sender);
        let build_parameter = |value: i64, description: &str| {
            let label = text!("the number that {} {}", &sender_name, description);
            Self::build_rule_given(sender, GivenKind::Other, &integer(value), label)
        };
        let input = build_input(step_index)?;
        let output = match (&self.behaviours[sender - 1], kind) {
            (&BuiltInBehaviourConfig::SimplifyObservation(unit), MessageKind::Observation) => {
                let unit = build_parameter(unit, "rounds to a multiple of");
                Calculation::function(MathFunction::Floor, [input / unit.clone()]) * unit
            }
            (&BuiltInBehaviourConfig::ScaleReward(offset), MessageKind::Reward) => {
                let quotient = input / build_parameter(10, "divides by");
                match offset {
                    0 => quotient,
                    _ => quotient - build_parameter(offset, "takes off"),
                }
            }
            (
                &BuiltInBehaviourConfig::SkipObservations(period, RewardAggregation::Total),
                MessageKind::Reward,
            ) => {
                let step_indexes = (step_index + 1).saturating_sub(period)..=step_index;
                Calculation::sum(
                    step_indexes
                        .filter_map(|index| Some(build_input(index)?.with_item("step", index + 1))),
                )
            }
            _ => return Some(input),
        };
        Some(output.with_label(text!("the {} after {}", quantity, sender_name)))
    }
}
