//! Checks that enumerating runs and backward induction agree on random worlds.

use agent_tutor::model::{
    AllActionsPolicy, FinishedRun, Number, Run, World, always_succeeds, collect_run_set,
    expected_utility, has_successful_run, integer, success_probability,
};
use agent_tutor::solver::backward_induction::{
    SuccessMeasures, compute_policy_expected_utility, compute_success_measures, count_runs,
};
use agent_tutor::solver::{
    DecisionTreeNode, Objective, OptimalPolicy, SolverBudget, SuccessorProbabilitiesAndValues,
    enumerate_runs, find_divergence,
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::support::world_generator::generate_world_file;
use crate::support::{build_seeded_proptest_config, parse_world, solve_to_json};

/// The oracle: backward induction on the tree of the runs of all agents.
struct TreeOracle<'w> {
    world: &'w World,
    all_runs: Vec<FinishedRun>,
}

impl<'w> TreeOracle<'w> {
    fn new(world: &'w World) -> Self {
        Self {
            world,
            all_runs: enumerate_runs(world, &AllActionsPolicy).unwrap(),
        }
    }

    fn has_probabilities(&self) -> bool {
        self.all_runs.iter().all(|run| run.probability().is_some())
    }

    fn evaluate_nodes(
        &self,
        evaluate_run: fn(&World, &FinishedRun) -> Number,
        combine_successors: fn(&SuccessorProbabilitiesAndValues) -> Number,
    ) -> Vec<DecisionTreeNode> {
        DecisionTreeNode::build_nodes_by_backward_induction(
            &self.all_runs,
            |run| evaluate_run(self.world, run),
            combine_successors,
            DecisionTreeNode::compute_max_value,
        )
    }

    fn compute_optimum(
        &self,
        evaluate_run: fn(&World, &FinishedRun) -> Number,
        combine_successors: fn(&SuccessorProbabilitiesAndValues) -> Number,
    ) -> Number {
        let nodes = self.evaluate_nodes(evaluate_run, combine_successors);
        let initial_values = self
            .world
            .initial_states
            .iter()
            .map(|(state, probability)| {
                let history = Run::from_initial_state(state);
                let node = nodes.iter().find(|node| node.history == history).unwrap();
                (probability.cloned(), node.value.clone())
            });
        combine_successors(&initial_values.collect_vec())
    }

    fn compute_max_expectation(
        &self,
        evaluate_run: fn(&World, &FinishedRun) -> Number,
    ) -> Option<Number> {
        self.has_probabilities()
            .then(|| self.compute_optimum(evaluate_run, DecisionTreeNode::compute_expected_value))
    }
}

fn evaluate_utility(world: &World, run: &FinishedRun) -> Number {
    run.utility(world).unwrap()
}

fn evaluate_success(world: &World, run: &FinishedRun) -> Number {
    integer(u8::from(run.is_successful(world)))
}

fn assert_agent_values_agree(seed: u64) {
    let scenario = parse_world(&generate_world_file(seed));
    let world = &scenario.world;
    for agent in scenario.agents.iter().map(|entry| &entry.agent) {
        let runs = enumerate_runs(world, agent).unwrap();
        assert_eq!(count_runs(world, agent).unwrap(), runs.len().into());

        let utility = compute_policy_expected_utility(world, agent).unwrap();
        assert_eq!(
            utility.map(|utility| utility.value),
            expected_utility(world, &runs)
        );

        let expected_success = SuccessMeasures {
            always_succeeds: always_succeeds(world, &runs),
            can_succeed: has_successful_run(world, &runs),
            probability: success_probability(world, &runs),
        };
        assert_eq!(
            compute_success_measures(world, agent).unwrap(),
            Some(expected_success)
        );
    }
}

