//! The versions of the history's schema, and the migrations between them.

use std::path::Path;

use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use super::StorageError;
use super::error::format_path;

/// A released script never changes. Each new one needs a history of its version in
/// `tests/histories/`.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("migrations/1.sql")),
    M::up(include_str!("migrations/2.sql")),
];
const APPLICATION_ID: i32 = 0x4167_7475;

pub(super) const LATEST_VERSION: usize = MIGRATIONS.len();

/// The schema version that an operation needs.
#[derive(Clone, Copy)]
pub(super) enum RequiredSchema {
    /// An older history is not migrated, so a read-only one loads and a damaged one is not modified.
    AnyVersion,
    LatestVersion,
}

/// Returns the schema version of `db`, which is 0 for an empty database. Errors name `path`.
pub(super) fn read_schema_version(db: &Connection, path: &Path) -> Result<usize, StorageError> {
    let sql = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_user_version, pragma_application_id";
    let header = db.query_one(sql, [], |row| <(usize, i32, usize)>::try_from(row));
    match header.map_err(|error| StorageError::from_sqlite(path, error))? {
        (0, 0, 0) => Ok(0),
        (version @ 1..=LATEST_VERSION, APPLICATION_ID, _) => Ok(version),
        (1.., APPLICATION_ID, _) => Err(StorageError::NewerSchemaVersion {
            path: format_path(path),
        }),
        _ => Err(StorageError::damaged(
            path,
            "it is not an agent-tutor history",
        )),
    }
}

/// Migrates `db` if it is empty or does not satisfy `required_schema`. Errors name `path`.
pub(super) fn ensure_schema(
    db: &mut Connection,
    path: &Path,
    required_schema: RequiredSchema,
) -> Result<(), StorageError> {
    let minimum_version = match required_schema {
        RequiredSchema::AnyVersion => 1,
        RequiredSchema::LatestVersion => LATEST_VERSION,
    };
    if read_schema_version(db, path)? < minimum_version {
        migrate_to_latest(db, path)?;
    }
    Ok(())
}

/// Brings `db` to [`LATEST_VERSION`]. Errors name `path`.
pub(super) fn migrate_to_latest(db: &mut Connection, path: &Path) -> Result<(), StorageError> {
    Migrations::from_slice(MIGRATIONS)
        .to_latest(db)
        .map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => {
                StorageError::from_sqlite(path, err)
            }
            other => StorageError::unavailable(path, other),
        })
}
