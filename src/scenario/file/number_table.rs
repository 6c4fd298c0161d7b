//! Parses and evaluates `[utility]` and `[costs]`, which map run patterns to numbers.

use super::WorldParser;
use super::symbol_table::DuplicateKeyDetector;
use super::symbol_uses::SymbolKind;
use crate::model::{Number, RunPattern, SuffixTable};
use crate::source::{Evaluator, SpannedExpr, TomlEntry};

#[derive(Debug)]
pub(super) struct NumberTableTemplate {
    entries: Vec<(Option<RunPattern>, Option<SpannedExpr>)>,
}

impl NumberTableTemplate {
    /// An invalid number is replaced by 0, so that its key is not also reported as missing.
    pub fn evaluate(&self, evaluator: &mut Evaluator) -> SuffixTable<Number> {
        self.entries
            .iter()
            .filter_map(|(pattern, expression)| {
                let number = expression
                    .as_ref()
                    .and_then(|expression| evaluator.evaluate_number(expression));
                Some((pattern.clone()?, number.unwrap_or_default()))
            })
            .collect()
    }
}

impl WorldParser<'_> {
    /// The last name in each key of `entries` has `last_kind`.
    pub(super) fn parse_number_table(
        &mut self,
        entries: &[TomlEntry],
        last_kind: SymbolKind,
    ) -> NumberTableTemplate {
        let mut patterns = DuplicateKeyDetector::new();
        let entries = entries.iter().map(|entry| {
            let expression = self.reader.parse_number_expression(&entry.value);
            let pattern = self
                .parse_run_pattern_key(entry, last_kind)
                .filter(|pattern| {
                    patterns.insert_entry_or_report_duplicate(pattern.clone(), entry, self.reader)
                });
            (pattern, expression)
        });
        NumberTableTemplate {
            entries: entries.collect(),
        }
    }
}
