//! The state machine of one question, which is first answered and then marked.

use super::answer_sheet::{
    AnswerSheet, InputRejectionMessage, MarkingReadiness, PartAnswer, parse_answers,
};
use super::bookmark::SavedQuestionProgress;
use super::feedback::{FeedbackItem, QuestionIntro};
use super::follow_up::{FollowUp, FollowUpResult};
use super::marked_question::MarkedQuestion;
use super::question_identity::has_same_problem_and_key;
use super::to_attempt::{AttemptContext, build_attempt};
use crate::answer::{AnswerFormat, AnswerParseError, ParsedResponse};
use crate::document::{Document, HighlightId, SymbolTracker, Text, text};
use crate::pack::QuestionInstance;
use crate::question::{Question, SolutionStep};
use crate::tutor::{ActivityInput, Attempt, Mark};

/// The input that the learner is being asked for.
pub struct CurrentPrompt<'a> {
    pub label: &'a str,
    pub prompt_text: Document,
    pub format: &'a AnswerFormat,
    pub is_guided_step: bool,
    /// The draft or the earlier answer for this prompt. It is empty if there is neither.
    pub previous_text: &'a str,
}

pub enum QuestionState {
    Answering(AnswerSheet),
    Marked(MarkedQuestion),
}

/// The effect of an input on a question.
#[must_use]
pub(super) enum QuestionInputEffect {
    NoAttempt,
    /// The input caused the question to be marked. The caller must store the attempt.
    Marked(Box<Attempt>),
}

pub struct ActiveQuestion {
    number: usize,
    instance: QuestionInstance,
    state: QuestionState,
    intro: Option<QuestionIntro>,
    lesson_suggestion: Option<&'static str>,
    notice: Option<Document>,
    symbol_legend: Document,
    /// The symbols that `symbol_legend` defines.
    defined_symbols: SymbolTracker,
    /// In an exam, each prompt states its marks.
    is_exam_question: bool,
}

impl ActiveQuestion {
    pub(super) fn new(number: usize, instance: QuestionInstance) -> Self {
        let mut defined_symbols = SymbolTracker::default();
        let symbol_legend = instance.question.build_symbol_legend(&mut defined_symbols);
        let sheet = AnswerSheet::new(&instance.question, defined_symbols.clone());
        Self {
            number,
            instance,
            state: QuestionState::Answering(sheet),
            intro: None,
            lesson_suggestion: None,
            notice: None,
            symbol_legend,
            defined_symbols,
            is_exam_question: false,
        }
    }

    /// Creates an exam question that has `answer_texts` and is open at `part_index`.
    pub(super) fn for_exam(
        number: usize,
        instance: QuestionInstance,
        answer_texts: &[String],
        part_index: usize,
    ) -> Self {
        let mut question = Self::new(number, instance);
        question.is_exam_question = true;
        for (index, text) in answer_texts.iter().enumerate() {
            question.select_part(index);
            question.save_exam_draft(text.clone());
        }
        question.select_part(part_index);
        question
    }

    /// Marks the answers of `attempt` again, to show them with the solution. Returns `None` if
    /// `instance` is no longer the problem that was answered, or has a different answer key.
    pub fn from_attempt(instance: QuestionInstance, attempt: &Attempt) -> Option<Self> {
        if instance.question.parts.len() != attempt.answer_texts.len() {
            return None;
        }
        let mut reopened = Self::new(1, instance);
        let question = reopened.question();
        let defined_symbols = reopened.defined_symbols.clone();
        let marked = if attempt.overall.mark == Mark::Skipped && !attempt.is_blank_exam_question() {
            MarkedQuestion::from_skipped(question, defined_symbols)
        } else {
            let answers = parse_answers(question, &attempt.answer_texts);
            MarkedQuestion::from_answers(question, &answers, defined_symbols)
        };
        if !has_same_problem_and_key(&reopened.instance, &marked, attempt) {
            return None;
        }
        reopened.state = QuestionState::Marked(marked);
        Some(reopened)
    }

    pub(super) fn with_saved_progress(mut self, saved: SavedQuestionProgress) -> Self {
        if let QuestionState::Answering(sheet) = &mut self.state {
            sheet.restore_progress(&self.instance.question, saved);
        }
        self
    }

