//! Passes keys to the answer editor, and replies to a request for help that is typed there.

use crossterm::event::Event;

use super::ActivityScreen;
use crate::document::Document;
use crate::session::Session;
use crate::tutor::{ActivityInput, ActivityMode, CurrentPrompt};
use crate::ui::help_offer::{HelpAction, build_help_offer};
use crate::ui::line_continuation::allows_multiple_lines;
use crate::ui::tui::keymap::{KeyCommand, find_key_name};
use crate::ui::tui::navigation::ScreenRequest;
use crate::ui::tui::widgets::answer_editor::{AnswerEditor, ArrowKey};

impl ActivityScreen {
    pub fn handle_edit_event(&mut self, event: &Event, session: &Session) -> Option<ScreenRequest> {
        let prompt = session.active_question()?.current_prompt()?;
        let editor = &mut self.question_view.editor;
        match event {
            Event::Paste(text) if allows_multiple_lines(prompt.format) => editor.paste_lines(text),
            _ => editor.handle_edit_event(event),
        }
        let draft = self.update_help_offer_and_build_draft(&prompt, session);
        Some(ScreenRequest::SendInput(draft))
    }

    /// Returns `None` if there is no prompt, or `command` is not for the editor.
    pub(super) fn handle_editor_command(
        &mut self,
        command: KeyCommand,
        session: &Session,
    ) -> Option<ActivityInput> {
        let prompt = session.active_question()?.current_prompt()?;
        let editor = &mut self.question_view.editor;
        match command {
            KeyCommand::NewLine => editor.insert_line_break(),
            KeyCommand::Enter => {
                if !(allows_multiple_lines(prompt.format) && editor.continue_incomplete_line()) {
                    return Some(self.submit_editor_text(&prompt, session));
                }
            }
            _ => {
                let arrow_key = ArrowKey::from_command(command)?;
                if let Some(table_format) = editor.table_format_if_editing_cells(prompt.format) {
                    editor.edit_table_with_arrow_key(arrow_key, table_format);
                } else if !editor.move_to_adjacent_line(arrow_key) {
                    return None;
                }
            }
        }
        Some(self.update_help_offer_and_build_draft(&prompt, session))
    }

    /// A request for help is cleared instead, and its offer stays until the next key.
    fn submit_editor_text(&mut self, prompt: &CurrentPrompt, session: &Session) -> ActivityInput {
        let text = self.question_view.editor.to_answer_text(prompt.format);
        self.question_view.help_offer = self.build_help_offer_with_keys(&text, session);
        if self.question_view.help_offer.is_none() {
            return ActivityInput::Answer(text);
        }
        self.question_view.editor = AnswerEditor::default();
        ActivityInput::Draft(String::new())
    }

    /// A request for help is not an answer, so its draft is empty.
    fn update_help_offer_and_build_draft(
        &mut self,
        prompt: &CurrentPrompt,
        session: &Session,
    ) -> ActivityInput {
        let text = self.question_view.editor.to_answer_text(prompt.format);
        self.question_view.help_offer = self.build_help_offer_with_keys(&text, session);
        match self.question_view.help_offer {
            Some(_) => ActivityInput::Draft(String::new()),
            None => ActivityInput::Draft(text),
        }
    }

    /// Removes any offer of help, with the request that it replies to.
    pub(super) fn dismiss_help_offer(&mut self) {
        if self.question_view.help_offer.take().is_some() {
            self.question_view.editor = AnswerEditor::default();
        }
    }

    fn build_help_offer_with_keys(&self, text: &str, session: &Session) -> Option<Document> {
        let is_exam = session.mode() == Some(ActivityMode::Exam);
        build_help_offer(text, session, "Press", |action| {
            let command = match action {
                HelpAction::GuidedSteps => KeyCommand::GuidedSteps,
                HelpAction::Hint => KeyCommand::Hint,
                HelpAction::Lesson => KeyCommand::OpenLesson,
                HelpAction::Skip if is_exam => KeyCommand::NextPart,
                HelpAction::Skip => KeyCommand::SkipQuestion,
                HelpAction::Flag => KeyCommand::ToggleFlag,
                HelpAction::ListCommands => KeyCommand::OpenHelp,
            };
            find_key_name(&self.key_contexts(session), command)
        })
    }
}
