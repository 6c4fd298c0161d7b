//! Explains the probability of a run, and sums that are weighted by probabilities.

use itertools::Itertools;

use super::common_mistakes::{LAST_TRANSITION_ONLY, UNWEIGHTED_AVERAGE};
use super::{ScenarioFormatter, WorldPresentation};
use crate::calculation::Calculation;
use crate::document::{Text, text};
use crate::model::{FinishedRun, Number, ratio};
use crate::question::{AnswerPrompt, KnownWrongAnswer, MistakeKind, SolutionStep};
use crate::solver::EvaluatedAction;

const ADDS_TRANSITION_PROBABILITIES: MistakeKind =
    MistakeKind::new("adds-steps", "adding the probabilities along a run");

/// A sum of products, as it is written and as it evaluates.
pub struct WeightedSum {
    /// For example, "0.4 × 8 + 0.6 × 2".
    pub expression: Text,
    pub total: Number,
}

/// Returns the sum of `weight × value` for the `(weight, value)` pairs in `terms`.
pub fn build_weighted_sum_text_and_total<'n>(
    terms: impl IntoIterator<Item = (&'n Number, &'n Number)>,
) -> WeightedSum {
    let terms = terms.into_iter().collect_vec();
    let products = terms
        .iter()
        .map(|&(weight, value)| text!("{} × {}", weight, Text::parenthesize_if_negative(value)));
    WeightedSum {
        expression: Text::join(products, " + "),
        total: terms.iter().map(|&(weight, value)| weight * value).sum(),
    }
}

/// Returns, for example, "0.4 × 8 + 0.6 × 2 = 4.4", or only "8" if `choice` has one successor.
pub fn format_action_expected_value_calculation(choice: &EvaluatedAction) -> Text {
    let terms = choice
        .successor_values
        .iter()
        .filter_map(|(probability, value)| Some((probability.as_ref()?.value(), value)));
    let sum = build_weighted_sum_text_and_total(terms).expression;
    text!("{} = ", sum).include_if(choice.successor_values.len() > 1) + &choice.value
}

impl ScenarioFormatter<'_> {
    /// Returns the factors of the probability of `run`. A certain initial state contributes none.
    /// If only the complete run has a probability, that is the only factor.
    pub fn list_probability_factors(self, run: &FinishedRun) -> Vec<Number> {
        if let Some(declared) = &run.declared_probability
            && !run.has_transition_probabilities()
        {
            return vec![declared.value().clone()];
        }
        run.visits
            .iter()
            .enumerate()
            .filter_map(|(depth, visit)| Some((depth, visit.probability.as_ref()?)))
            .filter(|(depth, probability)| *depth > 0 || !probability.is_certain())
            .map(|(_, probability)| probability.value().clone())
            .collect()
    }

    /// Returns, for example, "0.5 × 0.8 = 0.4", or only "0.4" if there is one factor.
    pub fn format_probability_product(self, run: &FinishedRun) -> Text {
        if run.probability().is_none() {
            return Text::default();
        }
        self.build_probability_calculation(run, WorldPresentation::Table)
            .format_equation()
    }

    /// Asks for the probability of `finished`, which is one of an agent's `run_count` runs.
    ///
    /// # Panics
    ///
    /// If `finished` has no probability.
    pub fn build_run_probability_prompt(
        self,
        finished: &FinishedRun,
        run_count: usize,
        presentation: WorldPresentation,
    ) -> AnswerPrompt {
        let probability = finished
            .probability()
            .expect("the caller requires a probability for the run that it asks about");
        let text = text!(
            "What is the probability of the run {}?",
            self.format_run(&finished.run)
        );
        let factors = self.list_probability_factors(finished);
        let calculation = self.build_probability_calculation(finished, presentation);
        AnswerPrompt::probability("probability", text, &probability)
            .with_calculation(calculation)
            .with_known_wrong_answers(list_probability_mistakes(&factors, run_count))
    }

    /// Returns a step for the probability of each of `runs`, which are among an agent's `run_count`
    /// runs. A run without a probability has no prompt.
    pub fn build_run_probability_steps<'r>(
        self,
        runs: impl IntoIterator<Item = &'r FinishedRun>,
        run_count: usize,
        presentation: WorldPresentation,
    ) -> Vec<SolutionStep> {
        let steps = runs.into_iter().map(|finished| {
            let has_probability = finished.probability().is_some();
            let prompt = has_probability
                .then(|| self.build_run_probability_prompt(finished, run_count, presentation));
            let calculation = prompt.as_ref().and_then(AnswerPrompt::calculation);
            let equation = text!(
                "P({}) = {}",
                self.format_run(&finished.run),
                calculation.map(Calculation::format_equation)
            );
            SolutionStep::new(equation)
                .with_highlights(self.run_highlights(&finished.run))
                .with_prompt(prompt)
        });
        steps.collect()
    }
}

fn list_probability_mistakes(factors: &[Number], run_count: usize) -> Vec<KnownWrongAnswer> {
    let mut mistakes = Vec::new();
    if let [_, .., last_factor] = factors {
        let feedback = text!(
            "{} adds the steps. They must all happen, so multiply them.",
            Text::join(factors, " + ")
        );
        let sum: Number = factors.iter().sum();
        let adds_factors = ADDS_TRANSITION_PROBABILITIES.into_known_wrong_answer(sum, feedback);
        mistakes.push(adds_factors.require_distinct());

        let feedback = text!(
            "{} is only the last step. The steps before it must happen too.",
            last_factor
        );
        let last_factor_only = LAST_TRANSITION_ONLY.into_known_wrong_answer(last_factor, feedback);
        mistakes.push(last_factor_only.require_distinct());
    }
    let feedback = text!(
        "1 ÷ {} treats the runs as equally likely. Each has its own probability: its steps, \
         multiplied.",
        run_count
    );
    mistakes.push(UNWEIGHTED_AVERAGE.into_known_wrong_answer(ratio(1, run_count as i64), feedback));
    mistakes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain::test_support::{list_all_runs, parse_bare_scenario};
    use crate::model::integer;

    #[test]
    fn a_weighted_sum_parenthesizes_negative_values() {
        let weights = [ratio(2, 5), ratio(3, 5)];
        let values = [integer(8), integer(-2)];
        let WeightedSum { expression, total } =
            build_weighted_sum_text_and_total(weights.iter().zip(&values));
        assert_eq!(expression.to_string(), "0.4 × 8 + 0.6 × (−2)");
        assert_eq!(total, integer(2));
    }

    #[test]
    fn a_step_has_no_prompt_if_its_run_has_no_probability() {
        let scenario = parse_bare_scenario();
        let runs = list_all_runs(&scenario);
        let steps = ScenarioFormatter::new(&scenario).build_run_probability_steps(
            &runs,
            runs.len(),
            WorldPresentation::Table,
        );
        assert!(steps[0].prompt.is_none());
    }

    #[test]
    #[should_panic(expected = "the caller requires a probability")]
    fn a_missing_probability_is_not_an_expected_answer_of_zero() {
        let scenario = parse_bare_scenario();
        let runs = list_all_runs(&scenario);
        ScenarioFormatter::new(&scenario).build_run_probability_prompt(
            &runs[0],
            runs.len(),
            WorldPresentation::Table,
        );
    }
}
