//! Gives each part of a question a verdict.

use itertools::Itertools;

use super::follow_through::EarlierAnswers;
use super::part::MarkingRule;
use super::{
    Diagnosis, FollowThroughAnswer, MethodCredit, MistakeKind, Part, Question, Section,
    WrongAnswerFeedback,
};
use crate::answer::{AnswerParseError, AnswerValue, ParsedResponse};
use crate::document::{Document, Text};

const TRIVIAL_FOLLOW_THROUGH_FEEDBACK: &str = "This fits your earlier answer. But that answer \
    leaves almost nothing to work out here, so this part earns no follow-through marks.";

#[derive(Clone, Debug)]
pub enum Verdict {
    Correct,
    /// The response is wrong only because an earlier one is.
    FollowThrough,
    Incorrect(WrongAnswerFeedback),
    /// There is no response, or the part requires an earlier part that is not correct.
    Unmarked,
}

impl Verdict {
    pub fn is_correct(&self) -> bool {
        matches!(self, Self::Correct)
    }

    pub fn earns_all_marks(&self) -> bool {
        matches!(self, Self::Correct | Self::FollowThrough)
    }

    pub fn method_credit(&self) -> Option<&MethodCredit> {
        match self {
            Self::Incorrect(feedback) => feedback.analysis.method_credit.as_ref(),
            _ => None,
        }
    }

