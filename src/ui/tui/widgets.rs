//! The components that screens share.

pub(super) mod answer_editor;
pub(super) mod chrome;
pub(super) mod document_view;
pub(super) mod layout_cache;
pub(super) mod menu;
pub(super) mod question_view;
pub(super) mod viewport;
