//! Sends keys to the real app, which draws on an 80×24 test terminal.

use std::path::Path;
use std::rc::Rc;

use agent_tutor::pack::{Pack, TemplateFilter};
use agent_tutor::render::Theme;
use agent_tutor::scenario::WorldFile;
use agent_tutor::session::StartActivityRequest;
use agent_tutor::source::SourceFile;
use agent_tutor::ui::tui::{App, ExplorerScreen, WorldFileWatcher};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use itertools::Itertools;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::style::Modifier;
use tempfile::TempDir;

use crate::support::instantiate_question;
use crate::support::session_driver::{SessionDriver, TestClock};

/// The delay between two presses of Enter, so that the app does not ignore the second.
const ENTER_KEY_INTERVAL_MILLISECONDS: u64 = 500;

/// A command that has its own key.
#[derive(Clone, Copy)]
pub enum Shortcut {
    ChangeActionForRun,
    ChangeActionForState,
    ClearInput,
    DeleteWord,
    MoveToLineEnd,
    MoveToLineStart,
    NextAgent,
    NextExamQuestion,
    OpenGlossary,
    OpenHelp,
    OpenLesson,
    OpenProgress,
    OpenQuestionLesson,
    OpenWorld,
    Quit,
    RepairHistory,
    ResetHistory,
    SaveWorld,
    ShowExamOverview,
    SkipQuestion,
    StartDrill,
    StartExam,
    SwapRoles,
    ToggleFlag,
    ResetExplorer,
}

impl Shortcut {
    pub fn to_event(self) -> Event {
        let plain = |letter| KeyEvent::from(KeyCode::Char(letter));
        let control = |letter| KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL);
        Event::Key(match self {
            Self::ChangeActionForRun => plain('c'),
            Self::ChangeActionForState => plain('s'),
            Self::ClearInput => control('u'),
            Self::DeleteWord => control('w'),
            Self::MoveToLineEnd => control('e'),
            Self::MoveToLineStart => control('a'),
            Self::NextAgent => plain('a'),
            Self::NextExamQuestion | Self::SkipQuestion => control('n'),
            Self::OpenGlossary => plain('g'),
            Self::OpenHelp => control('o'),
            Self::OpenLesson => plain('l'),
            Self::OpenProgress => plain('p'),
            Self::OpenQuestionLesson => control('l'),
            Self::OpenWorld | Self::SaveWorld => plain('w'),
            Self::Quit => control('c'),
            Self::RepairHistory => control('r'),
            Self::ResetHistory => plain('x'),
            Self::ShowExamOverview => control('s'),
            Self::StartDrill => plain('d'),
            Self::StartExam => plain('e'),
            Self::SwapRoles => plain('r'),
            Self::ToggleFlag => control('f'),
            Self::ResetExplorer => plain('u'),
        })
    }
}

pub struct TuiDriver {
    pub app: App<'static>,
    pub terminal: Terminal<TestBackend>,
    clock: TestClock,
    was_last_key_enter: bool,
    _home_directory: Option<Rc<TempDir>>,
}

impl TuiDriver {
    /// Opens the question with `code` or, with `None`, the home screen.
    pub fn launch_app(code: Option<&str>) -> Self {
        Self::launch_app_with_theme(code, Theme::COLOUR_UNICODE)
    }

