//! Prints the part of an activity's view that has not been printed yet.

use std::io::{self, Write};
use std::sync::Arc;

use crate::document::{Document, Table};
use crate::export::{format_feedback_item, format_marked_question};
use crate::notation::sanitize_text;
use crate::render::render_plain_text;
use crate::scenario::Scenario;
use crate::session::Session;
use crate::tutor::{
    ActiveQuestion, ActivityMode, ActivityReport, ActivityView, AnswerSheet, ExamOverview,
};

#[derive(Default)]
pub(super) struct IncrementalViewPrinter {
    /// The current question's statement, or the overview, has been printed.
    is_view_printed: bool,
    printed_feedback_count: usize,
    /// The last prompt was for a guided step.
    was_guided_step: bool,
    /// The last prompt was for a follow-up, so the verdict has been printed.
    was_follow_up: bool,
    last_marked_scenario: Option<Arc<Scenario>>,
}

impl IncrementalViewPrinter {
    /// Makes the next call of [`Self::print_updates`] print the whole view.
    pub fn mark_view_as_unprinted(&mut self) {
        self.is_view_printed = false;
        self.printed_feedback_count = 0;
        self.was_guided_step = false;
        self.was_follow_up = false;
    }

    pub fn last_marked_scenario(&self) -> Option<&Scenario> {
        self.last_marked_scenario.as_deref()
    }

    /// Returns the prompt to display, or `None` if the view needs no input.
    pub fn print_updates(
        &mut self,
        session: &Session,
        output: &mut impl Write,
    ) -> io::Result<Option<String>> {
        let Some(mode) = session.mode() else {
            return Ok(None);
        };
        let mut prompt = None;
        match session.view() {
            ActivityView::Question(question) => {
                prompt = self.print_question_updates(question, mode, output)?;
            }
            ActivityView::ExamOverview(overview) => {
                if !self.is_view_printed {
                    print_exam_overview(overview, output)?;
                }
                prompt = Some("Hand it in? [yes or no]".into());
            }
            ActivityView::Summary(summary) => print_summary(summary, output)?,
            ActivityView::Results(report) => print_summary_and_solutions(report, mode, output)?,
            ActivityView::Finished => {}
        }
        self.is_view_printed = true;
        Ok(prompt)
    }

    fn print_question_updates(
        &mut self,
        question: &ActiveQuestion,
        mode: ActivityMode,
        output: &mut impl Write,
    ) -> io::Result<Option<String>> {
        if !self.is_view_printed {
            print_question(question, output)?;
        }
        self.print_new_feedback(question, output)?;
        let Some(prompt) = question.current_prompt() else {
            self.last_marked_scenario = question.instance().explorable_scenario();
            return Ok(None);
        };
        let is_exam = mode == ActivityMode::Exam;
        let has_notice = question.notice().is_some();
        let part_index = question.answer_sheet().map_or(0, AnswerSheet::part_index);
        // In an exam, or with several sections, the label alone does not identify the part.
        let needs_part_prompt =
            part_index > 0 && !has_notice && (is_exam || question.question().sections().len() > 1);
        let needs_follow_up_prompt = question.follow_up().is_some() && !has_notice;
        if self.was_guided_step
            || prompt.is_guided_step
            || needs_part_prompt
            || needs_follow_up_prompt
        {
            writeln!(output, "{}", render_plain_text(&prompt.prompt_text))?;
        }
        self.was_guided_step = prompt.is_guided_step;
        if !prompt.previous_text.is_empty() && !has_notice {
            let previous_text = sanitize_text(prompt.previous_text).replace('\n', "\n  ");
            if is_exam {
                writeln!(
                    output,
                    "Your answer so far, which :skip keeps: {previous_text}"
                )?;
            } else if !self.is_view_printed {
                writeln!(output, "You had typed: {previous_text}")?;
            }
        }
        Ok(Some(format!(
            "{} [{}]",
            prompt.label,
            question.input_hint()
        )))
    }

    fn print_new_feedback(
        &mut self,
        question: &ActiveQuestion,
        output: &mut impl Write,
    ) -> io::Result<()> {
        // Marking replaces the help items with the feedback and the solution.
        if question.is_marked() && !self.was_follow_up {
            self.printed_feedback_count = 0;
        }
        self.was_follow_up = question.follow_up().is_some();
        let items = question.feedback_items();
        for item in &items[self.printed_feedback_count..] {
            writeln!(output, "{}", format_feedback_item(item))?;
        }
        self.printed_feedback_count = items.len();
        if let Some(notice) = question.notice() {
            writeln!(output, "{}", render_plain_text(notice))?;
        }
        Ok(())
    }
}

fn print_question(question: &ActiveQuestion, output: &mut impl Write) -> io::Result<()> {
    writeln!(output)?;
    if let Some(intro) = question.intro() {
        writeln!(output, "{}", render_plain_text(&intro.to_document()))?;
    }
    if let Some(reason) = question.lesson_suggestion_reason() {
        writeln!(output, "{reason} Type :lesson for a short lesson on it.")?;
    }
    writeln!(
        output,
        "Question {} [{}]",
        question.number(),
        question.instance().code
    )?;
    let statement = question.question().statement.clone();
    let document = statement
        .append(question.format_all_prompts())
        .append(question.symbol_legend().clone());
    writeln!(output, "{}", render_plain_text(&document))
}

fn print_exam_overview(overview: &ExamOverview, output: &mut impl Write) -> io::Result<()> {
    let rows = overview
        .rows
        .iter()
        .map(|row| [row.number.into(), row.marks.clone(), row.status.clone()]);
    let list = Document::from("Your paper:").with_figure(Table::new(["question", "", ""], rows));
    writeln!(
        output,
        "\n{}\n:goto N goes to a question.",
        render_plain_text(&list)
    )
}

fn print_summary(summary: &Document, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "\n{}", render_plain_text(summary))
}

/// An exam's summary precedes its solutions. A drill's summary comes last, and its solutions are
/// indented because their verdicts have been printed once already.
fn print_summary_and_solutions(
    report: &ActivityReport,
    mode: ActivityMode,
    output: &mut impl Write,
) -> io::Result<()> {
    if mode == ActivityMode::Exam {
        print_summary(&report.summary, output)?;
        print_solutions(&report.marked_questions, "", output)
    } else {
        print_solutions(&report.marked_questions, "  ", output)?;
        print_summary(&report.summary, output)
    }
}

fn print_solutions(
    questions: &[ActiveQuestion],
    indent: &str,
    output: &mut impl Write,
) -> io::Result<()> {
    for question in questions {
        let number = question.number();
        let code = &question.instance().code;
        let solution = textwrap::indent(&format_marked_question(question), indent);
        writeln!(
            output,
            "\nWorking for question {number} [{code}]\n{solution}"
        )?;
    }
    Ok(())
}
