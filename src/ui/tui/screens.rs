//! The screens. Each handles commands and draws itself.

pub(super) mod activity;
pub(super) mod explorer;
pub(super) mod home;
pub(super) mod overlay;
pub(super) mod progress;
