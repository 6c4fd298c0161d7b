//! Picks the next question of a practice or a review.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;

use super::review_queue::ReviewItem;
use super::sampler::QuestionSampler;
use super::skill_selection::select_next_skill;
use crate::model::Number;
use crate::pack::{QuestionInstance, QuestionSequence, Template};
use crate::question::MistakeKind;
use crate::tutor::{Attempt, Course, MistakeStats, ReviewQueue, Skill, StudyContext};

/// The number of similar questions to sample in search of one with a different numeric answer.
const MAX_SIMILAR_QUESTION_ATTEMPTS: usize = 4;

/// After this many consecutive incorrect answers in a topic, the notice mentions skipping.
const MIN_MISSES_FOR_SKIP_REMINDER: usize = 3;

pub(crate) enum SelectionStrategy {
    Adaptive,
    Review(ReviewQueue),
    /// An assignment's questions, and then those that were missed and have no similar question.
    Assignment(QuestionSequence, VecDeque<QuestionInstance>),
}

pub(crate) struct PickedQuestion {
    pub instance: QuestionInstance,
    pub reason: PickReason,
}

#[derive(Clone, Copy)]
pub(crate) enum PickReason {
    Scheduled,
    Resumed,
    SimilarToMissed,
    MissedEarlier,
    UnresolvedMistake,
}

impl PickReason {
    /// Returns the notice to show above `instance`.
    pub fn format_notice(
        self,
        instance: &QuestionInstance,
        study: StudyContext,
    ) -> Option<&'static str> {
        let topic_stats = study.profile.topic_stats(&instance.template.topic_id);
        let should_mention_skipping =
            topic_stats.consecutive_misses >= MIN_MISSES_FOR_SKIP_REMINDER;
        match self {
            Self::Scheduled => None,
            Self::Resumed => Some("You left off here."),
            Self::SimilarToMissed if should_mention_skipping => {
                Some("Here is another like it. If you skip it, it will come back later.")
            }
            Self::SimilarToMissed => Some("Here is another like it."),
            Self::MissedEarlier => Some("Here is one that you missed earlier."),
            Self::UnresolvedMistake => Some("This one is a chance to put a mistake right."),
        }
    }
}

pub(crate) struct QuestionPicker {
    pub course: Course,
    pub strategy: SelectionStrategy,
    pub sampler: QuestionSampler,
    pub last_missed: Option<MissedQuestion>,
}

/// A question that was answered incorrectly.
pub(crate) struct MissedQuestion {
    template: Arc<Template>,
    seed: u64,
    numeric_answer: Option<Number>,
}

impl MissedQuestion {
    pub fn from_instance(instance: &QuestionInstance) -> Self {
        Self {
            template: instance.template.clone(),
            seed: instance.code.seed,
            numeric_answer: get_first_part_expected_number(instance).cloned(),
        }
    }
}

/// Returns the expected answer to the first part, if it is a number.
fn get_first_part_expected_number(instance: &QuestionInstance) -> Option<&Number> {
    instance.question.parts[0].prompt.expected.as_number()
}

impl QuestionPicker {
    pub fn pick_next_question(
        &mut self,
        last_attempt: Option<&Attempt>,
        study: StudyContext,
    ) -> Option<PickedQuestion> {
        if let Some(attempt) = last_attempt
            && let Some(instance) = self.pick_question_similar_to_missed(attempt)
        {
            return Some(PickedQuestion {
                instance,
                reason: PickReason::SimilarToMissed,
            });
        }
        let last_topic_id = last_attempt.map(|attempt| &attempt.overall.topic_id);
        loop {
            let picked = match &mut self.strategy {
                SelectionStrategy::Adaptive => {
                    let course = self.exclude_exhausted_templates();
                    self.pick_question_for_skill(select_next_skill(study, &course)?, study)
                }
                SelectionStrategy::Review(queue) => {
                    let item = queue.pop_next_item(study, last_topic_id)?;
                    self.pick_question_for_review_item(&item, study)
                }
                SelectionStrategy::Assignment(sequence, deferred) => {
                    match self.sampler.take_next_in_sequence(sequence) {
                        Some(instance) => Some(PickedQuestion {
                            instance,
                            reason: PickReason::Scheduled,
                        }),
                        None => Some(PickedQuestion {
                            instance: deferred.pop_front()?,
                            reason: PickReason::MissedEarlier,
                        }),
                    }
                }
            };
            if picked.is_some() {
                return picked;
            }
        }
    }