fn assert_optimal_values_agree(seed: u64) {
    let world = &parse_world(&generate_world_file(seed)).world;
    let oracle = TreeOracle::new(world);

    let optimum = compute_policy_expected_utility(world, &AllActionsPolicy).unwrap();
    let optimal_value = optimum.as_ref().map(|optimum| optimum.value.clone());
    assert_eq!(
        optimal_value,
        oracle.compute_max_expectation(evaluate_utility)
    );

    if let Some(first_actions) = optimum.and_then(|optimum| optimum.first_actions) {
        let nodes =
            oracle.evaluate_nodes(evaluate_utility, DecisionTreeNode::compute_expected_value);
        let root = nodes.last().unwrap();
        let best_choices = root
            .choices
            .iter()
            .filter(|choice| choice.value == root.value);
        assert_eq!(
            first_actions,
            best_choices.map(|choice| choice.action).collect_vec()
        );
    }

    let worst_case_success =
        oracle.compute_optimum(evaluate_success, DecisionTreeNode::compute_worst_case_value);
    let expected_success = SuccessMeasures {
        always_succeeds: worst_case_success == integer(1),
        can_succeed: has_successful_run(world, &oracle.all_runs),
        probability: oracle.compute_max_expectation(evaluate_success),
    };
    assert_eq!(
        compute_success_measures(world, &AllActionsPolicy).unwrap(),
        Some(expected_success)
    );
}

fn enumerate_optimal_runs(world: &World, objective: Objective) -> Option<Vec<FinishedRun>> {
    let policy = OptimalPolicy::solve(world, objective)?;
    Some(enumerate_runs(world, &policy).unwrap())
}

fn assert_optimal_policies_achieve_the_optimum(seed: u64) {
    let world = &parse_world(&generate_world_file(seed)).world;
    let utility = compute_policy_expected_utility(world, &AllActionsPolicy).unwrap();
    let achieved_utility = enumerate_optimal_runs(world, Objective::ExpectedUtility)
        .and_then(|runs| expected_utility(world, &runs));
    assert_eq!(achieved_utility, utility.map(|utility| utility.value));

    let success = compute_success_measures(world, &AllActionsPolicy)
        .unwrap()
        .unwrap();
    let runs = enumerate_optimal_runs(world, Objective::CertainSuccess).unwrap();
    assert_eq!(always_succeeds(world, &runs), success.always_succeeds);
    if success.probability.is_some() {
        let runs = enumerate_optimal_runs(world, Objective::SuccessProbability).unwrap();
        assert_eq!(success_probability(world, &runs), success.probability);
    }
}

fn assert_divergence_agrees_with_run_sets(seed: u64) {
    let scenario = parse_world(&generate_world_file(seed));
    let world = &scenario.world;
    let agents = [0, 1].map(|index| &scenario.agents[index].agent);
    let run_sets = agents.map(|agent| collect_run_set(&enumerate_runs(world, agent).unwrap()));
    let divergence = find_divergence(world, agents, &mut SolverBudget::full()).unwrap();
    assert_eq!(divergence.is_none(), run_sets[0] == run_sets[1]);
    if let Some(divergence) = divergence {
        for runs in run_sets {
            assert!(
                runs.iter()
                    .any(|run| run.starts_with(&divergence.common_prefix))
            );
        }
    }
}

// The bodies are functions because rustfmt does not format the inside of this macro.
proptest! {
    #![proptest_config(build_seeded_proptest_config(600))]

    #[test]
    fn an_agent_has_the_same_values_by_enumeration_and_by_induction(seed: u64) {
        assert_agent_values_agree(seed);
    }

    #[test]
    fn the_optimal_values_are_the_same_on_the_tree_and_on_the_graph(seed: u64) {
        assert_optimal_values_agree(seed);
    }

    #[test]
    fn following_an_optimal_policy_achieves_the_optimal_value(seed: u64) {
        assert_optimal_policies_achieve_the_optimum(seed);
    }

    #[test]
    fn two_agents_diverge_exactly_when_their_runs_differ(seed: u64) {
        assert_divergence_agrees_with_run_sets(seed);
    }

    #[test]
    fn a_world_has_the_same_solution_after_a_round_trip_through_toml(seed: u64) {
        let scenario = parse_world(&generate_world_file(seed));
        let reparsed = parse_world(&scenario.to_toml());
        prop_assert_eq!(solve_to_json(&reparsed), solve_to_json(&scenario));
    }
}
