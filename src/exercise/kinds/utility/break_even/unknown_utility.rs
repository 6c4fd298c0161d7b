//! Asks for the utility x at which two agents have the same expected utility.

use super::tie::{
    AGENT_NAME, BreakEvenLotteries, USES_COMPLEMENT, UtilityWithProbability, build_probability,
    build_utility, format_agent_name,
};
use crate::exercise::prelude::*;

const MAX_DENOMINATOR: u32 = 2;
const MAX_SOLUTION: u32 = 30;

pub(super) struct Problem {
    tie: BreakEvenLotteries,
    low_probability: Number,
    solution: Number,
}

impl Problem {
    pub(super) fn generate(
        tie: BreakEvenLotteries,
        context: &GenerationContext,
    ) -> GenerationResult<Self> {
        let solution = solve_for_break_even_utility(&tie, &tie.high_probability);
        context.retry_unless(*solution.denom() <= MAX_DENOMINATOR.into())?;
        context.retry_unless(solution <= integer(MAX_SOLUTION))?;
        Ok(Self {
            low_probability: integer(1) - &tie.high_probability,
            tie,
            solution,
        })
    }

    pub(super) fn build_question(&self) -> Question {
        let calculations = Calculations::new(&self.tie, &self.low_probability);
        let low_payoff = UtilityWithProbability {
            utility: Text::from(&self.tie.low_utility),
            probability: Text::from(&self.low_probability),
        };
        let lottery = [self.format_high_payoff(), low_payoff];
        self.tie
            .build_question(
                format_unknown_utility_symbol(),
                lottery,
                self.build_part(&calculations),
            )
            .with_steps(self.build_solution_steps(&calculations))
    }

    fn build_part(&self, calculations: &Calculations) -> Part {
        let text = text!(
            "For which {} are their expected utilities equal?",
            format_unknown_utility_symbol()
        );
        AnswerPrompt::number("utility", text, &self.solution)
            .with_calculation(calculations.solution.clone())
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 2] {
        let tie = &self.tie;
        let feedback = text!(
            "That gives {} the probability {}. It has probability {}.",
            format_unknown_utility_symbol(),
            &self.low_probability,
            &tie.high_probability
        );
        let uses_complement = USES_COMPLEMENT.into_known_wrong_answer(
            solve_for_break_even_utility(tie, &self.low_probability),
            feedback,
        );
        let value = &tie.rival_value / &tie.high_probability;
        let omits_term = tie.build_omitted_term_mistake(value, self.format_high_payoff());
        [uses_complement.require_distinct(), omits_term]
    }

    fn build_solution_steps(&self, calculations: &Calculations) -> [SolutionStep; 2] {
        let tie = &self.tie;
        let low_term = &self.low_probability * &tie.low_utility;
        let expansion = text!(
            "EU({agent}) = {sum} = {high_probability} × {x} + {low_term}",
            agent = format_agent_name(),
            high_probability = &tie.high_probability,
            x = format_unknown_utility_symbol(),
            sum = calculations.expected_utility.format_expression(),
            low_term = Text::parenthesize_if_negative(&low_term),
        );
        let text = text!(
            "How much does the outcome {} add to EU({})?",
            &tie.low_utility,
            format_agent_name()
        );
        let low_term_prompt = AnswerPrompt::number("share", text, &low_term)
            .with_calculation(calculations.low_term.clone());
        let conclusion = text!(
            "They tie when that is {}, so {} = {}.",
            &tie.rival_value,
            format_unknown_utility_symbol(),
            calculations.quotient.format_equation(),
        );
        [
            SolutionStep::new(expansion).with_prompt(low_term_prompt),
            SolutionStep::new(conclusion).with_calculation(&calculations.quotient),
        ]
    }

    fn format_high_payoff(&self) -> UtilityWithProbability<Text> {
        UtilityWithProbability {
            utility: format_unknown_utility_symbol(),
            probability: Text::from(&self.tie.high_probability),
        }
    }
}

struct Calculations {
    /// EU(Ag1), in terms of x.
    expected_utility: Calculation,
    /// What the lower utility adds to EU(Ag1).
    low_term: Calculation,
    /// The equation, rearranged for x.
    quotient: Calculation,
    solution: Calculation,
}

impl Calculations {
    fn new(tie: &BreakEvenLotteries, low_probability: &Number) -> Self {
        let label = text!("the value of {}", format_unknown_utility_symbol());
        let unknown = Calculation::unknown("x", label.clone());
        let high_probability = build_probability(AGENT_NAME, "higher", &tie.high_probability);
        let low_probability = build_probability(AGENT_NAME, "lower", low_probability);
        let low = build_utility(AGENT_NAME, "lower", &tie.low_utility);
        let rival_value = tie.build_rival_expected_utility();

        let high_term = (high_probability.clone() * unknown)
            .with_item("outcome", format_unknown_utility_symbol());
        let low_term = (low_probability * low).with_item("outcome", &tie.low_utility);
        let expected_utility =
            (high_term + low_term.clone()).with_label(text!("EU({})", format_agent_name()));

        // With a label, the term is shown as its value in `quotient`.
        let low_term_label = low_term.describe();
        let low_term = low_term.with_label(low_term_label);
        let quotient =
            ((rival_value.clone() - low_term.clone()) / high_probability).with_label(label.clone());
        let solution = Calculation::solution(expected_utility.clone(), rival_value)
            .with_label(label)
            .with_alternative_route(quotient.clone());
        Self {
            expected_utility,
            low_term,
            quotient,
            solution,
        }
    }
}

/// Returns the x for which the agents tie, if Ag1 gets x with `probability`.
fn solve_for_break_even_utility(tie: &BreakEvenLotteries, probability: &Number) -> Number {
    let low_term = (integer(1) - probability) * &tie.low_utility;
    (&tie.rival_value - low_term) / probability
}

fn format_unknown_utility_symbol() -> Text {
    Text::verbatim("x")
}
