//! A depth-limited search of a world, which the value and first action questions both describe.

mod calculations;

use std::collections::BTreeMap;

use self::calculations::{DecisionCalculations, get_estimate_highlight_id};
use crate::exercise::prelude::*;
use crate::model::{State, TerminationReason};
use crate::solver::{
    DecisionTreeNode, EvaluatedAction, LookaheadTree, SuccessorProbabilitiesAndValues,
};

pub(super) struct ExpectimaxSearch<'s> {
    pub formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    depth: usize,
    /// Every run, with no depth limit.
    all_runs: Vec<FinishedRun>,
    tree: LookaheadTree<'s>,
    estimates: BTreeMap<State, Number>,
    /// The decisions within `depth`. The list is not empty, and ends with the root.
    limited_decisions: Vec<DecisionTreeNode>,
    /// The same, with no depth limit.
    pub unlimited_decisions: Vec<DecisionTreeNode>,
}

impl<'s> ExpectimaxSearch<'s> {
    pub fn generate(
        scenario: &'s Scenario,
        depth: usize,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let formatter = ScenarioFormatter::new(scenario);
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        ensure_requirement(
            supports_expectimax(formatter, &all_runs),
            "one start, probabilities, no empty results, and runs that are scored by their last \
             state alone",
        )?;
        let tree = LookaheadTree::new(formatter.world, depth).ok_or(GenerationError::Retry)?;
        let estimates: BTreeMap<State, Number> = tree
            .leaves
            .iter()
            .filter(|leaf| tree.is_truncated(leaf))
            .map(|leaf| {
                (
                    leaf.run.last_state(),
                    integer(context.rng.random_integer_between(1, 9)),
                )
            })
            .collect();
        ensure_requirement(!estimates.is_empty(), "runs that are longer than the depth")?;
        let limited_decisions = tree
            .compute_decision_tree_nodes(&estimates)
            .ok_or(GenerationError::Retry)?;
        let unlimited_decisions = formatter.evaluate_tree_for_expected_utility(&all_runs);
        if limited_decisions.is_empty() || unlimited_decisions.is_empty() {
            return Err(GenerationError::Retry);
        }
        let search = Self {
            formatter,
            presentation: context.config.presentation,
            depth,
            all_runs,
            tree,
            estimates,
            limited_decisions,
            unlimited_decisions,
        };
        let action_count = search.depth_limited_root().choices.len();
        ensure_requirement(action_count > 1, "a choice of actions at the start")?;
        Ok(search)
    }

    /// Builds a question with the statement, the hints and the steps of the depth-limited search.
    /// `calculations` is the result of [`Self::build_limited_calculations`].
    pub fn build_question(
        &self,
        parts: Vec<Part>,
        calculations: &[DecisionCalculations],
    ) -> Question {
        Question::from_parts(self.build_statement(), parts)
            .with_step(self.build_tree_diagram_step())
            .with_steps(self.build_action_value_steps(&self.limited_decisions, calculations))
            .with_hint(
                "Draw the tree only as deep as the agent looks, and put a number on each \
                leaf.",
            )
            .with_hint(
                "Work backwards: average over an action's results, and take the best of a \
                state's actions.",
            )
    }

    fn build_statement(&self) -> Document {
        let estimates = self.estimates.iter().map(|(&state, estimate)| {
            text!("{} for {}", estimate, self.formatter.format_name(state))
                .with_highlight_id(get_estimate_highlight_id(state))
        });
        let agent_description = text!(
            "An agent uses expectimax to look {} ahead. Where a run would go on beyond that, it \
             uses an estimate: {}.",
            Text::format_count_with_noun(self.depth, "action"),
            Text::join_with_conjunction(estimates, "and")
        );
        self.formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Shown)
            .append(self.formatter.describe_utility_function())
            .with_paragraph(agent_description)
    }

    fn build_tree_diagram_step(&self) -> SolutionStep {
        let figure = self.formatter.build_run_tree(
            &self.tree.leaves,
            ProbabilityVisibility::Shown,
            |leaf| self.describe_leaf_value(leaf),
        );
        SolutionStep::new(Document::from("This is all that it sees.").with_figure(figure))
    }

    /// Builds a step for the value of each action at each of `decisions`.
    pub fn build_action_value_steps(
        &self,
        decisions: &[DecisionTreeNode],
        calculations: &[DecisionCalculations],
    ) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for (decision, working) in std::iter::zip(decisions, calculations) {
            for (choice, calculation) in std::iter::zip(&decision.choices, &working.action_values) {
                steps.push(self.build_single_action_value_step(
                    &decision.history,
                    choice,
                    calculation,
                ));
            }
        }
        steps
    }

    fn build_single_action_value_step(
        &self,
        history: &Run,
        choice: &EvaluatedAction,
        calculation: &Calculation,
    ) -> SolutionStep {
        let run = self.formatter.format_run(history);
        let action = self.formatter.format_name(choice.action);
        let equation = calculation.format_equation();
        let text = text!("After {}, what is {} worth?", &run, &action);
        SolutionStep::new(text!("After {}, {} is worth {}.", run, action, equation))
            .with_highlights(
                self.formatter
                    .action_highlights(None, history, choice.action),
            )
            .with_prompt(
                AnswerPrompt::number("value", text, &choice.value)
                    .with_calculation(calculation.clone()),
            )
    }

    pub fn depth_limited_root(&self) -> &DecisionTreeNode {
        get_root(&self.limited_decisions)
    }

    pub fn full_depth_root(&self) -> &DecisionTreeNode {
        get_root(&self.unlimited_decisions)
    }

    /// Returns the root's value if `combine_successors` replaces the expectation at each action.
    pub fn compute_root_value_with_aggregator(
        &self,
        combine_successors: fn(&SuccessorProbabilitiesAndValues) -> Number,
    ) -> Number {
        let decisions = DecisionTreeNode::build_nodes_by_backward_induction(
            &self.tree.leaves,
            |leaf| self.evaluate_leaf(leaf),
            combine_successors,
            DecisionTreeNode::compute_max_value,
        );
        get_root(&decisions).value.clone()
    }

    fn describe_leaf_value(&self, leaf: &FinishedRun) -> Text {
        let source = if self.tree.is_truncated(leaf) {
            "estimate"
        } else {
            "utility"
        };
        text!("{} {}", source, self.evaluate_leaf(leaf))
    }

    fn evaluate_leaf(&self, leaf: &FinishedRun) -> Number {
        self.tree
            .evaluate_leaf(leaf, &self.estimates)
            .expect("`compute_decisions` has checked that every leaf has a value")
    }
}

fn supports_expectimax(formatter: ScenarioFormatter, all_runs: &[FinishedRun]) -> bool {
    formatter.is_utility_last_state_score()
        && formatter.world.initial_states.len() == 1
        && all_runs.iter().all(|run| {
            run.has_transition_probabilities()
                && run.utility(formatter.world).is_some()
                && !matches!(run.termination_reason, TerminationReason::NoSuccessors(_))
        })
}

fn get_root(decisions: &[DecisionTreeNode]) -> &DecisionTreeNode {
    decisions
        .last()
        .expect("`Search::generate` rejects a tree that has no nodes")
}
