//! Asks for the observations, or the rewards, that one behaviour receives.

use super::{FORWARDS_UNCHANGED, IGNORES_SKIPPING};
use crate::exercise::kinds::behaviours::chain::{
    BehaviourChain, generate_observation_rounding_behaviour,
    generate_observation_skipping_behaviour, generate_reward_scaling_behaviour,
};
use crate::exercise::prelude::*;
use crate::model::units::behaviours::{
    BuiltInBehaviourConfig, MessageKind, MessageTrace, RewardAggregation, SentMessage,
};

const ROUNDS_TO_NEAREST: MistakeKind = MistakeKind::new(
    "rounds-to-nearest",
    "rounding to the nearest in place of down",
);
const USES_OTHER_AGGREGATION: MistakeKind = MistakeKind::new(
    "skipped-rewards",
    "using another rule for the rewards of skipped steps",
);
const REVERSES_CHAIN: MistakeKind = MistakeKind::new(
    "chain-backwards",
    "going through a chain in the wrong order",
);

pub(super) struct Problem {
    /// Either `Observation` or `Reward`.
    message_kind: MessageKind,
    chain: BehaviourChain,
    trace: MessageTrace,
    /// The party whose messages are requested.
    receiver: usize,
}

impl Problem {
    pub fn generate(message_kind: MessageKind, rng: &mut SeededRng) -> Self {
        let skip_period = rng.random_count(IntRange(2, 3));
        let mut behaviours = vec![generate_observation_skipping_behaviour(rng, skip_period)];
        if message_kind == MessageKind::Observation {
            behaviours.push(generate_observation_rounding_behaviour(rng));
        } else {
            behaviours.push(generate_reward_scaling_behaviour(rng));
            if rng.random_bool_with_probability(1, 2) {
                behaviours.push(generate_observation_rounding_behaviour(rng));
            }
        }
        let behaviours = rng.shuffle_items(behaviours);
        let chain = BehaviourChain::generate(rng, behaviours, 2, 2 * skip_period);
        let receiver = if rng.random_bool_with_probability(1, 4) {
            chain.last_party_index() - 1
        } else {
            chain.last_party_index()
        };
        Self {
            message_kind,
            trace: chain.compute_trace(),
            chain,
            receiver,
        }
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
    }

    fn build_statement(&self) -> Document {
        let column = if self.message_kind == MessageKind::Observation {
            self.chain.build_observation_column()
        } else {
            self.chain.build_reward_column()
        };
        self.chain
            .describe_chain()
            .with_figure(self.chain.build_environment_step_table(&[column]))
    }

    fn build_part(&self) -> Part {
        let label = format!("{}s", self.message_kind);
        let receiver = self.chain.format_party_name(self.receiver);
        let prompt = AnswerPrompt::new(
            &label,
            text!("Which {} does {} get, in order?", label.as_str(), receiver),
            AnswerFormat::IntegerSequence(self.chain.steps.len()),
            AnswerValue::IntegerSequence(self.list_expected_values()),
        );
        prompt.with_known_wrong_answers(self.list_mistakes()).into()
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let upstream_count = self.receiver - 1;
        let mut mistakes = (0..upstream_count)
            .flat_map(|index| self.list_behaviour_mistakes(index))
            .collect_vec();
        let mut reversed_chain = self.chain.clone();
        reversed_chain.behaviours[..upstream_count].reverse();
        let article = match self.message_kind {
            MessageKind::Observation | MessageKind::Action => "An",
            MessageKind::Reward => "A",
        };
        let feedback = text!(
            "That is what you get if the behaviours act in the opposite order. {} {} meets {} \
             first.",
            article,
            self.message_kind.to_string(),
            self.chain.format_party_name(1)
        );
        let value = self.compute_answer_for_chain_variant(&reversed_chain, self.receiver);
        mistakes.push(REVERSES_CHAIN.into_known_wrong_answer(value, feedback));
        mistakes
    }

