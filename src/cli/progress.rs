//! Shows the progress of a slow command on standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::TerminalCapabilities;
use crate::solver::ProgressCounter;
use crate::ui::console;

/// A task that finishes within this time shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Runs `task`, which may report its progress to the counter that it is given. `label` names the
/// task, as in "Solving".
pub(super) fn run_with_progress<T>(
    terminal: TerminalCapabilities,
    label: &'static str,
    task: impl FnOnce(&ProgressCounter) -> T,
) -> T {
    let counter = &ProgressCounter::default();
    let (finish_sender, finish_receiver) = channel::<()>();
    std::thread::scope(|scope| {
        // If the thread cannot be spawned, `task` still runs, with no progress shown.
        _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            if !wait_and_check_still_running(&finish_receiver, PROGRESS_DELAY) {
                return;
            }
            if terminal.allows_escape_codes && io::stderr().is_terminal() {
                animate_progress_bar_until_finished(label, counter, &finish_receiver);
            } else {
                _ = writeln!(
                    console::stderr(),
                    "{label} is taking more than a second. Please wait."
                );
            }
        });
        let _finish_on_drop = finish_sender;
        task(counter)
    })
}

fn wait_and_check_still_running(finish_receiver: &Receiver<()>, delay: Duration) -> bool {
    finish_receiver.recv_timeout(delay) == Err(RecvTimeoutError::Timeout)
}

fn animate_progress_bar_until_finished(
    label: &'static str,
    counter: &ProgressCounter,
    finish_receiver: &Receiver<()>,
) {
    let bar = ProgressBar::new(100).with_message(label);
    loop {
        let template = if counter.has_total() {
            "{msg} [{bar:30}] {pos:>3}% {elapsed}"
        } else {
            "{msg} {spinner} {elapsed}"
        };
        let style = ProgressStyle::with_template(template).expect("both templates are valid");
        bar.set_style(style.progress_chars("=> ").tick_chars(r"-\|/ "));
        bar.set_position(counter.percent_complete());
        bar.tick();
        if !wait_and_check_still_running(finish_receiver, REDRAW_INTERVAL) {
            bar.finish_and_clear();
            return;
        }
    }
}
