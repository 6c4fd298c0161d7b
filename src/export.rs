//! Exports questions, solutions and progress as text, JSON, CSV, HTML and XML.

mod attempts;
mod catalogue;
pub mod class_report;
mod moodle;
mod question;
mod solution;
mod stats;
mod worksheet;

pub use self::attempts::AttemptsCsvWriter;
pub use self::catalogue::{catalogue_to_json, format_catalogue};
pub use self::moodle::MoodleQuiz;
pub use self::question::{
    ReconstructedPastAttempt, format_feedback_item, format_marked_question,
    format_past_attempt_with_solution, format_question_with_solution, mark_answers_to_json,
    question_to_json, reconstruct_past_attempt,
};
pub use self::solution::scenario_solution_to_json;
pub use self::stats::{format_stats, stats_to_json};
pub use self::worksheet::Worksheet;

/// `value` must be a derived struct whose map keys are strings or dates, so this cannot fail.
fn to_json_value(value: impl serde::Serialize) -> serde_json::Value {
    serde_json::to_value(value).expect("every map key serialises as a string")
}
