//! Errors and warnings in a source file, each with a span, a message and a suggested fix.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use itertools::Itertools;

use super::SourceFile;
use crate::notation::sanitize_text;

/// The most diagnostics that a report prints.
pub const MAX_DIAGNOSTICS: usize = 100;
/// How much of a long line is printed on each side of the start of a span.
const CONTEXT_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub span: Range<usize>,
    pub message: String,
    pub fix: String,
    /// A warning does not prevent the file from being used.
    pub is_warning: bool,
}

impl Diagnostic {
    pub fn new(span: Range<usize>, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            span,
            message: truncate_message(message.into()),
            fix: truncate_message(fix.into()),
            is_warning: false,
        }
    }

    pub fn new_warning(
        span: Range<usize>,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            is_warning: true,
            ..Self::new(span, message, fix)
        }
    }

    /// Appends each of `additional` whose span is not yet in `existing`, so that an error is not
    /// repeated for every variant of a template.
    pub fn append_with_new_spans(existing: &mut Vec<Self>, mut additional: Vec<Self>) {
        if existing.len() > MAX_DIAGNOSTICS {
            return;
        }
        additional.retain(|new| existing.iter().all(|old| old.span != new.span));
        existing.extend(additional);
    }

    fn render(&self, source: &SourceFile, line_number: usize) -> String {
        let text = &*source.text;
        let span_start = text.floor_char_boundary(self.span.start);
        let line_start = text[..span_start].rfind('\n').map_or(0, |index| index + 1);
        let line_end = text[span_start..]
            .find(['\r', '\n'])
            .map_or(text.len(), |length| span_start + length);
        let excerpt_start =
            text.floor_char_boundary(line_start.max(span_start.saturating_sub(CONTEXT_BYTES)));
        let excerpt_end = text.floor_char_boundary(line_end.min(span_start + CONTEXT_BYTES));
        let span_end = text.floor_char_boundary(self.span.end.clamp(span_start, excerpt_end));

        let span_in_excerpt = span_start - excerpt_start..span_end - excerpt_start;
        let snippet = Snippet::source(&text[excerpt_start..excerpt_end])
            .path(&source.name)
            .line_start(line_number)
            .annotation(AnnotationKind::Primary.span(span_in_excerpt));
        let level = if self.is_warning {
            Level::WARNING
        } else {
            Level::ERROR
        };
        let group = level
            .primary_title(&self.message)
            .element(snippet)
            .element(Level::HELP.with_name("fix").message(&self.fix));
        Renderer::plain().render(&[group])
    }
}

/// Removes the middle of a long `message`, which may quote a name or a run of any length.
fn truncate_message(message: String) -> String {
    if message.len() <= 3 * CONTEXT_BYTES {
        return message;
    }
    let head_end = message.floor_char_boundary(CONTEXT_BYTES);
    let tail_start = message.floor_char_boundary(message.len() - CONTEXT_BYTES);
    format!("{} … {}", &message[..head_end], &message[tail_start..])
}

/// All of the diagnostics for one file. `Display` renders them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiagnosticReport(ReportContent);

#[derive(Clone, Debug, PartialEq, Eq)]
enum ReportContent {
    /// `diagnostics` has the errors and then the warnings, each in file order.
    Located {
        source: SourceFile,
        diagnostics: Vec<Diagnostic>,
        /// One for each diagnostic that is printed. Counting lines is too slow to repeat for each
        /// frame that shows a report on a large file.
        line_numbers: Vec<usize>,
    },
    WholeFile {
        file_name: String,
        message: String,
        fix: String,
    },
}

impl DiagnosticReport {
    pub fn new(source: &SourceFile, mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.sort_by_key(|diagnostic| (diagnostic.is_warning, diagnostic.span.start));
        diagnostics.dedup();
        let line_numbers = diagnostics
            .iter()
            .take(MAX_DIAGNOSTICS)
            .map(|diagnostic| find_line_number(&source.text, diagnostic.span.start))
            .collect();
        Self(ReportContent::Located {
            source: source.clone(),
            diagnostics,
            line_numbers,
        })
    }

