//! Asks which search depth is best, once the cost of the search is subtracted.

use super::search_table::{
    MAX_DEPTH, PLANNERS, build_duration_given, build_part_with_depth_follow_through,
    build_search_table, build_value_given, generate_search_durations_by_depth,
};
use crate::exercise::kinds::rational::calculation_steps::build_calculation_step;
use crate::exercise::kinds::rational::ranking::require_unique_max_index;
use crate::exercise::prelude::*;
use crate::model::units::rational::GainAndCostTotals;

const IGNORES_SEARCH_COST: MistakeKind =
    MistakeKind::new("thinking-is-free", "leaving out the cost of thinking");
const PICKS_CHEAPEST_SEARCH: MistakeKind =
    MistakeKind::new("cheapest-search", "thinking as little as possible");

const VALUE_HEADER: &str = "value of the plan";
const COST_HIGHLIGHT_KEY: &str = "cost per second";

pub(super) struct Problem {
    planner: &'static str,
    durations: [i64; MAX_DEPTH],
    /// These increase with the depth.
    plan_values: Vec<i64>,
    cost_per_second: Number,
    net_values: Vec<Number>,
    best_index: usize,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let durations = generate_search_durations_by_depth(context.rng);
        let plan_values = context.rng.choose_multiple(MAX_DEPTH, 10..=30);
        let cost_per_second = context.rng.random_tenths(1, 9);
        let net_values = std::iter::zip(&plan_values, durations)
            .map(|(&gain, cost)| GainAndCostTotals { gain, cost }.compute_score(&cost_per_second))
            .collect_vec();
        let best_index = require_unique_max_index(&net_values)?;
        context.retry_unless(best_index == context.target_index(MAX_DEPTH))?;
        let planner = context.rng.choose_from_array(PLANNERS);
        Ok(Self {
            planner,
            durations,
            plan_values,
            cost_per_second,
            net_values,
            best_index,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::from_parts(self.build_statement(), self.build_parts())
            .with_steps(self.build_solution_steps())
            .with_hint("The net value is what the plan is worth, less what it cost to find.")
    }

    fn build_statement(&self) -> Document {
        let setting = text!(
            "{} searches once, to a depth of its choice. A deeper search finds a better plan, but \
             each second costs {}.",
            self.planner,
            Text::from(&self.cost_per_second)
                .with_highlight_id(HighlightId::from_key(COST_HIGHLIGHT_KEY))
        );
        let table = build_search_table(&self.durations, VALUE_HEADER, &self.plan_values);
        Document::from(setting).with_figure(table)
    }

    fn build_parts(&self) -> Vec<Part> {
        let text = text!("Which depth has the highest net value?");
        let depth = Calculation::count(self.best_index + 1, "the depth with the highest net value");
        let depth_prompt = AnswerPrompt::count("depth", text, self.best_index + 1)
            .with_calculation(depth)
            .with_known_wrong_answers(self.list_depth_mistakes());

        let ignores_cost = IGNORES_SEARCH_COST.into_numeric_wrong_answer(
            integer(self.plan_values[self.best_index]),
            "is the value of the plan. Take off the cost of finding it.",
        );
        let text = text!("What is that net value?");
        let value_prompt =
            AnswerPrompt::number("net value", text, &self.net_values[self.best_index])
                .with_calculation(self.build_net_value_calculation(self.best_index))
                .with_known_wrong_answers([ignores_cost]);
        vec![
            depth_prompt.into(),
            build_part_with_depth_follow_through(value_prompt, self.net_values.clone()),
        ]
    }

    fn list_depth_mistakes(&self) -> [KnownWrongAnswer; 2] {
        let deepest_feedback = text!(
            "Depth {} has the best plan, but only {} is left after its cost.",
            MAX_DEPTH,
            &self.net_values[MAX_DEPTH - 1]
        );
        let cheapest_feedback = text!(
            "Depth 1 costs least, but nets {}. More thought pays for itself here.",
            &self.net_values[0]
        );
        [
            IGNORES_SEARCH_COST.into_known_wrong_answer(MAX_DEPTH, deepest_feedback),
            PICKS_CHEAPEST_SEARCH.into_known_wrong_answer(1, cheapest_feedback),
        ]
    }

    fn build_net_value_calculation(&self, index: usize) -> Calculation {
        let depth = index + 1;
        let cost_per_second = Calculation::given(
            GivenKind::Other,
            &self.cost_per_second,
            "the cost of a second",
        )
        .with_highlights([HighlightId::from_key(COST_HIGHLIGHT_KEY)]);
        let cost = (cost_per_second * build_duration_given(&self.durations, index))
            .with_label(text!("the cost of the search to depth {}", depth));
        (build_value_given(VALUE_HEADER, &self.plan_values, index) - cost)
            .with_label(text!("the net value of depth {}", depth))
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for (index, net_value) in self.net_values.iter().enumerate() {
            steps.push(build_calculation_step(
                &self.build_net_value_calculation(index),
                net_value,
            ));
        }
        let conclusion = text!(
            "So depth {} is best, with {}.",
            self.best_index + 1,
            &self.net_values[self.best_index]
        );
        let highlight = HighlightId::from_key(self.best_index);
        steps.push(SolutionStep::new(conclusion).with_highlights([highlight]));
        steps
    }
}
