//! Asks for the probability p at which two agents have the same expected utility.

use super::tie::{
    AGENT_NAME, BreakEvenLotteries, USES_COMPLEMENT, UtilityWithProbability, build_utility,
    format_agent_name,
};
use crate::exercise::prelude::*;

const MAX_DENOMINATOR: u32 = 20;

pub(super) struct Problem {
    tie: BreakEvenLotteries,
    /// The coefficient of p in EU(Ag1).
    slope: Number,

    solution: Number,
}

impl Problem {
    pub(super) fn generate(
        tie: BreakEvenLotteries,
        context: &GenerationContext,
    ) -> GenerationResult<Self> {
        let slope = &tie.high_utility - &tie.low_utility;
        let shortfall = &tie.rival_value - &tie.low_utility;
        let solution = &shortfall / &slope;
        context.retry_unless(*solution.denom() <= MAX_DENOMINATOR.into())?;
        Ok(Self {
            tie,
            slope,
            solution,
        })
    }

    pub(super) fn build_question(&self) -> Question {
        let calculations = Calculations::new(&self.tie);
        let low_payoff = UtilityWithProbability {
            utility: Text::from(&self.tie.low_utility),
            probability: text!("1 − {}", format_unknown_probability_symbol()),
        };
        let lottery = [self.format_high_payoff(), low_payoff];
        self.tie
            .build_question(
                format_unknown_probability_symbol(),
                lottery,
                self.build_part(&calculations),
            )
            .with_steps(self.build_solution_steps(&calculations))
    }

    fn build_part(&self, calculations: &Calculations) -> Part {
        let text = text!(
            "For which {} are their expected utilities equal?",
            format_unknown_probability_symbol()
        );
        AnswerPrompt::probability("probability", text, &self.solution)
            .with_calculation(calculations.solution.clone())
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 2] {
        let tie = &self.tie;
        let feedback = text!(
            "That is 1 − {p}, the probability of getting {low}. It is {p} that gets {high}.",
            p = format_unknown_probability_symbol(),
            low = &tie.low_utility,
            high = &tie.high_utility,
        );
        let uses_complement =
            USES_COMPLEMENT.into_known_wrong_answer(integer(1) - &self.solution, feedback);
        let value = &tie.rival_value / &tie.high_utility;
        let omits_term = tie.build_omitted_term_mistake(value, self.format_high_payoff());
        [uses_complement.require_distinct(), omits_term]
    }

    fn build_solution_steps(&self, calculations: &Calculations) -> [SolutionStep; 2] {
        let tie = &self.tie;
        let expansion = text!(
            "EU({agent}) = {sum} = {low} + {slope} × {p}",
            agent = format_agent_name(),
            p = format_unknown_probability_symbol(),
            sum = calculations.expected_utility.format_expression(),
            low = &tie.low_utility,
            slope = &self.slope,
        );
        let text = text!(
            "By how much does EU({}) rise as {} goes from 0 to 1?",
            format_agent_name(),
            format_unknown_probability_symbol()
        );
        let slope_prompt = AnswerPrompt::number("rise", text, &self.slope)
            .with_calculation(calculations.slope.clone());
        let conclusion = text!(
            "They tie when {low} + {slope} × {p} = {rival_value}, so {p} = {quotient}.",
            low = &tie.low_utility,
            slope = &self.slope,
            p = format_unknown_probability_symbol(),
            rival_value = &tie.rival_value,
            quotient = calculations.quotient.format_equation(),
        );
        [
            SolutionStep::new(expansion).with_prompt(slope_prompt),
            SolutionStep::new(conclusion).with_calculation(&calculations.quotient),
        ]
    }

    fn format_high_payoff(&self) -> UtilityWithProbability<Text> {
        UtilityWithProbability {
            utility: Text::from(&self.tie.high_utility),
            probability: format_unknown_probability_symbol(),
        }
    }
}

struct Calculations {
    /// EU(Ag1), in terms of p.
    expected_utility: Calculation,
    slope: Calculation,
    /// The equation, rearranged for p.
    quotient: Calculation,
    solution: Calculation,
}

impl Calculations {
    fn new(tie: &BreakEvenLotteries) -> Self {
        let label = text!("the value of {}", format_unknown_probability_symbol());
        let unknown = Calculation::unknown("p", label.clone());
        let high = build_utility(AGENT_NAME, "higher", &tie.high_utility);
        let low = build_utility(AGENT_NAME, "lower", &tie.low_utility);
        let rival_value = tie.build_rival_expected_utility();

        let high_term = (unknown.clone() * high.clone()).with_item("outcome", &tie.high_utility);
        let low_term =
            (unknown.into_complement() * low.clone()).with_item("outcome", &tie.low_utility);
        let expected_utility =
            (high_term + low_term).with_label(text!("EU({})", format_agent_name()));

        let slope = (high - low.clone()).with_label(text!(
            "the gap between the two utilities of {}",
            format_agent_name()
        ));
        let shortfall_label = text!(
            "the gap between {} and {}",
            rival_value.label(),
            low.label()
        );
        let shortfall = (rival_value.clone() - low).with_label(shortfall_label);
        let quotient = (shortfall / slope.clone()).with_label(label.clone());
        let solution = Calculation::solution(expected_utility.clone(), rival_value)
            .with_label(label)
            .with_alternative_route(quotient.clone());
        Self {
            expected_utility,
            slope,
            quotient,
            solution,
        }
    }
}

fn format_unknown_probability_symbol() -> Text {
    Text::verbatim("p")
}
