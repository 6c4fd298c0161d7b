//! An agent that is either standard or state-based (§2.5), as a [`Policy`].

use super::policy::Policy;
use super::run::{Action, Run, State};
use super::standard_agent::{RuleCursors, StandardAgent};
use super::state_based_agent::{InternalState, StateBasedAgent};
use super::suffix_table::RunPattern;

#[derive(Clone, Debug)]
pub enum Agent {
    Standard(StandardAgent),
    StateBased(StateBasedAgent),
}

/// What an [`Agent`] retains about a run. Each kind of agent leaves the other's field constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AgentState {
    rule_cursors: RuleCursors,
    internal_state: InternalState,
}

impl Agent {
    pub fn from_rules(rules: impl IntoIterator<Item = (RunPattern, Action)>) -> Self {
        Self::Standard(StandardAgent {
            state_rules: rules.into_iter().collect(),
            ..StandardAgent::default()
        })
    }

    /// Returns the purely reactive agent Ag: E → Ac that `table` defines.
    pub fn from_reactive_table(table: impl IntoIterator<Item = (State, Action)>) -> Self {
        let rules = table
            .into_iter()
            .map(|(state, action)| (RunPattern::from_element(state), action));
        Self::from_rules(rules)
    }

    /// Returns the rule that applies after `run`. A state-based agent has no such rules.
    pub fn find_rule_after(&self, run: &Run) -> Option<&(RunPattern, Action)> {
        match self {
            Self::Standard(agent) => {
                agent.find_matching_rule(self.compute_policy_state_after_run(run).rule_cursors)
            }
            Self::StateBased(_) => None,
        }
    }

    /// Returns Ag(r), or `None` if the agent has no rule for `run`.
    pub fn find_action_after(&self, run: &Run) -> Option<Action> {
        self.action(self.compute_policy_state_after_run(run))
    }

    /// Returns the action of each of the agent's rules.
    pub fn list_rule_actions(&self) -> Vec<Action> {
        match self {
            Self::Standard(agent) => agent
                .state_rules
                .values()
                .chain(agent.percept_rules.values())
                .copied()
                .collect(),
            Self::StateBased(agent) => agent.actions.values().copied().collect(),
        }
    }

    /// Returns whether the agent has a rule at every point where `run` takes an action.
    pub fn has_rule_at_every_decision(&self, run: &Run) -> bool {
        let mut agent_state = self.compute_next_policy_state(None, run.initial_state);
        for &(action, state) in &run.transitions {
            if self.action(agent_state).is_none() {
                return false;
            }
            agent_state = self.compute_next_policy_state(Some((agent_state, action)), state);
        }
        true
    }

    pub fn action(&self, agent_state: AgentState) -> Option<Action> {
        match self {
            Self::Standard(agent) => agent
                .find_matching_rule(agent_state.rule_cursors)
                .map(|&(_, action)| action),
            Self::StateBased(agent) => agent.action(agent_state.internal_state),
        }
    }
}

impl Policy for Agent {
    type State = AgentState;

    fn compute_next_policy_state(
        &self,
        previous: Option<(AgentState, Action)>,
        state: State,
    ) -> AgentState {
        match self {
            Self::Standard(agent) => {
                let cursors = previous.map_or(RuleCursors::START, |(agent_state, action)| {
                    agent.advance_cursors_by_action(agent_state.rule_cursors, action)
                });
                AgentState {
                    rule_cursors: agent.advance_cursors_by_state(cursors, state),
                    internal_state: InternalState(0),
                }
            }
            Self::StateBased(agent) => {
                let internal_state = previous.map_or(agent.initial_state, |(agent_state, _)| {
                    agent_state.internal_state
                });
                AgentState {
                    rule_cursors: RuleCursors::START,
                    internal_state: agent.next(internal_state, agent.see.see(state)),
                }
            }
        }
    }

    /// An agent needs no rule where only one action is available.
    fn choose_actions(
        &self,
        agent_state: AgentState,
        available_actions: Vec<Action>,
    ) -> Option<Vec<Action>> {
        match self.action(agent_state) {
            Some(action) => Some(vec![action]),
            None => (available_actions.len() == 1).then_some(available_actions),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Percept;
    use crate::model::test_world::{GAMBLE, SETTLE, START, WIN, build_one_step_run};

    #[test]
    fn a_state_rule_wins_a_tie_with_a_percept_rule() {
        let agent = Agent::Standard(StandardAgent {
            state_rules: [(RunPattern::from_element(START), GAMBLE)]
                .into_iter()
                .collect(),
            percept_rules: [(RunPattern::from_element(Percept(0)), SETTLE)]
                .into_iter()
                .collect(),
            ..StandardAgent::default()
        });
        assert_eq!(
            agent.find_action_after(&Run::from_initial_state(START)),
            Some(GAMBLE)
        );
    }

    #[test]
    fn no_rule_is_needed_for_the_last_state_of_a_run() {
        let agent = Agent::from_reactive_table([(START, GAMBLE)]);
        let run = build_one_step_run(GAMBLE, WIN);
        assert!(agent.has_rule_at_every_decision(&run));
        assert!(!agent.has_rule_at_every_decision(&run.with_step(GAMBLE, START)));
    }

    #[test]
    fn no_rule_is_needed_for_a_single_available_action() {
        let agent = Agent::from_rules([]);
        let agent_state = agent.compute_next_policy_state(None, START);
        assert_eq!(
            agent.choose_actions(agent_state, vec![SETTLE]),
            Some(vec![SETTLE])
        );
        assert_eq!(
            agent.choose_actions(agent_state, vec![GAMBLE, SETTLE]),
            None
        );
    }
}
