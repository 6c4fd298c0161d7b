//! Presents trials of a synthesis algorithm on one-step tasks, which the solver evaluates.

use super::SoundCompleteConfig;
use super::evidence::{AlgorithmEvidence, EvidenceScope, SoundnessAndCompleteness};
use crate::exercise::prelude::*;
use crate::model::{Agent, RunPattern, State, Successors, Task, World, always_succeeds};
use crate::solver::{backward_induction, enumerate_runs};

const DEFAULT_TRIAL_COUNT: IntRange = IntRange(3, 4);
const MIN_TRIAL_COUNT: usize = 3;
const MAX_TRIAL_COUNT: usize = 8;

const START: State = State(0);
const WIN: State = State(1);
const LOSE: State = State(2);

pub(super) struct Problem {
    properties: SoundnessAndCompleteness,
    trials: Vec<Trial>,
    /// Whether the table gives each task's transitions, in place of whether it is solvable.
    shows_transitions: bool,
}

impl Problem {
    pub(super) fn generate(
        config: &SoundCompleteConfig,
        properties: SoundnessAndCompleteness,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let trial_count = context
            .rng
            .random_count(config.trials.unwrap_or(DEFAULT_TRIAL_COUNT))
            .clamp(MIN_TRIAL_COUNT, MAX_TRIAL_COUNT);
        let trials = std::iter::repeat_with(|| Trial::generate(context.rng))
            .flatten()
            .filter(|trial| trial.is_consistent_with_properties(properties))
            .unique_by(|trial| (trial.effects, trial.returned_action))
            .take(trial_count)
            .collect_vec();
        let is_sound = !trials.iter().any(Trial::is_unsound);
        let is_complete = !trials.iter().any(Trial::is_incomplete);
        let has_both_results = !trials
            .iter()
            .map(|trial| trial.returned_action.is_some())
            .all_equal();
        ensure_requirement(
            is_sound == properties.is_sound
                && is_complete == properties.is_complete
                && has_both_results,
            "more trials",
        )?;
        Ok(Self {
            properties,
            trials,
            shows_transitions: config.worlds,
        })
    }

    pub(super) fn build_evidence(&self) -> AlgorithmEvidence {
        let soundness_reason = match self.trials.iter().position(Trial::is_unsound) {
            Some(index) => text!("Its agent for task {} does not succeed.", index + 1),
            None => text!("Each one here does."),
        };
        let completeness_reason = match self.trials.iter().position(Trial::is_incomplete) {
            Some(index) => text!("It gave up on task {}, which can be done.", index + 1),
            None => text!("Here it gives up only where no agent can."),
        };
        AlgorithmEvidence {
            properties: self.properties,
            scope: EvidenceScope::TriedTasks,
            statement: self.build_statement(),
            analysis_steps: self.build_solution_steps(),
            soundness_reason,
            completeness_reason,
            rejects_unsolvable_task: true,
        }
    }

    fn build_statement(&self) -> Document {
        let success_rule = text!(
            " In each, the agent does one action, and succeeds only if it is sure to {}.",
            Text::identifier("win")
        );
        let introduction = text!(
            "A synthesis algorithm was tried on {} tasks.{}",
            self.trials.len(),
            success_rule.include_if(self.shows_transitions)
        );
        let headers = if self.shows_transitions {
            vec![
                text!("Task"),
                text!("{} leads to", format_action(Action(0))),
                text!("{} leads to", format_action(Action(1))),
                text!("it returned"),
            ]
        } else {
            vec![text!("Task"), text!("possible for"), text!("it returned")]
        };
        let rows = (0..self.trials.len()).map(|index| self.build_trial_table_row(index));
        Document::from(introduction).with_figure(Table::new(headers, rows))
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let steps = self.trials.iter().enumerate().map(|(index, trial)| {
            let text = text!("Did it do the right thing on task {}?", index + 1);
            let is_correct = !trial.is_unsound() && !trial.is_incomplete();
            SolutionStep::new(text!("Task {}: {}.", index + 1, trial.describe_result()))
                .with_highlights([get_row_highlight(index)])
                .with_prompt(
                    AnswerPrompt::yes_no("right", text, is_correct)
                        .with_yes_no_words(&["right thing"], &["wrong thing"]),
                )
        });
        steps.collect()
    }

    fn build_trial_table_row(&self, index: usize) -> Vec<Text> {
        let trial = &self.trials[index];
        let cells = if self.shows_transitions {
            trial.format_transition_cells()
        } else {
            trial.format_solvability_and_result_cells()
        };
        std::iter::once(Text::from(index + 1))
            .chain(cells)
            .map(|cell| cell.with_highlight_id(get_row_highlight(index)))
            .collect()
    }
}

/// The successors of an action.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ActionEffect {
    Win,
    WinOrLose,
    Lose,
}

impl ActionEffect {
    /// Half of all actions are nondeterministic.
    fn generate(rng: &mut SeededRng) -> Self {
        rng.choose_from_array([Self::Win, Self::WinOrLose, Self::WinOrLose, Self::Lose])
    }

    fn successors(self) -> &'static [State] {
        match self {
            Self::Win => &[WIN],
            Self::WinOrLose => &[WIN, LOSE],
            Self::Lose => &[LOSE],
        }
    }

    fn format_successors(self) -> Text {
        let names = self
            .successors()
            .iter()
            .map(|&state| Text::identifier(if state == WIN { "win" } else { "lose" }));
        Text::join_with_conjunction(names, "or")
    }
}

