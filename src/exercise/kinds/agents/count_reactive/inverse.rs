//! Asks for the number of states, given the numbers of actions and of purely reactive agents.

use num_bigint::BigInt;

use super::{SWAPS_BASE_AND_EXPONENT, build_action_count, build_state_count, compute_power};
use crate::exercise::prelude::*;

const DIVIDES_BY_BASE: MistakeKind =
    MistakeKind::new("divides", "dividing where a power must be undone");

/// The largest base that [`Problem::find_root_of_agent_count`] tries.
const MAX_SWAPPED_BASE: usize = 200;

pub(super) struct Problem {
    state_count: usize,
    action_count: usize,
    agent_count: Number,
}

impl Problem {
    pub fn new(scenario: &Scenario) -> Self {
        let state_count = scenario.names.states.len();
        let action_count = scenario.names.actions.len();
        Self {
            state_count,
            action_count,
            agent_count: compute_power(action_count, state_count),
        }
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Write down how the number of agents comes from the numbers of states and actions.",
            )
            .with_hint(text!(
                "Multiply {} by itself until you reach {}.",
                self.action_count,
                &self.agent_count
            ))
    }

    fn build_statement(&self) -> Text {
        text!(
            "A purely reactive agent is a function that gives one action for each state. An \
             environment has {} actions, and there are exactly {} such agents for it.",
            self.action_count,
            &self.agent_count,
        )
    }

    fn build_prompt(&self) -> AnswerPrompt {
        AnswerPrompt::count(
            "states",
            text!("How many states does it have?"),
            self.state_count,
        )
        .with_calculation(build_state_count(self.state_count))
        .with_known_wrong_answers(self.list_mistakes())
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let quotient = &self.agent_count / integer(self.action_count);
        let feedback = text!(
            "{} ÷ {} would undo a product, but the count is a power of {}.",
            &self.agent_count,
            self.action_count,
            self.action_count
        );
        let mut mistakes = vec![
            DIVIDES_BY_BASE
                .into_known_wrong_answer(quotient, feedback)
                .require_distinct(),
        ];
        if let Some(base) = self.find_root_of_agent_count() {
            let feedback = text!(
                "{}^{} = {} has the actions as the power. They are the base.",
                base,
                self.action_count,
                &self.agent_count
            );
            mistakes.push(SWAPS_BASE_AND_EXPONENT.into_known_wrong_answer(base, feedback));
        }
        mistakes
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let equation = text!(
            "Each state multiplies the number of agents by {}, so {}^|E| = {}.",
            self.action_count,
            self.action_count,
            &self.agent_count
        );
        let factor_prompt = AnswerPrompt::count(
            "factor",
            text!("By what does one more state multiply the number of agents?"),
            self.action_count,
        )
        .with_calculation(build_action_count(self.action_count));
        let powers =
            (1..=self.state_count).map(|exponent| compute_power(self.action_count, exponent));
        let conclusion = text!(
            "The powers of {} are {}. So |E| = {}.",
            self.action_count,
            Text::join(powers, ", "),
            self.state_count
        );
        vec![
            SolutionStep::new(equation).with_prompt(factor_prompt),
            SolutionStep::new(conclusion).with_calculation(&build_state_count(self.state_count)),
        ]
    }

    /// Finds the integer whose power with exponent `action_count` is `agent_count`.
    fn find_root_of_agent_count(&self) -> Option<usize> {
        // The exponent is at least 2, so the base is at most the square root.
        let max_base = self
            .agent_count
            .numer()
            .sqrt()
            .min(BigInt::from(MAX_SWAPPED_BASE));
        (2..=usize::try_from(max_base).ok()?)
            .find(|&base| compute_power(base, self.action_count) == self.agent_count)
    }
}
