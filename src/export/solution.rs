//! The solution of a world file, as JSON. Numbers are strings, so that they are exact.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::to_json_value;
use crate::model::FinishedRun;
use crate::model::count_functions_between_sets;
use crate::scenario::{AgentSolution, NamedAgent, Scenario, ScenarioSolution};
use crate::solver::AgentUtilityAndSuccess;

/// The output of `solve --json`.
#[derive(Serialize)]
struct ScenarioSolutionJson<'a> {
    #[serde(rename = "reactive_agents")]
    reactive_agent_count: Option<String>,
    agents: IndexMap<&'a str, AgentEvaluationJson<'a>>,
    optimal: OptimalAgentValuesJson<'a>,
    optimal_reactive: Option<OptimalAgentValuesJson<'a>>,
    optimal_through_see: Option<OptimalAgentValuesJson<'a>>,
}

#[derive(Serialize)]
struct AgentEvaluationJson<'a> {
    run_count: Option<String>,
    runs: Option<Vec<RunJson>>,
    expected_utility: Option<String>,
    #[serde(flatten)]
    success: TaskSuccessJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<StateBasedAgentTraceJson<'a>>,
}

#[derive(Serialize)]
struct OptimalAgentValuesJson<'a> {
    expected_utility: Option<String>,
    first_actions: Option<Vec<&'a str>>,
    #[serde(flatten)]
    success: TaskSuccessJson,
}

/// Every field is `None` if the world has no task.
#[derive(Default, Serialize)]
struct TaskSuccessJson {
    pessimistic: Option<bool>,
    optimistic: Option<bool>,
    success_probability: Option<String>,
}

#[derive(Serialize)]
struct RunJson {
    run: String,
    probability: Option<String>,
    utility: Option<String>,
    success: Option<bool>,
}

/// A state-based agent's internal state and action after each of the file's `percepts`.
#[derive(Serialize)]
struct StateBasedAgentTraceJson<'a> {
    #[serde(rename = "memories")]
    internal_states: Vec<String>,
    actions: Vec<Option<&'a str>>,
}

pub fn scenario_solution_to_json(solution: &ScenarioSolution) -> Value {
    let scenario = solution.scenario;
    let names = &scenario.names;
    let reactive_agent_count = (!names.states.is_empty())
        .then(|| count_functions_between_sets(names.states.len(), names.actions.len()).to_string());
    let agents = solution.agents.iter().map(|agent| {
        (
            agent.named_agent.name.as_str(),
            AgentEvaluationJson::new(scenario, agent),
        )
    });
    let to_optimum = |values| OptimalAgentValuesJson::new(scenario, values);
    to_json_value(ScenarioSolutionJson {
        reactive_agent_count,
        agents: agents.collect(),
        optimal: to_optimum(&solution.optimal_values),
        optimal_reactive: solution
            .best_reactive
            .as_ref()
            .map(|best| to_optimum(&best.values)),
        optimal_through_see: solution
            .best_percept_based
            .as_ref()
            .map(|best| to_optimum(&best.values)),
    })
}

fn format_expected_utility(values: &AgentUtilityAndSuccess) -> Option<String> {
    Some(values.utility.as_ref()?.value.to_string())
}

impl<'a> AgentEvaluationJson<'a> {
    fn new(scenario: &'a Scenario, agent: &AgentSolution) -> Self {
        let to_run_json = |run| RunJson::new(scenario, run);
        Self {
            run_count: agent.run_count.as_ref().map(ToString::to_string),
            runs: agent
                .runs
                .as_ref()
                .map(|runs| runs.iter().map(to_run_json).collect()),
            expected_utility: format_expected_utility(&agent.values),
            success: TaskSuccessJson::new(&agent.values),
            trace: StateBasedAgentTraceJson::new(scenario, agent.named_agent),
        }
    }
}

impl<'a> OptimalAgentValuesJson<'a> {
    fn new(scenario: &'a Scenario, values: &AgentUtilityAndSuccess) -> Self {
        let first_actions = values.utility.as_ref().and_then(|utility| {
            let actions = utility.first_actions.as_ref()?.iter();
            Some(
                actions
                    .map(|&action| scenario.names.name_of(action))
                    .collect(),
            )
        });
        Self {
            expected_utility: format_expected_utility(values),
            first_actions,
            success: TaskSuccessJson::new(values),
        }
    }
}

impl TaskSuccessJson {
    fn new(values: &AgentUtilityAndSuccess) -> Self {
        values.success.as_ref().map_or_default(|success| Self {
            pessimistic: Some(success.always_succeeds),
            optimistic: Some(success.can_succeed),
            success_probability: success.probability.as_ref().map(ToString::to_string),
        })
    }
}

impl RunJson {
    fn new(scenario: &Scenario, finished_run: &FinishedRun) -> Self {
        let world = &scenario.world;
        Self {
            run: scenario.names.format_run(&finished_run.run),
            probability: finished_run.probability().map(|number| number.to_string()),
            utility: finished_run.utility(world).map(|number| number.to_string()),
            success: world
                .task
                .is_defined()
                .then(|| finished_run.is_successful(world)),
        }
    }
}

impl<'a> StateBasedAgentTraceJson<'a> {
    /// Returns `None` if `agent` is not state-based, or the file lists no percepts.
    fn new(scenario: &'a Scenario, agent: &NamedAgent) -> Option<Self> {
        if scenario.input_percepts.is_empty() {
            return None;
        }
        let steps = agent
            .as_state_based()?
            .trace_percepts(&scenario.input_percepts);
        let internal_states = steps
            .iter()
            .map(|step| agent.format_internal_state(step.state_after));
        let actions = steps
            .iter()
            .map(|step| Some(scenario.names.name_of(step.action?)));
        Some(Self {
            internal_states: internal_states.collect(),
            actions: actions.collect(),
        })
    }
}
