//! Asks for the internal state and the action of a state-based agent after each percept.

use super::chosen_agent::{
    ChosenAgent, build_action_sequence_answer, resolve_state_based_scenario,
};
use super::input_sequence::InputSequence;
use crate::exercise::prelude::*;
use crate::explain::common_mistakes::ACTS_BEFORE_UPDATING;
use crate::model::{AffineInternalStateUpdate, InternalState, StateBasedAgent, TraceStep};

const RESTARTS_EACH_STEP: MistakeKind = MistakeKind::new(
    "restarts-each-step",
    "starting from the first memory at every step",
);
const NEVER_RESETS: MistakeKind =
    MistakeKind::new("never-resets", "never bringing a count back down");
const LISTS_STATE_BEFORE_UPDATE: MistakeKind = MistakeKind::new(
    "memory-before-update",
    "writing down the memory before it is updated",
);
const USES_STRICT_THRESHOLD: MistakeKind =
    MistakeKind::new("strict-threshold", "reading “from 3” as “more than 3”");
const ACTS_BEFORE_FIRST_PERCEPT: MistakeKind =
    MistakeKind::new("starts-with-action", "acting once before the first percept");

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TraceConfig {
    length: IntRange,
}

impl Default for TraceConfig {
    fn default() -> Self {
        Self {
            length: IntRange(4, 5),
        }
    }
}

impl QuestionKind for TraceConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "trace",
        topic_id: "state",
        title: "Tracing a memory",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = resolve_state_based_scenario(context)?;
        Ok(Problem::generate(self, &scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    agent: ChosenAgent<'s>,
    input: InputSequence,
    trace: Vec<TraceStep>,
    expected_actions: AnswerValue,
}

impl<'s> Problem<'s> {
    fn generate(
        config: &TraceConfig,
        scenario: &'s Scenario,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let agent = ChosenAgent::choose(scenario, context)?;
        let input = InputSequence::generate(agent, config.length, context)?;
        let trace = agent.functions.trace_percepts(&input.percepts);
        let expected_actions =
            build_action_sequence_answer(agent.functions, internal_states_after_each_step(&trace))
                .ok_or(GenerationError::UnmetRequirement(
                    "an action for each memory",
                ))?;
        context.retry_unless(!trace.iter().map(|step| step.action).all_equal())?;
        context.retry_unless(!input.percepts.iter().all_equal())?;
        context.update_scenario(|scenario| scenario.input_percepts = input.percepts.clone());
        Ok(Self {
            agent,
            input,
            trace,
            expected_actions,
        })
    }

    fn build_question(&self) -> Question {
        let states_part = self.build_internal_states_part();
        let actions_part = self.build_actions_part();
        let steps = self.build_solution_steps(&states_part.prompt, &actions_part.prompt);
        Question::from_parts(self.build_statement(), vec![states_part, actions_part])
            .with_steps(steps)
            .with_hint("Take them one at a time, and write down the memory after each.")
            .with_hint(
                "The order is always: get the percept, update the memory, and only then look up \
                 the action.",
            )
            .with_agent(self.agent.named)
    }

    fn build_statement(&self) -> Document {
        let input = self.input.describe(self.agent.formatter);
        self.agent
            .describe_story_and_agent()
            .with_paragraph(text!("It meets {}, in that order.", input))
    }

    fn build_internal_states_part(&self) -> Part {
        let ChosenAgent {
            formatter, named, ..
        } = self.agent;
        let answer = formatter.build_internal_states_format_and_value(
            named,
            internal_states_after_each_step(&self.trace),
        );
        let text = text!(
            "What is the memory i after each of them? Give {}.",
            Text::format_count_with_noun(self.trace.len(), "value")
        );
        let prompt = AnswerPrompt::new("memories", text, answer.format, answer.value)
            .with_known_wrong_answers(self.list_state_mistakes());
        // An answer that also lists the initial internal state is correct.
        Part::with_alternative_correct_answers(
            prompt,
            [self.convert_internal_states_to_answer(self.states_with_initial())],
        )
    }

    fn build_actions_part(&self) -> Part {
        let text = text!(
            "What does it do after each of them? Give {}.",
            Text::format_count_with_noun(self.trace.len(), "action")
        );
        let format = self.agent.build_action_sequence_format();
        let prompt = AnswerPrompt::new("actions", text, format, self.expected_actions.clone())
            .with_known_wrong_answers(self.list_action_mistakes());
        let agent = self.agent.functions.clone();
        let percept_count = self.trace.len();
        Part::from(prompt).with_follow_through(move |earlier_values| {
            compute_follow_through_actions(&agent, percept_count, earlier_values.first()?)
        })
    }

    fn list_state_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let agent = self.agent.functions;
        let percepts = &self.input.percepts;

        let states = percepts
            .iter()
            .map(|&percept| agent.next(agent.initial_state, percept));
        let feedback = text!(
            "That is what you get if you start again from {} at every percept. Each update starts \
             from the memory that the last one left.",
            self.format_initial_state()
        );
        let restarts = RESTARTS_EACH_STEP
            .into_known_wrong_answer(self.convert_internal_states_to_answer(states), feedback);

        let states = self.trace.iter().map(|step| step.state_before);
        let feedback = text!(
            "That is the memory before each percept, starting from {}. The question asks for the \
             memory after each update.",
            self.format_initial_state()
        );
        let before_update = LISTS_STATE_BEFORE_UPDATE
            .into_known_wrong_answer(self.convert_internal_states_to_answer(states), feedback);

        let mut mistakes = vec![restarts.require_distinct(), before_update];
        if agent.is_counter {
            let trace = remove_counter_resets_and_decrements(agent).trace_percepts(percepts);
            let never_resets = NEVER_RESETS.into_known_wrong_answer(
                self.convert_internal_states_to_answer(internal_states_after_each_step(&trace)),
                "That is what you get if the count never comes down, but the table brings it down \
                 on some percepts.",
            );
            mistakes.push(never_resets.require_distinct());
        }
        mistakes
    }

    fn list_action_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let agent = self.agent.functions;
        let mut mistakes = Vec::new();
        let states_before = self.trace.iter().map(|step| step.state_before);
        if let Some(actions) = build_action_sequence_answer(agent, states_before) {
            let mistake = ACTS_BEFORE_UPDATING.into_known_wrong_answer(
                actions,
                "Those are the actions for the old memory. The agent updates first, and acts on \
                 the new one.",
            );
            mistakes.push(mistake.require_distinct());
        }
        if let Some(actions) = build_action_sequence_answer(agent, self.states_with_initial()) {
            let feedback = text!(
                "That is what you get if you begin with the action for {}, but the agent does \
                 nothing until it has had a percept.",
                self.format_initial_state()
            );
            mistakes.push(ACTS_BEFORE_FIRST_PERCEPT.into_known_wrong_answer(actions, feedback));
        }
        if agent.is_counter
            && let Some(actions) = build_action_sequence_answer(
                &increment_counter_action_thresholds(agent),
                internal_states_after_each_step(&self.trace),
            )
        {
            mistakes.push(USES_STRICT_THRESHOLD.into_known_wrong_answer(
                actions,
                "That is what you get if the action switches one count late. A row of the table \
                 holds from its first number, not after it.",
            ));
        }
        mistakes
    }

    fn build_solution_steps(
        &self,
        states_prompt: &AnswerPrompt,
        actions_prompt: &AnswerPrompt,
    ) -> Vec<SolutionStep> {
        let ChosenAgent {
            formatter,
            named,
            functions,
        } = self.agent;
        let mut steps =
            formatter.build_trace_steps(named, functions, &self.trace, &self.input.states);
        steps.push(SolutionStep::new(text!(
            "So the memory goes {}, and the agent does {}.",
            states_prompt.format.format_value(&states_prompt.expected),
            actions_prompt.format.format_value(&actions_prompt.expected)
        )));
        steps
    }

    fn states_with_initial(&self) -> impl Iterator<Item = InternalState> {
        std::iter::once(self.agent.functions.initial_state)
            .chain(internal_states_after_each_step(&self.trace))
    }

    fn convert_internal_states_to_answer(
        &self,
        states: impl Iterator<Item = InternalState>,
    ) -> AnswerValue {
        self.agent
            .formatter
            .build_internal_states_format_and_value(self.agent.named, states)
            .value
    }

    fn format_initial_state(&self) -> Text {
        let ChosenAgent {
            formatter,
            named,
            functions,
        } = self.agent;
        formatter.format_internal_state(named, functions.initial_state)
    }
}

