//! Asks for the actions that the environment receives while the last behaviour learns.

use super::{FORWARDS_UNCHANGED, IGNORES_SKIPPING};
use crate::exercise::kinds::behaviours::chain::{
    BehaviourChain, ENVIRONMENT_PARTY, generate_observation_skipping_behaviour, generate_reward,
    generate_reward_scaling_behaviour, is_observation_skipping_behaviour,
    is_reward_scaling_behaviour,
};
use crate::exercise::prelude::*;
use crate::model::units::behaviours::{
    BuiltInBehaviourConfig, MessageKind, MessageTrace, compute_mean_reward,
};

const NEVER_LEARNS: MistakeKind =
    MistakeKind::new("never-learns", "not adding new rewards to the averages");
const OMITS_REPEATS: MistakeKind =
    MistakeKind::new("omits-repeats", "leaving out the actions that are repeated");

const ACTION_COUNT: usize = 2;
const STEP_COUNT: usize = 6;

/// Why the environment receives an action in one step.
enum ChosenOrRepeatedAction {
    /// Best chooses it, given this mean reward for each action.
    Chosen {
        mean_rewards: [Number; ACTION_COUNT],
    },
    Repeated {
        party: usize,
    },
}

pub(super) struct Problem {
    chain: BehaviourChain,
    /// The one reward that Best has recorded for each action before the first step.
    initial_rewards: [i64; ACTION_COUNT],
    trace: MessageTrace,
    action_indexes: Vec<usize>,
    /// The source of each of `action_indexes`.
    sources: Vec<ChosenOrRepeatedAction>,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let rng = &mut *context.rng;
        let behaviours = [
            generate_observation_skipping_behaviour(rng, 2),
            generate_reward_scaling_behaviour(rng),
        ];
        let behaviours = rng.shuffle_items(behaviours);
        let mut chain = BehaviourChain::generate(rng, behaviours, ACTION_COUNT, STEP_COUNT);
        for step in &mut chain.steps {
            step.rewards_by_action[1] = generate_reward(rng);
        }
        let initial_rewards = std::array::from_fn(|_| rng.random_integer_between(1, 6));
        let recorded_rewards = initial_rewards.map(|reward| vec![reward]);
        chain.set_initial_rewards(recorded_rewards.to_vec());
        let trace = chain.compute_trace();
        let action_indexes = list_received_action_indexes(&trace, ENVIRONMENT_PARTY);
        context.retry_unless(!action_indexes.iter().all_equal())?;
        let sources = classify_actions_as_chosen_or_repeated(
            &trace,
            chain.last_party_index(),
            recorded_rewards,
        )
        .ok_or(GenerationError::Retry)?;
        Ok(Self {
            chain,
            initial_rewards,
            trace,
            action_indexes,
            sources,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
    }

    fn build_statement(&self) -> Document {
        let chain = &self.chain;
        let initial_rewards = self
            .initial_rewards
            .map(|reward| text!("one reward of {}", reward));
        let last_rule = text!(
            "{} It starts with {}.",
            chain.describe_behaviour_rule(chain.last_party_index()),
            self.describe_value_per_action(initial_rewards)
        );
        let columns = [Action(0), Action(1)].map(|action| chain.build_action_reward_column(action));
        chain
            .describe_chain()
            .with_lines([last_rule])
            .with_figure(chain.build_environment_step_table(&columns))
    }

    fn build_part(&self) -> Part {
        self.build_prompt()
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn build_prompt(&self) -> AnswerPrompt {
        AnswerPrompt::sequence(
            "actions",
            text!("Which 6 actions does the environment get?"),
            &self.chain.action_names,
            self.action_indexes.clone(),
        )
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 4] {
        let actions_from_best =
            list_received_action_indexes(&self.trace, self.chain.last_party_index() - 1);
        [
            NEVER_LEARNS.into_known_wrong_answer(
                AnswerValue::Sequence(vec![self.action_indexes[0]; STEP_COUNT]),
                "That is what you get if the averages never change. But each reward that reaches \
                 the end of the chain goes into one.",
            ),
            OMITS_REPEATS.into_known_wrong_answer(
                AnswerValue::Sequence(actions_from_best),
                "Those are only the actions that are chosen afresh. The environment gets the \
                 repeats too.",
            ),
            IGNORES_SKIPPING.into_known_wrong_answer(
                self.compute_actions_without_behaviours(is_observation_skipping_behaviour),
                "That is what you get if an action is chosen afresh in every step. But every \
                 second action is a repeat.",
            ),
            FORWARDS_UNCHANGED.into_known_wrong_answer(
                self.compute_actions_without_behaviours(is_reward_scaling_behaviour),
                "That is what you get if the rewards are averaged without being scaled.",
            ),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = (0..STEP_COUNT)
            .map(|step_index| self.build_trace_step(step_index))
            .collect_vec();
        let prompt = self.build_prompt();
        let actions = prompt.format.format_value(&prompt.expected);
        let conclusion = text!("So the environment gets {}.", actions);
        steps.push(SolutionStep::new(conclusion));
        steps
    }

    fn build_trace_step(&self, step_index: usize) -> SolutionStep {
        let chain = &self.chain;
        let action_index = self.action_indexes[step_index];
        let reason = match &self.sources[step_index] {
            ChosenOrRepeatedAction::Chosen { mean_rewards } => text!(
                "the averages are {}, so {} picks",
                self.describe_value_per_action(mean_rewards.each_ref().map(Text::from)),
                chain.format_last_behaviour_name()
            ),
            ChosenOrRepeatedAction::Repeated { party } => {
                text!("{} repeats", chain.format_party_name(*party))
            }
        };
        let action = chain.format_action(Action(action_index));
        let messages = self.trace.messages_by_step[step_index]
            .iter()
            .filter(|sent| sent.message.kind() != MessageKind::Observation);
        let content = Document::from(text!("In step {}, {} {}.", step_index + 1, reason, action))
            .with_figure(chain.build_sequence_diagram(messages));
        let text = text!(
            "Which action does the environment get in step {}?",
            step_index + 1
        );
        let prompt =
            AnswerPrompt::choice_of_names("action", text, &chain.action_names, action_index);
        let mut step = SolutionStep::new(content)
            .with_highlights([HighlightId::from_key(step_index)])
            .with_prompt(prompt);
        if let ChosenOrRepeatedAction::Chosen { mean_rewards } = &self.sources[step_index] {
            for (index, mean_reward) in mean_rewards.iter().enumerate() {
                let calculation = self.build_mean_reward_calculation(Action(index), step_index);
                debug_assert_eq!(calculation.value(), mean_reward);
                step = step.with_calculation(&calculation);
            }
        }
        step
    }

    /// Returns the mean of the rewards that Best has recorded for `action` before `step_index`.
    fn build_mean_reward_calculation(&self, action: Action, step_index: usize) -> Calculation {
        let chain = &self.chain;
        let best_party = chain.last_party_index();
        let action_name = chain.format_action(action);
        let initial_reward = BehaviourChain::build_rule_given(
            best_party,
            GivenKind::Score,
            &integer(self.initial_rewards[action.0]),
            text!("the starting reward for {}", &action_name),
        );
        let received_rewards = (0..step_index)
            .filter(|&index| self.action_indexes[index] == action.0)
            .filter_map(|index| {
                chain.build_received_value_calculation(
                    &self.trace,
                    MessageKind::Reward,
                    best_party,
                    index,
                )
            });
        let rewards = std::iter::once(initial_reward)
            .chain(received_rewards)
            .collect_vec();
        let scope = text!("for {} before step {}", action_name, step_index + 1);
        let reward_count =
            Calculation::count(rewards.len(), text!("the number of rewards {}", &scope));
        (Calculation::sum(rewards) / reward_count).with_label(text!("the average {}", scope))
    }

    /// Returns, for example, "3 for left and 5 for right".
    fn describe_value_per_action(&self, values: [Text; ACTION_COUNT]) -> Text {
        let phrases = values.into_iter().enumerate().map(|(index, value)| {
            text!("{} for {}", value, self.chain.format_action(Action(index)))
        });
        Text::join_with_conjunction(phrases, "and")
    }

    fn compute_actions_without_behaviours(
        &self,
        is_removed: fn(&BuiltInBehaviourConfig) -> bool,
    ) -> AnswerValue {
        let trace = self.chain.without_behaviours(is_removed).compute_trace();
        AnswerValue::Sequence(list_received_action_indexes(&trace, ENVIRONMENT_PARTY))
    }
}

fn list_received_action_indexes(trace: &MessageTrace, receiver: usize) -> Vec<usize> {
    let actions = trace.list_received_actions(receiver);
    actions.iter().map(|action| action.0).collect()
}

/// Returns `None` if Best ever has to break a tie, because the statement gives no rule for one.
fn classify_actions_as_chosen_or_repeated(
    trace: &MessageTrace,
    best_party: usize,
    mut recorded_rewards: [Vec<i64>; ACTION_COUNT],
) -> Option<Vec<ChosenOrRepeatedAction>> {
    let actions = trace.list_received_actions(ENVIRONMENT_PARTY);
    let acting_parties = trace.list_first_action_sender_per_step();
    let mut sources = Vec::new();
    for (step_index, messages) in trace.messages_by_step.iter().enumerate() {
        let party = acting_parties[step_index];
        if party == best_party {
            let mean_rewards = recorded_rewards
                .each_ref()
                .map(|rewards| compute_mean_reward(rewards));
            if mean_rewards.iter().all_equal() {
                return None;
            }
            sources.push(ChosenOrRepeatedAction::Chosen { mean_rewards });
        } else {
            sources.push(ChosenOrRepeatedAction::Repeated { party });
        }
        let received_rewards = messages
            .iter()
            .filter(|sent| sent.receiver_index == best_party)
            .filter(|sent| sent.message.kind() == MessageKind::Reward)
            .filter_map(|sent| sent.message.numeric_value());
        recorded_rewards[actions[step_index].0].extend(received_rewards);
    }
    Some(sources)
}
