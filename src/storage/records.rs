//! Reads and writes the tables of papers, bookmarks, activity results and settings.

use std::time::Duration;

use jiff::civil::Date;
use rusqlite::{Connection, OptionalExtension, Row, named_params};

use super::columns::{parse_column, parse_json_column, to_json, to_milliseconds};
use super::{PackScope, StorageError, Store, attempts, snapshots};
use crate::id::{ExamId, PackId};
use crate::pack::QuestionCode;
use crate::tutor::{
    ActivityResult, ActivitySettings, Bookmark, BookmarkKind, ExamPaper, Score, StorageEvent,
};

/// The marks of a handed-in paper that none of its stored attempts accounts for. Version 0.1.0
/// stored no attempt for a blank question.
pub struct UnrecordedBlankExamMarks {
    pub pack_id: PackId,
    pub submitted_at: jiff::Timestamp,
    pub available_marks: usize,
}

impl Store {
    /// Stores all of `events` in one transaction, which is durable when this returns.
    pub fn write_events<'e>(
        &self,
        pack_id: &PackId,
        scope: PackScope,
        events: impl IntoIterator<Item = &'e StorageEvent> + Clone,
    ) -> Result<(), StorageError> {
        let has_attempt = events
            .clone()
            .into_iter()
            .any(|event| matches!(event, StorageEvent::Attempt(_)));
        self.write_transaction(|db| {
            // The snapshot is refreshed first so that it excludes the latest attempt, which can
            // still be marked as a typo.
            if has_attempt {
                snapshots::refresh_snapshot_if_stale(db, scope)?;
            }
            for event in events.clone() {
                save_event(db, pack_id, event)?;
            }
            Ok(())
        })
    }

    pub fn load_exam_date(&self) -> Result<Option<Date>, StorageError> {
        let sql = "SELECT * FROM settings WHERE name = 'exam-date'";
        self.read_or_default(|db| db.query_one(sql, [], decode_exam_date).optional())
    }

    /// A bookmark is disposable, so one that fails to decode is treated as missing.
    pub fn load_bookmark(
        &self,
        pack_id: &PackId,
        kind: BookmarkKind,
    ) -> Result<Option<Bookmark>, StorageError> {
        let sql = "SELECT state FROM bookmarks WHERE pack = ?";
        self.read_or_default(|db| {
            let row = db.query_one(sql, [format_bookmark_key(pack_id, kind)], |row| {
                Ok(parse_json_column(row, "state").ok())
            });
            Ok(row.optional()?.flatten())
        })
    }

    /// Returns the ids of the papers on `pack_id` that have not been submitted.
    pub fn list_unsubmitted_paper_ids(
        &self,
        pack_id: &PackId,
    ) -> Result<Vec<ExamId>, StorageError> {
        let sql = "SELECT id FROM papers WHERE pack = ?";
        self.read_or_default(|db| {
            db.prepare(sql)?
                .query_map([pack_id], |row| row.get("id"))?
                .collect()
        })
    }

    pub fn load_paper(&self, id: ExamId) -> Result<Option<ExamPaper>, StorageError> {
        self.read_or_default(|db| {
            db.query_one("SELECT state FROM papers WHERE id = ?", [id], decode_paper)
                .optional()
        })
    }

    pub fn load_best_drill_score(
        &self,
        pack_id: &PackId,
        settings: &ActivitySettings,
    ) -> Result<Option<Score>, StorageError> {
        let sql = "SELECT * FROM outcomes
                   WHERE pack = :pack AND mode = 'drill' AND settings = :settings
                   ORDER BY score DESC LIMIT 1";
        self.read_or_default(|db| {
            let parameters =
                named_params! { ":pack": pack_id, ":settings": settings.storage_key() };
            let best_result = db
                .query_one(sql, parameters, decode_activity_result)
                .optional()?;
            Ok(best_result.map(|result| result.score))
        })
    }

    /// Returns the results of the latest `limit` mock exams, the newest first.
    pub fn load_mock_exam_results(
        &self,
        pack_id: &PackId,
        limit: u32,
    ) -> Result<Vec<ActivityResult>, StorageError> {
        let sql = "SELECT * FROM outcomes WHERE pack = :pack AND mode = 'exam'
                   ORDER BY id DESC LIMIT :limit";
        self.read_or_default(|db| {
            let parameters = named_params! { ":pack": pack_id, ":limit": limit };
            db.prepare(sql)?
                .query_map(parameters, decode_activity_result)?
                .collect()
        })
    }

    pub fn list_unrecorded_blank_exam_marks(
        &self,
        scope: PackScope,
    ) -> Result<Vec<UnrecordedBlankExamMarks>, StorageError> {
        let sql = "WITH recorded AS MATERIALIZED (
                       SELECT pack, at, sum(out_of) AS marks FROM attempts
                       WHERE mode = 'exam' GROUP BY pack, at
                   )
                   SELECT pack, at, out_of - coalesce(marks, 0) AS missing
                   FROM outcomes LEFT JOIN recorded USING (pack, at)
                   WHERE mode = 'exam' AND missing > 0 AND (:pack IS NULL OR pack = :pack)
                   ORDER BY id";
        self.read_or_default(|db| {
            db.prepare(sql)?
                .query_map(
                    named_params! { ":pack": scope.pack_id() },
                    decode_unrecorded_blank_exam_marks,
                )?
                .collect()
        })
    }
}

