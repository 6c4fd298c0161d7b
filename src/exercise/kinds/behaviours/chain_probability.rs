//! Asks for the probability of an action, or the expected reward, when behaviours act at random.

mod calculation;

use self::calculation::get_reward_highlight_id;
use super::chain::{
    BehaviourChain, ENVIRONMENT_PARTY, is_observation_skipping_behaviour,
    is_random_action_behaviour,
};
use crate::exercise::prelude::*;
use crate::model::units::behaviours::{
    BuiltInBehaviourConfig, MessageKind, MessageTrace, RewardAggregation, enumerate_traces,
};

const OMITS_RANDOM_CASES: MistakeKind = MistakeKind::new(
    "omits-random-cases",
    "leaving out the cases in which a behaviour acts at random",
);
const IGNORES_ACTION_COUNT: MistakeKind = MistakeKind::new(
    "random-not-shared",
    "not sharing a random choice among the actions",
);
const ADDS_PROBABILITIES: MistakeKind = MistakeKind::new(
    "adds-random-chances",
    "adding the chances of two random behaviours",
);
const REPEATS_AS_INDEPENDENT: MistakeKind = MistakeKind::new(
    "repeats-as-independent",
    "treating a repeated action as a fresh choice",
);
const FIRST_STEP_ONLY: MistakeKind = MistakeKind::new(
    "first-step-only",
    "assuming that the second step must repeat the first",
);
const RANDOM_EXCLUDES_BEST: MistakeKind = MistakeKind::new(
    "random-excludes-best",
    "thinking that a random choice avoids the best action",
);

/// An initial reward that keeps its action's mean the highest, whatever rewards follow.
const DOMINANT_REWARD: i64 = 1000;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChainProbabilityConfig {
    find: Find,
    /// There are two random behaviours.
    stacked: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Find {
    #[default]
    Action,
    Reward,
    /// The same action in two steps, with a behaviour that skips.
    ActionTwice,
}

impl QuestionKind for ChainProbabilityConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "chain-probability",
        topic_id: "behaviours",
        title: "Chance in a chain",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(self, context.rng).build_question())
    }
}

/// The traces in which the same behaviours choose the actions.
struct ActingPartiesCase {
    /// The party that chooses the action in each step.
    acting_parties: Vec<usize>,
    probability: Number,
    /// The expected value, conditional on this case.
    value: Number,
}

struct Problem {
    find: Find,
    chain: BehaviourChain,
    /// The probability of each `RandomAction` behaviour.
    random_probabilities: Vec<Number>,
    /// The action that Best always chooses.
    best_action: Action,
    /// The action whose probability is requested, unless `find` is [`Find::Reward`].
    requested_action: Action,
}

impl Problem {
    fn generate(config: &ChainProbabilityConfig, rng: &mut SeededRng) -> Self {
        let action_count = rng.random_count(IntRange(2, 4));
        let random_count = if config.stacked { 2 } else { 1 };
        let random_probabilities = (0..random_count)
            .map(|_| rng.random_tenths(1, 6))
            .collect_vec();
        let mut behaviours = random_probabilities
            .iter()
            .cloned()
            .map(|probability| BuiltInBehaviourConfig::RandomAction {
                probability,
                action_count,
            })
            .collect_vec();
        let step_count = if config.find == Find::ActionTwice {
            2
        } else {
            1
        };
        if config.find == Find::ActionTwice {
            behaviours.push(BuiltInBehaviourConfig::SkipObservations(
                2,
                RewardAggregation::First,
            ));
        }
        let behaviours = rng.shuffle_items(behaviours);
        let mut chain = BehaviourChain::generate(rng, behaviours, action_count, step_count);

        let best_action = Action(rng.random_index(action_count));
        let mut initial_rewards = vec![vec![0]; action_count];
        initial_rewards[best_action.0] = vec![DOMINANT_REWARD];
        chain.set_initial_rewards(initial_rewards);
        chain.steps[0]
            .rewards_by_action
            .fill_with(|| rng.random_integer_between(0, 10));
        let requested_action = if rng.random_bool_with_probability(2, 3) {
            best_action
        } else {
            Action(rng.random_index(action_count))
        };
        Self {
            find: config.find,
            chain,
            random_probabilities,
            best_action,
            requested_action,
        }
    }

    fn build_question(&self) -> Question {
        let cases = self.group_traces_by_acting_parties(&self.chain);
        let calculation = self.build_calculation(&cases);
        Question::new(
            self.build_statement(),
            self.build_part(&cases, &calculation),
        )
        .with_steps(self.build_solution_steps(&cases, &calculation))
        .with_hint("Split it into cases, by which behaviour answers the observation.")
        .with_hint(
            "A behaviour can answer only if all those before it have passed the \
                observation on.",
        )
    }

