//! The full result of backward induction on a small world, for explaining and following it.

use std::cmp::Reverse;

use itertools::Itertools;

use super::budget::SolverBudget;
use super::planned_computation::ProgressCounter;
use super::reward_graph::{
    ActionInRound, ActionValueTable, RewardGraph, build_task_success_reward_graph,
    build_utility_reward_graph,
};
use super::situation_graph::{NodeInRound, SituationEdge};
use super::success_criteria::compute_success_achievability;
use crate::model::{Action, AllActionsPolicy, Number, Policy, Probability, Run, State, World};

/// The maximum number of node evaluations, before equivalent nodes are merged.
const MAX_DECISION_NODES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    ExpectedUtility,
    SuccessProbability,
    /// The value is 1 if success can be guaranteed, and otherwise 0.
    CertainSuccess,
}

/// A point in a run. Runs with the same state and the same continuations share a node.
#[derive(Clone, Debug)]
pub struct DecisionNode {
    pub state: State,
    /// `None` if the horizon truncates no run.
    pub remaining_action_count: Option<usize>,
    /// Empty if the run has terminated, or if the status of its task is final.
    pub action_values: Vec<ActionValue>,
    /// The optimal value from this node.
    pub value: Number,
    /// One of the optimal actions.
    pub chosen_action: Option<Action>,
    /// Up to [`Self::MAX_EXAMPLE_RUNS`] of the runs that lead to this node.
    pub example_runs: Vec<Run>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ActionValue {
    pub action: Action,
    pub cost: Option<Number>,
    /// Empty if the action ends the run.
    pub edges: Vec<PolicyEdge>,
    pub value: Number,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PolicyEdge {
    pub probability: Option<Probability>,
    /// The score for reaching the target, if scores are summed along a run.
    pub reward: Option<Number>,
    /// An index into [`OptimalPolicy::nodes`].
    pub target_index: usize,
}

/// As a [`Policy`], it takes each node's `chosen_action`.
#[derive(Clone, Debug)]
pub struct OptimalPolicy {
    pub objective: Objective,
    /// Each node comes after all of its successors.
    pub nodes: Vec<DecisionNode>,
    pub start_edges: Vec<PolicyEdge>,
}

impl DecisionNode {
    pub const MAX_EXAMPLE_RUNS: usize = 4;

    pub fn iter_best_actions(&self) -> impl Iterator<Item = Action> {
        self.action_values
            .iter()
            .filter(|action_value| action_value.value == self.value)
            .map(|action_value| action_value.action)
    }

    fn find_action_edges(&self, action: Action) -> Option<&[PolicyEdge]> {
        let action_value = self
            .action_values
            .iter()
            .find(|value| value.action == action)?;
        Some(&action_value.edges)
    }

    fn is_equivalent_to(&self, other: &Self) -> bool {
        self.state == other.state
            && self.remaining_action_count == other.remaining_action_count
            && self.value == other.value
            && self.action_values == other.action_values
    }
}

impl OptimalPolicy {
    /// Returns `None` if `world` is too large, or does not define the values for `objective`.
    pub fn solve(world: &World, objective: Objective) -> Option<Self> {
        let mut budget = SolverBudget::small_world();
        let reward_graph = match objective {
            Objective::ExpectedUtility => {
                build_utility_reward_graph(world, &AllActionsPolicy, &mut budget)
            }
            Objective::SuccessProbability | Objective::CertainSuccess => {
                build_task_success_reward_graph(world, &AllActionsPolicy, &mut budget)
            }
        };
        let reward_graph = reward_graph.ok()??;
        let rounds = &reward_graph.graph.evaluation_rounds;
        if rounds.iter().map(|round| round.len()).sum::<usize>() > MAX_DECISION_NODES {
            return None;
        }

        let mut action_values = ActionValueTable::default();
        if objective == Objective::CertainSuccess {
            compute_success_achievability(&reward_graph, |_| {}, Some(&mut action_values));
        } else {
            let scaled = reward_graph.scale_to_integers(&mut budget).ok()??;
            reward_graph.solve(
                &scaled,
                &ProgressCounter::default(),
                Some(&mut action_values),
            );
        }

        let mut policy = SolvedRewardGraph {
            objective,
            reward_graph,
            action_values,
        }
        .build_policy();
        policy.break_ties_between_optimal_actions();
        policy.assign_example_runs();
        Some(policy)
    }

    /// Breaks each tie in favour of the action that is most often optimal in the same state, which
    /// keeps the agent's table short.
    fn break_ties_between_optimal_actions(&mut self) {
        let optimal_counts = self
            .nodes
            .iter()
            .flat_map(|node| node.iter_best_actions().map(|action| (node.state, action)))
            .counts();
        for node in &mut self.nodes {
            node.chosen_action = node
                .iter_best_actions()
                .min_by_key(|&action| Reverse(optimal_counts[&(node.state, action)]));
        }
    }

    fn assign_example_runs(&mut self) {
        let mut runs_by_node = vec![Vec::new(); self.nodes.len()];
        for edge in &self.start_edges {
            let state = self.nodes[edge.target_index].state;
            runs_by_node[edge.target_index].push(Run::from_initial_state(state));
        }
        for node_index in (0..self.nodes.len()).rev() {
            let runs = std::mem::take(&mut runs_by_node[node_index]);
            for ActionValue { action, edges, .. } in &self.nodes[node_index].action_values {
                for edge in edges {
                    let target_state = self.nodes[edge.target_index].state;
                    let target_runs = &mut runs_by_node[edge.target_index];
                    let free_slot_count = DecisionNode::MAX_EXAMPLE_RUNS - target_runs.len();
                    let extended = runs.iter().map(|run| run.with_step(*action, target_state));
                    target_runs.extend(extended.take(free_slot_count));
                }
            }
            self.nodes[node_index].example_runs = runs;
        }
    }

    /// Yields the nodes that have an action, latest first.
    pub fn iter_non_terminal_nodes(&self) -> impl Iterator<Item = &DecisionNode> {
        self.nodes
            .iter()
            .filter(|node| !node.action_values.is_empty())
    }

    /// Returns the non-terminal nodes that the chosen actions can reach, earliest first.
    pub fn list_nodes_reached_by_policy(&self) -> Vec<&DecisionNode> {
        let mut is_reachable = vec![false; self.nodes.len()];
        for edge in &self.start_edges {
            is_reachable[edge.target_index] = true;
        }
        let mut on_policy_nodes = Vec::new();
        for (node_index, node) in self.nodes.iter().enumerate().rev() {
            if is_reachable[node_index]
                && let Some(edges) = node
                    .chosen_action
                    .and_then(|action| node.find_action_edges(action))
            {
                for edge in edges {
                    is_reachable[edge.target_index] = true;
                }
                on_policy_nodes.push(node);
            }
        }
        on_policy_nodes
    }
}

impl Policy for OptimalPolicy {
    /// An index into `nodes`, or `None` after the status of the task is final.
    type State = Option<usize>;

    fn compute_next_policy_state(
        &self,
        previous: Option<(Self::State, Action)>,
        state: State,
    ) -> Self::State {
        let edges = match previous {
            None => &self.start_edges,
            Some((node_index, action)) => self.nodes[node_index?].find_action_edges(action)?,
        };
        edges
            .iter()
            .map(|edge| edge.target_index)
            .find(|&index| self.nodes[index].state == state)
    }

    fn choose_actions(
        &self,
        node_index: Self::State,
        available_actions: Vec<Action>,
    ) -> Option<Vec<Action>> {
        let chosen_action = node_index.and_then(|index| self.nodes[index].chosen_action);
        Some(vec![chosen_action.or(available_actions.first().copied())?])
    }
}

/// A reward graph with the value of every action, from which an [`OptimalPolicy`] is built.
///
/// Each `decision_indexes` parameter maps a graph node to the index of its latest decision node.
struct SolvedRewardGraph<'w> {
    objective: Objective,
    reward_graph: RewardGraph<'w>,
    action_values: ActionValueTable,
}

impl SolvedRewardGraph<'_> {
    fn build_policy(&self) -> OptimalPolicy {
        let graph = &self.reward_graph.graph;
        let mut nodes: Vec<DecisionNode> = Vec::new();
        let decision_indexes = graph.evaluate_backwards(|graph_node, decision_indexes| {
            let node = self.build_node(graph_node, decision_indexes);
            nodes
                .iter()
                .position(|other| other.is_equivalent_to(&node))
                .unwrap_or_else(|| {
                    nodes.push(node);
                    nodes.len() - 1
                })
        });
        let start_edges = self.build_edges(&graph.start_edges, &decision_indexes);
        OptimalPolicy {
            objective: self.objective,
            nodes,
            start_edges,
        }
    }

