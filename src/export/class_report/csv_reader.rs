//! Splits a student's CSV file into sections and rows, and reports the rows that are invalid.

use std::ops::Range;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::attempt_row::{
    AttemptRow, ColumnIndexes, REQUIRED_COLUMNS, RowError, resembles_attempt_row,
};
use crate::source::{Diagnostic, DiagnosticReport, SourceFile};

const DELIMITERS: [u8; 4] = *b",;\t|";
const MAX_HEADER_SEARCH_ROWS: usize = 20;
const MAX_DIAGNOSTICS_PER_FILE: usize = 3;

enum ParsedRecord<'r> {
    Attempt(AttemptRow<'r>),
    Header(ColumnIndexes),
    Invalid {
        message: String,
        fix: &'static str,
    },
    /// A row that a person added, such as a total.
    Unrecognized,
    /// A blank row, or a title above the first header row.
    Padding,
}

/// Passes each attempt to `visit`. Returns the line numbers of the unrecognised rows.
pub(super) fn parse_attempts_csv(
    source: &SourceFile,
    mut visit: impl FnMut(&AttemptRow),
) -> Result<Vec<u64>, DiagnosticReport> {
    let delimiter = detect_delimiter(source)?;
    let mut reader = open_reader(&source.text, delimiter);
    let mut record = StringRecord::new();
    let mut columns = None;
    let mut section_index = 0;
    let mut is_first_in_section = true;
    let mut ignored_line_numbers = Vec::new();
    let mut diagnostics = Vec::new();
    while diagnostics.len() < MAX_DIAGNOSTICS_PER_FILE
        && reader.read_record(&mut record).unwrap_or(false)
    {
        let locate = || RecordLocation::new(&source.text, &record, &reader);
        match classify_csv_record(&record, columns.as_ref(), delimiter) {
            ParsedRecord::Attempt(mut row) => {
                row.csv_section_index = section_index;
                row.is_first_in_csv_section = is_first_in_section;
                is_first_in_section = false;
                visit(&row);
            }
            ParsedRecord::Header(header) => {
                if let Some(name) = header.find_missing_required_column() {
                    let message = format!("there is no column “{name}”");
                    let fix = "put it back, or hand the file in again";
                    let diagnostic = Diagnostic::new(locate().span, message, fix);
                    return Err(DiagnosticReport::new(source, vec![diagnostic]));
                }
                columns = Some(header);
                section_index += 1;
                is_first_in_section = true;
            }
            ParsedRecord::Invalid { message, fix } => {
                diagnostics.push(Diagnostic::new(locate().span, message, fix));
            }
            ParsedRecord::Unrecognized => ignored_line_numbers.push(locate().line_number),
            ParsedRecord::Padding => {}
        }
    }
    if diagnostics.is_empty() {
        Ok(ignored_line_numbers)
    } else {
        Err(DiagnosticReport::new(source, diagnostics))
    }
}

fn open_reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// Returns the first of [`DELIMITERS`] with which `source` has a header row.
fn detect_delimiter(source: &SourceFile) -> Result<u8, DiagnosticReport> {
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| {
        open_reader(&source.text, delimiter)
            .records()
            .take(MAX_HEADER_SEARCH_ROWS)
            .flatten()
            .any(|record| ColumnIndexes::from_header_row(&record).is_some())
    });
    delimiter.ok_or_else(|| {
        let message = format!(
            "has no row of headings with {}",
            REQUIRED_COLUMNS.join(", ")
        );
        let fix = "hand in what `agent-tutor stats --csv --name NAME --out FILE` writes, with its \
                   first row";
        DiagnosticReport::from_file_error(&source.name, message, fix)
    })
}

/// `columns` is `None` before the first header row.
fn classify_csv_record<'r>(
    record: &'r StringRecord,
    columns: Option<&ColumnIndexes>,
    delimiter: u8,
) -> ParsedRecord<'r> {
    let row_error = match columns {
        None => None,
        Some(_) if has_unclosed_quote(record, delimiter) => Some(RowError::UnclosedQuote),
        Some(columns) => match columns.parse_row(record) {
            Ok(row) => return ParsedRecord::Attempt(row),
            Err(error) => Some(error),
        },
    };
    if let Some(header) = ColumnIndexes::from_header_row(record) {
        return ParsedRecord::Header(header);
    }
    match row_error {
        Some(error)
            if matches!(error, RowError::UnclosedQuote) || resembles_attempt_row(record) =>
        {
            ParsedRecord::Invalid {
                message: error.to_string(),
                fix: "mend or remove this row, or hand the file in again",
            }
        }
        None if resembles_attempt_row(record) => ParsedRecord::Invalid {
            message: "this attempt is above the row of headings".into(),
            fix: "move the headings to the top",
        },
        Some(_) if record.iter().any(|cell| !cell.trim().is_empty()) => ParsedRecord::Unrecognized,
        _ => ParsedRecord::Padding,
    }
}

/// Returns whether `record` has a line break, and a cell with as many delimiters as a row.
fn has_unclosed_quote(record: &StringRecord, delimiter: u8) -> bool {
    let is_row =
        |line: &str| line.matches(char::from(delimiter)).count() >= REQUIRED_COLUMNS.len() - 1;
    record.as_slice().contains(['\n', '\r'])
        && record
            .iter()
            .any(|cell| cell.split(['\n', '\r']).any(is_row))
}

struct RecordLocation {
    span: Range<usize>,
    /// Counted from 1.
    line_number: u64,
}

impl RecordLocation {
    /// `record` must be the last that `reader` has read from `text`.
    fn new(text: &str, record: &StringRecord, reader: &Reader<&[u8]>) -> Self {
        // A record's position is before any blank lines that the reader skipped.
        let position = record
            .position()
            .cloned()
            .unwrap_or_else(csv::Position::new);
        let offset = position.byte() as usize;
        let start = text.len() - text[offset..].trim_start_matches(['\r', '\n']).len();
        let skipped_line_count = text[offset..start].matches('\n').count() as u64;
        Self {
            span: start..reader.position().byte() as usize,
            line_number: position.line() + skipped_line_count,
        }
    }
}
