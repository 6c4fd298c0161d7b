//! Creates the practice, review, drill or exam that a front end requests.

use std::sync::Arc;
use std::time::Duration;

use super::Session;
use crate::id::ExamId;
use crate::pack::{
    Assignment, AssignmentMode, QuestionInstance, QuestionSequence, Template, TemplateFilter,
    UsageError,
};
use crate::tutor::{
    Activity, ActivityInput, ActivityMode, ActivitySettings, Attempt, BookmarkKind, Course, Drill,
    Exam, ExamPaper, MistakeStats, Practice, ReviewQueue,
};

/// A `time_limit` or `question_count` of `None` means the assignment's value, or else the default.
pub enum StartActivityRequest {
    Practice {
        first_question: Option<Box<QuestionInstance>>,
        question_count: Option<usize>,
    },
    Review {
        question_count: Option<usize>,
    },
    MistakeReview(Vec<MistakeStats>),
    Drill {
        time_limit: Option<Duration>,
    },
    /// Resumes a paused paper that has the same settings, or else starts a new one.
    Exam {
        time_limit: Option<Duration>,
        question_count: Option<usize>,
    },
    /// Resumes any paused paper, or else starts a new one.
    ResumeOrStartExam,
}

impl StartActivityRequest {
    pub const DEFAULT_PRACTICE: Self = Self::Practice {
        first_question: None,
        question_count: None,
    };

    pub fn from_assignment(assignment: &Assignment) -> Self {
        match assignment.mode {
            AssignmentMode::Practice => Self::DEFAULT_PRACTICE,
            AssignmentMode::Drill => Self::Drill { time_limit: None },
            AssignmentMode::Exam => Self::Exam {
                time_limit: None,
                question_count: None,
            },
        }
    }

    fn is_timed(&self) -> bool {
        matches!(
            self,
            Self::Drill { .. } | Self::Exam { .. } | Self::ResumeOrStartExam
        )
    }
}

/// The templates and the seed that an activity generates its questions from.
struct ResolvedTemplatesAndSeed<'a> {
    selection: &'a TemplateFilter,
    assignment: Option<&'a Assignment>,
    templates: Vec<Arc<Template>>,
    seed: u64,
    has_fixed_seed: bool,
}

impl ResolvedTemplatesAndSeed<'_> {
    fn build_course(&self) -> Course {
        Course::new(&self.templates)
    }

    /// Returns `None` unless an assignment fixes the order of the questions.
    fn build_assignment_sequence(&self, question_count: usize) -> Option<QuestionSequence> {
        self.assignment.is_some().then(|| {
            QuestionSequence::new_ordered(self.templates.clone(), question_count, self.seed)
        })
    }

    fn build_practice(&self, question_limit: Option<usize>) -> Practice {
        Practice::new(
            self.build_course(),
            self.selection.clone(),
            question_limit,
            self.seed,
        )
    }

    fn resolve_time_limit(&self, requested: Option<Duration>, default: Duration) -> Duration {
        let assigned = self.assignment.and_then(|assignment| assignment.time_limit);
        requested.or(assigned).unwrap_or(default)
    }
}

struct ExamSettings {
    time_limit: Duration,
    question_count: usize,
    /// Identifies the paused paper to resume.
    key: ActivitySettings,
}

impl<'p> Session<'p> {
    /// Replaces any activity, which should have been paused, with the one that `request` describes.
    /// Any notifications are queued for [`Self::take_events`].
    pub fn start_activity(
        &mut self,
        request: StartActivityRequest,
        selection: &TemplateFilter,
    ) -> Result<(), UsageError> {
        if matches!(request, StartActivityRequest::ResumeOrStartExam)
            && self.mode() == Some(ActivityMode::Exam)
        {
            self.resume_activity_clock();
            return Ok(());
        }
        let source = self.resolve_templates_and_seed(&request, selection)?;
        let first_input = if request.is_timed() {
            ActivityInput::Tick
        } else {
            ActivityInput::Next
        };
        let previous_activity = self.close_activity();
        let earlier_attempts = previous_activity
            .as_deref()
            .map_or_default(Activity::attempts_since_summary);
        self.activity = self.create_activity(request, &source, earlier_attempts);
        self.activity_started_at = self.read_clock().elapsed;
        self.paused_at = None;
        self.update_activity(first_input);
        Ok(())
    }

