//! Deferred computations with a known cost, and their progress.

use std::sync::atomic::{AtomicU64, Ordering};

/// A computation that has already reserved its share of a budget, and so cannot fail.
pub struct PlannedComputation<'w, T> {
    pub estimated_work: u64,
    computation: Box<dyn FnOnce(&ProgressCounter) -> T + Send + 'w>,
}

impl<'w, T> PlannedComputation<'w, T> {
    pub(super) fn new(
        estimated_work: u64,
        computation: impl FnOnce(&ProgressCounter) -> T + Send + 'w,
    ) -> Self {
        Self {
            estimated_work,
            computation: Box::new(computation),
        }
    }

    pub fn run(self, progress: &ProgressCounter) -> T {
        (self.computation)(progress)
    }

    pub(super) fn run_without_progress_reporting(self) -> T {
        self.run(&ProgressCounter::default())
    }
}

/// The total and completed work of some computations. Another thread may read it.
#[derive(Debug, Default)]
pub struct ProgressCounter {
    total_work: AtomicU64,
    completed_work: AtomicU64,
}

impl ProgressCounter {
    pub fn add_total_work(&self, work: u64) {
        self.total_work.fetch_add(work, Ordering::Relaxed);
    }

    pub fn has_total(&self) -> bool {
        self.total_work.load(Ordering::Relaxed) > 0
    }

    pub fn add_completed_work(&self, work: u64) {
        self.completed_work.fetch_add(work, Ordering::Relaxed);
    }

    pub fn percent_complete(&self) -> u64 {
        let total_work = self.total_work.load(Ordering::Relaxed).max(1);
        let completed_work = self.completed_work.load(Ordering::Relaxed);
        (completed_work.saturating_mul(100) / total_work).min(100)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_is_capped_at_one_hundred_percent() {
        let progress = ProgressCounter::default();
        progress.add_total_work(8);
        progress.add_completed_work(2);
        assert_eq!(progress.percent_complete(), 25);
        progress.add_completed_work(20);
        assert_eq!(progress.percent_complete(), 100);
    }
}
