//! Evaluates the decision tree of a world. The `all_runs` parameters are the runs of `AllActionsPolicy`.

use itertools::Itertools;
use num_traits::One;

use super::ScenarioFormatter;
use crate::model::{FinishedRun, Number, Run, integer};
use crate::solver::{DecisionTreeNode, SuccessorProbabilitiesAndValues};

impl ScenarioFormatter<'_> {
    /// Values each history at 1 if an agent can guarantee success from it, and otherwise at 0.
    pub fn evaluate_tree_for_guaranteed_success(
        self,
        all_runs: &[FinishedRun],
    ) -> Vec<DecisionTreeNode> {
        DecisionTreeNode::build_nodes_by_backward_induction(
            all_runs,
            |run| integer(u8::from(run.is_successful(self.world))),
            DecisionTreeNode::compute_worst_case_value,
            DecisionTreeNode::compute_max_value,
        )
    }

    /// Values each history at the highest expected utility that an agent can obtain from it.
    ///
    /// # Panics
    ///
    /// If one of `all_runs` has no utility.
    pub fn evaluate_tree_for_expected_utility(
        self,
        all_runs: &[FinishedRun],
    ) -> Vec<DecisionTreeNode> {
        DecisionTreeNode::build_nodes_by_backward_induction(
            all_runs,
            |run| {
                run.utility(self.world)
                    .expect("the caller requires a world in which every run has a utility")
            },
            DecisionTreeNode::compute_expected_value,
            DecisionTreeNode::compute_max_value,
        )
    }

    /// Returns whether some agent always succeeds, given [`Self::evaluate_tree_for_guaranteed_success`].
    pub fn can_guarantee_success(self, safety_decisions: &[DecisionTreeNode]) -> bool {
        self.aggregate_initial_state_values(
            safety_decisions,
            DecisionTreeNode::compute_worst_case_value,
        )
        .is_one()
    }

    /// Returns the value before the initial state is known, by applying `aggregate` to the values
    /// of the initial states.
    pub fn aggregate_initial_state_values(
        self,
        decisions: &[DecisionTreeNode],
        aggregate: fn(&SuccessorProbabilitiesAndValues) -> Number,
    ) -> Number {
        let initial_states = self.world.initial_states.iter();
        let values = initial_states.filter_map(|(state, probability)| {
            let history = Run::from_initial_state(state);
            let node = decisions.iter().find(|node| node.history == history)?;
            Some((probability.cloned(), node.value.clone()))
        });
        aggregate(&values.collect_vec())
    }
}
