//! Decides pessimistic and optimistic success (§2.6) by backward induction on a task graph.

use num_traits::Signed;

use super::reward_graph::{ActionInRound, ActionValueTable, RewardGraph};
use super::situation_graph::SituationEdge;
use crate::model::integer;

/// Whether some agent meets each definition of success, from one node or from the start.
#[derive(Clone, Copy, Default)]
pub(super) struct SuccessAchievability {
    pub always_succeeds: bool,
    pub can_succeed: bool,
}

impl SuccessAchievability {
    fn from_finished_run(is_successful: bool) -> Self {
        Self {
            always_succeeds: is_successful,
            can_succeed: is_successful,
        }
    }

    /// Combines the targets of `edges`, among which the environment chooses.
    fn from_edges(edges: &[SituationEdge], node_values: &[Self]) -> Self {
        let mut criteria = Self {
            always_succeeds: true,
            can_succeed: false,
        };
        for edge in edges {
            let target = node_values[edge.target_index()];
            criteria.always_succeeds &= target.always_succeeds;
            criteria.can_succeed |= target.can_succeed;
        }
        criteria
    }
}

/// Calls `report_round` with the round index of each node. If `action_values` is given, it receives
/// 1 for each action after which success can be guaranteed, and 0 for every other action.
pub(super) fn compute_success_achievability(
    task_graph: &RewardGraph,
    mut report_round: impl FnMut(usize),
    mut action_values: Option<&mut ActionValueTable>,
) -> SuccessAchievability {
    let graph = &task_graph.graph;
    let final_values: Vec<_> = task_graph
        .rewards
        .iter()
        .map(|reward| SuccessAchievability::from_finished_run(reward.is_positive()))
        .collect();
    let node_values = graph.evaluate_backwards(|node, node_values| {
        report_round(node.round_index);
        let final_value = final_values[node.node_index];
        let action_range = graph.available_action_range(node);
        if action_range.is_empty() {
            return final_value;
        }
        let mut best = SuccessAchievability::default();
        for action_index in action_range {
            let action = &graph.actions[action_index];
            let value = if action.is_terminal() {
                final_value
            } else {
                SuccessAchievability::from_edges(graph.action_edges(action), node_values)
            };
            if let Some(action_values) = &mut action_values {
                let key = ActionInRound {
                    round_index: node.round_index,
                    action_index,
                };
                action_values.insert(key, integer(u8::from(value.always_succeeds)));
            }
            best.always_succeeds |= value.always_succeeds;
            best.can_succeed |= value.can_succeed;
        }
        best
    });
    SuccessAchievability::from_edges(&graph.start_edges, &node_values)
}
