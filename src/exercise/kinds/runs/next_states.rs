//! Asks for τ(r): the set of states that can follow a run that ends in an action.

use super::IGNORES_HISTORY;
use crate::exercise::prelude::*;
use crate::model::{RunElement, RunPattern, State, World};

const GIVES_ONE_STATE: MistakeKind =
    MistakeKind::new("one-state-only", "giving one state where τ gives a set");
const INCLUDES_OTHER_ACTIONS: MistakeKind =
    MistakeKind::new("unites-actions", "mixing in what other actions lead to");
const KEEPS_LAST_STATE: MistakeKind =
    MistakeKind::new("stays-put", "keeping the old state when τ is empty");

/// The limit on incorrect options in the solution step that asks which row of τ applies.
const MAX_DISTRACTOR_COUNT: usize = 2;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NextStatesConfig {}

impl QuestionKind for NextStatesConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "next-states",
        topic_id: "runs",
        title: "What can happen next",
        is_core: true,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements::NONE)
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(&scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    history: Run,
    action: Action,
    successors: Vec<State>,
    successors_ignoring_history: Vec<State>,
    /// The key of the row of τ that applies to `history` and `action`.
    pattern: &'s RunPattern,
    /// `pattern` and its distractors, shuffled.
    pattern_options: Vec<&'s RunPattern>,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        const REQUIREMENT: &str = "a run after which τ lists an action";
        let world = &scenario.world;
        let history_independent_world = world.to_history_independent();
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        let mut transitions = world.list_reachable_transitions(&all_runs);
        if let Some(requested_run) = &context.config.run {
            transitions.retain(|(history, ..)| history == requested_run);
        }

        // Most questions are about the feature that the template requests: an empty τ, or history
        // dependence.
        let world_config = &context.config.world_config;
        let target_index = context.target_index(6);
        let (history, action, _) = context.choose_preferred_item(
            transitions,
            |(history, action, successors)| match target_index {
                0 if world_config.has_terminating_action => successors.is_empty(),
                1..=4 if world_config.is_history_dependent => {
                    list_successors(&history_independent_world, history, *action)
                        != list_successors(world, history, *action)
                }
                _ => {
                    successors.len() > 1
                        && (world_config.steps == 1 || !history.transitions.is_empty())
                }
            },
            REQUIREMENT,
        )?;

        let (pattern, _) = world
            .tau(&history, action)
            .ok_or(GenerationError::UnmetRequirement(REQUIREMENT))?;
        let elements = history.elements().chain([action.into()]).collect_vec();
        let distractors = world
            .transitions
            .entries()
            .iter()
            .map(|(other, _)| other)
            .filter(|&other| other != pattern)
            .sorted_by_key(|other| count_suffix_mismatches(&other.elements, &elements))
            .take(MAX_DISTRACTOR_COUNT);
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            successors: list_successors(world, &history, action),
            successors_ignoring_history: list_successors(
                &history_independent_world,
                &history,
                action,
            ),
            pattern_options: context.rng.shuffle_items(distractors.chain([pattern])),
            pattern,
            history,
            action,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint("Look for the line that fits the run and the action that was just taken.")
            .with_hint(text!(
                "The run ends in {} and then {}. Give every state on the line that fits it best.",
                self.format_last_state(),
                self.format_action()
            ))
            .with_run(self.history.elements().chain([self.action.into()]))
    }

    fn build_statement(&self) -> Document {
        let situation = text!(
            "The run so far is {}, and now the agent does {}.",
            self.formatter.format_run(&self.history),
            self.format_action()
        );
        self.formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Hidden)
            .with_paragraph(situation)
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!(
            "What is τ({}), the set of states that can come next?",
            self.format_run()
        );
        self.formatter
            .build_state_set_prompt("states", text, self.successors.iter().copied())
            .with_known_wrong_answers(self.list_mistakes())
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let world = self.formatter.world;
        let last_state = self.format_last_state();
        let mut mistakes = Vec::new();
        if self.successors.len() > 1 {
            for &state in &self.successors {
                let feedback = text!(
                    "{} is only one of the things that can happen. τ gives the set of all of them.",
                    self.formatter.format_name(state)
                );
                let answer = ScenarioFormatter::build_state_set_value([state]);
                mistakes.push(GIVES_ONE_STATE.into_known_wrong_answer(answer, feedback));
            }
        }

        let actions = world.available_actions(&self.history);
        let answer = ScenarioFormatter::build_state_set_value(
            actions
                .iter()
                .flat_map(|&action| list_successors(world, &self.history, action)),
        );
        let feedback = text!(
            "That is what you get if you take every action listed for {}, but the agent has \
             already chosen {}.",
            &last_state,
            self.format_action()
        );
        let mistake = INCLUDES_OTHER_ACTIONS.into_known_wrong_answer(answer, feedback);
        mistakes.push(mistake.require_distinct_if(actions.len() > 1));

        let answer = ScenarioFormatter::build_state_set_value(
            self.successors_ignoring_history.iter().copied(),
        );
        let feedback = text!(
            "That is what {} does in {} after a different run. Here the way to {} matters.",
            self.format_action(),
            &last_state,
            &last_state
        );
        mistakes.push(IGNORES_HISTORY.into_known_wrong_answer(answer, feedback));

        if self.successors.is_empty() {
            let answer = ScenarioFormatter::build_state_set_value([self.history.last_state()]);
            let feedback = text!(
                "When τ gives nothing, the environment does not stay in {}: the run is over.",
                last_state
            );
            mistakes.push(KEEPS_LAST_STATE.into_known_wrong_answer(answer, feedback));
        }
        mistakes
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let highlight_id = HighlightTarget::Transition(self.pattern).to_highlight_id();
        let lookup = text!(
            "With the new action the run is {}. {}",
            self.format_run(),
            self.explain_matching_tau_row()
        );
        let interpretation = match self.successors.len() {
            0 => "No state can follow, so this action ends the run.",
            1 => "There is just one, so what happens next is certain.",
            _ => "Any one of them may happen: the agent chooses the action, but not its result.",
        };
        let conclusion = text!(
            "So τ({}) = {}. {}",
            self.format_run(),
            Text::format_set(self.formatter.format_names(self.successors.iter().copied())),
            interpretation
        );
        vec![
            SolutionStep::new(lookup)
                .with_highlights([highlight_id])
                .with_prompt(self.build_matching_tau_row_prompt()),
            SolutionStep::new(conclusion).with_highlights([highlight_id]),
        ]
    }

    /// Returns `None` if τ has only one row.
    fn build_matching_tau_row_prompt(&self) -> Option<AnswerPrompt> {
        let patterns = &self.pattern_options;
        if patterns.len() < 2 {
            return None;
        }
        let correct_index = patterns
            .iter()
            .position(|&pattern| pattern == self.pattern)?;
        let options = patterns
            .iter()
            .map(|pattern| self.formatter.format_run_pattern(pattern))
            .collect();
        let text = text!("Which of these lines holds for this run?");
        Some(AnswerPrompt::choice("line", text, options, correct_index))
    }

    fn explain_matching_tau_row(&self) -> Text {
        let elements = &self.pattern.elements;
        if self.pattern.is_anchored {
            text!(
                "Find the line for exactly this run: another way to {} may have a line of its own.",
                self.format_last_state()
            )
        } else if elements.len() > 2 {
            text!(
                "The longest line that fits it is the one for {}, so that one holds.",
                Text::identifier(self.formatter.names.format_terms(elements.iter().copied()))
            )
        } else {
            text!(
                "The line for {} and {} fits it, and no longer line does.",
                self.format_last_state(),
                self.format_action()
            )
        }
    }

    fn format_run(&self) -> Text {
        self.formatter
            .format_run_and_action(&self.history, self.action)
    }

    fn format_last_state(&self) -> Text {
        self.formatter.format_name(self.history.last_state())
    }

    fn format_action(&self) -> Text {
        self.formatter.format_name(self.action)
    }
}

/// Returns the successors in sorted order, or none if τ is undefined for `history` and `action`.
fn list_successors(world: &World, history: &Run, action: Action) -> Vec<State> {
    world
        .tau(history, action)
        .map_or_default(|(_, successors)| successors.states().sorted().collect())
}

/// Aligns `pattern` and `run` at their last elements, and counts the pairs that differ.
fn count_suffix_mismatches(pattern: &[RunElement], run: &[RunElement]) -> usize {
    std::iter::zip(pattern.iter().rev(), run.iter().rev())
        .filter(|(expected, actual)| expected != actual)
        .count()
}
