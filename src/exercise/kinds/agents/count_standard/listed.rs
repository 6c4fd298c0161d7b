//! Asks for the number of functions from a given list of histories to the set of all actions.

use super::decision_points::DecisionPoints;
use super::{COUNTS_REACTIVE_AGENTS, TABLE_HINT};
use crate::calculation::Operator;
use crate::exercise::prelude::*;
use crate::model::count_functions_between_sets;

pub(super) struct Problem<'s> {
    points: DecisionPoints<'s>,
    action_count: usize,
    agent_count: Number,
}

impl<'s> Problem<'s> {
    pub fn new(points: DecisionPoints<'s>) -> Self {
        let action_count = points.formatter.names.actions.len();
        let agent_count = integer(count_functions_between_sets(
            points.nodes.len(),
            action_count,
        ));
        Self {
            points,
            action_count,
            agent_count,
        }
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(TABLE_HINT)
    }

    fn build_statement(&self) -> Document {
        let formatter = self.points.formatter;
        let caption = text!(
            "A standard agent picks any one action from Ac = {} after each of these histories:",
            Text::format_set(formatter.format_names(formatter.names.all_actions()))
        );
        let histories = self
            .points
            .nodes
            .iter()
            .map(|node| formatter.format_run(&node.history));
        Document::from(Text::join([formatter.format_story(), caption], " ")).with_lines(histories)
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!(
            "How many different functions from these histories to actions are there? Count them \
             all, even those that behave alike."
        );
        AnswerPrompt::count("agents", text, &self.agent_count)
            .with_calculation(self.build_calculation())
            .with_known_wrong_answers(self.list_mistakes())
    }

    fn build_calculation(&self) -> Calculation {
        let action_count = Calculation::count(self.action_count, "the number of actions");
        let operands = vec![action_count, self.points.build_history_count()];
        // A pack's world can give a power that exceeds the limit on digits.
        Calculation::try_new(Operator::Power, operands)
            .unwrap_or_else(|| Calculation::constant(self.agent_count.clone()))
            .with_label("the number of agents")
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let state_count = self.points.first_node_per_state().count();
        let reactive_count = integer(count_functions_between_sets(state_count, self.action_count));
        let feedback = text!(
            "{}^{} gives one row to each last state, as a reactive agent would. A standard agent \
             has one for each history.",
            self.action_count,
            state_count
        );
        vec![
            COUNTS_REACTIVE_AGENTS
                .into_known_wrong_answer(reactive_count, feedback)
                .require_distinct(),
            self.points.build_history_count_mistake(),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let history_count = self.points.nodes.len();
        let rows = text!(
            "{}, so the agent's table has {}.",
            self.points.describe_history_count(),
            Text::format_count_with_noun(history_count, "row")
        );
        let calculation = self.build_calculation();
        let conclusion = text!(
            "Each row has a choice of {actions}: {power} = {agents}.",
            actions = Text::format_count_with_noun(self.action_count, "action"),
            power = calculation.format_expression(),
            agents = Text::format_number_with_noun(&self.agent_count, "agent"),
        );
        vec![
            SolutionStep::new(rows).with_prompt(self.points.build_history_count_prompt()),
            SolutionStep::new(conclusion).with_calculation(&calculation),
        ]
    }
}