    fn resolve_templates_and_seed<'a>(
        &self,
        request: &StartActivityRequest,
        selection: &'a TemplateFilter,
    ) -> Result<ResolvedTemplatesAndSeed<'a>, UsageError>
    where
        'p: 'a,
    {
        let assignment = self.pack.find_assignment(selection)?;
        let mut templates = self.pack.select_templates(selection)?;
        // A mistake may be from an extra unit, which the default selection excludes.
        if matches!(request, StartActivityRequest::MistakeReview(_))
            && *selection == TemplateFilter::default()
        {
            templates.clone_from(&self.pack.templates);
        }
        if request.is_timed() {
            templates.retain(|template| template.is_auto_marked());
        }
        if templates.is_empty() {
            return Err(UsageError::new(
                "these are all self-checks, which are only for practice.".into(),
            ));
        }
        let fixed_seed = self
            .seed
            .or(assignment.and_then(|assignment| assignment.seed));
        Ok(ResolvedTemplatesAndSeed {
            selection,
            assignment,
            templates,
            seed: fixed_seed.unwrap_or_else(rand::random),
            has_fixed_seed: fixed_seed.is_some(),
        })
    }

    fn create_activity(
        &mut self,
        request: StartActivityRequest,
        source: &ResolvedTemplatesAndSeed,
        earlier_attempts: &[Attempt],
    ) -> Option<Box<dyn Activity>> {
        Some(match request {
            StartActivityRequest::Practice {
                first_question,
                question_count,
            } => Box::new(self.create_practice(
                source,
                first_question,
                question_count,
                earlier_attempts,
            )),
            StartActivityRequest::Review { question_count } => {
                let study_context = self.study_context();
                let queue = ReviewQueue::from_due_items(study_context, &source.build_course());
                let review = source
                    .build_practice(question_count)
                    .with_review_queue(queue, study_context);
                Box::new(self.resume_practice_at_bookmark(review, BookmarkKind::Review))
            }
            StartActivityRequest::MistakeReview(mistakes) => {
                let queue = ReviewQueue::from_requested_mistakes(mistakes);
                let review = source.build_practice(None);
                Box::new(review.with_review_queue(queue, self.study_context()))
            }
            StartActivityRequest::Drill { time_limit } => {
                Box::new(self.create_drill(source, time_limit))
            }
            StartActivityRequest::Exam {
                time_limit,
                question_count,
            } => {
                let settings = self.resolve_exam_settings(source, time_limit, question_count);
                let resumed_exam = self.resume_exam(Some(&settings.key));
                Box::new(resumed_exam.or_else(|| self.create_exam(source, settings))?)
            }
            StartActivityRequest::ResumeOrStartExam => {
                let settings = self.resolve_exam_settings(source, None, None);
                let resumed_exam = self.resume_exam(None);
                Box::new(resumed_exam.or_else(|| self.create_exam(source, settings))?)
            }
        })
    }

    fn create_practice(
        &mut self,
        source: &ResolvedTemplatesAndSeed,
        first_question: Option<Box<QuestionInstance>>,
        question_count: Option<usize>,
        earlier_attempts: &[Attempt],
    ) -> Practice {
        let practice = source.build_practice(question_count);
        let sequence_length = question_count.unwrap_or(source.templates.len());
        let practice = if let Some(assignment) = source.assignment
            && let Some(sequence) = source.build_assignment_sequence(sequence_length)
        {
            practice
                .with_assignment(&assignment.name, sequence)
                .with_saved_draft(self.history.load_bookmark(BookmarkKind::Assignment))
        } else if first_question.is_some() {
            practice.with_saved_draft(self.history.load_bookmark(BookmarkKind::Practice))
        } else {
            let practice = practice.with_earlier_attempts(earlier_attempts);
            self.resume_practice_at_bookmark(practice, BookmarkKind::Practice)
        };
        match first_question {
            Some(instance) => practice.with_first_question(*instance),
            None => practice,
        }
    }

    fn create_drill(
        &mut self,
        source: &ResolvedTemplatesAndSeed,
        time_limit: Option<Duration>,
    ) -> Drill {
        let time_limit = source.resolve_time_limit(time_limit, Drill::DEFAULT_TIME_LIMIT);
        let drill = Drill::new(
            &source.build_course(),
            source.build_assignment_sequence(usize::MAX),
            source.selection,
            time_limit,
            self.load_best_drill_score(source.selection, time_limit),
            source.seed,
        );
        if source.has_fixed_seed {
            drill.without_score_recording()
        } else {
            drill
        }
    }

    fn resolve_exam_settings(
        &self,
        source: &ResolvedTemplatesAndSeed,
        time_limit: Option<Duration>,
        question_count: Option<usize>,
    ) -> ExamSettings {
        let time_limit = source.resolve_time_limit(time_limit, ExamPaper::DEFAULT_TIME_LIMIT);
        let question_count = question_count.unwrap_or(match source.assignment {
            Some(_) => source.templates.len(),
            None => ExamPaper::default_question_count(time_limit),
        });
        ExamSettings {
            time_limit,
            question_count,
            key: ActivitySettings::for_exam(
                source.selection,
                time_limit,
                question_count,
                self.seed,
            ),
        }
    }

    fn create_exam(
        &mut self,
        source: &ResolvedTemplatesAndSeed,
        settings: ExamSettings,
    ) -> Option<Exam> {
        let paper_id = ExamId(self.read_clock().timestamp.as_microsecond());
        let source_path = self.source_path.clone();
        let exam = Exam::new(
            &source.build_course(),
            source.build_assignment_sequence(settings.question_count),
            ExamPaper::new(paper_id, settings.key, settings.time_limit, source_path),
            settings.question_count,
            source.seed,
        )?;
        self.history.set_and_lock_open_paper(Some(paper_id));
        Some(exam)
    }
}
