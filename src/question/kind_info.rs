//! The metadata of a kind of question.

use crate::id::{KindId, TopicId};

#[derive(Clone, Copy, Debug)]
pub struct QuestionKindMetadata {
    /// The value of `ask` in templates, and of `--ask` on the command line.
    pub kind_id: &'static str,
    pub topic_id: &'static str,
    pub title: &'static str,
    /// The scheduler asks core kinds first, and most often.
    pub is_core: bool,
}

impl QuestionKindMetadata {
    pub const fn kind_id(&self) -> KindId {
        KindId::from_static(self.kind_id)
    }

    pub const fn topic_id(&self) -> TopicId {
        TopicId::from_static(self.topic_id)
    }
}
