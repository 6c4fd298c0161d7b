//! The state of a question that has not been marked: its answers, hints and guided steps.

use super::bookmark::{AnswerDraft, SavedQuestionProgress};
use super::feedback::FeedbackItem;
use crate::answer::{AnswerParseError, ParsedResponse};
use crate::document::{Document, SymbolTracker, VerdictStyle};
use crate::question::{AnswerPrompt, Part, Question, Submission};
use crate::tutor::{ActivityMode, HelpUsage};

/// The text that was given for one part, and the result of parsing it.
#[derive(Clone)]
pub(super) struct PartAnswer {
    pub text: String,
    pub submission: Submission,
}

impl PartAnswer {
    pub fn parse(part: &Part, text: String) -> Self {
        let submission = part.parse_submission(&text);
        Self { text, submission }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.submission, Submission::Blank)
    }

    pub fn is_parsed(&self) -> bool {
        self.submission.response().is_some()
    }
}

/// Parses one of `texts` for each part of `question`.
pub(super) fn parse_answers(question: &Question, texts: &[String]) -> Vec<PartAnswer> {
    let pairs = question.parts.iter().zip(texts);
    pairs
        .map(|(part, text)| PartAnswer::parse(part, text.clone()))
        .collect()
}

/// The learner's progress through the guided steps of the current section.
#[derive(Clone, Copy)]
enum GuidedStepProgress {
    NotStarted,
    /// The steps before `step_index` are revealed, and that step's prompt awaits an answer.
    Asking {
        step_index: usize,
    },
    Finished,
}

/// Whether a submitted answer left anything to ask.
#[must_use]
pub(super) enum MarkingReadiness {
    Incomplete,
    ReadyToMark,
}

/// The reason that a request had no effect, worded for the learner.
pub(super) struct InputRejectionMessage(pub Document);

impl From<&str> for InputRejectionMessage {
    fn from(message: &str) -> Self {
        Self(message.into())
    }
}

impl From<AnswerParseError> for InputRejectionMessage {
    fn from(error: AnswerParseError) -> Self {
        Self(error.to_feedback())
    }
}

/// Every `question` parameter of its methods must be the question that it was created for.
pub struct AnswerSheet {
    answers: Vec<PartAnswer>,
    part_index: usize,
    draft: Option<AnswerDraft>,
    help_usage: HelpUsage,
    /// The hints, guided steps and deferred content that have been revealed.
    help_items: Vec<FeedbackItem>,
    /// The symbols that the question and `help_items` have defined.
    defined_symbols: SymbolTracker,
    section_hint_count: usize,
    guided_steps: GuidedStepProgress,
}

impl AnswerSheet {
    pub(super) fn new(question: &Question, defined_symbols: SymbolTracker) -> Self {
        let blank_texts = vec![String::new(); question.parts.len()];
        Self {
            answers: parse_answers(question, &blank_texts),
            part_index: 0,
            draft: None,
            help_usage: HelpUsage::default(),
            help_items: Vec::new(),
            defined_symbols,
            section_hint_count: 0,
            guided_steps: GuidedStepProgress::NotStarted,
        }
    }

    /// Restores `saved`. Its answers and draft are ignored unless it has a text for each part.
    pub(super) fn restore_progress(&mut self, question: &Question, saved: SavedQuestionProgress) {
        self.help_usage = saved.help_usage;
        let part_count = self.answers.len();
        if saved.answer_texts.len() != part_count {
            return;
        }
        self.answers = parse_answers(question, &saved.answer_texts);
        let Some(draft) = saved.draft.filter(|draft| draft.part_index < part_count) else {
            let first_blank_index = self.answers.iter().position(PartAnswer::is_blank);
            self.go_to_part_revealing_content(
                question,
                first_blank_index.unwrap_or(part_count - 1),
            );
            return;
        };
        self.go_to_part_revealing_content(question, draft.part_index);
        if let Some(step_index) = draft.step_index {
            let step_index = step_index.min(question.guided_steps(self.part_index).len());
            for earlier_index in 0..step_index {
                self.reveal_guided_step(question, earlier_index);
            }
            self.advance_to_step_prompt(question, step_index);
        }
        self.draft = Some(draft);
    }

