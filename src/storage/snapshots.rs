//! Snapshots of the learner's profile, which avoid replaying every attempt at launch.

use rusqlite::{Connection, OptionalExtension, Row, named_params};

use super::attempts::{has_more_than_n_attempts_after, load_attempt_batch_after};
use super::columns::{parse_json_column, to_json};
use super::database::run_transaction;
use super::{PackScope, StorageError, Store};
use crate::id::AttemptId;
use crate::tutor::LearnerProfile;

/// A snapshot is rewritten when more than this many attempts follow it.
const MAX_SNAPSHOT_LAG: usize = 16;

/// The result of applying the attempts in one scope, up to and including `last_attempt_id`.
#[derive(Default)]
struct ProfileSnapshot {
    profile: LearnerProfile,
    last_attempt_id: AttemptId,
}

impl ProfileSnapshot {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            profile: parse_json_column(row, "state")?,
            last_attempt_id: row.get("through")?,
        })
    }
}

impl Store {
    pub fn load_profile(&self, scope: PackScope) -> Result<LearnerProfile, StorageError> {
        self.read_or_default(|db| {
            let mut snapshot = load_snapshot(db, scope)?;
            // The lag is this large only if the snapshot was lost, or writes used another scope.
            if has_more_than_n_attempts_after(
                db,
                scope,
                snapshot.last_attempt_id,
                2 * MAX_SNAPSHOT_LAG,
            )? {
                // Errors are ignored, so that a read-only history can still be loaded.
                snapshot = run_transaction(db, |db| update_snapshot(db, scope)).unwrap_or(snapshot);
            }
            replay_attempts(db, scope, &mut snapshot)?;
            Ok(snapshot.profile)
        })
    }
}

pub(super) fn refresh_snapshot_if_stale(db: &Connection, scope: PackScope) -> rusqlite::Result<()> {
    let last_attempt_id = db
        .query_one(
            "SELECT through FROM snapshots WHERE scope = :scope AND fold = :version",
            named_params! {
                ":scope": scope.snapshot_scope_key(),
                ":version": LearnerProfile::SNAPSHOT_VERSION,
            },
            |row| row.get("through"),
        )
        .optional()?;
    if has_more_than_n_attempts_after(
        db,
        scope,
        last_attempt_id.unwrap_or_default(),
        MAX_SNAPSHOT_LAG,
    )? {
        update_snapshot(db, scope)?;
    }
    Ok(())
}

/// Deletes the snapshots, in every scope, that may include the attempt with `attempt_id`.
pub(super) fn delete_snapshots_including_attempt(
    db: &Connection,
    attempt_id: AttemptId,
) -> rusqlite::Result<()> {
    db.execute("DELETE FROM snapshots WHERE through >= ?", [attempt_id])?;
    Ok(())
}

/// Returns an empty snapshot if `scope` has no valid one for the current `SNAPSHOT_VERSION`.
fn load_snapshot(db: &Connection, scope: PackScope) -> rusqlite::Result<ProfileSnapshot> {
    let snapshot = db.query_one(
        "SELECT state, through FROM snapshots
         WHERE scope = :scope AND fold = :version AND through <= (SELECT max(id) FROM attempts)",
        named_params! {
            ":scope": scope.snapshot_scope_key(),
            ":version": LearnerProfile::SNAPSHOT_VERSION,
        },
        // A snapshot is a cache, so a row that fails to decode is treated as missing.
        |row| Ok(ProfileSnapshot::from_row(row).unwrap_or_default()),
    );
    Ok(snapshot.optional()?.unwrap_or_default())
}

/// Applies every attempt in `scope` whose id is greater than `snapshot.last_attempt_id`.
fn replay_attempts(
    db: &Connection,
    scope: PackScope,
    snapshot: &mut ProfileSnapshot,
) -> rusqlite::Result<()> {
    loop {
        let batch = load_attempt_batch_after(db, scope, snapshot.last_attempt_id)?;
        if batch.is_empty() {
            return Ok(());
        }
        for stored in batch {
            snapshot.profile.apply_attempt(&stored.attempt);
            snapshot.last_attempt_id = stored.id;
        }
    }
}

/// Brings the stored snapshot of `scope` up to the latest attempt, and returns it.
fn update_snapshot(db: &Connection, scope: PackScope) -> rusqlite::Result<ProfileSnapshot> {
    let mut snapshot = load_snapshot(db, scope)?;
    replay_attempts(db, scope, &mut snapshot)?;
    db.execute(
        "REPLACE INTO snapshots (scope, fold, through, state)
         VALUES (:scope, :version, :last_attempt_id, :profile)",
        named_params! {
            ":scope": scope.snapshot_scope_key(),
            ":version": LearnerProfile::SNAPSHOT_VERSION,
            ":last_attempt_id": snapshot.last_attempt_id,
            ":profile": to_json(&snapshot.profile)?,
        },
    )?;
    Ok(snapshot)
}
