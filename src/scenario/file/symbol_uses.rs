//! Finds every use of a state, action or percept name in a world file.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::notation::{normalize_name, split_world_key_into_names};
use crate::source::{TomlValue, TomlValueKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum SymbolKind {
    State,
    Action,
    Percept,
}

impl SymbolKind {
    /// Returns the kind of the name that precedes a last name of this kind in a key.
    pub fn preceding_kind(self) -> Self {
        match self {
            Self::Action => Self::State,
            Self::State | Self::Percept => Self::Action,
        }
    }

    /// Returns the kinds of the names in a key that ends in this kind, from last to first.
    pub fn iter_key_kinds_from_last(self) -> impl Iterator<Item = Self> {
        [self, self.preceding_kind()].into_iter().cycle()
    }
}

pub(super) struct SymbolUse {
    pub kind: SymbolKind,
    pub spelling: String,
    pub normalized_name: String,
    pub span: Range<usize>,
    /// A declaration creates the name if it does not exist. Other uses only refer to it.
    pub is_declaration: bool,
    pub context: SymbolContext,
}

/// Distinguishes the uses that can create a name by misspelling another. Each `state_name` is
/// normalised.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum SymbolContext {
    /// A state that the transition at `transition_index` leads to.
    Successor {
        transition_index: usize,
    },
    /// An action that follows `state_name` in a key of τ.
    TransitionAction {
        state_name: String,
    },
    /// The action that an agent takes in `state_name`, which is empty for a state-based agent.
    RuleAction {
        state_name: String,
    },
    /// A value of `see`, or an element of `percepts`.
    Percept,
    Other,
}

pub(super) struct ParsedRunPatternKey {
    pub names: Vec<String>,
    /// The key begins with `^`, so it matches only a complete run.
    pub is_anchored: bool,
}

impl ParsedRunPatternKey {
    pub fn parse(key: &str) -> Self {
        let mut names = split_world_key_into_names(key);
        let is_anchored = names.first().is_some_and(|name| name.starts_with('^'));
        if is_anchored {
            names[0].remove(0);
            names.retain(|name| !name.is_empty());
        }
        Self { names, is_anchored }
    }
}

/// The keys that list every name of a kind.
pub(super) const NAME_LISTS: [(&str, SymbolKind); 2] = [
    ("states", SymbolKind::State),
    ("actions", SymbolKind::Action),
];

