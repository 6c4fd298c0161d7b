//! What the stored attempts show about the learner.

pub(super) mod attempt;
pub(super) mod profile;
pub(super) mod progress;
mod review_schedule;
pub(super) mod skill_state;
pub(super) mod study_context;
