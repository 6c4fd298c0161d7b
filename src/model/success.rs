//! The success of a run and of an agent at a task (§2.6).
//!
//! Each `runs` parameter is R(Ag, Env).

use super::finished_run::{FinishedRun, StateVisit};
use super::number::Number;
use super::task::{GoalAndBadSetMembership, TaskStatus};
use super::world::World;

impl FinishedRun {
    /// Returns Ψ(r). Every run succeeds in a world with no task.
    pub fn is_successful(&self, world: &World) -> bool {
        let mut status = world.task.initial_status();
        for &StateVisit {
            is_goal, is_bad, ..
        } in &self.visits
        {
            status = status.advance_by_visited_state(GoalAndBadSetMembership { is_goal, is_bad });
        }
        status == TaskStatus::Satisfied
    }
}

/// Returns P(Ψ | Ag, Env): the total probability of the runs that succeed. Returns `None` if the
/// probability of any run is unknown, even that of a run that fails.
pub fn success_probability(world: &World, runs: &[FinishedRun]) -> Option<Number> {
    let mut total = Number::default();
    for run in runs {
        let probability = run.probability()?;
        if run.is_successful(world) {
            total += probability;
        }
    }
    Some(total)
}

/// The pessimistic definition of success: Ψ(r) holds for every run.
pub fn always_succeeds(world: &World, runs: &[FinishedRun]) -> bool {
    runs.iter().all(|run| run.is_successful(world))
}

/// The optimistic definition of success: Ψ(r) holds for at least one run.
pub fn has_successful_run(world: &World, runs: &[FinishedRun]) -> bool {
    runs.iter().any(|run| run.is_successful(world))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;
    use crate::model::test_world::*;

    #[test]
    fn an_agent_with_a_failing_run_succeeds_only_optimistically() {
        let world = build_gamble_world();
        let runs = [WIN, LOSS].map(|state| {
            FinishedRun::from_run(&world, &build_one_step_run(GAMBLE, state)).unwrap()
        });
        assert!(has_successful_run(&world, &runs));
        assert!(!always_succeeds(&world, &runs));
        assert_eq!(success_probability(&world, &runs), Some(ratio(3, 4)));
    }
}
