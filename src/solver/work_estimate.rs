//! Estimates the work of a pass of backward induction, and reserves it from a budget.

use super::budget::SolverBudget;
use super::error::LimitExceeded;
use super::planned_computation::ProgressCounter;
use super::situation_graph::SituationGraph;

/// The fixed cost of evaluating an edge, in operations on machine words.
const EVALUATION_WORK_PER_EDGE: u64 = 24;
/// The cost of adding an edge to a graph, in the same unit.
pub(super) const EXPLORATION_WORK_PER_EDGE: u64 = 400;

/// Returns an upper bound on the machine words in an integer of `bit_count` bits.
pub(super) fn count_machine_words(bit_count: u64) -> u64 {
    1 + bit_count / 64
}

/// The size of the values that a pass computes.
#[derive(Clone, Copy)]
pub(super) struct ValueBitSizeEstimate {
    pub initial_bits: u64,
    pub bits_per_round: u64,
}

impl ValueBitSizeEstimate {
    pub const ONE_WORD: Self = Self {
        initial_bits: 0,
        bits_per_round: 0,
    };

    fn count_machine_words_in_round(self, round_index: usize) -> u64 {
        count_machine_words(self.initial_bits + self.bits_per_round * round_index as u64)
    }

    fn estimate_edge_work(self, round_index: usize) -> u64 {
        let factor_words = count_machine_words(self.bits_per_round.max(self.initial_bits));
        EVALUATION_WORK_PER_EDGE + self.count_machine_words_in_round(round_index) * factor_words
    }

    /// Returns the work of building `graph`, and of reducing the result after `round_count` rounds.
    fn estimate_overhead(self, graph: &SituationGraph, round_count: usize) -> u64 {
        // Reducing a fraction takes time that is quadratic in its size.
        let reduction_work = self
            .count_machine_words_in_round(round_count)
            .saturating_pow(2)
            .saturating_mul(32);
        reduction_work + EXPLORATION_WORK_PER_EDGE * graph.action_and_edge_count() as u64
    }

    /// A pass stores two values for each node of `graph`.
    fn estimate_memory_words(self, graph: &SituationGraph, round_count: usize) -> u64 {
        self.count_machine_words_in_round(round_count)
            .saturating_mul(2 * graph.nodes.len() as u64)
    }
}

pub(super) struct WorkEstimate {
    work_by_round: Vec<u64>,
    /// The work of all rounds, plus the overhead.
    pub total_work: u64,
}

impl WorkEstimate {
    /// Subtracts the work of one pass over `graph` from `budget`.
    pub fn reserve_pass_from_budget(
        graph: &SituationGraph,
        value_size: ValueBitSizeEstimate,
        budget: &mut SolverBudget,
    ) -> Result<Self, LimitExceeded> {
        let work_by_round: Vec<_> = graph
            .count_edges_per_round()
            .enumerate()
            .map(|(round_index, edge_count)| {
                value_size
                    .estimate_edge_work(round_index)
                    .saturating_mul(edge_count as u64)
            })
            .collect();
        let round_count = work_by_round.len();
        let overhead = value_size.estimate_overhead(graph, round_count);
        let total_work = work_by_round
            .iter()
            .copied()
            .fold(overhead, u64::saturating_add);
        let memory_words = value_size.estimate_memory_words(graph, round_count);
        if total_work > budget.remaining_work || memory_words > budget.remaining_memory_words {
            let max_feasible_horizon =
                find_max_feasible_horizon(graph, value_size, &work_by_round, budget);
            return Err(LimitExceeded::ArithmeticWork {
                max_feasible_horizon,
            });
        }
        budget.remaining_work -= total_work;
        Ok(Self {
            work_by_round,
            total_work,
        })
    }

    /// Adds the overhead to `progress`, and returns a callback that takes the index of the current
    /// round and adds each round's work once.
    pub fn create_progress_callback(&self, progress: &ProgressCounter) -> impl FnMut(usize) {
        progress.add_completed_work(self.total_work - self.work_by_round.iter().sum::<u64>());
        let mut next_round_index = 0;
        move |round_index| {
            while next_round_index <= round_index {
                progress.add_completed_work(self.work_by_round[next_round_index]);
                next_round_index += 1;
            }
        }
    }
}

/// Returns the greatest positive horizon with which every pass that shares `budget` would fit.
fn find_max_feasible_horizon(
    graph: &SituationGraph,
    value_size: ValueBitSizeEstimate,
    work_by_round: &[u64],
    budget: &SolverBudget,
) -> Option<usize> {
    if !graph.is_horizon_limited {
        return None;
    }
    // Another pass may have twice as many situations as this one.
    let max_work = SolverBudget::full().remaining_work / (2 * budget.pass_count);
    let mut max_horizon = 0;
    let mut cumulative_work = 0u64;
    for (horizon, &round_work) in work_by_round.iter().enumerate() {
        let round_count = horizon + 1;
        cumulative_work = cumulative_work.saturating_add(round_work);
        let work = cumulative_work.saturating_add(value_size.estimate_overhead(graph, round_count));
        let memory_words = value_size.estimate_memory_words(graph, round_count);
        if work > max_work || memory_words > budget.remaining_memory_words {
            break;
        }
        max_horizon = horizon;
    }
    (max_horizon > 0).then_some(max_horizon)
}
