//! Backward induction as it is done by hand, on the tree of all runs.
//!
//! It supplies the solution steps for small worlds. It shares no code with the induction on the
//! situation graph, so the tests use it as an oracle.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::model::{Action, FinishedRun, Number, Probability, Run, State};

/// For each state that may follow an action: its probability, if that is known, and its value.
pub type SuccessorProbabilitiesAndValues = [(Option<Probability>, Number)];

/// A history and its value.
#[derive(Clone, Debug)]
pub struct DecisionTreeNode {
    pub history: Run,
    /// Empty if the run has terminated.
    pub choices: Vec<EvaluatedAction>,
    pub value: Number,
}

#[derive(Clone, Debug)]
pub struct EvaluatedAction {
    pub action: Action,
    pub successor_values: Box<SuccessorProbabilitiesAndValues>,
    pub value: Number,
}

impl DecisionTreeNode {
    /// Evaluates every prefix of `all_runs`, the runs of [`crate::model::AllActionsPolicy`]. The longest
    /// prefixes come first, so the initial states come last.
    pub fn build_nodes_by_backward_induction(
        all_runs: &[FinishedRun],
        evaluate_run: impl Fn(&FinishedRun) -> Number,
        combine_successors: impl Fn(&SuccessorProbabilitiesAndValues) -> Number,
        combine_choices: impl Fn(&[EvaluatedAction]) -> Number,
    ) -> Vec<Self> {
        let histories = all_runs
            .iter()
            .flat_map(|finished| {
                finished
                    .run
                    .prefixes()
                    .map(move |history| (history, finished))
            })
            .unique_by(|(history, _)| history.clone())
            .sorted_by_key(|(history, _)| Reverse(history.transitions.len()));

        let mut nodes: Vec<Self> = Vec::new();
        for (history, first_run) in histories {
            let branches = list_history_continuations(all_runs, &history);
            let mut choices = Vec::new();
            for action_branches in branches.chunk_by(|left, right| left.action == right.action) {
                let successor_values: Box<SuccessorProbabilitiesAndValues> = action_branches
                    .iter()
                    .map(|branch| {
                        branch.compute_probability_and_value(&history, &nodes, &evaluate_run)
                    })
                    .collect();
                choices.push(EvaluatedAction {
                    action: action_branches[0].action,
                    value: combine_successors(&successor_values),
                    successor_values,
                });
            }
            let value = if choices.is_empty() {
                evaluate_run(first_run)
            } else {
                combine_choices(&choices)
            };
            nodes.push(Self {
                history,
                choices,
                value,
            });
        }
        nodes
    }

    /// Returns the first action whose value equals this node's.
    pub fn find_best_action(&self) -> Option<Action> {
        self.choices
            .iter()
            .find(|choice| choice.value == self.value)
            .map(|choice| choice.action)
    }

    /// Returns Σ probability × value. Every probability in `successors` must be known.
    pub fn compute_expected_value(successors: &SuccessorProbabilitiesAndValues) -> Number {
        successors
            .iter()
            .filter_map(|(probability, value)| Some(probability.as_ref()?.value() * value))
            .sum()
    }

    pub fn compute_worst_case_value(successors: &SuccessorProbabilitiesAndValues) -> Number {
        successors
            .iter()
            .map(|(_, value)| value)
            .min()
            .cloned()
            .unwrap_or_default()
    }

    pub fn compute_max_value(choices: &[EvaluatedAction]) -> Number {
        choices
            .iter()
            .map(|choice| &choice.value)
            .max()
            .cloned()
            .unwrap_or_default()
    }
}

/// One way in which a history continues.
struct HistoryContinuation<'r> {
    action: Action,
    /// `None` if `action` ends the run.
    next_state: Option<State>,
    /// A run that takes this branch.
    example_run: &'r FinishedRun,
}

impl HistoryContinuation<'_> {
    /// Returns the probability and the value of this branch from `history`.
    fn compute_probability_and_value(
        &self,
        history: &Run,
        evaluated_nodes: &[DecisionTreeNode],
        evaluate_run: impl Fn(&FinishedRun) -> Number,
    ) -> (Option<Probability>, Number) {
        let child = self.next_state.and_then(|state| {
            let child_history = history.with_step(self.action, state);
            evaluated_nodes
                .iter()
                .find(|node| node.history == child_history)
        });
        match child {
            Some(child) => {
                let visit = &self.example_run.visits[child.history.transitions.len()];
                (visit.probability.clone(), child.value.clone())
            }
            None => (Some(Probability::certain()), evaluate_run(self.example_run)),
        }
    }
}

/// Returns the distinct branches from `history`, sorted by action.
fn list_history_continuations<'r>(
    all_runs: &'r [FinishedRun],
    history: &Run,
) -> Vec<HistoryContinuation<'r>> {
    let depth = history.transitions.len();
    all_runs
        .iter()
        .filter(|finished| finished.run.starts_with(history))
        .filter_map(|finished| {
            Some(HistoryContinuation {
                action: finished.action_at(depth)?,
                next_state: finished.run.transitions.get(depth).map(|&(_, state)| state),
                example_run: finished,
            })
        })
        .unique_by(|branch| (branch.action, branch.next_state))
        .sorted_by_key(|branch| branch.action)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::test_world::*;
    use crate::model::{AllActionsPolicy, integer, ratio};
    use crate::solver::enumerate_runs;

    fn evaluate_root(
        combine_successors: fn(&SuccessorProbabilitiesAndValues) -> Number,
    ) -> DecisionTreeNode {
        let world = build_gamble_world();
        let mut nodes = DecisionTreeNode::build_nodes_by_backward_induction(
            &enumerate_runs(&world, &AllActionsPolicy).unwrap(),
            |run| run.utility(&world).unwrap(),
            combine_successors,
            DecisionTreeNode::compute_max_value,
        );
        nodes.pop().unwrap()
    }

    #[test]
    fn the_expected_value_favours_the_risky_action() {
        let root = evaluate_root(DecisionTreeNode::compute_expected_value);
        assert_eq!(root.value, ratio(15, 2));
        assert_eq!(root.find_best_action(), Some(GAMBLE));
    }

    #[test]
    fn the_worst_case_value_favours_the_safe_action() {
        let root = evaluate_root(DecisionTreeNode::compute_worst_case_value);
        assert_eq!(root.value, integer(4));
        assert_eq!(root.find_best_action(), Some(SETTLE));
    }
}
