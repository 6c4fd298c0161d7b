//! The agents that the explorer can select, and their policies with the learner's overrides
//! applied.

use crate::model::{Action, Agent, Policy, Run, Situation, State, World};
use crate::scenario::{NamedAgent, Scenario};
use crate::solver::{
    AgentUtilityAndSuccess, Objective, OptimalPolicy, ProgressCounter, SolverBudget,
};

/// The explorer offers an optimal agent for the first of these objectives that can be solved.
const OPTIMAL_AGENT_NAMES: [(Objective, &str); 3] = [
    (Objective::ExpectedUtility, "the optimal agent"),
    (Objective::SuccessProbability, "the likeliest to succeed"),
    (Objective::CertainSuccess, "the safest agent"),
];

/// Holds no number: a table displays each value as "unknown", and no chart or comparison is built.
const UNKNOWN_VALUES: AgentUtilityAndSuccess = AgentUtilityAndSuccess {
    utility: None,
    success: None,
};

pub(super) struct ExplorerAgent {
    pub name: String,
    pub values: AgentUtilityAndSuccess,
    /// The index in `Scenario::agents`, or `None` if the explorer created this agent.
    scenario_agent_index: Option<usize>,
    optimal_policy: Option<OptimalPolicy>,
}

impl ExplorerAgent {
    /// Returns the scenario's agents, whose values are `values`, and an optimal agent. If there are
    /// none, returns an agent that always takes the first available action.
    pub fn build_selectable_agents(
        scenario: &Scenario,
        values: impl Iterator<Item = AgentUtilityAndSuccess>,
    ) -> Vec<Self> {
        let mut agents = Vec::new();
        for (index, (named_agent, values)) in scenario.agents.iter().zip(values).enumerate() {
            agents.push(Self {
                name: named_agent.name.clone(),
                values,
                scenario_agent_index: Some(index),
                optimal_policy: None,
            });
        }
        let optimal_agent = OPTIMAL_AGENT_NAMES
            .into_iter()
            .find_map(|(objective, name)| {
                let policy = OptimalPolicy::solve(&scenario.world, objective)?;
                Some(Self::from_policy(scenario, name, Some(policy)))
            });
        agents.extend(optimal_agent);
        if agents.is_empty() {
            agents.push(Self::from_policy(scenario, "a first-choice agent", None));
        }
        agents
    }

    fn from_policy(scenario: &Scenario, name: &str, optimal_policy: Option<OptimalPolicy>) -> Self {
        let mut agent = Self {
            name: name.into(),
            values: UNKNOWN_VALUES,
            scenario_agent_index: None,
            optimal_policy,
        };
        let no_overrides = Agent::from_rules([]);
        let policy = agent.apply_overrides(scenario, &no_overrides);
        agent.values = evaluate_policy_or_unknown(&scenario.world, &policy);
        agent
    }

    pub fn apply_overrides<'a>(
        &'a self,
        scenario: &'a Scenario,
        overrides: &'a Agent,
    ) -> OverriddenAgent<'a> {
        OverriddenAgent {
            scenario,
            name: &self.name,
            scenario_agent: self
                .scenario_agent_index
                .map(|index| &scenario.agents[index]),
            optimal_policy: self.optimal_policy.as_ref(),
            overrides,
        }
    }
}

/// Returns `None` if evaluating `policy` exceeds `budget`.
pub(super) fn evaluate_policy_within_budget(
    world: &World,
    policy: &impl Policy,
    mut budget: SolverBudget,
) -> Option<AgentUtilityAndSuccess> {
    let computation =
        AgentUtilityAndSuccess::plan_agent_evaluation(world, policy, &mut budget).ok()?;
    Some(computation.run(&ProgressCounter::default()))
}

/// Evaluates `policy` with the full budget. Returns [`UNKNOWN_VALUES`] if that fails.
pub(super) fn evaluate_policy_or_unknown(
    world: &World,
    policy: &impl Policy,
) -> AgentUtilityAndSuccess {
    evaluate_policy_within_budget(world, policy, SolverBudget::full()).unwrap_or(UNKNOWN_VALUES)
}

/// An agent with overrides applied. If an override leads to a run for which the agent has no rule,
/// it takes the first available action.
pub struct OverriddenAgent<'a> {
    pub scenario: &'a Scenario,
    pub name: &'a str,
    pub scenario_agent: Option<&'a NamedAgent>,
    optimal_policy: Option<&'a OptimalPolicy>,
    overrides: &'a Agent,
}

type AgentPolicyState = <Agent as Policy>::State;

/// The state of each policy in an [`OverriddenAgent`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CombinedPolicyState {
    overrides: AgentPolicyState,
    scenario_agent: Option<AgentPolicyState>,
    optimal_policy: Option<usize>,
}

/// What the world and the agent retain of a run, so that the next step takes constant time.
#[derive(Clone, Copy)]
pub struct RunCursor {
    situation: Situation,
    policy_state: CombinedPolicyState,
    action_count: usize,
}

