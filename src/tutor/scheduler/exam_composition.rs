//! Chooses the questions of a mock exam.

use std::sync::Arc;

use itertools::Itertools;

use super::sampler::QuestionSampler;
use crate::exercise::MultiPartTemplate;
use crate::pack::{QuestionInstance, Template};
use crate::question::Level;
use crate::tutor::Course;

/// A category with fewer topics to choose from sorts earlier, and is filled first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum QuestionCategory {
    MultiPart,
    Core,
    Other,
}

impl QuestionCategory {
    /// The categories of a paper's questions. A longer paper repeats them.
    const EXAM_CYCLE: [Self; 8] = [
        Self::MultiPart,
        Self::Core,
        Self::Core,
        Self::Core,
        Self::Core,
        Self::MultiPart,
        Self::Core,
        Self::Other,
    ];

    fn from_template(template: &Template) -> Self {
        if template.kind_id == MultiPartTemplate::KIND_ID {
            Self::MultiPart
        } else if template.is_core {
            Self::Core
        } else {
            Self::Other
        }
    }
}

/// Returns up to `question_count` distinct questions, in ascending order of marks. They are mostly
/// core and at exam level, and are spread over topics and skills.
pub(crate) fn compose_exam(
    course: &Course,
    question_count: usize,
    sampler: &mut QuestionSampler,
) -> Vec<QuestionInstance> {
    let mut composer = ExamComposer {
        candidates: course.templates().collect(),
        questions: Vec::new(),
        question_count,
        sampler,
    };
    for category in allocate_question_categories(question_count) {
        composer.add_question(category);
    }
    let mut questions = composer.questions;
    questions.sort_by_key(|instance| instance.question.total_marks());
    questions
}

fn allocate_question_categories(question_count: usize) -> Vec<QuestionCategory> {
    let categories = QuestionCategory::EXAM_CYCLE.into_iter().cycle();
    categories.take(question_count).sorted().collect()
}

struct ExamComposer<'a> {
    /// The templates that may still give a new question.
    candidates: Vec<&'a Arc<Template>>,
    questions: Vec<QuestionInstance>,
    /// The requested length of `questions`.
    question_count: usize,
    sampler: &'a mut QuestionSampler,
}

impl ExamComposer<'_> {
    /// Adds a question, in `category` if possible. Adds none if every candidate is exhausted.
    fn add_question(&mut self, category: QuestionCategory) {
        while let Some(template) = self.choose_template(category) {
            if let Some(sampled) = self.sampler.sample_question(&template)
                && sampled.is_new
            {
                self.sampler.record_asked_question(&sampled.instance);
                self.questions.push(sampled.instance);
                return;
            }
            self.candidates.retain(|other| other.id != template.id);
        }
    }

    fn choose_template(&mut self, category: QuestionCategory) -> Option<Arc<Template>> {
        let used_templates = self.questions.iter().map(|instance| &instance.template);
        let topic_counts = used_templates.clone().counts_by(|used| &used.topic_id);
        let skill_counts = used_templates.counts_by(|used| &used.skill_id);
        // With few candidates, every template is used once before any is used twice.
        let has_few_candidates = self.candidates.len() <= self.question_count
            || self
                .candidates
                .iter()
                .map(|template| template.level)
                .all_equal();
        let best_templates = self.candidates.iter().copied().min_set_by_key(|template| {
            (
                has_few_candidates && self.sampler.template_use_count(template) > 0,
                QuestionCategory::from_template(template) != category,
                topic_counts.get(&template.topic_id),
                skill_counts.get(&template.skill_id),
                template.level.distance_to(Level::EXAM),
                template.level,
            )
        });
        self.sampler
            .choose_least_used_template(best_templates.into_iter())
    }
}

#[cfg(test)]
mod tests {
    use super::QuestionCategory::{Core, MultiPart, Other};
    use super::*;

    #[test]
    fn a_short_paper_has_one_multi_part_question() {
        assert_eq!(allocate_question_categories(3), [MultiPart, Core, Core]);
    }

    #[test]
    fn multi_part_questions_are_chosen_first() {
        let expected = [MultiPart, MultiPart, Core, Core, Core, Core, Core, Other];
        assert_eq!(allocate_question_categories(8), expected);
    }
}
