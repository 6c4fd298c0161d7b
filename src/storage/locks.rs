//! Advisory locks between processes: one for the database file, and one for each open exam paper.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::PathBuf;
use std::time::Duration;

use super::error::format_path;
use super::{StorageError, Store};
use crate::id::ExamId;

/// How long an operation waits for a lock that another process holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockTimeout {
    /// 5 seconds.
    Long,
    /// 5 milliseconds, for retries that must not delay the response to a key press.
    Short,
}

impl LockTimeout {
    /// Returns a function that sleeps for 1 ms and returns whether to retry, given the retry count.
    /// SQLite's own handler backs off, so a busy process could starve another.
    pub(super) fn busy_handler(self) -> fn(i32) -> bool {
        fn sleep_and_retry<const MAX_RETRIES: i32>(retry_count: i32) -> bool {
            std::thread::sleep(Duration::from_millis(1));
            retry_count < MAX_RETRIES
        }
        match self {
            Self::Long => sleep_and_retry::<5000>,
            Self::Short => sleep_and_retry::<5>,
        }
    }
}

/// An exclusive lock that is released on drop. It holds no file where the file system does not
/// support locking.
pub struct FileLock {
    _file: Option<File>,
}

impl Store {
    /// Locks the database file. Every connection is opened and closed under this lock, so the file
    /// is never renamed or replaced while a tutor has it open: two databases would then share one
    /// journal path.
    pub(super) fn lock_database(&self) -> Result<FileLock, StorageError> {
        let sleep_and_retry = self.lock_timeout.get().busy_handler();
        let mut retry_count = 0;
        loop {
            if let Some(lock) = self.try_lock("history") {
                return Ok(lock);
            }
            if !sleep_and_retry(retry_count) {
                return Err(StorageError::Locked {
                    path: format_path(&self.database_path()),
                });
            }
            retry_count += 1;
        }
    }

    /// Returns `None` if another process has the paper open.
    pub fn try_lock_paper(&self, paper_id: ExamId) -> Option<FileLock> {
        self.try_lock(&format!("paper-{paper_id}"))
    }

    /// Deletes the lock file of a paper that has been submitted.
    pub fn delete_paper_lock_file(&self, paper_id: ExamId) {
        _ = std::fs::remove_file(self.lock_path(&format!("paper-{paper_id}")));
    }

    fn try_lock(&self, name: &str) -> Option<FileLock> {
        // A history in a read-only directory can still be read, and nobody can rename it.
        let Ok(file) =
            self.open_private_file(&self.lock_path(name), OpenOptions::new().create(true))
        else {
            return Some(FileLock { _file: None });
        };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            Ok(()) | Err(TryLockError::Error(_)) => Some(FileLock { _file: Some(file) }),
        }
    }

    fn lock_path(&self, name: &str) -> PathBuf {
        self.directory().join(format!("{name}.lock"))
    }
}