    /// Lists the mistakes that omit or misapply the behaviour at `index`.
    fn list_behaviour_mistakes(&self, index: usize) -> Vec<KnownWrongAnswer> {
        let name = self.chain.format_party_name(index + 1);
        let mut shortened_chain = self.chain.clone();
        let behaviour = shortened_chain.behaviours.remove(index);
        let value_if_omitted =
            self.compute_answer_for_chain_variant(&shortened_chain, self.receiver - 1);
        if let BuiltInBehaviourConfig::SkipObservations(period, aggregation) = behaviour {
            let feedback = text!(
                "That has one for each step, but {} passes on one in {}.",
                name,
                period
            );
            return vec![
                IGNORES_SKIPPING.into_known_wrong_answer(value_if_omitted, feedback),
                self.build_wrong_reward_aggregation_mistake(index, period, aggregation),
            ];
        }
        let feedback = text!("That is what you get if {} passes them on unchanged.", name);
        let mut mistakes =
            vec![FORWARDS_UNCHANGED.into_known_wrong_answer(value_if_omitted, feedback)];
        if let BuiltInBehaviourConfig::SimplifyObservation(unit) = behaviour {
            mistakes.push(self.build_rounding_mistake(unit));
        }
        mistakes
    }

    fn build_wrong_reward_aggregation_mistake(
        &self,
        index: usize,
        period: usize,
        aggregation: RewardAggregation,
    ) -> KnownWrongAnswer {
        let (other_aggregation, correction) = match aggregation {
            RewardAggregation::Total => {
                (RewardAggregation::First, "their total, not just the first")
            }
            RewardAggregation::First => {
                (RewardAggregation::Total, "just the first, not their total")
            }
        };
        let mut chain = self.chain.clone();
        chain.behaviours[index] =
            BuiltInBehaviourConfig::SkipObservations(period, other_aggregation);
        let feedback = text!(
            "Of each {} rewards, {} passes on {}.",
            period,
            self.chain.format_party_name(index + 1),
            correction
        );
        USES_OTHER_AGGREGATION.into_known_wrong_answer(
            self.compute_answer_for_chain_variant(&chain, self.receiver),
            feedback,
        )
    }

    fn build_rounding_mistake(&self, unit: i64) -> KnownWrongAnswer {
        // Adding half of `unit` and then rounding down is rounding to the nearest multiple.
        let mut chain = self.chain.clone();
        for step in &mut chain.steps {
            step.observation += unit / 2;
        }
        let feedback = text!(
            "That is what you get if you round to the nearest {}. Always round down.",
            unit
        );
        ROUNDS_TO_NEAREST.into_known_wrong_answer(
            self.compute_answer_for_chain_variant(&chain, self.receiver),
            feedback,
        )
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for (step_index, messages) in self.trace.messages_by_step.iter().enumerate() {
            steps.push(self.build_trace_step(step_index, messages));
        }
        let receiver = self.chain.format_party_name(self.receiver);
        let values = Text::join(self.list_expected_values(), ", ");
        steps.push(SolutionStep::new(text!("So {} gets {}.", receiver, values)));
        steps
    }

    fn build_trace_step(&self, step_index: usize, messages: &[SentMessage]) -> SolutionStep {
        let number = step_index + 1;
        let kind = Text::from(self.message_kind.to_string());
        let receiver = self.chain.format_party_name(self.receiver);
        let messages = messages
            .iter()
            .filter(|sent| sent.message.kind() == self.message_kind)
            .collect_vec();
        let received_value = messages
            .iter()
            .find(|sent| sent.receiver_index == self.receiver)
            .and_then(|sent| sent.message.numeric_value());
        let calculation = self.chain.build_received_value_calculation(
            &self.trace,
            self.message_kind,
            self.receiver,
            step_index,
        );
        let prompt = if let Some((value, calculation)) = received_value.zip(calculation) {
            let text = text!("Which {} does {} get in step {}?", &kind, &receiver, number);
            AnswerPrompt::number("value", text, &integer(value)).with_calculation(calculation)
        } else {
            let text = text!("Does any {} reach {} in step {}?", &kind, &receiver, number);
            AnswerPrompt::yes_no("any", text, false).with_yes_no_words(&["arrives"], &["none"])
        };
        let received = received_value.map_or(text!("no {}", kind), Text::from);
        let content = Document::from(text!("In step {}, {} gets {}.", number, receiver, received))
            .with_figure(self.chain.build_sequence_diagram(messages));
        SolutionStep::new(content)
            .with_highlights([HighlightId::from_key(step_index)])
            .with_prompt(prompt)
    }

    fn list_expected_values(&self) -> Vec<i64> {
        self.trace
            .list_received_observations_or_rewards(self.receiver, self.message_kind)
    }

    /// Returns what `receiver` gets in `chain`, which is a mistaken variant of the problem's own.
    fn compute_answer_for_chain_variant(
        &self,
        chain: &BehaviourChain,
        receiver: usize,
    ) -> AnswerValue {
        let trace = chain.compute_trace();
        AnswerValue::IntegerSequence(
            trace.list_received_observations_or_rewards(receiver, self.message_kind),
        )
    }
}
