//! Runs the event loop, and restores the terminal however the loop ends.

use std::io;

use crossterm::event::{
    DisableBracketedPaste, EnableBracketedPaste, Event, KeyCode, KeyEvent, KeyModifiers,
};
use crossterm::terminal::{EnterAlternateScreen, enable_raw_mode};
use crossterm::{cursor, execute};

use super::{App, input};
use crate::ui::console;
use crate::ui::event_source::{EventReceiver, LoopEvent, TerminationSignal};

const SUSPEND_KEY_EVENT: Event =
    Event::Key(KeyEvent::new(KeyCode::Char('z'), KeyModifiers::CONTROL));

/// Runs `app` until it quits. Returns the signal that ended it, if any, for the caller to raise
/// once it has saved.
pub fn run_event_loop(app: &mut App) -> io::Result<Option<TerminationSignal>> {
    let (receiver, sender) = EventReceiver::new()?;
    let mut terminal = initialize_terminal()?;
    EventReceiver::spawn_input_thread(sender, input::read_event_burst);
    #[cfg(unix)]
    std::thread::spawn(watch_for_hangup);

    let result = draw_and_handle_events_until_quit(app, &mut terminal, &receiver);
    let exit_message = app.end_activity_and_take_exit_message();
    restore_terminal();
    // Dropping `terminal` would write to it again, and panic if it has been closed.
    std::mem::forget(terminal);
    let signal = result?;
    if signal.is_none()
        && let Some(message) = exit_message
    {
        console::print_line(message)?;
    }
    Ok(signal)
}

fn draw_and_handle_events_until_quit(
    app: &mut App,
    terminal: &mut ratatui::DefaultTerminal,
    receiver: &EventReceiver<Vec<Event>>,
) -> io::Result<Option<TerminationSignal>> {
    let mut needs_redraw = true;
    while !app.should_quit() {
        if needs_redraw {
            app.resize(terminal.size()?);
            terminal.draw(|frame| app.draw(frame))?;
        }
        needs_redraw = true;
        match receiver.wait_for_event(app.time_until_next_tick()) {
            LoopEvent::Input(Ok(burst)) if burst == [SUSPEND_KEY_EVENT] => {
                suspend_process(terminal)?;
            }
            LoopEvent::Input(burst) => app.handle_event_burst(burst?),
            LoopEvent::Timeout => needs_redraw = app.handle_tick(),
            LoopEvent::Signal(signal) => return Ok(Some(signal)),
        }
    }
    Ok(None)
}

/// Raises SIGHUP when standard input hangs up. A closed terminal signals only the jobs that it
/// controls, and crossterm would otherwise read from it forever.
#[cfg(unix)]
fn watch_for_hangup() {
    let mut input = libc::pollfd {
        fd: libc::STDIN_FILENO,
        events: 0,
        revents: 0,
    };
    // SAFETY: the pointer is to one valid `pollfd`, and the count is 1.
    while unsafe { libc::poll(&raw mut input, 1, -1) } < 0
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
    if input.revents & libc::POLLHUP != 0 {
        _ = signal_hook::low_level::raise(libc::SIGHUP);
    }
}

/// Enters raw mode and the alternate screen, and installs a panic hook that restores the terminal.
pub fn initialize_terminal() -> io::Result<ratatui::DefaultTerminal> {
    // ratatui's panic hook runs first, and undoes only ratatui's own changes.
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        _ = execute!(io::stdout(), DisableBracketedPaste, cursor::Show);
        previous_hook(panic);
    }));
    let terminal = ratatui::try_init().inspect_err(|_| restore_terminal())?;
    // Not every terminal has bracketed paste.
    _ = execute!(io::stdout(), EnableBracketedPaste);
    Ok(terminal)
}

/// Restores the terminal and stops the process, as Ctrl-Z does outside raw mode. Returns after
/// `fg`.
fn suspend_process(terminal: &mut ratatui::DefaultTerminal) -> io::Result<()> {
    restore_terminal();
    #[cfg(unix)]
    // SAFETY: `kill` takes no pointers. Pid 0 is the process group, so a parent script stops too.
    let _ = unsafe { libc::kill(0, libc::SIGTSTP) };
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen)?;
    _ = execute!(io::stdout(), EnableBracketedPaste);
    // Resizing clears the screen, which forces a full redraw.
    terminal.resize(terminal.size()?.into())
}

fn restore_terminal() {
    _ = ratatui::try_restore();
    _ = execute!(io::stdout(), DisableBracketedPaste, cursor::Show);
}
