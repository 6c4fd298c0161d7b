//! Line mode: the front end for screen readers and pipes. It only appends lines of plain text.

mod commands;
mod line_reader;
mod pending_working;
mod view_printer;

use std::io::{self, Write};
use std::time::Duration;

use self::commands::{ParsedLineCommand, format_invalid_input_message, parse_line};
use self::line_reader::{LineReader, ReadResult};
use self::pending_working::PendingWorking;
use self::view_printer::IncrementalViewPrinter;
use super::console;
use super::derivation_report::DerivationReport;
use super::event_source::TerminationSignal;
use super::line_continuation::{allows_multiple_lines, parse_continued_line};
use crate::notation::sanitize_text;
use crate::render::render_plain_text;
use crate::session::{Session, SessionEvent, describe_repair};
use crate::storage::StorageError;
use crate::tutor::{ActiveQuestion, ActivityInput, format_countdown};

/// No tick is sent with less time left than this, so that a partial line is read before the end.
const FINAL_TICK_MARGIN: Duration = Duration::from_millis(500);

struct LineModeUi<'s, 'p, W> {
    session: &'s mut Session<'p>,
    line_reader: LineReader,
    view_printer: IncrementalViewPrinter,
    pending_working: PendingWorking,
    /// The input that follows the draft of `pending_working`, without another prompt.
    deferred_input: Option<ActivityInput>,
    /// The calculations of the last marked question.
    derivation_report: Option<DerivationReport>,
    output: W,
    /// A terminal echoes each line of input, including its line break.
    is_input_echoed: bool,
    /// The learner has been told that progress is not being saved.
    is_storage_error_reported: bool,
    termination_signal: Option<TerminationSignal>,
}

/// Runs the activity of `session` to its end. Returns the signal that ended it, if any, for the
/// caller to raise after saving.
pub fn run_activity(
    session: &mut Session,
    output: impl Write,
    is_input_echoed: bool,
) -> io::Result<Option<TerminationSignal>> {
    let mut ui = LineModeUi {
        session,
        line_reader: LineReader::new()?,
        view_printer: IncrementalViewPrinter::default(),
        pending_working: PendingWorking::default(),
        deferred_input: None,
        derivation_report: None,
        output,
        is_input_echoed,
        is_storage_error_reported: false,
        termination_signal: None,
    };
    let result = ui.run_input_loop();
    if result.is_err() {
        ui.session.handle_input(ActivityInput::Pause);
    }
    match ui.termination_signal {
        Some(signal) => Ok(Some(signal)),
        None => result.map(|()| None),
    }
}

impl<W: Write> LineModeUi<'_, '_, W> {
    fn run_input_loop(&mut self) -> io::Result<()> {
        writeln!(
            self.output,
            "Type :help for the commands, or :quit to stop."
        )?;
        let mut events = self.session.take_events();
        loop {
            self.handle_session_events(events)?;
            self.report_storage_status_change()?;
            if let Some(marked) = self
                .session
                .active_question()
                .and_then(ActiveQuestion::as_marked)
            {
                self.derivation_report = Some(DerivationReport::new(marked));
            }
            let input = match self
                .view_printer
                .print_updates(self.session, &mut self.output)?
            {
                Some(prompt) => self.prompt_for_input(&prompt)?,
                None if self.session.activity().is_none() => return self.output.flush(),
                None => ActivityInput::Next,
            };
            // A request for the current question or the overview prints it again.
            if matches!(
                input,
                ActivityInput::GoToQuestion(_) | ActivityInput::ShowExamOverview
            ) {
                self.view_printer.mark_view_as_unprinted();
            }
            events = self.session.handle_input(input);
            // A script cannot foresee a follow-up, which would take its next answer as the reply.
            let question = self.session.active_question();
            if !self.is_input_echoed
                && question.is_some_and(|question| question.follow_up().is_some())
            {
                events.extend(self.session.handle_input(ActivityInput::Skip));
            }
        }
    }

