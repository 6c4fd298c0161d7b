//! The state machine of untimed practice, which also runs reviews and assignments.

use std::time::Duration;

use super::active_question::QuestionInputEffect;
use super::bookmark::SavedQuestionProgress;
use super::follow_up::FollowUpResult;
use super::summary::{build_assignment_summary, build_practice_summary};
use super::to_attempt::AttemptContext;
use crate::document::Document;
use crate::pack::{QuestionInstance, QuestionSequence, TemplateFilter, Topic};
use crate::render::render_plain_text;
use crate::rng::SeededRng;
use crate::source::DiagnosticReport;
use crate::tutor::scheduler::question_picker::{
    MissedQuestion, PickReason, QuestionPicker, SelectionStrategy,
};
use crate::tutor::scheduler::sampler::QuestionSampler;
use crate::tutor::{
    ActiveQuestion, Activity, ActivityInput, ActivityMode, ActivityProgress, ActivityView, Attempt,
    Bookmark, BookmarkKind, ClockReading, Course, Mark, QuestionIntro, ReviewQueue, StorageEvent,
    StudyContext,
};

pub const QUESTIONS_PER_SUMMARY: usize = 5;
/// The number of consecutive misses in a topic at which its lesson is suggested.
const MISSES_BEFORE_LESSON_SUGGESTION: usize = 2;

/// A question that has been picked and not yet displayed.
struct PendingQuestion {
    instance: QuestionInstance,
    pick_reason: PickReason,
    progress: SavedQuestionProgress,
}

impl PendingQuestion {
    fn new(instance: QuestionInstance, pick_reason: PickReason) -> Self {
        Self {
            instance,
            pick_reason,
            progress: SavedQuestionProgress::default(),
        }
    }
}

enum PracticeState {
    Question(Box<ActiveQuestion>),
    Summary(Document),
    Finished,
}

pub struct Practice {
    state: PracticeState,
    selection: TemplateFilter,
    picker: QuestionPicker,
    pending_question: Option<PendingQuestion>,
    question_limit: Option<usize>,
    attempts: Vec<Attempt>,
    /// The number of `attempts` that summaries have covered.
    summarized_attempt_count: usize,
    /// The running time at which the current question was displayed.
    question_started_at: Duration,
    /// It is taken when the summary of the whole assignment is built.
    assignment_name: Option<String>,
    /// A bookmark whose draft is restored if its question is picked.
    draft_bookmark: Option<Bookmark>,
}

impl Practice {
    /// The first [`ActivityInput::Next`] starts the first question.
    pub fn new(
        course: Course,
        selection: TemplateFilter,
        question_limit: Option<usize>,
        seed: u64,
    ) -> Self {
        let picker = QuestionPicker {
            course,
            strategy: SelectionStrategy::Adaptive,
            sampler: QuestionSampler::new(SeededRng::new("practice", seed)),
            last_missed: None,
        };
        Self {
            state: PracticeState::Finished,
            selection,
            picker,
            pending_question: None,
            question_limit,
            attempts: Vec::new(),
            summarized_attempt_count: 0,
            question_started_at: Duration::ZERO,
            assignment_name: None,
            draft_bookmark: None,
        }
    }

    /// Picks questions from `review_queue`, avoiding those that the learner answered recently.
    pub fn with_review_queue(
        mut self,
        review_queue: ReviewQueue,
        study_context: StudyContext,
    ) -> Self {
        let skill_states = study_context.profile.skill_states.values();
        let recent_codes =
            skill_states.flat_map(|state| state.recent_question_codes.iter().rev().cloned());
        self.picker
            .sampler
            .avoid_earlier_question_codes(recent_codes);
        self.picker.strategy = SelectionStrategy::Review(review_queue);
        self
    }

    pub fn with_assignment(mut self, name: &str, sequence: QuestionSequence) -> Self {
        self.picker.strategy = SelectionStrategy::Assignment(sequence, Default::default());
        self.assignment_name = Some(name.into());
        self
    }

    pub fn with_first_question(mut self, instance: QuestionInstance) -> Self {
        self.pending_question = Some(PendingQuestion::new(instance, PickReason::Scheduled));
        self
    }

    /// Starts with the question of `bookmark`, if it is selected and unchanged. If `bookmark` has
    /// the same selection, any question of `full_course` qualifies: a code may have chosen it.
    pub fn with_bookmarked_question(mut self, bookmark: &Bookmark, full_course: &Course) -> Self {
        let course = if bookmark.selection == self.selection {
            full_course
        } else {
            &self.picker.course
        };
        self.pending_question = course
            .instantiate_question(&bookmark.code)
            .filter(|instance| bookmark.matches_question(instance))
            .map(|instance| PendingQuestion {
                instance,
                pick_reason: PickReason::Resumed,
                progress: bookmark.to_saved_progress(),
            });
        self
    }

