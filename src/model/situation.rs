//! Evaluates a world's tables incrementally, one run element at a time.

use super::number::{Number, Probability};
use super::run::{Action, RunElement, State};
use super::successors::Successors;
use super::suffix_table::SuffixCursor;
use super::world::World;

/// Everything that the world's tables can distinguish about a run. Runs that end in equal
/// situations have the same possible continuations, up to the horizon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Situation {
    pub state: State,
    cursors: WorldTableCursors,
}

/// The position of a run in each of the world's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct WorldTableCursors {
    transitions: SuffixCursor,
    state_scores: SuffixCursor,
    action_costs: SuffixCursor,
    goal_patterns: SuffixCursor,
    bad_patterns: SuffixCursor,
}

impl WorldTableCursors {
    const START: Self = Self {
        transitions: SuffixCursor::START,
        state_scores: SuffixCursor::START,
        action_costs: SuffixCursor::START,
        goal_patterns: SuffixCursor::START,
        bad_patterns: SuffixCursor::START,
    };

    fn advance(self, world: &World, element: RunElement) -> Self {
        Self {
            transitions: world.transitions.advance_cursor(self.transitions, element),
            state_scores: world
                .state_scores
                .advance_cursor(self.state_scores, element),
            action_costs: world
                .action_costs
                .advance_cursor(self.action_costs, element),
            goal_patterns: world
                .task
                .goal_patterns
                .advance_cursor(self.goal_patterns, element),
            bad_patterns: world
                .task
                .bad_patterns
                .advance_cursor(self.bad_patterns, element),
        }
    }
}

/// The result of applying τ to one action in one situation.
pub struct Transition<'w> {
    pub successors: &'w Successors,
    pub cost: Option<&'w Number>,
    world: &'w World,
    cursors: WorldTableCursors,
}

impl<'w> Transition<'w> {
    pub fn iter_next_situations(
        &self,
    ) -> impl Iterator<Item = (Situation, Option<&'w Probability>)> {
        self.successors
            .iter()
            .map(|(state, probability)| (self.compute_next_situation(state), probability))
    }

    pub fn compute_next_situation(&self, state: State) -> Situation {
        Situation {
            state,
            cursors: self.cursors.advance(self.world, state.into()),
        }
    }
}

impl World {
    /// Returns the transition into the initial states, which begins every run.
    pub fn initial_transition(&self) -> Transition<'_> {
        Transition {
            successors: &self.initial_states,
            cost: None,
            world: self,
            cursors: WorldTableCursors::START,
        }
    }

    /// Returns `None` if τ is not defined for `action` in `situation`.
    pub fn find_transition(&self, situation: &Situation, action: Action) -> Option<Transition<'_>> {
        let cursors = situation.cursors.advance(self, action.into());
        Some(Transition {
            successors: self.transitions.matching_value(cursors.transitions)?,
            cost: self.action_costs.matching_value(cursors.action_costs),
            world: self,
            cursors,
        })
    }

    /// Returns `None` if `action` ends the run, because τ is undefined or gives the empty set.
    pub fn find_continuing_transition(
        &self,
        situation: &Situation,
        action: Action,
    ) -> Option<Transition<'_>> {
        self.find_transition(situation, action)
            .filter(|transition| !transition.successors.is_empty())
    }

    /// Returns the actions for which τ is defined in `situation`, in ascending order.
    pub fn list_available_actions_in_situation(&self, situation: &Situation) -> Vec<Action> {
        self.list_actions_at_cursor(situation.cursors.transitions)
    }

    pub fn state_score(&self, situation: &Situation) -> Option<&Number> {
        self.state_scores
            .matching_value(situation.cursors.state_scores)
    }

    /// Returns the index of the entry of `state_scores` that applies in `situation`.
    pub(crate) fn score_entry_index(&self, situation: &Situation) -> Option<usize> {
        self.state_scores
            .matching_entry_index(situation.cursors.state_scores)
    }

    pub fn is_in_goal_set(&self, situation: &Situation) -> bool {
        self.task
            .goal_patterns
            .matching_entry(situation.cursors.goal_patterns)
            .is_some()
    }

    pub fn is_in_bad_set(&self, situation: &Situation) -> bool {
        self.task
            .bad_patterns
            .matching_entry(situation.cursors.bad_patterns)
            .is_some()
    }
}
