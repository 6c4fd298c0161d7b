//! Properties of an environment that are defined by its runs (§2.5).
//!
//! Each `all_runs` parameter holds the finished runs of all agents.

use itertools::Itertools;

use super::finished_run::FinishedRun;
use super::number::Probability;
use super::run::{Action, Run, State};
use super::successors::Successors;
use super::suffix_table::RunPattern;
use super::world::World;

impl World {
    /// Returns the number of states in the longest prefix of `run` that this environment allows.
    pub fn valid_prefix_len(&self, run: &Run) -> usize {
        if !self.initial_states.contains(run.initial_state) {
            return 0;
        }
        let valid_transition_count = run
            .iter_prefix_action_pairs()
            .zip(run.states().skip(1))
            .take_while(|((history, action), state)| {
                self.is_transition_possible(history, *action, *state)
            })
            .count();
        1 + valid_transition_count
    }

    /// Returns whether `action` can be taken after `history` and can lead to `state`.
    fn is_transition_possible(&self, history: &Run, action: Action, state: State) -> bool {
        !self.is_at_horizon(history.transitions.len())
            && self
                .tau(history, action)
                .is_some_and(|(_, successors)| successors.contains(state))
    }

    /// Returns each reachable history with each of its available actions, and the result of τ.
    pub fn list_reachable_transitions(
        &self,
        all_runs: &[FinishedRun],
    ) -> Vec<(Run, Action, &Successors)> {
        let mut transitions = Vec::new();
        for history in iter_distinct_run_prefixes(all_runs) {
            for action in self.available_actions(&history) {
                if let Some((_, successors)) = self.tau(&history, action) {
                    transitions.push((history.clone(), action, successors));
                }
            }
        }
        transitions
    }

    /// Returns two histories that end in the same state, and an action for which τ differs between
    /// them. An environment is history-dependent exactly when these exist.
    pub fn find_history_dependence_example(
        &self,
        all_runs: &[FinishedRun],
    ) -> Option<(Run, Run, Action)> {
        let histories = iter_distinct_run_prefixes(all_runs)
            .filter(|history| !self.is_at_horizon(history.transitions.len()))
            .collect_vec();
        histories
            .iter()
            .array_combinations()
            .filter(|[first, second]| first.last_state() == second.last_state())
            .find_map(|[first, second]| {
                let action = self.find_action_with_different_successors(first, second)?;
                Some((first.clone(), second.clone(), action))
            })
    }

    fn find_action_with_different_successors(&self, first: &Run, second: &Run) -> Option<Action> {
        let mut actions = self
            .available_actions(first)
            .into_iter()
            .chain(self.available_actions(second));
        actions.find(|&action| {
            self.list_sorted_successors(first, action)
                != self.list_sorted_successors(second, action)
        })
    }

    fn list_sorted_successors(
        &self,
        history: &Run,
        action: Action,
    ) -> Vec<(State, Option<&Probability>)> {
        let Some((_, successors)) = self.tau(history, action) else {
            return Vec::new();
        };
        successors
            .iter()
            .sorted_by_key(|&(state, _)| state)
            .collect()
    }

    /// Returns the same environment with a complete run as each pattern, as the book writes τ.
    pub fn to_complete_run_patterns(&self, all_runs: &[FinishedRun]) -> Self {
        let transitions = self
            .list_reachable_transitions(all_runs)
            .into_iter()
            .sorted_by_key(|(history, ..)| history.transitions.len())
            .map(|(history, action, successors)| {
                let elements = history.elements().chain([action.into()]);
                (RunPattern::from_complete_run(elements), successors.clone())
            })
            .collect();
        Self {
            transitions,
            ..self.clone()
        }
    }

    /// Returns this world with history ignored: for each state and action, the first of the least
    /// specific entries applies to every run.
    pub fn to_history_independent(&self) -> Self {
        let transitions = self
            .transitions
            .entries()
            .iter()
            .sorted_by_key(|(pattern, _)| pattern.specificity())
            .map(|(pattern, successors)| {
                let state_and_action = pattern.elements.iter().copied().tail(2);
                (
                    RunPattern::from_suffix(state_and_action),
                    successors.clone(),
                )
            })
            .unique_by(|(pattern, _)| pattern.clone())
            .collect();
        Self {
            transitions,
            ..self.clone()
        }
    }
}

/// Yields each distinct prefix of `runs`.
fn iter_distinct_run_prefixes(runs: &[FinishedRun]) -> impl Iterator<Item = Run> {
    runs.iter()
        .flat_map(|finished| finished.run.prefixes())
        .unique()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::test_world::*;

    #[test]
    fn the_valid_prefix_ends_before_the_first_impossible_state() {
        let world = build_gamble_world();
        assert_eq!(world.valid_prefix_len(&Run::from_initial_state(WIN)), 0);
        assert_eq!(world.valid_prefix_len(&build_one_step_run(SETTLE, WIN)), 1);
        assert_eq!(world.valid_prefix_len(&build_one_step_run(GAMBLE, WIN)), 2);
    }

    #[test]
    fn a_longer_pattern_with_other_successors_makes_a_world_history_dependent() {
        let mut world = build_cyclic_world();
        let second_gamble = RunPattern::from_suffix([GAMBLE.into(), START.into(), GAMBLE.into()]);
        let entry = (second_gamble, Successors::from_states([WIN]));
        world.transitions = world
            .transitions
            .entries()
            .iter()
            .cloned()
            .chain([entry])
            .collect();
        let history = build_one_step_run(GAMBLE, START);
        let all_runs = [FinishedRun::from_run(&world, &history.with_step(GAMBLE, WIN)).unwrap()];

        let expected = (Run::from_initial_state(START), history, GAMBLE);
        assert_eq!(
            world.find_history_dependence_example(&all_runs),
            Some(expected)
        );
        assert_eq!(
            world
                .to_history_independent()
                .find_history_dependence_example(&all_runs),
            None
        );
    }
}