    pub fn launch_app_with_theme(code: Option<&str>, theme: Theme) -> Self {
        let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), 1);
        if let Some(code) = code {
            let first_question = Some(instantiate_question(Pack::built_in(), code).into());
            driver.start_activity(
                StartActivityRequest::Practice {
                    first_question,
                    question_count: None,
                },
                &TemplateFilter::default(),
            );
        }
        Self::from_session_driver_with_theme(driver, theme)
    }

    pub fn from_session_driver(driver: SessionDriver<'static>) -> Self {
        Self::from_session_driver_with_theme(driver, Theme::COLOUR_UNICODE)
    }

    pub fn from_session_driver_with_theme(driver: SessionDriver<'static>, theme: Theme) -> Self {
        let app = App::new(driver.session, TemplateFilter::default(), theme);
        Self::from_app(app, driver.clock, driver.home_directory)
    }

    /// Opens the world file at `path`, as the `explore` command does.
    pub fn launch_world_explorer(path: &Path) -> Self {
        let file_watcher = WorldFileWatcher::new(path.into());
        let scenario = WorldFile::parse_scenario(&SourceFile::open(path).unwrap()).unwrap();
        let explorer = ExplorerScreen::new(
            "world.toml",
            scenario,
            Some(file_watcher),
            &Default::default(),
        )
        .unwrap();
        let driver = SessionDriver::with_unsaved_history(Pack::built_in(), 1);
        let app = App::new(
            driver.session,
            TemplateFilter::default(),
            Theme::COLOUR_UNICODE,
        );
        Self::from_app(app.with_explorer_screen(explorer), driver.clock, None)
    }

    fn from_app(app: App<'static>, clock: TestClock, home_directory: Option<Rc<TempDir>>) -> Self {
        let mut driver = Self {
            app,
            terminal: Terminal::new(TestBackend::new(80, 24)).unwrap(),
            clock,
            was_last_key_enter: false,
            _home_directory: home_directory,
        };
        driver.draw_frame();
        driver
    }

    pub fn advance_seconds(&mut self, seconds: u64) -> &mut Self {
        self.clock.advance_seconds(seconds);
        self.app.handle_tick();
        self.draw_frame();
        self
    }

    pub fn get_correct_answer(&mut self) -> String {
        self.app
            .session()
            .active_question()
            .unwrap()
            .question()
            .format_expected_answers()
            .join("\n")
    }

    pub fn draw_frame(&mut self) {
        self.app.resize(self.terminal.size().unwrap());
        self.terminal.draw(|frame| self.app.draw(frame)).unwrap();
    }

    pub fn send_event(&mut self, event: Event) -> &mut Self {
        self.was_last_key_enter = event == Event::Key(KeyCode::Enter.into());
        self.app.handle_event_burst(vec![event]);
        self.draw_frame();
        self
    }

    pub fn press_key(&mut self, code: KeyCode) -> &mut Self {
        if code == KeyCode::Enter && self.was_last_key_enter {
            self.clock
                .advance_milliseconds(ENTER_KEY_INTERVAL_MILLISECONDS);
        }
        self.send_event(Event::Key(code.into()))
    }

    pub fn press_enter(&mut self) -> &mut Self {
        self.press_key(KeyCode::Enter)
    }

    pub fn press_shortcut(&mut self, shortcut: Shortcut) -> &mut Self {
        self.send_event(shortcut.to_event())
    }

    pub fn press_control_key(&mut self, letter: char) -> &mut Self {
        self.send_event(Event::Key(KeyEvent::new(
            KeyCode::Char(letter),
            KeyModifiers::CONTROL,
        )))
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            self.press_key(match character {
                '\n' => KeyCode::Enter,
                _ => KeyCode::Char(character),
            });
        }
        self
    }

    /// Types `text` and presses Enter.
    pub fn submit_text(&mut self, text: &str) -> &mut Self {
        self.type_text(text).press_enter()
    }

    #[track_caller]
    pub fn assert_screen_contains(&self, expected: &str) {
        let text = self.get_screen_text();
        assert!(
            text.contains(expected),
            "{expected:?} is missing from:\n{text}"
        );
    }

    #[track_caller]
    pub fn assert_screen_lacks(&self, unexpected: &str) {
        let text = self.get_screen_text();
        assert!(
            !text.contains(unexpected),
            "{unexpected:?} is present in:\n{text}"
        );
    }

    pub fn get_screen_text(&self) -> String {
        let buffer = self.terminal.backend().buffer();
        let rows = buffer.content.chunks(buffer.area.width.into());
        rows.map(|row| {
            row.iter()
                .map(|cell| cell.symbol())
                .collect::<String>()
                .trim_end()
                .to_owned()
        })
        .join("\n")
    }

    pub fn get_highlighted_text(&self) -> String {
        let cells = self
            .terminal
            .backend()
            .buffer()
            .content
            .iter()
            .filter(|cell| cell.modifier.contains(Modifier::REVERSED));
        cells.map(|cell| cell.symbol()).collect()
    }
}
