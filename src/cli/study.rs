//! The commands that start an activity or set the exam date.

use std::io::{self, Write};

use super::progress::run_with_progress;
use super::{CliError, TerminalCapabilities};
use crate::id::MistakeId;
use crate::pack::{TemplateFilter, UsageError};
use crate::render::render_plain_text;
use crate::session::{Session, SessionEvent, StartActivityRequest};
use crate::tutor::{BookmarkKind, DailyPlan, ExamDate};
use crate::ui::event_source::TerminationSignal;
use crate::ui::{console, line_mode, tui};

/// A suggested command would use the built-in questions unless it repeats the flag.
pub(super) const PACK_FLAG_NOTE: &str =
    "Give each command that is named here the same --pack or --world.";

/// Runs `request` in the TUI or in line mode. With no `request`, the TUI opens its home screen, and
/// line mode starts practice.
pub fn run_tui_or_line_mode<'p>(
    mut session: Session<'p>,
    request: Option<StartActivityRequest>,
    selection: TemplateFilter,
    installed_packs: &'p [tui::InstalledPackLoadResult],
    terminal: TerminalCapabilities,
) -> Result<(), CliError> {
    let plan = DailyPlan::new(session.study_context(), &session.select_course(&selection)?);
    if matches!(request, Some(StartActivityRequest::Review { .. }))
        && selection == TemplateFilter::default()
    {
        print_due_extra_unit_reviews(&session)?;
    }
    match request {
        // The questions of a pack or a world file can be slow to generate.
        Some(request) if session.history().is_scoped_to_pack() => {
            run_with_progress(terminal, "Choosing questions", |_| {
                session.start_activity(request, &selection)
            })?;
        }
        Some(request) => session.start_activity(request, &selection)?,
        None if terminal.can_run_tui() => {
            let app =
                tui::App::with_installed_packs(session, selection, installed_packs, terminal.theme);
            return run_tui(app);
        }
        None => {
            print_line_mode_home_page(&mut session, &plan, installed_packs)?;
            start_default_practice(&mut session, &selection)?;
        }
    }
    if session.activity().is_none() {
        return report_nothing_to_review(&mut session, &plan);
    }
    if terminal.can_run_tui() {
        return run_tui(tui::App::new(session, selection, terminal.theme));
    }
    let is_input_echoed = TerminalCapabilities::are_stdin_and_stdout_terminals();
    let result = line_mode::run_activity(&mut session, console::stdout(), is_input_echoed);
    save_history_before_exit(session, result)
}

fn print_due_extra_unit_reviews(session: &Session) -> io::Result<()> {
    let course = session.build_full_course();
    for (topic_id, due) in DailyPlan::list_extra_unit_reviews(session.study_context(), &course) {
        writeln!(
            console::stderr(),
            "In an extra unit: {due}. `agent-tutor review --topic {topic_id}` asks about that."
        )?;
    }
    Ok(())
}

/// Prints line mode's equivalent of the home screen: the plan, any paused exam, and the packs.
fn print_line_mode_home_page(
    session: &mut Session,
    plan: &DailyPlan,
    installed_packs: &[tui::InstalledPackLoadResult],
) -> Result<(), CliError> {
    let has_paused_paper = session.find_paused_paper().is_some();
    let mut page = plan.build_page();
    if has_paused_paper {
        page = page.with_paragraph("A mock exam is paused. `agent-tutor exam` goes on with it.");
    }
    if session.history().is_scoped_to_pack() && (has_paused_paper || plan.suggests_command()) {
        page = page.with_paragraph(PACK_FLAG_NOTE);
    }
    let mut output = console::stdout();
    let text = render_plain_text(&page);
    if !text.is_empty() {
        writeln!(output, "{text}")?;
    }
    if !installed_packs.is_empty() {
        writeln!(output, "Your packs, for --pack and --session:")?;
        super::packs::write_packs_with_assignments(installed_packs, &mut output)?;
    }
    Ok(output.flush()?)
}

