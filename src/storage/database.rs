//! The database file: its location, its permissions, and connections to it.

use std::cell::Cell;
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior, ffi};

use super::schema::RequiredSchema;
use super::{LockTimeout, PackScope, StorageError, attempts, schema};
use crate::id::AttemptId;

const DATABASE_FILE_NAME: &str = "history.sqlite";
/// A history up to this size has every page checked at launch. A larger one would take too long.
pub(super) const MAX_CHECKED_BYTES: u64 = 2 << 20;
/// The number of recent attempts that are decoded at launch, to find invalid rows on valid pages.
const CHECKED_ATTEMPT_COUNT: usize = 128;

pub struct Store {
    directory: PathBuf,
    pub(super) lock_timeout: Cell<LockTimeout>,
}

impl Store {
    pub const SCHEMA_VERSION: usize = schema::LATEST_VERSION;

    pub fn new(directory: impl Into<PathBuf>) -> Self {
        Self {
            directory: directory.into(),
            lock_timeout: Cell::new(LockTimeout::Long),
        }
    }

    /// Returns the store in `AGENT_TUTOR_HOME`, or else in the platform's data directory.
    pub fn from_environment() -> Result<Self, StorageError> {
        if let Some(directory) =
            std::env::var_os("AGENT_TUTOR_HOME").filter(|directory| !directory.is_empty())
        {
            return Ok(Self::new(directory));
        }
        let platform = etcetera::base_strategy::choose_native_strategy()
            .map_err(|error| StorageError::unavailable("a home directory".as_ref(), error))?;
        Ok(Self::new(platform.data_dir().join("agent-tutor")))
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    pub fn database_path(&self) -> PathBuf {
        self.directory.join(DATABASE_FILE_NAME)
    }

    pub fn set_lock_timeout(&self, timeout: LockTimeout) {
        self.lock_timeout.set(timeout);
    }

    pub(super) fn file_size(&self) -> u64 {
        fs::metadata(self.database_path()).map_or(0, |metadata| metadata.len())
    }

    /// Checks for corruption, as far as is possible without delaying the launch.
    pub fn check_integrity(&self) -> Result<(), StorageError> {
        self.read_or_default(|db| {
            if self.file_size() <= MAX_CHECKED_BYTES {
                check_page_integrity(db)?;
            }
            attempts::load_attempts_before(
                db,
                PackScope::AllPacks,
                AttemptId::MAX,
                CHECKED_ATTEMPT_COUNT,
            )
            .map(drop)
        })
    }

    /// Creates the history if there is none, and fails if it is read-only.
    pub fn ensure_writable(&self) -> Result<(), StorageError> {
        let is_read_only = self
            .with_connection_rebuilding_if_damaged(RequiredSchema::AnyVersion, |db| {
                db.is_readonly(rusqlite::MAIN_DB)
            })?;
        if is_read_only {
            return Err(self.unavailable_error("it is read-only"));
        }
        Ok(())
    }

    /// Runs `query`, or returns the default value if there is no history.
    pub(super) fn read_or_default<T: Default>(
        &self,
        query: impl Fn(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StorageError> {
        if !self.database_path().exists() {
            return Ok(T::default());
        }
        self.with_connection_rebuilding_if_damaged(RequiredSchema::AnyVersion, query)
    }

    pub(super) fn write_transaction<T>(
        &self,
        update: impl Fn(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StorageError> {
        self.with_connection_rebuilding_if_damaged(RequiredSchema::LatestVersion, |db| {
            run_transaction(db, &update)
        })
    }

    /// Runs `operation` on a new connection. If it meets corruption that affects only disposable
    /// data (snapshots, bookmarks, indexes or free pages), the file is rebuilt and `operation` runs
    /// again.
    pub(super) fn with_connection_rebuilding_if_damaged<T>(
        &self,
        required_schema: RequiredSchema,
        operation: impl Fn(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StorageError> {
        let lock = self.lock_database()?;
        let run_operation = || {
            operation(&self.connect(required_schema)?)
                .map_err(|error| self.convert_sqlite_error(error))
        };
        let result = run_operation();
        if matches!(result, Err(StorageError::Damaged { .. }))
            && self.has_intact_records()
            && self.rebuild_damaged_database(&lock).is_ok()
        {
            return run_operation();
        }
        result
    }

    /// Opens the database, creating and migrating it as needed. The caller holds the database lock.
    pub(super) fn connect(
        &self,
        required_schema: RequiredSchema,
    ) -> Result<Connection, StorageError> {
        let path = self.database_path();
        if !path.exists() {
            self.open_private_file(&path, OpenOptions::new().create(true))
                .map_err(|error| self.unavailable_error(error))?;
        } else if self.file_size() == 0 && !self.list_dated_backups().is_empty() {
            // SQLite would treat it as a new database, whose backups would replace the valid ones.
            return Err(StorageError::damaged(&path, "it is empty"));
        }
        let mut db = open_database(&path)?;
        db.busy_handler(Some(self.lock_timeout.get().busy_handler()))
            .map_err(|error| self.convert_sqlite_error(error))?;
        schema::ensure_schema(&mut db, &path, required_schema)?;
        Ok(db)
    }

    /// Opens `path` for writing. The file and the store's directory are created with access for
    /// their owner only.
    pub(super) fn open_private_file(
        &self,
        path: &Path,
        options: &mut OpenOptions,
    ) -> io::Result<File> {
        create_private_directory(&self.directory)?;
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
        options.write(true).open(path)
    }

    pub(super) fn convert_sqlite_error(&self, error: rusqlite::Error) -> StorageError {
        StorageError::from_sqlite(&self.database_path(), error)
    }

    pub(super) fn unavailable_error(&self, cause: impl ToString) -> StorageError {
        StorageError::unavailable(&self.database_path(), cause)
    }
}

pub(super) fn create_private_directory(directory: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(directory)
}

/// Opens the existing file at `path` without reading it.
pub(super) fn open_database(path: &Path) -> Result<Connection, StorageError> {
    // SQLite would read a relative path that begins "file:" as a URI.
    let absolute_path =
        std::path::absolute(path).map_err(|error| StorageError::unavailable(path, error))?;
    Connection::open_with_flags(absolute_path, OpenFlags::SQLITE_OPEN_READ_WRITE)
        .map_err(|error| StorageError::from_sqlite(path, error))
}

/// Returns the path of the rollback journal of the database at `path`.
pub(super) fn journal_path(path: &Path) -> PathBuf {
    let mut journal = path.as_os_str().to_owned();
    journal.push("-journal");
    journal.into()
}

pub(super) fn run_transaction<T>(
    db: &Connection,
    update: impl FnOnce(&Connection) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    // A write-ahead log fails on network file systems. Creating a journal takes a quarter of each
    // write's time.
    db.pragma_update(Some("main"), "journal_mode", "PERSIST")?;
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    let value = update(&transaction)?;
    transaction.commit()?;
    Ok(value)
}

pub(super) fn check_page_integrity(db: &Connection) -> rusqlite::Result<()> {
    let status: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if status == "ok" {
        return Ok(());
    }
    let message = "some of its pages are corrupt".to_owned();
    Err(rusqlite::Error::SqliteFailure(
        ffi::Error::new(ffi::SQLITE_CORRUPT),
        Some(message),
    ))
}
