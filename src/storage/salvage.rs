//! Copies every readable record of a history into a new database, without changing the original.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use rusqlite::{Connection, Row};
use tempfile::{TempDir, TempPath};

use super::database::{journal_path, open_database};
use super::{StorageError, attempts, records, schema};
use crate::id::PackId;
use crate::tutor::Mark;

/// The first byte of a page that holds rows of a table
/// (<https://www.sqlite.org/fileformat.html#b_tree_pages>).
const TABLE_LEAF_PAGE_TYPE: u8 = 0x0d;

/// A valid history of the latest schema version in a temporary file, made from a possibly damaged
/// one of any version.
pub(super) struct SalvagedHistory {
    pub path: TempPath,
    /// The header of the original identified it as a history.
    pub has_valid_header: bool,
    pub attempt_count: usize,
    /// The highest attempt id that was read. Ids are consecutive, so the original had at least this
    /// many attempts.
    pub max_attempt_id: usize,
    pub damage: UnreadableHistoryParts,
}

/// The parts of the original history that could not be read.
pub(super) struct UnreadableHistoryParts {
    /// The last page of attempts was not found, so there may have been more than `max_attempt_id`.
    pub has_unreadable_last_page: bool,
    pub has_unreadable_papers: bool,
    pub has_unreadable_settings: bool,
}

/// Salvages the history at `source_path` into a temporary file in `directory`.
pub(super) fn salvage_history(
    source_path: &Path,
    directory: &Path,
) -> Result<SalvagedHistory, StorageError> {
    let from_io = |error: io::Error| StorageError::unavailable(directory, error);
    let from_sqlite = |error| StorageError::from_sqlite(source_path, error);

    let path = tempfile::NamedTempFile::new_in(directory)
        .map_err(from_io)?
        .into_temp_path();
    let mut target = open_database(&path)?;
    schema::migrate_to_latest(&mut target, &path)?;

    let scratch_directory = TempDir::new_in(directory).map_err(from_io)?;
    let scratch_path = scratch_directory.path().join("copy.sqlite");
    copy_with_journal(source_path, &scratch_path).map_err(from_io)?;
    let mut source = open_damaged_database(&scratch_path)?;
    let has_valid_header = match schema::read_schema_version(&source, source_path) {
        Ok(_) => true,
        Err(StorageError::Damaged { .. }) => false,
        Err(error) => return Err(error),
    };
    if !has_valid_header || !has_every_table(&source) {
        drop(source);
        restore_header_and_schema_page(&scratch_path, &target, &path).map_err(from_io)?;
        source = open_damaged_database(&scratch_path)?;
    }

    let transaction = target.transaction().map_err(from_sqlite)?;
    let has_unreadable_papers = copy_papers(&source, &transaction).map_err(from_sqlite)?;
    let has_unreadable_settings = copy_settings(&source, &transaction).map_err(from_sqlite)?;
    copy_bookmarks(&source, &transaction).map_err(from_sqlite)?;
    let has_unreadable_last_page = source
        .query_one("SELECT max(id) FROM attempts", [], |_| Ok(()))
        .is_err();
    let leaf_pages = find_leaf_pages(&source, &scratch_path).map_err(from_io)?;
    copy_attempts_and_results(&source, &leaf_pages, &transaction).map_err(from_sqlite)?;
    let attempt_ids = renumber_attempts(&transaction).map_err(from_sqlite)?;
    transaction.commit().map_err(from_sqlite)?;
    let max_attempt_id = attempt_ids.last().copied().unwrap_or(0);
    Ok(SalvagedHistory {
        path,
        has_valid_header,
        attempt_count: attempt_ids.len(),
        max_attempt_id,
        damage: UnreadableHistoryParts {
            has_unreadable_last_page,
            has_unreadable_papers,
            has_unreadable_settings,
        },
    })
}

/// The copy is writable even if the original is not.
fn copy_with_journal(from: &Path, to: &Path) -> io::Result<()> {
    io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
    if let Ok(mut journal) = File::open(journal_path(from)) {
        io::copy(&mut journal, &mut File::create(journal_path(to))?)?;
    }
    Ok(())
}

fn open_damaged_database(path: &Path) -> Result<Connection, StorageError> {
    let db = open_database(path)?;
    // `writable_schema` makes SQLite accept a truncated file. The later pragmas fail if the header
    // is invalid.
    _ = db.execute_batch(
        "PRAGMA writable_schema = ON; PRAGMA cell_size_check = ON; PRAGMA synchronous = OFF; \
         PRAGMA journal_mode = MEMORY",
    );
    Ok(db)
}

fn has_every_table(db: &Connection) -> bool {
    let sql = "SELECT attempts.feedback, outcomes.score, papers.state, value
               FROM attempts, outcomes, papers, settings";
    db.prepare(sql).is_ok()
}

/// The first page holds only the header and the schema, so that of `empty_history` can replace a
/// damaged one.
fn restore_header_and_schema_page(
    path: &Path,
    empty_history: &Connection,
    empty_history_path: &Path,
) -> io::Result<()> {
    /// The header field with the page count. SQLite uses the file's size when it is 0.
    const PAGE_COUNT_FIELD: std::ops::Range<usize> = 28..32;
    let mut first_page = fs::read(empty_history_path)?;
    first_page.truncate(read_page_size(empty_history).map_err(io::Error::other)?);
    first_page[PAGE_COUNT_FIELD].fill(0);
    File::options()
        .write(true)
        .open(path)?
        .write_all(&first_page)
}