    fn build_node(&self, node: NodeInRound, decision_indexes: &[usize]) -> DecisionNode {
        let NodeInRound {
            round_index,
            node_index,
        } = node;
        let graph = &self.reward_graph.graph;
        let action_values = graph
            .available_action_range(node)
            .map(|action_index| ActionInRound {
                round_index,
                action_index,
            })
            .map(|action| self.build_action_value(action, decision_indexes))
            .collect_vec();
        let value = match action_values
            .iter()
            .map(|action_value| &action_value.value)
            .max()
        {
            Some(max_value) => max_value.clone(),
            // A cumulative reward is counted on the edge into the node.
            None if self.reward_graph.is_cumulative => Number::default(),
            None => self.reward_graph.rewards[node_index].clone(),
        };
        DecisionNode {
            state: graph.nodes[node_index].situation.state,
            remaining_action_count: graph.is_horizon_limited.then_some(round_index),
            action_values,
            value,
            chosen_action: None,
            example_runs: Vec::new(),
        }
    }

    fn build_action_value(
        &self,
        scheduled_action: ActionInRound,
        decision_indexes: &[usize],
    ) -> ActionValue {
        let graph = &self.reward_graph.graph;
        let graph_action = &graph.actions[scheduled_action.action_index];
        ActionValue {
            action: graph_action.action,
            cost: if self.reward_graph.has_action_costs {
                graph_action.cost.cloned()
            } else {
                None
            },
            edges: self.build_edges(graph.action_edges(graph_action), decision_indexes),
            value: self.action_values[&scheduled_action].clone(),
        }
    }

