//! The queue of storage events that have not been written yet.

use itertools::Itertools;

use crate::document::Text;
use crate::id::{ExamId, PackId};
use crate::storage::{PackScope, StorageError, Store};
use crate::tutor::{Bookmark, BookmarkKind, ExamPaper, Mark, StorageEvent};

/// The kinds of result, in the order in which [`UnsavedResultsError`] lists them.
const RESULT_NOUNS: [&str; 5] = [
    "answer",
    "typo",
    "final score",
    "unfinished paper",
    "exam date",
];

/// Results were still only in memory when the program ended.
#[derive(Debug, thiserror::Error)]
#[error("The tutor could not save {description}. {cause}")]
pub struct UnsavedResultsError {
    description: String,
    cause: StorageError,
}

struct PendingEvent<'p> {
    pack_id: &'p PackId,
    event: StorageEvent,
}

#[derive(Default)]
pub(super) struct PendingEvents<'p>(Vec<PendingEvent<'p>>);

impl<'p> PendingEvents<'p> {
    /// Appends `event`, and removes any earlier event that it supersedes.
    pub fn push(&mut self, pack_id: &'p PackId, event: StorageEvent) {
        self.0.retain(|earlier| {
            earlier.pack_id != pack_id || !supersedes_earlier_event(&event, &earlier.event)
        });
        self.0.push(PendingEvent { pack_id, event });
    }

    /// Writes the events in order, with one transaction for consecutive events of the same pack.
    pub fn save(&mut self, store: &Store, scope: PackScope) -> Result<(), StorageError> {
        while let Some(batch) = self
            .0
            .chunk_by(|left, right| left.pack_id == right.pack_id)
            .next()
        {
            let events = batch.iter().map(|pending| &pending.event);
            store.write_events(batch[0].pack_id, scope, events)?;
            for saved in self.0.drain(..batch.len()) {
                if let StorageEvent::PaperSubmitted(paper_id) = saved.event {
                    store.delete_paper_lock_file(paper_id);
                }
            }
        }
        Ok(())
    }

    fn events(&self) -> impl Iterator<Item = &StorageEvent> {
        self.0.iter().map(|pending| &pending.event)
    }

    fn events_for_pack(&self, pack_id: &PackId) -> impl Iterator<Item = &StorageEvent> {
        self.0
            .iter()
            .filter(move |pending| pending.pack_id == pack_id)
            .map(|pending| &pending.event)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns whether there is any event other than a bookmark, which is disposable.
    pub fn has_non_bookmark_events(&self) -> bool {
        self.events()
            .any(|event| !matches!(event, StorageEvent::Bookmark(_)))
    }

    pub fn find_bookmark(&self, pack_id: &PackId, kind: BookmarkKind) -> Option<&Bookmark> {
        self.events_for_pack(pack_id).find_map(|event| match event {
            StorageEvent::Bookmark(bookmark) if bookmark.kind == kind => Some(bookmark),
            _ => None,
        })
    }

    pub fn papers(&self, pack_id: &PackId) -> impl Iterator<Item = &ExamPaper> {
        self.events_for_pack(pack_id)
            .filter_map(|event| match event {
                StorageEvent::Paper(paper) => Some(paper),
                _ => None,
            })
    }

    pub fn is_paper_submitted(&self, paper_id: ExamId) -> bool {
        self.events()
            .any(|event| matches!(event, StorageEvent::PaperSubmitted(id) if *id == paper_id))
    }

    pub fn affects_paper(&self, paper_id: ExamId) -> bool {
        self.events().any(|event| match event {
            StorageEvent::Paper(paper) => paper.id == paper_id,
            StorageEvent::PaperSubmitted(id) => *id == paper_id,
            _ => false,
        })
    }

    pub fn to_unsaved_results_error(&self, cause: StorageError) -> UnsavedResultsError {
        let counts = self.events().filter_map(get_unsaved_result_noun).counts();
        let items = RESULT_NOUNS
            .into_iter()
            .filter_map(|noun| Some(Text::format_count_with_noun(*counts.get(noun)?, noun)));
        UnsavedResultsError {
            description: Text::join_with_conjunction(items, "and").to_string(),
            cause,
        }
    }
}

/// Returns the element of [`RESULT_NOUNS`] for `event`, or `None` if its loss is not reported.
fn get_unsaved_result_noun(event: &StorageEvent) -> Option<&'static str> {
    match event {
        StorageEvent::Attempt(attempt) => (!attempt.is_blank_exam_question()).then_some("answer"),
        StorageEvent::AmendedAttempt(attempt) if attempt.overall.mark == Mark::Typo => Some("typo"),
        StorageEvent::AmendedAttempt(_) => Some("confirmed mistake"),
        StorageEvent::ActivityResult(_) => Some("final score"),
        StorageEvent::Paper(_) => Some("unfinished paper"),
        StorageEvent::ExamDate(_) => Some("exam date"),
        StorageEvent::Bookmark(_) | StorageEvent::PaperSubmitted(_) => None,
    }
}

fn supersedes_earlier_event(later: &StorageEvent, earlier: &StorageEvent) -> bool {
    match (later, earlier) {
        (StorageEvent::Paper(later), StorageEvent::Paper(earlier)) => later.id == earlier.id,
        (StorageEvent::PaperSubmitted(id), StorageEvent::Paper(paper)) => *id == paper.id,
        (StorageEvent::Bookmark(later), StorageEvent::Bookmark(earlier)) => {
            later.kind == earlier.kind
        }
        (StorageEvent::Attempt(attempt), StorageEvent::Bookmark(bookmark)) => {
            attempt.code == bookmark.code
        }
        (StorageEvent::ExamDate(_), StorageEvent::ExamDate(_)) => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tutor::ActivitySettings;

    static PACK_ID: PackId = PackId::from_static("pack");

    fn create_paper_event(paper_id: i64) -> StorageEvent {
        let time_limit = ExamPaper::DEFAULT_TIME_LIMIT;
        let settings = ActivitySettings::from_storage_key("");
        StorageEvent::Paper(ExamPaper::new(ExamId(paper_id), settings, time_limit, None))
    }

    fn list_paper_ids(pending: &PendingEvents) -> Vec<i64> {
        pending.papers(&PACK_ID).map(|paper| paper.id.0).collect()
    }

    #[test]
    fn a_paper_supersedes_its_earlier_copy() {
        let mut pending = PendingEvents::default();
        for paper_id in [1, 2, 1] {
            pending.push(&PACK_ID, create_paper_event(paper_id));
        }
        assert_eq!(list_paper_ids(&pending), [2, 1]);
    }

    #[test]
    fn a_submission_supersedes_its_paper() {
        let mut pending = PendingEvents::default();
        pending.push(&PACK_ID, create_paper_event(1));
        pending.push(&PACK_ID, create_paper_event(2));
        pending.push(&PACK_ID, StorageEvent::PaperSubmitted(ExamId(1)));
        assert_eq!(list_paper_ids(&pending), [2]);
    }
}