    fn build_statement(&self) -> Document {
        let chain = &self.chain;
        let action_names = chain
            .action_names
            .iter()
            .copied()
            .map(Text::identifier)
            .collect_vec();
        let actions = text!(
            "The actions are {}. Whenever {} is asked, it picks {}.",
            Text::join_with_conjunction(&action_names, "and"),
            chain.format_last_behaviour_name(),
            chain.format_action(self.best_action)
        );
        let rewards = std::iter::zip(&chain.steps[0].rewards_by_action, &action_names)
            .enumerate()
            .map(|(index, (&reward, name))| {
                text!("{} for {}", reward, name)
                    .with_highlight_id(get_reward_highlight_id(Action(index)))
            });
        let rewards = text!(
            " The environment's reward is {}.",
            Text::join_with_conjunction(rewards, "and")
        );
        chain
            .describe_chain()
            .with_paragraph(actions + rewards.include_if(self.find == Find::Reward))
    }

    fn build_part(&self, cases: &[ActingPartiesCase], calculation: &Calculation) -> Part {
        let expected = compute_expected_value(cases);
        let prompt = match self.find {
            Find::Reward => {
                let text = text!("What is the environment's expected reward for one step?");
                AnswerPrompt::number("reward", text, &expected)
            }
            Find::Action => self.build_probability_prompt("a step", &expected),
            Find::ActionTwice => {
                self.build_probability_prompt("both of the first two steps", &expected)
            }
        };
        prompt
            .with_calculation(calculation.clone())
            .with_known_wrong_answers(self.list_mistakes(cases))
            .into()
    }

    fn build_probability_prompt(&self, steps: &str, expected: &Number) -> AnswerPrompt {
        let text = text!(
            "What is the chance that the environment gets {} in {}?",
            self.chain.format_action(self.requested_action),
            steps
        );
        AnswerPrompt::probability("chance", text, expected)
    }

    fn list_mistakes(&self, cases: &[ActingPartiesCase]) -> Vec<KnownWrongAnswer> {
        let mut mistakes = Vec::new();
        if self.find == Find::Reward || self.requested_action == self.best_action {
            let feedback = text!(
                "counts only the case in which {} decides. A random choice has its share too.",
                self.chain.format_last_behaviour_name()
            );
            let value = self.compute_expectation_overriding_random_cases(cases, &integer(0));
            let mistake = OMITS_RANDOM_CASES.into_numeric_wrong_answer(value, feedback);
            mistakes.push(mistake.require_distinct());
        } else {
            let feedback = text!(
                "is the chance of acting at random. That is shared among {} actions.",
                self.chain.action_names.len()
            );
            let value = self.compute_expectation_overriding_random_cases(cases, &integer(1));
            mistakes.push(IGNORES_ACTION_COUNT.into_numeric_wrong_answer(value, feedback));
        }
        if self.find == Find::Reward {
            mistakes.push(self.build_random_excludes_best_mistake(cases));
        }
        if self.find == Find::ActionTwice {
            mistakes.extend(self.list_two_step_mistakes());
        } else {
            mistakes.extend(self.build_added_probabilities_mistake());
        }
        mistakes
    }

    fn build_random_excludes_best_mistake(&self, cases: &[ActingPartiesCase]) -> KnownWrongAnswer {
        let rewards = &self.chain.steps[0].rewards_by_action;
        let total_of_others = rewards.iter().sum::<i64>() - rewards[self.best_action.0];
        let mean_of_others = integer(total_of_others) / integer(rewards.len() - 1);
        let feedback = text!(
            "lets a random choice be anything but {}. It can be that as well.",
            self.chain.format_action(self.best_action)
        );
        let value = self.compute_expectation_overriding_random_cases(cases, &mean_of_others);
        RANDOM_EXCLUDES_BEST.into_numeric_wrong_answer(value, feedback)
    }

    /// Returns `None` unless there are two random behaviours whose probabilities sum to below 1.
    fn build_added_probabilities_mistake(&self) -> Option<KnownWrongAnswer> {
        let probability: Number = self.random_probabilities.iter().sum();
        if self.random_probabilities.len() < 2 || probability >= integer(1) {
            return None;
        }
        let merged_behaviour = BuiltInBehaviourConfig::RandomAction {
            probability,
            action_count: self.chain.action_names.len(),
        };
        let mut merged_chain = self.chain.without_behaviours(is_random_action_behaviour);
        merged_chain.behaviours.insert(0, merged_behaviour);
        let mistake = ADDS_PROBABILITIES.into_numeric_wrong_answer(
            compute_expected_value(&self.group_traces_by_acting_parties(&merged_chain)),
            "adds the two chances. The second behaviour gets a turn only if the first passes the \
             observation on.",
        );
        Some(mistake.require_distinct())
    }

