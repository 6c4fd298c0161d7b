//! Replaces a damaged history with what can be salvaged from it and from its backups.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, Row};
use tempfile::TempPath;

use super::backups::{find_unused_numbered_path, rename_if_exists};
use super::columns::invalid_value_error;
use super::database::{check_page_integrity, journal_path, open_database};
use super::merge::{count_shared_attempts, merge_database, with_attached_database};
use super::salvage::{SalvagedHistory, salvage_history};
use super::schema::RequiredSchema;
use super::{FileLock, StorageError, Store, attempts, records};

#[derive(Debug)]
pub enum RepairResult {
    NoHistory,
    NotDamaged { attempt_count: usize },
    Repaired(RepairReport),
}

#[derive(Debug)]
pub struct RepairReport {
    /// The number of attempts in the new history, including `backup_attempt_count`.
    pub attempt_count: usize,
    pub backup_attempt_count: usize,
    /// A lower bound, as attempts after the last readable one leave no trace.
    pub lost_attempt_count: usize,
    pub may_have_lost_latest_attempts: bool,
    pub may_have_lost_papers: bool,
    pub may_have_lost_exam_date: bool,
    pub damaged_path: PathBuf,
    /// The newest dated backup, if no attempt was readable. Only the user knows whether it predates
    /// a reset.
    pub unused_backup_path: Option<PathBuf>,
}

impl Store {
    /// Checks the whole history, and rebuilds it if it is damaged.
    pub fn repair(&self) -> Result<RepairResult, StorageError> {
        if !self.database_path().exists() {
            return Ok(RepairResult::NoHistory);
        }
        let lock = self.lock_database()?;
        let checked = self.connect(RequiredSchema::AnyVersion).and_then(|db| {
            check_page_integrity(&db)
                .and_then(|()| validate_records_and_count_attempts(&db))
                .map_err(|error| self.convert_sqlite_error(error))
        });
        match checked {
            Ok(attempt_count) => Ok(RepairResult::NotDamaged { attempt_count }),
            Err(StorageError::Damaged { .. }) => self
                .rebuild_damaged_database(&lock)
                .map(RepairResult::Repaired),
            Err(error) => Err(error),
        }
    }

    /// Returns whether a rebuild would lose nothing but snapshots and bookmarks.
    pub(super) fn has_intact_records(&self) -> bool {
        self.connect(RequiredSchema::AnyVersion)
            .is_ok_and(|db| validate_records_and_count_attempts(&db).is_ok())
    }

    pub(super) fn rebuild_damaged_database(
        &self,
        _lock: &FileLock,
    ) -> Result<RepairReport, StorageError> {
        self.wait_for_external_transactions()?;
        let salvaged = salvage_history(&self.database_path(), self.directory())?;
        let restored_count = self.restore_from_backups(&salvaged)?;
        let backup_attempt_count = restored_count.unwrap_or(0);
        let attempt_count = salvaged.attempt_count + backup_attempt_count;

        let damaged_path = find_unused_numbered_path(self.directory(), "history-damaged");
        replace_database(&self.database_path(), salvaged.path, &damaged_path)
            .map_err(|error| self.unavailable_error(error))?;
        Ok(RepairReport {
            attempt_count,
            backup_attempt_count,
            lost_attempt_count: salvaged.max_attempt_id.saturating_sub(attempt_count),
            may_have_lost_latest_attempts: salvaged.damage.has_unreadable_last_page,
            may_have_lost_papers: salvaged.damage.has_unreadable_papers && restored_count.is_none(),
            may_have_lost_exam_date: salvaged.damage.has_unreadable_settings
                && restored_count.is_none(),
            damaged_path,
            unused_backup_path: if attempt_count == 0 {
                self.list_dated_backups().into_iter().next()
            } else {
                None
            },
        })
    }

    /// Fills the gaps in `salvaged` from the newest usable backup. Returns the number of attempts
    /// added, or `None` if no backup is usable. A backup that shares no attempt with `salvaged` is
    /// unusable, because it may predate a reset.
    fn restore_from_backups(
        &self,
        salvaged: &SalvagedHistory,
    ) -> Result<Option<usize>, StorageError> {
        for backup_path in self.list_dated_backups() {
            let Ok(backup) = salvage_history(&backup_path, self.directory()) else {
                continue;
            };
            let db = open_database(&salvaged.path)?;
            let added_count = merge_backup_if_attempts_overlap(&db, salvaged, &backup.path)
                .map_err(|error| self.convert_sqlite_error(error))?;
            _ = fs::remove_file(journal_path(&salvaged.path));
            if added_count.is_some() {
                return Ok(added_count);
            }
        }
        Ok(None)
    }
}

/// Moves `replacement` to `database_path`, and keeps the old file and its journal at
/// `archive_path`.
fn replace_database(
    database_path: &Path,
    replacement: TempPath,
    archive_path: &Path,
) -> std::io::Result<()> {
    // The old file is copied, not renamed, so that `database_path` exists at every moment.
    fs::copy(database_path, archive_path)?;
    rename_if_exists(&journal_path(database_path), &journal_path(archive_path))?;
    Ok(replacement.persist(database_path)?)
}

/// `db` is a connection to `salvaged`. Returns the number of attempts added, or `None` if the
/// backup shares no attempt with `salvaged`.
fn merge_backup_if_attempts_overlap(
    db: &Connection,
    salvaged: &SalvagedHistory,
    backup_path: &Path,
) -> rusqlite::Result<Option<usize>> {
    if count_shared_attempts(db, backup_path)? == 0 {
        return Ok(None);
    }
    // These rows can be deleted on purpose, so they are restored only if some were unreadable.
    with_attached_database(db, backup_path, || {
        if salvaged.damage.has_unreadable_papers {
            db.execute(
                "INSERT OR IGNORE INTO main.papers SELECT * FROM other.papers",
                [],
            )?;
        }
        if salvaged.damage.has_unreadable_settings {
            db.execute(
                "INSERT OR IGNORE INTO main.settings SELECT * FROM other.settings",
                [],
            )?;
        }
        Ok(())
    })?;
    merge_database(db, backup_path).map(Some)
}

/// Decodes every row that is not disposable, without using an index. Returns the number of
/// attempts.
fn validate_records_and_count_attempts(db: &Connection) -> rusqlite::Result<usize> {
    db.pragma_update(None, "cell_size_check", true)?;
    validate_and_count_rows(db, "outcomes", records::decode_activity_result)?;
    validate_and_count_rows(db, "papers", records::decode_paper)?;
    validate_and_count_rows(db, "settings", records::decode_exam_date)?;
    let attempt_count = validate_and_count_rows(db, "attempts", attempts::decode_attempt)?;
    let max_attempt_id: usize =
        db.query_one("SELECT coalesce(max(id), 0) FROM attempts", [], |row| {
            row.get(0)
        })?;
    if attempt_count != max_attempt_id {
        return Err(invalid_value_error("attempt ids are not consecutive"));
    }
    Ok(attempt_count)
}

fn validate_and_count_rows<T>(
    db: &Connection,
    table: &str,
    decode: fn(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<usize> {
    let mut query = db.prepare(&format!("SELECT * FROM {table} NOT INDEXED"))?;
    query
        .query_map([], decode)?
        .try_fold(0, |count, row| row.map(|_| count + 1))
}
