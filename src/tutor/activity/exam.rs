//! A mock exam: the learner moves freely through a paper, and gets no feedback until submission.

use std::cell::OnceCell;
use std::time::Duration;

use itertools::Itertools;

use super::active_question::QuestionInputEffect;
use super::answer_sheet::AnswerSheet;
use super::exam_paper::SavedExamQuestion;
use super::exam_results::{build_exam_report, sum_marks};
use super::to_attempt::AttemptContext;
use crate::document::{Document, Text, text};
use crate::id::ExamId;
use crate::pack::{QuestionInstance, QuestionSequence};
use crate::rng::SeededRng;
use crate::source::DiagnosticReport;
use crate::tutor::scheduler::exam_composition::compose_exam;
use crate::tutor::scheduler::sampler::QuestionSampler;
use crate::tutor::{
    ActiveQuestion, Activity, ActivityInput, ActivityMode, ActivityProgress, ActivityReport,
    ActivityResult, ActivityView, Attempt, ClockReading, Course, ExamOverview, ExamOverviewRow,
    ExamPaper, QuestionIntro, StorageEvent, StudyContext, format_duration,
};

/// How often the elapsed time and any draft are stored.
const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(5);

pub struct Exam {
    /// Its answers, position and elapsed time are updated only by [`Self::build_save_paper_event`].
    paper: ExamPaper,
    /// The questions that are not withdrawn.
    questions: Vec<ExamQuestion>,
    state: ExamState,
    elapsed_before_resume: Duration,
    /// The running time at the last input.
    elapsed_since_resume: Duration,
    diagnostics: Vec<DiagnosticReport>,
}

struct ExamQuestion {
    active: ActiveQuestion,
    /// The index in `ExamPaper::questions`.
    saved_index: usize,
}

enum ExamState {
    /// `index` is an index into `Exam::questions`.
    Question {
        index: usize,
    },
    /// The overview is built when it is first displayed.
    Overview(OnceCell<ExamOverview>),
    Submitted(ActivityReport),
    Paused(Document),
    Finished,
}

impl Exam {
    /// Fills `paper` with the questions of `assignment_sequence` or, with none, with
    /// `question_count` questions from `course`. Returns `None` if no question can be generated.
    pub fn new(
        course: &Course,
        assignment_sequence: Option<QuestionSequence>,
        mut paper: ExamPaper,
        question_count: usize,
        seed: u64,
    ) -> Option<Self> {
        let mut sampler = QuestionSampler::new(SeededRng::new("exam", seed));
        let instances = match assignment_sequence {
            Some(mut sequence) => {
                std::iter::from_fn(|| sampler.take_next_in_sequence(&mut sequence)).collect_vec()
            }
            None => compose_exam(course, question_count, &mut sampler),
        };
        paper.questions = instances.iter().map(SavedExamQuestion::new).collect();
        let marks = instances
            .iter()
            .map(|instance| instance.question.total_marks());
        let intro = text!(
            "This paper has {}, for {}, in {}. Nothing is marked until you hand it in.",
            Text::format_count_with_noun(instances.len(), "question"),
            Text::format_count_with_noun(marks.sum(), "mark"),
            format_duration(paper.time_limit)
        );
        let mut exam = Self::from_paper(paper, instances.into_iter().map(Some).collect(), intro)?;
        exam.diagnostics = sampler.take_diagnostics();
        Some(exam)
    }

    /// Resumes `paper` without the questions that have changed. Returns `None` if they all have.
    pub fn resume(course: &Course, paper: ExamPaper) -> Option<Self> {
        let saved_questions = paper.questions.iter();
        let instances = saved_questions
            .map(|saved| saved.regenerate_if_unchanged(course))
            .collect_vec();
        let withdrawn_numbers = instances
            .iter()
            .positions(Option::is_none)
            .map(|index| index + 1)
            .collect_vec();
        let time_left = format_duration(paper.time_left());
        let intro = text!("Your paper goes on, with {} left.", time_left)
            + format_withdrawn_questions_notice(&withdrawn_numbers);
        Self::from_paper(paper, instances, intro)
    }

