//! The changes that a session reports to its front end.

use crate::document::Document;
use crate::tutor::ActivityView;

#[derive(Clone, Debug, PartialEq)]
pub enum SessionEvent {
    /// The view is a different question, or has become the overview of an exam.
    QuestionChanged,
    /// A drill or an exam has reached its time limit.
    TimeExpired,
    /// The learner has submitted an exam.
    ExamSubmitted,
    /// A drill or an exam has stopped before its time limit, without a submission.
    StoppedEarly,
    /// The activity has nothing more to display.
    Finished,
    /// A save that was being retried has succeeded, or has failed permanently.
    SaveRetriesEnded,
    /// A message to display once.
    Notification(Document),
}

impl SessionEvent {
    pub fn into_notification(self) -> Option<Document> {
        match self {
            Self::Notification(message) => Some(message),
            _ => None,
        }
    }
}

/// Identifies a view without borrowing the activity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ActivityViewId {
    Question { number: usize },
    ExamOverview,
    SummaryOrResults,
    Finished,
}

impl ActivityViewId {
    pub fn from_view(view: &ActivityView) -> Self {
        match view {
            ActivityView::Question(question) => Self::Question {
                number: question.number(),
            },
            ActivityView::ExamOverview(_) => Self::ExamOverview,
            ActivityView::Summary(_) | ActivityView::Results(_) => Self::SummaryOrResults,
            ActivityView::Finished => Self::Finished,
        }
    }

    /// Returns the event for a change from `previous` to this view.
    pub fn compute_change_event(self, previous: Self) -> Option<SessionEvent> {
        if self == previous {
            return None;
        }
        match self {
            Self::Question { .. } | Self::ExamOverview => Some(SessionEvent::QuestionChanged),
            Self::SummaryOrResults => None,
            Self::Finished => Some(SessionEvent::Finished),
        }
    }
}
