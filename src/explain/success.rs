//! Explains why a run succeeds or fails at its task.

use super::ScenarioFormatter;
use crate::document::{Text, text};
use crate::model::{FinishedRun, State, StateVisit};
use crate::question::{AnswerPrompt, SolutionStep};

impl ScenarioFormatter<'_> {
    /// Returns, for example, "fails: it enters pit, which is in B".
    pub fn describe_run_success_or_failure(self, run: &FinishedRun) -> Text {
        let task = &self.world.task;
        let reason = if let Some(bad_state) = find_first_matching_state(run, |visit| visit.is_bad) {
            text!("it enters {}, which is in B", self.format_name(bad_state))
        } else if let Some(goal_state) = find_first_matching_state(run, |visit| visit.is_goal) {
            text!(
                "it reaches {}, which is in G{}",
                self.format_name(goal_state),
                text!(", and never enters B").include_if(!task.bad_patterns.is_empty())
            )
        } else if task.goal_patterns.is_empty() {
            text!("it never enters B")
        } else {
            text!("it never reaches G")
        };
        text!("{}: {}", self.format_succeeds_or_fails(run), reason)
    }

    pub fn format_succeeds_or_fails(self, run: &FinishedRun) -> Text {
        if run.is_successful(self.world) {
            text!("succeeds")
        } else {
            text!("fails")
        }
    }

    /// Returns whether `run` would succeed if only its last state counted.
    pub fn is_last_state_successful(self, run: &FinishedRun) -> bool {
        let needs_goal = !self.world.task.goal_patterns.is_empty();
        run.visits
            .last()
            .is_some_and(|visit| !visit.is_bad && (visit.is_goal || !needs_goal))
    }

    /// Returns a step that decides whether each of `runs` succeeds.
    pub fn build_success_steps(self, runs: &[FinishedRun]) -> Vec<SolutionStep> {
        runs.iter()
            .map(|run| self.build_success_step(run))
            .collect()
    }

    fn build_success_step(self, finished: &FinishedRun) -> SolutionStep {
        let run = self.format_run(&finished.run);
        let prompt = AnswerPrompt::yes_no(
            "succeeds",
            text!("Does the run {} succeed?", &run),
            finished.is_successful(self.world),
        )
        .with_yes_no_words(
            &["succeeds", "successful", "success"],
            &["fails", "unsuccessful", "failure"],
        );
        SolutionStep::new(text!(
            "The run {} {}.",
            run,
            self.describe_run_success_or_failure(finished)
        ))
        .with_highlights(self.run_highlights(&finished.run))
        .with_prompt(prompt)
    }
}

fn find_first_matching_state(
    finished: &FinishedRun,
    predicate: fn(&StateVisit) -> bool,
) -> Option<State> {
    let index = finished.visits.iter().position(predicate)?;
    finished.run.states().nth(index)
}