    pub(super) fn with_lesson_suggestion(self, lesson_suggestion: Option<&'static str>) -> Self {
        Self {
            lesson_suggestion,
            ..self
        }
    }

    /// Returns the number of the question in its activity, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    pub fn instance(&self) -> &QuestionInstance {
        &self.instance
    }

    pub fn question(&self) -> &Question {
        &self.instance.question
    }

    pub fn state(&self) -> &QuestionState {
        &self.state
    }

    pub fn answer_sheet(&self) -> Option<&AnswerSheet> {
        match &self.state {
            QuestionState::Answering(sheet) => Some(sheet),
            QuestionState::Marked(_) => None,
        }
    }

    pub fn as_marked(&self) -> Option<&MarkedQuestion> {
        match &self.state {
            QuestionState::Answering(_) => None,
            QuestionState::Marked(marked) => Some(marked),
        }
    }

    pub fn mark(&self) -> Option<Mark> {
        self.as_marked().map(MarkedQuestion::mark)
    }

    pub fn is_marked(&self) -> bool {
        self.as_marked().is_some()
    }

    pub fn intro(&self) -> Option<&QuestionIntro> {
        self.intro.as_ref()
    }

    /// Returns the reason to offer the lesson on this topic, if there is one.
    pub fn lesson_suggestion_reason(&self) -> Option<&'static str> {
        self.lesson_suggestion
    }

    /// Returns the reply to the last input, such as the reason that it had no effect.
    pub fn notice(&self) -> Option<&Document> {
        self.notice.as_ref()
    }

    pub fn symbol_legend(&self) -> &Document {
        &self.symbol_legend
    }

    /// Returns the help so far or, once the question is marked, the feedback and the solution.
    pub fn feedback_items(&self) -> Vec<&FeedbackItem> {
        match &self.state {
            QuestionState::Answering(sheet) => sheet.help_items().iter().collect(),
            QuestionState::Marked(marked) => marked.list_visible_items(),
        }
    }

    /// Returns the guided steps of the current part. A marked question has none.
    pub fn guided_steps(&self) -> &[SolutionStep] {
        self.answer_sheet()
            .map_or_default(|sheet| self.question().guided_steps(sheet.part_index()))
    }

    /// Returns the highlights of the guided step that awaits an answer.
    pub fn current_step_highlights(&self) -> &[HighlightId] {
        match self
            .answer_sheet()
            .and_then(AnswerSheet::current_guided_step_index)
        {
            Some(step_index) => &self.guided_steps()[step_index].highlights,
            None => &[],
        }
    }

    /// Returns the position and the total marks of an open exam question that has several parts.
    pub fn describe_exam_part_progress(&self) -> Option<String> {
        let part_number = self.answer_sheet()?.part_index() + 1;
        let part_count = self.question().parts.len();
        let marks = Text::format_count_with_noun(self.question().total_marks(), "mark");
        (self.is_exam_question && part_count > 1)
            .then(|| format!("Answer {part_number} of {part_count}; {marks} in all"))
    }

    pub fn format_all_prompts(&self) -> Document {
        (0..self.question().parts.len())
            .map(|part_index| self.format_part_prompt(part_index))
            .fold(Document::new(), Document::append)
    }

    fn format_part_prompt(&self, part_index: usize) -> Document {
        let part = &self.question().parts[part_index];
        let marks = text!(
            "[{}] ",
            Text::format_count_with_noun(part.marks.into(), "mark")
        );
        let label = self.question().format_part_label(part_index);
        let prefix = label + marks.include_if(self.is_exam_question);
        part.prompt.to_document().with_prefix(prefix)
    }

    /// Returns the open follow-up to a wrong number.
    pub fn follow_up(&self) -> Option<&FollowUp> {
        self.as_marked()?.follow_up()
    }

    /// Returns `None` once the question is marked, and any follow-up has ended.
    pub fn current_prompt(&self) -> Option<CurrentPrompt<'_>> {
        if let Some(follow_up) = self.follow_up() {
            return Some(CurrentPrompt {
                label: "reply",
                prompt_text: follow_up.format_prompt(),
                format: &AnswerFormat::FreeText,
                is_guided_step: false,
                previous_text: "",
            });
        }
        let sheet = self.answer_sheet()?;
        let draft_text = sheet.current_draft_text();
        let Some(step_index) = sheet.current_guided_step_index() else {
            let prompt = &self.question().parts[sheet.part_index()].prompt;
            return Some(CurrentPrompt {
                label: &prompt.label,
                prompt_text: self.format_part_prompt(sheet.part_index()),
                format: &prompt.format,
                is_guided_step: false,
                previous_text: draft_text.unwrap_or(&sheet.current_answer().text),
            });
        };
        let steps = self.guided_steps();
        let prompt = steps[step_index].prompt.as_ref()?;
        let prefix = text!(
            "Small step {} of {}: ",
            count_steps_with_prompts(&steps[..=step_index]),
            count_steps_with_prompts(steps)
        );
        Some(CurrentPrompt {
            label: &prompt.label,
            prompt_text: prompt.to_document().with_prefix(prefix),
            format: &prompt.format,
            is_guided_step: true,
            previous_text: draft_text.unwrap_or_default(),
        })
    }

    /// Returns a short phrase that tells the learner what to type at the current prompt.
    pub fn input_hint(&self) -> String {
        match self.follow_up() {
            Some(follow_up) => follow_up.input_hint(),
            None => self
                .current_prompt()
                .map_or_default(|prompt| prompt.format.input_hint()),
        }
    }

    /// Returns the label and the parsed response of each answered part before the current one.
    pub fn format_earlier_part_answers(&self) -> impl Iterator<Item = Text> {
        let earlier_answers = self
            .answer_sheet()
            .map_or_default(|sheet| &sheet.answers()[..sheet.part_index()]);
        let pairs = self.question().parts.iter().zip(earlier_answers);
        pairs.filter_map(|(part, answer)| {
            let response = answer.submission.response()?;
            let label = Text::verbatim(&part.prompt.label);
            Some(text!(
                "{}: {}",
                label,
                part.prompt.format.format_response(response)
            ))
        })
    }

    /// Parses `text` without submitting it. Returns `None` once the question is marked.
    pub fn preview_response(&self, text: &str) -> Option<Result<ParsedResponse, AnswerParseError>> {
        Some(self.answer_sheet()?.parse_response(self.question(), text))
    }

    /// Applies `input` as practice and drills do: answering the last part, or skipping, marks the
    /// question. A marked question ignores all input.
    pub(super) fn handle_input(
        &mut self,
        input: ActivityInput,
        context: AttemptContext,
    ) -> QuestionInputEffect {
        let QuestionState::Answering(sheet) = &mut self.state else {
            return QuestionInputEffect::NoAttempt;
        };
        let question = &self.instance.question;
        let result = match input {
            ActivityInput::Tick => return QuestionInputEffect::NoAttempt,
            ActivityInput::Skip => {
                let marked = MarkedQuestion::from_skipped(question, self.defined_symbols.clone());
                return self.enter_marked_state(marked, context);
            }
            ActivityInput::Answer(text) => {
                match sheet.submit_answer(question, text, context.mode) {
                    Ok(MarkingReadiness::ReadyToMark) => return self.mark_answers(context),
                    Ok(MarkingReadiness::Incomplete) => Ok(()),
                    Err(refusal) => Err(refusal),
                }
            }
            ActivityInput::Draft(text) => {
                sheet.set_draft(text);
                Ok(())
            }
            ActivityInput::Hint => sheet.reveal_next_hint(question),
            ActivityInput::GuidedSteps => sheet.advance_guided_steps(question),
            ActivityInput::PreviousPart => sheet.go_to_previous_part(question),
            ActivityInput::GoToQuestion(_)
            | ActivityInput::NextQuestion
            | ActivityInput::PreviousQuestion
            | ActivityInput::ShowExamOverview
            | ActivityInput::ToggleFlag
            | ActivityInput::SubmitExam => Err("That is only for an exam.".into()),
            ActivityInput::Next
            | ActivityInput::MarkAsTypo
            | ActivityInput::Pause
            | ActivityInput::Quit => Ok(()),
        };
        self.notice = result.err().map(|InputRejectionMessage(message)| message);
        QuestionInputEffect::NoAttempt
    }

    /// Submits the draft of the last part, which marks the question if the draft parses.
    pub(super) fn submit_last_part_draft(
        &mut self,
        context: AttemptContext,
    ) -> QuestionInputEffect {
        if let Some(sheet) = self.answer_sheet()
            && sheet.is_on_last_part()
            && let Some(text) = sheet.current_draft_text()
        {
            return self.handle_input(ActivityInput::Answer(text.into()), context);
        }
        QuestionInputEffect::NoAttempt
    }

    /// Marks the answers on the sheet, whether or not every part has one.
    pub(super) fn mark_answers(&mut self, context: AttemptContext) -> QuestionInputEffect {
        let Some(sheet) = self.answer_sheet() else {
            return QuestionInputEffect::NoAttempt;
        };
        let defined_symbols = self.defined_symbols.clone();
        let marked =
            MarkedQuestion::from_answers(self.question(), sheet.answers(), defined_symbols);
        self.enter_marked_state(marked, context)
    }

    fn enter_marked_state(
        &mut self,
        marked: MarkedQuestion,
        context: AttemptContext,
    ) -> QuestionInputEffect {
        let Some(sheet) = self.answer_sheet() else {
            return QuestionInputEffect::NoAttempt;
        };
        let attempt = build_attempt(&self.instance, sheet, &marked, context);
        self.state = QuestionState::Marked(marked);
        self.notice = None;
        QuestionInputEffect::Marked(attempt.into())
    }

    pub(super) fn start_follow_up(&mut self) {
        if let QuestionState::Marked(marked) = &mut self.state {
            marked.start_follow_up();
        }
    }

    /// Returns the result of the follow-up, if `reply` ends it.
    pub(super) fn reply_to_follow_up(&mut self, reply: &str) -> Option<FollowUpResult> {
        let QuestionState::Marked(marked) = &mut self.state else {
            return None;
        };
        let result = marked.reply_to_follow_up(reply);
        self.notice = result.as_ref().err().map(AnswerParseError::to_feedback);
        result.ok()?
    }

    /// Stores `text` as the answer to the current part, even if it is blank or does not parse.
    pub(super) fn save_exam_draft(&mut self, text: String) {
        if let QuestionState::Answering(sheet) = &mut self.state {
            let part = &self.instance.question.parts[sheet.part_index()];
            sheet.replace_current_answer(PartAnswer::parse(part, text));
        }
        self.notice = None;
    }

    /// Stores `text` as the answer to the current part. Text that does not parse is kept for the
    /// results to show, unless it is blank or would replace an answer that does parse.
    pub(super) fn save_exam_answer(&mut self, text: String) -> Result<(), AnswerParseError> {
        let Some(sheet) = self.answer_sheet() else {
            return Ok(());
        };
        let result = sheet.parse_response(self.question(), &text);
        let is_worth_keeping = !text.trim().is_empty() && !sheet.current_answer().is_parsed();
        if result.is_ok() || is_worth_keeping {
            self.save_exam_draft(text);
        }
        result.map(drop)
    }

    pub(super) fn select_part(&mut self, part_index: usize) {
        if let QuestionState::Answering(sheet) = &mut self.state {
            sheet.select_part(part_index);
        }
    }

    pub(super) fn set_intro(&mut self, intro: Option<QuestionIntro>) {
        self.intro = intro;
    }

    pub(super) fn set_notice(&mut self, notice: impl Into<Document>) {
        self.notice = Some(notice.into());
    }

    pub(super) fn clear_notice(&mut self) {
        self.notice = None;
    }

    /// Confirms that the last incorrect answer is recorded as a typo. If this question is still
    /// open, that answer was to the previous question.
    pub(super) fn acknowledge_typo(&mut self) {
        let notice = "Noted as a typo, so it is not held against you as a mistake.";
        match &mut self.state {
            QuestionState::Answering(_) => self.set_notice(notice),
            QuestionState::Marked(marked) => marked.mark_as_typo(notice),
        }
    }

    /// Inserts `prefix` before the feedback of a marked question.
    pub(super) fn prepend_feedback(&mut self, prefix: Document) {
        if let QuestionState::Marked(marked) = &mut self.state {
            marked.prepend_feedback(prefix);
        }
    }
}

fn count_steps_with_prompts(steps: &[SolutionStep]) -> usize {
    steps.iter().filter(|step| step.prompt.is_some()).count()
}