    /// `instances` has an element for each of `paper.questions`, which is `None` if withdrawn.
    fn from_paper(
        paper: ExamPaper,
        instances: Vec<Option<QuestionInstance>>,
        intro: Text,
    ) -> Option<Self> {
        let mut questions = Vec::new();
        for (saved_index, instance) in instances.into_iter().enumerate() {
            let Some(instance) = instance else { continue };
            let saved = &paper.questions[saved_index];
            let number = questions.len() + 1;
            let active =
                ActiveQuestion::for_exam(number, instance, &saved.answer_texts, saved.part_index);
            questions.push(ExamQuestion {
                active,
                saved_index,
            });
        }
        let last_index = questions.len().checked_sub(1)?;
        let index = questions
            .partition_point(|question| question.saved_index < paper.current_index)
            .min(last_index);
        let intro = QuestionIntro::Notice(intro.to_string());
        questions[index].active.set_intro(Some(intro));
        Some(Self {
            elapsed_before_resume: paper.elapsed,
            elapsed_since_resume: Duration::ZERO,
            paper,
            questions,
            state: ExamState::Question { index },
            diagnostics: Vec::new(),
        })
    }

    pub fn paper_id(&self) -> ExamId {
        self.paper.id
    }

    fn is_running(&self) -> bool {
        matches!(
            self.state,
            ExamState::Question { .. } | ExamState::Overview(_)
        )
    }

    fn current_question(&self) -> Option<&ExamQuestion> {
        match self.state {
            ExamState::Question { index } => Some(&self.questions[index]),
            _ => None,
        }
    }

    fn is_flagged(&self, question: &ExamQuestion) -> bool {
        self.paper.questions[question.saved_index].is_flagged
    }

    fn total_elapsed(&self) -> Duration {
        (self.elapsed_before_resume + self.elapsed_since_resume).min(self.paper.time_limit)
    }

    /// Adds the time since the last input to the total, and to the current question's duration.
    fn update_elapsed_times(&mut self, now: ClockReading) {
        let previous_elapsed = self.total_elapsed();
        self.elapsed_since_resume = now.elapsed;
        let time_spent = self.total_elapsed().saturating_sub(previous_elapsed);
        if let Some(saved_index) = self.current_question().map(|question| question.saved_index) {
            self.paper.questions[saved_index].duration += time_spent;
        }
    }

    fn build_save_paper_event(&mut self) -> StorageEvent {
        self.paper.elapsed = self.total_elapsed();
        self.paper.current_index = self
            .current_question()
            .map_or(self.paper.questions.len(), |question| question.saved_index);
        for question in &self.questions {
            if let Some(sheet) = question.active.answer_sheet() {
                let saved = &mut self.paper.questions[question.saved_index];
                saved.answer_texts = sheet.to_saved_progress().answer_texts;
                saved.part_index = sheet.part_index();
            }
        }
        StorageEvent::Paper(self.paper.clone())
    }

    /// Moves to a part of the question at `index`, or to the overview if there is no such question.
    fn go_to_part(&mut self, index: usize, part_index: usize) {
        if let ExamState::Question { index } = self.state {
            self.questions[index].active.set_intro(None);
        }
        self.state = match self.questions.get_mut(index) {
            Some(question) => {
                question.active.select_part(part_index);
                ExamState::Question { index }
            }
            None => ExamState::Overview(OnceCell::new()),
        };
    }

    fn go_to_last_part(&mut self, index: usize) {
        let part_count = self.questions[index].active.question().parts.len();
        self.go_to_part(index, part_count - 1);
    }

    fn handle_input(&mut self, input: ActivityInput) {
        match (&self.state, input) {
            (&ExamState::Question { index }, input) => self.handle_question_input(index, input),
            (_, ActivityInput::GoToQuestion(index)) => self.go_to_part(index, 0),
            (_, ActivityInput::PreviousPart) => self.go_to_last_part(self.questions.len() - 1),
            _ => {}
        }
    }

