//! The stored form of the question at which a learner left practice or a review.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::question_identity::StoredQuestionIdentity;
use crate::pack::{QuestionCode, QuestionFingerprint, QuestionInstance, TemplateFilter};
use crate::tutor::HelpUsage;

/// A pack has one bookmark of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BookmarkKind {
    #[default]
    Practice,
    Review,
    /// An assignment restarts from its first question, so only its draft is restored.
    #[serde(rename = "session")]
    Assignment,
}

/// It is stored as JSON, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    #[serde(default)]
    pub kind: BookmarkKind,
    pub selection: TemplateFilter,
    pub code: QuestionCode,
    /// Identifies the problem if `fingerprint` is `None`. Earlier versions require it.
    #[serde(rename = "question")]
    pub question_text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<QuestionFingerprint>,
    pub title: String,
    #[serde(rename = "help")]
    pub help_usage: HelpUsage,
    #[serde(default, rename = "typed")]
    pub answer_texts: Vec<String>,
    #[serde(default)]
    pub draft: Option<AnswerDraft>,
    #[serde(rename = "day")]
    pub saved_on: Date,
}

/// Text that has been typed and not yet submitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnswerDraft {
    pub part_index: usize,
    /// The guided step that `text` answers, or `None` if it answers the part itself.
    pub step_index: Option<usize>,
    pub text: String,
}

/// The work on an open question that a bookmark preserves.
#[derive(Clone, Default)]
pub(super) struct SavedQuestionProgress {
    pub help_usage: HelpUsage,
    /// The submitted text of each part. It is empty if the question has not been displayed.
    pub answer_texts: Vec<String>,
    pub draft: Option<AnswerDraft>,
}

impl Bookmark {
    pub(super) fn matches_question(&self, instance: &QuestionInstance) -> bool {
        let stored = StoredQuestionIdentity {
            code: &self.code,
            fingerprint: self.fingerprint,
            text: &self.question_text,
        };
        stored.matches(instance)
    }

    pub(super) fn to_saved_progress(&self) -> SavedQuestionProgress {
        SavedQuestionProgress {
            help_usage: self.help_usage,
            answer_texts: self.answer_texts.clone(),
            draft: self.draft.clone(),
        }
    }
}
