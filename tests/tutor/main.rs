//! All the integration tests, as one program so that they link once.

mod answer_leaks;
mod answers;
mod built_in_templates;
mod commands;
mod constructed_answers;
mod diagnostics;
mod docs;
mod drills;
mod exams;
mod explorer;
mod exports;
mod history;
mod injected_errors;
mod module_dependencies;
mod overwrites;
mod packs;
mod practice;
mod random_worlds;
mod recovery;
mod released_formats;
mod reports;
mod rewording;
mod scheduler;
mod screens;
mod sentences;
mod sessions;
mod solver_agreement;
mod solving;
mod support;
#[cfg(unix)]
mod terminal;
mod terminal_compatibility;
mod typed_text;
mod units;
mod worlds;