/// Starts practice on `selection` or, if that is the default, on the bookmark's selection.
fn start_default_practice(
    session: &mut Session,
    selection: &TemplateFilter,
) -> Result<(), UsageError> {
    let bookmark = session.load_bookmark(BookmarkKind::Practice);
    let selection = match &bookmark {
        Some(bookmark)
            if *selection == TemplateFilter::default()
                && session.select_course(&bookmark.selection).is_ok() =>
        {
            &bookmark.selection
        }
        _ => selection,
    };
    session.start_activity(StartActivityRequest::DEFAULT_PRACTICE, selection)
}

fn report_nothing_to_review(session: &mut Session, plan: &DailyPlan) -> Result<(), CliError> {
    let events = session.take_events().into_iter();
    for message in events.filter_map(SessionEvent::into_notification) {
        writeln!(console::stderr(), "{}", render_plain_text(&message))?;
    }
    check_storage_error(session)?;
    Ok(console::print_line(format!(
        "Review: {}. `agent-tutor practice` asks new questions.",
        plan.describe_due_reviews()
    ))?)
}

fn run_tui(mut app: tui::App) -> Result<(), CliError> {
    let result = tui::run_event_loop(&mut app);
    save_history_before_exit(app.into_session(), result)
}

/// Saves and backs up the history, whatever `front_end_result` is. An unsaved result takes priority
/// over any other error.
fn save_history_before_exit(
    mut session: Session,
    front_end_result: io::Result<Option<TerminationSignal>>,
) -> Result<(), CliError> {
    session.flush_before_exit()?;
    let today = session.read_clock().calendar_date;
    if let Err(error) = session.history().write_backup(today) {
        _ = writeln!(
            console::stderr(),
            "Your answers are saved, but today's backup could not be made. {error}"
        );
    }
    if let Some(signal) = front_end_result? {
        signal.terminate_process()?;
    }
    Ok(())
}

/// Returns the request that reviews the learner's mistakes of the kind `mistake_id`.
pub fn build_mistake_review_request(
    session: &Session,
    mistake_id: &MistakeId,
    selection: &TemplateFilter,
) -> Result<StartActivityRequest, CliError> {
    let course = if *selection == TemplateFilter::default() {
        session.build_full_course()
    } else {
        session.select_course(selection)?
    };
    let all_mistakes = session.study_context().profile.list_mistakes();
    let mistakes: Vec<_> = all_mistakes
        .into_iter()
        .filter(|stats| {
            stats.kind.id == *mistake_id && course.template_for_mistake(stats).is_some()
        })
        .cloned()
        .collect();
    if mistakes.is_empty() {
        check_storage_error(session)?;
        let message =
            format!("“{mistake_id}” is not among your mistakes. `agent-tutor stats` lists them.");
        return Err(UsageError::new(message).into());
    }
    Ok(StartActivityRequest::MistakeReview(mistakes))
}

/// Fails if the history could not be read or written.
pub(super) fn check_storage_error(session: &Session) -> Result<(), CliError> {
    match session.history().storage_error() {
        Some(error) => Err(error.clone().into()),
        None => Ok(()),
    }
}

pub fn run_exam_date_command(
    mut session: Session,
    date_text: Option<&str>,
    output: &mut impl Write,
) -> Result<(), CliError> {
    if let Some(text) = date_text {
        let today = session.read_clock().calendar_date;
        let ExamDate(date) = ExamDate::parse(text, today).map_err(UsageError::new)?;
        session.set_exam_date(date);
    }
    check_storage_error(&session)?;
    let course = session.select_course(&TemplateFilter::default())?;
    let plan = DailyPlan::new(session.study_context(), &course);
    match plan.exam_date {
        Some(_) => writeln!(output, "{}", render_plain_text(&plan.build_page()))?,
        None => writeln!(output, "No exam date is set.")?,
    }
    Ok(())
}
