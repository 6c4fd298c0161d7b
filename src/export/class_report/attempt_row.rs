//! Parses one row that `stats --csv` wrote, and that a spreadsheet may since have rewritten.

use std::hash::{DefaultHasher, Hash, Hasher};

use csv::StringRecord;

use super::student_name::is_id_in_scientific_notation;
use crate::notation::sanitize_text;
use crate::tutor::{Mark, Score};

pub(super) const REQUIRED_COLUMNS: [&str; 5] = ["name", "pack", "code", "topic", "verdict"];
const OPTIONAL_COLUMNS: [&str; 9] = [
    "time",
    "marks",
    "out_of",
    "mistake",
    "mistake_in_words",
    "answer",
    "hints",
    "steps",
    "seconds",
];
/// A row that names at least this many of [`REQUIRED_COLUMNS`] is a header row.
const MIN_HEADER_MATCHES: usize = 3;

pub(super) struct AttemptRow<'r> {
    pub student_name: &'r str,
    /// Files may have been concatenated, so each header row starts a section.
    pub csv_section_index: usize,
    pub is_first_in_csv_section: bool,
    pub timestamp: &'r str,
    pub pack_id: &'r str,
    pub template_id: &'r str,
    pub seed: u64,
    pub topic_id: &'r str,
    pub verdict: Mark,
    pub marks: Score,
    pub mistake_kind_id: &'r str,
    pub has_used_help: bool,
    pub duration_seconds: u64,
    escaped_mistake_description: &'r str,
    escaped_answer: &'r str,
}

impl AttemptRow<'_> {
    /// A row with no topic stands for all the blank questions of an exam paper.
    pub fn has_topic(&self) -> bool {
        !self.topic_id.is_empty()
    }

    /// Returns `timestamp` if it is still in the format that the tutor wrote.
    pub fn exact_timestamp(&self) -> Option<&str> {
        let has_exact_length = self.timestamp.len() == "2027-01-05T09:30:00.000Z".len();
        (has_exact_length && self.timestamp.ends_with('Z')).then_some(self.timestamp)
    }

    /// Returns a hash of the cells that a spreadsheet does not rewrite.
    pub fn compute_digest_without_timestamp(&self) -> u64 {
        // An incorrect answer may have been marked as a typo between two exports.
        let verdict = match self.verdict {
            Mark::Typo => Mark::Incorrect,
            verdict => verdict,
        };
        let verdict = <&str>::from(verdict);
        compute_digest((
            self.pack_id,
            self.template_id,
            self.seed,
            verdict,
            self.duration_seconds,
        ))
    }

    pub fn unescape_answer(&self) -> String {
        unescape_spreadsheet_formulas(self.escaped_answer)
    }

    pub fn describe_mistake(&self) -> String {
        if self.escaped_mistake_description.is_empty() {
            self.mistake_kind_id.replace('-', " ")
        } else {
            unescape_spreadsheet_formulas(self.escaped_mistake_description)
        }
    }
}

pub(super) fn compute_digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Removes the apostrophes that the export inserts after semicolons.
fn unescape_spreadsheet_formulas(cell: &str) -> String {
    sanitize_text(&cell.replace(";'", ";"))
}

#[derive(Debug, thiserror::Error)]
pub(super) enum RowError {
    #[error("“{0}” is not a verdict")]
    InvalidVerdict(String),
    #[error("“{0}” is not a question's code")]
    InvalidCode(String),
    #[error("“{cell}” in the column “{column}” is not a whole number")]
    InvalidNumber { column: &'static str, cell: String },
    #[error("this row ends before the column “{0}”")]
    MissingCell(&'static str),
    #[error("a spreadsheet has rounded this student's id to “{0}”")]
    RoundedId(String),
    #[error("a quote in this row is not closed, so the rows after it have become part of one cell")]
    UnclosedQuote,
}

/// The indexes of [`REQUIRED_COLUMNS`] and [`OPTIONAL_COLUMNS`] in one CSV section.
pub(super) struct ColumnIndexes {
    required: [Option<usize>; REQUIRED_COLUMNS.len()],
    optional: [Option<usize>; OPTIONAL_COLUMNS.len()],
}

impl ColumnIndexes {
    /// Returns `None` if `record` is not a header row.
    pub fn from_header_row(record: &StringRecord) -> Option<Self> {
        let required = REQUIRED_COLUMNS.map(|name| find_column_index(record, name));
        (required.iter().flatten().count() >= MIN_HEADER_MATCHES).then(|| Self {
            required,
            optional: OPTIONAL_COLUMNS.map(|name| find_column_index(record, name)),
        })
    }

    pub fn find_missing_required_column(&self) -> Option<&'static str> {
        let index = self.required.iter().position(Option::is_none)?;
        Some(REQUIRED_COLUMNS[index])
    }

    /// The caller sets the row's `csv_section_index` and `is_first_in_csv_section`.
    pub fn parse_row<'r>(&self, record: &'r StringRecord) -> Result<AttemptRow<'r>, RowError> {
        let read_cell = |index| get_cell(record, index);
        let [student_name, pack_id, code, topic_id, verdict] = self.required.map(read_cell);
        let [
            time,
            marks,
            out_of,
            mistake,
            description,
            answer,
            hints,
            steps,
            seconds,
        ] = self.optional;
        let verdict =
            parse_verdict(verdict).ok_or_else(|| RowError::InvalidVerdict(verdict.into()))?;
        let (template_id, seed) =
            parse_question_code(code).ok_or_else(|| RowError::InvalidCode(code.into()))?;
        if is_id_in_scientific_notation(student_name) {
            return Err(RowError::RoundedId(student_name.into()));
        }
        let available_marks = parse_count_column(record, out_of, "out_of")?.min(u16::MAX.into());
        let earned_marks = parse_count_column(record, marks, "marks")?.min(available_marks);
        let steps = read_cell(steps);
        let has_used_steps =
            steps.eq_ignore_ascii_case("yes") || steps.eq_ignore_ascii_case("true");
        Ok(AttemptRow {
            student_name,
            csv_section_index: 0,
            is_first_in_csv_section: false,
            timestamp: read_cell(time),
            pack_id,
            template_id,
            seed,
            topic_id,
            verdict,
            marks: Score {
                earned: earned_marks as usize,
                total: available_marks as usize,
            },
            mistake_kind_id: read_cell(mistake),
            has_used_help: parse_count_column(record, hints, "hints")? > 0 || has_used_steps,
            duration_seconds: parse_count_column(record, seconds, "seconds")?,
            escaped_mistake_description: read_cell(description),
            escaped_answer: read_cell(answer),
        })
    }
}

