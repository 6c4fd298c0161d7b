//! Asks for the value that a depth-limited search finds for the initial state.

use super::SEES_PAST_HORIZON;
use super::search::ExpectimaxSearch;
use crate::exercise::prelude::*;
use crate::explain::common_mistakes::JUDGES_BY_BEST_CASE;
use crate::solver::SuccessorProbabilitiesAndValues;

const IGNORES_PROBABILITIES: MistakeKind = MistakeKind::new(
    "unweighted-results",
    "averaging an action's results without their chances",
);

pub(super) struct Problem<'s> {
    search: ExpectimaxSearch<'s>,
}

impl<'s> Problem<'s> {
    pub fn generate(
        scenario: &'s Scenario,
        depth: usize,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let search = ExpectimaxSearch::generate(scenario, depth, context)?;
        Ok(Self { search })
    }

    pub fn build_question(&self) -> Question {
        let value = &self.search.depth_limited_root().value;
        let conclusion = text!("It takes the best action, so the value is {}.", value);
        let calculations = self.search.build_limited_calculations();
        let root = &calculations.last().expect("the search has a root").value;
        self.search
            .build_question(vec![self.build_part(root)], &calculations)
            .with_step(SolutionStep::new(conclusion).with_calculation(root))
    }

    fn build_part(&self, calculation: &Calculation) -> Part {
        let text = text!("What value does it find for the first state?");
        AnswerPrompt::number("value", text, &self.search.depth_limited_root().value)
            .with_calculation(calculation.clone())
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 3] {
        let sees_past_horizon = SEES_PAST_HORIZON.into_numeric_wrong_answer(
            self.search.full_depth_root().value.clone(),
            "looks to the end of every run. The agent stops short, and estimates.",
        );
        let judges_by_best_case = JUDGES_BY_BEST_CASE.into_numeric_wrong_answer(
            self.search
                .compute_root_value_with_aggregator(compute_max_successor_value),
            "counts on the best result. Weight the results by their chances.",
        );
        let ignores_probabilities = IGNORES_PROBABILITIES.into_numeric_wrong_answer(
            self.search
                .compute_root_value_with_aggregator(compute_unweighted_successor_mean),
            "treats an action's results as equally likely.",
        );
        [
            sees_past_horizon.require_distinct(),
            judges_by_best_case.require_distinct(),
            ignores_probabilities,
        ]
    }
}

fn compute_max_successor_value(successors: &SuccessorProbabilitiesAndValues) -> Number {
    let max_value = successors.iter().map(|(_, value)| value).max();
    max_value
        .expect("`Search::generate` rejects an action that has no successors")
        .clone()
}

fn compute_unweighted_successor_mean(successors: &SuccessorProbabilitiesAndValues) -> Number {
    successors.iter().map(|(_, value)| value).sum::<Number>() / integer(successors.len())
}
