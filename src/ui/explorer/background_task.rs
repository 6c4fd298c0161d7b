//! Runs a slow computation on another thread, so that the interface stays responsive.

use std::thread::JoinHandle;

pub struct BackgroundTask<T>(Option<JoinHandle<T>>);

impl<T: Send + 'static> BackgroundTask<T> {
    pub const IDLE: Self = Self(None);

    pub fn spawn(task: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(task)))
    }

    /// Returns true until the result has been taken, even if the thread has finished.
    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// Does not block. If the task has panicked, the panic resumes on this thread.
    pub fn take_result(&mut self) -> Option<T> {
        let thread = self.0.take_if(|thread| thread.is_finished())?;
        match thread.join() {
            Ok(result) => Some(result),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }
}
