//! The state of the terminal interface, and the dispatch of events to its screens.

mod draw;
mod requests;

use std::time::Duration;

use crossterm::event::Event;
use ratatui::layout::Size;

use super::input::WindowsKeyEventNormalizer;
use super::keymap::{self, KeyCommand, KeyContext};
use super::navigation::{NavigationRequest, ScreenRequest};
use super::screens::activity::ActivityScreen;
use super::screens::explorer::ExplorerScreen;
use super::screens::home::{HomeScreen, HomeSettings, InstalledPackLoadResult};
use super::screens::overlay::{Overlay, TextInputOverlayKind};
use super::screens::progress::ProgressScreen;
use super::widgets::chrome::{MIN_TERMINAL_SIZE, is_below_minimum_size};
use crate::document::Document;
use crate::id::TopicId;
use crate::pack::TemplateFilter;
use crate::render::{Theme, render_plain_text};
use crate::session::{Session, SessionEvent};
use crate::tutor::{ActivityInput, ActivityView};
use crate::ui::help_pages::build_lesson_page;

/// In an activity, an Enter that directly follows another within this interval is ignored.
const DOUBLE_ENTER_INTERVAL: Duration = Duration::from_millis(400);
/// When a drill or an exam ends unexpectedly, keys that were meant for its last question are
/// ignored for this long.
const INPUT_SUPPRESSION_DURATION: Duration = Duration::from_millis(1200);

enum Screen<'p> {
    Home(Box<HomeScreen<'p>>),
    Progress(Box<ProgressScreen>),
    Activity,
    Explorer {
        explorer: Box<ExplorerScreen>,
        /// The screen to return to. With `None`, closing the explorer ends the program.
        previous_screen: Option<Box<Screen<'p>>>,
    },
}

pub struct App<'p> {
    session: Session<'p>,
    command_line_selection: TemplateFilter,
    installed_packs: &'p [InstalledPackLoadResult],
    home_settings: HomeSettings,
    screen: Screen<'p>,
    /// It is outside `screen`, so that typed text survives a visit to the home screen.
    activity_screen: ActivityScreen,
    overlay: Option<Overlay>,
    /// Messages that open as one overlay when the current event has been handled.
    notifications: Vec<Document>,
    /// The activity was started from the command line, so the program ends with it.
    exit_when_finished: bool,
    input_normalizer: WindowsKeyEventNormalizer,
    /// The clock's `elapsed` at the last key, if that was Enter.
    last_enter_time: Option<Duration>,
    input_suppressed_until: Duration,
    /// The text to print after the terminal is restored.
    exit_message: Option<String>,
    terminal_size: Size,
    theme: Theme,
    should_quit: bool,
}

impl<'p> App<'p> {
    /// Opens on the activity of `session` or, if it has none, on the home screen.
    pub fn new(session: Session<'p>, selection: TemplateFilter, theme: Theme) -> Self {
        Self::with_installed_packs(session, selection, &[], theme)
    }

    /// Like [`Self::new`], but the home screen also lists `installed_packs`.
    pub fn with_installed_packs(
        session: Session<'p>,
        selection: TemplateFilter,
        installed_packs: &'p [InstalledPackLoadResult],
        theme: Theme,
    ) -> Self {
        let has_activity = session.activity().is_some();
        let mut app = Self {
            activity_screen: ActivityScreen::new(&session),
            session,
            home_settings: HomeSettings::default().with_level(selection.level),
            command_line_selection: selection,
            installed_packs,
            screen: Screen::Activity,
            overlay: None,
            notifications: Vec::new(),
            exit_when_finished: has_activity,
            input_normalizer: WindowsKeyEventNormalizer::default(),
            last_enter_time: None,
            input_suppressed_until: Duration::ZERO,
            exit_message: None,
            terminal_size: MIN_TERMINAL_SIZE,
            theme,
            should_quit: false,
        };
        if !has_activity {
            app.open_home_screen();
        }
        app.collect_activity_start_notifications();
        app.show_notifications_and_check_exit();
        app
    }

    pub fn with_explorer_screen(mut self, explorer: ExplorerScreen) -> Self {
        self.screen = Screen::Explorer {
            explorer: explorer.into(),
            previous_screen: None,
        };
        self
    }

