//! Backups of the history: the automatic dated ones, and the one that a reset creates.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::civil::Date;

use super::database::{MAX_CHECKED_BYTES, create_private_directory, journal_path, open_database};
use super::schema::RequiredSchema;
use super::{StorageError, Store};

const MAX_DATED_BACKUPS: usize = 5;

impl Store {
    /// Writes the backup for `today`, and deletes all but the newest `MAX_DATED_BACKUPS`. A large
    /// history is copied only once a day.
    pub fn write_dated_backup(&self, today: Date) -> Result<(), StorageError> {
        let directory = self.backup_directory();
        let backup_path = directory.join(format!("history-{today}.sqlite"));
        if !self.database_path().exists()
            || (backup_path.exists() && self.file_size() > MAX_CHECKED_BYTES)
        {
            return Ok(());
        }
        let to_storage_error =
            |error: std::io::Error| StorageError::unavailable(&backup_path, error);
        create_private_directory(&directory).map_err(to_storage_error)?;
        let copy = tempfile::NamedTempFile::new_in(&directory).map_err(to_storage_error)?;
        // VACUUM reads every row, so a damaged history fails here and never replaces a valid
        // backup.
        self.with_connection_rebuilding_if_damaged(RequiredSchema::AnyVersion, |db| {
            db.execute("VACUUM INTO ?", [copy.path().to_string_lossy()])
        })?;
        copy.as_file().sync_all().map_err(to_storage_error)?;
        if backup_path.exists() && !has_same_first_attempt(&backup_path, copy.path()) {
            // The history has since been deleted or reset, so that backup has attempts that `copy`
            // lacks.
            let archive_path = find_unused_numbered_path(&directory, &format!("history-{today}"));
            fs::rename(&backup_path, archive_path).map_err(to_storage_error)?;
        }
        copy.persist(&backup_path)
            .map_err(|failure| to_storage_error(failure.error))?;

        let other_backups = self
            .list_dated_backups()
            .into_iter()
            .filter(|path| *path != backup_path);
        other_backups
            .skip(MAX_DATED_BACKUPS - 1)
            .try_for_each(fs::remove_file)
            .map_err(to_storage_error)
    }

    /// Returns the paths of the dated backups, the newest first.
    pub fn list_dated_backups(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.backup_directory())
            .into_iter()
            .flatten()
            .flatten();
        entries
            .map(|entry| entry.path())
            .filter(|path| is_dated_backup(path))
            .sorted()
            .rev()
            .collect()
    }

    /// Renames the history, valid or not, so that the next write starts a new one. Returns its new
    /// path, or `None` if there was no history.
    pub fn move_database_to_backup(&self, today: Date) -> Result<Option<PathBuf>, StorageError> {
        if !self.database_path().exists() {
            return Ok(None);
        }
        let _lock = self.lock_database()?;
        if !self.database_path().exists() {
            return Ok(None);
        }
        self.wait_for_external_transactions()?;
        let backup_path =
            find_unused_numbered_path(self.directory(), &format!("history-backup-{today}"));
        // The journal of an interrupted write belongs with its database.
        let database_path = self.database_path();
        rename_if_exists(&journal_path(&database_path), &journal_path(&backup_path))
            .and_then(|()| rename_if_exists(&database_path, &backup_path))
            .map_err(|error| self.unavailable_error(error))?;
        Ok(Some(backup_path))
    }

    /// Waits until no transaction is open. The database lock excludes only agent-tutor processes.
    pub(super) fn wait_for_external_transactions(&self) -> Result<(), StorageError> {
        let result = self.connect(RequiredSchema::AnyVersion).and_then(|db| {
            db.execute_batch("BEGIN EXCLUSIVE; ROLLBACK")
                .map_err(|error| self.convert_sqlite_error(error))
        });
        match result {
            Err(error @ StorageError::Locked { .. }) => Err(error),
            _ => Ok(()),
        }
    }

    fn backup_directory(&self) -> PathBuf {
        self.directory().join("backups")
    }
}

pub(super) fn rename_if_exists(old_path: &Path, new_path: &Path) -> std::io::Result<()> {
    if old_path.exists() {
        fs::rename(old_path, new_path)?;
    }
    Ok(())
}

fn is_dated_backup(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name
        .strip_prefix("history-")
        .and_then(|rest| rest.strip_suffix(".sqlite"));
    let date = stem.and_then(|stem| stem.get(.."2027-01-05".len()));
    date.is_some_and(|date| date.parse::<Date>().is_ok())
}

/// Returns `{stem}-N.sqlite` in `directory`, for the first N that no file has.
pub(super) fn find_unused_numbered_path(directory: &Path, stem: &str) -> PathBuf {
    let mut paths = (1u64..).map(|number| directory.join(format!("{stem}-{number}.sqlite")));
    paths
        .find(|path| !path.exists())
        .expect("a directory holds finitely many files")
}

/// Returns whether the first attempts of the histories at the two paths have the same timestamp.
fn has_same_first_attempt(path: &Path, other_path: &Path) -> bool {
    read_first_attempt_time(path) == read_first_attempt_time(other_path)
}

fn read_first_attempt_time(path: &Path) -> Option<String> {
    let db = open_database(path).ok()?;
    let sql = "SELECT at FROM attempts ORDER BY id LIMIT 1";
    db.query_one(sql, [], |row| row.get("at")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dated_backup_may_have_a_numeric_suffix() {
        assert!(is_dated_backup(
            "backups/history-2027-01-05.sqlite".as_ref()
        ));
        assert!(is_dated_backup(
            "backups/history-2027-01-05-1.sqlite".as_ref()
        ));
    }

    #[test]
    fn other_files_are_not_dated_backups() {
        assert!(!is_dated_backup(
            "history-backup-2027-01-05-1.sqlite".as_ref()
        ));
        assert!(!is_dated_backup(
            "history-2027-01-05.sqlite-journal".as_ref()
        ));
    }
}
