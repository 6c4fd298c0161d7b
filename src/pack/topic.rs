//! The topics of the syllabus.

use std::sync::LazyLock;

use crate::id::TopicId;

#[derive(Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    pub id: TopicId,
    /// The ids of the topics to learn first.
    #[serde(rename = "needs")]
    pub prerequisites: Vec<TopicId>,
    pub title: String,
    /// A summary of one line.
    #[serde(rename = "about")]
    pub description: String,
    /// The section of the textbook or paper that defines the topic.
    #[serde(rename = "source")]
    pub citation: String,
    /// A further unit is outside the course, and is asked about only on request.
    #[serde(default, rename = "extra")]
    pub is_extra: bool,
    pub lesson: String,
    /// The phrases that earn marks in a written exam.
    #[serde(rename = "phrases")]
    pub exam_phrases: Vec<String>,
}

/// Returns the topics in teaching order.
pub fn all_topics() -> &'static [Topic] {
    #[derive(serde::Deserialize)]
    struct TopicsFile {
        topics: Vec<Topic>,
    }
    static TOPICS_FILE: LazyLock<TopicsFile> = LazyLock::new(|| {
        toml::from_str(include_str!("../../assets/topics.toml"))
            .expect("assets/topics.toml is valid")
    });
    &TOPICS_FILE.topics
}

impl Topic {
    pub fn find(id: &TopicId) -> Option<&'static Self> {
        all_topics().iter().find(|topic| topic.id == *id)
    }

    /// Returns `id` itself for a topic that only an instructor's pack has.
    pub fn get_title(id: &TopicId) -> &str {
        Self::find(id).map_or(id.as_str(), |topic| &topic.title)
    }
}
