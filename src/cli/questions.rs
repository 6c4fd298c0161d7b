//! The commands that print questions: `topics`, `generate`, `show` and `mark`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;

use itertools::Itertools;

use super::args::OutputFormat;
use super::{CliError, CommandContext};
use crate::export;
use crate::pack::{
    Assignment, Pack, QuestionCode, QuestionInstance, QuestionSequence, Template,
    generate_template_seed_pairs,
};
use crate::render::render_plain_text;

const DEFAULT_GENERATE_QUESTION_COUNT: usize = 5;

/// The templates, the assignment and the seed that the flags select.
pub(super) struct ResolvedTemplatesAndSeed<'p> {
    pub templates: Vec<Arc<Template>>,
    pub assignment: Option<&'p Assignment>,
    pub seed: u64,
}

impl<'p> ResolvedTemplatesAndSeed<'p> {
    pub fn new(context: &'p CommandContext) -> Result<Self, CliError> {
        let templates = context.pack().select_templates(&context.filter)?;
        let assignment = context.pack().find_assignment(&context.filter)?;
        let seed = context
            .seed
            .or(assignment.and_then(|assignment| assignment.seed))
            .unwrap_or_else(|| rand::random_range(0..QuestionCode::SEED_COUNT as u64));
        Ok(Self {
            templates,
            assignment,
            seed,
        })
    }

    /// Returns the questions that a student gets in the assignment, if one is selected.
    pub fn generate_assignment_questions(&self, count: Option<usize>) -> Option<QuestionSequence> {
        self.assignment.is_some().then(|| {
            let count = count.unwrap_or(self.templates.len());
            QuestionSequence::new_ordered(self.templates.clone(), count, self.seed)
        })
    }
}

/// Passes up to `max_count` questions to `visit`, and then fails if any failed to instantiate.
pub(super) fn try_for_each_question(
    mut sequence: QuestionSequence,
    max_count: usize,
    visit: impl FnMut(QuestionInstance) -> Result<(), CliError>,
) -> Result<(), CliError> {
    sequence.by_ref().take(max_count).try_for_each(visit)?;
    match sequence.diagnostic_reports.into_iter().next() {
        Some(report) => Err(report.into()),
        None => Ok(()),
    }
}

pub(super) fn run_topics_command(
    pack: &Pack,
    format: OutputFormat,
    output: &mut impl Write,
) -> Result<(), CliError> {
    match format {
        OutputFormat::Text => writeln!(output, "{}", export::format_catalogue(pack))?,
        OutputFormat::Json => writeln!(output, "{}", export::catalogue_to_json(pack))?,
    }
    Ok(())
}

pub(super) fn run_generate_command(
    context: &CommandContext,
    count: Option<usize>,
    format: OutputFormat,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let selection = ResolvedTemplatesAndSeed::new(context)?;
    let mut number = 0;
    let mut print_next = |instance| {
        number += 1;
        Ok(write_generated_question(&instance, number, format, output)?)
    };
    match selection.generate_assignment_questions(count) {
        Some(sequence) => try_for_each_question(sequence, usize::MAX, print_next),
        None => generate_template_seed_pairs(selection.templates, selection.seed)
            .take(count.unwrap_or(DEFAULT_GENERATE_QUESTION_COUNT))
            .try_for_each(|(template, seed)| print_next(template.instantiate(seed)?)),
    }
}

fn write_generated_question(
    instance: &QuestionInstance,
    number: usize,
    format: OutputFormat,
    output: &mut impl Write,
) -> io::Result<()> {
    writeln!(
        output,
        "{}",
        format_question_as_text_or_json(instance, number, format)
    )?;
    if format == OutputFormat::Text {
        writeln!(output)?;
    }
    // Each question is flushed, because the next one may be slow to generate.
    output.flush()
}

fn format_question_as_text_or_json(
    instance: &QuestionInstance,
    number: usize,
    format: OutputFormat,
) -> String {
    match format {
        OutputFormat::Text => export::format_question_with_solution(instance, number),
        OutputFormat::Json => export::question_to_json(instance).to_string(),
    }
}

pub(super) fn run_show_command(
    pack: &Pack,
    code: &str,
    format: OutputFormat,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let instance = pack.instantiate_question(&code.parse()?)?;
    Ok(writeln!(
        output,
        "{}",
        format_question_as_text_or_json(&instance, 1, format)
    )?)
}

pub(super) fn run_mark_command(
    pack: &Pack,
    code: &str,
    answers: &[OsString],
    format: OutputFormat,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let instance = pack.instantiate_question(&code.parse()?)?;
    let answers = answers
        .iter()
        .map(|answer| answer.to_string_lossy())
        .collect_vec();
    let question = &instance.question;
    let text = match format {
        OutputFormat::Json => export::mark_answers_to_json(question, &answers).to_string(),
        OutputFormat::Text => match question.parse_and_mark_answers(&answers) {
            Ok(marking) => render_plain_text(&marking.feedback),
            Err(error) => render_plain_text(&error.to_feedback()),
        },
    };
    Ok(writeln!(output, "{text}")?)
}
