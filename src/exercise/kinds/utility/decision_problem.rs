//! Solves a scenario by backward induction, for the kinds that ask about optimal agents.

use super::checked_utility::compute_utilities;
use crate::exercise::prelude::*;
use crate::solver::DecisionTreeNode;

pub(super) struct SolvedDecisionProblem {
    /// The runs of every agent. Each has a probability and a utility.
    pub all_runs: Vec<FinishedRun>,
    /// The utility of each of `all_runs`.
    pub utilities: Vec<Number>,
    /// The highest expected utility that is attainable after each history, longest history first.
    pub decisions: Vec<DecisionTreeNode>,
    /// The expected utility of an optimal agent.
    pub optimal_value: Number,
}

impl SolvedDecisionProblem {
    pub(super) fn solve(
        scenario: &Scenario,
        context: &GenerationContext,
    ) -> GenerationResult<Self> {
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        ensure_requirement(
            all_runs
                .iter()
                .all(FinishedRun::has_transition_probabilities),
            "probabilities for its transitions",
        )?;
        let utilities = compute_utilities(&scenario.world, &all_runs)?;
        let formatter = ScenarioFormatter::new(scenario);
        let decisions = formatter.evaluate_tree_for_expected_utility(&all_runs);
        let optimal_value = formatter
            .aggregate_initial_state_values(&decisions, DecisionTreeNode::compute_expected_value);
        Ok(Self {
            all_runs,
            utilities,
            decisions,
            optimal_value,
        })
    }
}
