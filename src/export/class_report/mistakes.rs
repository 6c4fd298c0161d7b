//! Groups the class's mistakes by kind. The result does not depend on the order of the files.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::attempt_row::AttemptRow;
use super::duplicates::DuplicateAttemptTracker;
use crate::id::{MistakeId, PackId};
use crate::tutor::Mark;

/// One incorrect answer that matched a mistake kind.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MistakeOccurrence {
    /// The attempt's key in the [`DuplicateAttemptTracker`]. It is the first field, so sorting groups by
    /// it.
    attempt_digest: u64,
    student_key: String,
    mistake_kind_id: MistakeId,
    example: MistakeExample,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MistakeExample {
    pub pack_id: PackId,
    pub question_code: String,
    pub answer_text: String,
    pub mistake_description: String,
}

pub(super) struct MistakeSummary<'c> {
    pub mistake_kind_id: &'c MistakeId,
    pub occurrence_count: usize,
    pub counts_by_student: BTreeMap<&'c str, usize>,
    pub example: &'c MistakeExample,
}

impl MistakeOccurrence {
    pub fn from_row(row: &AttemptRow, student_key: &str, attempt_digest: u64) -> Option<Self> {
        if row.verdict != Mark::Incorrect || row.mistake_kind_id.is_empty() {
            return None;
        }
        Some(Self {
            attempt_digest,
            student_key: student_key.into(),
            mistake_kind_id: row.mistake_kind_id.into(),
            example: MistakeExample {
                pack_id: row.pack_id.into(),
                question_code: format!("{}:{}", row.template_id, row.seed),
                answer_text: row.unescape_answer(),
                mistake_description: row.describe_mistake(),
            },
        })
    }
}

/// Returns one summary for each mistake kind, in order of id. Excludes the `occurrences` that any
/// file marks as typos.
pub(super) fn summarize_mistakes<'c>(
    occurrences: &'c [MistakeOccurrence],
    duplicates: &DuplicateAttemptTracker,
) -> Vec<MistakeSummary<'c>> {
    let sorted = occurrences.iter().sorted_unstable().collect_vec();
    let mut summaries = BTreeMap::new();
    for group in sorted.chunk_by(|left, right| left.attempt_digest == right.attempt_digest) {
        let non_typo_count = duplicates.count_non_typo_attempts(group[0].attempt_digest);
        for &occurrence in group.iter().take(non_typo_count) {
            let summary = summaries
                .entry(&occurrence.mistake_kind_id)
                .or_insert(MistakeSummary {
                    mistake_kind_id: &occurrence.mistake_kind_id,
                    occurrence_count: 0,
                    counts_by_student: BTreeMap::new(),
                    example: &occurrence.example,
                });
            summary.occurrence_count += 1;
            *summary
                .counts_by_student
                .entry(&occurrence.student_key)
                .or_default() += 1;
            summary.example = summary.example.min(&occurrence.example);
        }
    }
    summaries.into_values().collect()
}