impl RunCursor {
    pub fn state(self) -> State {
        self.situation.state
    }
}

impl OverriddenAgent<'_> {
    /// Returns whether the agent is one of the scenario's reactive agents, ignoring overrides.
    pub fn is_reactive(&self) -> bool {
        self.scenario_agent.is_some_and(NamedAgent::is_reactive)
    }

    /// Returns `None` if `run` has ended.
    pub fn choose_action_after_run(&self, run: &Run) -> Option<Action> {
        self.choose_action_for_policy_state(
            self.compute_policy_state_after_run(run),
            self.scenario.world.available_actions(run),
        )
    }

    pub fn choose_action_at_cursor(&self, cursor: RunCursor) -> Option<Action> {
        self.choose_action_for_policy_state(
            cursor.policy_state,
            self.list_available_actions(cursor),
        )
    }

    fn choose_action_for_policy_state(
        &self,
        policy_state: CombinedPolicyState,
        available_actions: Vec<Action>,
    ) -> Option<Action> {
        if available_actions.is_empty() {
            return None;
        }
        self.choose_actions(policy_state, available_actions)?.pop()
    }

    fn list_available_actions(&self, cursor: RunCursor) -> Vec<Action> {
        let world = &self.scenario.world;
        if world.is_at_horizon(cursor.action_count) {
            Vec::new()
        } else {
            world.list_available_actions_in_situation(&cursor.situation)
        }
    }

    pub fn create_initial_cursor(&self, state: State) -> RunCursor {
        RunCursor {
            situation: self
                .scenario
                .world
                .initial_transition()
                .compute_next_situation(state),
            policy_state: self.compute_next_policy_state(None, state),
            action_count: 0,
        }
    }

    /// Returns the action at `cursor` and a cursor for each successor, or `None` if the run has
    /// ended.
    pub fn compute_action_and_successor_cursors(
        &self,
        cursor: RunCursor,
    ) -> Option<(Action, Vec<RunCursor>)> {
        let action = self.choose_action_at_cursor(cursor)?;
        let transition = self
            .scenario
            .world
            .find_transition(&cursor.situation, action)?;
        if transition.successors.is_empty() {
            return None;
        }
        let successors = transition
            .iter_next_situations()
            .map(|(situation, _)| RunCursor {
                situation,
                policy_state: self.compute_next_policy_state(
                    Some((cursor.policy_state, action)),
                    situation.state,
                ),
                action_count: cursor.action_count + 1,
            });
        Some((action, successors.collect()))
    }

    pub fn has_overrides(&self) -> bool {
        matches!(self.overrides, Agent::Standard(rules) if !rules.state_rules.is_empty())
    }

    pub fn is_overridden_at(&self, cursor: RunCursor) -> bool {
        self.overrides
            .action(cursor.policy_state.overrides)
            .is_some_and(|action| self.list_available_actions(cursor).contains(&action))
    }

    /// Returns whether several actions are available at `cursor`, and no rule or override picks
    /// one.
    pub fn is_rule_missing_at(&self, cursor: RunCursor) -> bool {
        let has_no_rule = self
            .scenario_agent
            .zip(cursor.policy_state.scenario_agent)
            .is_some_and(|(named_agent, state)| named_agent.agent.action(state).is_none());
        has_no_rule
            && !self.is_overridden_at(cursor)
            && self.list_available_actions(cursor).len() > 1
    }
}

impl Policy for OverriddenAgent<'_> {
    type State = CombinedPolicyState;

    fn compute_next_policy_state(
        &self,
        previous: Option<(Self::State, Action)>,
        state: State,
    ) -> Self::State {
        let previous_overrides = previous.map(|(combined, action)| (combined.overrides, action));
        let previous_agent =
            previous.and_then(|(combined, action)| Some((combined.scenario_agent?, action)));
        let previous_optimal = previous.map(|(combined, action)| (combined.optimal_policy, action));
        CombinedPolicyState {
            overrides: self
                .overrides
                .compute_next_policy_state(previous_overrides, state),
            scenario_agent: self.scenario_agent.map(|named_agent| {
                named_agent
                    .agent
                    .compute_next_policy_state(previous_agent, state)
            }),
            optimal_policy: self
                .optimal_policy
                .and_then(|policy| policy.compute_next_policy_state(previous_optimal, state)),
        }
    }

    fn choose_actions(
        &self,
        state: Self::State,
        available_actions: Vec<Action>,
    ) -> Option<Vec<Action>> {
        // Given no available actions, a policy answers only from its own rules.
        self.overrides
            .choose_actions(state.overrides, Vec::new())
            .filter(|actions| available_actions.contains(&actions[0]))
            .or_else(|| {
                self.scenario_agent?
                    .agent
                    .choose_actions(state.scenario_agent?, Vec::new())
            })
            .or_else(|| {
                self.optimal_policy?
                    .choose_actions(state.optimal_policy, Vec::new())
            })
            .or_else(|| Some(vec![*available_actions.first()?]))
    }
}
