//! Enumerates R(Ag, Env) by depth-first search.

use super::error::{EnumerationError, LimitExceeded};
use crate::model::{
    Action, FinishedRun, Number, Policy, Probability, Run, Situation, State, StateVisit,
    TerminationReason, Transition, World,
};

/// The maximum number of runs that [`enumerate_runs`] returns.
pub const MAX_RUNS: usize = 1000;
const MAX_STATE_VISITS: usize = 2_000_000;

pub(super) struct EnumerationLimits {
    pub max_runs: usize,
    /// The maximum number of states in all runs together.
    pub max_state_visits: usize,
    /// The maximum number of actions in one run.
    pub max_run_length: usize,
}

/// Returns R(Ag, Env) in depth-first order, with successors in the order in which τ lists them.
pub fn enumerate_runs<P: Policy>(
    world: &World,
    policy: &P,
) -> Result<Vec<FinishedRun>, EnumerationError> {
    let limits = EnumerationLimits {
        max_runs: MAX_RUNS,
        max_state_visits: MAX_STATE_VISITS,
        max_run_length: usize::MAX,
    };
    enumerate_runs_with_limits(world, policy, limits)
}

/// Like [`enumerate_runs`], but returns `None` as soon as there must be more than `max_runs` runs,
/// or a run with more than `max_run_length` actions.
pub fn enumerate_runs_if_few_and_short<P: Policy>(
    world: &World,
    policy: &P,
    max_runs: usize,
    max_run_length: usize,
) -> Option<Vec<FinishedRun>> {
    let limits = EnumerationLimits {
        max_runs,
        max_state_visits: MAX_STATE_VISITS,
        max_run_length,
    };
    enumerate_runs_with_limits(world, policy, limits).ok()
}

pub(super) fn enumerate_runs_with_limits<P: Policy>(
    world: &World,
    policy: &P,
    limits: EnumerationLimits,
) -> Result<Vec<FinishedRun>, EnumerationError> {
    let mut search = RunSearch {
        world,
        policy,
        stack: Vec::new(),
        path: Vec::new(),
        visits: Vec::new(),
        finished_runs: Vec::new(),
        finished_visit_count: 0,
    };
    search.push_successors(&world.initial_transition(), 0, None);
    while let Some(pending) = search.stack.pop() {
        search.backtrack_and_extend_current_run(&pending);
        search.expand_current_run(&pending)?;
        // Each entry of the stack leads to at least one more run.
        if search.finished_runs.len() + search.stack.len() > limits.max_runs
            || search.finished_visit_count + pending.depth > limits.max_state_visits
            || pending.depth > limits.max_run_length
        {
            return Err(EnumerationError::LimitExceeded(LimitExceeded::RunCount));
        }
    }
    Ok(search.finished_runs)
}

/// A state that the search has yet to visit.
struct PendingVisit<'w, S> {
    /// The number of actions before this state.
    depth: usize,
    /// The argument for [`Policy::compute_next_policy_state`].
    previous: Option<(S, Action)>,
    situation: Situation,
    probability: Option<&'w Probability>,
    cost: Option<&'w Number>,
}

struct RunSearch<'w, P: Policy> {
    world: &'w World,
    policy: &'w P,
    stack: Vec<PendingVisit<'w, P::State>>,
    /// The states of the current run, each with the action that led to it.
    path: Vec<(Option<Action>, State)>,
    /// One visit for each entry of `path`.
    visits: Vec<StateVisit>,
    finished_runs: Vec<FinishedRun>,
    finished_visit_count: usize,
}

impl<'w, P: Policy> RunSearch<'w, P> {
    /// Backtracks the current run to the parent of `pending`, and extends it with `pending`.
    fn backtrack_and_extend_current_run(&mut self, pending: &PendingVisit<P::State>) {
        let PendingVisit {
            depth,
            previous,
            situation,
            probability,
            cost,
        } = *pending;
        self.path.truncate(depth);
        self.path
            .push((previous.map(|(_, action)| action), situation.state));
        self.visits.truncate(depth);
        self.visits
            .push(StateVisit::new(self.world, &situation, probability, cost));
    }

