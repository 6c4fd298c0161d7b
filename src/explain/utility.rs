//! Explains the utility of a run.

use itertools::Itertools;

use super::common_mistakes::LAST_STATE_ONLY;
use super::{ScenarioFormatter, WorldPresentation};
use crate::document::{Text, text};
use crate::model::{FinishedRun, Number, Scoring};
use crate::question::{AnswerPrompt, MistakeKind, SolutionStep};

const OMITS_ACTION_COSTS: MistakeKind =
    MistakeKind::new("forgets-costs", "leaving out the costs of actions");
const OMITS_INITIAL_STATE_SCORE: MistakeKind =
    MistakeKind::new("forgets-start", "leaving out the score of the first state");

/// A misapplication of the scoring to one run.
pub struct UtilityMistake {
    pub kind: MistakeKind,
    /// The utility that the mistake gives.
    pub utility: Number,
    /// The rest of a sentence whose subject is `utility`.
    pub explanation: &'static str,
}

impl ScenarioFormatter<'_> {
    /// Returns whether a run's utility depends only on its last state.
    pub fn is_utility_last_state_score(self) -> bool {
        let mut score_entries = self.world.state_scores.entries().iter();
        self.world.effective_scoring() == Scoring::Last
            && self.world.action_costs.is_empty()
            && score_entries.all(|(pattern, _)| pattern.is_single_element())
    }

    /// Returns, for example, "2 + 3 + 0 − 1 = 4", or only "4" if there is nothing to calculate.
    pub fn format_utility_calculation(self, run: &FinishedRun) -> Text {
        // An unscored state counts as 0 in a sum. Under any other scoring, a run that has a utility
        // has a score for each state that is shown.
        let scores = run
            .visits
            .iter()
            .map(|visit| visit.score.clone().unwrap_or_default())
            .collect_vec();
        let sum = Text::join(scores.iter().map(Text::parenthesize_if_negative), " + ");
        let mut expression = match self.world.effective_scoring() {
            Scoring::Last => scores.last().into(),
            Scoring::Sum => sum,
            Scoring::Mean => text!("({}) ÷ {}", sum, scores.len()),
            Scoring::Worst => text!("(the lowest of {})", Text::join(&scores, ", ")),
            Scoring::Best => text!("(the highest of {})", Text::join(&scores, ", ")),
        };
        for cost in run.action_costs() {
            expression = expression + " − " + Text::parenthesize_if_negative(cost);
        }
        let utility = run.utility(self.world);
        let result = utility
            .as_ref()
            .map_or_default(Text::format_number_with_decimal);
        if expression == Text::from(utility) {
            result
        } else {
            text!("{} = {}", expression, result)
        }
    }

    /// Lists each way of misapplying the scoring to `finished`.
    pub fn list_utility_mistakes(self, finished: &FinishedRun) -> Vec<UtilityMistake> {
        let scoring = self.world.effective_scoring();
        let total_cost: Number = finished.action_costs().sum();
        let scores = finished.visits.iter().map(|visit| visit.score.as_ref());
        let mut mistakes = Vec::new();
        if scoring != Scoring::Last {
            if let Some(last_score) = scores.clone().next_back().flatten() {
                mistakes.push(UtilityMistake {
                    kind: LAST_STATE_ONLY,
                    utility: last_score - &total_cost,
                    explanation: "scores only the last state, but here every state counts",
                });
            }
            if !finished.run.transitions.is_empty()
                && let Some(score) = scoring.aggregate_scores(scores.clone().skip(1))
            {
                mistakes.push(UtilityMistake {
                    kind: OMITS_INITIAL_STATE_SCORE,
                    utility: score - &total_cost,
                    explanation: "leaves out the first state, which counts too",
                });
            }
        }
        if !self.world.action_costs.is_empty()
            && let Some(score) = scoring.aggregate_scores(scores)
        {
            mistakes.push(UtilityMistake {
                kind: OMITS_ACTION_COSTS,
                utility: score,
                explanation: "leaves out the costs, which come off the score",
            });
        }
        mistakes
    }

    /// Asks for the utility of `finished`.
    ///
    /// # Panics
    ///
    /// If `finished` has no utility.
    pub fn build_run_utility_prompt(self, finished: &FinishedRun) -> AnswerPrompt {
        let utility = finished
            .utility(self.world)
            .expect("the caller requires a utility for the run that it asks about");
        let text = text!(
            "What is the utility of the run {}?",
            self.format_run(&finished.run)
        );
        let mistakes = self.list_utility_mistakes(finished).into_iter();
        let wrong_answers = mistakes.map(|mistake| {
            let feedback = text!("{} {}.", &mistake.utility, mistake.explanation);
            mistake
                .kind
                .into_known_wrong_answer(mistake.utility, feedback)
        });
        let calculation = self.build_utility_calculation(finished, WorldPresentation::Table);
        AnswerPrompt::number("utility", text, &utility)
            .with_calculation(calculation)
            .with_known_wrong_answers(wrong_answers)
    }

    /// Returns a step for the utility of each of `runs`, or no steps if that is only the score of
    /// its last state. A run without a utility has no prompt.
    pub fn build_run_utility_steps(self, runs: &[FinishedRun]) -> Vec<SolutionStep> {
        if self.is_utility_last_state_score() {
            return Vec::new();
        }
        let steps = runs.iter().map(|finished| {
            let equation = text!(
                "u({}) = {}",
                self.format_run(&finished.run),
                self.format_utility_calculation(finished)
            );
            let has_utility = finished.utility(self.world).is_some();
            SolutionStep::new(equation)
                .with_highlights(self.run_highlights(&finished.run))
                .with_highlights(self.score_highlights(&finished.run))
                .with_prompt(has_utility.then(|| self.build_run_utility_prompt(finished)))
        });
        steps.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain::test_support::{list_all_runs, parse_bare_scenario};

    #[test]
    fn a_step_has_no_prompt_if_its_run_has_no_utility() {
        let scenario = parse_bare_scenario();
        let runs = list_all_runs(&scenario);
        let steps = ScenarioFormatter::new(&scenario).build_run_utility_steps(&runs);
        assert!(steps[0].prompt.is_none());
    }

    #[test]
    #[should_panic(expected = "the caller requires a utility")]
    fn a_missing_utility_is_not_an_expected_answer_of_zero() {
        let scenario = parse_bare_scenario();
        let runs = list_all_runs(&scenario);
        ScenarioFormatter::new(&scenario).build_run_utility_prompt(&runs[0]);
    }
}