fn decode_unrecorded_blank_exam_marks(row: &Row) -> rusqlite::Result<UnrecordedBlankExamMarks> {
    Ok(UnrecordedBlankExamMarks {
        pack_id: row.get("pack")?,
        submitted_at: parse_column(row, "at")?,
        available_marks: row.get("missing")?,
    })
}

/// Returns a bookmark's value in the `pack` column. No pack id starts with `review:` or `session:`.
fn format_bookmark_key(pack_id: &PackId, kind: BookmarkKind) -> String {
    match kind {
        BookmarkKind::Practice => pack_id.to_string(),
        BookmarkKind::Review => format!("review:{pack_id}"),
        BookmarkKind::Assignment => format!("session:{pack_id}"),
    }
}

fn save_event(db: &Connection, pack_id: &PackId, event: &StorageEvent) -> rusqlite::Result<()> {
    match event {
        StorageEvent::Attempt(attempt) => {
            attempts::insert_attempt(db, None, attempt)?;
            delete_bookmarks_for_question(db, pack_id, &attempt.code)
        }
        StorageEvent::AmendedAttempt(attempt) => {
            match attempts::amend_incorrect_attempt(db, attempt)? {
                Some(attempt_id) => snapshots::delete_snapshots_including_attempt(db, attempt_id),
                None => Ok(()),
            }
        }
        StorageEvent::Bookmark(bookmark) => save_bookmark(db, pack_id, bookmark),
        StorageEvent::Paper(paper) => save_paper(db, pack_id, paper),
        StorageEvent::PaperSubmitted(paper_id) => delete_paper(db, *paper_id),
        StorageEvent::ActivityResult(result) => save_activity_result(db, None, pack_id, result),
        StorageEvent::ExamDate(date) => save_exam_date(db, *date),
    }
}

fn save_bookmark(db: &Connection, pack_id: &PackId, bookmark: &Bookmark) -> rusqlite::Result<()> {
    db.execute(
        "REPLACE INTO bookmarks VALUES (:pack, :code, :state)",
        named_params! {
            ":pack": format_bookmark_key(pack_id, bookmark.kind),
            ":code": bookmark.code.to_string(),
            ":state": to_json(bookmark)?,
        },
    )?;
    Ok(())
}

/// Deletes the bookmarks, of every kind, that point to the question with `code`.
fn delete_bookmarks_for_question(
    db: &Connection,
    pack_id: &PackId,
    code: &QuestionCode,
) -> rusqlite::Result<()> {
    db.execute(
        "DELETE FROM bookmarks WHERE pack IN (:practice, :review, :assignment) AND code = :code",
        named_params! {
            ":practice": format_bookmark_key(pack_id, BookmarkKind::Practice),
            ":review": format_bookmark_key(pack_id, BookmarkKind::Review),
            ":assignment": format_bookmark_key(pack_id, BookmarkKind::Assignment),
            ":code": code.to_string(),
        },
    )?;
    Ok(())
}

pub(super) fn save_paper(
    db: &Connection,
    pack_id: &PackId,
    paper: &ExamPaper,
) -> rusqlite::Result<()> {
    db.execute(
        "REPLACE INTO papers VALUES (:id, :pack, :state)",
        named_params! { ":id": paper.id, ":pack": pack_id, ":state": to_json(paper)? },
    )?;
    Ok(())
}

fn delete_paper(db: &Connection, paper_id: ExamId) -> rusqlite::Result<()> {
    db.execute("DELETE FROM papers WHERE id = ?", [paper_id])?;
    Ok(())
}

pub(super) fn decode_paper(row: &Row) -> rusqlite::Result<ExamPaper> {
    parse_json_column(row, "state")
}

pub(super) fn save_exam_date(db: &Connection, date: Option<Date>) -> rusqlite::Result<()> {
    match date {
        Some(date) => db.execute(
            "REPLACE INTO settings VALUES ('exam-date', ?)",
            [date.to_string()],
        ),
        None => db.execute("DELETE FROM settings WHERE name = 'exam-date'", []),
    }
    .map(drop)
}

pub(super) fn decode_exam_date(row: &Row) -> rusqlite::Result<Date> {
    parse_column(row, "value")
}

/// If `id` is `None`, the row is appended.
pub(super) fn save_activity_result(
    db: &Connection,
    id: Option<i64>,
    pack_id: &PackId,
    result: &ActivityResult,
) -> rusqlite::Result<()> {
    db.execute(
        "REPLACE INTO outcomes
         VALUES (:id, :at, :day, :mode, :pack, :settings, :score, :out_of, :milliseconds)",
        named_params! {
            ":id": id,
            ":at": result.finished_at.to_string(),
            ":day": result.study_day.to_string(),
            ":mode": <&str>::from(result.mode),
            ":pack": pack_id,
            ":settings": result.settings.storage_key(),
            ":score": result.score.earned,
            ":out_of": result.score.total,
            ":milliseconds": to_milliseconds(result.duration),
        },
    )?;
    Ok(())
}

pub(super) fn decode_activity_result(row: &Row) -> rusqlite::Result<ActivityResult> {
    Ok(ActivityResult {
        finished_at: parse_column(row, "at")?,
        study_day: parse_column(row, "day")?,
        mode: parse_column(row, "mode")?,
        settings: ActivitySettings::from_storage_key(row.get_ref("settings")?.as_str()?),
        score: Score {
            earned: row.get("score")?,
            total: row.get("out_of")?,
        },
        duration: Duration::from_millis(row.get("milliseconds")?),
    })
}
