//! Asks for the actions of the standard agent that is equivalent to a state-based agent.

use super::chosen_agent::{
    ChosenAgent, build_action_sequence_answer, format_internal_states, resolve_state_based_scenario,
};
use super::input_sequence::InputSequence;
use crate::exercise::prelude::*;
use crate::explain::common_mistakes::{ACTS_BEFORE_UPDATING, LAST_STATE_ONLY};
use crate::model::{Percept, StateBasedAgent, TraceStep};

const KEEPS_STATE_BETWEEN_RUNS: MistakeKind = MistakeKind::new(
    "carries-memory-over",
    "carrying memory from one run into another",
);

const RUN_COUNT: usize = 3;

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StandardTwinConfig {
    length: IntRange,
}

impl Default for StandardTwinConfig {
    fn default() -> Self {
        Self {
            length: IntRange(1, 3),
        }
    }
}

impl QuestionKind for StandardTwinConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "standard-twin",
        topic_id: "state",
        title: "A standard twin",
        is_core: false,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = resolve_state_based_scenario(context)?;
        Ok(Problem::generate(self, &scenario, context)?.build_question())
    }
}

/// A run of a state-based agent, with one step of `trace` for each of its states.
struct TracedRun {
    run: Run,
    trace: Vec<TraceStep>,
    last_step: TraceStep,
    /// The action that the agent takes after `run`.
    next_action: Action,
}

impl TracedRun {
    /// Returns `None` if `input` has no states, or if `agent` has no action at some step.
    fn new(agent: &StateBasedAgent, input: &InputSequence) -> Option<Self> {
        let trace = agent.trace_percepts(&input.percepts);
        let (&initial_state, later_states) = input.states.split_first()?;
        let transitions = std::iter::zip(&trace, later_states)
            .map(|(step, &state)| Some((step.action?, state)))
            .collect::<Option<_>>()?;
        let last_step = *trace.last()?;
        Some(Self {
            run: Run {
                initial_state,
                transitions,
            },
            trace,
            last_step,
            next_action: last_step.action?,
        })
    }

    fn percepts(&self) -> impl Iterator<Item = Percept> {
        self.trace.iter().map(|step| step.percept)
    }
}

struct Problem<'s> {
    agent: ChosenAgent<'s>,
    runs: Vec<TracedRun>,
}

impl<'s> Problem<'s> {
    fn generate(
        config: &StandardTwinConfig,
        scenario: &'s Scenario,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let agent = ChosenAgent::choose(scenario, context)?;
        let mut inputs = Vec::new();
        for _ in 0..RUN_COUNT {
            let input = InputSequence::generate(agent, config.length, context)?;
            if !inputs.contains(&input) {
                inputs.push(input);
            }
        }
        inputs.sort_by_key(|input| input.states.len());
        ensure_requirement(
            inputs.iter().all(|input| !input.states.is_empty()),
            "states for its machine to see",
        )?;
        context.retry_unless(inputs.len() == RUN_COUNT)?;
        let runs = inputs
            .iter()
            .map(|input| TracedRun::new(agent.functions, input))
            .collect::<Option<Vec<_>>>()
            .ok_or(GenerationError::UnmetRequirement(
                "an action for each memory",
            ))?;
        context.retry_unless(!runs.iter().map(|traced| traced.next_action).all_equal())?;
        Ok(Self { agent, runs })
    }

    fn build_question(&self) -> Question {
        let prompt = self.build_prompt();
        let steps = self.build_solution_steps(&prompt);
        Question::new(self.build_statement(), prompt)
            .with_steps(steps)
            .with_hint(
                "A standard agent has the whole run, so it can replay it and work out what the \
                 memory would be.",
            )
            .with_hint(
                "For each run, start from the first memory and update it once for each state, the \
                 last one included.",
            )
            .with_agent(self.agent.named)
    }

    fn build_statement(&self) -> Document {
        let caption = text!(
            "A standard agent is to behave just like {}. In each of these separate runs, it has \
             seen every state, the first too:",
            Text::identifier(&self.agent.named.name)
        );
        let lines = self.runs.iter().enumerate().map(|(index, traced)| {
            text!(
                "({}) {}",
                index + 1,
                self.agent.formatter.format_run(&traced.run)
            )
        });
        self.agent
            .describe_story_and_agent()
            .with_paragraph(caption)
            .with_lines(lines)
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!(
            "What does it do after each of those runs? Give {}, in order.",
            Text::format_count_with_noun(self.runs.len(), "action")
        );
        let format = self.agent.build_action_sequence_format();
        let action_indexes = self
            .runs
            .iter()
            .map(|traced| traced.next_action.0)
            .collect();
        AnswerPrompt::new(
            "actions",
            text,
            format,
            AnswerValue::Sequence(action_indexes),
        )
        .with_known_wrong_answers(self.list_mistakes())
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let agent = self.agent.functions;
        let last_steps = self.runs.iter().map(|traced| traced.last_step);
        let mut mistakes = Vec::new();

        let states = last_steps
            .clone()
            .map(|step| agent.next(agent.initial_state, step.percept));
        if let Some(actions) = build_action_sequence_answer(agent, states) {
            let mistake = LAST_STATE_ONLY.into_known_wrong_answer(
                actions,
                "That is what you get if you use only the last state of each run. The memory is \
                 built up over all of its states.",
            );
            mistakes.push(mistake.require_distinct());
        }

        let states = last_steps.map(|step| step.state_before);
        if let Some(actions) = build_action_sequence_answer(agent, states) {
            let feedback = "That is what you get if the agent acts before the last state has updated the \
                 memory.";
            mistakes.push(ACTS_BEFORE_UPDATING.into_known_wrong_answer(actions, feedback));
        }

        let states = self.runs.iter().scan(agent.initial_state, |state, traced| {
            for percept in traced.percepts() {
                *state = agent.next(*state, percept);
            }
            Some(*state)
        });
        if let Some(actions) = build_action_sequence_answer(agent, states) {
            mistakes.push(KEEPS_STATE_BETWEEN_RUNS.into_known_wrong_answer(
                actions,
                "That is what you get if the memory is carried from one run into the next. Each \
                 run starts afresh.",
            ));
        }
        mistakes
    }

    fn build_solution_steps(&self, prompt: &AnswerPrompt) -> Vec<SolutionStep> {
        let mut steps = self
            .runs
            .iter()
            .map(|traced| self.build_run_trace_step(traced))
            .collect_vec();
        steps.push(SolutionStep::new(text!(
            "So the standard agent does {}. Replaying the run like this always works, so memory \
             adds no power.",
            prompt.format.format_value(&prompt.expected)
        )));
        steps
    }

    fn build_run_trace_step(&self, traced: &TracedRun) -> SolutionStep {
        let ChosenAgent {
            formatter,
            named,
            functions,
        } = self.agent;
        let run = formatter.format_run(&traced.run);
        let explanation = text!(
            "On {run} it sees {percepts}. The memory goes {states}, so it does {action}.",
            run = &run,
            percepts = formatter.format_percepts(&traced.percepts().collect_vec()),
            states = format_internal_states(formatter, named, &traced.trace),
            action = formatter.format_name(traced.next_action),
        );
        let highlights = traced
            .trace
            .iter()
            .flat_map(|step| formatter.trace_step_highlights(functions, step));
        let text = text!("What is the memory at the end of {}?", run);
        let prompt =
            formatter.build_internal_state_prompt(named, text, traced.last_step.state_after);
        SolutionStep::new(explanation)
            .with_highlights(highlights)
            .with_prompt(prompt)
    }
}
