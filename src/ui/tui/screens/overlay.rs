//! The overlays that cover a screen: a document, a prompt, a past attempt or a confirmation.

use std::sync::Arc;

use crossterm::event::Event;
use ratatui::Frame;
use ratatui::layout::Rect;

use crate::answer::is_yes;
use crate::document::{Block, Document, Text, VerdictStyle};
use crate::id::TopicId;
use crate::render::StyledLine;
use crate::scenario::Scenario;
use crate::session::Session;
use crate::tutor::{ActiveQuestion, ExamDate};
use crate::ui::help_pages::build_glossary_page;
use crate::ui::tui::keymap::{KeyCommand, KeyContext};
use crate::ui::tui::navigation::{NavigationRequest, ScreenRequest};
use crate::ui::tui::widgets::answer_editor::AnswerEditor;
use crate::ui::tui::widgets::chrome::{DrawContext, draw_lines};
use crate::ui::tui::widgets::document_view::DocumentView;
use crate::ui::tui::widgets::question_view::{QuestionView, draw_question_header};

/// The lines above the body of a prompt: the input line and a blank line.
const PROMPT_BODY_TOP: u16 = 2;

pub enum Overlay {
    Document {
        document: Document,
        view: DocumentView,
    },
    Prompt(TextInputOverlay),
    PastAttempt {
        question: Box<ActiveQuestion>,
        view: QuestionView,
    },
    ConfirmEndDrill,
}

/// An input line above a document.
pub struct TextInputOverlay {
    kind: TextInputOverlayKind,
    editor: AnswerEditor,
    body: Document,
    body_view: DocumentView,
}

pub enum TextInputOverlayKind {
    GlossarySearch { topic_id: Option<TopicId> },
    ExamDate,
    ResetProgress,
    SaveWorld(Arc<Scenario>),
}

impl TextInputOverlayKind {
    fn label(&self) -> &'static str {
        match self {
            Self::GlossarySearch { .. } => "Search the glossary",
            Self::ExamDate => "Exam date",
            Self::ResetProgress => "Start afresh?",
            Self::SaveWorld(_) => "Save as",
        }
    }

    fn build_instructions_or_search_results(&self, input_text: &str) -> Document {
        let instructions = match self {
            Self::GlossarySearch { topic_id } => {
                return build_glossary_page(input_text, topic_id.as_ref());
            }
            Self::ExamDate => {
                "Type the day of your exam, such as 2027-05-20 or 20 May 2027. Type none to take \
                 it away."
            }
            Self::ResetProgress => {
                "Type yes to set all of your progress aside. A backup of it is kept."
            }
            Self::SaveWorld(_) => {
                "Name a new file. You can then edit it, and use it with solve, explore and \
                 practice --world."
            }
        };
        instructions.into()
    }
}

impl TextInputOverlay {
    /// Replaces the body with `message`, until the input is next edited.
    pub fn show_error(&mut self, message: String) {
        self.body = Document::from(Text::verbatim(message))
            .with_verdict(VerdictStyle::Notice, "Try again:");
    }

    /// Returns the request for the input, or the reason that the input is rejected.
    fn submit_input(&self, session: &Session) -> Result<ScreenRequest, String> {
        let input_text = self.editor.typed_text();
        match &self.kind {
            TextInputOverlayKind::ExamDate => {
                let ExamDate(date) =
                    ExamDate::parse(input_text, session.read_clock().calendar_date)?;
                Ok(ScreenRequest::SetExamDate(date))
            }
            TextInputOverlayKind::ResetProgress if is_yes(input_text) => {
                Ok(ScreenRequest::ResetHistory)
            }
            TextInputOverlayKind::SaveWorld(scenario) => {
                let file_name = input_text.trim();
                scenario.save_to_new_file(file_name.as_ref())?;
                let message = Text::verbatim(format!("The world is saved as {file_name}."));
                Ok(NavigationRequest::OpenDocument(message.into()).into())
            }
            TextInputOverlayKind::GlossarySearch { .. } | TextInputOverlayKind::ResetProgress => {
                Ok(NavigationRequest::CloseOverlay.into())
            }
        }
    }

