//! The tutoring logic, which does no terminal or disk I/O and takes the time as an argument.
//!
//! A [`LearnerProfile`] is a fold over [`Attempt`]s, and [`StudyContext`] adds the calendar.
//! `scheduler` chooses the next question. [`Practice`], [`Drill`] and [`Exam`] implement
//! [`Activity`].

mod activity;
mod clock;
mod exam_date;
mod learner;
mod scheduler;

pub use self::activity::active_question::{ActiveQuestion, CurrentPrompt, QuestionState};
pub use self::activity::answer_sheet::AnswerSheet;
pub use self::activity::bookmark::{Bookmark, BookmarkKind};
pub use self::activity::drill::Drill;
pub use self::activity::exam::Exam;
pub use self::activity::exam_overview::{ExamOverview, ExamOverviewRow};
pub use self::activity::exam_paper::{ExamPaper, PaperResumability};
pub use self::activity::feedback::{FeedbackItem, QuestionIntro};
pub use self::activity::help_request::HelpRequest;
pub use self::activity::marked_question::MarkedQuestion;
pub use self::activity::practice::{Practice, QUESTIONS_PER_SUMMARY};
pub use self::activity::results::{ActivityReport, ActivityResult};
pub use self::activity::settings::ActivitySettings;
pub use self::activity::{Activity, ActivityInput, ActivityProgress, ActivityView, StorageEvent};
pub use self::clock::{ClockReading, format_countdown, format_duration};
pub use self::exam_date::ExamDate;
pub use self::learner::attempt::{ActivityMode, Attempt, HelpUsage, Mark, Score, SkillResult};
pub use self::learner::profile::{LearnerProfile, MistakeStats};
pub use self::learner::progress::{CourseProgress, SkillProgress, TopicProgress};
pub use self::learner::study_context::StudyContext;
pub use self::scheduler::course::{Course, Skill};
pub use self::scheduler::daily_plan::{ChecklistItem, DailyPlan, RecommendedActivity};
pub use self::scheduler::review_queue::ReviewQueue;
