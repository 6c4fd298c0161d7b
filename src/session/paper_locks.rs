//! The locks that prevent two processes from opening the same exam paper.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::id::ExamId;
use crate::storage::{FileLock, Store};

#[derive(Default)]
pub(super) struct PaperLocks {
    locks: HashMap<ExamId, FileLock>,
    /// The paper of the current exam. [`Self::release_unless_open_or_needed`] keeps its lock.
    pub open_paper_id: Option<ExamId>,
}

impl PaperLocks {
    /// Returns whether this process holds the lock on `paper_id` after the call.
    pub fn try_acquire(&mut self, store: &Store, paper_id: ExamId) -> bool {
        if let Entry::Vacant(entry) = self.locks.entry(paper_id) {
            let Some(lock) = store.try_lock_paper(paper_id) else {
                return false;
            };
            entry.insert(lock);
        }
        true
    }

    pub fn release_unless_open_or_needed(&mut self, is_needed: impl Fn(ExamId) -> bool) {
        self.locks
            .retain(|&id, _| Some(id) == self.open_paper_id || is_needed(id));
    }
}
