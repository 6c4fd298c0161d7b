//! Aggregates the CSV files that students submit into a report on the class.
//!
//! `builder` reads each file with `csv_reader` and identifies each row's student. [`ClassReport`]
//! adds up the rows that `duplicates` finds to be new, `mistakes` groups their mistakes, and `page`
//! renders the result.

mod anonymous;
mod attempt_row;
mod builder;
mod csv_reader;
mod duplicates;
mod mistakes;
mod page;
mod student_name;

use std::borrow::Borrow;
use std::collections::BTreeMap;

use self::attempt_row::{AttemptRow, compute_digest};
pub use self::builder::{ClassReportBuilder, CsvFileSummary};
use self::duplicates::DuplicateAttemptTracker;
use self::mistakes::MistakeOccurrence;
use self::student_name::StudentIdentity;
use crate::id::{PackId, TemplateId, TopicId};
use crate::tutor::Score;

#[derive(Default)]
pub struct ClassReport {
    /// The keys are those of [`StudentIdentity`].
    students_by_key: BTreeMap<String, StudentSummary>,
    totals_by_topic: BTreeMap<TopicId, AccuracyAndMarkTotals>,
    totals_by_template: BTreeMap<TemplateKey, AccuracyAndMarkTotals>,
    /// These are counted at the end, because a later file may mark one as a typo.
    mistake_occurrences: Vec<MistakeOccurrence>,
    duplicates: DuplicateAttemptTracker,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TemplateKey {
    pack_id: PackId,
    template_id: TemplateId,
}

#[derive(Clone, Copy, Default)]
struct AccuracyAndMarkTotals {
    /// Counts only fully correct answers.
    accuracy: Score,
    /// Includes partial credit.
    marks: Score,
}

impl AccuracyAndMarkTotals {
    fn add_row(&mut self, row: &AttemptRow) {
        self.accuracy += row.verdict.to_accuracy_score();
        self.marks += row.marks;
    }
}

#[derive(Default)]
struct StudentSummary {
    name: String,
    attempt_count: usize,
    totals: AccuracyAndMarkTotals,
    assisted_attempt_count: usize,
    total_seconds: u64,
    accuracy_by_topic: BTreeMap<TopicId, Score>,
}

impl StudentSummary {
    /// Keeps the least spelling, so that the name does not depend on the order of the files.
    fn keep_alphabetically_first_name(&mut self, spelling: &str) {
        if self.name.is_empty() || spelling < self.name.as_str() {
            self.name = spelling.into();
        }
    }

    fn add_row(&mut self, row: &AttemptRow) {
        self.attempt_count += 1;
        self.totals.add_row(row);
        self.assisted_attempt_count += usize::from(row.has_used_help);
        self.total_seconds = self.total_seconds.saturating_add(row.duration_seconds);
        if row.has_topic() {
            *get_or_insert_default(&mut self.accuracy_by_topic, row.topic_id) +=
                row.verdict.to_accuracy_score();
        }
    }
}

/// Unlike `map.entry`, this allocates a key only for a new entry.
fn get_or_insert_default<'m, K, V>(map: &'m mut BTreeMap<K, V>, key: &str) -> &'m mut V
where
    K: Ord + Borrow<str> + for<'k> From<&'k str>,
    V: Default,
{
    if !map.contains_key(key) {
        map.insert(key.into(), V::default());
    }
    map.get_mut(key)
        .expect("the key is present or was just inserted")
}

impl ClassReport {
    fn add_row(&mut self, student: &StudentIdentity, row: &AttemptRow) {
        let attempt_digest = compute_digest((&student.key, row.compute_digest_without_timestamp()));
        let summary = get_or_insert_default(&mut self.students_by_key, &student.key);
        summary.keep_alphabetically_first_name(&student.display_name);
        if !self.duplicates.register_attempt_if_new(attempt_digest, row) {
            return;
        }
        summary.add_row(row);
        if row.has_topic() {
            get_or_insert_default(&mut self.totals_by_topic, row.topic_id).add_row(row);
            let key = TemplateKey {
                pack_id: row.pack_id.into(),
                template_id: row.template_id.into(),
            };
            self.totals_by_template.entry(key).or_default().add_row(row);
        }
        self.mistake_occurrences.extend(MistakeOccurrence::from_row(
            row,
            &student.key,
            attempt_digest,
        ));
    }

    pub fn student_count(&self) -> usize {
        self.students_by_key.len()
    }

    pub fn attempt_count(&self) -> usize {
        self.students_by_key
            .values()
            .map(|student| student.attempt_count)
            .sum()
    }
}
