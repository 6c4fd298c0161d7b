//! The learner's history, in SQLite. The scripts in `storage/migrations/` define the schema.
//!
//! Each call opens its own connection under a file lock. So a process that is waiting for input
//! holds no lock, and detects that the history has been reset, repaired or upgraded.

use crate::id::PackId;

mod attempts;
mod backups;
mod columns;
mod database;
mod error;
mod locks;
mod merge;
mod records;
mod repair;
mod salvage;
mod schema;
mod snapshots;

pub use self::attempts::StoredAttempt;
pub use self::database::Store;
pub use self::error::StorageError;
pub use self::locks::{FileLock, LockTimeout};
pub use self::merge::{MergeError, MergeReport};
pub use self::records::UnrecordedBlankExamMarks;
pub use self::repair::{RepairReport, RepairResult};

/// Selects the attempts that a query reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackScope<'a> {
    AllPacks,
    Pack(&'a PackId),
}

impl<'a> PackScope<'a> {
    fn pack_id(self) -> Option<&'a PackId> {
        match self {
            Self::AllPacks => None,
            Self::Pack(pack_id) => Some(pack_id),
        }
    }

    /// Returns the key in the `snapshots` table, which is also the value to bind to `:scope`.
    fn snapshot_scope_key(&self) -> &str {
        self.pack_id().map_or("", PackId::as_str)
    }

    /// Returns a condition on the `attempts` table. Both forms have the parameter `:scope`.
    fn sql_condition(self) -> &'static str {
        match self {
            Self::Pack(_) => "pack = :scope",
            Self::AllPacks => ":scope = ''",
        }
    }
}
