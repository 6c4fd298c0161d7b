//! Loads a pack from a file, and checks that each of its templates gives a question.

use std::path::Path;

use super::Pack;
use super::origin::PackOrigin;
use super::parse::ParsedPack;
use crate::source::{Diagnostic, DiagnosticReport, SourceFile};

/// How many seeds [`Pack::parse`] tries for each template.
const TRIAL_SEED_COUNT: u64 = 3;

impl Pack {
    pub fn open(path: &Path) -> Result<Self, DiagnosticReport> {
        let default_id = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::parse(SourceFile::open(path)?, &default_id)
    }

    /// Parses a pack, and checks that each of its templates gives a question. `default_id` applies if
    /// `source` states no id.
    pub fn parse(source: SourceFile, default_id: &str) -> Result<Self, DiagnosticReport> {
        let mut parsed = ParsedPack::parse(source, default_id, PackOrigin::File)?;
        for template in &parsed.pack.templates {
            // An invalid variant is skipped at run time, so one valid seed is enough.
            if let Err(diagnostics) = template.try_instantiate_within_attempt_limit(0)
                && (1..TRIAL_SEED_COUNT)
                    .all(|seed| template.try_instantiate_within_attempt_limit(seed).is_err())
            {
                Diagnostic::append_with_new_spans(&mut parsed.diagnostics, diagnostics);
            }
        }
        parsed.into_result()
    }
}
