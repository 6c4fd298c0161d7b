//! Asks for a sequence of percepts whose last percept is the first to produce a given action.

use std::sync::Arc;

use super::chosen_agent::{ChosenAgent, format_internal_states, resolve_state_based_scenario};
use crate::exercise::prelude::*;
use crate::model::{Percept, StateBasedAgent, TraceStep};
use crate::notation::NameMatcher;

const ACTION_TOO_EARLY: MistakeKind =
    MistakeKind::new("too-soon", "bringing the action about too early");
const ACTION_NEVER_TAKEN: MistakeKind = MistakeKind::new(
    "never-gets-there",
    "giving percepts that never bring the action about",
);
const WRONG_LENGTH: MistakeKind =
    MistakeKind::new("wrong-length", "giving the wrong number of percepts");

/// Generation enumerates every sequence, and their number is exponential in the length.
const MAX_SEQUENCE_LENGTH: usize = 6;
const MAX_CANDIDATE_MISTAKE_COUNT: usize = 30;

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FindPerceptsConfig {
    length: IntRange,
}

impl Default for FindPerceptsConfig {
    fn default() -> Self {
        Self {
            length: IntRange(3, 4),
        }
    }
}

impl QuestionKind for FindPerceptsConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "find-percepts",
        topic_id: "state",
        title: "Make the agent act",
        is_core: false,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = resolve_state_based_scenario(context)?;
        Ok(Problem::generate(self, &scenario, context)?.build_question())
    }
}

/// The condition on an answer, which is a sequence of indexes into `percepts`.
#[derive(Clone)]
struct PerceptSequenceGoal {
    percepts: Vec<Percept>,
    action: Action,
    /// The length of the sequence. The agent must take `action` after its last percept only.
    length: usize,
}

impl PerceptSequenceGoal {
    fn enumerate_percept_index_sequences(&self) -> impl Iterator<Item = Vec<usize>> {
        std::iter::repeat_n(0..self.percepts.len(), self.length).multi_cartesian_product()
    }

    fn resolve_percepts(&self, indexes: &[usize]) -> Vec<Percept> {
        indexes.iter().map(|&index| self.percepts[index]).collect()
    }

    /// Returns the 1-based position of the first step of `trace` that takes `self.action`.
    fn find_first_target_action_position(&self, trace: &[TraceStep]) -> Option<usize> {
        let index = trace
            .iter()
            .position(|step| step.action == Some(self.action))?;
        Some(index + 1)
    }
}

struct Problem<'s> {
    scenario: &'s Arc<Scenario>,
    agent: ChosenAgent<'s>,
    goal: PerceptSequenceGoal,
    /// One sequence that meets `goal`.
    solution: Vec<usize>,
}