    fn list_two_step_mistakes(&self) -> [KnownWrongAnswer; 2] {
        let mut one_step_chain = self.chain.clone();
        one_step_chain.steps.truncate(1);
        let chain_without_repeats = self
            .chain
            .without_behaviours(is_observation_skipping_behaviour);
        [
            FIRST_STEP_ONLY.into_numeric_wrong_answer(
                compute_expected_value(&self.group_traces_by_acting_parties(&one_step_chain)),
                "is the chance for the first step alone.",
            ),
            REPEATS_AS_INDEPENDENT.into_numeric_wrong_answer(
                compute_expected_value(
                    &self.group_traces_by_acting_parties(&chain_without_repeats),
                ),
                "treats the two steps as independent, but the second may be a repeat.",
            ),
        ]
    }

    fn build_solution_steps(
        &self,
        cases: &[ActingPartiesCase],
        calculation: &Calculation,
    ) -> Vec<SolutionStep> {
        let mut steps = std::iter::zip(cases, calculation.operands())
            .map(|(case, term)| self.build_case_step(case, term))
            .collect_vec();
        let conclusion = text!(
            "Weight each case by its chance: {}.",
            calculation.format_equation()
        );
        steps.push(SolutionStep::new(conclusion).with_calculation(calculation));
        steps
    }

    /// `term` is the product of the probability and the value of `case`.
    fn build_case_step(&self, case: &ActingPartiesCase, term: &Calculation) -> SolutionStep {
        let probability = &term.operands()[0];
        let value = &term.operands()[1];
        let condition = self.describe_case(case);
        let quantity = match self.find {
            Find::Reward => "the expected reward",
            Find::Action | Find::ActionTwice => "the chance that you want",
        };
        let content = text!(
            "{condition} with chance {probability}. In that case, {quantity} is {value}.",
            condition = &condition,
            probability = probability.format_equation(),
            quantity = quantity,
            value = value.format_equation()
        );
        let text = text!("What is the chance that {}?", condition);
        let prompt = AnswerPrompt::probability("chance", text, &case.probability)
            .with_calculation(probability.clone());
        SolutionStep::new(content)
            .with_prompt(prompt)
            .with_calculation(value)
    }

    /// Returns, for example, "Random answers and then Best answers".
    fn describe_case(&self, case: &ActingPartiesCase) -> Text {
        let clauses = case
            .acting_parties
            .iter()
            .map(|&party| self.chain.format_party_name(party) + " answers");
        Text::join(clauses, " and then ")
    }

    /// Groups the traces of `chain`, which is the problem's own or a mistaken variant of it.
    fn group_traces_by_acting_parties(&self, chain: &BehaviourChain) -> Vec<ActingPartiesCase> {
        let traces_by_parties = enumerate_traces(&chain.behaviours, &chain.steps)
            .into_iter()
            .into_group_map_by(MessageTrace::list_first_action_sender_per_step);
        let mut cases = Vec::new();
        for (acting_parties, traces) in traces_by_parties {
            let probability: Number = traces.iter().map(|trace| &trace.probability).sum();
            let weighted_total: Number = traces
                .iter()
                .map(|trace| self.compute_trace_reward_or_indicator(trace) * &trace.probability)
                .sum();
            cases.push(ActingPartiesCase {
                acting_parties,
                value: weighted_total / &probability,
                probability,
            });
        }
        cases.sort_by(|left, right| left.acting_parties.cmp(&right.acting_parties));
        cases
    }

    /// Returns the environment's reward, or else 1 if every action is `requested_action` and 0 if
    /// not. The answer is the expectation of this value.
    fn compute_trace_reward_or_indicator(&self, trace: &MessageTrace) -> Number {
        if self.find == Find::Reward {
            return integer(
                trace.list_received_observations_or_rewards(
                    ENVIRONMENT_PARTY + 1,
                    MessageKind::Reward,
                )[0],
            );
        }
        let actions = trace.list_received_actions(ENVIRONMENT_PARTY);
        let is_match = actions
            .iter()
            .all(|&action| action == self.requested_action);
        integer(u8::from(is_match))
    }

    /// Returns the expected value if each case in which a random behaviour acts had `random_value`.
    fn compute_expectation_overriding_random_cases(
        &self,
        cases: &[ActingPartiesCase],
        random_value: &Number,
    ) -> Number {
        let mut total = integer(0);
        for case in cases {
            let has_random_action = case
                .acting_parties
                .iter()
                .any(|party| is_random_action_behaviour(&self.chain.behaviours[party - 1]));
            let value = if has_random_action {
                random_value
            } else {
                &case.value
            };
            total += &case.probability * value;
        }
        total
    }
}

fn compute_expected_value(cases: &[ActingPartiesCase]) -> Number {
    cases
        .iter()
        .map(|case| &case.probability * &case.value)
        .sum()
}