/// A one-step task with two actions, and the algorithm's result for it.
struct Trial {
    /// Indexed by action.
    effects: [ActionEffect; 2],
    /// The action of the agent that the algorithm returned, or `None` for ⊥.
    returned_action: Option<Action>,
    is_solvable: bool,
    is_returned_agent_successful: bool,
}

impl Trial {
    fn generate(rng: &mut SeededRng) -> Option<Self> {
        let effects = [ActionEffect::generate(rng), ActionEffect::generate(rng)];
        let returns_agent = rng.random_bool_with_probability(3, 5);
        let returned_action = returns_agent.then(|| Action(rng.random_index(effects.len())));
        Self::evaluate(effects, returned_action)
    }

    /// Returns `None` if the solver fails.
    fn evaluate(effects: [ActionEffect; 2], returned_action: Option<Action>) -> Option<Self> {
        let world = build_one_step_world(effects);
        let is_returned_agent_successful = returned_action.is_some_and(|action| {
            let agent = Agent::from_reactive_table([(START, action)]);
            enumerate_runs(&world, &agent).is_ok_and(|runs| always_succeeds(&world, &runs))
        });
        let best_measures =
            backward_induction::compute_success_measures(&world, &AllActionsPolicy).ok()??;
        Some(Self {
            effects,
            returned_action,
            is_solvable: best_measures.always_succeeds,
            is_returned_agent_successful,
        })
    }

    fn is_unsound(&self) -> bool {
        self.returned_action.is_some() && !self.is_returned_agent_successful
    }

    fn is_incomplete(&self) -> bool {
        self.returned_action.is_none() && self.is_solvable
    }

    /// A failing agent for a solvable task is never allowed, because it is arguable whether that
    /// result is incomplete as well as unsound.
    fn is_consistent_with_properties(&self, properties: SoundnessAndCompleteness) -> bool {
        if self.is_unsound() {
            !properties.is_sound && !self.is_solvable
        } else {
            !(self.is_incomplete() && properties.is_complete)
        }
    }

    fn format_transition_cells(&self) -> Vec<Text> {
        let mut cells = Vec::from(self.effects.map(ActionEffect::format_successors));
        cells.push(match self.returned_action {
            Some(action) => text!("an agent that does {}", format_action(action)),
            None => text!("⊥"),
        });
        cells
    }

    fn format_solvability_and_result_cells(&self) -> Vec<Text> {
        let possible_for = if self.is_solvable {
            "some agent"
        } else {
            "no agent"
        };
        let result = match self.returned_action {
            Some(_) if self.is_returned_agent_successful => "an agent that succeeds",
            Some(_) => "an agent that fails",
            None => "⊥",
        };
        vec![possible_for.into(), result.into()]
    }

    /// Assumes that an agent returned for a solvable task succeeds. See [`Self::is_consistent_with_properties`].
    fn describe_result(&self) -> &'static str {
        match (self.returned_action, self.is_solvable) {
            (Some(_), true) => "it returned an agent that succeeds. That is right",
            (Some(_), false) => "no agent is sure to succeed, yet it returned one. That is unsound",
            (None, true) => "some agent is sure to succeed, yet it returned ⊥. That is incomplete",
            (None, false) => "no agent is sure to succeed, and it returned ⊥. That is right",
        }
    }
}

fn build_one_step_world(effects: [ActionEffect; 2]) -> World {
    let transitions = effects.into_iter().enumerate().map(|(index, effect)| {
        let pattern = RunPattern::from_suffix([START.into(), Action(index).into()]);
        let successors = Successors::from_states(effect.successors().iter().copied());
        (pattern, successors)
    });
    World {
        initial_states: Successors::from_states([START]),
        transitions: transitions.collect(),
        task: Task {
            goal_patterns: [(RunPattern::from_element(WIN), ())].into_iter().collect(),
            ..Task::default()
        },
        ..World::default()
    }
}

fn format_action(action: Action) -> Text {
    Text::identifier(format!("a{}", action.0))
}

fn get_row_highlight(index: usize) -> HighlightId {
    HighlightId::from_key(("trial", index))
}

#[cfg(test)]
mod tests {
    use super::ActionEffect::{Lose, Win, WinOrLose};
    use super::*;

    #[test]
    fn returning_an_agent_that_may_lose_is_unsound() {
        let trial = Trial::evaluate([WinOrLose, Lose], Some(Action(0))).unwrap();
        assert!(trial.is_unsound());
    }

    #[test]
    fn returning_an_agent_that_must_win_is_sound() {
        let trial = Trial::evaluate([Lose, Win], Some(Action(1))).unwrap();
        assert!(!trial.is_unsound());
    }

    #[test]
    fn returning_no_agent_is_incomplete_only_for_a_solvable_task() {
        assert!(Trial::evaluate([Lose, Win], None).unwrap().is_incomplete());
        assert!(
            !Trial::evaluate([Lose, WinOrLose], None)
                .unwrap()
                .is_incomplete()
        );
    }

    #[test]
    fn a_failing_agent_for_a_solvable_task_is_not_allowed() {
        let trial = Trial::evaluate([Lose, Win], Some(Action(0))).unwrap();
        assert!(
            !trial.is_consistent_with_properties(SoundnessAndCompleteness {
                is_sound: false,
                is_complete: false,
            })
        );
    }
}
