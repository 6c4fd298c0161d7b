//! The interface through which the solver runs any kind of agent.

use std::hash::Hash;

use super::run::{Action, Run, State};

/// A rule that chooses actions from the run so far (§2.5), evaluated one state at a time.
pub trait Policy {
    /// Everything that the policy retains about the run so far.
    type State: Copy + Eq + Hash;

    /// Returns the policy's state on reaching `state`. `previous` holds the policy's previous state
    /// and the action taken there, and is `None` at the start of a run.
    fn compute_next_policy_state(
        &self,
        previous: Option<(Self::State, Action)>,
        state: State,
    ) -> Self::State;

    /// Returns the actions to follow, or `None` if the policy has no rule for `policy_state`.
    /// `available_actions` are the actions for which τ is defined.
    fn choose_actions(
        &self,
        policy_state: Self::State,
        available_actions: Vec<Action>,
    ) -> Option<Vec<Action>>;

    /// Returns the policy's state at the end of `run`.
    fn compute_policy_state_after_run(&self, run: &Run) -> Self::State {
        let mut policy_state = self.compute_next_policy_state(None, run.initial_state);
        for &(action, state) in &run.transitions {
            policy_state = self.compute_next_policy_state(Some((policy_state, action)), state);
        }
        policy_state
    }
}

/// Follows every available action, so its runs are those of all agents together.
pub struct AllActionsPolicy;

impl Policy for AllActionsPolicy {
    type State = ();

    fn compute_next_policy_state(&self, _: Option<((), Action)>, _: State) {}

    fn choose_actions(&self, (): (), available_actions: Vec<Action>) -> Option<Vec<Action>> {
        Some(available_actions)
    }
}
