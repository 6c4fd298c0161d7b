//! Counts each attempt once, however many files contain it.
//!
//! Rows of one student that are equal except for their timestamps have one digest. A spreadsheet
//! rewrites and rounds timestamps, so the number of attempts with a digest is the greater of its
//! number of distinct exact timestamps, and its most rows with inexact timestamps in one CSV
//! section.

use rustc_hash::{FxHashMap, FxHashSet};

use super::attempt_row::{AttemptRow, compute_digest};
use crate::tutor::Mark;

#[derive(Default)]
pub(super) struct DuplicateAttemptTracker {
    section_number: u32,
    counts_by_digest: FxHashMap<u64, AttemptCountsForDigest>,
    /// One for each pair of an attempt digest and an exact timestamp.
    timestamped_digests: FxHashSet<u64>,
}

#[derive(Default)]
struct AttemptCountsForDigest {
    attempt_count: u32,
    exact_timestamp_count: u32,
    /// The maximum of `section_typo_count` over all sections.
    max_typo_count: u32,
    /// The section to which the two counts below apply.
    section_number: u32,
    section_inexact_timestamp_count: u32,
    section_typo_count: u32,
}

impl DuplicateAttemptTracker {
    /// Starts the rows of another file, or of another table in the same file.
    pub fn start_csv_section(&mut self) {
        self.section_number += 1;
    }

    /// Returns whether `row` is a new attempt, and not a copy of one that was registered earlier.
    pub fn register_attempt_if_new(&mut self, attempt_digest: u64, row: &AttemptRow) -> bool {
        let counts = self.counts_by_digest.entry(attempt_digest).or_default();
        if counts.section_number != self.section_number {
            counts.section_number = self.section_number;
            counts.section_inexact_timestamp_count = 0;
            counts.section_typo_count = 0;
        }
        counts.section_typo_count += u32::from(row.verdict == Mark::Typo);
        counts.max_typo_count = counts.max_typo_count.max(counts.section_typo_count);

        if let Some(timestamp) = row.exact_timestamp() {
            let timestamped_digest = compute_digest((attempt_digest, timestamp));
            if !self.timestamped_digests.insert(timestamped_digest) {
                return false;
            }
            counts.exact_timestamp_count += 1;
        } else {
            counts.section_inexact_timestamp_count += 1;
        }
        let attempt_count = counts
            .exact_timestamp_count
            .max(counts.section_inexact_timestamp_count);
        let is_new = attempt_count > counts.attempt_count;
        if is_new {
            counts.attempt_count = attempt_count;
        }
        is_new
    }

    /// Returns the number of attempts with `attempt_digest`, less those that a file marks as typos.
    pub fn count_non_typo_attempts(&self, attempt_digest: u64) -> usize {
        let counts = &self.counts_by_digest[&attempt_digest];
        counts.attempt_count.saturating_sub(counts.max_typo_count) as usize
    }
}
