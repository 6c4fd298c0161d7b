//! Draws a frame: the current screen or overlay, the footer, and any storage warning.

use ratatui::Frame;
use ratatui::layout::{Rect, Size};

use super::{App, Screen};
use crate::document::{Document, Text, VerdictStyle};
use crate::render::{StyledLine, TerminalRenderer};
use crate::storage::StorageError;
use crate::ui::tui::keymap::{self, KeyCommand};
use crate::ui::tui::screens::overlay::Overlay;
use crate::ui::tui::widgets::chrome::{self, DrawContext, MIN_TERMINAL_SIZE};

pub(super) struct AppLayout {
    pub screen_context: DrawContext,
    /// The lines below the screen, which warn that progress is not being saved.
    warning_lines: Vec<StyledLine>,
}

impl App<'_> {
    pub fn draw(&self, frame: &mut Frame) {
        if chrome::is_below_minimum_size(frame.area().as_size()) {
            self.draw_terminal_too_small_warning(frame);
        } else {
            self.draw_screen(frame);
        }
        if self.theme.is_ascii_only {
            chrome::convert_frame_to_ascii(frame);
        }
    }

    pub(super) fn compute_layout(&self, size: Size) -> AppLayout {
        let storage_error = self.session.history().storage_error();
        let warning = storage_error.map_or_default(build_storage_warning);
        let renderer = TerminalRenderer::new(size.width.saturating_sub(2).into(), self.theme);
        let mut warning_lines = renderer.render_document(&warning);
        // The warning has one line even in a terminal of the minimum height.
        let max_line_count = (size.height + 1).saturating_sub(MIN_TERMINAL_SIZE.height);
        warning_lines.truncate(max_line_count.into());
        let screen_context = DrawContext {
            size: Size::new(size.width, size.height - warning_lines.len() as u16),
            theme: self.theme,
        };
        AppLayout {
            screen_context,
            warning_lines,
        }
    }

    fn draw_terminal_too_small_warning(&self, frame: &mut Frame) {
        let message = format!(
            "This window is too small. The tutor needs {MIN_TERMINAL_SIZE}, and is best at 80x24 \
             or more."
        );
        let area = frame.area();
        let renderer = TerminalRenderer::new(area.width.into(), self.theme);
        chrome::draw_lines(frame, area, renderer.wrap_spans(vec![message.into()]));
    }

    fn draw_screen(&self, frame: &mut Frame) {
        let layout = self.compute_layout(frame.area().as_size());
        let context = layout.screen_context;
        match (&self.overlay, &self.screen) {
            (Some(overlay), _) => overlay.draw(frame, context),
            (None, Screen::Home(home)) => home.draw(frame, context),
            (None, Screen::Progress(progress)) => progress.draw(frame, context),
            (None, Screen::Explorer { explorer, .. }) => explorer.draw(frame, context),
            (None, Screen::Activity) => self.activity_screen.draw(frame, &self.session, context),
        }
        let is_enabled = |command| self.is_command_enabled(command);
        let hints = keymap::collect_footer_hints(&self.active_key_contexts(), is_enabled);
        chrome::draw_footer(frame, context, hints);
        let warning_area = Rect {
            y: context.size.height,
            height: layout.warning_lines.len() as u16,
            ..context.body_area()
        };
        chrome::draw_lines(frame, warning_area, layout.warning_lines);
    }

    fn is_command_enabled(&self, command: KeyCommand) -> bool {
        if command == KeyCommand::OpenExplorer {
            return self.build_navigation_to_question_world().is_some();
        }
        if command == KeyCommand::OpenDerivation
            && let Some(Overlay::PastAttempt { question, view }) = &self.overlay
        {
            return view.can_open_derivation(question);
        }
        match &self.screen {
            Screen::Explorer { explorer, .. } => explorer.is_command_enabled(command),
            Screen::Home(home) => home.is_command_enabled(command),
            Screen::Progress(_) => true,
            Screen::Activity => self
                .activity_screen
                .is_command_enabled(command, &self.session),
        }
    }
}

fn build_storage_warning(error: &StorageError) -> Document {
    let advice = match error {
        StorageError::Damaged { .. } => {
            "Your history is damaged. Press Ctrl-R or F6 to repair it.".into()
        }
        _ => error.to_string(),
    };
    Document::from(Text::verbatim(advice))
        .with_verdict(VerdictStyle::Incorrect, "Your progress is not being saved.")
}
