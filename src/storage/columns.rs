//! Conversions between values and the text or integer columns that store them.

use std::str::FromStr;
use std::time::Duration;

use rusqlite::types::{FromSql, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Row, RowIndex, ToSql};
use serde::de::DeserializeOwned;

use crate::id::{AttemptId, ExamId, KindId, MistakeId, PackId, SkillId, TopicId};
use crate::pack::QuestionFingerprint;

macro_rules! impl_text_column {
    ($($id_type:ty),*) => {$(
        impl ToSql for $id_type {
            fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
                Ok(self.as_str().into())
            }
        }

        impl FromSql for $id_type {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                value.as_str().map(Self::from)
            }
        }
    )*};
}

macro_rules! impl_integer_column {
    ($($id_type:ty),*) => {$(
        impl ToSql for $id_type {
            fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
                Ok(self.0.into())
            }
        }

        impl FromSql for $id_type {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                value.as_i64().map(Self)
            }
        }
    )*};
}

impl_integer_column!(AttemptId, ExamId);
impl_text_column!(PackId, KindId, TopicId, SkillId, MistakeId);

/// SQLite integers are signed, so the column holds the same 64 bits as an `i64`.
impl ToSql for QuestionFingerprint {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.0.cast_signed().into())
    }
}

impl FromSql for QuestionFingerprint {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        Ok(Self(value.as_i64()?.cast_unsigned()))
    }
}

pub(super) fn to_milliseconds(duration: Duration) -> i64 {
    duration.as_millis().try_into().unwrap_or(i64::MAX)
}

pub(super) fn invalid_value_error(error: impl ToString) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(
        0,
        rusqlite::types::Type::Text,
        error.to_string().into(),
    )
}

pub(super) fn parse_column<T: FromStr<Err: ToString>>(
    row: &Row,
    column: impl RowIndex,
) -> rusqlite::Result<T> {
    row.get_ref(column)?
        .as_str()?
        .parse()
        .map_err(invalid_value_error)
}

pub(super) fn parse_json_column<T: DeserializeOwned>(
    row: &Row,
    column: impl RowIndex,
) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(invalid_value_error)
}

pub(super) fn to_json(value: &impl serde::Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}
