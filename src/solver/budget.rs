//! The limits on the time and memory that solving may use.

/// The resources that remain. A computation reserves all that it needs before any arithmetic
/// starts, so a world that is too large is rejected quickly.
#[derive(Clone, Debug)]
pub struct SolverBudget {
    pub(super) remaining_situations: usize,
    pub(super) remaining_edges: usize,
    /// The number of edge evaluations, each weighted by the machine words in its operands.
    pub(super) remaining_work: u64,
    /// The number of machine words for storing values.
    pub(super) remaining_memory_words: u64,
    /// The number of passes of backward induction that share this budget.
    pub(super) pass_count: u64,
}

impl SolverBudget {
    /// Returns the largest budget.
    pub const fn full() -> Self {
        Self {
            remaining_situations: 1_000_000,
            remaining_edges: 20_000_000,
            remaining_work: 6_000_000_000,
            remaining_memory_words: 1 << 27,
            pass_count: 1,
        }
    }

    /// Returns a budget for work that must finish between a key press and the next frame.
    pub const fn for_single_ui_frame() -> Self {
        Self {
            remaining_situations: 200,
            remaining_edges: 1_000,
            remaining_work: 500_000,
            ..Self::full()
        }
    }

    /// Returns a budget for results that are useful only for a small world.
    pub(super) const fn small_world() -> Self {
        Self {
            remaining_situations: 10_000,
            remaining_edges: 100_000,
            remaining_work: 20_000_000,
            ..Self::full()
        }
    }

    /// Returns the full budget, to be shared by `pass_count` passes.
    pub fn full_shared_by_passes(pass_count: usize) -> Self {
        Self {
            pass_count: pass_count as u64,
            ..Self::full()
        }
    }
}
