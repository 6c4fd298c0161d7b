//! Builds legends that define each glossary symbol where it first appears.

use super::{Block, Document, GlossaryEntry, Text, TextRole, course_glossary};

/// The symbols that have been defined so far in one question or page.
#[derive(Clone, Debug, Default)]
pub struct SymbolTracker {
    defined_entries: Vec<&'static GlossaryEntry>,
}

impl SymbolTracker {
    /// Returns a legend of the undefined symbols in `documents`, and marks them as defined.
    pub fn build_legend_for_new_symbols<'d>(
        &mut self,
        documents: impl IntoIterator<Item = &'d Document>,
    ) -> Document {
        let prose = SearchableProse::from_documents(documents);
        let new_entries: Vec<_> = course_glossary()
            .iter()
            .filter(|entry| prose.uses_symbol(entry) && !self.defined_entries.contains(entry))
            .collect();
        self.mark_as_defined(&new_entries);
        if new_entries.is_empty() {
            Document::new()
        } else {
            Document::new().with_block(Block::Legend(new_entries))
        }
    }

    /// Returns the entries of the symbols that `document` uses.
    pub fn find_symbols(document: &Document) -> Vec<&'static GlossaryEntry> {
        let mut tracker = Self::default();
        tracker.build_legend_for_new_symbols([document]);
        tracker.defined_entries
    }

    /// Excludes `entries` from later legends.
    pub fn mark_as_defined(&mut self, entries: &[&'static GlossaryEntry]) {
        self.defined_entries.extend(entries);
    }

    /// Returns `document`, followed by a legend of its undefined symbols.
    pub fn append_legend(&mut self, document: Document) -> Document {
        let legend = self.build_legend_for_new_symbols([&document]);
        document.append(legend)
    }
}

/// The spans in which a letter can be a symbol, each followed by a newline.
struct SearchableProse {
    text: String,
    /// Whether each byte value occurs in `text`. This rejects most symbols without a search.
    has_byte: [bool; 256],
}

impl SearchableProse {
    fn from_documents<'d>(documents: impl IntoIterator<Item = &'d Document>) -> Self {
        let text: String = documents
            .into_iter()
            .flat_map(Document::collect_texts)
            .flat_map(Text::spans)
            .filter(|span| matches!(span.role, TextRole::Prose | TextRole::Strong))
            .flat_map(|span| [span.text.as_str(), "\n"])
            .collect();
        let mut has_byte = [false; 256];
        for byte in text.bytes() {
            has_byte[usize::from(byte)] = true;
        }
        Self { text, has_byte }
    }

    fn uses_symbol(&self, entry: &GlossaryEntry) -> bool {
        let patterns = entry.search_patterns();
        patterns.iter().any(|pattern| self.contains_token(pattern))
    }

    /// Returns whether `pattern` occurs other than as part of a longer word or symbol.
    fn contains_token(&self, pattern: &str) -> bool {
        let Some(first_char) = pattern.chars().next() else {
            return false;
        };
        if !pattern.bytes().all(|byte| self.has_byte[usize::from(byte)]) {
            return false;
        }
        // Searching for a `char` avoids the setup cost of a substring search.
        self.text.match_indices(first_char).any(|(start, _)| {
            let (before, remainder) = self.text.split_at(start);
            remainder.strip_prefix(pattern).is_some_and(|after| {
                !is_neighbour_in_same_token(Some(first_char), before.chars().next_back())
                    && !is_neighbour_in_same_token(
                        pattern.chars().next_back(),
                        after.chars().next(),
                    )
            })
        })
    }
}

/// Returns whether `neighbour` is in the same token as `boundary`, a pattern's first or last
/// character.
fn is_neighbour_in_same_token(boundary: Option<char>, neighbour: Option<char>) -> bool {
    boundary.is_some_and(char::is_alphanumeric)
        && neighbour.is_some_and(|c| c.is_alphanumeric() || "^'|".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_symbols(text: impl Into<Text>) -> Vec<&'static str> {
        SymbolTracker::find_symbols(&Document::from(text))
            .into_iter()
            .filter_map(|entry| entry.symbol.as_deref())
            .collect()
    }

    #[test]
    fn symbols_are_listed_in_glossary_order() {
        assert_eq!(list_symbols("Use τ on E."), ["E", "τ"]);
    }

    #[test]
    fn part_of_a_longer_token_is_not_a_symbol() {
        assert_eq!(list_symbols("Every EU"), ["EU"]);
        assert_eq!(list_symbols("R^E"), ["R^E"]);
    }

    #[test]
    fn identifiers_and_verbatim_text_are_not_searched() {
        let text = Text::identifier("E") + " or " + Text::verbatim("G");
        assert_eq!(list_symbols(text), [""; 0]);
    }

    #[test]
    fn a_symbol_with_patterns_matches_only_those_patterns() {
        assert_eq!(list_symbols("as you see"), [""; 0]);
        assert_eq!(list_symbols("see(x)"), ["see"]);
    }

    #[test]
    fn a_symbol_is_defined_only_once() {
        let mut tracker = SymbolTracker::default();
        let document = Document::from("τ");
        assert_eq!(tracker.append_legend(document.clone()).blocks().len(), 2);
        assert_eq!(tracker.append_legend(document.clone()), document);
    }
}
