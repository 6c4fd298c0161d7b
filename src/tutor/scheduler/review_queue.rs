//! The items of a review: unresolved mistakes, and skills that are due.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::id::TopicId;
use crate::tutor::{Course, MistakeStats, Skill, StudyContext};

pub(super) enum ReviewItem {
    DueSkill(Skill),
    UnresolvedMistake(MistakeStats),
    /// A mistake that the learner has asked to practise, whether or not it is resolved.
    RequestedMistake(MistakeStats),
}

pub struct ReviewQueue(VecDeque<QueueEntry>);

struct QueueEntry {
    /// `None` for a requested mistake, so that those keep their order.
    topic_id: Option<TopicId>,
    item: ReviewItem,
}

impl ReviewQueue {
    /// Queues the mistakes and then the due skills: core skills first, and then by review date.
    pub fn from_due_items(study: StudyContext, course: &Course) -> Self {
        let mistakes = study
            .list_unresolved_mistakes(course)
            .into_iter()
            .filter_map(|mistake| {
                Some(QueueEntry {
                    topic_id: Some(course.template_for_mistake(mistake)?.topic_id.clone()),
                    item: ReviewItem::UnresolvedMistake(mistake.clone()),
                })
            });
        let due_skills = course
            .skills()
            .filter(|skill| study.is_review_due(skill))
            .sorted_by_key(|skill| (!skill.is_core(), study.next_review_date(skill)))
            .map(|skill| QueueEntry {
                topic_id: Some(skill.topic_id().clone()),
                item: ReviewItem::DueSkill(skill.clone()),
            });
        Self(mistakes.chain(due_skills).collect())
    }

    pub fn from_requested_mistakes(mistakes: impl IntoIterator<Item = MistakeStats>) -> Self {
        let entries = mistakes.into_iter().map(|mistake| QueueEntry {
            topic_id: None,
            item: ReviewItem::RequestedMistake(mistake),
        });
        Self(entries.collect())
    }

    /// Removes the first item that still needs a question, avoiding `last_topic_id` if possible.
    pub(super) fn pop_next_item(
        &mut self,
        study: StudyContext,
        last_topic_id: Option<&TopicId>,
    ) -> Option<ReviewItem> {
        let mut pending = self
            .0
            .iter()
            .positions(|entry| entry.item.still_needs_review(study));
        let first_index = pending.clone().next()?;
        let index = pending
            .find(|&index| self.0[index].topic_id.as_ref() != last_topic_id)
            .unwrap_or(first_index);
        self.0.remove(index).map(|entry| entry.item)
    }
}

impl ReviewItem {
    fn still_needs_review(&self, study: StudyContext) -> bool {
        match self {
            Self::DueSkill(skill) => study.is_review_due(skill),
            Self::UnresolvedMistake(mistake) => !study.profile.is_mistake_resolved(mistake),
            Self::RequestedMistake(_) => true,
        }
    }
}
