//! The state of a question that has been marked: its mark, feedback and solution.

use std::ops::Range;

use itertools::Itertools;

use super::answer_sheet::PartAnswer;
use super::feedback::FeedbackItem;
use super::follow_up::{FollowUp, FollowUpResult};
use crate::answer::AnswerParseError;
use crate::document::{Document, SymbolTracker, VerdictStyle};
use crate::question::{MarkingResult, Question};
use crate::tutor::{Mark, Score};

pub struct MarkedQuestion {
    mark: Mark,
    /// `None` if the question was skipped, or no answer could be parsed.
    marking: Option<MarkingResult>,
    feedback: FeedbackItem,
    /// The end of the feedback, if a follow-up separates it from the verdict.
    conclusion: Option<FeedbackItem>,
    solution: Vec<FeedbackItem>,
    /// While this is open, `conclusion` and `solution` are hidden.
    follow_up: Option<Box<FollowUp>>,
}

impl MarkedQuestion {
    /// Marks `answers`. `defined_symbols` holds the symbols that the question's legend defines.
    pub(super) fn from_answers(
        question: &Question,
        answers: &[PartAnswer],
        defined_symbols: SymbolTracker,
    ) -> Self {
        if answers.iter().all(PartAnswer::is_blank) {
            return Self::from_unanswered(question, "Not answered.", defined_symbols);
        }
        let submissions = answers.iter().map(|answer| answer.submission.clone());
        let marking = question.mark_submissions(&submissions.collect_vec());
        if !answers.iter().any(PartAnswer::is_parsed) {
            return Self::new(question, Mark::Skipped, marking.feedback, defined_symbols);
        }
        let mark = match (marking.is_correct(), question.is_self_check()) {
            (true, false) => Mark::Correct,
            (false, false) => Mark::Incorrect,
            (true, true) => Mark::SelfAssessedCorrect,
            (false, true) => Mark::SelfAssessedIncorrect,
        };
        let mut marked = Self::new(question, mark, marking.feedback.clone(), defined_symbols);
        let sections = marking.section_feedback.iter();
        marked.feedback.highlights = sections
            .flat_map(|section| section.analysis.highlights.clone())
            .collect();
        marked.marking = Some(marking);
        marked
    }

    pub(super) fn from_skipped(question: &Question, defined_symbols: SymbolTracker) -> Self {
        Self::from_unanswered(question, "Skipped.", defined_symbols)
    }

    fn from_unanswered(question: &Question, verdict: &str, defined_symbols: SymbolTracker) -> Self {
        let feedback =
            Document::from("Here is how it goes.").with_verdict(VerdictStyle::Notice, verdict);
        Self::new(question, Mark::Skipped, feedback, defined_symbols)
    }

    fn new(
        question: &Question,
        mark: Mark,
        feedback: Document,
        mut defined_symbols: SymbolTracker,
    ) -> Self {
        let feedback =
            FeedbackItem::from_verdict(defined_symbols.append_legend(feedback), question);
        let steps = question.build_steps_with_legends(&mut defined_symbols);
        let solution = steps
            .into_iter()
            .zip(1..)
            .map(|(step, number)| FeedbackItem {
                content: step.content,
                highlights: step.highlights,
                step_number: Some(number),
                calculations: step.calculations,
            });
        Self {
            mark,
            marking: None,
            feedback,
            conclusion: None,
            solution: solution.collect(),
            follow_up: None,
        }
    }

    pub fn mark(&self) -> Mark {
        self.mark
    }

    /// Returns the verdict, with the explanation of any mistake.
    pub fn feedback(&self) -> &FeedbackItem {
        &self.feedback
    }

    pub fn solution(&self) -> &[FeedbackItem] {
        &self.solution
    }

    /// Returns the feedback and, unless a follow-up is open, the solution.
    pub(super) fn list_visible_items(&self) -> Vec<&FeedbackItem> {
        let mut items = vec![&self.feedback];
        if self.follow_up.is_none() {
            items.extend(self.conclusion.iter().chain(&self.solution));
        }
        items
    }

    pub fn follow_up(&self) -> Option<&FollowUp> {
        self.follow_up.as_deref()
    }

    /// Opens a follow-up if a wrong number has no known cause, and hides the expected answers.
    pub(super) fn start_follow_up(&mut self) {
        let Some(marking) = &self.marking else { return };
        self.follow_up = FollowUp::start(marking).map(Box::new);
        if self.follow_up.is_some() {
            let mut blocks = std::mem::take(&mut self.feedback.content).into_blocks();
            let answer_blocks = blocks.split_off(marking.explanation_block_count);
            self.feedback.content = Document::from_iter(blocks);
            self.conclusion = Some(FeedbackItem {
                calculations: self.feedback.calculations.clone(),
                ..Document::from_iter(answer_blocks).into()
            });
        }
    }

    /// Returns the result of the follow-up, if `reply` ends it.
    pub(super) fn reply_to_follow_up(
        &mut self,
        reply: &str,
    ) -> Result<Option<FollowUpResult>, AnswerParseError> {
        let Some(follow_up) = &mut self.follow_up else {
            return Ok(None);
        };
        let Some(result) = follow_up.apply_reply(reply)? else {
            return Ok(None);
        };
        self.follow_up = None;
        if let (Some(found), Some(conclusion)) = (&result.feedback, &mut self.conclusion) {
            let answers = std::mem::take(&mut conclusion.content);
            conclusion.content = found.content.clone().append(answers);
            conclusion.highlights.clone_from(&found.highlights);
            self.feedback.highlights.clone_from(&found.highlights);
        }
        Ok(Some(result))
    }

    pub(super) fn marking(&self) -> Option<&MarkingResult> {
        self.marking.as_ref()
    }

    /// Returns the marks for the parts in `part_range`, including follow-through and method marks.
    pub(super) fn score_parts(&self, question: &Question, part_range: Range<usize>) -> Score {
        part_range
            .map(|index| self.score_part(question, index))
            .sum()
    }

    pub(super) fn score_part(&self, question: &Question, part_index: usize) -> Score {
        let total = question.parts[part_index].marks;
        let marking = self.marking();
        let earned = marking.map_or(0, |marking| marking.verdicts[part_index].count_marks(total));
        Score {
            earned: earned.into(),
            total: total.into(),
        }
    }

    pub(super) fn compute_total_score(&self, question: &Question) -> Score {
        self.score_parts(question, 0..question.parts.len())
    }

    pub(super) fn mark_as_typo(&mut self, notice: &str) {
        self.mark = Mark::Typo;
        self.follow_up = None;
        self.prepend_feedback(Document::new().with_verdict(VerdictStyle::Notice, notice));
    }

    pub(super) fn prepend_feedback(&mut self, prefix: Document) {
        let content = std::mem::take(&mut self.feedback.content);
        self.feedback.content = prefix.append(content);
    }
}
