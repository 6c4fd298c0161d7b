//! Decides behavioural equivalence (§2.5) without enumerating runs.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::budget::SolverBudget;
use super::error::LimitExceeded;
use crate::model::{Action, Policy, Run, Situation, World};

/// A history that two agents can both have, and the different actions that they take after it.
pub struct AgentActionDivergence {
    pub common_prefix: Run,
    pub actions: [Action; 2],
}

/// A situation, with the state of each of the two agents.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SituationWithAgentPairStates<S> {
    situation: Situation,
    agent_states: [S; 2],
}

/// How the search first reached a [`SituationWithAgentPairStates`].
#[derive(Clone, Copy)]
struct SearchParentLink {
    depth: usize,
    /// The index of the previous joint state, and the action taken there.
    parent: Option<(usize, Action)>,
}

/// The joint states in breadth-first order, which makes this the search's queue too.
type VisitedStates<S> = IndexMap<SituationWithAgentPairStates<S>, SearchParentLink, FxBuildHasher>;

/// Returns the earliest divergence, or `None` if `agents` have the same runs. Different actions
/// that both end the run are not a divergence.
pub fn find_divergence<P: Policy>(
    world: &World,
    agents: [&P; 2],
    budget: &mut SolverBudget,
) -> Result<Option<AgentActionDivergence>, LimitExceeded> {
    let mut visited = collect_initial_joint_states(world, agents);
    for index in 0.. {
        let Some((&joint_state, &SearchParentLink { depth, .. })) = visited.get_index(index) else {
            break;
        };
        if world.is_at_horizon(depth) {
            break;
        }
        budget.remaining_situations = budget
            .remaining_situations
            .checked_sub(1)
            .ok_or(LimitExceeded::GraphSize)?;

        let Some(actions) = choose_action_for_each_agent(world, agents, joint_state) else {
            continue;
        };
        let [action, other_action] = actions;
        let find_transition =
            |action| world.find_continuing_transition(&joint_state.situation, action);
        if action != other_action {
            if actions
                .into_iter()
                .any(|action| find_transition(action).is_some())
            {
                let common_prefix = reconstruct_run(&visited, index);
                return Ok(Some(AgentActionDivergence {
                    common_prefix,
                    actions,
                }));
            }
        } else if let Some(transition) = find_transition(action) {
            for (situation, _) in transition.iter_next_situations() {
                let agent_states = std::array::from_fn(|agent_index| {
                    let previous = (joint_state.agent_states[agent_index], action);
                    agents[agent_index].compute_next_policy_state(Some(previous), situation.state)
                });
                visited
                    .entry(SituationWithAgentPairStates {
                        situation,
                        agent_states,
                    })
                    .or_insert(SearchParentLink {
                        depth: depth + 1,
                        parent: Some((index, action)),
                    });
            }
        }
    }
    Ok(None)
}

fn collect_initial_joint_states<P: Policy>(
    world: &World,
    agents: [&P; 2],
) -> VisitedStates<P::State> {
    let mut visited = VisitedStates::default();
    for (situation, _) in world.initial_transition().iter_next_situations() {
        let agent_states =
            agents.map(|agent| agent.compute_next_policy_state(None, situation.state));
        let joint_state = SituationWithAgentPairStates {
            situation,
            agent_states,
        };
        visited.insert(
            joint_state,
            SearchParentLink {
                depth: 0,
                parent: None,
            },
        );
    }
    visited
}

/// Returns `None` if no action is available, or if either agent has no rule.
fn choose_action_for_each_agent<P: Policy>(
    world: &World,
    [first_agent, second_agent]: [&P; 2],
    joint_state: SituationWithAgentPairStates<P::State>,
) -> Option<[Action; 2]> {
    let available_actions = world.list_available_actions_in_situation(&joint_state.situation);
    if available_actions.is_empty() {
        return None;
    }
    let [first_state, second_state] = joint_state.agent_states;
    Some([
        first_agent
            .choose_actions(first_state, available_actions.clone())?
            .pop()?,
        second_agent
            .choose_actions(second_state, available_actions)?
            .pop()?,
    ])
}

/// Returns the run by which the search reached the joint state at `index`.
fn reconstruct_run<S>(visited: &VisitedStates<S>, mut index: usize) -> Run {
    let joint_states = visited.keys();
    let mut transitions = Vec::new();
    while let Some((parent_index, action)) = visited[index].parent {
        transitions.push((action, joint_states[index].situation.state));
        index = parent_index;
    }
    transitions.reverse();
    Run {
        initial_state: joint_states[index].situation.state,
        transitions,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Agent;
    use crate::model::test_world::*;

    fn compare_agents(first: &Agent, second: &Agent) -> Option<AgentActionDivergence> {
        find_divergence(
            &build_gamble_world(),
            [first, second],
            &mut SolverBudget::full(),
        )
        .unwrap()
    }

    #[test]
    fn agents_diverge_where_their_actions_differ() {
        let gambler = Agent::from_reactive_table([(START, GAMBLE)]);
        let settler = Agent::from_reactive_table([(START, SETTLE)]);
        let divergence = compare_agents(&gambler, &settler).unwrap();
        assert_eq!(divergence.common_prefix, Run::from_initial_state(START));
        assert_eq!(divergence.actions, [GAMBLE, SETTLE]);
    }

    #[test]
    fn a_rule_that_is_never_used_causes_no_divergence() {
        let first = Agent::from_reactive_table([(START, SETTLE), (WIN, GAMBLE)]);
        let second = Agent::from_reactive_table([(START, SETTLE), (WIN, SETTLE)]);
        assert!(compare_agents(&first, &second).is_none());
    }
}
