//! Reads and writes the `attempts` table.

use std::time::Duration;

use itertools::Itertools;
use rusqlite::{Connection, OptionalExtension, Row, named_params};

use super::columns::{
    invalid_value_error, parse_column, parse_json_column, to_json, to_milliseconds,
};
use super::{PackScope, StorageError, Store};
use crate::id::{AttemptId, MistakeId};
use crate::pack::QuestionFingerprint;
use crate::question::{Level, MistakeKind};
use crate::tutor::{Attempt, HelpUsage, Score, SkillResult};

/// The number of attempts to read per query, so that a slow consumer does not hold the lock.
const ATTEMPT_BATCH_SIZE: usize = 2000;

pub struct StoredAttempt {
    /// Ids are consecutive from 1, in the order of the attempts.
    pub id: AttemptId,
    pub attempt: Attempt,
}

/// The columns, in schema order. A string index would cost a linear search for every cell of every
/// replayed attempt.
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(strum::VariantNames), strum(serialize_all = "snake_case"))]
enum AttemptColumn {
    Id,
    At,
    Day,
    Mode,
    Pack,
    Code,
    Topic,
    Ask,
    Level,
    Skill,
    Title,
    Mark,
    Marks,
    OutOf,
    Mistake,
    Habit,
    CouldShow,
    Options,
    Lettered,
    Hints,
    Steps,
    Milliseconds,
    Answers,
    Question,
    Feedback,
    Fingerprint,
}

impl AttemptColumn {
    fn index(self) -> usize {
        self as usize
    }
}

impl Store {
    /// Returns up to `limit` attempts whose id is less than `id`, the newest first.
    pub fn load_attempts_before(
        &self,
        scope: PackScope,
        id: AttemptId,
        limit: usize,
    ) -> Result<Vec<StoredAttempt>, StorageError> {
        self.read_or_default(|db| load_attempts_before(db, scope, id, limit))
    }

    /// Yields every attempt in `scope`, the oldest first, and stops after an error.
    pub fn iter_attempts<'s>(
        &'s self,
        scope: PackScope<'s>,
    ) -> impl Iterator<Item = Result<StoredAttempt, StorageError>> {
        let mut cursor = Some(AttemptId::default());
        let batches = std::iter::from_fn(move || {
            let last_id = cursor.take()?;
            let batch = self.read_or_default(|db| load_attempt_batch_after(db, scope, last_id));
            if let Ok(attempts) = &batch {
                cursor = attempts.last().map(|stored| stored.id);
            }
            Some(batch)
        });
        batches.flatten_ok()
    }
}

/// Returns up to `limit` attempts whose id is less than `id`, the newest first.
pub(super) fn load_attempts_before(
    db: &Connection,
    scope: PackScope,
    id: AttemptId,
    limit: usize,
) -> rusqlite::Result<Vec<StoredAttempt>> {
    query_attempts(db, scope, "id < :id ORDER BY id DESC", id, limit)
}

/// Returns up to [`ATTEMPT_BATCH_SIZE`] attempts whose id is greater than `id`, the oldest first.
pub(super) fn load_attempt_batch_after(
    db: &Connection,
    scope: PackScope,
    id: AttemptId,
) -> rusqlite::Result<Vec<StoredAttempt>> {
    query_attempts(db, scope, "id > :id ORDER BY id", id, ATTEMPT_BATCH_SIZE)
}

/// `range_sql` is a condition on the parameter `:id`, followed by an `ORDER BY` clause.
fn query_attempts(
    db: &Connection,
    scope: PackScope,
    range_sql: &str,
    id: AttemptId,
    limit: usize,
) -> rusqlite::Result<Vec<StoredAttempt>> {
    let scope_sql = scope.sql_condition();
    let sql = format!("SELECT * FROM attempts WHERE {scope_sql} AND {range_sql} LIMIT :limit");
    let parameters =
        named_params! { ":scope": scope.snapshot_scope_key(), ":id": id, ":limit": limit };
    db.prepare(&sql)?
        .query_map(parameters, decode_attempt)?
        .collect()
}

/// Returns whether more than `count` attempts in `scope` have an id greater than `id`.
pub(super) fn has_more_than_n_attempts_after(
    db: &Connection,
    scope: PackScope,
    id: AttemptId,
    count: usize,
) -> rusqlite::Result<bool> {
    let scope_sql = scope.sql_condition();
    let sql =
        format!("SELECT 1 FROM attempts WHERE {scope_sql} AND id > :id LIMIT 1 OFFSET :count");
    let parameters =
        named_params! { ":scope": scope.snapshot_scope_key(), ":id": id, ":count": count };
    db.prepare(&sql)?.exists(parameters)
}

