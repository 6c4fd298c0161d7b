//! Asks for the number of standard agents, where agents that have the same runs count as one.

use rustc_hash::FxHashMap;

use super::decision_points::DecisionPoints;
use crate::exercise::prelude::*;
use crate::solver::{DecisionTreeNode, EvaluatedAction};

const COUNTS_FUNCTIONS: MistakeKind = MistakeKind::new(
    "functions-for-behaviours",
    "counting functions where behaviours are asked for",
);

pub(super) struct Problem<'s> {
    points: DecisionPoints<'s>,
    /// The count of behaviours from each of `points.nodes`: a sum with a term for each action.
    counts_by_history: FxHashMap<Run, Calculation>,
}

impl<'s> Problem<'s> {
    pub fn new(points: DecisionPoints<'s>) -> GenerationResult<Self> {
        points.ensure_at_most_one_terminating_action()?;
        let mut problem = Self {
            points,
            counts_by_history: FxHashMap::default(),
        };
        // The longest histories come first, so the counts of a node's successors already exist.
        for node in problem.points.nodes.iter().rev() {
            let count = problem.build_node_count(node);
            problem
                .counts_by_history
                .insert(node.history.clone(), count);
        }
        Ok(problem)
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.points.describe_environment(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Once the first action is chosen, only the histories that it can lead to matter.",
            )
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!(
            "How many different behaviours are there? Count agents that have the same runs as one."
        );
        AnswerPrompt::count("behaviours", text, &self.points.behaviour_count)
            .with_calculation(self.build_calculation())
            .with_known_wrong_answers(self.list_mistakes())
    }

    fn build_calculation(&self) -> Calculation {
        let initial_states = self.points.formatter.world.initial_states.states();
        let counts =
            initial_states.map(|state| self.get_behaviour_count(&Run::from_initial_state(state)));
        counts
            .exactly_one()
            .unwrap_or_else(Calculation::product)
            .with_label("the number of behaviours")
    }

    fn build_node_count(&self, node: &DecisionTreeNode) -> Calculation {
        let terms = node
            .choices
            .iter()
            .map(|choice| self.build_action_count(&node.history, choice));
        let history = self.points.formatter.format_run(&node.history);
        Calculation::sum(terms)
            .with_label(text!("the number of behaviours from {} onwards", history))
    }

    fn build_action_count(&self, history: &Run, choice: &EvaluatedAction) -> Calculation {
        let formatter = self.points.formatter;
        let action = formatter.format_name(choice.action);
        let label = text!(
            "the number of behaviours that do {} after {}",
            &action,
            formatter.format_run(history)
        );
        let count = match formatter.world.tau(history, choice.action) {
            Some((_, successors)) if choice.value > integer(1) => {
                let runs = successors
                    .states()
                    .map(|state| history.with_step(choice.action, state));
                Calculation::product(runs.map(|run| self.get_behaviour_count(&run)))
                    .with_label(label)
            }
            _ => Calculation::count(1, label),
        };
        count
            .with_item("action", action)
            .with_highlights(formatter.action_highlights(None, history, choice.action))
    }

    /// A `history` that has no action has one behaviour.
    fn get_behaviour_count(&self, history: &Run) -> Calculation {
        let count = self.counts_by_history.get(history).cloned();
        count.unwrap_or_else(|| Calculation::constant(integer(1)))
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let counts_functions = COUNTS_FUNCTIONS.into_known_wrong_answer(
            self.points.count_history_to_action_functions(),
            "That counts functions. What an agent would do after a history that it never meets \
             changes none of its runs.",
        );
        vec![
            counts_functions.require_distinct(),
            self.points.build_reactive_count_mistake(),
            self.points.build_history_count_mistake(),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let method = SolutionStep::new(
            "Work backwards. Add over the agent's actions, as it takes one. Multiply over an \
             action's results, as it needs a plan for each.",
        );
        let total = Text::format_number_with_noun(&self.points.behaviour_count, "behaviour");
        let mut steps = vec![method];
        steps.extend(
            self.points
                .nodes
                .iter()
                .rev()
                .map(|node| self.build_node_behaviour_count_step(node)),
        );
        let conclusion = SolutionStep::new(text!("That makes {}.", total));
        steps.push(conclusion.with_calculation(&self.build_calculation()));
        steps
    }

    fn build_node_behaviour_count_step(&self, node: &DecisionTreeNode) -> SolutionStep {
        let formatter = self.points.formatter;
        let history = formatter.format_run(&node.history);
        let count = self.get_behaviour_count(&node.history);
        let choices = std::iter::zip(&node.choices, count.operands()).map(|(choice, term)| {
            let action = formatter.format_name(choice.action);
            text!("{} gives {}", action, term.format_equation())
        });
        let explanation = text!(
            "From {}: {}. In all, {}.",
            &history,
            Text::join(choices, "; "),
            &node.value
        );
        let step = SolutionStep::new(explanation)
            .with_highlights(self.points.list_choice_highlights(node))
            .with_calculation(&count);
        // A prompt for the count at an initial state would repeat the question.
        if node.history.transitions.is_empty() {
            return step;
        }
        let text = text!(
            "In how many ways can an agent behave from {} onwards?",
            history
        );
        step.with_prompt(AnswerPrompt::count("ways", text, &node.value).with_calculation(count))
    }
}
