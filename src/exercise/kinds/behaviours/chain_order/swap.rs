//! Asks whether swapping two behaviours changes what reaches the end of the chain.

use super::{
    ACTION_COUNT, LastBehaviourInputs, STEP_COUNT, build_observation_and_reward_table,
    generate_rounding_behaviour_pair,
};
use crate::exercise::kinds::behaviours::chain::{
    BehaviourChain, generate_observation_rounding_behaviour,
    generate_observation_skipping_behaviour, generate_reward_scaling_behaviour,
    is_reward_scaling_behaviour,
};
use crate::exercise::prelude::*;
use crate::model::units::behaviours::MessageKind;

const ORDER_ALWAYS_MATTERS: MistakeKind = MistakeKind::new(
    "order-always-matters",
    "assuming that any change of order changes the result",
);
const ORDER_NEVER_MATTERS: MistakeKind = MistakeKind::new(
    "order-never-matters",
    "assuming that the same behaviours give the same result in any order",
);

pub(super) struct Problem {
    chain: BehaviourChain,
    received: LastBehaviourInputs,
    swapped_chain: BehaviourChain,
    swapped_received: LastBehaviourInputs,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let rng = &mut *context.rng;
        let behaviours = match rng.random_index(5) {
            0 | 1 => generate_rounding_behaviour_pair(rng),
            2 | 3 => [
                generate_observation_skipping_behaviour(rng, 2),
                generate_reward_scaling_behaviour(rng),
            ],
            _ => [
                generate_observation_skipping_behaviour(rng, 2),
                generate_observation_rounding_behaviour(rng),
            ],
        };
        let behaviours = rng.shuffle_items(behaviours);
        let chain = BehaviourChain::generate(rng, behaviours, ACTION_COUNT, STEP_COUNT);
        let mut swapped_chain = chain.clone();
        swapped_chain.behaviours.swap(0, 1);
        let problem = Self {
            received: LastBehaviourInputs::from_chain(&chain),
            chain,
            swapped_received: LastBehaviourInputs::from_chain(&swapped_chain),
            swapped_chain,
        };
        context.retry_unless(problem.is_order_significant() == (context.target_index(2) == 0))?;
        Ok(problem)
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Do the two behaviours touch the same messages? If they do, try both \
                orders.",
            )
    }

    fn build_statement(&self) -> Document {
        self.chain
            .describe_chain()
            .with_figure(build_observation_and_reward_table(&self.chain))
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "If {} and {} swap places, does anything that {} gets in these steps change?",
            self.chain.format_party_name(1),
            self.chain.format_party_name(2),
            self.chain.format_last_behaviour_name()
        );
        AnswerPrompt::yes_no("changes", text, self.is_order_significant())
            .with_yes_no_words(
                &["changes", "different"],
                &["unchanged", "no change", "the same", "stays the same"],
            )
            .with_known_wrong_answers([self.build_mistake()])
            .into()
    }

    fn build_mistake(&self) -> KnownWrongAnswer {
        let values = self.swapped_received.describe_values();
        if self.is_order_significant() {
            let feedback = text!(
                "Each works on what the other has left. Swapped, they give {}.",
                values
            );
            ORDER_NEVER_MATTERS.into_known_wrong_answer(false, feedback)
        } else {
            let receiver = self.chain.format_last_behaviour_name();
            let feedback = text!("Either way round, {} gets {}.", receiver, values);
            ORDER_ALWAYS_MATTERS.into_known_wrong_answer(true, feedback)
        }
    }

    fn build_solution_steps(&self) -> [SolutionStep; 3] {
        let conclusion = if self.is_order_significant() {
            "Those differ, so the order matters."
        } else {
            "Those are the same, so here the order does not matter."
        };
        [
            build_received_values_step(&self.chain, &self.received),
            build_received_values_step(&self.swapped_chain, &self.swapped_received),
            SolutionStep::new(conclusion),
        ]
    }

    fn is_order_significant(&self) -> bool {
        self.received != self.swapped_received
    }
}

fn build_received_values_step(
    chain: &BehaviourChain,
    received: &LastBehaviourInputs,
) -> SolutionStep {
    let first = chain.format_party_name(1);
    let receiver = chain.format_last_behaviour_name();
    let kind = if chain.behaviours.iter().any(is_reward_scaling_behaviour) {
        MessageKind::Reward
    } else {
        MessageKind::Observation
    };
    let prompt = AnswerPrompt::new(
        "numbers",
        text!(
            "With {} first, which {} does {} get?",
            &first,
            format!("{kind}s"),
            &receiver
        ),
        AnswerFormat::IntegerSequence(STEP_COUNT),
        AnswerValue::IntegerSequence(received.get_values(kind).into()),
    );
    let values = received.describe_values();
    let mut step = SolutionStep::new(text!("With {} first, {} gets {}.", first, receiver, values))
        .with_prompt(prompt);
    let trace = chain.compute_trace();
    step.calculations
        .extend((0..STEP_COUNT).filter_map(|step_index| {
            chain.build_received_value_calculation(
                &trace,
                kind,
                chain.last_party_index(),
                step_index,
            )
        }));
    step
}