    pub fn session(&self) -> &Session<'p> {
        &self.session
    }

    pub fn into_session(self) -> Session<'p> {
        self.session
    }

    pub fn should_quit(&self) -> bool {
        self.should_quit
    }

    /// Ends any activity, and returns its final summary.
    pub fn end_activity_and_take_exit_message(&mut self) -> Option<String> {
        self.session.handle_input(ActivityInput::Quit);
        match self.session.view() {
            ActivityView::Summary(summary) => Some(render_plain_text(summary)),
            ActivityView::Results(report) => Some(render_plain_text(&report.summary)),
            _ => self.exit_message.take(),
        }
    }

    pub fn resize(&mut self, size: Size) {
        self.terminal_size = size;
    }

    /// Returns the delay before [`Self::handle_tick`] is due, if it is needed at all.
    pub fn time_until_next_tick(&self) -> Option<Duration> {
        let explorer_delay = match &self.screen {
            Screen::Explorer { explorer, .. } => explorer.time_until_next_tick(),
            _ => None,
        };
        let delays = [explorer_delay, self.session.time_until_next_tick()];
        delays.into_iter().flatten().min()
    }

    /// Returns whether the frame may need to be redrawn.
    pub fn handle_tick(&mut self) -> bool {
        let events = self.session.handle_input(ActivityInput::Tick);
        let has_session_changed = !events.is_empty();
        self.handle_session_events(events);
        if let Screen::Explorer { explorer, .. } = &mut self.screen {
            return explorer.handle_tick() || has_session_changed;
        }
        self.show_notifications_and_check_exit();
        true
    }

    /// Handles events that arrived together.
    pub fn handle_event_burst(&mut self, burst: Vec<Event>) {
        for event in self.input_normalizer.normalize_burst(burst) {
            self.handle_event(&event);
        }
    }

    fn active_key_contexts(&self) -> Vec<KeyContext> {
        let mut contexts = match (&self.overlay, &self.screen) {
            (Some(overlay), _) => overlay.key_contexts(),
            (None, Screen::Home(_)) => vec![KeyContext::Home],
            (None, Screen::Progress(progress)) => progress.key_contexts(),
            (None, Screen::Explorer { explorer, .. }) => explorer.key_contexts(),
            (None, Screen::Activity) => self.activity_screen.key_contexts(&self.session),
        };
        if self.session.history().is_damaged() {
            contexts.push(KeyContext::DamagedHistory);
        }
        contexts
    }

    fn is_activity_visible(&self) -> bool {
        self.overlay.is_none() && matches!(self.screen, Screen::Activity)
    }

    fn handle_event(&mut self, event: &Event) {
        let command = match event {
            Event::Key(key) => keymap::find_command_for_key(&self.active_key_contexts(), *key),
            Event::Paste(_) => None,
            _ => return,
        };
        if command == Some(KeyCommand::Quit) {
            self.should_quit = true;
        } else if !self.should_ignore_input(command) {
            let request = match command {
                Some(command) => self.dispatch_command(command),
                None => self.dispatch_text_edit_event(event),
            };
            if let Some(request) = request {
                self.execute_request(request);
            }
        }
        // The clock is read after the command, which may have waited for a lock while another Enter
        // was queued.
        let is_enter = command == Some(KeyCommand::Enter);
        self.last_enter_time = is_enter.then(|| self.session.read_clock().elapsed);
        self.show_notifications_and_check_exit();
    }

    fn should_ignore_input(&self, command: Option<KeyCommand>) -> bool {
        let now = self.session.read_clock().elapsed;
        let is_double_enter = command == Some(KeyCommand::Enter)
            && self
                .last_enter_time
                .is_some_and(|time| now < time + DOUBLE_ENTER_INTERVAL);
        is_below_minimum_size(self.terminal_size)
            || now < self.input_suppressed_until
            || (is_double_enter && self.is_activity_visible())
    }

    fn dispatch_text_edit_event(&mut self, event: &Event) -> Option<ScreenRequest> {
        if self.is_activity_visible() {
            return self.activity_screen.handle_edit_event(event, &self.session);
        }
        if let Some(overlay) = &mut self.overlay {
            overlay.handle_edit_event(event);
        }
        None
    }

    fn dispatch_command(&mut self, command: KeyCommand) -> Option<ScreenRequest> {
        let navigation = match command {
            KeyCommand::OpenHelp => NavigationRequest::OpenDocument(
                keymap::build_key_help_document(&self.active_key_contexts()),
            ),
            KeyCommand::OpenGlossary => {
                let topic_id = self.current_topic_id().cloned();
                self.overlay = Some(Overlay::new_prompt(
                    TextInputOverlayKind::GlossarySearch { topic_id },
                    "",
                ));
                return None;
            }
            KeyCommand::OpenLesson => NavigationRequest::OpenDocument(self.build_lesson_document()),
            KeyCommand::RepairHistory => NavigationRequest::RepairHistory,
            KeyCommand::OpenExplorer => self.build_navigation_to_question_world()?,
            _ => return self.dispatch_screen_command(command),
        };
        Some(navigation.into())
    }

    fn dispatch_screen_command(&mut self, command: KeyCommand) -> Option<ScreenRequest> {
        let context = self.compute_layout(self.terminal_size).screen_context;
        if let Some(overlay) = &mut self.overlay {
            return overlay.handle_command(command, &self.session, context);
        }
        match &mut self.screen {
            Screen::Home(home) => {
                let request = home.handle_command(command);
                self.home_settings = home.settings();
                request
            }
            Screen::Progress(progress) => progress.handle_command(command, context),
            Screen::Explorer { explorer, .. } => explorer
                .handle_command(command, context)
                .map(ScreenRequest::Navigate),
            Screen::Activity => {
                self.activity_screen
                    .handle_command(command, &self.session, context)
            }
        }
    }

    fn current_topic_id(&self) -> Option<&TopicId> {
        if let Screen::Home(home) = &self.screen
            && let Some(topic_id) = home.selected_topic_id()
        {
            return Some(topic_id);
        }
        Some(&self.session.active_question()?.instance().template.topic_id)
    }

    fn build_lesson_document(&self) -> Document {
        let Some(topic_id) = self.current_topic_id() else {
            return "Choose a topic first, for its lesson.".into();
        };
        build_lesson_page(topic_id).unwrap_or_else(|| "This topic has no lesson.".into())
    }

    /// Returns the navigation to the world of the visible marked question, if it has a world.
    fn build_navigation_to_question_world(&self) -> Option<NavigationRequest> {
        let question = match &self.overlay {
            Some(Overlay::PastAttempt { question, .. }) => question,
            _ => self
                .activity_screen
                .visible_marked_question(&self.session)?,
        };
        Some(NavigationRequest::OpenExplorer {
            name: question.instance().code.to_string(),
            scenario: question.instance().explorable_scenario()?,
        })
    }

    fn send_input_to_session(&mut self, input: ActivityInput) {
        let events = self.session.handle_input(input.clone());
        self.activity_screen
            .update_after_input(&input, &events, &self.session);
        self.handle_session_events(events);
    }

    fn handle_session_events(&mut self, events: Vec<SessionEvent>) {
        for event in events {
            match event {
                SessionEvent::TimeExpired | SessionEvent::StoppedEarly => {
                    let now = self.session.read_clock().elapsed;
                    self.input_suppressed_until = now + INPUT_SUPPRESSION_DURATION;
                    self.overlay = None;
                    self.activity_screen = ActivityScreen::default();
                }
                SessionEvent::ExamSubmitted => self.activity_screen = ActivityScreen::default(),
                SessionEvent::Finished if !self.exit_when_finished => {
                    self.exit_message = None;
                    self.navigate(NavigationRequest::Home);
                }
                SessionEvent::SaveRetriesEnded if matches!(self.screen, Screen::Home(_)) => {
                    self.open_home_screen();
                }
                SessionEvent::Notification(message) => self.notifications.push(message),
                SessionEvent::QuestionChanged
                | SessionEvent::Finished
                | SessionEvent::SaveRetriesEnded => {}
            }
        }
    }

    fn collect_activity_start_notifications(&mut self) {
        let events = self.session.take_events().into_iter();
        self.notifications
            .extend(events.filter_map(SessionEvent::into_notification));
    }

    /// Opens any notifications, and prepares to exit if the activity is at its end.
    fn show_notifications_and_check_exit(&mut self) {
        if let Some(message) = self.notifications.drain(..).reduce(Document::append) {
            self.overlay = Some(Overlay::from_document(message));
        }
        match self.session.view() {
            ActivityView::Results(report) if matches!(self.screen, Screen::Activity) => {
                self.exit_message = Some(render_plain_text(&report.summary));
            }
            ActivityView::Finished if self.exit_when_finished && self.is_activity_visible() => {
                self.should_quit = true;
            }
            _ => {}
        }
    }
}
