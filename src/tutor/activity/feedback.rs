//! The tutor's messages that accompany a question.

use crate::calculation::Calculation;
use crate::document::{Document, HighlightId, Text, VerdictStyle};
use crate::question::Question;

/// A hint, a verdict or a solution step.
#[derive(Clone, Debug)]
pub struct FeedbackItem {
    pub content: Document,
    pub highlights: Vec<HighlightId>,
    /// The number of the solution step, from 1, if this item is one.
    pub step_number: Option<usize>,
    /// The numbers that the learner can open. It is empty until the question is marked.
    pub calculations: Vec<Calculation>,
}

impl From<Document> for FeedbackItem {
    fn from(content: Document) -> Self {
        Self {
            content,
            highlights: Vec::new(),
            step_number: None,
            calculations: Vec::new(),
        }
    }
}

impl FeedbackItem {
    /// Creates the verdict on `question`, with the calculation of each numeric answer.
    pub(super) fn from_verdict(content: Document, question: &Question) -> Self {
        let calculations = question.parts.iter().filter_map(|part| {
            let calculation = part.prompt.calculation()?.clone();
            if calculation.is_named() {
                return Some(calculation);
            }
            Some(calculation.with_label(part.prompt.label.as_str()))
        });
        Self {
            calculations: calculations.collect(),
            ..content.into()
        }
    }
}

/// A message that is displayed above a question.
#[derive(Clone, Debug)]
pub enum QuestionIntro {
    /// The rules of the activity.
    Instructions(Text),
    /// Why this question was chosen, or the state of a paper.
    Notice(String),
    /// The result of the previous question of a drill.
    PreviousVerdict {
        style: VerdictStyle,
        verdict: &'static str,
        detail: Text,
    },
}

impl QuestionIntro {
    pub fn to_document(&self) -> Document {
        match self {
            Self::Instructions(instructions) => instructions.clone().into(),
            Self::Notice(notice) => Document::new().with_verdict(VerdictStyle::Notice, notice),
            Self::PreviousVerdict {
                style,
                verdict,
                detail,
            } => Document::from(detail.clone()).with_verdict(*style, verdict),
        }
    }
}