    fn build_edges(&self, edges: &[SituationEdge], decision_indexes: &[usize]) -> Vec<PolicyEdge> {
        let RewardGraph {
            graph,
            rewards,
            is_cumulative,
            ..
        } = &self.reward_graph;
        edges
            .iter()
            .map(|edge| PolicyEdge {
                probability: if self.objective == Objective::CertainSuccess {
                    None
                } else {
                    graph.probabilities[edge.probability_index()].cloned()
                },
                reward: is_cumulative.then(|| rewards[edge.target_index()].clone()),
                target_index: decision_indexes[edge.target_index()],
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::test_world::*;
    use crate::model::{integer, ratio};

    fn solve_root(objective: Objective) -> DecisionNode {
        OptimalPolicy::solve(&build_gamble_world(), objective)
            .unwrap()
            .nodes
            .pop()
            .unwrap()
    }

    fn list_action_values(node: &DecisionNode) -> Vec<Number> {
        node.action_values
            .iter()
            .map(|action_value| action_value.value.clone())
            .collect()
    }

    #[test]
    fn each_action_has_its_expected_utility() {
        let root = solve_root(Objective::ExpectedUtility);
        assert_eq!(list_action_values(&root), [ratio(15, 2), integer(4)]);
        assert_eq!(root.chosen_action, Some(GAMBLE));
    }

    #[test]
    fn only_an_action_that_guarantees_success_has_value_one() {
        let root = solve_root(Objective::CertainSuccess);
        assert_eq!(list_action_values(&root), [integer(0), integer(1)]);
        assert_eq!(root.chosen_action, Some(SETTLE));
    }
}
