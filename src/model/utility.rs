//! The utility of a run, and the expected utility of an agent (§2.6).

use super::finished_run::FinishedRun;
use super::number::{Number, add_numbers};
use super::world::World;

impl FinishedRun {
    /// Returns u(r): the aggregate score of the run's states, minus the costs of its actions.
    pub fn utility(&self, world: &World) -> Option<Number> {
        if !world.has_utility() {
            return None;
        }
        let scores = self.visits.iter().map(|visit| visit.score.as_ref());
        let score = world.effective_scoring().aggregate_scores(scores)?;
        Some(
            self.action_costs()
                .fold(score, |utility, cost| add_numbers(utility, &-cost)),
        )
    }
}

/// Returns EU(Ag, Env) = Σ u(r) P(r | Ag, Env), where `runs` is R(Ag, Env).
pub fn expected_utility(world: &World, runs: &[FinishedRun]) -> Option<Number> {
    runs.iter()
        .map(|run| Some(run.utility(world)? * run.probability()?))
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::test_world::*;
    use crate::model::{RunPattern, integer, ratio};

    #[test]
    fn expected_utility_weights_each_run_by_its_probability() {
        let world = build_gamble_world();
        let runs = [WIN, LOSS].map(|state| {
            FinishedRun::from_run(&world, &build_one_step_run(GAMBLE, state)).unwrap()
        });
        assert_eq!(expected_utility(&world, &runs), Some(ratio(15, 2)));
    }

    #[test]
    fn action_costs_are_subtracted_from_the_score() {
        let mut world = build_gamble_world();
        world.action_costs = [(RunPattern::from_element(GAMBLE), integer(3))]
            .into_iter()
            .collect();
        let run = FinishedRun::from_run(&world, &build_one_step_run(GAMBLE, WIN)).unwrap();
        assert_eq!(run.utility(&world), Some(integer(7)));
    }
}
