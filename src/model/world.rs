//! An environment ⟨E, e0, τ⟩ (§2.5), with the utility and the task that are set in it (§2.6).

use super::number::{Number, Probability};
use super::perception::PerceptionFunction;
use super::run::{Action, Run, RunElement};
use super::scoring::Scoring;
use super::successors::Successors;
use super::suffix_table::{RunPattern, SuffixCursor, SuffixTable};
use super::task::Task;

#[derive(Clone, Debug, Default)]
pub struct World {
    /// e0, which may be random.
    pub initial_states: Successors,
    /// τ: R^Ac → 2^E.
    pub transitions: SuffixTable<Successors>,
    /// The maximum number of actions in a run.
    pub horizon: Option<usize>,
    pub scoring: Scoring,
    pub state_scores: SuffixTable<Number>,
    pub action_costs: SuffixTable<Number>,
    pub see: PerceptionFunction,
    pub task: Task,
    /// P(r) for complete runs, for a world whose τ gives no probabilities.
    pub run_probabilities: SuffixTable<Probability>,
}

impl World {
    /// Returns the entry of τ that applies to `run` followed by `action`.
    pub fn tau(&self, run: &Run, action: Action) -> Option<&(RunPattern, Successors)> {
        self.transitions
            .lookup(run.elements().chain([action.into()]))
    }

    /// Returns the actions for which τ is defined after `run`. There are none at the horizon.
    pub fn available_actions(&self, run: &Run) -> Vec<Action> {
        if self.is_at_horizon(run.transitions.len()) {
            return Vec::new();
        }
        self.list_actions_at_cursor(self.transitions.compute_cursor(run.elements()))
    }

    /// Returns the actions for which τ is defined at `cursor`, in ascending order.
    pub(super) fn list_actions_at_cursor(&self, cursor: SuffixCursor) -> Vec<Action> {
        let elements = self.transitions.iter_pattern_completing_elements(cursor);
        let mut actions: Vec<_> = elements.filter_map(RunElement::as_action).collect();
        actions.sort();
        actions.dedup();
        actions
    }

    pub fn is_at_horizon(&self, action_count: usize) -> bool {
        self.horizon.is_some_and(|horizon| action_count >= horizon)
    }

    /// Returns the probability of the last state of `run`, given everything before that state.
    pub fn find_last_transition_probability(&self, run: &Run) -> Option<&Probability> {
        let Some(&(action, state)) = run.transitions.last() else {
            return self.initial_states.find_probability(run.initial_state);
        };
        let (_, successors) = self.tau(&run.prefix(run.transitions.len() - 1), action)?;
        successors.find_probability(state)
    }

    /// Returns whether there is an initial state. A world file may define agents and nothing else.
    pub fn has_environment(&self) -> bool {
        !self.initial_states.is_empty()
    }

    /// Returns whether e0 and τ give a probability to every state that they list.
    pub fn has_all_probabilities(&self) -> bool {
        self.iter_transition_probabilities()
            .all(|probability| probability.is_some())
    }

    /// Yields the probability, if it is known, of each state that τ or e0 lists.
    pub(super) fn iter_transition_probabilities(
        &self,
    ) -> impl Iterator<Item = Option<&Probability>> {
        self.transitions
            .values()
            .chain([&self.initial_states])
            .flat_map(Successors::iter)
            .map(|(_, probability)| probability)
    }

    pub fn has_utility(&self) -> bool {
        !self.state_scores.is_empty() || !self.action_costs.is_empty()
    }

    /// A world with no state scores uses [`Scoring::Sum`], under which every state then scores 0.
    pub fn effective_scoring(&self) -> Scoring {
        if self.state_scores.is_empty() {
            Scoring::Sum
        } else {
            self.scoring
        }
    }

    /// Returns the number of leading states of `run` whose scores do not affect its utility.
    pub fn count_leading_unscored_states(&self, run: &Run) -> usize {
        if self.effective_scoring() == Scoring::Last {
            run.transitions.len()
        } else {
            0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;
    use crate::model::test_world::*;

    #[test]
    fn no_action_is_available_at_the_horizon() {
        let mut world = build_gamble_world();
        let run = Run::from_initial_state(START);
        assert_eq!(world.available_actions(&run), [GAMBLE, SETTLE]);
        world.horizon = Some(0);
        assert_eq!(world.available_actions(&run), []);
    }

    #[test]
    fn the_probability_of_the_last_state_comes_from_tau() {
        let world = build_gamble_world();
        let probability = world.find_last_transition_probability(&build_one_step_run(GAMBLE, LOSS));
        assert_eq!(probability.map(Probability::value), Some(&ratio(1, 4)));
    }

    #[test]
    fn a_world_with_no_initial_state_has_no_environment() {
        assert!(!World::default().has_environment());
        assert!(build_gamble_world().has_environment());
    }
}
