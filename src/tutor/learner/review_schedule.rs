//! Schedules the reviews of one skill with FSRS, tolerating dates from a wrong system clock.

use std::sync::LazyLock;

use fsrs::{FSRS, FSRS6_DEFAULT_DECAY, MemoryState, current_retrievability};
use itertools::Itertools;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::tutor::clock::{add_days, count_days_between};

/// A skill is due when the probability of recalling it has fallen to this.
const TARGET_RETENTION: f32 = 0.9;
/// The number of review days that are stored, which is one more than can be undone.
const MAX_REVIEW_DAYS: usize = 4;
/// A review that is more overdue than this is attributed to a wrong clock, and counts as if no time
/// had elapsed.
const MAX_DAYS_OVERDUE: i32 = 365;

static SCHEDULER: LazyLock<FSRS> = LazyLock::new(FSRS::default);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RecallRating {
    Again,
    Hard,
    Good,
}

/// The state after the last review on the day `reviewed_on`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ReviewState {
    pub reviewed_on: Date,
    pub due_date: Date,
    stability: f32,
    difficulty: f32,
}

impl ReviewState {
    fn memory_state(self) -> MemoryState {
        MemoryState {
            stability: self.stability,
            difficulty: self.difficulty,
        }
    }

    fn days_since_review(self, day: Date) -> u32 {
        count_days_between(self.reviewed_on, day)
            .try_into()
            .unwrap_or(0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ReviewSchedule {
    /// The latest days with reviews, in the order in which they were stored.
    reviews: Vec<ReviewState>,
}

impl ReviewSchedule {
    pub fn latest_review(&self) -> Option<ReviewState> {
        self.reviews.last().copied()
    }

    pub fn recall_probability(&self, today: Date) -> f32 {
        self.latest_review().map_or(0.0, |review| {
            current_retrievability(
                review.memory_state(),
                review.days_since_review(today) as f32,
                FSRS6_DEFAULT_DECAY,
            )
        })
    }

    /// Continues from the review with the latest date up to `day`. That undoes a review stored
    /// while the clock was ahead, and skips one stored while it was behind.
    pub fn record_review(&mut self, day: Date, rating: RecallRating) {
        let indexes = self
            .reviews
            .iter()
            .positions(|review| review.reviewed_on <= day);
        let base_index = indexes.max_by_key(|&index| self.reviews[index].reviewed_on);
        let base = base_index
            .map(|index| self.reviews[index])
            .or(self.latest_review());
        let elapsed_days = match base {
            Some(base) if count_days_between(base.due_date, day) <= MAX_DAYS_OVERDUE => {
                base.days_since_review(day)
            }
            _ => 0,
        };
        let Ok(states) = SCHEDULER.next_states(
            base.map(ReviewState::memory_state),
            TARGET_RETENTION,
            elapsed_days,
        ) else {
            return;
        };
        let next = match rating {
            RecallRating::Again => states.again,
            RecallRating::Hard => states.hard,
            RecallRating::Good => states.good,
        };
        // After an incorrect answer, the skill is due immediately.
        let interval_days = if rating == RecallRating::Again {
            0
        } else {
            (next.interval.round() as i32).max(1)
        };
        if let Some(base_index) = base_index {
            self.reviews.truncate(base_index + 1);
            self.reviews.pop_if(|review| review.reviewed_on == day);
        }
        let MemoryState {
            stability,
            difficulty,
        } = next.memory;
        self.reviews.push(ReviewState {
            reviewed_on: day,
            due_date: add_days(day, interval_days),
            stability,
            difficulty,
        });
        if self.reviews.len() > MAX_REVIEW_DAYS {
            self.reviews.remove(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the days until the skill is due, after a correct answer on each of `day_offsets`.
    fn compute_interval(day_offsets: &[i32]) -> i32 {
        let mut schedule = ReviewSchedule::default();
        for &offset in day_offsets {
            schedule.record_review(
                add_days(jiff::civil::date(2030, 3, 1), offset),
                RecallRating::Good,
            );
        }
        let review = schedule.latest_review().unwrap();
        count_days_between(review.reviewed_on, review.due_date)
    }

    #[test]
    fn reviews_under_a_wrong_clock_do_not_change_the_next_interval() {
        let expected = compute_interval(&[0, 2, 3]);
        for wrong_offsets in [
            &[30][..],
            &[365],
            &[4000],
            &[-20_000],
            &[-30],
            &[365, 365, 366],
            &[-3650, -3650, -3649],
        ] {
            assert_eq!(
                compute_interval(&[&[0, 2], wrong_offsets, &[3]].concat()),
                expected,
                "{wrong_offsets:?}"
            );
        }
    }

    #[test]
    fn a_first_review_under_a_wrong_clock_counts_as_one_on_the_day_of_the_next() {
        for wrong_offset in [-20_000, 400] {
            assert_eq!(
                compute_interval(&[wrong_offset, 0, 3]),
                compute_interval(&[0, 0, 3])
            );
        }
    }

    #[test]
    fn a_late_correct_answer_gives_a_longer_interval_than_one_on_time() {
        assert!(compute_interval(&[0, 2, 40]) > compute_interval(&[0, 2, 13]));
    }
}
