//! Searches the purely reactive agents of a world (§2.5).

use std::collections::{BTreeMap, BTreeSet};

use super::agent_values::AgentUtilityAndSuccess;
use super::budget::SolverBudget;
use super::enumerate_runs::enumerate_runs;
use super::error::{EnumerationError, LimitExceeded, WorldEvaluationError};
use super::planned_computation::PlannedComputation;
use super::situation_graph::SituationGraph;
use super::work_estimate::EXPLORATION_WORK_PER_EDGE;
use crate::model::{
    Action, AllActionsPolicy, FinishedRun, Percept, PerceptionFunction, ReactiveAgent, Run, World,
};

/// The maximum number of tables, partial or complete, that [`enumerate_reactive_agents`] tries.
const MAX_SEARCH_ATTEMPTS: usize = 5000;
/// The maximum number of complete tables in a search for the optimal agent.
const MAX_CANDIDATE_TABLES: u64 = 100_000;
const MAX_SEARCH_WORK: u64 = 4_000_000_000;

/// A depth-first search that adds an entry to a table only when a run needs that entry. So tables
/// that differ only on percepts that they never reach count as one.
struct ReactiveTableSearch<'w> {
    world: &'w World,
    stack: Vec<ReactiveAgent>,
    remaining_attempts: usize,
}

impl<'w> ReactiveTableSearch<'w> {
    fn new(world: &'w World, see: &PerceptionFunction, max_attempts: usize) -> Self {
        let empty_agent = ReactiveAgent {
            see: see.clone(),
            action_by_percept: BTreeMap::new(),
        };
        Self {
            world,
            stack: vec![empty_agent],
            remaining_attempts: max_attempts,
        }
    }