    fn handle_question_input(&mut self, index: usize, input: ActivityInput) {
        let ExamQuestion {
            active,
            saved_index,
        } = &mut self.questions[index];
        active.clear_notice();
        let part_index = active.answer_sheet().map_or(0, AnswerSheet::part_index);
        let has_next_part = part_index + 1 < active.question().parts.len();
        match input {
            ActivityInput::Answer(text) => match active.save_exam_answer(text) {
                Ok(()) => self.handle_question_input(index, ActivityInput::Next),
                Err(error) => active.set_notice(error.to_feedback()),
            },
            ActivityInput::Draft(text) => active.save_exam_draft(text),
            ActivityInput::Next | ActivityInput::Skip if has_next_part => {
                self.go_to_part(index, part_index + 1);
            }
            ActivityInput::Next | ActivityInput::Skip | ActivityInput::NextQuestion => {
                self.go_to_part(index + 1, 0);
            }
            ActivityInput::PreviousPart if part_index > 0 => self.go_to_part(index, part_index - 1),
            ActivityInput::PreviousPart if index > 0 => self.go_to_last_part(index - 1),
            ActivityInput::PreviousQuestion => self.go_to_part(index.saturating_sub(1), 0),
            ActivityInput::GoToQuestion(target_index) => self.go_to_part(target_index, 0),
            ActivityInput::ShowExamOverview => self.go_to_part(self.questions.len(), 0),
            ActivityInput::ToggleFlag => {
                let saved = &mut self.paper.questions[*saved_index];
                saved.is_flagged = !saved.is_flagged;
                active.set_notice(if saved.is_flagged {
                    "This question is flagged."
                } else {
                    "This question is no longer flagged."
                });
            }
            ActivityInput::Hint | ActivityInput::GuidedSteps | ActivityInput::MarkAsTypo => {
                active.set_notice("That is only for practice. An exam has no help.");
            }
            _ => {}
        }
    }

    /// Keeps text that was typed before the deadline, although `input` arrived after it.
    fn save_text_received_after_deadline(&mut self, input: ActivityInput) {
        let ExamState::Question { index } = self.state else {
            return;
        };
        let active = &mut self.questions[index].active;
        match input {
            ActivityInput::Draft(text) => active.save_exam_draft(text),
            ActivityInput::Answer(text)
                if matches!(active.preview_response(&text), Some(Ok(_))) =>
            {
                active.save_exam_draft(text);
            }
            _ => {}
        }
    }

    fn build_overview(&self) -> ExamOverview {
        let rows = self
            .questions
            .iter()
            .map(|question| ExamOverviewRow::new(&question.active, self.is_flagged(question)));
        ExamOverview {
            rows: rows.collect(),
        }
    }

    fn pause(&mut self) -> StorageEvent {
        let event = self.build_save_paper_event();
        let message = text!(
            "Your paper is paused, with {} left. To go on with it, run the same command again.",
            format_duration(self.paper.time_left())
        );
        self.state = ExamState::Paused(message.into());
        event
    }

    fn mark_questions(&mut self, now: ClockReading) -> Vec<Attempt> {
        let mut attempts = Vec::new();
        for question in &mut self.questions {
            let context = AttemptContext {
                mode: ActivityMode::Exam,
                now,
                duration: self.paper.questions[question.saved_index].duration,
            };
            if let QuestionInputEffect::Marked(attempt) = question.active.mark_answers(context) {
                attempts.push(*attempt);
            }
        }
        attempts
    }

    fn describe_withdrawn_questions(&self) -> Vec<Text> {
        let is_withdrawn = |index| self.questions.iter().all(|kept| kept.saved_index != index);
        (0..self.paper.questions.len())
            .filter(|&index| is_withdrawn(index))
            .map(|index| self.paper.questions[index].describe_withdrawn_answers(index + 1))
            .collect()
    }

