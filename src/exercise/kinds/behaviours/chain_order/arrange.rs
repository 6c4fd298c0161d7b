//! Asks for an order of four behaviours that delivers given observations and rewards.

use super::{
    ACTION_COUNT, LastBehaviourInputs, STEP_COUNT, build_observation_and_reward_table,
    generate_rounding_behaviour_pair,
};
use crate::answer::AnswerParseError;
use crate::exercise::kinds::behaviours::chain::BehaviourChain;
use crate::exercise::prelude::*;
use crate::model::units::behaviours::{BuiltInBehaviourConfig, MessageKind, RewardAggregation};

const WRONG_ROUNDING_ORDER: MistakeKind =
    MistakeKind::new("rounding-order", "rounding twice in the wrong order");
const WRONG_SCALING_ORDER: MistakeKind = MistakeKind::new(
    "scaling-order",
    "scaling rewards on the wrong side of adding them up",
);

/// The number of behaviours to arrange, which excludes Best.
const BEHAVIOUR_COUNT: usize = 4;
const BEST_INDEX: usize = BEHAVIOUR_COUNT;

/// Two behaviours whose relative order decides the values of one kind of message.
#[derive(Clone, Copy)]
struct OrderSensitiveBehaviourPair {
    indexes: [usize; 2],
    message_kind: MessageKind,
}

const OBSERVATION_PAIR: OrderSensitiveBehaviourPair = OrderSensitiveBehaviourPair {
    indexes: [0, 1],
    message_kind: MessageKind::Observation,
};
const REWARD_PAIR: OrderSensitiveBehaviourPair = OrderSensitiveBehaviourPair {
    indexes: [2, 3],
    message_kind: MessageKind::Reward,
};
const PAIRS: [OrderSensitiveBehaviourPair; 2] = [OBSERVATION_PAIR, REWARD_PAIR];

impl OrderSensitiveBehaviourPair {
    /// Returns `order` with the two behaviours exchanged.
    fn swap_in_order(self, order: &[usize]) -> Vec<usize> {
        let [first, second] = self.indexes;
        order
            .iter()
            .map(|&index| match index {
                _ if index == first => second,
                _ if index == second => first,
                _ => index,
            })
            .collect()
    }
}

pub(super) struct Problem {
    /// The behaviours in the order in which the statement lists them.
    listed_chain: BehaviourChain,
    /// One correct answer, as indexes into `listed_chain.behaviours`.
    order: Vec<usize>,
    expected: LastBehaviourInputs,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let [fine_rounding, coarse_rounding] = generate_rounding_behaviour_pair(context.rng);
        let behaviours = vec![
            fine_rounding,
            coarse_rounding,
            BuiltInBehaviourConfig::ScaleReward(context.rng.choose_from_array([1, 2, 5])),
            BuiltInBehaviourConfig::SkipObservations(2, RewardAggregation::Total),
        ];
        let listed_chain =
            BehaviourChain::generate(context.rng, behaviours, ACTION_COUNT, STEP_COUNT);
        let order = context.rng.shuffle_items(0..BEHAVIOUR_COUNT);
        let expected = compute_received_values_for_order(&listed_chain, &order);
        let with_roundings_swapped = compute_received_values_for_order(
            &listed_chain,
            &OBSERVATION_PAIR.swap_in_order(&order),
        );
        context.retry_unless(with_roundings_swapped != expected)?;
        Ok(Self {
            listed_chain,
            order,
            expected,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Treat the observations and the rewards apart. Which behaviours change \
                each?",
            )
    }

    fn build_statement(&self) -> Document {
        let introduction = text!(
            "These four go between the environment and {}. Each passes on unchanged whatever its \
             rule does not mention.",
            self.listed_chain.format_last_behaviour_name()
        );
        Document::from(introduction)
            .with_lines(self.listed_chain.describe_intermediate_behaviour_rules())
            .with_figure(build_observation_and_reward_table(&self.listed_chain))
    }