/// If `id` is `None`, the row is appended.
pub(super) fn insert_attempt(
    db: &Connection,
    id: Option<AttemptId>,
    attempt: &Attempt,
) -> rusqlite::Result<()> {
    let overall = &attempt.overall;
    db.execute(
        "INSERT INTO attempts VALUES (
             :id, :at, :day, :mode, :pack, :code, :topic, :ask, :level, :skill, :title, :mark,
             :marks, :out_of, :mistake, :habit, :could_show, :options, :lettered, :hints, :steps,
             :milliseconds, :answers, :question, :feedback, :fingerprint
         )",
        named_params! {
            ":id": id,
            ":at": attempt.answered_at.to_string(),
            ":day": attempt.study_day.to_string(),
            ":mode": <&str>::from(attempt.mode),
            ":pack": attempt.pack_id,
            ":code": attempt.code.to_string(),
            ":topic": overall.topic_id,
            ":ask": attempt.kind_id,
            ":level": attempt.level.number(),
            ":skill": overall.skill_id,
            ":title": overall.skill_title,
            ":mark": <&str>::from(overall.mark),
            ":marks": attempt.marks.earned,
            ":out_of": attempt.marks.total,
            ":mistake": overall.mistake.as_ref().map(|mistake| &mistake.id),
            ":habit": overall.mistake.as_ref().map(|mistake| &mistake.description),
            ":could_show": to_json(&overall.detectable_mistakes)?,
            ":options": overall.option_count,
            ":lettered": to_json(&attempt.sections)?,
            ":hints": attempt.help_usage.hint_count,
            ":steps": attempt.help_usage.used_guided_steps,
            ":milliseconds": to_milliseconds(attempt.duration),
            ":answers": to_json(&attempt.answer_texts)?,
            ":question": attempt.question_text,
            ":feedback": attempt.feedback_text,
            ":fingerprint": attempt.fingerprint,
        },
    )?;
    Ok(())
}

/// Stores the mark, causes and feedback of `attempt`. Returns the id of the updated row, or
/// `None` if `attempt` is not stored as incorrect.
pub(super) fn amend_incorrect_attempt(
    db: &Connection,
    attempt: &Attempt,
) -> rusqlite::Result<Option<AttemptId>> {
    let mistake = attempt.overall.mistake.as_ref();
    db.query_one(
        "UPDATE attempts
         SET mark = :mark, mistake = :mistake, habit = :habit, lettered = :lettered,
             feedback = :feedback
         WHERE id = (SELECT id FROM attempts WHERE at = :at AND code = :code AND mark = 'wrong'
                     ORDER BY id DESC)
         RETURNING id",
        named_params! {
            ":at": attempt.answered_at.to_string(),
            ":code": attempt.code.to_string(),
            ":mark": <&str>::from(attempt.overall.mark),
            ":mistake": mistake.map(|mistake| &mistake.id),
            ":habit": mistake.map(|mistake| &mistake.description),
            ":lettered": to_json(&attempt.sections)?,
            ":feedback": attempt.feedback_text,
        },
        |row| row.get("id"),
    )
    .optional()
}

/// `row` must come from `SELECT *`.
pub(super) fn decode_attempt(row: &Row) -> rusqlite::Result<StoredAttempt> {
    let level_number: u8 = row.get(AttemptColumn::Level.index())?;
    let attempt = Attempt {
        answered_at: parse_column(row, AttemptColumn::At.index())?,
        study_day: parse_column(row, AttemptColumn::Day.index())?,
        mode: parse_column(row, AttemptColumn::Mode.index())?,
        pack_id: row.get(AttemptColumn::Pack.index())?,
        code: parse_column(row, AttemptColumn::Code.index())?,
        fingerprint: decode_fingerprint(row)?,
        kind_id: row.get(AttemptColumn::Ask.index())?,
        level: Level::try_from(level_number).map_err(invalid_value_error)?,
        overall: decode_overall_skill_result(row)?,
        marks: Score {
            earned: row.get(AttemptColumn::Marks.index())?,
            total: row.get(AttemptColumn::OutOf.index())?,
        },
        sections: parse_json_column(row, AttemptColumn::Lettered.index())?,
        help_usage: HelpUsage {
            hint_count: row.get(AttemptColumn::Hints.index())?,
            used_guided_steps: row.get(AttemptColumn::Steps.index())?,
        },
        duration: Duration::from_millis(row.get(AttemptColumn::Milliseconds.index())?),
        answer_texts: parse_json_column(row, AttemptColumn::Answers.index())?,
        question_text: row.get(AttemptColumn::Question.index())?,
        feedback_text: row.get(AttemptColumn::Feedback.index())?,
    };
    Ok(StoredAttempt {
        id: row.get(AttemptColumn::Id.index())?,
        attempt,
    })
}

/// Returns `None` if the value is NULL, or if the table is of version 1 and lacks the column.
fn decode_fingerprint(row: &Row) -> rusqlite::Result<Option<QuestionFingerprint>> {
    match row.get(AttemptColumn::Fingerprint.index()) {
        Err(rusqlite::Error::InvalidColumnIndex(_)) => Ok(None),
        result => result,
    }
}

fn decode_overall_skill_result(row: &Row) -> rusqlite::Result<SkillResult> {
    let mistake_id: Option<MistakeId> = row.get(AttemptColumn::Mistake.index())?;
    let description: Option<String> = row.get(AttemptColumn::Habit.index())?;
    let mistake = mistake_id
        .zip(description)
        .map(|(id, description)| MistakeKind {
            id,
            description: description.into(),
        });
    Ok(SkillResult {
        topic_id: row.get(AttemptColumn::Topic.index())?,
        skill_id: row.get(AttemptColumn::Skill.index())?,
        skill_title: row.get(AttemptColumn::Title.index())?,
        mark: parse_column(row, AttemptColumn::Mark.index())?,
        mistake,
        detectable_mistakes: parse_json_column(row, AttemptColumn::CouldShow.index())?,
        option_count: row.get(AttemptColumn::Options.index())?,
    })
}

#[cfg(test)]
mod tests {
    use strum::VariantNames;

    use super::*;
    use crate::storage::schema::migrate_to_latest;

    #[test]
    fn the_column_enum_matches_the_schema() {
        let mut db = Connection::open_in_memory().unwrap();
        migrate_to_latest(&mut db, ":memory:".as_ref()).unwrap();
        let statement = db.prepare("SELECT * FROM attempts").unwrap();
        assert_eq!(
            statement.column_names().collect_vec(),
            AttemptColumn::VARIANTS
        );
    }
}
