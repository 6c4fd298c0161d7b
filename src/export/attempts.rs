//! Writes attempts as CSV, one row each.

use std::io::Write;

use itertools::Itertools;

use crate::notation::sanitize_text;
use crate::storage::UnrecordedBlankExamMarks;
use crate::tutor::{ActivityMode, Attempt, Mark};

const COLUMN_NAMES: [&str; 17] = [
    "name",
    "time",
    "pack",
    "mode",
    "code",
    "topic",
    "ask",
    "level",
    "verdict",
    "marks",
    "out_of",
    "mistake",
    "mistake_in_words",
    "answer",
    "hints",
    "steps",
    "seconds",
];

pub struct AttemptsCsvWriter<'n, W: Write> {
    writer: csv::Writer<W>,
    student_name: &'n str,
}

impl<'n, W: Write> AttemptsCsvWriter<'n, W> {
    /// Writes the header row.
    pub fn new(output: W, student_name: &'n str) -> std::io::Result<Self> {
        let mut csv_writer = Self {
            writer: csv::Writer::from_writer(output),
            student_name,
        };
        csv_writer.write_row(COLUMN_NAMES.map(String::from))?;
        Ok(csv_writer)
    }

    pub fn write_attempt(&mut self, attempt: &Attempt) -> std::io::Result<()> {
        let mistake = attempt.mistakes().next();
        let answers = attempt
            .answer_texts
            .iter()
            .map(|text| join_lines_with_semicolons(text))
            .join(" | ");
        let used_guided_steps = if attempt.help_usage.used_guided_steps {
            "yes"
        } else {
            "no"
        };
        self.write_row([
            self.student_name.into(),
            format!("{:.3}", attempt.answered_at),
            attempt.pack_id.to_string(),
            <&str>::from(attempt.mode).into(),
            attempt.code.to_string(),
            attempt.overall.topic_id.to_string(),
            attempt.kind_id.to_string(),
            attempt.level.number().to_string(),
            <&str>::from(attempt.overall.mark).into(),
            attempt.marks.earned.to_string(),
            attempt.marks.total.to_string(),
            mistake.map_or_default(|mistake| mistake.id.to_string()),
            mistake.map_or_default(|mistake| mistake.description.to_string()),
            answers,
            attempt.help_usage.hint_count.to_string(),
            used_guided_steps.into(),
            format!("{:.0}", attempt.duration.as_secs_f64()),
        ])
    }

    /// Writes one skipped row that stands for all the blank questions of a paper.
    pub fn write_blank_exam_questions_row(
        &mut self,
        blanks: &UnrecordedBlankExamMarks,
    ) -> std::io::Result<()> {
        self.write_row(COLUMN_NAMES.map(|column| match column {
            "name" => self.student_name.into(),
            "time" => format!("{:.3}", blanks.submitted_at),
            "pack" => blanks.pack_id.to_string(),
            "mode" => <&str>::from(ActivityMode::Exam).into(),
            "code" => "left-blank:0".into(),
            "verdict" => <&str>::from(Mark::Skipped).into(),
            "out_of" => blanks.available_marks.to_string(),
            "marks" | "hints" | "seconds" => "0".into(),
            "steps" => "no".into(),
            _ => String::new(),
        }))
    }

    fn write_row(&mut self, cells: [String; COLUMN_NAMES.len()]) -> std::io::Result<()> {
        self.writer
            .write_record(cells.map(|cell| escape_spreadsheet_formulas(&cell)))
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => std::io::Error::other(format!("{other:?}")),
            })
    }

    pub fn finish(mut self) -> std::io::Result<()> {
        self.writer.flush()
    }
}

/// Keeps the lines of typed working apart, in a form that parses to the same answer.
fn join_lines_with_semicolons(text: &str) -> String {
    let lines = text.trim().lines().map(str::trim);
    lines
        .filter(|line| !line.is_empty())
        .join("; ")
        .replace(";; ", "; ")
}

/// Inserts an apostrophe wherever a spreadsheet could start a formula: at the start of `cell`, and
/// after each semicolon, which some locales treat as the delimiter.
fn escape_spreadsheet_formulas(cell: &str) -> String {
    sanitize_text(cell)
        .replace('\n', " ")
        .split(';')
        .map(|segment| {
            let prefix = if is_spreadsheet_formula(segment) {
                "'"
            } else {
                ""
            };
            format!("{prefix}{segment}")
        })
        .join(";")
}

fn is_spreadsheet_formula(text: &str) -> bool {
    text.trim_start_matches([' ', '"'])
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_is_escaped_at_the_start_and_after_a_semicolon() {
        assert_eq!(escape_spreadsheet_formulas("-1/2"), "'-1/2");
        assert_eq!(escape_spreadsheet_formulas("e0; =1+1"), "e0;' =1+1");
    }

    #[test]
    fn an_operator_inside_a_cell_is_not_escaped() {
        assert_eq!(escape_spreadsheet_formulas("1+1=2"), "1+1=2");
    }

    #[test]
    fn a_line_break_becomes_a_space() {
        assert_eq!(escape_spreadsheet_formulas("e0\ne1"), "e0 e1");
    }
}
