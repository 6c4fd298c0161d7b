//! Finds runs through a situation graph, as examples for error messages.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::SituationGraph;
use crate::model::{Action, Run};

impl SituationGraph<'_> {
    pub fn find_shortest_run_to_node(&self, node_index: usize) -> Run {
        self.build_run_from_path(&self.find_shortest_path(node_index))
    }

    /// Returns a run that passes through `node_index` and ends when it first repeats a node.
    pub(super) fn find_cyclic_run(
        &self,
        node_index: usize,
        can_reach_cycle: impl Fn(usize) -> bool,
    ) -> Run {
        let mut path = self.find_shortest_path(node_index);
        let mut visited: FxHashSet<_> = path.iter().copied().collect();
        let mut current = node_index;
        while let Some(next) = self
            .iter_successors(current)
            .find(|&next| can_reach_cycle(next))
        {
            path.push(next);
            if !visited.insert(next) {
                break;
            }
            current = next;
        }
        self.build_run_from_path(&path)
    }

    /// Returns a run that is at `node_index` when it reaches the horizon.
    pub fn find_run_to_horizon(&self, node_index: usize) -> Run {
        let mut path = vec![node_index];
        for round in &self.evaluation_rounds[1..] {
            let successor = path[path.len() - 1];
            let predecessor = round
                .iter()
                .find(|&&index| self.iter_successors(index).contains(&successor));
            path.extend(predecessor);
        }
        path.reverse();
        self.build_run_from_path(&path)
    }

    fn find_shortest_path(&self, node_index: usize) -> Vec<usize> {
        let mut path: Vec<_> =
            std::iter::successors(Some(node_index), |&index| self.nodes[index].parent_index)
                .collect();
        path.reverse();
        path
    }

    fn build_run_from_path(&self, path: &[usize]) -> Run {
        let get_state = |node_index: usize| self.nodes[node_index].situation.state;
        let transitions = path
            .iter()
            .tuple_windows()
            .filter_map(|(&source, &target)| {
                Some((
                    self.find_connecting_action(source, target)?,
                    get_state(target),
                ))
            });
        Run {
            initial_state: get_state(path[0]),
            transitions: transitions.collect(),
        }
    }

    fn find_connecting_action(&self, source_index: usize, target_index: usize) -> Option<Action> {
        let graph_action = self.node_actions(source_index).iter().find(|action| {
            self.action_edges(action)
                .iter()
                .any(|edge| edge.target_index() == target_index)
        })?;
        Some(graph_action.action)
    }
}
