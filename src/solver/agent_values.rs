//! The expected utility and the success of one agent, or the optimum over a class of agents.

use std::cmp::Ordering;

use itertools::Itertools;
use num_traits::One;

use super::backward_induction::{
    OptimalExpectedValue, SuccessMeasures, plan_expected_utility_computation,
    plan_success_measures_computation,
};
use super::budget::SolverBudget;
use super::enumerate_runs::enumerate_runs;
use super::error::WorldEvaluationError;
use super::planned_computation::PlannedComputation;
use crate::model::{
    FinishedRun, Number, Policy, World, always_succeeds, expected_utility, has_successful_run,
    success_probability,
};

/// Two computations run in parallel if each has at least this much work.
const MIN_PARALLEL_WORK: u64 = 1_000_000;

/// A field is `None` if the world does not define it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AgentUtilityAndSuccess {
    pub utility: Option<OptimalExpectedValue>,
    pub success: Option<SuccessMeasures>,
}

impl AgentUtilityAndSuccess {
    /// Uses backward induction, unless `world` declares the probabilities of complete runs, which
    /// can be applied only by enumerating the runs.
    pub fn plan_agent_evaluation<'w>(
        world: &'w World,
        agent: &impl Policy,
        budget: &mut SolverBudget,
    ) -> Result<PlannedComputation<'w, Self>, WorldEvaluationError> {
        if world.run_probabilities.is_empty() {
            return Self::plan_backward_induction(world, agent, budget);
        }
        let runs = enumerate_runs(world, agent).map_err(WorldEvaluationError::Enumeration)?;
        let values = Self::from_runs(world, &runs);
        Ok(PlannedComputation::new(0, |_| values))
    }

    fn from_runs(world: &World, runs: &[FinishedRun]) -> Self {
        let values = Self {
            utility: expected_utility(world, runs).map(|value| OptimalExpectedValue {
                value,
                first_actions: None,
            }),
            success: world.task.is_defined().then(|| SuccessMeasures {
                always_succeeds: always_succeeds(world, runs),
                can_succeed: has_successful_run(world, runs),
                probability: success_probability(world, runs),
            }),
        };
        // Probabilities that were declared for another agent's runs may not total 1.
        let total_probability: Option<Number> = runs.iter().map(FinishedRun::probability).sum();
        if total_probability.is_some_and(|total| total.is_one()) {
            values
        } else {
            values.without_probability_dependent_values()
        }
    }

    pub fn plan_backward_induction<'w>(
        world: &'w World,
        policy: &impl Policy,
        budget: &mut SolverBudget,
    ) -> Result<PlannedComputation<'w, Self>, WorldEvaluationError> {
        let utility_plan = plan_expected_utility_computation(world, policy, budget)?;
        let success_plan = plan_success_measures_computation(world, policy, budget)?;
        let utility_work = utility_plan.as_ref().map_or(0, |plan| plan.estimated_work);
        let success_work = success_plan.as_ref().map_or(0, |plan| plan.estimated_work);
        Ok(PlannedComputation::new(
            utility_work + success_work,
            move |progress| {
                let compute_utility = || utility_plan.map(|plan| plan.run(progress));
                let compute_success = || success_plan.map(|plan| plan.run(progress));
                if utility_work.min(success_work) < MIN_PARALLEL_WORK {
                    return Self {
                        utility: compute_utility(),
                        success: compute_success(),
                    };
                }
                let mut values = Self::default();
                std::thread::scope(|scope| {
                    scope.spawn(|| values.success = compute_success());
                    values.utility = compute_utility();
                });
                values
            },
        ))
    }

    /// Returns the maximum of each field. A field is `None` if it is `None` in either operand.
    pub(super) fn compute_fieldwise_max(self, other: Self) -> Self {
        Self {
            utility: self
                .utility
                .zip(other.utility)
                .map(|(left, right)| merge_optimal_expected_utilities(left, right)),
            success: self
                .success
                .zip(other.success)
                .map(|(left, right)| compute_fieldwise_max_success(left, right)),
        }
    }

    /// Returns the optimum over a class in which every agent takes an unavailable action.
    pub(super) fn for_no_valid_agent(world: &World) -> Self {
        let success = SuccessMeasures {
            always_succeeds: false,
            can_succeed: false,
            probability: world.has_all_probabilities().then(Number::default),
        };
        Self {
            utility: None,
            success: world.task.is_defined().then_some(success),
        }
    }

    /// Removes the values that depend on probabilities.
    pub(super) fn without_probability_dependent_values(self) -> Self {
        Self {
            utility: None,
            success: self.success.map(|success| SuccessMeasures {
                probability: None,
                ..success
            }),
        }
    }

    /// Orders agents by expected utility, and then by success.
    pub(super) fn ranking_key(&self) -> impl Ord {
        let utility = self.utility.as_ref().map(|utility| &utility.value);
        let success = self.success.as_ref().map(|success| {
            (
                success.always_succeeds,
                &success.probability,
                success.can_succeed,
            )
        });
        (utility, success)
    }
}

/// On a tie, the first actions of both operands are optimal.
fn merge_optimal_expected_utilities(
    left: OptimalExpectedValue,
    right: OptimalExpectedValue,
) -> OptimalExpectedValue {
    match left.value.cmp(&right.value) {
        Ordering::Greater => left,
        Ordering::Less => right,
        Ordering::Equal => OptimalExpectedValue {
            value: left.value,
            first_actions: left
                .first_actions
                .zip(right.first_actions)
                .map(|(left, right)| left.into_iter().chain(right).sorted().dedup().collect()),
        },
    }
}

fn compute_fieldwise_max_success(left: SuccessMeasures, right: SuccessMeasures) -> SuccessMeasures {
    SuccessMeasures {
        always_succeeds: left.always_succeeds || right.always_succeeds,
        can_succeed: left.can_succeed || right.can_succeed,
        probability: left
            .probability
            .zip(right.probability)
            .map(|(left, right)| left.max(right)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Action, integer};

    #[test]
    fn a_tie_in_utility_merges_the_first_actions() {
        let build_value = |action_indexes: &[usize]| OptimalExpectedValue {
            value: integer(4),
            first_actions: Some(action_indexes.iter().copied().map(Action).collect()),
        };
        assert_eq!(
            merge_optimal_expected_utilities(build_value(&[2]), build_value(&[0, 2])),
            build_value(&[0, 2])
        );
    }
}