    /// Creates a report of one error that has no span. `message` continues a sentence that begins
    /// with `file_name`.
    pub fn from_file_error(file_name: &str, message: impl fmt::Display, fix: &str) -> Self {
        Self(ReportContent::WholeFile {
            file_name: file_name.into(),
            message: message.to_string(),
            fix: fix.into(),
        })
    }
}

impl fmt::Display for DiagnosticReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let text = match &self.0 {
            ReportContent::Located {
                source,
                diagnostics,
                line_numbers,
            } => {
                let snippets = diagnostics
                    .iter()
                    .zip(line_numbers)
                    .map(|(diagnostic, &line_number)| diagnostic.render(source, line_number))
                    .join("\n\n");
                let counts = describe_error_and_warning_counts(diagnostics);
                format!("{snippets}\n\n{} has {counts}.", source.name)
            }
            ReportContent::WholeFile {
                file_name,
                message,
                fix,
            } => format!("error: {file_name} {message}\n  = fix: {fix}"),
        };
        formatter.write_str(&sanitize_text(&text))
    }
}

impl std::error::Error for DiagnosticReport {}

fn find_line_number(text: &str, offset: usize) -> usize {
    let preceding_text = &text[..text.floor_char_boundary(offset)];
    1 + preceding_text.matches('\n').count()
}

/// Returns a phrase such as "2 faults and 1 warning".
fn describe_error_and_warning_counts(diagnostics: &[Diagnostic]) -> String {
    let warning_count = diagnostics.iter().filter(|item| item.is_warning).count();
    let error_count = diagnostics.len() - warning_count;
    let counts = describe_nonzero_count(error_count, "fault")
        .into_iter()
        .chain(describe_nonzero_count(warning_count, "warning"))
        .join(" and ");
    if diagnostics.len() > MAX_DIAGNOSTICS {
        counts + "; these are the first"
    } else {
        counts
    }
}

fn describe_nonzero_count(count: usize, noun: &str) -> Option<String> {
    match count {
        0 => None,
        1 => Some(format!("1 {noun}")),
        2..=MAX_DIAGNOSTICS => Some(format!("{count} {noun}s")),
        _ => Some(format!("more than {MAX_DIAGNOSTICS} {noun}s")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_lists_errors_before_warnings_and_counts_both() {
        let source = SourceFile::new("a.toml", "x = 1\ny = 2\n");
        let diagnostics = vec![
            Diagnostic::new_warning(0..1, "unused", "remove x"),
            Diagnostic::new(10..11, "too large", "use 1"),
        ];
        let expected = [
            "error: too large",
            " --> a.toml:2:5",
            "  |",
            "2 | y = 2",
            "  |     ^",
            "  |",
            "  = fix: use 1",
            "",
            "warning: unused",
            " --> a.toml:1:1",
            "  |",
            "1 | x = 1",
            "  | ^",
            "  |",
            "  = fix: remove x",
            "",
            "a.toml has 1 fault and 1 warning.",
        ];
        let report = DiagnosticReport::new(&source, diagnostics);
        assert_eq!(report.to_string(), expected.join("\n"));
    }

    #[test]
    fn a_file_error_is_printed_without_control_characters() {
        let report = DiagnosticReport::from_file_error("a\u{1b}.toml", "is empty", "fill it");
        assert_eq!(
            report.to_string(),
            "error: a\u{FFFD}.toml is empty\n  = fix: fill it"
        );
    }

    #[test]
    fn merging_skips_a_span_that_already_has_a_diagnostic() {
        let mut diagnostics = vec![Diagnostic::new(0..1, "first", "")];
        let additional = vec![
            Diagnostic::new(0..1, "repeated", ""),
            Diagnostic::new(2..3, "second", ""),
        ];
        Diagnostic::append_with_new_spans(&mut diagnostics, additional);
        let messages = diagnostics.iter().map(|item| &item.message).collect_vec();
        assert_eq!(messages, ["first", "second"]);
    }
}
