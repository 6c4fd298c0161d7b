//! Tracks whether the store is usable. Every storage error of a history is handled here.

use crate::storage::{LockTimeout, StorageError, Store};

#[derive(Debug, PartialEq)]
enum SaveStatus {
    Saving,
    /// The last operation failed with a transient error, so the store is tried again.
    Retrying(StorageError),
    /// The store could not be located, is damaged, or is from a later version. It is not touched.
    Disabled(StorageError),
}

pub(super) struct StoreWithSaveStatus {
    /// `None` if the history is in memory only, or if the store could not be located.
    store: Option<Store>,
    status: SaveStatus,
}

impl StoreWithSaveStatus {
    pub fn in_memory() -> Self {
        Self {
            store: None,
            status: SaveStatus::Saving,
        }
    }

    pub fn new(store: Result<Store, StorageError>) -> Self {
        match store {
            Ok(store) => Self {
                store: Some(store),
                status: SaveStatus::Saving,
            },
            Err(error) => Self {
                store: None,
                status: SaveStatus::Disabled(error),
            },
        }
    }

    /// Returns whether nothing is meant to be saved.
    pub fn is_in_memory(&self) -> bool {
        self.store.is_none() && self.status == SaveStatus::Saving
    }

    /// Returns the store whatever its status, for locking, repair and reset.
    pub fn store(&self) -> Option<&Store> {
        self.store.as_ref()
    }

    /// Returns the store, unless saving is disabled.
    pub fn usable_store(&self) -> Option<&Store> {
        match self.status {
            SaveStatus::Saving | SaveStatus::Retrying(_) => self.store(),
            SaveStatus::Disabled(_) => None,
        }
    }

    pub fn error(&self) -> Option<&StorageError> {
        match &self.status {
            SaveStatus::Saving => None,
            SaveStatus::Retrying(error) | SaveStatus::Disabled(error) => Some(error),
        }
    }

    pub fn is_retrying(&self) -> bool {
        matches!(self.status, SaveStatus::Retrying(_))
    }

    /// Sets the status from the `result` of an operation on the store. After a failure the lock
    /// timeout is short, so that retries do not block the interface.
    pub fn update_save_status(&mut self, result: Result<(), StorageError>) {
        self.set_lock_timeout(match result {
            Ok(()) => LockTimeout::Long,
            Err(_) => LockTimeout::Short,
        });
        self.status = match result {
            Ok(()) => SaveStatus::Saving,
            Err(error) if error.is_transient() => SaveStatus::Retrying(error),
            Err(error) => SaveStatus::Disabled(error),
        };
    }

    pub fn set_lock_timeout(&self, timeout: LockTimeout) {
        if let Some(store) = &self.store {
            store.set_lock_timeout(timeout);
        }
    }

    /// Runs `query`. Returns `None` if there is no usable store or `query` fails. Success leaves
    /// the status unchanged, because a read does not show that a write would succeed.
    pub fn run_query<T>(
        &mut self,
        query: impl FnOnce(&Store) -> Result<T, StorageError>,
    ) -> Option<T> {
        match query(self.usable_store()?) {
            Ok(value) => Some(value),
            Err(error) => {
                self.update_save_status(Err(error));
                None
            }
        }
    }
}