    /// Returns a question similar to `last_missed`. If there is none in an assignment, the missed
    /// question itself is deferred to the end.
    fn pick_question_similar_to_missed(
        &mut self,
        last_attempt: &Attempt,
    ) -> Option<QuestionInstance> {
        let missed = self.last_missed.take()?;
        let mut templates = self.course.find_similar_templates(&missed.template);
        if matches!(self.strategy, SelectionStrategy::Assignment(..)) {
            // An assignment's single-problem templates keep their positions in its sequence.
            templates.retain(|template| template.has_multiple_problem_variants());
        }
        let mistake = last_attempt.mistakes().next();
        // The feedback has just revealed `numeric_answer`, so a different answer is preferred.
        let similar = (0..MAX_SIMILAR_QUESTION_ATTEMPTS)
            .map_while(|_| self.sample_similar_question(&missed.template, mistake, &templates))
            .find_or_last(|instance| {
                missed.numeric_answer.is_none()
                    || get_first_part_expected_number(instance) != missed.numeric_answer.as_ref()
            });
        if similar.is_none()
            && let SelectionStrategy::Assignment(_, deferred) = &mut self.strategy
        {
            deferred.extend(missed.template.instantiate(missed.seed));
        }
        similar
    }

    /// Returns a new instance of `missed_template` that can detect `mistake`, or else a new
    /// instance of the first of `similar_templates` that has one.
    fn sample_similar_question(
        &mut self,
        missed_template: &Arc<Template>,
        mistake: Option<&MistakeKind>,
        similar_templates: &[Arc<Template>],
    ) -> Option<QuestionInstance> {
        if let Some(mistake) = mistake
            && let Some(sampled) = self
                .sampler
                .sample_question_for_mistake(missed_template, mistake)
            && sampled.is_new
        {
            return Some(sampled.instance);
        }
        similar_templates
            .iter()
            .filter_map(|template| self.sampler.sample_question(template))
            .find(|sampled| sampled.is_new)
            .map(|sampled| sampled.instance)
    }

    /// Returns the course without each single-problem template that has been used more often than
    /// the least-used skill.
    fn exclude_exhausted_templates(&self) -> Course {
        let min_use_count = self
            .course
            .skills()
            .map(|skill| self.count_skill_uses(skill))
            .min()
            .unwrap_or(0);
        self.course.exclude_templates(|template| {
            !template.has_multiple_problem_variants()
                && self.sampler.template_use_count(template) > min_use_count
        })
    }

    fn count_skill_uses(&self, skill: &Skill) -> usize {
        let templates = skill.templates().iter();
        templates
            .map(|template| self.sampler.template_use_count(template))
            .sum()
    }

    fn pick_question_for_review_item(
        &mut self,
        item: &ReviewItem,
        study: StudyContext,
    ) -> Option<PickedQuestion> {
        match item {
            ReviewItem::DueSkill(skill) => self.pick_question_for_skill(skill, study),
            ReviewItem::UnresolvedMistake(mistake) | ReviewItem::RequestedMistake(mistake) => {
                let instance = self.pick_question_for_mistake(mistake)?;
                Some(PickedQuestion {
                    instance,
                    reason: PickReason::UnresolvedMistake,
                })
            }
        }
    }

    /// Returns a question on `skill` at the learner's level. If the chosen template fails to
    /// instantiate, removes it from the course and returns `None`.
    fn pick_question_for_skill(
        &mut self,
        skill: &Skill,
        study: StudyContext,
    ) -> Option<PickedQuestion> {
        let level = study.current_level(skill);
        let templates = skill
            .templates()
            .iter()
            .filter(|template| template.level == level);
        let template = self.sampler.choose_least_used_template(templates)?;
        let Some(sampled) = self.sampler.sample_question(&template) else {
            self.course = self
                .course
                .exclude_templates(|other| other.id == template.id);
            return None;
        };
        Some(PickedQuestion {
            instance: sampled.instance,
            reason: PickReason::Scheduled,
        })
    }

    /// Returns a question that can detect `mistake`, or else the one on which it was last made.
    fn pick_question_for_mistake(&mut self, mistake: &MistakeStats) -> Option<QuestionInstance> {
        let template = self.course.template_for_mistake(mistake)?;
        let sampled = if mistake.is_found_by_validator {
            self.sampler.sample_question(template)
        } else {
            self.sampler
                .sample_question_for_mistake(template, &mistake.kind)
        };
        match sampled {
            Some(sampled) => Some(sampled.instance),
            None => template.instantiate(mistake.last_question_code.seed).ok(),
        }
    }
}
