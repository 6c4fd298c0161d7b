//! Asks for one agent's score under a performance measure.

use super::IGNORES_PENALTY;
use super::scoreboard::{AgentTotalsTable, ScoreCalculations};
use crate::exercise::kinds::rational::calculation_steps::build_calculation_step;
use crate::exercise::kinds::rational::table_rows::{AGENT_COUNT, format_agent_name};
use crate::exercise::prelude::*;
use crate::model::units::rational::GainAndCostTotals;

const ADDS_PENALTY: MistakeKind = MistakeKind::new("adds-penalty", "adding a penalty to the score");
const IGNORES_WEIGHT: MistakeKind =
    MistakeKind::new("ignores-weight", "leaving the weight off a penalty");

pub(super) struct Problem {
    scoreboard: AgentTotalsTable,
    agent_index: usize,
    weight: Number,
}

impl Problem {
    pub fn generate(rng: &mut SeededRng) -> Self {
        Self {
            scoreboard: AgentTotalsTable::generate(rng),
            agent_index: rng.random_index(AGENT_COUNT),
            weight: rng.random_tenths(1, 5),
        }
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.scoreboard.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint("Use only that agent's row, and multiply before you take away.")
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "The performance measure is {}. What does {} score?",
            self.scoreboard.format_measure_formula(&self.weight),
            format_agent_name(self.agent_index)
        );
        let mut calculation = self.build_calculations(self.agent_index).score;
        for index in 0..AGENT_COUNT {
            let other = self.build_calculations(index).score;
            calculation = calculation.with_confusable(other.value().clone(), other.label());
        }
        AnswerPrompt::number(
            "score",
            text,
            &self.agent_gain_and_cost().compute_score(&self.weight),
        )
        .with_calculation(calculation)
        .with_known_wrong_answers(self.list_mistakes())
        .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 3] {
        let totals = self.agent_gain_and_cost();
        let cost_name = self.scoreboard.story.cost_name;
        [
            ADDS_PENALTY.into_numeric_wrong_answer(
                totals.compute_score(&-&self.weight),
                "adds the penalty. It is taken off.",
            ),
            IGNORES_WEIGHT.into_numeric_wrong_answer(
                totals.compute_score(&integer(1)),
                text!(
                    "takes off all the {}, not {} of them.",
                    cost_name,
                    &self.weight
                ),
            ),
            IGNORES_PENALTY.into_numeric_wrong_answer(
                integer(totals.gain),
                text!("leaves out the {}.", cost_name),
            ),
        ]
    }

    fn build_solution_steps(&self) -> [SolutionStep; 2] {
        let ScoreCalculations { penalty, score } = self.build_calculations(self.agent_index);
        let expected_penalty = &self.weight * integer(self.agent_gain_and_cost().cost);
        let conclusion = text!(
            "So {} scores {}.",
            format_agent_name(self.agent_index),
            score.format_expanded_equation()
        );
        [
            build_calculation_step(&penalty, &expected_penalty),
            SolutionStep::new(conclusion).with_calculation(&score),
        ]
    }

    fn build_calculations(&self, agent_index: usize) -> ScoreCalculations {
        self.scoreboard
            .build_score_calculations(agent_index, &self.weight, &Text::default())
    }

    fn agent_gain_and_cost(&self) -> GainAndCostTotals {
        self.scoreboard.totals[self.agent_index]
    }
}
