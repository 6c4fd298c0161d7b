//! The `export` command, which writes a worksheet or a Moodle question bank.

use std::io::{self, Write};
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::args::{ExportArgs, ExportFormat};
use super::output_file::{OutputFile, to_overwrite_policy};
use super::progress::run_with_progress;
use super::questions::{ResolvedTemplatesAndSeed, try_for_each_question};
use super::{CliError, CommandContext};
use crate::document::Text;
use crate::export::{MoodleQuiz, Worksheet};
use crate::pack::{Pack, QuestionSequence, Template};
use crate::tutor::format_duration;
use crate::ui::console;

const DEFAULT_WORKSHEET_QUESTION_COUNT: usize = 10;
const DEFAULT_MOODLE_INSTANCES_PER_TEMPLATE: usize = 10;

struct SerializedExport {
    contents: Vec<u8>,
    question_count: usize,
}

pub(super) fn run_export_command(
    context: &CommandContext,
    args: &ExportArgs,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let selection = ResolvedTemplatesAndSeed::new(context)?;
    let file = OutputFile::new(&args.file.out, to_overwrite_policy(args.file.force))?;
    let exported = run_with_progress(context.terminal, "Exporting", |_| match args.format {
        ExportFormat::Html => build_worksheet(context.pack(), &selection, args.count),
        ExportFormat::Moodle => build_moodle_quiz(&selection, args.count),
    })?;
    file.write(exported.contents)?;

    let questions = Text::format_count_with_noun(exported.question_count, "question");
    let path = file.format_path();
    write!(
        output,
        "Wrote {questions} to {path}, with --seed {}.",
        selection.seed
    )?;
    if args
        .count
        .is_some_and(|requested_count| requested_count > exported.question_count)
    {
        write!(output, " There are no more different ones.")?;
    }
    Ok(writeln!(output)?)
}

fn build_worksheet(
    pack: &Pack,
    selection: &ResolvedTemplatesAndSeed,
    count: Option<usize>,
) -> Result<SerializedExport, CliError> {
    let mut worksheet = Worksheet::new(format_worksheet_title(pack, selection), selection.seed);
    let (sequence, max_count) = match selection.generate_assignment_questions(count) {
        Some(sequence) => (sequence, usize::MAX),
        None => (
            QuestionSequence::new_distinct(selection.templates.clone(), selection.seed),
            count.unwrap_or(DEFAULT_WORKSHEET_QUESTION_COUNT),
        ),
    };
    try_for_each_question(sequence, max_count, |instance| {
        worksheet.add_question(&instance);
        Ok(())
    })?;
    Ok(SerializedExport {
        question_count: worksheet.question_count(),
        contents: worksheet.into_html().into(),
    })
}

fn format_worksheet_title(pack: &Pack, selection: &ResolvedTemplatesAndSeed) -> String {
    let Some(assignment) = selection.assignment else {
        return pack.title.clone();
    };
    let title = format!("{} · {}", pack.title, assignment.name);
    match assignment.time_limit {
        Some(time_limit) => format!("{title} · {}", format_duration(time_limit)),
        None => title,
    }
}

/// For each warning, the template ids or question codes to which it applies.
#[derive(Default)]
struct MoodleWarnings(IndexMap<String, Vec<String>>);

impl MoodleWarnings {
    fn add(&mut self, warning: &str, id: impl ToString) {
        self.0
            .entry(warning.into())
            .or_default()
            .push(id.to_string());
    }

    fn add_omitted_question_warning(&mut self, reason: &str, id: impl ToString) {
        self.add(&format!("Left out, as {reason}"), id);
    }

    fn print(&self) -> io::Result<()> {
        for (warning, ids) in &self.0 {
            writeln!(console::stderr(), "{warning}: {}.", ids.join(", "))?;
        }
        Ok(())
    }
}

/// Reports on standard error what is omitted, and what Moodle will mark differently.
fn build_moodle_quiz(
    selection: &ResolvedTemplatesAndSeed,
    count: Option<usize>,
) -> Result<SerializedExport, CliError> {
    let mut warnings = MoodleWarnings::default();
    let templates = select_moodle_compatible_templates(&selection.templates, &mut warnings)?;
    // An explicit `count` is a total. The default count applies to each template.
    let template_groups = match count {
        Some(_) => vec![templates],
        None => templates
            .into_iter()
            .map(|template| vec![template])
            .collect(),
    };
    let max_count = count.unwrap_or(DEFAULT_MOODLE_INSTANCES_PER_TEMPLATE);
    let mut quiz = MoodleQuiz::default();
    let mut question_count = 0;
    for (templates, seed_offset) in template_groups.into_iter().zip(0..) {
        let seed = selection.seed.wrapping_add(seed_offset);
        let sequence =
            QuestionSequence::new_distinct(templates, seed).with_option_orders_as_distinct();
        try_for_each_question(sequence, max_count, |instance| {
            match quiz.add_question(&instance) {
                Ok(()) => question_count += 1,
                Err(reason) => warnings.add_omitted_question_warning(&reason, &instance.code),
            }
            Ok(())
        })?;
    }
    warnings.print()?;
    if question_count == 0 {
        let message = "Moodle can mark none of these questions, so nothing has been written.";
        return Err(CliError::from_message(message));
    }
    Ok(SerializedExport {
        contents: quiz.into_xml()?,
        question_count,
    })
}

/// Returns the distinct `templates` that Moodle can mark, judging each by its instance with seed 0.
fn select_moodle_compatible_templates(
    templates: &[Arc<Template>],
    warnings: &mut MoodleWarnings,
) -> Result<Vec<Arc<Template>>, CliError> {
    let mut supported = Vec::new();
    for template in templates.iter().unique_by(|template| &template.id) {
        let question = template.instantiate(0)?.question;
        if let Some(reason) = MoodleQuiz::find_unsupported_reason(&question) {
            warnings.add_omitted_question_warning(&reason, &template.id);
            continue;
        }
        if MoodleQuiz::has_follow_through_marks(&question) {
            warnings.add(
                "Moodle will give no marks for follow-through in",
                &template.id,
            );
        }
        supported.push(template.clone());
    }
    Ok(supported)
}
