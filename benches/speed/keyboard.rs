//! Times key presses, from the event to the drawn 80×24 buffer.

use std::time::{Duration, Instant};

use agent_tutor::ui::tui::App;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use crate::timings::Timings;

/// Represents Ctrl-N, which skips a question, because a `KeyCode` has no modifiers.
pub const SKIP: KeyCode = KeyCode::Char('\x0e');

pub fn create_terminal() -> Terminal<TestBackend> {
    Terminal::new(TestBackend::new(80, 24)).unwrap()
}

pub fn to_key_event(key: KeyCode) -> KeyEvent {
    if key == SKIP {
        KeyEvent::new(KeyCode::Char('n'), KeyModifiers::CONTROL)
    } else {
        key.into()
    }
}

pub struct Keyboard<'p> {
    app: App<'p>,
    terminal: Terminal<TestBackend>,
}

impl<'p> Keyboard<'p> {
    /// Draws the first frame of `app`, so that no measurement includes it.
    pub fn new(mut app: App<'p>) -> Self {
        let terminal = create_terminal();
        app.resize(terminal.size().unwrap());
        let mut keyboard = Self { app, terminal };
        keyboard.press_key(KeyCode::Null);
        keyboard
    }

    /// Returns the time taken to handle `key` and draw the next frame.
    pub fn press_key(&mut self, key: KeyCode) -> Duration {
        let event = to_key_event(key);
        let start = Instant::now();
        self.app.handle_event_burst(vec![Event::Key(event)]);
        self.terminal.draw(|frame| self.app.draw(frame)).unwrap();
        start.elapsed()
    }
}

pub fn print_key_timings(label: &str, timings: &Timings) {
    println!("  key, {label}: {timings}");
}