    /// Returns the marks that an exam gives to a part that is worth `total_marks`.
    pub fn count_marks(&self, total_marks: u16) -> u16 {
        match self.method_credit() {
            Some(credit) => credit.count_marks(total_marks),
            None if self.earns_all_marks() => total_marks,
            None => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct MarkingResult {
    /// One verdict for each part.
    pub verdicts: Vec<Verdict>,
    /// For each section, the feedback on its wrong parts. It is empty if none is wrong.
    pub section_feedback: Vec<WrongAnswerFeedback>,
    /// Begins with the overall verdict, such as "Correct" or "Not quite".
    pub feedback: Document,
    /// The number of blocks of `feedback` that come before those with the expected answers.
    pub explanation_block_count: usize,
}

impl MarkingResult {
    /// Returns the first named mistake that was identified.
    pub fn first_mistake_kind(&self) -> Option<&MistakeKind> {
        let mut sections = self.section_feedback.iter();
        sections.find_map(|feedback| feedback.mistake_kind.as_ref())
    }

    /// Iterates over the possible causes, in the order of the parts.
    pub fn iter_diagnoses(&self) -> impl Iterator<Item = &Diagnosis> {
        let sections = self.section_feedback.iter();
        sections.flat_map(|feedback| &feedback.analysis.diagnoses)
    }

    /// Returns the marks that an exam gives for the whole of `question`.
    pub fn count_marks(&self, question: &Question) -> usize {
        std::iter::zip(&self.verdicts, &question.parts)
            .map(|(verdict, part)| usize::from(verdict.count_marks(part.marks)))
            .sum()
    }

    pub fn is_correct(&self) -> bool {
        self.verdicts.iter().all(Verdict::is_correct)
    }
}

/// The input for one part. Only an exam accepts input that is blank or unparsable.
#[derive(Clone, Debug)]
pub enum Submission {
    Blank,
    Unparsable {
        text: String,
        error: AnswerParseError,
    },
    Parsed(ParsedResponse),
}

impl Submission {
    pub fn response(&self) -> Option<&ParsedResponse> {
        match self {
            Self::Parsed(response) => Some(response),
            Self::Blank | Self::Unparsable { .. } => None,
        }
    }
}

impl Question {
    /// Parses and marks `texts`, which has one element for each part. As in practice, an `=` whose
    /// sides disagree is an error.
    pub fn parse_and_mark_answers(
        &self,
        texts: &[impl AsRef<str>],
    ) -> Result<MarkingResult, AnswerParseError> {
        self.check_answer_count(texts)?;
        let mut submissions = Vec::new();
        for (part, text) in std::iter::zip(&self.parts, texts) {
            let response = part.parse_response(text.as_ref())?;
            response.check_equalities()?;
            submissions.push(Submission::Parsed(response));
        }
        Ok(self.mark_submissions(&submissions))
    }

    /// Marks `texts` as an exam does: as they stand, whether or not they can be parsed.
    pub fn mark_exam_answers(
        &self,
        texts: &[impl AsRef<str>],
    ) -> Result<MarkingResult, AnswerParseError> {
        self.check_answer_count(texts)?;
        let submissions = std::iter::zip(&self.parts, texts)
            .map(|(part, text)| part.parse_submission(text.as_ref()));
        Ok(self.mark_submissions(&submissions.collect_vec()))
    }

    fn check_answer_count(&self, texts: &[impl AsRef<str>]) -> Result<(), AnswerParseError> {
        if texts.len() != self.parts.len() {
            let part_count = Text::format_count_with_noun(self.parts.len(), "part");
            let labels = self
                .parts
                .iter()
                .map(|part| &part.prompt.label)
                .join(", then ");
            return Err(AnswerParseError::new(format!(
                "this question has {part_count}, so give that many answers: {labels}"
            )));
        }
        Ok(())
    }

    /// Marks `submissions`, which has one element for each part.
    pub fn mark_submissions(&self, submissions: &[Submission]) -> MarkingResult {
        let sections = self.sections();
        let mut verdicts = Vec::new();
        for section in &sections {
            for _ in section.part_range.clone() {
                verdicts.push(self.mark_next_part(section, submissions, &verdicts));
            }
        }
        self.build_marking_result(&sections, submissions, verdicts)
    }

    /// Marks the part that follows those in `earlier_verdicts`.
    fn mark_next_part(
        &self,
        section: &Section,
        submissions: &[Submission],
        earlier_verdicts: &[Verdict],
    ) -> Verdict {
        let part_index = earlier_verdicts.len();
        let part = &self.parts[part_index];
        let Some(response) = submissions[part_index].response() else {
            return Verdict::Unmarked;
        };
        let is_previous_correct = earlier_verdicts.last().is_some_and(Verdict::is_correct);
        if part.is_dependent_on_previous && !is_previous_correct {
            return Verdict::Unmarked;
        }

        let validator_feedback = match &part.marking_rule {
            MarkingRule::Exact { alternatives } => {
                if part.prompt.accepts_response(response) || alternatives.contains(&response.value)
                {
                    return Verdict::Correct;
                }
                None
            }
            MarkingRule::Validator(validator) => {
                let section_values =
                    collect_submitted_values(&submissions[section.part_range.clone()]);
                match validator.validate(&response.value, &section_values) {
                    Ok(()) => return Verdict::Correct,
                    Err(feedback) => Some(feedback),
                }
            }
        };

        let follow_through = self
            .list_follow_through_answers(part, section, &submissions[..part_index])
            .find(|answer| response.matches(&answer.value));
        match follow_through {
            // With no mistake before it, the response follows from a rounding that was accepted.
            Some(_) if earlier_verdicts.iter().all(Verdict::is_correct) => Verdict::Correct,
            Some(answer) if answer.is_trivial => Verdict::Incorrect(WrongAnswerFeedback::new(
                None,
                TRIVIAL_FOLLOW_THROUGH_FEEDBACK,
            )),
            Some(_) => Verdict::FollowThrough,
            None => Verdict::Incorrect(
                validator_feedback.unwrap_or_else(|| part.prompt.diagnose_wrong_response(response)),
            ),
        }
    }

    /// Returns the answers that `part` would have if `earlier_submissions` were correct.
    fn list_follow_through_answers(
        &self,
        part: &Part,
        section: &Section,
        earlier_submissions: &[Submission],
    ) -> impl Iterator<Item = FollowThroughAnswer> + use<> {
        let (earlier_sections, own_section) =
            earlier_submissions.split_at(section.part_range.start);
        let within_section = part
            .follow_through
            .as_ref()
            .and_then(|compute_answer| compute_answer(&collect_submitted_values(own_section)));
        let across_sections =
            part.cross_section_follow_through
                .as_ref()
                .and_then(|compute_answer| {
                    compute_answer(&self.collect_earlier_answers(earlier_sections)?)
                });
        within_section.into_iter().chain(across_sections)
    }

    /// Returns `None` if no element of `submissions` answers a prompt with a follow-through key.
    fn collect_earlier_answers<'a>(
        &'a self,
        submissions: &'a [Submission],
    ) -> Option<EarlierAnswers<'a>> {
        let mut entries = Vec::new();
        for (part, submission) in std::iter::zip(&self.parts, submissions) {
            if let Some(key) = &part.prompt.follow_through_key
                && let Some(response) = submission.response()
            {
                entries.push((key, &response.value));
            }
        }
        if entries.is_empty() {
            return None;
        }
        let world = &self.context.scenario.as_ref()?.world;
        Some(EarlierAnswers { world, entries })
    }
}

/// A submission with no response gives [`AnswerValue::NoSolution`].
fn collect_submitted_values(submissions: &[Submission]) -> Vec<AnswerValue> {
    let responses = submissions.iter().map(Submission::response);
    responses
        .map(|response| response.map_or(AnswerValue::NoSolution, |parsed| parsed.value.clone()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::integer;
    use crate::question::AnswerPrompt;

    fn build_number_part(expected: i64) -> Part {
        AnswerPrompt::number("x", Text::default(), &integer(expected)).into()
    }

    /// The second answer is twice the first, and is trivial if the first is 0.
    fn build_doubling_question() -> Question {
        let doubled = build_number_part(6).with_follow_through(|earlier| {
            let first = earlier[0].as_number()?;
            Some(FollowThroughAnswer::new(first * integer(2)).with_trivial(*first == integer(0)))
        });
        Question::new("", build_number_part(3)).with_part(doubled)
    }

    fn mark_last_part(question: &Question, texts: [&str; 2]) -> Verdict {
        question
            .parse_and_mark_answers(&texts)
            .unwrap()
            .verdicts
            .pop()
            .unwrap()
    }

    #[test]
    fn a_response_that_follows_from_a_wrong_one_is_follow_through() {
        let verdict = mark_last_part(&build_doubling_question(), ["4", "8"]);
        assert!(matches!(verdict, Verdict::FollowThrough), "{verdict:?}");
    }

    #[test]
    fn trivial_follow_through_is_incorrect() {
        let verdict = mark_last_part(&build_doubling_question(), ["0", "0"]);
        assert!(matches!(verdict, Verdict::Incorrect(_)), "{verdict:?}");
    }

    #[test]
    fn a_dependent_part_is_unmarked_after_a_wrong_one() {
        let question = Question::new("", build_number_part(3))
            .with_part(build_number_part(6).with_dependency_on_previous_part());
        let verdict = mark_last_part(&question, ["4", "6"]);
        assert!(matches!(verdict, Verdict::Unmarked), "{verdict:?}");
    }
}