    /// Restores any draft in `bookmark` when its question is picked, without changing the order.
    pub fn with_saved_draft(mut self, bookmark: Option<Bookmark>) -> Self {
        self.draft_bookmark = bookmark.filter(|bookmark| bookmark.draft.is_some());
        self
    }

    /// Counts `attempts` towards the first summary.
    pub fn with_earlier_attempts(mut self, attempts: &[Attempt]) -> Self {
        self.attempts = attempts.to_vec();
        self
    }

    fn current_unmarked_question(&self) -> Option<&ActiveQuestion> {
        match &self.state {
            PracticeState::Question(question) if !question.is_marked() => Some(question),
            _ => None,
        }
    }

    /// Fills `pending_question` if it is empty, or clears it if `question_limit` is reached.
    fn update_pending_question(&mut self, study_context: StudyContext) {
        let attempt_count = self.attempts.len();
        if self
            .question_limit
            .is_some_and(|limit| attempt_count >= limit)
        {
            self.pending_question = None;
        } else if self.pending_question.is_none() {
            self.pending_question = self
                .picker
                .pick_next_question(self.attempts.last(), study_context)
                .map(|picked| PendingQuestion::new(picked.instance, picked.reason));
        }
    }

    fn advance_to_question_or_summary(&mut self, now: ClockReading, study_context: StudyContext) {
        self.update_pending_question(study_context);
        self.state = if let Some(summary) = self.take_due_summary() {
            PracticeState::Summary(summary)
        } else if let Some(pending) = self.pending_question.take() {
            self.question_started_at = now.elapsed;
            PracticeState::Question(self.start_question(pending, study_context).into())
        } else {
            PracticeState::Finished
        };
    }

    /// Returns the summary that is due, if any, and counts its attempts as summarized.
    fn take_due_summary(&mut self) -> Option<Document> {
        let new_attempt_count = self.attempts_since_summary().len();
        let is_round_complete = new_attempt_count >= QUESTIONS_PER_SUMMARY;
        let is_over = self.pending_question.is_none();
        // The assignment's summary replaces that of a last round that is short or the only one.
        let is_assignment_summary_due = is_over
            && !self.attempts.is_empty()
            && (!is_round_complete || self.summarized_attempt_count == 0);
        let summary = if is_assignment_summary_due && let Some(name) = self.assignment_name.take() {
            build_assignment_summary(&self.attempts, &name)
        } else if is_round_complete || (is_over && new_attempt_count > 0) {
            build_practice_summary(&self.attempts, self.summarized_attempt_count)
        } else {
            return None;
        };
        self.summarized_attempt_count = self.attempts.len();
        Some(summary)
    }

    fn start_question(
        &mut self,
        pending: PendingQuestion,
        study_context: StudyContext,
    ) -> ActiveQuestion {
        let instance = pending.instance;
        self.picker.sampler.record_asked_question(&instance);
        let progress = self
            .draft_bookmark
            .take_if(|bookmark| bookmark.matches_question(&instance))
            .map_or(pending.progress, |bookmark| bookmark.to_saved_progress());
        let notice = pending.pick_reason.format_notice(&instance, study_context);
        let intro = notice.map(|notice| QuestionIntro::Notice(notice.into()));
        let lesson_suggestion = find_lesson_suggestion_reason(&instance, study_context);
        let mut question = ActiveQuestion::new(self.attempts.len() + 1, instance)
            .with_saved_progress(progress)
            .with_lesson_suggestion(lesson_suggestion);
        question.set_intro(intro);
        question
    }

    /// Bookmarks the open question or, with none, the question that would come next.
    fn create_bookmark(
        &mut self,
        now: ClockReading,
        study_context: StudyContext,
    ) -> Option<Bookmark> {
        let kind = match self.picker.strategy {
            SelectionStrategy::Adaptive => BookmarkKind::Practice,
            SelectionStrategy::Review(_) => BookmarkKind::Review,
            SelectionStrategy::Assignment(..) => BookmarkKind::Assignment,
        };
        let (instance, progress) = if let Some(question) = self.current_unmarked_question() {
            (
                question.instance(),
                question.answer_sheet()?.to_saved_progress(),
            )
        } else if kind == BookmarkKind::Assignment {
            return None;
        } else {
            self.update_pending_question(study_context);
            let pending = self.pending_question.as_ref()?;
            (&pending.instance, pending.progress.clone())
        };
        Some(Bookmark {
            kind,
            selection: self.selection.clone(),
            code: instance.code.clone(),
            question_text: instance.to_plain_text(),
            fingerprint: Some(instance.fingerprint()),
            title: instance.template.title.clone(),
            help_usage: progress.help_usage,
            answer_texts: progress.answer_texts,
            draft: progress.draft,
            saved_on: now.study_day,
        })
    }