    pub(super) fn to_saved_progress(&self) -> SavedQuestionProgress {
        let answers = self.answers.iter();
        SavedQuestionProgress {
            help_usage: self.help_usage,
            answer_texts: answers.map(|answer| answer.text.clone()).collect(),
            draft: self.draft.clone(),
        }
    }

    pub fn part_index(&self) -> usize {
        self.part_index
    }

    pub fn help_items(&self) -> &[FeedbackItem] {
        &self.help_items
    }

    pub fn has_next_hint(&self, question: &Question) -> bool {
        question
            .next_hint(self.part_index, self.section_hint_count)
            .is_some()
    }

    pub fn can_start_guided_steps(&self, question: &Question) -> bool {
        matches!(self.guided_steps, GuidedStepProgress::NotStarted)
            && !question.guided_steps(self.part_index).is_empty()
    }

    pub(super) fn answers(&self) -> &[PartAnswer] {
        &self.answers
    }

    pub(super) fn current_answer(&self) -> &PartAnswer {
        &self.answers[self.part_index]
    }

    pub(super) fn help_usage(&self) -> HelpUsage {
        self.help_usage
    }

    pub(super) fn is_on_last_part(&self) -> bool {
        self.part_index + 1 == self.answers.len()
    }

    /// Returns whether any text has been typed, submitted or not.
    pub(super) fn has_typed_text(&self) -> bool {
        let has_draft = self.draft.iter().any(|draft| !draft.text.trim().is_empty());
        has_draft || !self.answers.iter().all(PartAnswer::is_blank)
    }

    /// Returns the index of the guided step that awaits an answer.
    pub(super) fn current_guided_step_index(&self) -> Option<usize> {
        match self.guided_steps {
            GuidedStepProgress::Asking { step_index } => Some(step_index),
            GuidedStepProgress::NotStarted | GuidedStepProgress::Finished => None,
        }
    }

