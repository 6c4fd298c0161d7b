//! The front ends: line mode and the full-screen terminal interface.

pub mod console;
pub mod derivation_report;
pub mod event_source;
pub mod explorer;
mod help_offer;
pub mod help_pages;
mod line_continuation;
pub mod line_mode;
pub mod tui;
