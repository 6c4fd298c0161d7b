//! The actions that a temporal rule or a task requires of an agent after each history.

use std::collections::VecDeque;

use num_traits::One;

use crate::exercise::prelude::*;
use crate::model::{Percept, World};
use crate::scenario::TemporalRule;
use crate::solver::DecisionTreeNode;

/// The limit on the number of histories that are searched for a conflict.
const MAX_HISTORY_COUNT: usize = 120;

#[derive(Clone)]
pub(super) enum Specification {
    Rule(Box<TemporalRule>),
    /// The agent must succeed on every run. A value of 1 in a node means that success is certain.
    Task(Vec<DecisionTreeNode>),
}

/// A history after which the specification allows exactly one action.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct HistoryWithRequiredAction {
    pub history: Run,
    pub action: Action,
}

impl Specification {
    pub fn list_allowed_actions(&self, world: &World, history: &Run) -> Vec<Action> {
        match self {
            Self::Rule(_) if world.available_actions(history).is_empty() => Vec::new(),
            Self::Rule(rule) => {
                // In a rule's environment, each state has the index of the percept that it gives.
                let percepts = history.states().map(|state| Percept(state.0)).collect_vec();
                let trace = rule.agent.trace_percepts(&percepts);
                trace
                    .last()
                    .and_then(|step| step.action)
                    .into_iter()
                    .collect()
            }
            Self::Task(nodes) => nodes
                .iter()
                .filter(|node| node.history == *history)
                .flat_map(|node| &node.choices)
                .filter(|choice| choice.value.is_one())
                .map(|choice| choice.action)
                .collect(),
        }
    }

    /// Lists the histories that every correct agent can meet and that require one action,
    /// shortest first.
    pub fn list_required_actions(&self, world: &World) -> Vec<HistoryWithRequiredAction> {
        let mut queue: VecDeque<Run> = world
            .initial_states
            .states()
            .map(Run::from_initial_state)
            .collect();
        let mut required_actions = Vec::new();
        while required_actions.len() < MAX_HISTORY_COUNT
            && let Some(history) = queue.pop_front()
        {
            let [action] = self.list_allowed_actions(world, &history)[..] else {
                continue;
            };
            if let Some((_, successors)) = world.tau(&history, action) {
                queue.extend(
                    successors
                        .states()
                        .map(|state| history.with_step(action, state)),
                );
            }
            required_actions.push(HistoryWithRequiredAction { history, action });
        }
        required_actions
    }

    pub fn explain_required_action(
        &self,
        formatter: ScenarioFormatter,
        required: &HistoryWithRequiredAction,
    ) -> Text {
        let HistoryWithRequiredAction { history, action } = required;
        let action_name = formatter.format_name(*action);
        let Self::Task(nodes) = self else {
            let states = Text::join(formatter.format_names(history.states()), ", ");
            return text!(
                "Its states are ({}), so the rule asks for {}.",
                states,
                action_name
            );
        };
        let failures = formatter
            .world
            .available_actions(history)
            .into_iter()
            .filter(|other| other != action)
            .map(|other| explain_unsafe_action(formatter, nodes, history, other))
            .collect_vec();
        if failures.is_empty() {
            return text!("Only {} is listed there.", action_name);
        }
        text!(
            "There, {}, and then the task can fail. So it needs {}.",
            Text::join_with_conjunction(failures, "and"),
            action_name
        )
    }
}

/// Says why success is not certain if an agent takes `action` after `history`.
fn explain_unsafe_action(
    formatter: ScenarioFormatter,
    nodes: &[DecisionTreeNode],
    history: &Run,
    action: Action,
) -> Text {
    let unsafe_state = formatter
        .world
        .tau(history, action)
        .and_then(|(_, successors)| {
            successors.states().find(|&state| {
                let run = history.with_step(action, state);
                nodes
                    .iter()
                    .any(|node| node.history == run && !node.value.is_one())
            })
        });
    let action_name = formatter.format_name(action);
    match unsafe_state {
        Some(state) => text!(
            "{} can lead to {}",
            action_name,
            formatter.format_name(state)
        ),
        None => text!("{} ends the run", action_name),
    }
}

/// Finds two histories that have the same last state and require different actions, which no
/// purely reactive agent can satisfy. The second is as early in `required_actions` as possible.
pub(super) fn find_same_state_action_conflict(
    required_actions: &[HistoryWithRequiredAction],
) -> Option<[HistoryWithRequiredAction; 2]> {
    required_actions
        .iter()
        .enumerate()
        .find_map(|(index, second)| {
            let first = required_actions[..index].iter().find(|first| {
                first.history.last_state() == second.history.last_state()
                    && first.action != second.action
            })?;
            Some([first.clone(), second.clone()])
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::State;

    /// Requires `action` after a history that has `states`.
    fn require_action(states: &[usize], action: usize) -> HistoryWithRequiredAction {
        let mut history = Run::from_initial_state(State(states[0]));
        for &state in &states[1..] {
            history = history.with_step(Action(0), State(state));
        }
        HistoryWithRequiredAction {
            history,
            action: Action(action),
        }
    }

    #[test]
    fn different_actions_in_different_states_do_not_conflict() {
        let required_actions = [require_action(&[0], 0), require_action(&[0, 1], 1)];
        assert_eq!(find_same_state_action_conflict(&required_actions), None);
    }

    #[test]
    fn the_same_action_in_the_same_state_does_not_conflict() {
        let required_actions = [require_action(&[0], 0), require_action(&[0, 0], 0)];
        assert_eq!(find_same_state_action_conflict(&required_actions), None);
    }

    #[test]
    fn the_conflict_with_the_earliest_second_history_is_found() {
        let required_actions = [
            require_action(&[0], 0),
            require_action(&[0, 1], 0),
            require_action(&[0, 1, 1], 1),
            require_action(&[0, 1, 0], 1),
        ];
        let expected = [require_action(&[0, 1], 0), require_action(&[0, 1, 1], 1)];
        assert_eq!(
            find_same_state_action_conflict(&required_actions),
            Some(expected)
        );
    }
}
