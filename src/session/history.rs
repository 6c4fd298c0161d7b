//! The learner's stored history, which stays up to date in memory even when it cannot be saved.

use std::path::PathBuf;

use jiff::civil::Date;

use super::paper_locks::PaperLocks;
use super::pending::{PendingEvents, UnsavedResultsError};
use super::persistence::StoreWithSaveStatus;
use crate::id::{ExamId, PackId};
use crate::storage::{LockTimeout, PackScope, RepairResult, StorageError, Store};
use crate::tutor::{
    Bookmark, BookmarkKind, ClockReading, ExamPaper, LearnerProfile, StorageEvent, StudyContext,
};

pub struct History<'p> {
    persistence: StoreWithSaveStatus,
    pack_id: &'p PackId,
    scope: PackScope<'p>,
    profile: LearnerProfile,
    /// The profile before the last attempt, if that was missed and so may be marked as a typo.
    profile_before_last_miss: Option<LearnerProfile>,
    exam_date: Option<Date>,
    pending_events: PendingEvents<'p>,
    paper_locks: PaperLocks,
    /// `profile` and `exam_date` could not be loaded, so they are loaded when the store recovers.
    needs_reload: bool,
    /// An event has been recorded since the last call of [`Self::retry_save_before_exit`].
    needs_flush: bool,
    has_new_attempts: bool,
}

impl<'p> History<'p> {
    fn new(persistence: StoreWithSaveStatus, pack_id: &'p PackId, scope: PackScope<'p>) -> Self {
        Self {
            persistence,
            pack_id,
            scope,
            profile: LearnerProfile::default(),
            profile_before_last_miss: None,
            exam_date: None,
            pending_events: PendingEvents::default(),
            paper_locks: PaperLocks::default(),
            needs_reload: false,
            needs_flush: false,
            has_new_attempts: false,
        }
    }

    /// Creates a history that is never saved.
    pub fn in_memory(pack_id: &'p PackId) -> Self {
        Self::new(
            StoreWithSaveStatus::in_memory(),
            pack_id,
            PackScope::AllPacks,
        )
    }

    /// Loads the history without creating its file.
    pub fn open_for_reading(
        store: Result<Store, StorageError>,
        pack_id: &'p PackId,
        scope: PackScope<'p>,
    ) -> Self {
        let mut history = Self::new(StoreWithSaveStatus::new(store), pack_id, scope);
        history.persistence.run_query(Store::check_integrity);
        history.load_profile();
        history
    }

    /// Loads the history, and checks that it can be written to.
    pub fn open_for_writing(
        store: Result<Store, StorageError>,
        pack_id: &'p PackId,
        scope: PackScope<'p>,
    ) -> Self {
        let mut history = Self::open_for_reading(store, pack_id, scope);
        history.persistence.run_query(Store::ensure_writable);
        history
    }