fn find_column_index(header: &StringRecord, name: &str) -> Option<usize> {
    header.iter().position(|cell| {
        cell.trim()
            .trim_start_matches('\u{FEFF}')
            .replace(' ', "_")
            .eq_ignore_ascii_case(name)
    })
}

/// Returns the trimmed cell without a leading apostrophe, or "" if `record` has no such cell.
fn get_cell(record: &StringRecord, index: Option<usize>) -> &str {
    let cell = index
        .and_then(|index| record.get(index))
        .unwrap_or_default()
        .trim();
    cell.strip_prefix('\'').unwrap_or(cell)
}

/// Returns 0 if the section has no such column, and an error if only this row lacks the cell.
fn parse_count_column(
    record: &StringRecord,
    index: Option<usize>,
    column: &'static str,
) -> Result<u64, RowError> {
    if index.is_some_and(|index| index >= record.len()) {
        return Err(RowError::MissingCell(column));
    }
    let cell = get_cell(record, index);
    parse_integer_cell(cell).ok_or_else(|| RowError::InvalidNumber {
        column,
        cell: cell.into(),
    })
}

fn parse_verdict(cell: &str) -> Option<Mark> {
    cell.parse().or_else(|_| cell.to_lowercase().parse()).ok()
}

/// Returns the template id and the seed.
fn parse_question_code(cell: &str) -> Option<(&str, u64)> {
    let (template_id, seed) = cell.rsplit('/').next()?.split_once(':')?;
    Some((template_id, seed.parse().ok()?))
}

/// Ignores the thousands separators and decimal places that a spreadsheet may add. An empty `cell`
/// is 0.
fn parse_integer_cell(cell: &str) -> Option<u64> {
    let is_separator = |character: char| character.is_whitespace() || ".,'’".contains(character);
    if !cell
        .chars()
        .all(|character| character.is_ascii_digit() || is_separator(character))
    {
        return None;
    }
    let integer_part = match cell.rsplit_once(['.', ',']) {
        Some((integer_part, fraction)) if fraction.len() < 3 => integer_part,
        _ => cell,
    };
    let digits = integer_part
        .chars()
        .filter_map(|character| character.to_digit(10));
    Some(digits.fold(0, |number, digit| {
        number.saturating_mul(10).saturating_add(digit.into())
    }))
}

/// Returns whether any cell is a verdict or a question code. If none is, `record` is a row that a
/// person added, such as a total.
pub(super) fn resembles_attempt_row(record: &StringRecord) -> bool {
    record.iter().map(str::trim).any(|cell| {
        let is_code = parse_question_code(cell)
            .is_some_and(|(template_id, _)| template_id.contains(char::is_alphabetic));
        is_code || parse_verdict(cell).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_cell_may_have_separators_and_decimal_places() {
        for cell in ["1234", "1,234", "1.234,00", "1 234.5", "1’234"] {
            assert_eq!(parse_integer_cell(cell), Some(1234), "{cell}");
        }
    }

    #[test]
    fn an_empty_cell_is_zero_and_a_negative_one_is_invalid() {
        assert_eq!(parse_integer_cell(""), Some(0));
        assert_eq!(parse_integer_cell("-1"), None);
    }

    #[test]
    fn a_question_code_may_have_a_pack_prefix() {
        assert_eq!(parse_question_code("week1/trace:7"), Some(("trace", 7)));
    }

    #[test]
    fn a_time_of_day_does_not_resemble_an_attempt() {
        assert!(!resembles_attempt_row(&vec!["Total", "9:30"].into()));
        assert!(resembles_attempt_row(&vec!["", "Right"].into()));
    }

    #[test]
    fn a_header_row_ignores_case_and_reports_a_missing_column() {
        let header = vec!["\u{FEFF}Name", "PACK", "code", "verdict"].into();
        let columns = ColumnIndexes::from_header_row(&header).unwrap();
        assert_eq!(columns.find_missing_required_column(), Some("topic"));
    }
}
