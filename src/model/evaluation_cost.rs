//! Estimates the cost of exact arithmetic on a world's numbers.

use itertools::Itertools;

use super::finished_run::FinishedRun;
use super::number::{Probability, count_max_fraction_part_bits};
use super::world::World;

/// Reducing a fraction takes time that is quadratic in its bit length.
const MAX_TOTAL_SQUARED_BITS: u64 = 1 << 35;

impl World {
    /// Returns the largest bit length of a numerator or denominator among the world's
    /// probabilities, scores and costs.
    pub fn max_number_bits(&self) -> u64 {
        self.iter_transition_probabilities()
            .flatten()
            .chain(self.run_probabilities.values())
            .map(Probability::value)
            .chain(self.state_scores.values())
            .chain(self.action_costs.values())
            .map(count_max_fraction_part_bits)
            .max()
            .unwrap_or(0)
    }
}

/// Returns whether the exact probabilities and utilities of all `runs` take about a second or less.
pub fn are_runs_cheap_to_evaluate(runs: &[FinishedRun]) -> bool {
    runs.iter()
        .map(estimate_run_arithmetic_cost)
        .fold(0, u64::saturating_add)
        <= MAX_TOTAL_SQUARED_BITS
}

fn estimate_run_arithmetic_cost(run: &FinishedRun) -> u64 {
    let probability_bits: u64 = run
        .visits
        .iter()
        .filter_map(|visit| visit.probability.as_ref())
        .map(|probability| probability.value().denom().bits() - 1)
        .sum();

    // Each addition of a fraction reduces the running sum, whose denominator is at most the product
    // of the distinct denominators.
    let denominators = run
        .visits
        .iter()
        .flat_map(|visit| [&visit.score, &visit.cost])
        .flatten()
        .filter(|term| !term.is_integer())
        .map(|fraction| fraction.denom())
        .collect_vec();
    let sum_bits: u64 = denominators
        .iter()
        .unique()
        .map(|denominator| denominator.bits())
        .sum();
    let utility_cost = sum_bits
        .saturating_pow(2)
        .saturating_mul(denominators.len() as u64);

    probability_bits
        .saturating_pow(2)
        .saturating_add(utility_cost)
}
