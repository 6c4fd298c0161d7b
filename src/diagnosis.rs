//! Finds the error of execution behind a wrong number, using only the calculation of the answer.
//!
//! An error that is visible in typed working is stated. One that only gives the same value is
//! offered, and an [`Interview`] asks for the intermediate values that would prove it.

mod describe;
mod edits;
mod error;
mod flat_tree;
mod interview;
mod review;
mod search;

pub use self::error::{ExecutionError, Finding};
pub use self::interview::{Interview, InterviewConclusion, InterviewProgress, InterviewReply};
pub use self::review::{WorkingReview, is_right_apart_from_rounding, review_working};
pub use self::search::{Candidate, describe_candidates, search_single_edits};
