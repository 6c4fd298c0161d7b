//! Kinds of mistake, and the wrong answers that they give to a particular question.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::answer::AnswerValue;
use crate::document::Text;
use crate::id::MistakeId;
use crate::model::Number;

/// The history stores it as JSON, so its keys are fixed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MistakeKind {
    pub id: MistakeId,
    /// A phrase for summaries, such as "treating all runs as equally likely".
    #[serde(rename = "habit")]
    pub description: Cow<'static, str>,
}

impl MistakeKind {
    pub const fn new(id: &'static str, description: &'static str) -> Self {
        Self {
            id: MistakeId::from_static(id),
            description: Cow::Borrowed(description),
        }
    }

    /// Creates a kind that a pack names only by `id`, which then also serves as its description.
    pub fn from_id(id: &str) -> Self {
        Self {
            id: id.into(),
            description: id.replace('-', " ").into(),
        }
    }

    pub fn into_known_wrong_answer(
        self,
        value: impl Into<AnswerValue>,
        feedback: impl Into<Text>,
    ) -> KnownWrongAnswer {
        KnownWrongAnswer {
            kind: self,
            value: value.into(),
            feedback: feedback.into(),
            must_be_distinct: false,
        }
    }

    /// The feedback is `number` followed by `predicate`, which is the rest of the sentence.
    pub fn into_numeric_wrong_answer(
        self,
        number: Number,
        predicate: impl Into<Text>,
    ) -> KnownWrongAnswer {
        // The learner may have typed a fraction as a decimal.
        let subject = Text::format_number_with_decimal(&number);
        self.into_known_wrong_answer(number, subject + " " + predicate)
    }
}

/// The value that a kind of mistake gives for one prompt.
#[derive(Clone, Debug)]
pub struct KnownWrongAnswer {
    pub kind: MistakeKind,
    pub value: AnswerValue,
    pub feedback: Text,
    /// Generation retries until `value` differs from the answer and from the other mistakes.
    pub must_be_distinct: bool,
}

impl KnownWrongAnswer {
    pub fn require_distinct(self) -> Self {
        self.require_distinct_if(true)
    }

    pub fn require_distinct_if(self, must_be_distinct: bool) -> Self {
        Self {
            must_be_distinct,
            ..self
        }
    }
}

/// A mistake that can be identified only from the responses to several consecutive parts.
pub struct MultiPartMistake {
    pub kind: MistakeKind,
    pub first_part_index: usize,
    /// The value for each part, from `first_part_index` on.
    pub values: Vec<AnswerValue>,
    pub feedback: Text,
}