    fn build_part(&self) -> Part {
        let chain = self.listed_chain.clone();
        let expected = self.expected.clone();
        let candidate_mistakes =
            PAIRS.map(|pair| AnswerValue::Sequence(pair.swap_in_order(&self.order)));
        Part::with_validator(self.build_prompt(), move |order: &Vec<usize>| {
            validate_order(&chain, &expected, order)
        })
        .with_input_check(check_is_permutation)
        .with_candidate_mistakes(candidate_mistakes)
        .with_marks(3)
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let names = (0..=BEST_INDEX)
            .map(|index| self.format_behaviour(index).to_string())
            .collect_vec();
        let text = text!(
            "Give an order of the four, from the environment down, in which {} gets {}.",
            self.listed_chain.format_last_behaviour_name(),
            self.expected.describe_values()
        );
        AnswerPrompt::sequence("order", text, &names, self.order.clone())
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = Vec::from(PAIRS.map(|pair| self.build_pair_ordering_step(pair)));
        let prompt = self.build_prompt();
        steps.push(SolutionStep::new(text!(
            "Any order with both of those will do, such as {}.",
            prompt.format.format_value(&prompt.expected)
        )));
        steps
    }

    fn build_pair_ordering_step(&self, pair: OrderSensitiveBehaviourPair) -> SolutionStep {
        let names = pair.indexes.map(|index| self.format_behaviour(index));
        let earlier_behaviour = self.order.iter().find(|index| pair.indexes.contains(index));
        let earlier_option = if earlier_behaviour == Some(&pair.indexes[0]) {
            0
        } else {
            1
        };
        let messages = format!("{}s", pair.message_kind);
        let swapped =
            compute_received_values_for_order(&self.listed_chain, &pair.swap_in_order(&self.order));
        let content = text!(
            "For the {messages}, {earlier} must come before {later}. The other way round gives \
             {values}.",
            messages = messages.as_str(),
            earlier = &names[earlier_option],
            later = &names[1 - earlier_option],
            values = Text::join(swapped.get_values(pair.message_kind).iter().copied(), ", ")
        );
        let text = text!("To get those {}, which of these comes first?", messages);
        let prompt = AnswerPrompt::choice("first", text, names.into(), earlier_option);
        SolutionStep::new(content).with_prompt(prompt)
    }

    fn format_behaviour(&self, index: usize) -> Text {
        self.listed_chain.format_party_name(index + 1)
    }
}

/// Runs the behaviours of `listed_chain` in `order`, followed by Best.
fn compute_received_values_for_order(
    listed_chain: &BehaviourChain,
    order: &[usize],
) -> LastBehaviourInputs {
    let indexes = order.iter().take(BEHAVIOUR_COUNT).chain([&BEST_INDEX]);
    let behaviours = indexes.map(|&index| listed_chain.behaviours[index].clone());
    LastBehaviourInputs::from_chain(&listed_chain.with_behaviours(behaviours))
}

fn validate_order(
    listed_chain: &BehaviourChain,
    expected: &LastBehaviourInputs,
    order: &[usize],
) -> ValidationResult {
    let actual = compute_received_values_for_order(listed_chain, order);
    if actual == *expected {
        return Ok(());
    }
    let kind = if actual.observations == expected.observations {
        WRONG_SCALING_ORDER
    } else {
        WRONG_ROUNDING_ORDER
    };
    let feedback = text!(
        "In that order, {} gets {}.",
        listed_chain.format_last_behaviour_name(),
        actual.describe_values()
    );
    Err(WrongAnswerFeedback::new(kind, feedback))
}

/// Accepts a sequence that has each behaviour once, and that may end with Best.
fn check_is_permutation(value: &AnswerValue) -> Result<(), AnswerParseError> {
    if let AnswerValue::Sequence(order) = value {
        let order = order.strip_suffix(&[BEST_INDEX]).unwrap_or(order);
        if order.iter().copied().sorted().eq(0..BEHAVIOUR_COUNT) {
            return Ok(());
        }
    }
    Err(AnswerParseError::new(
        "name each of the four behaviours once",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_accepted(order: &[usize]) -> bool {
        check_is_permutation(&AnswerValue::Sequence(order.into())).is_ok()
    }

    #[test]
    fn swapping_a_pair_leaves_the_other_behaviours_unmoved() {
        assert_eq!(REWARD_PAIR.swap_in_order(&[3, 0, 2, 1]), [2, 0, 3, 1]);
    }

    #[test]
    fn best_is_optional_and_can_only_come_last() {
        assert!(is_accepted(&[2, 0, 3, 1]));
        assert!(is_accepted(&[2, 0, 3, 1, 4]));
        assert!(!is_accepted(&[4, 2, 0, 3, 1]));
    }

    #[test]
    fn a_repeated_or_missing_behaviour_is_rejected() {
        assert!(!is_accepted(&[0, 0, 2, 3]));
        assert!(!is_accepted(&[0, 1, 2]));
    }
}
