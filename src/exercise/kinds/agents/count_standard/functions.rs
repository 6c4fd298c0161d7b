//! Asks for the number of functions from an environment's histories to their available actions.

use super::TABLE_HINT;
use super::decision_points::DecisionPoints;
use crate::exercise::prelude::*;

const COUNTS_BEHAVIOURS: MistakeKind = MistakeKind::new(
    "behaviours-for-functions",
    "counting behaviours where functions are asked for",
);

pub(super) struct Problem<'s> {
    points: DecisionPoints<'s>,
    function_count: Number,
}

impl<'s> Problem<'s> {
    pub fn new(points: DecisionPoints<'s>) -> GenerationResult<Self> {
        points.ensure_at_most_one_terminating_action()?;
        let function_count = points.count_history_to_action_functions();
        Ok(Self {
            points,
            function_count,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.points.describe_environment(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(TABLE_HINT)
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!(
            "How many such agents are there? Count functions: include histories that an agent's \
             own choices rule out."
        );
        AnswerPrompt::count("agents", text, &self.function_count)
            .with_calculation(self.build_calculation())
            .with_known_wrong_answers(self.list_mistakes())
    }

    fn build_calculation(&self) -> Calculation {
        let factors = self.points.nodes.iter().map(|node| {
            let history = self.points.formatter.format_run(&node.history);
            Calculation::count(
                node.choices.len(),
                text!("the number of actions after {}", history),
            )
            .with_highlights(self.points.list_choice_highlights(node))
        });
        Calculation::product(factors).with_label("the number of agents")
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let counts_behaviours = COUNTS_BEHAVIOURS.into_known_wrong_answer(
            &self.points.behaviour_count,
            "That counts agents with the same runs as one. As functions they differ, if only on \
             histories that they never meet.",
        );
        vec![
            self.points
                .build_reactive_count_mistake()
                .require_distinct(),
            self.points.build_history_count_mistake(),
            counts_behaviours,
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let nodes = &self.points.nodes;
        let lines = nodes.iter().map(|node| {
            let history = self.points.formatter.format_run(&node.history);
            text!(
                "{}: {}",
                history,
                Text::format_count_with_noun(node.choices.len(), "action")
            )
        });
        let caption = text!("{} to act after:", self.points.describe_history_count());
        let histories = Document::from(caption).with_lines(lines);

        let calculation = self.build_calculation();
        let conclusion = text!(
            "The choices multiply: {}{}.",
            text!("{} = ", calculation.format_expression()).include_if(nodes.len() > 1),
            Text::format_number_with_noun(&self.function_count, "agent")
        );
        vec![
            SolutionStep::new(histories).with_prompt(self.points.build_history_count_prompt()),
            SolutionStep::new(conclusion).with_calculation(&calculation),
        ]
    }
}