    /// Records each way in which the current run ends here, and pushes each way that it continues.
    fn expand_current_run(
        &mut self,
        pending: &PendingVisit<P::State>,
    ) -> Result<(), EnumerationError> {
        let available_actions = self
            .world
            .list_available_actions_in_situation(&pending.situation);
        if available_actions.is_empty() {
            self.record_finished_run(TerminationReason::NoAvailableAction);
            return Ok(());
        }
        if self.world.is_at_horizon(pending.depth) {
            self.record_finished_run(TerminationReason::HorizonReached);
            return Ok(());
        }

        let policy_state = self
            .policy
            .compute_next_policy_state(pending.previous, pending.situation.state);
        let Some(actions) = self.policy.choose_actions(policy_state, available_actions) else {
            return Err(EnumerationError::MissingRule(self.build_current_run()));
        };
        // The stack is last in, first out.
        for action in actions.into_iter().rev() {
            match self.world.find_transition(&pending.situation, action) {
                None => self.record_finished_run(TerminationReason::UndefinedAction(action)),
                Some(transition) if transition.successors.is_empty() => {
                    self.record_finished_run(TerminationReason::NoSuccessors(action));
                }
                Some(transition) => {
                    let previous = Some((policy_state, action));
                    self.push_successors(&transition, pending.depth + 1, previous);
                }
            }
        }
        Ok(())
    }

    /// Pushes the successors of `transition` in reverse, so that they are popped in order.
    fn push_successors(
        &mut self,
        transition: &Transition<'w>,
        depth: usize,
        previous: Option<(P::State, Action)>,
    ) {
        let first_index = self.stack.len();
        for (situation, probability) in transition.iter_next_situations() {
            let cost = transition.cost;
            self.stack.push(PendingVisit {
                depth,
                previous,
                situation,
                probability,
                cost,
            });
        }
        self.stack[first_index..].reverse();
    }

    fn record_finished_run(&mut self, reason: TerminationReason) {
        let run = self.build_current_run();
        self.finished_visit_count += self.visits.len();
        self.finished_runs.push(FinishedRun::new(
            self.world,
            run,
            reason,
            self.visits.clone(),
        ));
    }

    fn build_current_run(&self) -> Run {
        let (_, initial_state) = self.path[0];
        let transitions = self
            .path
            .iter()
            .filter_map(|&(action, state)| Some((action?, state)));
        Run {
            initial_state,
            transitions: transitions.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::test_world::*;
    use crate::model::{Agent, AllActionsPolicy};

    #[test]
    fn runs_follow_the_order_of_the_actions_and_of_tau() {
        let runs = enumerate_runs(&build_gamble_world(), &AllActionsPolicy).unwrap();
        let last_states: Vec<_> = runs
            .iter()
            .map(|finished| finished.run.last_state())
            .collect();
        assert_eq!(last_states, [WIN, LOSS, DRAW]);
    }

    #[test]
    fn a_missing_rule_is_reported_with_its_run() {
        let error = enumerate_runs(&build_gamble_world(), &Agent::from_rules([])).unwrap_err();
        assert_eq!(
            error,
            EnumerationError::MissingRule(Run::from_initial_state(START))
        );
    }

    #[test]
    fn the_limits_on_runs_are_inclusive() {
        let world = build_gamble_world();
        assert!(enumerate_runs_if_few_and_short(&world, &AllActionsPolicy, 3, 1).is_some());
        assert!(enumerate_runs_if_few_and_short(&world, &AllActionsPolicy, 2, 1).is_none());
        assert!(enumerate_runs_if_few_and_short(&world, &AllActionsPolicy, 3, 0).is_none());
    }
}
