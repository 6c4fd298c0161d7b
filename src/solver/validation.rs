//! Finds the errors that leave a world's runs or utilities undefined.

use itertools::Itertools;

use super::budget::SolverBudget;
use super::error::WorldEvaluationError;
use super::situation_graph::{GraphAction, SituationGraph};
use crate::model::{Policy, Scoring, World};

/// Why the score of a node is required.
#[derive(Clone, Copy)]
enum ScoreRequirementReason {
    /// The score counts for every run that reaches the node.
    OnArrival,
    /// The score counts for a run that is at the node when it reaches the horizon.
    AtHorizon,
}

/// Returns at most `max_error_count` errors in the runs of `policy`, and at most one for a state.
pub fn find_world_errors(
    world: &World,
    policy: &impl Policy,
    max_error_count: usize,
    budget: &mut SolverBudget,
) -> Vec<WorldEvaluationError> {
    let graph = match SituationGraph::build(world, policy, budget) {
        Ok(graph) => graph,
        Err(error) => return vec![error],
    };
    let scoring = world.effective_scoring();
    if scoring == Scoring::Sum {
        return Vec::new();
    }

    let required_on_arrival = (0..graph.nodes.len())
        .filter(|&node_index| scoring != Scoring::Last || can_run_end_at_node(&graph, node_index))
        .map(|node_index| (node_index, ScoreRequirementReason::OnArrival));
    let horizon_nodes: &[usize] = if graph.is_horizon_limited {
        &graph.evaluation_rounds[0]
    } else {
        &[]
    };
    let required_at_horizon = horizon_nodes
        .iter()
        .map(|&node_index| (node_index, ScoreRequirementReason::AtHorizon));

    required_on_arrival
        .chain(required_at_horizon)
        .filter(|&(node_index, _)| {
            world
                .state_score(&graph.nodes[node_index].situation)
                .is_none()
        })
        .unique_by(|&(node_index, _)| graph.nodes[node_index].situation.state)
        .take(max_error_count)
        .map(|(node_index, requirement)| match requirement {
            ScoreRequirementReason::OnArrival => graph.find_shortest_run_to_node(node_index),
            ScoreRequirementReason::AtHorizon => graph.find_run_to_horizon(node_index),
        })
        .map(WorldEvaluationError::MissingScore)
        .collect()
}

/// A node that was not expanded because of the horizon has no actions, and a run ends there too.
fn can_run_end_at_node(graph: &SituationGraph, node_index: usize) -> bool {
    let actions = graph.node_actions(node_index);
    actions.is_empty() || actions.iter().any(GraphAction::is_terminal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::test_world::*;
    use crate::model::{AllActionsPolicy, RunPattern, integer};

    fn find_errors(world: &World) -> Vec<WorldEvaluationError> {
        find_world_errors(world, &AllActionsPolicy, 10, &mut SolverBudget::full())
    }

    #[test]
    fn a_cycle_with_no_horizon_is_an_error() {
        let expected = WorldEvaluationError::NonTerminating(build_one_step_run(GAMBLE, START));
        assert_eq!(find_errors(&build_cyclic_world()), [expected]);
    }

    #[test]
    fn each_final_state_needs_a_score() {
        let mut world = build_gamble_world();
        assert_eq!(find_errors(&world), []);
        let scores = [WIN, DRAW].map(|state| (RunPattern::from_element(state), integer(1)));
        world.state_scores = scores.into_iter().collect();
        let expected = WorldEvaluationError::MissingScore(build_one_step_run(GAMBLE, LOSS));
        assert_eq!(find_errors(&world), [expected]);
    }
}
