//! Identifies the students whose files have no name, by the attempts that the files contain.

use std::cmp::Reverse;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::attempt_row::{AttemptRow, compute_digest};
use super::student_name::StudentIdentity;

/// The rows with no name in one CSV section.
pub(super) struct UnnamedStudentAttempts {
    file_path: String,
    row_count: usize,
    has_exact_times: bool,
    /// The number of rows with each digest, which is computed without and then with the timestamp.
    row_counts_by_digest: FxHashMap<u64, usize>,
    row_counts_by_timestamped_digest: FxHashMap<u64, usize>,
}

impl UnnamedStudentAttempts {
    pub fn new(file_path: &str) -> Self {
        Self {
            file_path: file_path.to_owned(),
            row_count: 0,
            has_exact_times: true,
            row_counts_by_digest: FxHashMap::default(),
            row_counts_by_timestamped_digest: FxHashMap::default(),
        }
    }

    pub fn add_row(&mut self, row: &AttemptRow) {
        let attempt_digest = row.compute_digest_without_timestamp();
        self.row_count += 1;
        self.has_exact_times &= row.exact_timestamp().is_some();
        *self.row_counts_by_digest.entry(attempt_digest).or_default() += 1;
        *self
            .row_counts_by_timestamped_digest
            .entry(compute_digest((attempt_digest, row.timestamp)))
            .or_default() += 1;
    }

    /// Returns whether this is a copy of `longer`, or of an earlier part of it.
    fn is_full_or_partial_copy_of(&self, longer: &Self) -> bool {
        match (self.has_exact_times, longer.has_exact_times) {
            (true, true) => self
                .row_counts_by_timestamped_digest
                .keys()
                .any(|key| longer.row_counts_by_timestamped_digest.contains_key(key)),
            (false, false) => is_multiset_subset(
                &self.row_counts_by_timestamped_digest,
                &longer.row_counts_by_timestamped_digest,
            ),
            // A spreadsheet has rewritten the times of one of them.
            _ => is_multiset_subset(&self.row_counts_by_digest, &longer.row_counts_by_digest),
        }
    }

    /// Two histories with exact times can each match a third without matching each other.
    fn is_provably_different_student(&self, other: &Self) -> bool {
        self.has_exact_times && other.has_exact_times && !self.is_full_or_partial_copy_of(other)
    }

    fn file_stem(&self) -> String {
        Path::new(&self.file_path)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }
}

fn is_multiset_subset(
    counts: &FxHashMap<u64, usize>,
    other_counts: &FxHashMap<u64, usize>,
) -> bool {
    counts.iter().all(|(key, count)| {
        other_counts
            .get(key)
            .is_some_and(|other_count| count <= other_count)
    })
}

/// Returns the indexes of each student's histories, the longest first.
fn group_by_student(histories: &[UnnamedStudentAttempts]) -> Vec<Vec<usize>> {
    let longest_first = histories.iter().enumerate().sorted_by_key(|&(_, history)| {
        (
            Reverse((history.row_count, history.has_exact_times)),
            &history.file_path,
        )
    });
    let mut groups = Vec::<Vec<usize>>::new();
    for (index, history) in longest_first {
        let matching_group = groups.iter_mut().find(|group| {
            let mut members = group.iter().map(|&member_index| &histories[member_index]);
            members
                .clone()
                .any(|member| history.is_full_or_partial_copy_of(member))
                && !members.any(|member| history.is_provably_different_student(member))
        });
        match matching_group {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

/// Returns the student of each of `histories`. A student is named after their longest file: by its
/// stem or, if that is not unique, by its path.
pub(super) fn identify_students(histories: &[UnnamedStudentAttempts]) -> Vec<StudentIdentity> {
    let groups = group_by_student(histories);
    let stem_counts = groups
        .iter()
        .counts_by(|group| histories[group[0]].file_stem());
    let mut identities = vec![StudentIdentity::default(); histories.len()];
    for (group_index, group) in groups.iter().enumerate() {
        let longest = &histories[group[0]];
        let name = if stem_counts[&longest.file_stem()] == 1 {
            longest.file_stem()
        } else {
            longest.file_path.clone()
        };
        for &index in group {
            // No normalised name starts with a space.
            identities[index] = StudentIdentity {
                key: format!(" {group_index}"),
                display_name: name.clone(),
            };
        }
    }
    identities
}
