//! Presents a chain as prose, as a table of steps and as a sequence diagram.

use super::{BehaviourChain, is_random_action_behaviour};
use crate::document::{Graph, GraphEdge};
use crate::exercise::prelude::*;
use crate::model::units::behaviours::{
    BehaviourMessage, BuiltInBehaviourConfig, RewardAggregation, SentMessage,
};

/// A column for [`BehaviourChain::build_environment_step_table`], with a value for each step.
pub struct StepTableColumn {
    header: Text,
    values: Vec<i64>,
}

impl BehaviourChain {
    pub fn format_party_name(&self, party: usize) -> Text {
        let Some(index) = party.checked_sub(1) else {
            return Text::identifier("Environment");
        };
        Text::identifier(match &self.behaviours[index] {
            BuiltInBehaviourConfig::RandomAction { .. }
                if count_random_action_behaviours(&self.behaviours) > 1 =>
            {
                format!(
                    "Random{}",
                    count_random_action_behaviours(&self.behaviours[..=index])
                )
            }
            BuiltInBehaviourConfig::RandomAction { .. } => "Random".into(),
            BuiltInBehaviourConfig::SimplifyObservation(unit) => format!("Round{unit}"),
            BuiltInBehaviourConfig::ScaleReward(_) => "Scale".into(),
            BuiltInBehaviourConfig::SkipObservations(period, _) => format!("Skip{period}"),
            BuiltInBehaviourConfig::BestAverageReward(_) => "Best".into(),
        })
    }

    pub fn format_last_behaviour_name(&self) -> Text {
        self.format_party_name(self.last_party_index())
    }

    pub fn format_action(&self, action: Action) -> Text {
        Text::identifier(self.action_names[action.0])
    }

    /// Describes the order of the chain, and the rule of each behaviour except Best.
    pub fn describe_chain(&self) -> Document {
        let introduction = text!(
            "The chain is {}. The last answers any observation that reaches it. The others pass \
             on, unchanged, whatever their rules do not mention.",
            Text::join(self.list_party_names(), ", ")
        );
        Document::from(introduction).with_lines(self.describe_intermediate_behaviour_rules())
    }

    /// Describes the rule of each behaviour except Best.
    pub fn describe_intermediate_behaviour_rules(&self) -> impl Iterator<Item = Text> {
        (1..self.last_party_index()).map(|party| self.describe_behaviour_rule(party))
    }

    pub fn describe_behaviour_rule(&self, party: usize) -> Text {
        let rule = match &self.behaviours[party - 1] {
            BuiltInBehaviourConfig::RandomAction { probability, .. } => text!(
                "answers an observation itself with chance {}, and then passes nothing on in that \
                 step. It picks evenly from all the actions.",
                probability
            ),
            BuiltInBehaviourConfig::SimplifyObservation(unit) => {
                text!("rounds each observation down to a multiple of {}.", *unit)
            }
            BuiltInBehaviourConfig::ScaleReward(0) => text!("divides each reward by 10."),
            BuiltInBehaviourConfig::ScaleReward(offset) => {
                text!("divides each reward by 10, and then takes off {}.", *offset)
            }
            BuiltInBehaviourConfig::SkipObservations(period, aggregation) => text!(
                "passes on the first of every {period} observations that it gets, and answers the \
                 rest with the action that came back. Of those {period} rewards it passes on \
                 {forwarded}.",
                period = *period,
                forwarded = match aggregation {
                    RewardAggregation::Total => "only the total, after the last",
                    RewardAggregation::First => "only the first",
                }
            ),
            BuiltInBehaviourConfig::BestAverageReward(_) => {
                text!("picks the action with the best average of the rewards that have reached it.")
            }
        };
        (self.format_party_name(party) + " " + rule).with_highlight_id(get_rule_highlight_id(party))
    }

    /// Builds a table whose rows `HighlightId::from_key(step_index)` highlights.
    pub fn build_environment_step_table(&self, columns: &[StepTableColumn]) -> Table {
        let headers = columns.iter().map(|column| column.header.clone());
        let rows = (0..self.steps.len()).map(|step_index| {
            let values = columns
                .iter()
                .map(|column| column.values[step_index].into());
            std::iter::once(Text::from(step_index + 1))
                .chain(values)
                .collect_vec()
        });
        Table::new(std::iter::once(text!("Step")).chain(headers), rows).with_highlightable_rows()
    }

    pub fn build_observation_column(&self) -> StepTableColumn {
        StepTableColumn {
            header: text!("observation"),
            values: self.steps.iter().map(|step| step.observation).collect(),
        }
    }

    /// Builds the column for a chain in which every action has the same reward.
    pub fn build_reward_column(&self) -> StepTableColumn {
        StepTableColumn {
            header: text!("reward"),
            ..self.build_action_reward_column(Action(0))
        }
    }

    pub fn build_action_reward_column(&self, action: Action) -> StepTableColumn {
        let rewards = self
            .steps
            .iter()
            .map(|step| step.rewards_by_action[action.0]);
        StepTableColumn {
            header: text!("reward for {}", self.format_action(action)),
            values: rewards.collect(),
        }
    }

    /// Builds a diagram whose arrows [`get_message_highlight_id`] highlights.
    pub fn build_sequence_diagram<'m>(
        &self,
        messages: impl IntoIterator<Item = &'m SentMessage>,
    ) -> Figure {
        let edges = messages.into_iter().enumerate().map(|(index, sent)| {
            let label = self
                .format_message(sent.message)
                .with_highlight_id(get_message_highlight_id(index));
            GraphEdge {
                source: sent.sender_index,
                label,
                target: sent.receiver_index,
            }
        });
        Figure::SequenceDiagram(Graph {
            nodes: self.list_party_names(),
            edges: edges.collect(),
        })
    }

    fn format_message(&self, message: BehaviourMessage) -> Text {
        match message {
            BehaviourMessage::Observation(observation) => text!("obs {}", observation),
            BehaviourMessage::Action(action) => text!("do {}", self.format_action(action)),
            BehaviourMessage::Reward(reward) => text!("reward {}", reward),
        }
    }

    fn list_party_names(&self) -> Vec<Text> {
        (0..=self.last_party_index())
            .map(|party| self.format_party_name(party))
            .collect()
    }
}

pub fn get_message_highlight_id(message_index: usize) -> HighlightId {
    HighlightId::from_key(("message", message_index))
}

pub(super) fn get_rule_highlight_id(party: usize) -> HighlightId {
    HighlightId::from_key(("rule", party))
}

fn count_random_action_behaviours(behaviours: &[BuiltInBehaviourConfig]) -> usize {
    behaviours
        .iter()
        .filter(|behaviour| is_random_action_behaviour(behaviour))
        .count()
}
