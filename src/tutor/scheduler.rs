//! Selects what to ask next.

pub(super) mod course;
pub(super) mod daily_plan;
pub(super) mod exam_composition;
pub(super) mod question_picker;
pub(super) mod review_queue;
pub(super) mod sampler;
mod skill_selection;
