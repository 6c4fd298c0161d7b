//! Connects an activity to the clock and the history, so that each attempt is stored before its
//! feedback is displayed.

mod event;
mod history;
mod paper_locks;
mod pending;
mod persistence;
mod records;
mod repair;
mod resume;
mod start;

use std::time::{Duration, Instant};

use self::event::ActivityViewId;
pub use self::event::SessionEvent;
pub use self::history::History;
pub use self::pending::UnsavedResultsError;
pub use self::repair::describe_repair;
pub use self::resume::PausedPaperSummary;
pub use self::start::StartActivityRequest;
use crate::document::{Document, Text};
use crate::pack::{Pack, TemplateFilter, UsageError};
use crate::storage::PackScope;
use crate::tutor::{
    ActiveQuestion, Activity, ActivityInput, ActivityMode, ActivityView, ClockReading, Course,
    StorageEvent, StudyContext,
};

const SAVE_RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// The source of the time. The `elapsed` of its readings may count from any instant.
pub type Clock = Box<dyn Fn() -> ClockReading>;

pub fn create_system_clock() -> Clock {
    let start = Instant::now();
    Box::new(move || ClockReading::from_zoned(&jiff::ZonedDateTime::now(), start.elapsed()))
}

pub struct Session<'p> {
    pack: &'p Pack,
    history: History<'p>,
    clock: Clock,
    seed: Option<u64>,
    activity: Option<Box<dyn Activity>>,
    /// The `elapsed` of `clock` at which the activity's running time is zero.
    activity_started_at: Duration,
    /// The `elapsed` of `clock` at which the activity was paused.
    paused_at: Option<Duration>,
    /// The canonical path of the file of `pack`, unless `pack` is built in or installed.
    source_path: Option<String>,
    /// The events that have not been returned to the front end.
    queued_events: Vec<SessionEvent>,
}

impl<'p> Session<'p> {
    pub fn new(pack: &'p Pack, history: History<'p>, clock: Clock, seed: Option<u64>) -> Self {
        Self {
            pack,
            history,
            clock,
            seed,
            activity: None,
            activity_started_at: Duration::ZERO,
            paused_at: None,
            source_path: None,
            queued_events: Vec::new(),
        }
    }

    /// Sets the file that the pack was read from. Two files can have the same pack id, and
    /// `source_path` distinguishes their paused papers.
    pub fn with_source_path(self, source_path: Option<String>) -> Self {
        Self {
            source_path,
            ..self
        }
    }

