//! The screen of an activity: a question, a summary, an exam's overview, or the results.

mod answer_input;
mod header;

use ratatui::Frame;
use ratatui::text::Span;

use self::header::{draw_activity_header, render_countdown};
use crate::render::{StyledLine, TerminalRenderer};
use crate::session::{Session, SessionEvent};
use crate::tutor::{
    ActiveQuestion, ActivityInput, ActivityMode, ActivityReport, ActivityView, ExamOverview, Mark,
};
use crate::ui::line_continuation::allows_multiple_lines;
use crate::ui::tui::keymap::{KeyCommand, KeyContext};
use crate::ui::tui::navigation::{CycleDirection, NavigationRequest, ScreenRequest};
use crate::ui::tui::widgets::answer_editor::AnswerEditor;
use crate::ui::tui::widgets::chrome::{DrawContext, draw_header};
use crate::ui::tui::widgets::document_view::DocumentView;
use crate::ui::tui::widgets::menu::{Menu, MenuEntry};
use crate::ui::tui::widgets::question_view::{QuestionView, draw_question_header};

/// The number of lines above a summary.
const SUMMARY_TOP: u16 = 1;

/// The editor, scroll offsets and selections. The content comes from [`Session::view`].
#[derive(Default)]
pub struct ActivityScreen {
    question_view: QuestionView,
    summary_view: DocumentView,
    /// Its entries are the questions of the exam, followed by "Hand it in".
    overview_menu: Menu,
    /// The page of the results: 0 for the summary, and then one for each marked question.
    results_page_index: usize,
}

impl ActivityScreen {
    pub fn new(session: &Session) -> Self {
        let mut screen = Self::default();
        screen.reset_editor_or_overview_selection(session);
        screen
    }

    pub fn key_contexts(&self, session: &Session) -> Vec<KeyContext> {
        if self.question_view.is_derivation_open() {
            return vec![KeyContext::Derivation];
        }
        match session.view() {
            ActivityView::Question(question) => {
                self.question_key_contexts(question, session.mode())
            }
            ActivityView::ExamOverview(_) => vec![KeyContext::ExamOverview],
            ActivityView::Results(report) => match self.selected_marked_question(report) {
                Some(_) => vec![KeyContext::Results, KeyContext::SolutionSteps],
                None => vec![KeyContext::Results, KeyContext::ScrollableDocument],
            },
            ActivityView::Summary(_) | ActivityView::Finished => {
                vec![KeyContext::Summary, KeyContext::ScrollableDocument]
            }
        }
    }

    fn question_key_contexts(
        &self,
        question: &ActiveQuestion,
        mode: Option<ActivityMode>,
    ) -> Vec<KeyContext> {
        let Some(prompt) = question.current_prompt() else {
            return vec![KeyContext::MarkedQuestion, KeyContext::SolutionSteps];
        };
        let mode_context = match mode {
            _ if question.follow_up().is_some() => KeyContext::FollowUp,
            Some(ActivityMode::Drill) => KeyContext::DrillQuestion,
            Some(ActivityMode::Exam) => KeyContext::ExamQuestion,
            _ => KeyContext::PracticeQuestion,
        };
        let input_context = match self
            .question_view
            .editor
            .table_format_if_editing_cells(prompt.format)
        {
            Some(_) => KeyContext::TableInput,
            None => KeyContext::TextInput,
        };
        let mut contexts = vec![mode_context, input_context];
        if allows_multiple_lines(prompt.format) {
            contexts.push(KeyContext::WorkingInput);
        }
        contexts
    }

    /// Returns whether `command` would have any effect, and so belongs in the footer.
    pub fn is_command_enabled(&self, command: KeyCommand, session: &Session) -> bool {
        match (command, session.view()) {
            (KeyCommand::GuidedSteps, ActivityView::Question(active)) => {
                !active.guided_steps().is_empty()
            }
            (KeyCommand::Hint, ActivityView::Question(active)) => {
                !active.question().hints.is_empty()
            }
            (KeyCommand::MarkAsTypo, ActivityView::Question(active)) => {
                active.mark() == Some(Mark::Incorrect)
            }
            (KeyCommand::Left, ActivityView::Results(report)) => {
                !report.marked_questions.is_empty()
            }
            (KeyCommand::OpenDerivation, _) => self
                .visible_marked_question(session)
                .is_some_and(|question| self.question_view.can_open_derivation(question)),
            _ => true,
        }
    }

