//! The states, actions and percepts of a world file, each with the file's first spelling of it.

use std::hash::Hash;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::misspellings::{report_misspellings, report_misspelt_internal_states};
use super::symbol_uses::{NAME_LISTS, SymbolKind, SymbolUse, collect_symbol_uses};
use crate::model::{Action, Percept, RunElement, State};
use crate::notation::{normalize_name, normalize_symbols, split_world_key_into_names};
use crate::scenario::TermNames;
use crate::source::{Evaluator, SuspiciousTextPolicy, TomlEntry, TomlReader, TomlValue};

const DUPLICATE_NAME_FIX: &str =
    "keep one of the two; names ignore case, _, - and spaces, and α is a";
/// Characters that have a meaning in a key or an answer.
const RESERVED_CHARACTERS: &str = ",;:=|\"^()[]{}<>→";

#[derive(Debug)]
pub(super) struct SymbolTable {
    pub names: TermNames,
    /// Each name is normalised. A state is also a percept.
    terms_by_name: FxHashMap<(SymbolKind, String), RunElement>,
    /// No diagnostic was reported for any name.
    pub is_valid: bool,
}

impl SymbolTable {
    pub fn from_names(names: TermNames) -> Self {
        let percept_count = names.states.len() + names.percepts.len();
        let states = names
            .all_states()
            .map(|state| (SymbolKind::State, state.into()));
        let actions = names
            .all_actions()
            .map(|action| (SymbolKind::Action, action.into()));
        let percepts = (0..percept_count).map(|index| (SymbolKind::Percept, Percept(index).into()));
        let terms_by_name = states
            .chain(actions)
            .chain(percepts)
            .map(|(kind, term)| ((kind, normalize_name(names.name_of(term))), term))
            .collect();
        Self {
            names,
            terms_by_name,
            is_valid: true,
        }
    }

    /// Collects the names that the world in `table` declares.
    pub fn parse(table: &TomlValue, reader: &mut TomlReader) -> Self {
        let initial_diagnostic_count = reader.diagnostic_count();
        for (key, _) in NAME_LISTS {
            report_duplicate_names(table.get_list(key), reader);
        }
        let uses = collect_symbol_uses(table);
        let names = collect_declared_names(&uses, reader);
        if reader.typo_policy() == SuspiciousTextPolicy::Reject {
            report_misspellings(&uses, reader);
            for agent in table.get_entries("machines") {
                report_misspelt_internal_states(&agent.value, reader);
            }
        }
        Self {
            is_valid: reader.diagnostic_count() == initial_diagnostic_count,
            ..Self::from_names(names)
        }
    }

    pub fn find_term(&self, kind: SymbolKind, name: &str) -> Option<RunElement> {
        self.terms_by_name
            .get(&(kind, normalize_name(name)))
            .copied()
    }

    /// Like [`Self::find_term`], but reports an unknown `name` at `span`.
    pub fn resolve_term(
        &self,
        kind: SymbolKind,
        name: &str,
        span: &Range<usize>,
        reader: &mut TomlReader,
    ) -> Option<RunElement> {
        let term = self.find_term(kind, name);
        if term.is_some() {
            return term;
        }
        let names = &self.names;
        let (description, known_names, fix): (_, &[_], _) = match kind {
            SymbolKind::State => (
                "a state",
                &[&names.states],
                "make it the start or an outcome, or list it in states",
            ),
            SymbolKind::Action => (
                "an action",
                &[&names.actions],
                "use it in [transitions], or list it in actions",
            ),
            SymbolKind::Percept => (
                "a state or a percept",
                &[&names.states, &names.percepts],
                "use a state, or a percept from [see]",
            ),
        };
        let known_names = known_names.iter().copied().flatten().map(String::as_str);
        let message = format!("“{name}” is not {description} of this world");
        reader.report_unknown_name(span, name, message, known_names, fix);
        None
    }

    pub fn resolve_state(
        &self,
        name: &str,
        span: &Range<usize>,
        reader: &mut TomlReader,
    ) -> Option<State> {
        match self.resolve_term(SymbolKind::State, name, span, reader)? {
            RunElement::State(state) => Some(state),
            _ => None,
        }
    }

    pub fn resolve_percept(
        &self,
        name: &str,
        span: &Range<usize>,
        reader: &mut TomlReader,
    ) -> Option<Percept> {
        match self.resolve_term(SymbolKind::Percept, name, span, reader)? {
            RunElement::Percept(percept) => Some(percept),
            _ => None,
        }
    }

    pub fn resolve_action(&self, value: &TomlValue, reader: &mut TomlReader) -> Option<Action> {
        let name = reader.read_string(value)?;
        match self.resolve_term(SymbolKind::Action, name, &value.span, reader)? {
            RunElement::Action(action) => Some(action),
            _ => None,
        }
    }
}

