//! A member of R(Ag, Env) (§2.5), with its probability (§2.6).

use std::collections::BTreeSet;

use num_bigint::BigInt;

use super::number::{Number, Probability};
use super::run::{Action, Run};
use super::situation::Situation;
use super::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerminationReason {
    HorizonReached,
    /// τ is not defined for any action after the run.
    NoAvailableAction,
    /// The agent takes this action, and τ gives the empty set.
    NoSuccessors(Action),
    /// The agent takes this action, for which τ is not defined.
    UndefinedAction(Action),
}

/// The values of one state of a run, and of the transition that led to that state.
#[derive(Clone, Debug)]
pub struct StateVisit {
    pub probability: Option<Probability>,
    pub cost: Option<Number>,
    pub score: Option<Number>,
    pub is_goal: bool,
    pub is_bad: bool,
}

impl StateVisit {
    pub(crate) fn new(
        world: &World,
        situation: &Situation,
        probability: Option<&Probability>,
        cost: Option<&Number>,
    ) -> Self {
        Self {
            probability: probability.cloned(),
            cost: cost.cloned(),
            score: world.state_score(situation).cloned(),
            is_goal: world.is_in_goal_set(situation),
            is_bad: world.is_in_bad_set(situation),
        }
    }
}

/// A run that has terminated. Its methods return `None` for a value that the world does not define.
#[derive(Clone, Debug)]
pub struct FinishedRun {
    pub run: Run,
    pub termination_reason: TerminationReason,
    /// One visit for each state of `run`.
    pub visits: Vec<StateVisit>,
    /// The run's entry in [`World::run_probabilities`].
    pub declared_probability: Option<Probability>,
}

impl FinishedRun {
    pub(crate) fn new(
        world: &World,
        run: Run,
        termination_reason: TerminationReason,
        visits: Vec<StateVisit>,
    ) -> Self {
        // Most worlds declare no probabilities, and a lookup would still iterate over the run.
        let declared_probability = if world.run_probabilities.is_empty() {
            None
        } else {
            world
                .run_probabilities
                .lookup(run.elements())
                .map(|(_, probability)| probability.clone())
        };
        Self {
            run,
            termination_reason,
            visits,
            declared_probability,
        }
    }

    /// Treats `run` as finished, even if it could continue. Returns `None` if τ does not allow it.
    pub fn from_run(world: &World, run: &Run) -> Option<Self> {
        let mut transition = world.initial_transition();
        let mut visits = Vec::new();
        for (depth, state) in run.states().enumerate() {
            let (situation, probability) = transition
                .iter_next_situations()
                .find(|(next, _)| next.state == state)?;
            visits.push(StateVisit::new(
                world,
                &situation,
                probability,
                transition.cost,
            ));
            if let Some(&(action, _)) = run.transitions.get(depth) {
                transition = world.find_transition(&situation, action)?;
            }
        }
        let termination_reason = if world.is_at_horizon(run.transitions.len()) {
            TerminationReason::HorizonReached
        } else {
            TerminationReason::NoAvailableAction
        };
        Some(Self::new(world, run.clone(), termination_reason, visits))
    }

    /// Returns P(r | Ag, Env) (§2.6).
    pub fn probability(&self) -> Option<Number> {
        self.multiply_transition_probabilities()
            .or_else(|| Some(self.declared_probability.as_ref()?.value().clone()))
    }

    pub fn has_transition_probabilities(&self) -> bool {
        self.visits.iter().all(|visit| visit.probability.is_some())
    }

    pub fn multiply_transition_probabilities(&self) -> Option<Number> {
        // Multiplying `Number`s would reduce the fraction after every factor.
        let mut numerator = BigInt::from(1);
        let mut denominator = BigInt::from(1);
        for visit in &self.visits {
            let probability = visit.probability.as_ref()?.value();
            numerator *= probability.numer();
            denominator *= probability.denom();
        }
        Some(Number::new(numerator, denominator))
    }

    /// Returns the action taken after `depth` others, including an action that ended the run.
    pub fn action_at(&self, depth: usize) -> Option<Action> {
        if let Some(&(action, _)) = self.run.transitions.get(depth) {
            return Some(action);
        }
        match self.termination_reason {
            TerminationReason::NoSuccessors(action)
            | TerminationReason::UndefinedAction(action) => Some(action),
            TerminationReason::HorizonReached | TerminationReason::NoAvailableAction => None,
        }
    }

    pub fn action_costs(&self) -> impl Iterator<Item = &Number> {
        self.visits.iter().filter_map(|visit| visit.cost.as_ref())
    }
}

/// Returns R(Ag, Env). Two agents are behaviourally equivalent when these sets are equal (§2.5).
pub fn collect_run_set(runs: &[FinishedRun]) -> BTreeSet<Run> {
    runs.iter().map(|finished| finished.run.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;
    use crate::model::test_world::*;

    #[test]
    fn the_probability_of_a_run_is_the_product_over_its_transitions() {
        let run = FinishedRun::from_run(&build_gamble_world(), &build_one_step_run(GAMBLE, WIN));
        assert_eq!(run.unwrap().probability(), Some(ratio(3, 4)));
    }

    #[test]
    fn a_run_that_tau_does_not_allow_is_rejected() {
        let run = FinishedRun::from_run(&build_gamble_world(), &build_one_step_run(SETTLE, WIN));
        assert!(run.is_none());
    }
}