    pub fn pack(&self) -> &'p Pack {
        self.pack
    }

    pub fn history(&self) -> &History<'p> {
        &self.history
    }

    pub fn into_history(self) -> History<'p> {
        self.history
    }

    /// Reads the clock, whose `elapsed` keeps advancing while the activity is paused.
    pub fn read_clock(&self) -> ClockReading {
        (self.clock)()
    }

    /// Reads the clock, with `elapsed` set to the running time of the activity.
    fn read_activity_clock(&self) -> ClockReading {
        let now = self.read_clock();
        let end = self.paused_at.unwrap_or(now.elapsed);
        ClockReading {
            elapsed: end.saturating_sub(self.activity_started_at),
            ..now
        }
    }

    pub fn study_context(&self) -> StudyContext<'_> {
        self.history.study_context(self.read_clock())
    }

    pub fn select_course(&self, selection: &TemplateFilter) -> Result<Course, UsageError> {
        Ok(Course::new(&self.pack.select_templates(selection)?))
    }

    /// Returns every template of the pack, including the extra units.
    pub fn build_full_course(&self) -> Course {
        Course::new(&self.pack.templates)
    }

    /// Returns the activity, unless it has finished.
    pub fn activity(&self) -> Option<&dyn Activity> {
        self.activity
            .as_deref()
            .filter(|activity| !matches!(activity.view(), ActivityView::Finished))
    }

    pub fn view(&self) -> ActivityView<'_> {
        self.activity
            .as_deref()
            .map_or(ActivityView::Finished, Activity::view)
    }

    pub fn mode(&self) -> Option<ActivityMode> {
        self.activity().map(Activity::mode)
    }

    pub fn active_question(&self) -> Option<&ActiveQuestion> {
        match self.view() {
            ActivityView::Question(question) => Some(question),
            _ => None,
        }
    }

    pub fn time_left(&self) -> Option<Duration> {
        let deadline = self.activity()?.deadline()?;
        Some(deadline.saturating_sub(self.read_activity_clock().elapsed))
    }

    /// Returns the delay before [`ActivityInput::Tick`] is due: until the countdown shows a new
    /// second, or until a failed save should be retried.
    pub fn time_until_next_tick(&self) -> Option<Duration> {
        match self.time_left() {
            Some(time_left) if self.paused_at.is_none() => {
                Some(Duration::from_nanos(time_left.subsec_nanos().into()))
            }
            _ => self
                .history
                .needs_save_retry()
                .then_some(SAVE_RETRY_INTERVAL),
        }
    }

    /// Applies `input` to the activity, stores the results, and returns what changed. Any input
    /// other than a tick resumes a paused activity.
    pub fn handle_input(&mut self, input: ActivityInput) -> Vec<SessionEvent> {
        let previous_view = ActivityViewId::from_view(&self.view());
        let needed_retry = self.history.needs_save_retry();
        self.update_activity(input);
        if needed_retry && !self.history.needs_save_retry() {
            self.queued_events.push(SessionEvent::SaveRetriesEnded);
        }
        let view = ActivityViewId::from_view(&self.view());
        self.queued_events
            .extend(view.compute_change_event(previous_view));
        self.take_events()
    }

    /// Returns the events that are waiting, such as the notifications from starting an activity.
    pub fn take_events(&mut self) -> Vec<SessionEvent> {
        std::mem::take(&mut self.queued_events)
    }

    fn update_activity(&mut self, input: ActivityInput) {
        let now = self.read_activity_clock();
        if input == ActivityInput::Tick {
            self.history.retry_save();
            if self.paused_at.is_some() {
                return;
            }
        }
        self.resume_activity_clock();
        let Some(activity) = &mut self.activity else {
            return;
        };
        let previous_deadline = activity.deadline();
        let storage_events = activity.update(input.clone(), now, self.history.study_context(now));
        for report in activity.take_skipped_question_diagnostics() {
            let message =
                Document::from("A question was passed over, because its pack is at fault:")
                    .with_lines([Text::verbatim(report.to_string())]);
            self.queued_events.push(SessionEvent::Notification(message));
        }
        if let Some(deadline) = previous_deadline
            && activity.deadline().is_none()
        {
            self.queued_events.push(match input {
                ActivityInput::SubmitExam => SessionEvent::ExamSubmitted,
                _ if now.elapsed >= deadline => SessionEvent::TimeExpired,
                _ => SessionEvent::StoppedEarly,
            });
        }
        self.record_storage_events(storage_events);
        match input {
            ActivityInput::Pause if self.activity().is_some() => {
                self.paused_at = Some(self.activity_started_at + now.elapsed);
            }
            ActivityInput::Quit => self.flush_and_close_unsaved_exam(),
            _ => {}
        }
    }

    fn flush_and_close_unsaved_exam(&mut self) {
        self.history.retry_save_before_exit();
        // The view of an unsaved paper would claim that it can be resumed.
        if let Some(paper_id) = self.history.open_paper_id()
            && !self.history.is_paper_saved(paper_id)
        {
            self.close_activity();
        }
    }

    /// Makes a last attempt to save, and fails if any result is still only in memory.
    pub fn flush_before_exit(&mut self) -> Result<(), UnsavedResultsError> {
        self.history.retry_save_before_exit();
        self.history.ensure_no_unsaved_results()
    }

    fn close_activity(&mut self) -> Option<Box<dyn Activity>> {
        self.history.set_and_lock_open_paper(None);
        self.activity.take()
    }

    pub fn resume_activity_clock(&mut self) {
        if let Some(paused_at) = self.paused_at.take() {
            self.activity_started_at += self.read_clock().elapsed.saturating_sub(paused_at);
        }
    }

    fn record_storage_events(&mut self, events: Vec<StorageEvent>) {
        let is_paper_submitted = events
            .iter()
            .any(|event| matches!(event, StorageEvent::PaperSubmitted(_)));
        self.history.record_events(events);
        if is_paper_submitted {
            self.history.set_and_lock_open_paper(None);
        }
    }

    /// Closes any activity, and switches to the questions of `pack` and the attempts in `scope`.
    pub fn switch_pack(&mut self, pack: &'p Pack, scope: PackScope<'p>) {
        self.close_activity();
        self.pack = pack;
        self.history.switch_pack(&pack.id, scope);
    }
}