    fn submit(&mut self, now: ClockReading) -> Vec<StorageEvent> {
        let attempts = self.mark_questions(now);
        let duration = self.total_elapsed();
        let ending = if duration < self.paper.time_limit {
            text!("You handed in after {}.", format_duration(duration))
        } else {
            text!("Time is up.")
        };
        let withdrawn_lines = self.describe_withdrawn_questions();
        let marked_questions = self.questions.drain(..).map(|question| question.active);
        let report = build_exam_report(
            marked_questions.collect(),
            &attempts,
            ending,
            withdrawn_lines,
        );
        self.state = ExamState::Submitted(report);
        let result = ActivityResult {
            finished_at: now.timestamp,
            study_day: now.study_day,
            mode: ActivityMode::Exam,
            settings: self.paper.settings.clone(),
            score: sum_marks(&attempts),
            duration,
        };
        attempts
            .into_iter()
            .map(|attempt| StorageEvent::Attempt(attempt.into()))
            .chain([
                StorageEvent::ActivityResult(result),
                StorageEvent::PaperSubmitted(self.paper.id),
            ])
            .collect()
    }
}

fn format_withdrawn_questions_notice(question_numbers: &[usize]) -> Text {
    let numbers = Text::join_with_conjunction(question_numbers.iter().copied(), "and");
    match question_numbers.len() {
        0 => Text::default(),
        1 => text!(
            " What was question {} has changed since, so it is withdrawn and will not be marked.",
            numbers
        ),
        _ => text!(
            " What were questions {} have changed since, so they are withdrawn and will not be \
             marked.",
            numbers
        ),
    }
}

impl Activity for Exam {
    fn update(
        &mut self,
        input: ActivityInput,
        now: ClockReading,
        _: StudyContext,
    ) -> Vec<StorageEvent> {
        if !self.is_running() {
            if matches!(input, ActivityInput::Next | ActivityInput::Quit) {
                self.state = ExamState::Finished;
            }
            return Vec::new();
        }
        self.update_elapsed_times(now);
        if self.total_elapsed() >= self.paper.time_limit {
            self.save_text_received_after_deadline(input);
            return self.submit(now);
        }
        let is_frequent_input = matches!(input, ActivityInput::Tick | ActivityInput::Draft(_));
        match input {
            ActivityInput::SubmitExam => return self.submit(now),
            ActivityInput::Quit => return vec![self.pause()],
            ActivityInput::Tick | ActivityInput::Pause => {}
            input => self.handle_input(input),
        }
        let is_autosave_due = self.total_elapsed() >= self.paper.elapsed + AUTOSAVE_INTERVAL;
        if is_frequent_input && !is_autosave_due {
            return Vec::new();
        }
        vec![self.build_save_paper_event()]
    }

    fn view(&self) -> ActivityView<'_> {
        match &self.state {
            ExamState::Question { index } => ActivityView::Question(&self.questions[*index].active),
            ExamState::Overview(overview) => {
                ActivityView::ExamOverview(overview.get_or_init(|| self.build_overview()))
            }
            ExamState::Submitted(report) => ActivityView::Results(report),
            ExamState::Paused(message) => ActivityView::Summary(message),
            ExamState::Finished => ActivityView::Finished,
        }
    }

    fn mode(&self) -> ActivityMode {
        ActivityMode::Exam
    }

    fn progress(&self) -> ActivityProgress {
        let current_question = self.current_question();
        ActivityProgress::Exam {
            question_count: self.questions.len(),
            is_flagged: current_question.is_some_and(|question| self.is_flagged(question)),
        }
    }

    fn deadline(&self) -> Option<Duration> {
        let deadline = self
            .paper
            .time_limit
            .saturating_sub(self.elapsed_before_resume);
        self.is_running().then_some(deadline)
    }

    fn take_skipped_question_diagnostics(&mut self) -> Vec<DiagnosticReport> {
        std::mem::take(&mut self.diagnostics)
    }
}