    pub fn pack_id(&self) -> &'p PackId {
        self.pack_id
    }

    pub fn scope(&self) -> PackScope<'p> {
        self.scope
    }

    /// Returns whether it holds the attempts of one pack or world file only.
    pub fn is_scoped_to_pack(&self) -> bool {
        self.scope != PackScope::AllPacks
    }

    pub fn storage_error(&self) -> Option<&StorageError> {
        self.persistence.error()
    }

    pub fn is_damaged(&self) -> bool {
        matches!(self.storage_error(), Some(StorageError::Damaged { .. }))
    }

    /// Returns whether the last storage operation failed with a transient error.
    pub fn needs_save_retry(&self) -> bool {
        self.persistence.is_retrying()
    }

    /// Writes the backup for `today`, if this process has saved any attempts.
    pub fn write_backup(&self, today: Date) -> Result<(), StorageError> {
        match self.persistence.store() {
            Some(store) if self.has_new_attempts && self.storage_error().is_none() => {
                store.write_dated_backup(today)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn study_context(&self, now: ClockReading) -> StudyContext<'_> {
        StudyContext::new(&self.profile, now, self.exam_date)
    }

    pub(super) fn switch_pack(&mut self, pack_id: &'p PackId, scope: PackScope<'p>) {
        self.pack_id = pack_id;
        self.scope = scope;
        self.profile_before_last_miss = None;
        self.profile = LearnerProfile::default();
        self.load_profile();
    }

    /// Loads what other processes have stored, unless this one holds events that the store lacks.
    pub(super) fn reload_profile_if_saved(&mut self) {
        if self.pending_events.is_empty() && self.storage_error().is_none() {
            self.load_profile();
        }
    }

    fn load_profile(&mut self) {
        let loaded = self
            .persistence
            .run_query(|store| Ok((store.load_profile(self.scope)?, store.load_exam_date()?)));
        self.needs_reload = loaded.is_none();
        if let Some((profile, exam_date)) = loaded {
            self.profile = profile;
            self.exam_date = exam_date;
        }
    }

    /// Returns the default value if `query` fails. The error is kept in [`Self::storage_error`].
    pub(super) fn query_or_default<T: Default>(
        &mut self,
        query: impl FnOnce(&Store) -> Result<T, StorageError>,
    ) -> T {
        self.persistence.run_query(query).unwrap_or_default()
    }

    /// Applies `events` to the profile, and saves them with any that are pending.
    pub(super) fn record_events(&mut self, events: Vec<StorageEvent>) {
        if events.is_empty() {
            return;
        }
        for event in events {
            self.apply_event_in_memory(&event);
            if !self.persistence.is_in_memory() {
                self.pending_events.push(self.pack_id, event);
            }
        }
        self.needs_flush = true;
        self.save_pending_events();
    }

    fn apply_event_in_memory(&mut self, event: &StorageEvent) {
        match event {
            StorageEvent::Attempt(attempt) => {
                self.profile_before_last_miss =
                    (!attempt.is_correct()).then(|| self.profile.clone());
                self.profile.apply_attempt(attempt);
                self.has_new_attempts = true;
            }
            StorageEvent::AmendedAttempt(attempt) => {
                if let Some(profile) = &self.profile_before_last_miss {
                    self.profile = profile.clone();
                    self.profile.apply_attempt(attempt);
                }
            }
            StorageEvent::ExamDate(date) => self.exam_date = *date,
            StorageEvent::Bookmark(_)
            | StorageEvent::Paper(_)
            | StorageEvent::PaperSubmitted(_)
            | StorageEvent::ActivityResult(_) => {}
        }
    }

    fn save_pending_events(&mut self) {
        let Some(store) = self.persistence.usable_store() else {
            return;
        };
        let result = if self.pending_events.is_empty() {
            store.ensure_writable()
        } else {
            self.pending_events.save(store, self.scope)
        };
        self.persistence.update_save_status(result);
        self.release_idle_paper_locks();
        if self.needs_reload {
            self.profile_before_last_miss = None;
            self.reload_profile_if_saved();
        }
    }

    /// Retries a failed save, without waiting for a lock.
    pub(super) fn retry_save(&mut self) {
        if self.needs_save_retry() {
            self.save_pending_events();
        }
    }

    /// Retries a failed save before exit. It uses the long lock timeout only if an event has been
    /// recorded since the last call, so that repeated calls do not each wait.
    pub(super) fn retry_save_before_exit(&mut self) {
        if self.pending_events.has_non_bookmark_events() && self.needs_flush {
            self.needs_flush = false;
            self.persistence.set_lock_timeout(LockTimeout::Long);
        }
        self.retry_save();
    }

    /// Fails if a result is still only in memory.
    pub(super) fn ensure_no_unsaved_results(&self) -> Result<(), UnsavedResultsError> {
        match self.storage_error() {
            Some(error) if self.pending_events.has_non_bookmark_events() => {
                Err(self.pending_events.to_unsaved_results_error(error.clone()))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn load_bookmark(&mut self, kind: BookmarkKind) -> Option<Bookmark> {
        let pack_id = self.pack_id;
        let pending = self.pending_events.find_bookmark(pack_id, kind).cloned();
        pending.or_else(|| self.query_or_default(|store| store.load_bookmark(pack_id, kind)))
    }

    /// Returns the first value that `select` returns for a paused paper, trying the newest first.
    /// Papers that another process has open are skipped. Each paper that was tried stays locked
    /// until the next call of [`Self::set_and_lock_open_paper`] or [`Self::release_idle_paper_locks`].
    pub(super) fn find_paused_paper<T>(
        &mut self,
        mut select: impl FnMut(ExamPaper) -> Option<T>,
    ) -> Option<T> {
        let pack_id = self.pack_id;
        let mut paper_ids =
            self.query_or_default(|store| store.list_unsubmitted_paper_ids(pack_id));
        paper_ids.extend(self.pending_events.papers(pack_id).map(|paper| paper.id));
        paper_ids.retain(|&id| !self.pending_events.is_paper_submitted(id));
        paper_ids.sort_unstable();
        paper_ids.dedup();
        let mut newest_first = paper_ids.into_iter().rev();
        newest_first.find_map(|id| select(self.lock_and_load_paper(id)?))
    }

    /// The lock comes first, because another process may change the paper until it unlocks it.
    fn lock_and_load_paper(&mut self, paper_id: ExamId) -> Option<ExamPaper> {
        if !self
            .paper_locks
            .try_acquire(self.persistence.store()?, paper_id)
        {
            return None;
        }
        let pending = self
            .pending_events
            .papers(self.pack_id)
            .find(|paper| paper.id == paper_id)
            .cloned();
        pending.or_else(|| self.query_or_default(|store| store.load_paper(paper_id)))
    }

    pub(super) fn open_paper_id(&self) -> Option<ExamId> {
        self.paper_locks.open_paper_id
    }

    /// Locks the paper with `paper_id`, if any, and unlocks the idle papers.
    pub(super) fn set_and_lock_open_paper(&mut self, paper_id: Option<ExamId>) {
        if let Some(store) = self.persistence.store()
            && let Some(paper_id) = paper_id
        {
            self.paper_locks.try_acquire(store, paper_id);
        }
        self.paper_locks.open_paper_id = paper_id;
        self.release_idle_paper_locks();
    }

    /// A paper with pending events stays locked, because its stored copy is out of date.
    pub(super) fn release_idle_paper_locks(&mut self) {
        self.paper_locks
            .release_unless_open_or_needed(|id| self.pending_events.affects_paper(id));
    }

    pub(super) fn is_paper_saved(&self, paper_id: ExamId) -> bool {
        !self.pending_events.affects_paper(paper_id)
    }

    /// Empties the history. Returns the path that the old file was moved to, if there was one.
    pub(super) fn reset(&mut self, today: Date) -> Result<Option<PathBuf>, StorageError> {
        self.retry_save_before_exit();
        let mut backup_path = None;
        if let Some(store) = self.persistence.store() {
            backup_path = store.move_database_to_backup(today)?;
            self.persistence.update_save_status(Ok(()));
        }
        let persistence =
            std::mem::replace(&mut self.persistence, StoreWithSaveStatus::in_memory());
        *self = Self::new(persistence, self.pack_id, self.scope);
        match self.storage_error() {
            Some(error) => Err(error.clone()),
            None => Ok(backup_path),
        }
    }

    /// Repairs the store, and then saves the pending events.
    pub(super) fn repair(&mut self) -> Result<RepairResult, StorageError> {
        let Some(store) = self.persistence.store() else {
            return Ok(RepairResult::NoHistory);
        };
        store.set_lock_timeout(LockTimeout::Long);
        let result = store.repair()?;
        self.persistence.update_save_status(Ok(()));
        self.needs_reload = true;
        self.save_pending_events();
        Ok(result)
    }
}