fn read_page_size(db: &Connection) -> rusqlite::Result<usize> {
    db.pragma_query_value(None, "page_size", |row| row.get(0))
}

/// Returns the numbers, counted from 1, of the pages that hold rows of any table.
fn find_leaf_pages(db: &Connection, path: &Path) -> io::Result<Vec<u32>> {
    let mut page = vec![0; read_page_size(db).map_err(io::Error::other)?];
    let mut file = BufReader::new(File::open(path)?);
    let mut leaf_pages = Vec::new();
    let mut page_number = 1;
    while file.read_exact(&mut page).is_ok() {
        if page[0] == TABLE_LEAF_PAGE_TYPE {
            leaf_pages.push(page_number);
        }
        page_number += 1;
    }
    Ok(leaf_pages)
}

/// Returns the result of `decode` for each row of `table` that can be listed. Each row is fetched
/// by its own query, so an unreadable one does not hide those after it.
fn read_rows_individually<T>(
    db: &Connection,
    table: &str,
    decode: fn(&Row) -> rusqlite::Result<T>,
) -> Vec<rusqlite::Result<T>> {
    let list_ids = db.prepare(&format!("SELECT rowid FROM {table} NOT INDEXED"));
    let fetch_row = db.prepare(&format!("SELECT * FROM {table} WHERE rowid = ?"));
    let (Ok(mut list_ids), Ok(mut fetch_row)) = (list_ids, fetch_row) else {
        return Vec::new();
    };
    let ids = list_ids
        .query_map([], |row| row.get::<_, i64>(0))
        .into_iter()
        .flatten();
    ids.map(|id| fetch_row.query_one([id?], decode)).collect()
}

/// Returns whether any row or page of the table could not be read.
fn copy_papers(source: &Connection, target: &Connection) -> rusqlite::Result<bool> {
    let mut has_unreadable_rows = false;
    let rows = read_rows_individually(source, "papers", |row| {
        Ok((row.get::<_, PackId>("pack")?, records::decode_paper(row)?))
    });
    for row in rows {
        match row {
            Ok((pack_id, paper)) => records::save_paper(target, &pack_id, &paper)?,
            Err(_) => has_unreadable_rows = true,
        }
    }
    Ok(has_unreadable_rows)
}

/// Returns whether any row or page of the table could not be read.
fn copy_settings(source: &Connection, target: &Connection) -> rusqlite::Result<bool> {
    let rows = read_rows_individually(source, "settings", records::decode_exam_date);
    records::save_exam_date(target, rows.iter().flatten().next().copied())?;
    Ok(rows.iter().any(Result::is_err))
}

fn copy_bookmarks(source: &Connection, target: &Connection) -> rusqlite::Result<()> {
    let rows = read_rows_individually(source, "bookmarks", |row| {
        <(String, String, String)>::try_from(row)
    });
    for row in rows.into_iter().flatten() {
        target.execute("REPLACE INTO bookmarks VALUES (?, ?, ?)", row)?;
    }
    Ok(())
}

/// Copies the attempts and the outcomes, with their ids. Each of `leaf_pages` in turn is declared
/// to be the root of both tables, so rows are found even if the pages above them are lost. Rows of
/// other tables fail to decode.
fn copy_attempts_and_results(
    source: &Connection,
    leaf_pages: &[u32],
    target: &Connection,
) -> rusqlite::Result<()> {
    for page_number in leaf_pages {
        source.execute(
            "UPDATE sqlite_schema SET rootpage = ? WHERE name IN ('attempts', 'outcomes')",
            [page_number],
        )?;
        source.execute_batch("PRAGMA writable_schema = RESET; PRAGMA writable_schema = ON")?;
        let attempt_rows = read_rows_individually(source, "attempts", attempts::decode_attempt);
        for stored in attempt_rows.into_iter().flatten() {
            // A free page can hold an older copy of a row, from before it was marked as a typo.
            if stored.attempt.overall.mark == Mark::Typo {
                target.execute("DELETE FROM attempts WHERE id = ?", [stored.id])?;
            }
            if !target
                .prepare("SELECT 1 FROM attempts WHERE id = ?")?
                .exists([stored.id])?
            {
                attempts::insert_attempt(target, Some(stored.id), &stored.attempt)?;
            }
        }
        let results = read_rows_individually(source, "outcomes", |row| {
            Ok((
                row.get::<_, i64>("id")?,
                row.get::<_, PackId>("pack")?,
                records::decode_activity_result(row)?,
            ))
        });
        for (id, pack_id, result) in results.into_iter().flatten() {
            records::save_activity_result(target, Some(id), &pack_id, &result)?;
        }
    }
    Ok(())
}

/// Makes the attempt ids consecutive from 1. Returns the ids that they had.
fn renumber_attempts(db: &Connection) -> rusqlite::Result<Vec<usize>> {
    let mut list_ids = db.prepare("SELECT id FROM attempts ORDER BY id")?;
    let old_ids: Vec<usize> = list_ids
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let mut change_id = db.prepare("UPDATE attempts SET id = ?1 WHERE id = ?2 AND ?1 != ?2")?;
    for (index, old_id) in old_ids.iter().enumerate() {
        change_id.execute([index + 1, *old_id])?;
    }
    Ok(old_ids)
}