    /// Returns the next agent for which `evaluate` reports no missing rule, with its result.
    fn find_next_complete_agent<T>(
        &mut self,
        evaluate: impl Fn(&World, &ReactiveAgent) -> Result<T, EnumerationError>,
    ) -> Result<Option<(ReactiveAgent, T)>, EnumerationError> {
        while let Some(agent) = self.stack.pop() {
            if self.remaining_attempts == 0 {
                return Err(EnumerationError::LimitExceeded(LimitExceeded::RunCount));
            }
            self.remaining_attempts -= 1;
            match evaluate(self.world, &agent) {
                Ok(result) => return Ok(Some((agent, result))),
                Err(EnumerationError::MissingRule(run)) => {
                    self.push_table_extension_per_action(&agent, &run);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// Pushes a copy of `agent` for each action that it could take after `run`.
    fn push_table_extension_per_action(&mut self, agent: &ReactiveAgent, run: &Run) {
        let percept = agent.see.see(run.last_state());
        if agent.action_by_percept.contains_key(&percept) {
            // The action for `percept` is not available after `run`, so no extension is valid.
            return;
        }
        for action in self.world.available_actions(run).into_iter().rev() {
            let mut extended = agent.clone();
            extended.action_by_percept.insert(percept, action);
            self.stack.push(extended);
        }
    }
}

/// Returns each agent that reacts to the percepts of `see` and takes only available actions, with
/// its runs. An agent's table has no entry for a percept that its runs do not reach.
pub fn enumerate_reactive_agents(
    world: &World,
    see: &PerceptionFunction,
) -> Result<Vec<(ReactiveAgent, Vec<FinishedRun>)>, EnumerationError> {
    let mut search = ReactiveTableSearch::new(world, see, MAX_SEARCH_ATTEMPTS);
    let mut agents = Vec::new();
    while let Some(agent_and_runs) = search.find_next_complete_agent(enumerate_runs)? {
        agents.push(agent_and_runs);
    }
    Ok(agents)
}

pub struct OptimalReactiveAgent {
    /// The maximum of each value over all reactive agents.
    pub values: AgentUtilityAndSuccess,
    /// The agent with the greatest expected utility, and then the best success. It is `None` if
    /// every reactive agent takes an unavailable action.
    pub agent: Option<ReactiveAgent>,
}

/// Plans the search for the optimal agent that reacts to the percepts of `world`, or returns `None`
/// if that search is too large. `all_agents_work` is the work of evaluating [`AllActionsPolicy`], which
/// is an upper bound on the work for one agent.
pub fn plan_optimal_reactive_search(
    world: &World,
    all_agents_work: u64,
) -> Option<PlannedComputation<'_, Option<OptimalReactiveAgent>>> {
    let graph =
        SituationGraph::build(world, &AllActionsPolicy, &mut SolverBudget::small_world()).ok()?;
    let actions_by_percept = collect_actions_by_percept(world, &graph);
    let table_count = actions_by_percept
        .values()
        .map(|actions| actions.len().max(1) as u64)
        .fold(1, u64::saturating_mul);
    // A table may be explored once for each percept that it lacks.
    let explorations_per_table = actions_by_percept.len().div_ceil(table_count as usize);
    let explored_edge_count = (graph.action_and_edge_count() * explorations_per_table) as u64;
    let work_per_table =
        all_agents_work.saturating_add(EXPLORATION_WORK_PER_EDGE * explored_edge_count);
    let total_work = table_count.saturating_mul(work_per_table);
    if table_count > MAX_CANDIDATE_TABLES || total_work > MAX_SEARCH_WORK {
        return None;
    }

    let has_probabilities = graph.has_all_probabilities();
    Some(PlannedComputation::new(total_work, move |progress| {
        let mut search = ReactiveTableSearch::new(world, &world.see, usize::MAX);
        let mut optimum: Option<RunningReactiveAgentOptimum> = None;
        while let Some((agent, mut values)) =
            search.find_next_complete_agent(evaluate_agent).ok()?
        {
            // An agent whose own probabilities happen to be known must not be ranked by them
            // against agents whose probabilities are unknown.
            if !has_probabilities {
                values = values.without_probability_dependent_values();
            }
            progress.add_completed_work(work_per_table);
            optimum = Some(match optimum {
                Some(optimum) => optimum.with_agent(agent, values),
                None => RunningReactiveAgentOptimum::new(agent, values),
            });
        }
        let (values, agent) = match optimum {
            Some(optimum) => (optimum.max_values, Some(optimum.best_agent)),
            None => (AgentUtilityAndSuccess::for_no_valid_agent(world), None),
        };
        Some(OptimalReactiveAgent { values, agent })
    }))
}

fn collect_actions_by_percept(
    world: &World,
    graph: &SituationGraph,
) -> BTreeMap<Percept, BTreeSet<Action>> {
    let mut actions_by_percept = BTreeMap::<_, BTreeSet<_>>::new();
    for (node_index, node) in graph.nodes.iter().enumerate() {
        let percept = world.see.see(node.situation.state);
        let actions = graph
            .node_actions(node_index)
            .iter()
            .map(|graph_action| graph_action.action);
        actions_by_percept
            .entry(percept)
            .or_default()
            .extend(actions);
    }
    actions_by_percept
}

fn evaluate_agent(
    world: &World,
    agent: &ReactiveAgent,
) -> Result<AgentUtilityAndSuccess, EnumerationError> {
    // The full graph checks the agent's actions even where the values do not depend on them: after
    // the task's status is final, or in a world with no utility and no task.
    SituationGraph::build(world, agent, &mut SolverBudget::full())
        .and_then(|_| {
            AgentUtilityAndSuccess::plan_backward_induction(world, agent, &mut SolverBudget::full())
        })
        .map(PlannedComputation::run_without_progress_reporting)
        .map_err(|error| match error {
            WorldEvaluationError::Enumeration(error) => error,
            WorldEvaluationError::NonTerminating(_) | WorldEvaluationError::MissingScore(_) => {
                EnumerationError::LimitExceeded(LimitExceeded::GraphSize)
            }
        })
}

/// The optimum over the agents that have been evaluated so far.
struct RunningReactiveAgentOptimum {
    max_values: AgentUtilityAndSuccess,
    best_agent: ReactiveAgent,
    best_agent_values: AgentUtilityAndSuccess,
}

impl RunningReactiveAgentOptimum {
    fn new(agent: ReactiveAgent, values: AgentUtilityAndSuccess) -> Self {
        Self {
            max_values: values.clone(),
            best_agent: agent,
            best_agent_values: values,
        }
    }

    /// The earlier agent wins a tie.
    fn with_agent(mut self, agent: ReactiveAgent, values: AgentUtilityAndSuccess) -> Self {
        if values.ranking_key() > self.best_agent_values.ranking_key() {
            self.best_agent = agent;
            self.best_agent_values = values.clone();
        }
        self.max_values = self.max_values.compute_fieldwise_max(values);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::integer;
    use crate::model::test_world::*;

    #[test]
    fn percepts_that_need_no_action_do_not_multiply_the_agents() {
        let world = build_gamble_world();
        assert_eq!(
            enumerate_reactive_agents(&world, &world.see).unwrap().len(),
            2
        );
    }

    #[test]
    fn the_optimal_agent_maximises_utility_and_the_values_cover_all_agents() {
        let world = build_gamble_world();
        let search = plan_optimal_reactive_search(&world, 0).unwrap();
        let optimum = search.run_without_progress_reporting().unwrap();
        assert_eq!(
            optimum.agent.unwrap().action_by_percept,
            [(Percept(0), GAMBLE)].into()
        );
        assert_eq!(
            optimum.values.success.unwrap().probability,
            Some(integer(1))
        );
    }
}
