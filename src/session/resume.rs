//! Finds and resumes the question or the exam paper that the learner left.

use std::time::Duration;

use super::{Session, SessionEvent};
use crate::tutor::{
    ActivityMode, ActivitySettings, BookmarkKind, Exam, PaperResumability, Practice, StorageEvent,
};

pub struct PausedPaperSummary {
    pub time_left: Duration,
    /// An unsaved paper can be resumed only until this process ends.
    pub is_saved: bool,
}

impl Session<'_> {
    /// Returns the paper that `exam` with no flags would resume.
    pub fn find_paused_paper(&mut self) -> Option<PausedPaperSummary> {
        let open_paper = self.history.open_paper_id().zip(self.time_left());
        let (paper_id, time_left) = match open_paper {
            Some(open_paper) if self.mode() == Some(ActivityMode::Exam) => open_paper,
            _ => {
                let course = self.build_full_course();
                let stored_paper = self.history.find_paused_paper(|paper| {
                    let status = paper.compute_resumability(&course, self.source_path.as_deref());
                    (status == PaperResumability::Resumable).then(|| (paper.id, paper.time_left()))
                });
                self.history.release_idle_paper_locks();
                stored_paper?
            }
        };
        Some(PausedPaperSummary {
            time_left,
            is_saved: self.history.is_paper_saved(paper_id),
        })
    }

    /// Resumes the newest paper that has `settings`, or the newest of all if that is `None`. A
    /// paper that cannot be resumed stays in the history, because its file may be restored.
    pub(super) fn resume_exam(&mut self, settings: Option<&ActivitySettings>) -> Option<Exam> {
        let course = self.build_full_course();
        let mut outdated_papers = Vec::new();
        let exam = self.history.find_paused_paper(|paper| {
            if settings.is_some_and(|settings| *settings != paper.settings) {
                return None;
            }
            match paper.compute_resumability(&course, self.source_path.as_deref()) {
                PaperResumability::Resumable => return Exam::resume(&course, paper),
                PaperResumability::Outdated if !paper.is_reported_outdated => {
                    outdated_papers.push(paper);
                }
                PaperResumability::Outdated | PaperResumability::FromOtherFile => {}
            }
            None
        });
        self.history
            .set_and_lock_open_paper(exam.as_ref().map(Exam::paper_id));
        let mut storage_events = Vec::new();
        for paper in outdated_papers {
            self.queued_events.push(SessionEvent::Notification(
                paper.build_outdated_paper_notice(),
            ));
            storage_events.push(StorageEvent::Paper(paper.mark_reported_outdated()));
        }
        self.record_storage_events(storage_events);
        exam
    }

    /// Makes `practice` start with the bookmarked question, unless a seed fixes the questions.
    pub(super) fn resume_practice_at_bookmark(
        &mut self,
        practice: Practice,
        kind: BookmarkKind,
    ) -> Practice {
        match self.history.load_bookmark(kind) {
            Some(bookmark) if self.seed.is_none() => {
                practice.with_bookmarked_question(&bookmark, &self.build_full_course())
            }
            _ => practice,
        }
    }
}
