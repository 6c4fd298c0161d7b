//! Depth-limited expectimax, and the cost of that search.

use std::collections::BTreeMap;

use super::decision_tree::DecisionTreeNode;
use super::enumerate_runs::enumerate_runs;
use crate::model::{AllActionsPolicy, FinishedRun, Number, State, TerminationReason, World};

/// The runs of a world up to a limited number of actions.
pub struct LookaheadTree<'w> {
    world: &'w World,
    /// Every run, truncated at the depth limit.
    pub leaves: Vec<FinishedRun>,
}

impl<'w> LookaheadTree<'w> {
    /// Returns `None` if there are too many runs to enumerate.
    pub fn new(world: &'w World, depth: usize) -> Option<Self> {
        let horizon = world.horizon.map_or(depth, |horizon| horizon.min(depth));
        let truncated_world = World {
            horizon: Some(horizon),
            ..world.clone()
        };
        let leaves = enumerate_runs(&truncated_world, &AllActionsPolicy).ok()?;
        Some(Self { world, leaves })
    }

    /// Returns whether the run of `leaf` continues beyond the depth limit.
    pub fn is_truncated(&self, leaf: &FinishedRun) -> bool {
        leaf.termination_reason == TerminationReason::HorizonReached
            && !self.world.available_actions(&leaf.run).is_empty()
    }

    /// Returns the estimate for the last state of a truncated `leaf`, and otherwise its utility.
    pub fn evaluate_leaf(
        &self,
        leaf: &FinishedRun,
        estimates: &BTreeMap<State, Number>,
    ) -> Option<Number> {
        if self.is_truncated(leaf) {
            estimates.get(&leaf.run.last_state()).cloned()
        } else {
            leaf.utility(self.world)
        }
    }

    /// Evaluates each history, with the initial states last. Returns `None` if a leaf has no value.
    pub fn compute_decision_tree_nodes(
        &self,
        estimates: &BTreeMap<State, Number>,
    ) -> Option<Vec<DecisionTreeNode>> {
        if self
            .leaves
            .iter()
            .any(|leaf| self.evaluate_leaf(leaf, estimates).is_none())
        {
            return None;
        }
        Some(DecisionTreeNode::build_nodes_by_backward_induction(
            &self.leaves,
            |leaf| self.evaluate_leaf(leaf, estimates).unwrap_or_default(),
            DecisionTreeNode::compute_expected_value,
            DecisionTreeNode::compute_max_value,
        ))
    }
}

/// Returns the number of nodes at each level of a uniform tree, from level 1 to level `depth`.
pub fn count_nodes_per_level(branching_factor: usize, depth: usize) -> Vec<usize> {
    (1..=depth as u32)
        .map(|level| branching_factor.pow(level))
        .collect()
}

/// Returns how many levels an anytime search finishes by `deadline`, if it runs them in sequence.
pub fn count_levels_finished_by_deadline(level_durations: &[i64], deadline: i64) -> usize {
    (1..=level_durations.len())
        .take_while(|&level_count| level_durations[..level_count].iter().sum::<i64>() <= deadline)
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_levels_of_three_branches_have_thirty_nine_nodes() {
        assert_eq!(count_nodes_per_level(3, 3).iter().sum::<usize>(), 39);
    }

    #[test]
    fn a_level_that_ends_at_the_deadline_is_finished() {
        let level_counts = [6, 7, 14, 15]
            .map(|deadline| count_levels_finished_by_deadline(&[1, 2, 4, 8], deadline));
        assert_eq!(level_counts, [2, 3, 3, 4]);
    }
}
