//! Builds the [`Attempt`] that records a marked question.

use std::time::Duration;

use itertools::Itertools;

use super::answer_sheet::AnswerSheet;
use super::marked_question::MarkedQuestion;
use crate::answer::AnswerFormat;
use crate::id::SkillId;
use crate::notation::sanitize_text;
use crate::pack::QuestionInstance;
use crate::question::{Part, Verdict};
use crate::render::render_plain_text;
use crate::tutor::{ActivityMode, Attempt, ClockReading, Mark, SkillResult};

/// The data of an attempt that the activity knows and the question does not.
#[derive(Clone, Copy)]
pub(super) struct AttemptContext {
    pub mode: ActivityMode,
    pub now: ClockReading,
    /// The time spent on the question.
    pub duration: Duration,
}

pub(super) fn build_attempt(
    instance: &QuestionInstance,
    sheet: &AnswerSheet,
    marked: &MarkedQuestion,
    context: AttemptContext,
) -> Attempt {
    let template = &instance.template;
    let SkillResults { overall, sections } = build_skill_results(instance, marked);
    let answers = sheet.answers().iter();
    Attempt {
        answered_at: context.now.timestamp,
        study_day: context.now.study_day,
        mode: context.mode,
        pack_id: template.pack_id.clone(),
        code: instance.code.clone(),
        fingerprint: Some(instance.fingerprint()),
        kind_id: template.kind_id.clone(),
        level: template.level,
        question_text: instance.to_plain_text(),
        feedback_text: render_plain_text(&marked.feedback().content),
        answer_texts: answers.map(|answer| sanitize_text(&answer.text)).collect(),
        marks: marked.compute_total_score(&instance.question),
        help_usage: sheet.help_usage(),
        duration: context.duration,
        overall,
        sections,
    }
}

struct SkillResults {
    overall: SkillResult,
    sections: Vec<SkillResult>,
}

fn build_skill_results(instance: &QuestionInstance, marked: &MarkedQuestion) -> SkillResults {
    let template = &instance.template;
    let question = &instance.question;
    let mut overall = SkillResult {
        skill_id: template.skill_id.clone(),
        skill_title: template.title.clone(),
        topic_id: template.topic_id.clone(),
        mark: marked.mark(),
        mistake: None,
        detectable_mistakes: Vec::new(),
        option_count: None,
    };
    let mut sections = Vec::new();
    let marking = marked.marking();
    for (index, section) in question.sections().iter().enumerate() {
        let part_range = section.part_range.clone();
        let mistake_ids = question
            .detectable_mistake_kinds(section)
            .map(|kind| kind.id.clone());
        let result = SkillResult {
            mistake: marking.and_then(|marking| {
                marking.section_feedback[index]
                    .find_recordable_cause()
                    .cloned()
            }),
            detectable_mistakes: mistake_ids.unique().collect(),
            option_count: count_choice_combinations(&question.parts[part_range.clone()]),
            ..overall.clone()
        };
        // Only the sections of an exam-style question have their own kind.
        let Some(kind_info) = section.kind_info else {
            overall = result;
            continue;
        };
        if let Some(marking) = marking
            && let Some(mark) = compute_section_mark(&marking.verdicts[part_range])
        {
            sections.push(SkillResult {
                skill_id: SkillId::for_kind(&kind_info.kind_id()),
                skill_title: kind_info.title.into(),
                topic_id: kind_info.topic_id(),
                mark,
                ..result
            });
        }
    }
    SkillResults { overall, sections }
}

/// A follow-through answer demonstrates the section's own skill, so it counts as correct. A blank
/// section is no evidence either way, so it has no mark.
fn compute_section_mark(verdicts: &[Verdict]) -> Option<Mark> {
    if verdicts.iter().all(Verdict::earns_all_marks) {
        return Some(Mark::Correct);
    }
    let is_incorrect = |verdict: &Verdict| matches!(verdict, Verdict::Incorrect(_));
    verdicts.iter().any(is_incorrect).then_some(Mark::Incorrect)
}

/// Returns the number of possible answers, if every one of `parts` is yes-no or multiple choice.
fn count_choice_combinations(parts: &[Part]) -> Option<u32> {
    parts.iter().try_fold(1u32, |product, part| {
        let option_count = match &part.prompt.format {
            AnswerFormat::YesNo => 2,
            AnswerFormat::Choice(options) => options.names().len() as u32,
            _ => return None,
        };
        Some(product.saturating_mul(option_count))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::question::WrongAnswerFeedback;

    #[test]
    fn a_section_with_follow_through_is_correct() {
        let verdicts = [Verdict::Correct, Verdict::FollowThrough];
        assert_eq!(compute_section_mark(&verdicts), Some(Mark::Correct));
    }

    #[test]
    fn a_section_with_an_incorrect_part_is_incorrect() {
        let incorrect = Verdict::Incorrect(WrongAnswerFeedback::new(None, "No."));
        let verdicts = [Verdict::Correct, incorrect];
        assert_eq!(compute_section_mark(&verdicts), Some(Mark::Incorrect));
    }

    #[test]
    fn a_section_with_a_blank_part_has_no_mark() {
        let verdicts = [Verdict::Correct, Verdict::Unmarked];
        assert_eq!(compute_section_mark(&verdicts), None);
    }
}