/// Detects two spellings of one key in a table or a list.
pub(super) struct DuplicateKeyDetector<K>(FxHashSet<K>);

impl<K: Eq + Hash> DuplicateKeyDetector<K> {
    pub fn new() -> Self {
        Self(FxHashSet::default())
    }

    /// Returns whether `key` is new, and otherwise reports its `spelling` at `span`.
    pub fn insert_or_report_duplicate(
        &mut self,
        key: K,
        spelling: &str,
        span: &Range<usize>,
        reader: &mut TomlReader,
    ) -> bool {
        let is_new = self.0.insert(key);
        if !is_new {
            report_duplicate_key(spelling, span, reader.evaluator_mut());
        }
        is_new
    }

    /// Like [`Self::insert_or_report_duplicate`], where `key` was parsed from the key of `entry`.
    pub fn insert_entry_or_report_duplicate(
        &mut self,
        key: K,
        entry: &TomlEntry,
        reader: &mut TomlReader,
    ) -> bool {
        self.insert_or_report_duplicate(key, &entry.key, &entry.key_span, reader)
    }
}

pub(super) fn report_duplicate_key(spelling: &str, span: &Range<usize>, evaluator: &mut Evaluator) {
    let message = format!("“{spelling}” is the same as one before it");
    evaluator.report_error(span, message, DUPLICATE_NAME_FIX);
}

fn report_duplicate_names(elements: &[TomlValue], reader: &mut TomlReader) {
    let mut seen_names = FxHashSet::default();
    for element in elements {
        if let Some(name) = reader.read_string(element)
            && !seen_names.insert(normalize_name(name))
        {
            let message = format!("“{name}” is listed twice");
            reader.report_error(&element.span, message, DUPLICATE_NAME_FIX);
        }
    }
}

/// Returns each declared name, with the spelling and in the order of its first use.
fn collect_declared_names(uses: &[SymbolUse], reader: &mut TomlReader) -> TermNames {
    let declarations = uses.iter().filter(|symbol_use| symbol_use.is_declaration);
    let mut pending_names: FxHashSet<_> = declarations
        .clone()
        .map(|declaration| (declaration.kind, &declaration.normalized_name))
        .collect();
    // A state is already a percept.
    for state in declarations.filter(|declaration| declaration.kind == SymbolKind::State) {
        pending_names.remove(&(SymbolKind::Percept, &state.normalized_name));
    }

    let mut names = TermNames::default();
    for symbol_use @ SymbolUse { kind, spelling, .. } in uses {
        let is_percept_reference = *kind == SymbolKind::Percept && !symbol_use.is_declaration;
        if is_percept_reference || !pending_names.remove(&(*kind, &symbol_use.normalized_name)) {
            continue;
        }
        let name = spelling.split_whitespace().join("_");
        if symbol_use.normalized_name.is_empty() || !is_single_name(&name) {
            let message = format!("“{spelling}” cannot be a name");
            reader.report_error(&symbol_use.span, message, "use letters, digits, _ and -");
        }
        match kind {
            SymbolKind::State => names.states.push(name),
            SymbolKind::Action => names.actions.push(name),
            SymbolKind::Percept => names.percepts.push(name),
        }
    }
    names
}

fn is_single_name(name: &str) -> bool {
    split_world_key_into_names(name).len() == 1
        && !normalize_symbols(name).contains(|c| RESERVED_CHARACTERS.contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_symbols(text: &str) -> SymbolTable {
        SymbolTable::parse(&TomlValue::from_test_text(text), &mut TomlReader::default())
    }

    #[test]
    fn a_name_keeps_its_first_spelling() {
        let symbols = parse_symbols("start = 'E_0'\ntransitions.'e0 go' = ['on time', 'e0']");
        assert_eq!(symbols.names.states, ["E_0", "on_time"]);
    }

    #[test]
    fn an_explicit_list_excludes_other_names() {
        let symbols = parse_symbols("actions = ['go']\nstart = 's'\ntransitions.'s wait' = 's'");
        assert_eq!(symbols.names.actions, ["go"]);
    }

    #[test]
    fn a_state_that_is_used_as_a_percept_is_not_a_new_percept() {
        let symbols = parse_symbols("start = ['a', 'b', 'c']\nsee = { b = 'a', c = 'dark' }");
        assert_eq!(symbols.names.percepts, ["dark"]);
    }

    #[test]
    fn a_name_with_a_reserved_character_is_invalid() {
        assert!(!parse_symbols("start = 'a=b'").is_valid);
    }
}
