//! Solves a whole scenario: the values of each of its agents, and of the optimal ones.

use itertools::Itertools;
use num_bigint::BigInt;

use super::{NamedAgent, Scenario, WorldTooLargeError};
use crate::model::{AllActionsPolicy, FinishedRun, World, are_runs_cheap_to_evaluate};
use crate::solver::{
    AgentUtilityAndSuccess, MAX_RUNS, OptimalPerceptHistoryAgent, OptimalReactiveAgent,
    PlannedComputation, ProgressCounter, SolverBudget, WorldEvaluationError, backward_induction,
    enumerate_runs, find_optimal_percept_history_agent, plan_optimal_reactive_search,
};

/// The run count, the expected utility and the success measures each take one pass.
const PASSES_PER_AGENT: usize = 3;

pub struct ScenarioSolution<'a> {
    pub scenario: &'a Scenario,
    pub agents: Vec<AgentSolution<'a>>,
    /// The best values of any standard agent that observes the state.
    pub optimal_values: AgentUtilityAndSuccess,
    /// `None` if the search would be too large.
    pub best_reactive: Option<OptimalReactiveAgent>,
    /// `None` if the search would be too large. A fully observable world needs no search.
    pub best_percept_based: Option<OptimalPerceptHistoryAgent>,
}

pub struct AgentSolution<'a> {
    pub named_agent: &'a NamedAgent,
    /// `None` if there is no environment.
    pub run_count: Option<BigInt>,
    /// `None` if there are too many to list, or their numbers are too long.
    pub runs: Option<Vec<FinishedRun>>,
    pub values: AgentUtilityAndSuccess,
}

impl<'a> ScenarioSolution<'a> {
    /// Reserves the whole budget first, so a world that is too large is refused before any of it is
    /// solved.
    pub fn solve(
        scenario: &'a Scenario,
        progress: &ProgressCounter,
    ) -> Result<Self, WorldTooLargeError> {
        let world = &scenario.world;
        if !world.has_environment() {
            return Ok(Self::without_environment(scenario));
        }
        let mut budget =
            SolverBudget::full_shared_by_passes(PASSES_PER_AGENT * (1 + scenario.agents.len()));
        let optimal_plan =
            AgentUtilityAndSuccess::plan_backward_induction(world, &AllActionsPolicy, &mut budget)
                .map_err(|error| scenario.build_too_large_error(&error, None))?;
        let mut agent_plans = Vec::new();
        for agent in &scenario.agents {
            let plan = PlannedAgentComputations::new(world, agent, &mut budget);
            agent_plans
                .push(plan.map_err(|error| scenario.build_too_large_error(&error, Some(agent)))?);
        }
        let reactive_plan = plan_optimal_reactive_search(world, optimal_plan.estimated_work);
        let agent_work: u64 = agent_plans
            .iter()
            .map(PlannedAgentComputations::estimated_work)
            .sum();
        let reactive_work = reactive_plan.as_ref().map_or(0, |plan| plan.estimated_work);
        progress.add_total_work(agent_work + optimal_plan.estimated_work + reactive_work);

        let agents = agent_plans
            .into_iter()
            .map(|plan| plan.compute_solution(world, progress))
            .collect_vec();
        let optimal_values = optimal_plan.run(progress);
        let best_percept_based = if world.see.is_fully_observable() {
            Some(OptimalPerceptHistoryAgent {
                values: optimal_values.clone(),
                action_table: Vec::new(),
            })
        } else {
            find_optimal_percept_history_agent(world)
        };
        Ok(Self {
            scenario,
            agents,
            optimal_values,
            best_reactive: reactive_plan.and_then(|plan| plan.run(progress)),
            best_percept_based,
        })
    }

    fn without_environment(scenario: &'a Scenario) -> Self {
        let agents = scenario.agents.iter().map(|named_agent| AgentSolution {
            named_agent,
            run_count: None,
            runs: None,
            values: AgentUtilityAndSuccess::default(),
        });
        Self {
            scenario,
            agents: agents.collect(),
            optimal_values: AgentUtilityAndSuccess::default(),
            best_reactive: None,
            best_percept_based: None,
        }
    }
}

/// The computations for one agent, with their budget reserved.
struct PlannedAgentComputations<'a> {
    named_agent: &'a NamedAgent,
    run_count: PlannedComputation<'a, BigInt>,
    values: PlannedComputation<'a, AgentUtilityAndSuccess>,
}

impl<'a> PlannedAgentComputations<'a> {
    fn new(
        world: &'a World,
        named_agent: &'a NamedAgent,
        budget: &mut SolverBudget,
    ) -> Result<Self, WorldEvaluationError> {
        Ok(Self {
            named_agent,
            run_count: backward_induction::plan_run_count_computation(
                world,
                &named_agent.agent,
                budget,
            )?,
            values: AgentUtilityAndSuccess::plan_agent_evaluation(
                world,
                &named_agent.agent,
                budget,
            )?,
        })
    }

    fn estimated_work(&self) -> u64 {
        self.run_count.estimated_work + self.values.estimated_work
    }

    fn compute_solution(self, world: &World, progress: &ProgressCounter) -> AgentSolution<'a> {
        let run_count = self.run_count.run(progress);
        let mut runs = None;
        if run_count <= MAX_RUNS.into() {
            runs = enumerate_runs(world, &self.named_agent.agent).ok();
        }
        AgentSolution {
            named_agent: self.named_agent,
            run_count: Some(run_count),
            runs: runs.filter(|runs| are_runs_cheap_to_evaluate(runs)),
            values: self.values.run(progress),
        }
    }
}
