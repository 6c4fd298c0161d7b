//! Evaluates a policy by backward induction over situations, without enumerating its runs.
//!
//! The result for an agent is that agent's value. The result for [`crate::model::AllActionsPolicy`] is the
//! optimum over all agents (§2.6). Each `plan_` function reserves its work from a budget and
//! returns a [`PlannedComputation`]. The other functions compute at once, with the full budget.

use num_bigint::BigInt;

use super::budget::SolverBudget;
use super::error::WorldEvaluationError;
use super::planned_computation::PlannedComputation;
use super::reward_graph::{build_task_success_reward_graph, build_utility_reward_graph};
pub use super::scaled_values::OptimalExpectedValue;
use super::situation_graph::{GraphAction, SituationEdge, SituationGraph};
use super::success_criteria::compute_success_achievability;
use super::work_estimate::{ValueBitSizeEstimate, WorkEstimate};
use crate::model::{Number, Policy, World};

/// The three measures of success. Each is maximised independently of the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuccessMeasures {
    pub always_succeeds: bool,
    pub can_succeed: bool,
    pub probability: Option<Number>,
}

/// Returns |R(Ag, Env)|.
pub fn count_runs(world: &World, policy: &impl Policy) -> Result<BigInt, WorldEvaluationError> {
    Ok(
        plan_run_count_computation(world, policy, &mut SolverBudget::full())?
            .run_without_progress_reporting(),
    )
}

/// Returns EU(Ag, Env), or `Ok(None)` if `world` has no utility or lacks a probability.
pub fn compute_policy_expected_utility(
    world: &World,
    policy: &impl Policy,
) -> Result<Option<OptimalExpectedValue>, WorldEvaluationError> {
    let computation = plan_expected_utility_computation(world, policy, &mut SolverBudget::full())?;
    Ok(computation.map(PlannedComputation::run_without_progress_reporting))
}

/// Returns `Ok(None)` if `world` has no task.
pub fn compute_success_measures(
    world: &World,
    policy: &impl Policy,
) -> Result<Option<SuccessMeasures>, WorldEvaluationError> {
    let computation = plan_success_measures_computation(world, policy, &mut SolverBudget::full())?;
    Ok(computation.map(PlannedComputation::run_without_progress_reporting))
}

pub fn plan_run_count_computation<'w>(
    world: &'w World,
    policy: &impl Policy,
    budget: &mut SolverBudget,
) -> Result<PlannedComputation<'w, BigInt>, WorldEvaluationError> {
    let graph = SituationGraph::build(world, policy, budget)?;
    let max_successor_count = (0..graph.nodes.len())
        .map(|node_index| graph.iter_successors(node_index).count())
        .max()
        .unwrap_or(1);
    let value_size = ValueBitSizeEstimate {
        initial_bits: 0,
        bits_per_round: max_successor_count.next_power_of_two().ilog2().into(),
    };
    let estimate = WorkEstimate::reserve_pass_from_budget(&graph, value_size, budget)?;
    Ok(PlannedComputation::new(
        estimate.total_work,
        move |progress| {
            let mut report_round = estimate.create_progress_callback(progress);
            let run_counts = graph.evaluate_backwards(|node, run_counts| {
                report_round(node.round_index);
                let actions = graph.available_actions(node);
                let continuing_run_count: BigInt = actions
                    .iter()
                    .map(|action| sum_successor_run_counts(graph.action_edges(action), run_counts))
                    .sum();
                let can_end_run =
                    actions.is_empty() || actions.iter().any(GraphAction::is_terminal);
                continuing_run_count + u8::from(can_end_run)
            });
            sum_successor_run_counts(&graph.start_edges, &run_counts)
        },
    ))
}

fn sum_successor_run_counts(edges: &[SituationEdge], run_counts: &[BigInt]) -> BigInt {
    edges
        .iter()
        .map(|edge| &run_counts[edge.target_index()])
        .sum()
}

pub(super) fn plan_expected_utility_computation<'w>(
    world: &'w World,
    policy: &impl Policy,
    budget: &mut SolverBudget,
) -> Result<Option<PlannedComputation<'w, OptimalExpectedValue>>, WorldEvaluationError> {
    let Some(utility_graph) = build_utility_reward_graph(world, policy, budget)? else {
        return Ok(None);
    };
    let Some(scaled) = utility_graph.scale_to_integers(budget)? else {
        return Ok(None);
    };
    Ok(Some(PlannedComputation::new(
        scaled.work_estimate.total_work,
        move |progress| utility_graph.solve(&scaled, progress, None),
    )))
}

pub(super) fn plan_success_measures_computation<'w>(
    world: &'w World,
    policy: &impl Policy,
    budget: &mut SolverBudget,
) -> Result<Option<PlannedComputation<'w, SuccessMeasures>>, WorldEvaluationError> {
    let Some(task_graph) = build_task_success_reward_graph(world, policy, budget)? else {
        return Ok(None);
    };
    // `task_graph` omits the transitions after a final status, and those may lack a probability.
    let has_probabilities = world.has_all_probabilities()
        || SituationGraph::build(world, policy, budget)?.has_all_probabilities();
    let scaled = if has_probabilities {
        task_graph.scale_to_integers(budget)?
    } else {
        None
    };
    let criteria_estimate = WorkEstimate::reserve_pass_from_budget(
        &task_graph.graph,
        ValueBitSizeEstimate::ONE_WORD,
        budget,
    )?;
    let probability_work = scaled
        .as_ref()
        .map_or(0, |scaled| scaled.work_estimate.total_work);
    let total_work = criteria_estimate.total_work + probability_work;
    Ok(Some(PlannedComputation::new(total_work, move |progress| {
        let report_round = criteria_estimate.create_progress_callback(progress);
        let criteria = compute_success_achievability(&task_graph, report_round, None);
        SuccessMeasures {
            always_succeeds: criteria.always_succeeds,
            can_succeed: criteria.can_succeed,
            probability: scaled.map(|scaled| task_graph.solve(&scaled, progress, None).value),
        }
    })))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::test_world::*;
    use crate::model::{Agent, AllActionsPolicy, ratio};

    #[test]
    fn the_runs_of_all_agents_are_counted() {
        assert_eq!(
            count_runs(&build_gamble_world(), &AllActionsPolicy),
            Ok(BigInt::from(3))
        );
    }

    #[test]
    fn the_optimum_comes_with_its_first_actions() {
        let optimum = compute_policy_expected_utility(&build_gamble_world(), &AllActionsPolicy);
        let expected = OptimalExpectedValue {
            value: ratio(15, 2),
            first_actions: Some(vec![GAMBLE]),
        };
        assert_eq!(optimum, Ok(Some(expected)));
    }

    #[test]
    fn an_agent_is_evaluated_on_its_own_runs() {
        let agent = Agent::from_reactive_table([(START, GAMBLE)]);
        let expected = SuccessMeasures {
            always_succeeds: false,
            can_succeed: true,
            probability: Some(ratio(3, 4)),
        };
        assert_eq!(
            compute_success_measures(&build_gamble_world(), &agent),
            Ok(Some(expected))
        );
    }
}
