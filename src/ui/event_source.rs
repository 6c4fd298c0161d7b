//! The events that a front end waits for: input, a termination signal or a timeout.

use std::io;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

pub enum LoopEvent<T> {
    Input(io::Result<T>),
    Timeout,
    #[cfg_attr(not(unix), allow(dead_code))]
    Signal(TerminationSignal),
}

/// A request to terminate, such as SIGINT from Ctrl-C or SIGHUP from a closed terminal.
pub struct TerminationSignal(#[cfg_attr(not(unix), allow(dead_code))] i32);

pub struct EventReceiver<T>(Receiver<LoopEvent<T>>);

impl<T: Send + 'static> EventReceiver<T> {
    /// From this call on, a termination signal becomes a [`LoopEvent`], so that the caller can
    /// save. No input is read until the sender is passed to [`Self::spawn_input_thread`].
    pub fn new() -> io::Result<(Self, SyncSender<LoopEvent<T>>)> {
        let (sender, receiver) = sync_channel(0);
        spawn_signal_thread(sender.clone())?;
        Ok((Self(receiver), sender))
    }

    /// Calls `read_input` on another thread, at most one input ahead of the receiver.
    pub fn spawn_input_thread(
        sender: SyncSender<LoopEvent<T>>,
        mut read_input: impl FnMut() -> io::Result<T> + Send + 'static,
    ) {
        std::thread::spawn(move || while sender.send(LoopEvent::Input(read_input())).is_ok() {});
    }

    pub fn wait_for_event(&self, timeout: Option<Duration>) -> LoopEvent<T> {
        self.0
            .recv_timeout(timeout.unwrap_or(Duration::MAX))
            .unwrap_or(LoopEvent::Timeout)
    }
}

impl TerminationSignal {
    /// Performs the signal's default action.
    pub fn terminate_process(self) -> io::Result<()> {
        #[cfg(unix)]
        signal_hook::low_level::emulate_default_handler(self.0)?;
        Ok(())
    }
}

#[cfg(unix)]
fn spawn_signal_thread<T: Send + 'static>(sender: SyncSender<LoopEvent<T>>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    /// The process terminates this long after a signal, even if the front end is blocked on a
    /// write. It allows for two lock timeouts on the history.
    const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(15);
    let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGINT, SIGHUP, SIGQUIT])?;
    std::thread::spawn(move || {
        let signal = signals.forever().next()?;
        std::thread::spawn(move || sender.send(LoopEvent::Signal(TerminationSignal(signal))));
        std::thread::sleep(SHUTDOWN_TIMEOUT);
        TerminationSignal(signal).terminate_process().ok()
    });
    Ok(())
}

#[cfg(not(unix))]
fn spawn_signal_thread<T>(_: SyncSender<LoopEvent<T>>) -> io::Result<()> {
    Ok(())
}