impl<'s> Problem<'s> {
    fn generate(
        config: &FindPerceptsConfig,
        scenario: &'s Arc<Scenario>,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let agent = ChosenAgent::choose(scenario, context)?;
        let percepts = agent.formatter.list_possible_percepts(agent.functions);
        let length = context
            .rng
            .random_count(config.length)
            .clamp(1, MAX_SEQUENCE_LENGTH);
        ensure_requirement(
            (1..=5).contains(&percepts.len()),
            "from one to five percepts",
        )?;
        let actions = agent.functions.actions.values().copied().unique();
        let action = context.choose_item(actions, "an action")?;
        let goal = PerceptSequenceGoal {
            percepts,
            action,
            length,
        };

        let (solutions, others): (Vec<_>, Vec<_>) = goal
            .enumerate_percept_index_sequences()
            .partition(|indexes| {
                let trace = agent
                    .functions
                    .trace_percepts(&goal.resolve_percepts(indexes));
                goal.find_first_target_action_position(&trace) == Some(length)
            });
        // At most a third of the sequences may be correct, and none that repeats a single percept.
        context.retry_unless(2 * solutions.len() <= others.len())?;
        context.retry_unless(solutions.iter().all(|indexes| !indexes.iter().all_equal()))?;
        let solution = context.choose_item(solutions, "an action that can be put off that long")?;
        context
            .update_scenario(|scenario| scenario.input_percepts = goal.resolve_percepts(&solution));
        Ok(Self {
            scenario,
            agent,
            goal,
            solution,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.agent.describe_story_and_agent(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(text!(
                "Find the memories at which it does {}, and work backwards from them.",
                self.format_action()
            ))
            .with_hint(
                "You may need to waste some percepts first, on ones that keep the memory where it \
                 is or send it back.",
            )
            .with_agent(self.agent.named)
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "Give {} after which it does {} for the first time: on the last of them, and not \
             before.",
            Text::format_count_with_noun(self.goal.length, "percept"),
            self.format_action()
        );
        let names = self
            .goal
            .percepts
            .iter()
            .map(|&percept| self.scenario.names.name_of(percept));
        let format = AnswerFormat::Sequence(NameMatcher::new(names));
        let expected = AnswerValue::Sequence(self.solution.clone());
        let prompt = AnswerPrompt::new("percepts", text, format, expected);
        let validator = PerceptSequenceValidator {
            scenario: Arc::clone(self.scenario),
            named_agent: self.agent.named.clone(),
            agent: self.agent.functions.clone(),
            goal: self.goal.clone(),
        };
        let candidates = self
            .goal
            .enumerate_percept_index_sequences()
            .take(MAX_CANDIDATE_MISTAKE_COUNT);
        Part::with_validator(prompt, move |indexes: &Vec<usize>| {
            validator.validate(indexes)
        })
        .with_candidate_mistakes(candidates.map(AnswerValue::Sequence))
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let ChosenAgent {
            formatter,
            named,
            functions,
        } = self.agent;
        let percepts = self.goal.resolve_percepts(&self.solution);
        let trace = functions.trace_percepts(&percepts);
        let mut steps = vec![self.build_target_states_step()];
        steps.extend(formatter.build_trace_steps(named, functions, &trace, &[]));
        steps.push(SolutionStep::new(text!(
            "So {} will do. Any list that first gives {} at place {} is as good.",
            formatter.format_percepts(&percepts),
            self.format_action(),
            self.goal.length
        )));
        steps
    }

    /// Names the reachable internal states in which the agent takes the goal's action.
    fn build_target_states_step(&self) -> SolutionStep {
        let ChosenAgent {
            formatter,
            named,
            functions,
        } = self.agent;
        let states = functions
            .find_shortest_percepts_per_state(&self.goal.percepts, self.goal.length)
            .into_iter()
            .map(|(state, _)| state)
            .filter(|&state| functions.action(state) == Some(self.goal.action))
            .sorted()
            .collect_vec();
        let names = states
            .iter()
            .map(|&state| formatter.format_internal_state(named, state));
        let explanation = text!(
            "It does {} when the memory is {}. Get there on the last percept, and stay away until \
             then.",
            self.format_action(),
            Text::join_with_conjunction(names, "or")
        );
        let highlights = states
            .iter()
            .filter_map(|&state| functions.find_action_entry(state))
            .map(|(key, _)| HighlightTarget::ActionEntry(key).to_highlight_id());
        SolutionStep::new(explanation).with_highlights(highlights)
    }

    fn format_action(&self) -> Text {
        self.agent.formatter.format_name(self.goal.action)
    }
}

struct PerceptSequenceValidator {
    scenario: Arc<Scenario>,
    named_agent: NamedAgent,
    agent: StateBasedAgent,
    goal: PerceptSequenceGoal,
}

impl PerceptSequenceValidator {
    fn validate(&self, indexes: &[usize]) -> ValidationResult {
        let goal = &self.goal;
        if indexes.len() != goal.length {
            let feedback = text!(
                "That is {}, and {} are wanted.",
                Text::format_count_with_noun(indexes.len(), "percept"),
                goal.length
            );
            return Err(WrongAnswerFeedback::new(WRONG_LENGTH, feedback));
        }

        let formatter = ScenarioFormatter::new(&self.scenario);
        let trace = self.agent.trace_percepts(&goal.resolve_percepts(indexes));
        let goal_action = formatter.format_name(goal.action);
        let (mistake_kind, conclusion) = match goal.find_first_target_action_position(&trace) {
            Some(position) if position == goal.length => return Ok(()),
            Some(position) => (
                ACTION_TOO_EARLY,
                text!(
                    "So it does {} too soon, at place {}.",
                    goal_action,
                    position
                ),
            ),
            None => (
                ACTION_NEVER_TAKEN,
                text!("So it never does {}.", goal_action),
            ),
        };
        let actions = trace.iter().map(|step| match step.action {
            Some(action) => formatter.format_name(action),
            None => "nothing".into(),
        });
        let feedback = text!(
            "On your percepts the memory goes {}, and the agent does {}. {}",
            format_internal_states(formatter, &self.named_agent, &trace),
            Text::join(actions, ", "),
            conclusion
        );
        Err(WrongAnswerFeedback::new(mistake_kind, feedback))
    }
}
