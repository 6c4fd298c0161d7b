//! Finds the optimal agent that has unlimited memory but observes only percepts (§2.5).
//!
//! Histories with the same percepts and actions must get the same action, so the backward induction
//! runs on an [`ObservationTree`].

use std::collections::VecDeque;

use itertools::Itertools;

use super::agent_values::AgentUtilityAndSuccess;
use super::backward_induction::{OptimalExpectedValue, SuccessMeasures};
use super::enumerate_runs::{EnumerationLimits, enumerate_runs_with_limits};
use super::observation_tree::{
    ActionBranch, ObservationNode, ObservationTree, ROOT_INDEX, RunSetValueTotals, START_ACTION,
};
use crate::model::{Action, AllActionsPolicy, RunElement, World, are_runs_cheap_to_evaluate};

/// The limits on the runs of all agents together.
const ENUMERATION_LIMITS: EnumerationLimits = EnumerationLimits {
    max_runs: 20_000,
    max_state_visits: 400_000,
    max_run_length: usize::MAX,
};
/// Each row holds a whole history, so a table's size is quadratic in the length of a run.
const MAX_TABLE_ROWS: usize = 1000;

pub struct OptimalPerceptHistoryAgent {
    pub values: AgentUtilityAndSuccess,
    /// One optimal agent: an action for each sequence of percepts and actions that it can observe.
    /// It is empty if it would have more than `MAX_TABLE_ROWS` rows.
    pub action_table: Vec<(Vec<RunElement>, Action)>,
}

#[derive(Clone, Default)]
struct NodeEvaluation {
    /// The maximum of each total, or `None` if no agent can take only available actions from here.
    best_totals: Option<RunSetValueTotals>,
    /// The totals of each action that a valid agent can take here, sorted by action.
    action_totals: Vec<(Action, RunSetValueTotals)>,
}

/// Returns `None` if the runs of `world` are too many to enumerate, or too costly to evaluate.
pub fn find_optimal_percept_history_agent(world: &World) -> Option<OptimalPerceptHistoryAgent> {
    let all_runs = enumerate_runs_with_limits(world, &AllActionsPolicy, ENUMERATION_LIMITS).ok()?;
    if !are_runs_cheap_to_evaluate(&all_runs) {
        return None;
    }
    let tree = ObservationTree::build(world, &all_runs);
    let mut evaluations = vec![NodeEvaluation::default(); tree.nodes.len()];
    for (node_index, node) in tree.nodes.iter().enumerate().rev() {
        evaluations[node_index] = evaluate_node(node, &evaluations);
    }
    let Some(best_totals) = evaluations[ROOT_INDEX].best_totals.clone() else {
        let values = AgentUtilityAndSuccess::for_no_valid_agent(world);
        return Some(OptimalPerceptHistoryAgent {
            values,
            action_table: Vec::new(),
        });
    };

    let utility = OptimalExpectedValue {
        value: best_totals.expected_utility,
        // With a single initial state, the root has a single child.
        first_actions: (world.initial_states.len() == 1)
            .then(|| list_max_utility_actions(&evaluations[ROOT_INDEX + 1])),
    };
    let success = SuccessMeasures {
        always_succeeds: best_totals.always_succeeds,
        can_succeed: best_totals.can_succeed,
        probability: tree
            .has_probabilities
            .then_some(best_totals.success_probability),
    };
    Some(OptimalPerceptHistoryAgent {
        values: AgentUtilityAndSuccess {
            utility: (tree.has_probabilities && world.has_utility()).then_some(utility),
            success: world.task.is_defined().then_some(success),
        },
        action_table: build_action_table(&tree, &evaluations),
    })
}

fn evaluate_node(node: &ObservationNode, evaluations: &[NodeEvaluation]) -> NodeEvaluation {
    let action_totals = node
        .branches
        .iter()
        .filter(|(_, branch)| branch.supporting_history_count == node.active_history_count)
        .filter_map(|(&action, branch)| Some((action, evaluate_branch(branch, evaluations)?)))
        .sorted_by_key(|&(action, _)| action)
        .collect_vec();
    let best_action_totals = if node.active_history_count == 0 {
        Some(RunSetValueTotals::default())
    } else {
        action_totals
            .iter()
            .map(|(_, totals)| totals.clone())
            .reduce(RunSetValueTotals::compute_fieldwise_max)
    };
    let best_totals = best_action_totals.map(|totals| totals.add_totals(&node.finished_totals));
    NodeEvaluation {
        best_totals,
        action_totals,
    }
}

fn evaluate_branch(
    branch: &ActionBranch,
    evaluations: &[NodeEvaluation],
) -> Option<RunSetValueTotals> {
    let mut totals = branch.terminated_totals.clone();
    for &child_index in branch.children.values() {
        totals = totals.add_totals(evaluations[child_index].best_totals.as_ref()?);
    }
    Some(totals)
}

fn list_max_utility_actions(evaluation: &NodeEvaluation) -> Vec<Action> {
    let best_entries = evaluation
        .action_totals
        .iter()
        .max_set_by_key(|(_, totals)| &totals.expected_utility);
    best_entries
        .into_iter()
        .map(|&(action, _)| action)
        .collect()
}

/// Follows the first optimal action of each node, in breadth-first order.
fn build_action_table(
    tree: &ObservationTree,
    evaluations: &[NodeEvaluation],
) -> Vec<(Vec<RunElement>, Action)> {
    let initial_nodes = &tree.nodes[ROOT_INDEX].branches[&START_ACTION].children;
    let mut queue: VecDeque<_> = initial_nodes
        .iter()
        .map(|(&percept, &node_index)| (vec![RunElement::from(percept)], node_index))
        .collect();
    let mut table = Vec::new();
    while let Some((observations, node_index)) = queue.pop_front() {
        // `max_by_key` returns the last of equal elements.
        let reversed_entries = evaluations[node_index].action_totals.iter().rev();
        let Some(&(action, _)) = reversed_entries.max_by_key(|(_, totals)| totals) else {
            continue;
        };
        for (&percept, &child_index) in &tree.nodes[node_index].branches[&action].children {
            let extended = [&observations[..], &[action.into(), percept.into()]].concat();
            queue.push_back((extended, child_index));
        }
        table.push((observations, action));
        if table.len() > MAX_TABLE_ROWS {
            return Vec::new();
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::test_world::*;
    use crate::model::{Percept, integer, ratio};

    #[test]
    fn each_value_is_maximised_independently_and_the_table_maximises_utility() {
        let agent = find_optimal_percept_history_agent(&build_gamble_world()).unwrap();
        assert_eq!(agent.values.utility.unwrap().value, ratio(15, 2));
        assert_eq!(agent.values.success.unwrap().probability, Some(integer(1)));
        assert_eq!(agent.action_table, [(vec![Percept(0).into()], GAMBLE)]);
    }
}