    fn handle_session_events(&mut self, events: Vec<SessionEvent>) -> io::Result<()> {
        self.output.flush()?;
        for event in events {
            match event {
                SessionEvent::QuestionChanged => self.view_printer.mark_view_as_unprinted(),
                SessionEvent::Notification(message) => {
                    writeln!(console::stderr(), "{}", render_plain_text(&message))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Reports when saving stops, and when it resumes.
    fn report_storage_status_change(&mut self) -> io::Result<()> {
        self.output.flush()?;
        let error = self.session.history().storage_error();
        if error.is_some() == self.is_storage_error_reported {
            return Ok(());
        }
        self.is_storage_error_reported = error.is_some();
        let message = match error {
            Some(error @ StorageError::Damaged { .. }) => {
                format!("Your progress is not being saved. {error} Or type :repair here.")
            }
            Some(error) => format!("Your progress is not being saved. {error}"),
            None => "Your progress is being saved again, with nothing lost.".into(),
        };
        writeln!(console::stderr(), "{message}")
    }

    /// Prompts until a line is input for the activity, or until time is up.
    fn prompt_for_input(&mut self, prompt: &str) -> io::Result<ActivityInput> {
        if let Some(input) = self.deferred_input.take() {
            return Ok(input);
        }
        loop {
            let line = match self.prompt_for_line(prompt)? {
                ReadResult::Line(line) => line,
                ReadResult::NoLineYet => return self.read_unsubmitted_input_at_deadline(),
                ReadResult::EndOfInput if self.pending_working.is_empty() => {
                    return Ok(ActivityInput::Quit);
                }
                ReadResult::EndOfInput => String::new(),
                ReadResult::Signal(signal) => {
                    self.termination_signal = Some(signal);
                    return Ok(self.precede_with_pending_draft(ActivityInput::Quit));
                }
            };
            let Some(text) = self.collect_working_line(line) else {
                continue;
            };
            match parse_line(&text, self.session) {
                ParsedLineCommand::Input(input) => {
                    return Ok(self.precede_with_pending_draft(input));
                }
                ParsedLineCommand::Print(text) => writeln!(self.output, "{text}")?,
                ParsedLineCommand::ExportWorld { file_name } => {
                    self.save_or_print_last_world(file_name)?;
                }
                ParsedLineCommand::ShowDerivation { target } => self.print_derivation(target)?,
                ParsedLineCommand::RepairHistory => self.repair_history()?,
            }
        }
    }

    /// Prints `prompt`, or the continuation prompt of an incomplete answer, and reads a line.
    fn prompt_for_line(&mut self, prompt: &str) -> io::Result<ReadResult> {
        let continuation_prompt = self.pending_working.format_continuation_prompt();
        let prompt = continuation_prompt.as_deref().unwrap_or(prompt);
        let time_left = self.session.time_left();
        let countdown =
            time_left.map_or_default(|time| format!(" ({} left)", format_countdown(time)));
        write!(self.output, "{prompt}{countdown} answer> ")?;
        self.output.flush()?;
        let read_result = self.wait_for_line_until_deadline()?;
        if !self.is_input_echoed || !matches!(read_result, ReadResult::Line(_)) {
            // The activity must still be stored if the terminal has closed.
            _ = writeln!(self.output);
        }
        Ok(read_result)
    }

    /// Returns the command or the whole answer that `line` ends, or `None` if a line must follow.
    fn collect_working_line(&mut self, line: String) -> Option<String> {
        let prompt = self
            .session
            .active_question()
            .and_then(ActiveQuestion::current_prompt);
        if is_command(&line) || !prompt.is_some_and(|prompt| allows_multiple_lines(prompt.format)) {
            return Some(line);
        }
        let Some(kept_text) = parse_continued_line(&line) else {
            return Some(self.pending_working.take_text(&line));
        };
        self.pending_working.push_line(kept_text);
        None
    }

    /// Returns `input`, unless it would discard pending lines of working. In that case, returns
    /// their draft and defers `input`.
    fn precede_with_pending_draft(&mut self, input: ActivityInput) -> ActivityInput {
        if matches!(
            input,
            ActivityInput::Hint | ActivityInput::ToggleFlag | ActivityInput::MarkAsTypo
        ) {
            return input;
        }
        let text = self.pending_working.take_text("");
        let Some(draft) = self.build_draft(text) else {
            return input;
        };
        self.deferred_input = Some(input);
        draft
    }

    fn read_unsubmitted_input_at_deadline(&mut self) -> io::Result<ActivityInput> {
        let line = self.line_reader.read_unsubmitted_text()?;
        let last_line = if is_command(&line) { "" } else { &line };
        let text = self.pending_working.take_text(last_line);
        Ok(self.build_draft(text).unwrap_or(ActivityInput::Tick))
    }

    /// Returns `None` if `text` should not replace the current answer.
    fn build_draft(&self, text: String) -> Option<ActivityInput> {
        let question = self.session.active_question()?;
        should_keep_unsubmitted_text(&text, question).then_some(ActivityInput::Draft(text))
    }

    fn print_derivation(&mut self, target: &str) -> io::Result<()> {
        let follow_up = self
            .session
            .active_question()
            .and_then(ActiveQuestion::follow_up);
        let reply = match &self.derivation_report {
            Some(_) if follow_up.is_some() => {
                "Reply first, or press Enter to see the working.".into()
            }
            Some(report) => report.format_target(target),
            None => "That is for the working of a marked question, and there is none yet.".into(),
        };
        writeln!(self.output, "{reply}")
    }

    /// Saves the world of the last marked question as `file_name` or, with none, prints it.
    fn save_or_print_last_world(&mut self, file_name: Option<&str>) -> io::Result<()> {
        let reply = match (self.view_printer.last_marked_scenario(), file_name) {
            (None, _) => "The last question that you answered has no world.".into(),
            (Some(scenario), None) => textwrap::indent(scenario.to_toml().trim_end(), "  "),
            (Some(scenario), Some(name)) => match scenario.save_to_new_file(name.as_ref()) {
                Ok(()) => format!("The world is saved as {}.", sanitize_text(name)),
                Err(error) => format_invalid_input_message(error),
            },
        };
        writeln!(self.output, "{reply}")
    }

    fn repair_history(&mut self) -> io::Result<()> {
        let reply = match self.session.repair_history() {
            Ok(result) => render_plain_text(&describe_repair(&result)),
            Err(error) => error.to_string(),
        };
        writeln!(self.output, "{reply}")?;
        self.report_storage_status_change()
    }

    /// Returns [`ReadResult::NoLineYet`] only when time is up.
    fn wait_for_line_until_deadline(&mut self) -> io::Result<ReadResult> {
        loop {
            let timeout = self.session.time_until_next_tick();
            let read_result = self.line_reader.read_line(timeout)?;
            if !matches!(read_result, ReadResult::NoLineYet) {
                return Ok(read_result);
            }
            match self.session.time_left() {
                None => self.session.retry_save(),
                Some(Duration::ZERO) => return Ok(read_result),
                Some(time_left) if time_left > FINAL_TICK_MARGIN => {
                    let events = self.session.handle_input(ActivityInput::Tick);
                    self.handle_session_events(events)?;
                }
                Some(_) => {}
            }
        }
    }
}

fn is_command(line: &str) -> bool {
    line.trim_start().starts_with(':')
}

/// Returns whether `text`, which was not submitted, should replace the current answer.
fn should_keep_unsubmitted_text(text: &str, question: &ActiveQuestion) -> bool {
    let can_parse = |text| matches!(question.preview_response(text), Some(Ok(_)));
    let prompt = question.current_prompt();
    let has_answer = prompt.is_some_and(|prompt| can_parse(prompt.previous_text));
    !text.trim().is_empty() && (can_parse(text) || !has_answer)
}
