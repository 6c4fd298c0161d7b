//! Merges the attempts and activity results of another history, in chronological order.

use std::collections::HashMap;
use std::path::Path;

use itertools::{Either, Itertools};
use jiff::Timestamp;
use rusqlite::Connection;

use super::columns::parse_column;
use super::database::{create_private_directory, run_transaction};
use super::error::format_path;
use super::salvage::salvage_history;
use super::schema::RequiredSchema;
use super::{StorageError, Store};

#[derive(Debug)]
pub struct MergeReport {
    pub added_count: usize,
    pub duplicate_count: usize,
    /// The other history is damaged, and some of its attempts may be unreadable.
    pub is_incomplete: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    #[error("{path} cannot be read: {cause}")]
    Unreadable { path: String, cause: std::io::Error },
    #[error("{0} is not an agent-tutor history. Give a history.sqlite file, or a backup of one.")]
    NotAHistory(String),
    #[error(transparent)]
    Storage(#[from] StorageError),
}

/// A table whose rows are never deleted, and are ordered by id.
struct AppendOnlyTable {
    name: &'static str,
    /// An SQL expression that, with the time, identifies a row in any history.
    identity_sql: &'static str,
}

const ATTEMPTS_TABLE: AppendOnlyTable = AppendOnlyTable {
    name: "attempts",
    identity_sql: "pack || ' ' || code",
};
const OUTCOMES_TABLE: AppendOnlyTable = AppendOnlyTable {
    name: "outcomes",
    identity_sql: "pack || ' ' || mode || ' ' || settings",
};

struct MergeRowKey {
    id: i64,
    time: Timestamp,
    identity: String,
}

impl Store {
    /// Adds each attempt and outcome of the history at `other_path` that this one lacks. That file
    /// is only read.
    pub fn merge_history(&self, other_path: &Path) -> Result<MergeReport, MergeError> {
        let path = format_path(other_path);
        match std::fs::File::open(other_path).and_then(|file| file.metadata()) {
            Err(cause) => return Err(MergeError::Unreadable { path, cause }),
            Ok(metadata) if !metadata.is_file() || metadata.len() == 0 => {
                return Err(MergeError::NotAHistory(path));
            }
            Ok(_) => {}
        }
        create_private_directory(self.directory())
            .map_err(|error| self.unavailable_error(error))?;
        let other = salvage_history(other_path, self.directory())?;
        if !other.has_valid_header && other.attempt_count == 0 {
            return Err(MergeError::NotAHistory(path));
        }
        let added_count = self
            .with_connection_rebuilding_if_damaged(RequiredSchema::LatestVersion, |db| {
                merge_database(db, &other.path)
            })?;
        Ok(MergeReport {
            added_count,
            duplicate_count: other.attempt_count - added_count,
            is_incomplete: other.damage.has_unreadable_last_page
                || other.max_attempt_id > other.attempt_count,
        })
    }
}

/// Merges the valid history at `other_path` into `db`. Both must have the latest schema version.
/// Returns the number of attempts added.
pub(super) fn merge_database(db: &Connection, other_path: &Path) -> rusqlite::Result<usize> {
    with_attached_database(db, other_path, || {
        run_transaction(db, |db| {
            merge_table(db, &OUTCOMES_TABLE)?;
            let added_count = merge_table(db, &ATTEMPTS_TABLE)?;
            let typo_count = db.execute(
                "UPDATE main.attempts SET mark = 'typo'
                 WHERE mark = 'wrong' AND (at, pack, code) IN
                     (SELECT at, pack, code FROM other.attempts WHERE mark = 'typo')",
                [],
            )?;
            if added_count + typo_count > 0 {
                db.execute("DELETE FROM main.snapshots", [])?;
            }
            Ok(added_count)
        })
    })
}

pub(super) fn count_shared_attempts(db: &Connection, other_path: &Path) -> rusqlite::Result<usize> {
    let sql = "SELECT count(*) FROM main.attempts
               WHERE (at, code) IN (SELECT at, code FROM other.attempts)";
    with_attached_database(db, other_path, || db.query_one(sql, [], |row| row.get(0)))
}

/// Runs `operation` while the database at `path` is attached to `db` as `other`.
pub(super) fn with_attached_database<T>(
    db: &Connection,
    path: &Path,
    operation: impl FnOnce() -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    db.execute("ATTACH ? AS other", [path.to_string_lossy()])?;
    let value = operation()?;
    db.execute("DETACH other", [])?;
    Ok(value)
}

/// Inserts the rows that only `other` has, and returns their number. Each history's rows keep their
/// order. The learner model replays rows by id, so later rows are renumbered to make room.
fn merge_table(db: &Connection, table: &AppendOnlyTable) -> rusqlite::Result<usize> {
    let own_keys = load_row_keys(db, "main", table)?;
    let other_keys = load_row_keys(db, "other", table)?;
    let new_keys = exclude_existing_row_keys(&other_keys, &own_keys);
    let new_count = new_keys.len();

    let own_rows = own_keys.iter().map(Either::Left);
    let new_rows = new_keys.into_iter().map(Either::Right);
    let mut last_id = 0;
    let mut assignments = Vec::new();
    for row in own_rows.merge_by(new_rows, |own, new| {
        own.into_inner().time <= new.into_inner().time
    }) {
        last_id = (last_id + 1).max(row.left().map_or(0, |own| own.id));
        assignments.push((last_id, row));
    }

    let name = table.name;
    let columns: String = db.query_one(
        "SELECT group_concat(name ORDER BY cid) FROM pragma_table_info(?) WHERE name != 'id'",
        [name],
        |row| row.get(0),
    )?;
    let mut change_id = db.prepare(&format!(
        "UPDATE main.{name} SET id = ?1 WHERE id = ?2 AND ?1 != ?2"
    ))?;
    let mut copy_row = db.prepare(&format!(
        "INSERT INTO main.{name} SELECT ?1, {columns} FROM other.{name} WHERE id = ?2"
    ))?;
    // No id decreases, so in descending order each new id is free.
    for (new_id, row) in assignments.into_iter().rev() {
        match row {
            Either::Left(own) => change_id.execute([new_id, own.id])?,
            Either::Right(new) => copy_row.execute([new_id, new.id])?,
        };
    }
    Ok(new_count)
}

fn load_row_keys(
    db: &Connection,
    database_name: &str,
    table: &AppendOnlyTable,
) -> rusqlite::Result<Vec<MergeRowKey>> {
    let AppendOnlyTable { name, identity_sql } = table;
    let mut query = db.prepare(&format!(
        "SELECT id, at, {identity_sql} AS identity FROM {database_name}.{name} ORDER BY id"
    ))?;
    let keys = query.query_map([], |row| {
        Ok(MergeRowKey {
            id: row.get("id")?,
            time: parse_column(row, "at")?,
            identity: row.get("identity")?,
        })
    })?;
    keys.collect()
}

/// Returns the multiset difference of `keys` and `existing_keys`, ignoring ids.
fn exclude_existing_row_keys<'k>(
    keys: &'k [MergeRowKey],
    existing_keys: &[MergeRowKey],
) -> Vec<&'k MergeRowKey> {
    let mut counts: HashMap<_, usize> = existing_keys
        .iter()
        .map(|key| (key.time, key.identity.clone()))
        .counts();
    let mut remaining = Vec::new();
    for key in keys {
        match counts.get_mut(&(key.time, key.identity.clone())) {
            Some(count @ 1..) => *count -= 1,
            _ => remaining.push(key),
        }
    }
    remaining
}