    fn mark_last_attempt_as_typo(&mut self) -> Option<StorageEvent> {
        let event = match self.attempts.last_mut() {
            Some(attempt) if attempt.overall.mark == Mark::Incorrect => {
                attempt.overall.mark = Mark::Typo;
                Some(StorageEvent::AmendedAttempt(attempt.clone().into()))
            }
            _ => None,
        };
        if let PracticeState::Question(question) = &mut self.state {
            match event {
                Some(_) => question.acknowledge_typo(),
                None => question.set_notice(
                    "Only a wrong answer, straight after it, can be put down to a typo.",
                ),
            }
        }
        event
    }

    /// Amends the last attempt, if its follow-up ended with a cause that the learner confirmed.
    fn record_confirmed_error(&mut self, result: FollowUpResult) -> Option<StorageEvent> {
        let (section_index, kind) = result.confirmed_error?;
        let attempt = self.attempts.last_mut()?;
        // Practice has no blank sections, so an exam-style attempt has a result for each.
        let skill_result = attempt
            .sections
            .get_mut(section_index)
            .unwrap_or(&mut attempt.overall);
        skill_result.mistake = Some(kind);
        attempt.feedback_text += &format!("\n{}", render_plain_text(&result.feedback?.content));
        Some(StorageEvent::AmendedAttempt(attempt.clone().into()))
    }

    fn handle_question_input(
        &mut self,
        input: ActivityInput,
        now: ClockReading,
    ) -> Option<StorageEvent> {
        let context = AttemptContext {
            mode: self.mode(),
            now,
            duration: now.elapsed.saturating_sub(self.question_started_at),
        };
        let PracticeState::Question(question) = &mut self.state else {
            return None;
        };
        if question.follow_up().is_some() {
            let reply = match &input {
                ActivityInput::Answer(text) => text,
                ActivityInput::Skip => "",
                _ => return None,
            };
            let result = question.reply_to_follow_up(reply)?;
            return self.record_confirmed_error(result);
        }
        let QuestionInputEffect::Marked(attempt) = question.handle_input(input, context) else {
            return None;
        };
        question.start_follow_up();
        let is_missed = matches!(
            attempt.overall.mark,
            Mark::Incorrect | Mark::SelfAssessedIncorrect
        );
        self.picker.last_missed =
            is_missed.then(|| MissedQuestion::from_instance(question.instance()));
        self.attempts.push((*attempt).clone());
        Some(StorageEvent::Attempt(attempt))
    }
}

/// Returns the reason to offer the lesson on the topic of `instance`, if there is one.
fn find_lesson_suggestion_reason(
    instance: &QuestionInstance,
    study_context: StudyContext,
) -> Option<&'static str> {
    let topic = Topic::find(&instance.template.topic_id)?;
    let stats = study_context.profile.topic_stats(&topic.id);
    if stats.attempt_count == 0 {
        Some("This topic is new.")
    } else if stats.consecutive_misses >= MISSES_BEFORE_LESSON_SUGGESTION {
        Some("This topic is proving tricky.")
    } else {
        None
    }
}

impl Activity for Practice {
    fn update(
        &mut self,
        input: ActivityInput,
        now: ClockReading,
        study_context: StudyContext,
    ) -> Vec<StorageEvent> {
        let event = match input {
            ActivityInput::MarkAsTypo => self.mark_last_attempt_as_typo(),
            ActivityInput::Pause => self
                .create_bookmark(now, study_context)
                .map(StorageEvent::Bookmark),
            ActivityInput::Quit => {
                let bookmark = self.create_bookmark(now, study_context);
                self.question_limit = Some(0);
                self.advance_to_question_or_summary(now, study_context);
                bookmark.map(StorageEvent::Bookmark)
            }
            ActivityInput::Next if self.current_unmarked_question().is_none() => {
                self.advance_to_question_or_summary(now, study_context);
                None
            }
            input => self.handle_question_input(input, now),
        };
        event.into_iter().collect()
    }

    fn view(&self) -> ActivityView<'_> {
        match &self.state {
            PracticeState::Question(question) => ActivityView::Question(question),
            PracticeState::Summary(summary) => ActivityView::Summary(summary),
            PracticeState::Finished => ActivityView::Finished,
        }
    }

    fn mode(&self) -> ActivityMode {
        match self.picker.strategy {
            SelectionStrategy::Review(_) => ActivityMode::Review,
            _ => ActivityMode::Practice,
        }
    }

    fn progress(&self) -> ActivityProgress {
        let attempts = self.attempts_since_summary().iter();
        ActivityProgress::Practice(attempts.map(|attempt| attempt.overall.mark).collect())
    }

    fn take_skipped_question_diagnostics(&mut self) -> Vec<DiagnosticReport> {
        self.picker.sampler.take_diagnostics()
    }

    fn attempts_since_summary(&self) -> &[Attempt] {
        &self.attempts[self.summarized_attempt_count..]
    }
}