fn internal_states_after_each_step(trace: &[TraceStep]) -> impl Iterator<Item = InternalState> {
    trace.iter().map(|step| step.state_after)
}

/// Returns a copy of `counter` without the updates that reset or decrement its count.
fn remove_counter_resets_and_decrements(counter: &StateBasedAgent) -> StateBasedAgent {
    let reset = AffineInternalStateUpdate::from_constant(counter.initial_state);
    let mut modified = counter.clone();
    modified
        .next
        .retain(|_, update| *update != reset && update.offset >= 0);
    modified
}

/// Returns a copy of `counter` in which each action after the first starts one count later.
fn increment_counter_action_thresholds(counter: &StateBasedAgent) -> StateBasedAgent {
    let actions = counter
        .actions
        .iter()
        .enumerate()
        .map(|(index, (threshold, &action))| {
            (InternalState(threshold.0 + i64::from(index > 0)), action)
        });
    StateBasedAgent {
        actions: actions.collect(),
        ..counter.clone()
    }
}

/// Computes the actions for the internal states that the learner gave in `states_value`.
fn compute_follow_through_actions(
    agent: &StateBasedAgent,
    percept_count: usize,
    states_value: &AnswerValue,
) -> Option<FollowThroughAnswer> {
    let mut states: Vec<InternalState> = match states_value {
        AnswerValue::IntegerSequence(counts) => counts.iter().copied().map(InternalState).collect(),
        AnswerValue::Sequence(indexes) => indexes
            .iter()
            .map(|&index| InternalState(index as i64))
            .collect(),
        _ => return None,
    };
    let includes_initial_state =
        states.len() == percept_count + 1 && states[0] == agent.initial_state;
    if includes_initial_state {
        states.remove(0);
    }
    let is_trivial = states.iter().map(|&state| agent.action(state)).all_equal();
    let actions = build_action_sequence_answer(agent, states)?;
    Some(FollowThroughAnswer::new(actions).with_trivial(is_trivial))
}
