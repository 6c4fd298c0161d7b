//! The interface that practice, drills and exams share: input in, storage events out, and a view.

pub(super) mod active_question;
pub(super) mod answer_sheet;
pub(super) mod bookmark;
pub(super) mod drill;
mod drill_summary;
pub(super) mod exam;
pub(super) mod exam_overview;
pub(super) mod exam_paper;
mod exam_results;
pub(super) mod feedback;
pub(super) mod follow_up;
pub(super) mod help_request;
pub(super) mod marked_question;
pub(super) mod practice;
mod question_identity;
pub(super) mod results;
pub(super) mod settings;
mod summary;
mod to_attempt;

use std::time::Duration;

use jiff::civil::Date;

use super::{
    ActiveQuestion, ActivityMode, ActivityReport, ActivityResult, Attempt, Bookmark, ClockReading,
    ExamOverview, ExamPaper, Mark, Score, StudyContext,
};
use crate::document::Document;
use crate::id::ExamId;
use crate::source::DiagnosticReport;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ActivityInput {
    Answer(String),
    /// Text that has been typed and not yet submitted.
    Draft(String),
    Hint,
    GuidedSteps,
    Skip,
    PreviousPart,
    /// Leaves a solution, a summary or the results. In an exam, moves to the next part.
    Next,
    /// Declares that the last incorrect answer was mistyped.
    MarkAsTypo,
    /// Moves to the exam question with this index.
    GoToQuestion(usize),
    /// Moves to the next exam question or, from the last one, to the overview.
    NextQuestion,
    PreviousQuestion,
    ShowExamOverview,
    ToggleFlag,
    SubmitExam,
    /// Reports that time has passed.
    Tick,
    /// Leaves the activity, which may never be resumed.
    Pause,
    Quit,
}

/// A change that must be written to the history.
#[derive(Clone, Debug)]
pub enum StorageEvent {
    Attempt(Box<Attempt>),
    /// The last attempt, which was incorrect, with a confirmed cause or the mark [`Mark::Typo`].
    AmendedAttempt(Box<Attempt>),
    Bookmark(Bookmark),
    Paper(ExamPaper),
    /// The paper with this id has been marked, so it is deleted.
    PaperSubmitted(ExamId),
    ActivityResult(ActivityResult),
    ExamDate(Option<Date>),
}

/// What a front end should display.
pub enum ActivityView<'a> {
    Question(&'a ActiveQuestion),
    Summary(&'a Document),
    ExamOverview(&'a ExamOverview),
    Results(&'a ActivityReport),
    Finished,
}

/// The progress of an activity, for the header above a question.
pub enum ActivityProgress {
    /// The marks since the last summary.
    Practice(Vec<Mark>),
    Drill(Score),
    Exam {
        question_count: usize,
        is_flagged: bool,
    },
}

pub trait Activity {
    /// Applies `input`. `now.elapsed` is the running time of the activity, excluding pauses.
    fn update(
        &mut self,
        input: ActivityInput,
        now: ClockReading,
        study_context: StudyContext,
    ) -> Vec<StorageEvent>;

    fn view(&self) -> ActivityView<'_>;

    fn mode(&self) -> ActivityMode;

    fn progress(&self) -> ActivityProgress;

    /// Returns the running time at which the activity ends, or `None` if it is untimed or over.
    fn deadline(&self) -> Option<Duration> {
        None
    }

    /// Returns the errors of the invalid question variants that were skipped since the last call.
    fn take_skipped_question_diagnostics(&mut self) -> Vec<DiagnosticReport>;

    fn attempts_since_summary(&self) -> &[Attempt] {
        &[]
    }
}
