//! The graph of reachable situations, with its nodes ordered for backward induction.
//!
//! Nodes, actions and edges are three flat vectors, so a pass over a large world reads memory
//! sequentially.

mod builder;
mod example_runs;
mod rounds;

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::model::{Action, Number, Probability, Situation};

#[derive(Default)]
pub(super) struct SituationGraph<'w> {
    pub nodes: Vec<SituationNode>,
    pub start_edges: Vec<SituationEdge>,
    /// The distinct probabilities of the edges. `None` stands for an unknown probability.
    pub probabilities: Vec<Option<&'w Probability>>,
    /// The indexes of the nodes to evaluate in each round. A node's successors are all in earlier
    /// rounds.
    pub evaluation_rounds: Vec<Arc<[usize]>>,
    /// Whether the horizon truncates any run. If so, round k holds the nodes that are reachable
    /// with k actions remaining.
    pub is_horizon_limited: bool,
    pub actions: Vec<GraphAction<'w>>,
    /// The index in `actions` of each node's first action, followed by the length of `actions`.
    action_offsets: Vec<u32>,
    edges: Vec<SituationEdge>,
}

pub(super) struct SituationNode {
    pub situation: Situation,
    /// The previous node on a shortest path from an initial state.
    parent_index: Option<usize>,
}

/// An action at one node. If it has no edges, it ends the run and has no cost.
pub(super) struct GraphAction<'w> {
    pub action: Action,
    pub cost: Option<&'w Number>,
    edge_range: Range<u32>,
}

impl GraphAction<'_> {
    pub fn is_terminal(&self) -> bool {
        self.edge_range.is_empty()
    }
}

#[derive(Clone, Copy)]
pub(super) struct SituationEdge {
    target_index: u32,
    probability_index: u32,
}

impl SituationEdge {
    /// Returns an index into [`SituationGraph::nodes`].
    pub fn target_index(self) -> usize {
        self.target_index as usize
    }

    /// Returns an index into [`SituationGraph::probabilities`].
    pub fn probability_index(self) -> usize {
        self.probability_index as usize
    }
}

/// One evaluation of a node. A node of a horizon-limited graph may be evaluated in many rounds.
#[derive(Clone, Copy)]
pub(super) struct NodeInRound {
    pub round_index: usize,
    pub node_index: usize,
}

impl<'w> SituationGraph<'w> {
    pub fn action_and_edge_count(&self) -> usize {
        self.actions.len() + self.edges.len()
    }

    pub fn has_all_probabilities(&self) -> bool {
        self.probabilities.iter().all(Option::is_some)
    }

    fn node_action_index_range(&self, node_index: usize) -> Range<usize> {
        self.action_offsets[node_index] as usize..self.action_offsets[node_index + 1] as usize
    }

    pub fn node_actions(&self, node_index: usize) -> &[GraphAction<'w>] {
        &self.actions[self.node_action_index_range(node_index)]
    }

    /// Returns the indexes of the actions available at `node`. There are none at the horizon.
    pub fn available_action_range(&self, node: NodeInRound) -> Range<usize> {
        if self.is_horizon_limited && node.round_index == 0 {
            0..0
        } else {
            self.node_action_index_range(node.node_index)
        }
    }

    pub fn available_actions(&self, node: NodeInRound) -> &[GraphAction<'w>] {
        &self.actions[self.available_action_range(node)]
    }

    pub fn action_edges(&self, action: &GraphAction) -> &[SituationEdge] {
        &self.edges[action.edge_range.start as usize..action.edge_range.end as usize]
    }

    /// Yields the target index of every edge of every action of a node.
    pub fn iter_successors(&self, node_index: usize) -> impl Iterator<Item = usize> {
        let actions = self.node_actions(node_index);
        let edge_range = match (actions.first(), actions.last()) {
            (Some(first), Some(last)) => {
                first.edge_range.start as usize..last.edge_range.end as usize
            }
            _ => 0..0,
        };
        self.edges[edge_range]
            .iter()
            .map(|edge| edge.target_index())
    }

    /// Evaluates each node in each of its rounds, and returns the latest value of every node.
    ///
    /// `evaluate_node` receives the node and the values from earlier rounds, by node index.
    pub fn evaluate_backwards<V: Clone + Default>(
        &self,
        mut evaluate_node: impl FnMut(NodeInRound, &[V]) -> V,
    ) -> Vec<V> {
        let mut values = vec![V::default(); self.nodes.len()];
        let mut round_values = Vec::new();
        for (round_index, node_indexes) in self.evaluation_rounds.iter().enumerate() {
            for &node_index in node_indexes.iter() {
                round_values.push(evaluate_node(
                    NodeInRound {
                        round_index,
                        node_index,
                    },
                    &values,
                ));
            }
            for (&node_index, value) in node_indexes.iter().zip(round_values.drain(..)) {
                values[node_index] = value;
            }
        }
        values
    }

    /// Yields the number of edges that each round evaluates, plus one for each of its nodes.
    pub fn count_edges_per_round(&self) -> impl Iterator<Item = usize> {
        // Rounds that repeat share one allocation, so their edges are counted once.
        self.evaluation_rounds
            .chunk_by(Arc::ptr_eq)
            .flat_map(|equal_rounds| {
                let edge_count: usize = equal_rounds[0]
                    .iter()
                    .map(|&node_index| 1 + self.iter_successors(node_index).count())
                    .sum();
                std::iter::repeat_n(edge_count, equal_rounds.len())
            })
    }

    /// Returns the number of actions in a run, if that is the same for all runs.
    pub fn find_uniform_run_length(&self) -> Option<usize> {
        let lengths = self.evaluate_backwards(|node, lengths| {
            let actions = self.available_actions(node);
            if actions.is_empty() {
                return Some(0);
            }
            let mut action_lengths = actions.iter().map(|action| {
                if action.is_terminal() {
                    return Some(0);
                }
                Some(1 + find_common_successor_run_length(self.action_edges(action), lengths)?)
            });
            action_lengths.all_equal_value().ok()?
        });
        find_common_successor_run_length(&self.start_edges, &lengths)
    }
}

fn find_common_successor_run_length(
    edges: &[SituationEdge],
    lengths: &[Option<usize>],
) -> Option<usize> {
    edges
        .iter()
        .map(|edge| lengths[edge.target_index()])
        .all_equal_value()
        .ok()?
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::test_world::*;
    use crate::model::{AllActionsPolicy, World};
    use crate::solver::{LimitExceeded, SolverBudget, WorldEvaluationError};

    #[test]
    fn a_cycle_is_one_node_with_a_round_for_each_time_step() {
        let world = World {
            horizon: Some(5),
            ..build_cyclic_world()
        };
        let graph =
            SituationGraph::build(&world, &AllActionsPolicy, &mut SolverBudget::full()).unwrap();
        assert_eq!(graph.nodes.len(), 1);
        assert_eq!(graph.evaluation_rounds.len(), 6);
        assert_eq!(graph.find_uniform_run_length(), Some(5));
    }

    #[test]
    fn a_graph_with_more_situations_than_the_budget_is_rejected() {
        let world = build_gamble_world();
        let mut budget = SolverBudget {
            remaining_situations: 3,
            ..SolverBudget::full()
        };
        let error = SituationGraph::build(&world, &AllActionsPolicy, &mut budget).err();
        assert_eq!(
            error,
            Some(WorldEvaluationError::from(LimitExceeded::GraphSize))
        );
    }
}