    pub fn visible_marked_question<'s>(&self, session: &'s Session) -> Option<&'s ActiveQuestion> {
        match session.view() {
            ActivityView::Question(question) if question.is_marked() => Some(question),
            ActivityView::Results(report) => self.selected_marked_question(report),
            _ => None,
        }
    }

    /// Returns `None` on the summary page.
    fn selected_marked_question<'r>(
        &self,
        report: &'r ActivityReport,
    ) -> Option<&'r ActiveQuestion> {
        report
            .marked_questions
            .get(self.results_page_index.checked_sub(1)?)
    }

    /// Updates the screen after `session` has applied `input` and returned `events`.
    pub fn update_after_input(
        &mut self,
        input: &ActivityInput,
        events: &[SessionEvent],
        session: &Session,
    ) {
        if matches!(input, ActivityInput::Draft(_)) {
            return;
        }
        if events.contains(&SessionEvent::QuestionChanged) {
            self.question_view = QuestionView::default();
        }
        self.dismiss_help_offer();
        self.question_view.reset_scroll_offsets();
        self.summary_view = DocumentView::default();
        let keeps_prompt = matches!(
            input,
            ActivityInput::Hint | ActivityInput::ToggleFlag | ActivityInput::Pause
        );
        if !keeps_prompt {
            self.reset_editor_or_overview_selection(session);
        }
    }

    /// Fills the editor with the current prompt's earlier answer, or selects a row of the overview.
    fn reset_editor_or_overview_selection(&mut self, session: &Session) {
        match session.view() {
            // A notice means that the input was refused, so the editor keeps its text.
            ActivityView::Question(question) if question.notice().is_none() => {
                if let Some(prompt) = question.current_prompt() {
                    self.question_view.editor =
                        AnswerEditor::from_previous_answer(prompt.previous_text, prompt.format);
                }
            }
            ActivityView::ExamOverview(overview) => {
                let submit_index = overview.rows.len();
                self.overview_menu.selected_index = overview
                    .first_flagged_or_incomplete_index()
                    .unwrap_or(submit_index);
            }
            _ => {}
        }
    }

    pub fn handle_command(
        &mut self,
        command: KeyCommand,
        session: &Session,
        context: DrawContext,
    ) -> Option<ScreenRequest> {
        if let Some(question) = self.visible_marked_question(session)
            && self
                .question_view
                .handle_derivation_command(command, question, context)
        {
            return None;
        }
        if let Some(input) = self.handle_editor_command(command, session) {
            return Some(ScreenRequest::SendInput(input));
        }
        let input = match (command, session.view()) {
            (_, ActivityView::Results(report)) => {
                self.handle_results_page_command(command, report, context)?
            }
            (KeyCommand::LeaveScreen, _) if session.mode() == Some(ActivityMode::Drill) => {
                return Some(NavigationRequest::ConfirmEndDrill.into());
            }
            (KeyCommand::LeaveScreen, _) => return Some(ScreenRequest::LeaveActivity),
            (_, ActivityView::ExamOverview(overview)) => {
                self.handle_exam_overview_command(command, overview)?
            }
            (_, ActivityView::Question(question)) => {
                self.handle_question_command(command, question, context)?
            }
            (KeyCommand::Enter, _) | (_, ActivityView::Finished) => ActivityInput::Next,
            (_, ActivityView::Summary(summary)) => {
                self.summary_view
                    .scroll(command, summary, context, SUMMARY_TOP);
                return None;
            }
        };
        Some(ScreenRequest::SendInput(input))
    }

    fn handle_question_command(
        &mut self,
        command: KeyCommand,
        question: &ActiveQuestion,
        context: DrawContext,
    ) -> Option<ActivityInput> {
        Some(match command {
            KeyCommand::Enter | KeyCommand::NextPart => ActivityInput::Next,
            KeyCommand::GuidedSteps => ActivityInput::GuidedSteps,
            KeyCommand::Hint => ActivityInput::Hint,
            KeyCommand::SkipQuestion => ActivityInput::Skip,
            KeyCommand::PreviousPart => ActivityInput::PreviousPart,
            KeyCommand::MarkAsTypo => ActivityInput::MarkAsTypo,
            KeyCommand::ToggleFlag => ActivityInput::ToggleFlag,
            KeyCommand::NextQuestion => ActivityInput::NextQuestion,
            KeyCommand::PreviousQuestion => ActivityInput::PreviousQuestion,
            KeyCommand::OpenExamOverview => ActivityInput::ShowExamOverview,
            _ => {
                self.question_view.scroll(command, question, context);
                return None;
            }
        })
    }

    fn handle_exam_overview_command(
        &mut self,
        command: KeyCommand,
        overview: &ExamOverview,
    ) -> Option<ActivityInput> {
        let submit_index = overview.rows.len();
        let selected_index = self.overview_menu.selected_index;
        match command {
            KeyCommand::Enter if selected_index == submit_index => {
                return Some(ActivityInput::SubmitExam);
            }
            KeyCommand::Enter => return Some(ActivityInput::GoToQuestion(selected_index)),
            KeyCommand::PreviousPart => return Some(ActivityInput::PreviousPart),
            KeyCommand::OpenExamOverview => self.overview_menu.selected_index = submit_index,
            _ => self.overview_menu.move_selection(command, submit_index + 1),
        }
        None
    }

    fn handle_results_page_command(
        &mut self,
        command: KeyCommand,
        report: &ActivityReport,
        context: DrawContext,
    ) -> Option<ActivityInput> {
        let page_count = report.marked_questions.len() + 1;
        let is_last_page = self.results_page_index + 1 == page_count;
        match command {
            KeyCommand::LeaveScreen => return Some(ActivityInput::Next),
            KeyCommand::Enter if is_last_page => return Some(ActivityInput::Next),
            KeyCommand::Enter | KeyCommand::Right => {
                self.cycle_results_page(CycleDirection::Next, page_count);
            }
            KeyCommand::Left => self.cycle_results_page(CycleDirection::Previous, page_count),
            _ => match self.selected_marked_question(report) {
                Some(question) => self.question_view.scroll(command, question, context),
                None => self
                    .summary_view
                    .scroll(command, &report.summary, context, SUMMARY_TOP),
            },
        }
        None
    }

    fn cycle_results_page(&mut self, direction: CycleDirection, page_count: usize) {
        self.results_page_index = direction.cycle_index(self.results_page_index, page_count);
        self.question_view = QuestionView::default();
    }

    pub fn draw(&self, frame: &mut Frame, session: &Session, context: DrawContext) {
        match session.view() {
            ActivityView::Question(question) => {
                draw_activity_header(frame, question, session, context.theme);
                self.question_view.draw(frame, question, context);
            }
            ActivityView::Summary(summary) => {
                self.summary_view.draw(frame, summary, context, SUMMARY_TOP);
            }
            ActivityView::ExamOverview(overview) => {
                self.draw_exam_overview(frame, overview, session, context);
            }
            ActivityView::Results(report) => self.draw_results(frame, report, context),
            ActivityView::Finished => {}
        }
    }

    fn draw_results(&self, frame: &mut Frame, report: &ActivityReport, context: DrawContext) {
        let Some(question) = self.selected_marked_question(report) else {
            self.summary_view
                .draw(frame, &report.summary, context, SUMMARY_TOP);
            return;
        };
        let title = format!("Question {}", question.number());
        let position = format!(
            " {} of {}",
            self.results_page_index,
            report.marked_questions.len()
        );
        draw_question_header(frame, question, &title, position.into(), context.theme);
        self.question_view.draw(frame, question, context);
    }

    fn draw_exam_overview(
        &self,
        frame: &mut Frame,
        overview: &ExamOverview,
        session: &Session,
        context: DrawContext,
    ) {
        let theme = context.theme;
        let title = Span::styled("Your paper", theme.accent_style());
        let countdown = render_countdown(session, theme);
        draw_header(frame, title.into(), countdown.into_iter().collect());

        let question_entries = overview.rows.iter().map(|row| {
            let detail = format!("{:>8}  {}", row.marks.to_string(), row.status);
            MenuEntry {
                label: format!("Question {}", row.number),
                note: detail.into(),
            }
        });
        let submit_entry = MenuEntry {
            label: "Hand it in".into(),
            note: StyledLine::default(),
        };
        let entries = question_entries.chain([submit_entry]).collect();
        let warning = match overview.first_flagged_or_incomplete_index() {
            Some(_) => {
                "Some questions are flagged or not fully answered. Handing in cannot be undone."
            }
            None => "Every question is answered. Handing in cannot be undone.",
        };
        let area = context.text_area_below(1);
        let renderer = TerminalRenderer::new(area.width.into(), theme);
        let warning_lines = renderer.wrap_with_indent("  ".into(), 2, vec![warning.into()]);
        self.overview_menu
            .draw(frame, area, entries, warning_lines, theme);
    }
}