    fn draw(&self, frame: &mut Frame, context: DrawContext) {
        self.body_view
            .draw(frame, &self.body, context, PROMPT_BODY_TOP);
        let area = Rect {
            y: 0,
            height: 1,
            ..context.width_limited_body_area()
        };
        let input =
            self.editor
                .render_input_lines(self.kind.label(), area.width.into(), context.theme);
        draw_lines(frame, area, input.lines);
        frame.set_cursor_position((area.x + input.cursor.x, area.y));
    }
}

impl Overlay {
    pub fn from_document(document: Document) -> Self {
        Self::Document {
            document,
            view: DocumentView::default(),
        }
    }

    pub fn from_past_attempt(question: Box<ActiveQuestion>) -> Self {
        Self::PastAttempt {
            question,
            view: QuestionView::default(),
        }
    }

    pub fn new_prompt(kind: TextInputOverlayKind, initial_text: &str) -> Self {
        Self::Prompt(TextInputOverlay {
            body: kind.build_instructions_or_search_results(initial_text),
            kind,
            editor: AnswerEditor::from_text(initial_text),
            body_view: DocumentView::default(),
        })
    }

    pub fn key_contexts(&self) -> Vec<KeyContext> {
        match self {
            Self::Document { .. } => {
                vec![KeyContext::ScrollableDocument, KeyContext::ReadOnlyOverlay]
            }
            Self::Prompt(prompt)
                if matches!(prompt.kind, TextInputOverlayKind::GlossarySearch { .. }) =>
            {
                vec![KeyContext::ScrollableDocument, KeyContext::GlossarySearch]
            }
            Self::Prompt(_) => vec![KeyContext::PromptOverlay],
            Self::PastAttempt { view, .. } if view.is_derivation_open() => {
                vec![KeyContext::Derivation]
            }
            Self::PastAttempt { .. } => {
                vec![
                    KeyContext::PastAttempt,
                    KeyContext::SolutionSteps,
                    KeyContext::ReadOnlyOverlay,
                ]
            }
            Self::ConfirmEndDrill => vec![KeyContext::ConfirmEndDrill],
        }
    }

    pub fn handle_edit_event(&mut self, event: &Event) {
        if let Self::Prompt(prompt) = self {
            prompt.editor.handle_edit_event(event);
            prompt.body = prompt
                .kind
                .build_instructions_or_search_results(prompt.editor.typed_text());
            prompt.body_view = DocumentView::default();
        }
    }

    pub fn handle_command(
        &mut self,
        command: KeyCommand,
        session: &Session,
        context: DrawContext,
    ) -> Option<ScreenRequest> {
        if command == KeyCommand::LeaveScreen {
            return Some(NavigationRequest::CloseOverlay.into());
        }
        match self {
            Self::ConfirmEndDrill => return Some(NavigationRequest::EndDrill.into()),
            Self::Prompt(prompt) if command == KeyCommand::Enter => {
                match prompt.submit_input(session) {
                    Ok(request) => return Some(request),
                    Err(message) => prompt.show_error(message),
                }
            }
            Self::Prompt(prompt) => {
                prompt
                    .body_view
                    .scroll(command, &prompt.body, context, PROMPT_BODY_TOP);
            }
            Self::Document { document, view } => view.scroll(command, document, context, 0),
            Self::PastAttempt { question, view } => {
                if !view.handle_derivation_command(command, question, context) {
                    view.scroll(command, question, context);
                }
            }
        }
        None
    }

    pub fn draw(&self, frame: &mut Frame, context: DrawContext) {
        match self {
            Self::Document { document, view } => view.draw(frame, document, context, 0),
            Self::Prompt(prompt) => prompt.draw(frame, context),
            Self::PastAttempt { question, view } => {
                let title = format!("Level {}", question.instance().template.level.number());
                draw_question_header(
                    frame,
                    question,
                    &title,
                    StyledLine::default(),
                    context.theme,
                );
                view.draw(frame, question, context);
            }
            Self::ConfirmEndDrill => {
                let confirmation = Document::new()
                    .with_block(Block::Heading("End the drill now?".into()))
                    .with_paragraph(
                        "The clock is still running. A drill that ends early sets no personal \
                         best.",
                    )
                    .with_paragraph("Press y to end it, or n to go on.");
                DocumentView::default().draw(frame, &confirmation, context, 1);
            }
        }
    }
}
