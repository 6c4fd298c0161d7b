//! Computes the utility of runs, and fails generation if the world does not define it.

use crate::exercise::prelude::*;
use crate::model::World;

pub(super) fn compute_utility(world: &World, run: &FinishedRun) -> GenerationResult<Number> {
    run.utility(world).ok_or(GenerationError::UnmetRequirement(
        "a score for each state that counts",
    ))
}

/// Returns the utility of each of `runs`, in order.
pub(super) fn compute_utilities(
    world: &World,
    runs: &[FinishedRun],
) -> GenerationResult<Vec<Number>> {
    runs.iter().map(|run| compute_utility(world, run)).collect()
}