    pub(super) fn current_step_prompt<'q>(
        &self,
        question: &'q Question,
    ) -> Option<&'q AnswerPrompt> {
        let step_index = self.current_guided_step_index()?;
        question.guided_steps(self.part_index)[step_index]
            .prompt
            .as_ref()
    }

    /// Returns the draft, if it was typed for the prompt that awaits an answer.
    pub(super) fn current_draft_text(&self) -> Option<&str> {
        let draft = self.draft.as_ref()?;
        (draft.step_index == self.current_guided_step_index()).then_some(&draft.text)
    }

    pub(super) fn set_draft(&mut self, text: String) {
        self.draft = Some(AnswerDraft {
            part_index: self.part_index,
            step_index: self.current_guided_step_index(),
            text,
        });
    }

    /// Parses `text` as an answer to the current guided step or, with none, to the current part.
    pub(super) fn parse_response(
        &self,
        question: &Question,
        text: &str,
    ) -> Result<ParsedResponse, AnswerParseError> {
        match self.current_step_prompt(question) {
            Some(prompt) => prompt.parse_response(text),
            None => question.parts[self.part_index].parse_response(text),
        }
    }

    /// Checks `text` against the current guided step, or stores it and moves to the next part.
    pub(super) fn submit_answer(
        &mut self,
        question: &Question,
        text: String,
        mode: ActivityMode,
    ) -> Result<MarkingReadiness, InputRejectionMessage> {
        let response = self.parse_response(question, &text)?;
        // Naming a false step would give something away in a drill.
        if mode != ActivityMode::Drill {
            response.check_equalities()?;
        }
        if let Some(step_index) = self.current_guided_step_index()
            && let Some(prompt) = self.current_step_prompt(question)
        {
            let (_, verdict) = prompt.mark_guided_step_response(&response);
            self.push_help_item(verdict);
            self.reveal_guided_step(question, step_index);
            self.advance_to_step_prompt(question, step_index + 1);
            return Ok(MarkingReadiness::Incomplete);
        }
        let submission = Submission::Parsed(response);
        self.replace_current_answer(PartAnswer { text, submission });
        if self.is_on_last_part() {
            return Ok(MarkingReadiness::ReadyToMark);
        }
        self.go_to_part_revealing_content(question, self.part_index + 1);
        Ok(MarkingReadiness::Incomplete)
    }

    pub(super) fn replace_current_answer(&mut self, answer: PartAnswer) {
        self.answers[self.part_index] = answer;
    }

    /// Moves to `part_index` and reveals nothing, as an exam requires.
    pub(super) fn select_part(&mut self, part_index: usize) {
        self.part_index = part_index;
        self.draft = None;
    }

    pub(super) fn go_to_previous_part(
        &mut self,
        question: &Question,
    ) -> Result<(), InputRejectionMessage> {
        let previous_index = self.part_index.checked_sub(1);
        let previous_index = previous_index.ok_or("There is no earlier part to go back to.")?;
        self.go_to_part_revealing_content(question, previous_index);
        Ok(())
    }

    fn go_to_part_revealing_content(&mut self, question: &Question, part_index: usize) {
        let current_section = question.section_for_part(self.part_index);
        if !current_section.part_range.contains(&part_index) {
            self.section_hint_count = 0;
            self.guided_steps = GuidedStepProgress::NotStarted;
        }
        self.select_part(part_index);
        if let Some(content) = &question.parts[part_index].deferred_content
            && self.help_items.iter().all(|item| item.content != *content)
        {
            self.push_help_item(content.clone());
        }
    }

    pub(super) fn reveal_next_hint(
        &mut self,
        question: &Question,
    ) -> Result<(), InputRejectionMessage> {
        let Some(hint) = question.next_hint(self.part_index, self.section_hint_count) else {
            return Err(match self.section_hint_count {
                0 => "This question has no hints.".into(),
                _ => "There are no more hints.".into(),
            });
        };
        self.section_hint_count += 1;
        self.help_usage.hint_count += 1;
        let label = format!("Hint {}.", self.section_hint_count);
        self.push_help_item(hint.with_verdict(VerdictStyle::Notice, &label));
        Ok(())
    }

    /// Starts the guided steps or, if one awaits an answer, reveals it.
    pub(super) fn advance_guided_steps(
        &mut self,
        question: &Question,
    ) -> Result<(), InputRejectionMessage> {
        if question.guided_steps(self.part_index).is_empty() {
            return Err("This question has just one step. Try a hint.".into());
        }
        match self.guided_steps {
            GuidedStepProgress::NotStarted => {
                self.help_usage.used_guided_steps = true;
                self.advance_to_step_prompt(question, 0);
            }
            GuidedStepProgress::Asking { step_index } => {
                self.reveal_guided_step(question, step_index);
                self.advance_to_step_prompt(question, step_index + 1);
            }
            GuidedStepProgress::Finished => {
                let message = "The small steps are done. Put them together to answer the question.";
                return Err(message.into());
            }
        }
        Ok(())
    }

    /// Reveals the guided steps from `start_index`, stopping before the first that has a prompt.
    fn advance_to_step_prompt(&mut self, question: &Question, start_index: usize) {
        let steps = question.guided_steps(self.part_index);
        for (step_index, step) in steps.iter().enumerate().skip(start_index) {
            if step.prompt.is_some() {
                self.guided_steps = GuidedStepProgress::Asking { step_index };
                return;
            }
            self.reveal_guided_step(question, step_index);
        }
        self.guided_steps = GuidedStepProgress::Finished;
    }

    /// Reveals one step, and defines any new symbols in the prompt of the following step.
    fn reveal_guided_step(&mut self, question: &Question, step_index: usize) {
        let steps = question.guided_steps(self.part_index);
        let step = &steps[step_index];
        self.help_items.push(FeedbackItem {
            content: self.defined_symbols.append_legend(step.content.clone()),
            highlights: step.highlights.clone(),
            step_number: Some(step_index + 1),
            calculations: Vec::new(),
        });
        let next_step = steps.get(step_index + 1);
        if let Some(prompt) = next_step.and_then(|step| step.prompt.as_ref()) {
            let legend = self
                .defined_symbols
                .build_legend_for_new_symbols([&prompt.to_document()]);
            if !legend.is_empty() {
                self.help_items.push(legend.into());
            }
        }
    }

    fn push_help_item(&mut self, content: Document) {
        let content = self.defined_symbols.append_legend(content);
        self.help_items.push(content.into());
    }
}
