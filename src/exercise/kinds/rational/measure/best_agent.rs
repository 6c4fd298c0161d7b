//! Asks which agent is best under each of two performance measures.

use super::IGNORES_PENALTY;
use super::scoreboard::AgentTotalsTable;
use crate::exercise::kinds::rational::calculation_steps::build_calculation_step;
use crate::exercise::kinds::rational::ranking::{find_unique_max_index, require_unique_max_index};
use crate::exercise::kinds::rational::table_rows::{AGENT_COUNT, AGENT_NAMES, format_agent_name};
use crate::exercise::prelude::*;

const IGNORES_GAIN: MistakeKind = MistakeKind::new("penalty-only", "judging by the penalty alone");

/// The agents' scores under one performance measure.
struct AgentScoresForCostWeight {
    weight: Number,
    scores: [Number; AGENT_COUNT],
    best_index: usize,
}

impl AgentScoresForCostWeight {
    fn new(scoreboard: &AgentTotalsTable, weight: Number) -> GenerationResult<Self> {
        let scores = scoreboard
            .totals
            .map(|totals| totals.compute_score(&weight));
        let best_index = require_unique_max_index(&scores)?;
        Ok(Self {
            weight,
            scores,
            best_index,
        })
    }

    fn describe_best_agent(&self) -> Text {
        text!(
            "{} is best with weight {}",
            format_agent_name(self.best_index),
            &self.weight
        )
    }
}

pub(super) struct Problem {
    scoreboard: AgentTotalsTable,
    /// The ranking with a low weight on the cost, and then with a high one.
    rankings: [AgentScoresForCostWeight; 2],
    max_gain_index: Option<usize>,
    min_cost_index: Option<usize>,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let scoreboard = AgentTotalsTable::generate(context.rng);
        let low_weight = context.rng.random_tenths(1, 2);
        let high_weight = context.rng.random_tenths(7, 9);
        let low = AgentScoresForCostWeight::new(&scoreboard, low_weight)?;
        let high = AgentScoresForCostWeight::new(&scoreboard, high_weight)?;
        let answer_pair_index = low.best_index * AGENT_COUNT + high.best_index;
        context.retry_unless(answer_pair_index == context.target_index(AGENT_COUNT.pow(2)))?;
        let max_gain_index = find_unique_max_index(scoreboard.totals.map(|totals| totals.gain));
        let min_cost_index = find_unique_max_index(scoreboard.totals.map(|totals| -totals.cost));
        context.retry_unless(max_gain_index != min_cost_index)?;
        Ok(Self {
            scoreboard,
            rankings: [low, high],
            max_gain_index,
            min_cost_index,
        })
    }

    pub fn build_question(&self) -> Question {
        let parts = self.rankings.iter().map(|ranking| self.build_part(ranking));
        Question::from_parts(self.scoreboard.build_statement(), parts.collect())
            .with_steps(self.build_solution_steps())
            .with_hint("No agent is best in itself. Score all three under each measure.")
    }

    fn build_part(&self, ranking: &AgentScoresForCostWeight) -> Part {
        let measure = self.scoreboard.format_measure_formula(&ranking.weight);
        let text = text!("Which is best if the performance measure is {}?", measure);
        AnswerPrompt::choice_of_names("best", text, &AGENT_NAMES, ranking.best_index)
            .with_known_wrong_answers(self.list_mistakes(ranking))
            .into()
    }

    fn list_mistakes(&self, ranking: &AgentScoresForCostWeight) -> [Option<KnownWrongAnswer>; 2] {
        let story = self.scoreboard.story;
        let max_gain = text!("the most {}", story.gain_name);
        let min_cost = text!("the fewest {}", story.cost_name);
        [
            self.max_gain_index
                .map(|index| build_wrong_agent_mistake(IGNORES_PENALTY, index, max_gain, ranking)),
            self.min_cost_index
                .map(|index| build_wrong_agent_mistake(IGNORES_GAIN, index, min_cost, ranking)),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for AgentScoresForCostWeight { weight, scores, .. } in &self.rankings {
            let label_suffix = text!(" with weight {}", weight);
            for (index, score) in scores.iter().enumerate() {
                let calculations =
                    self.scoreboard
                        .build_score_calculations(index, weight, &label_suffix);
                steps.push(build_calculation_step(&calculations.score, score));
            }
        }
        let [low, high] = &self.rankings;
        let remark = text!(" The agents are the same; only the measure changed.")
            .include_if(low.best_index != high.best_index);
        steps.push(SolutionStep::new(text!(
            "So {}, and {}.{}",
            low.describe_best_agent(),
            high.describe_best_agent(),
            remark
        )));
        steps
    }
}

/// Builds the mistake of choosing the agent at `agent_index` because it has `advantage`.
fn build_wrong_agent_mistake(
    kind: MistakeKind,
    agent_index: usize,
    advantage: Text,
    ranking: &AgentScoresForCostWeight,
) -> KnownWrongAnswer {
    let feedback = text!(
        "{agent} has {advantage}, but it scores {score} where {best_agent} scores {best_score}.",
        agent = format_agent_name(agent_index),
        advantage = advantage,
        score = &ranking.scores[agent_index],
        best_agent = format_agent_name(ranking.best_index),
        best_score = &ranking.scores[ranking.best_index]
    );
    kind.into_known_wrong_answer(AnswerValue::Choice(agent_index), feedback)
}
