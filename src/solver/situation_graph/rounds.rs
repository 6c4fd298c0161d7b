//! Groups the nodes of a situation graph into rounds of evaluation.

use std::sync::Arc;

use itertools::Itertools;

use super::SituationGraph;
use crate::solver::error::{LimitExceeded, WorldEvaluationError};

/// The maximum number of pairs of a node and a time step before the rounds start to repeat.
const MAX_TIMED_SITUATIONS: usize = 30_000_000;

/// The result of a topological sort from the terminal nodes.
struct NodesGroupedByHeight {
    /// Round k holds the nodes whose longest path to a terminal node has k edges.
    rounds: Vec<Arc<[usize]>>,
    /// For each node, the number of its edges whose targets are in no round. It is positive
    /// exactly when the node can reach a cycle.
    unresolved_edge_counts: Vec<usize>,
}

impl SituationGraph<'_> {
    /// Sets `evaluation_rounds` and `is_horizon_limited`.
    pub(super) fn schedule_backward_induction_rounds(
        &mut self,
        horizon: Option<usize>,
    ) -> Result<(), WorldEvaluationError> {
        let NodesGroupedByHeight {
            rounds,
            unresolved_edge_counts,
        } = self.group_nodes_by_height();
        let can_reach_cycle = |node_index: usize| unresolved_edge_counts[node_index] > 0;
        let cyclic_node_index = (0..self.nodes.len()).find(|&index| can_reach_cycle(index));
        match (horizon, cyclic_node_index) {
            (None, Some(node_index)) => {
                let run = self.find_cyclic_run(node_index, can_reach_cycle);
                return Err(WorldEvaluationError::NonTerminating(run));
            }
            (Some(horizon), _) if cyclic_node_index.is_some() || rounds.len() > horizon + 1 => {
                self.evaluation_rounds = self.group_nodes_by_time(horizon)?;
                self.is_horizon_limited = true;
            }
            _ => self.evaluation_rounds = rounds,
        }
        Ok(())
    }

    fn group_nodes_by_height(&self) -> NodesGroupedByHeight {
        let mut unresolved_edge_counts: Vec<_> = (0..self.nodes.len())
            .map(|node_index| self.iter_successors(node_index).count())
            .collect();
        let mut round = unresolved_edge_counts
            .iter()
            .positions(|&count| count == 0)
            .collect_vec();
        // A graph with no terminal node has no rounds, and needs no lists of predecessors.
        let predecessors = if round.is_empty() {
            Vec::new()
        } else {
            self.list_predecessors()
        };

        let mut rounds = Vec::new();
        while !round.is_empty() {
            let mut next_round = Vec::new();
            for &predecessor in round
                .iter()
                .flat_map(|&node_index| &predecessors[node_index])
            {
                unresolved_edge_counts[predecessor] -= 1;
                if unresolved_edge_counts[predecessor] == 0 {
                    next_round.push(predecessor);
                }
            }
            rounds.push(round.into());
            round = next_round;
        }
        NodesGroupedByHeight {
            rounds,
            unresolved_edge_counts,
        }
    }

    /// Returns, for each node, the source of each edge into it.
    fn list_predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.nodes.len()];
        for node_index in 0..self.nodes.len() {
            for successor_index in self.iter_successors(node_index) {
                predecessors[successor_index].push(node_index);
            }
        }
        predecessors
    }

    /// Returns the nodes that are reachable at each time step, from `horizon` down to 0.
    fn group_nodes_by_time(&self, horizon: usize) -> Result<Vec<Arc<[usize]>>, LimitExceeded> {
        let initial_nodes = self
            .start_edges
            .iter()
            .map(|edge| edge.target_index())
            .collect();
        let mut rounds: Vec<Arc<[usize]>> = vec![initial_nodes];
        let mut last_visit_times = vec![0; self.nodes.len()];
        let mut timed_situation_count = 0;
        for time in 1..=horizon {
            let previous_round = &rounds[time - 1];
            let round: Arc<[_]> = previous_round
                .iter()
                .flat_map(|&node_index| self.iter_successors(node_index))
                .filter(|&node_index| {
                    let last_visit_time =
                        std::mem::replace(&mut last_visit_times[node_index], time);
                    last_visit_time != time
                })
                .sorted_unstable()
                .collect();
            if round == *previous_round {
                // This is a fixed point, so all of the remaining rounds are equal.
                rounds.resize(horizon + 1, round);
                break;
            }
            timed_situation_count += round.len();
            if timed_situation_count > MAX_TIMED_SITUATIONS {
                return Err(LimitExceeded::ArithmeticWork {
                    max_feasible_horizon: None,
                });
            }
            rounds.push(round);
        }
        rounds.reverse();
        Ok(rounds)
    }
}
