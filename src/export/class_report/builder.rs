//! Builds a [`ClassReport`] from the students' CSV files.

use super::ClassReport;
use super::anonymous::{UnnamedStudentAttempts, identify_students};
use super::attempt_row::AttemptRow;
use super::csv_reader::parse_attempts_csv;
use super::student_name::StudentIdentity;
use crate::id::PackId;
use crate::source::{DiagnosticReport, SourceFile};

#[derive(Default)]
pub struct ClassReportBuilder {
    /// If set, attempts on other packs are ignored.
    pack_id_filter: Option<PackId>,
    report: ClassReport,
    /// Rows with no name can be assigned a student only after every file has been read, so their
    /// files are parsed again in [`Self::finish`].
    anonymous_sources: Vec<SourceFile>,
    anonymous_histories: Vec<UnnamedStudentAttempts>,
}

pub struct CsvFileSummary {
    pub attempt_count: usize,
    /// The lines, counted from 1, of rows that are not attempts, such as a total.
    pub ignored_line_numbers: Vec<u64>,
}

impl ClassReportBuilder {
    pub fn new(pack_id_filter: Option<&PackId>) -> Self {
        Self {
            pack_id_filter: pack_id_filter.cloned(),
            ..Self::default()
        }
    }

    /// After an error, the builder holds part of `source`, so its report must not be used.
    pub fn add_csv_file(&mut self, source: SourceFile) -> Result<CsvFileSummary, DiagnosticReport> {
        let mut attempt_count = 0;
        let mut student = StudentIdentity::default();
        let mut last_anonymous_section = None;
        let ignored_line_numbers = parse_attempts_csv(&source, |row| {
            if row.is_first_in_csv_section {
                self.report.duplicates.start_csv_section();
            }
            if !matches_pack_filter(row, self.pack_id_filter.as_ref()) {
                return;
            }
            attempt_count += 1;
            if !row.student_name.is_empty() {
                if student.display_name != row.student_name {
                    student = StudentIdentity::from_name(row.student_name);
                }
                self.report.add_row(&student, row);
                return;
            }
            if last_anonymous_section != Some(row.csv_section_index) {
                last_anonymous_section = Some(row.csv_section_index);
                self.anonymous_histories
                    .push(UnnamedStudentAttempts::new(&source.name));
            }
            if let Some(history) = self.anonymous_histories.last_mut() {
                history.add_row(row);
            }
        })?;
        if last_anonymous_section.is_some() {
            self.anonymous_sources.push(source);
        }
        Ok(CsvFileSummary {
            attempt_count,
            ignored_line_numbers,
        })
    }

    pub fn finish(mut self) -> Result<ClassReport, DiagnosticReport> {
        let mut students = identify_students(&self.anonymous_histories).into_iter();
        let pack_id_filter = self.pack_id_filter.as_ref();
        for source in &self.anonymous_sources {
            let mut student = StudentIdentity::default();
            let mut last_section = None;
            parse_attempts_csv(source, |row| {
                if !row.student_name.is_empty() || !matches_pack_filter(row, pack_id_filter) {
                    return;
                }
                if last_section != Some(row.csv_section_index) {
                    last_section = Some(row.csv_section_index);
                    self.report.duplicates.start_csv_section();
                    student = students.next().unwrap_or_default();
                }
                self.report.add_row(&student, row);
            })?;
        }
        Ok(self.report)
    }
}

fn matches_pack_filter(row: &AttemptRow, pack_id_filter: Option<&PackId>) -> bool {
    pack_id_filter.is_none_or(|pack_id| pack_id == row.pack_id)
}