/// Returns the uses in the world `table`, in file order. A malformed value is skipped here, and is
/// reported when its own table is parsed.
pub(super) fn collect_symbol_uses(table: &TomlValue) -> Vec<SymbolUse> {
    let mut collector = SymbolCollector::default();
    for (key, kind) in NAME_LISTS {
        if let Some(list) = table.get(key) {
            collector.record_list_as_declarations(kind, list, &SymbolContext::Other);
            collector.listed_kinds.push(kind);
        }
    }
    collector.collect_from_environment(table);
    collector.collect_from_standard_agents(table);
    collector.collect_from_state_based_agents(table);
    collector
        .uses
        .sort_by_key(|symbol_use| symbol_use.span.start);
    collector.uses
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum UseRole {
    Declaration,
    Reference,
}

#[derive(Default)]
struct SymbolCollector {
    uses: Vec<SymbolUse>,
    /// The kinds whose names the file lists, so that no other use declares one.
    listed_kinds: Vec<SymbolKind>,
}

impl SymbolCollector {
    fn collect_from_environment(&mut self, table: &TomlValue) {
        if let Some(start) = table.get("start") {
            self.record_successors(start, &SymbolContext::Other);
        }
        let transitions = table.get_entries("transitions");
        for (transition_index, entry) in transitions.iter().enumerate() {
            self.record_successors(&entry.value, &SymbolContext::Successor { transition_index });
        }
        let state_names: FxHashSet<_> = self
            .uses
            .iter()
            .filter(|symbol_use| symbol_use.kind == SymbolKind::State)
            .map(|symbol_use| symbol_use.normalized_name.clone())
            .collect();
        for entry in transitions {
            // A key that is only a state has a missing action, and does not declare one.
            let action_role = if state_names.contains(&normalize_name(&entry.key)) {
                UseRole::Reference
            } else {
                UseRole::Declaration
            };
            self.record_uses_in_key(&entry.key, &entry.key_span, SymbolKind::Action, action_role);
        }
        for (key, last_kind) in [
            ("costs", SymbolKind::Action),
            ("utility", SymbolKind::State),
        ] {
            for entry in table.get_entries(key) {
                self.record_uses_in_key(&entry.key, &entry.key_span, last_kind, UseRole::Reference);
            }
        }
        let task_entries = table.get_entries("task").iter();
        for pattern in task_entries.flat_map(|entry| entry.value.as_list()) {
            let key = pattern.as_text().unwrap_or_default();
            self.record_uses_in_key(key, &pattern.span, SymbolKind::State, UseRole::Reference);
        }
        self.collect_from_perception(table);
        if let Some(percepts) = table.get("percepts") {
            self.record_list_as_declarations(
                SymbolKind::Percept,
                percepts,
                &SymbolContext::Percept,
            );
        }
    }

    /// `table` is a world or a state-based agent.
    fn collect_from_perception(&mut self, table: &TomlValue) {
        for entry in table.get_entries("see") {
            self.record_reference(SymbolKind::State, &entry.key, &entry.key_span);
            self.record_list_as_declarations(
                SymbolKind::Percept,
                &entry.value,
                &SymbolContext::Percept,
            );
        }
    }

    fn collect_from_standard_agents(&mut self, table: &TomlValue) {
        let agents = table.get_entries("agents").iter();
        for rule in agents.flat_map(|agent| agent.value.entries()) {
            self.record_uses_in_key(
                &rule.key,
                &rule.key_span,
                SymbolKind::State,
                UseRole::Reference,
            );
            // The last name may be a percept, whose spelling this use then confirms.
            let last_name = ParsedRunPatternKey::parse(&rule.key)
                .names
                .pop()
                .unwrap_or_default();
            self.record_reference(SymbolKind::Percept, &last_name, &rule.key_span);
            let state_name = normalize_name(&last_name);
            let context = SymbolContext::RuleAction { state_name };
            self.record_list_as_declarations(SymbolKind::Action, &rule.value, &context);
        }
    }

    fn collect_from_state_based_agents(&mut self, table: &TomlValue) {
        // With no environment, the keys of `next` declare the percepts.
        let percept_role = if table.contains_key("transitions") {
            UseRole::Reference
        } else {
            UseRole::Declaration
        };
        let state_name = String::new();
        let action_context = SymbolContext::RuleAction { state_name };
        for agent in table.get_entries("machines") {
            self.collect_from_perception(&agent.value);
            for entry in agent.value.get_entries("action") {
                self.record_list_as_declarations(SymbolKind::Action, &entry.value, &action_context);
            }
            for entry in agent.value.get_entries("next") {
                if let Some(name) = split_world_key_into_names(&entry.key).last() {
                    let span = &entry.key_span;
                    self.record_use(
                        SymbolKind::Percept,
                        name,
                        span,
                        percept_role,
                        SymbolContext::Other,
                    );
                }
            }
        }
    }

    fn record_successors(&mut self, successors: &TomlValue, context: &SymbolContext) {
        let TomlValueKind::Table(entries) = &successors.kind else {
            self.record_list_as_declarations(SymbolKind::State, successors, context);
            return;
        };
        for entry in entries {
            self.record_declaration(SymbolKind::State, &entry.key, &entry.key_span, context);
        }
    }

    /// Records each name in `list` as a declaration.
    fn record_list_as_declarations(
        &mut self,
        kind: SymbolKind,
        list: &TomlValue,
        context: &SymbolContext,
    ) {
        for element in list.as_list() {
            if let Some(name) = element.as_text() {
                self.record_declaration(kind, name, &element.span, context);
            }
        }
    }

    /// Records each action in `key` with `action_role`, and each state as a reference.
    fn record_uses_in_key(
        &mut self,
        key: &str,
        span: &Range<usize>,
        last_kind: SymbolKind,
        action_role: UseRole,
    ) {
        let names = ParsedRunPatternKey::parse(key).names;
        let reversed_kinds = last_kind
            .iter_key_kinds_from_last()
            .take(names.len())
            .collect_vec();
        for (index, kind) in reversed_kinds.into_iter().rev().enumerate() {
            if kind != SymbolKind::Action || action_role == UseRole::Reference {
                self.record_reference(kind, &names[index], span);
                continue;
            }
            let context = match names[..index].last() {
                Some(state) => SymbolContext::TransitionAction {
                    state_name: normalize_name(state),
                },
                None => SymbolContext::Other,
            };
            self.record_use(kind, &names[index], span, UseRole::Declaration, context);
        }
    }

    fn record_declaration(
        &mut self,
        kind: SymbolKind,
        name: &str,
        span: &Range<usize>,
        context: &SymbolContext,
    ) {
        self.record_use(kind, name, span, UseRole::Declaration, context.clone());
    }

    fn record_reference(&mut self, kind: SymbolKind, name: &str, span: &Range<usize>) {
        self.record_use(kind, name, span, UseRole::Reference, SymbolContext::Other);
    }

    fn record_use(
        &mut self,
        kind: SymbolKind,
        name: &str,
        span: &Range<usize>,
        role: UseRole,
        context: SymbolContext,
    ) {
        let spelling = name.trim();
        self.uses.push(SymbolUse {
            kind,
            spelling: spelling.into(),
            normalized_name: normalize_name(spelling),
            span: span.clone(),
            is_declaration: role == UseRole::Declaration && !self.listed_kinds.contains(&kind),
            context,
        });
    }
}
