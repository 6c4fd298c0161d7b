//! Parses a state-based agent: one table under `[machines]` in a world file.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::WorldParser;
use super::environment::EnvironmentTemplate;
use super::internal_state::{CounterUpdate, InternalStateTemplate, UpdateTemplate};
use super::schema::STATE_BASED_AGENT_KEYS;
use super::state_based_template::{NextKeyTemplate, RuleTemplate, StateBasedAgentTemplate};
use super::symbol_uses::SymbolKind;
use crate::model::{Action, InternalState, Percept, RunElement};
use crate::notation::{normalize_name, split_world_key_into_names};
use crate::source::{TomlEntry, TomlValue};

enum InternalStateDomain {
    /// The internal states are integers.
    Counter,
    /// Maps each normalised name to its first spelling. An internal state is an index into it.
    Named(IndexMap<String, String>),
}

impl InternalStateDomain {
    fn collect_names(start: &str, actions: &[TomlEntry], next: &[TomlEntry]) -> Self {
        let action_keys = actions.iter().map(|entry| entry.key.as_str());
        let next_values = next.iter().filter_map(|entry| entry.value.as_text());
        let mut spellings = IndexMap::new();
        for name in [start].into_iter().chain(action_keys).chain(next_values) {
            spellings
                .entry(normalize_name(name))
                .or_insert_with(|| name.trim().replace(' ', "_"));
        }
        Self::Named(spellings)
    }

    fn into_names(self) -> Vec<String> {
        match self {
            Self::Counter => Vec::new(),
            Self::Named(spellings) => spellings.into_values().collect(),
        }
    }
}

impl WorldParser<'_> {
    pub(super) fn parse_state_based_agent(
        &mut self,
        name: &str,
        table: &TomlValue,
        environment: &EnvironmentTemplate,
    ) -> Option<StateBasedAgentTemplate> {
        const ACTION_EXAMPLE: &str = "action = { i0 = \"a0\" }";
        const NEXT_EXAMPLE: &str = "next = { \"i0 dark\" = \"i1\" }";
        self.reader
            .reject_unknown_keys(table, &[STATE_BASED_AGENT_KEYS]);
        let start_value = self.reader.require_key(table, "start", "start = \"i0\"");
        self.reader.require_key(table, "action", ACTION_EXAMPLE);
        let action_entries = self
            .reader
            .read_table_entries(table, "action", ACTION_EXAMPLE);
        let next_entries = self.reader.read_table_entries(table, "next", NEXT_EXAMPLE);
        let start_value = start_value?;
        let start = self.reader.read_string(start_value)?;

        let is_counter = self.is_counter_value(start);
        let internal_states = if is_counter {
            InternalStateDomain::Counter
        } else {
            InternalStateDomain::collect_names(start, action_entries, next_entries)
        };
        let see = if table.contains_key("see") {
            self.parse_perception(table)
        } else {
            environment.see.clone()
        };
        let has_environment = environment.has_initial_state();
        let possible_percepts = has_environment.then(|| self.collect_possible_percepts(&see));
        Some(StateBasedAgentTemplate {
            name: name.into(),
            next: self.parse_next_function(
                next_entries,
                &internal_states,
                possible_percepts.as_ref(),
            ),
            actions: self.parse_actions_by_internal_state(action_entries, &internal_states),
            initial_state: self.parse_internal_state(start, &start_value.span, &internal_states),
            see,
            is_counter,
            internal_state_names: internal_states.into_names(),
        })
    }

    /// A word that parses as a number, such as "one", is a name unless it is a parameter.
    fn is_counter_value(&self, text: &str) -> bool {
        let is_parameter = self
            .reader
            .parameter_names()
            .iter()
            .any(|name| name == text);
        is_parameter || (!text.chars().all(char::is_alphabetic) && self.reader.is_expression(text))
    }

    /// With no `possible_percepts`, any percept is allowed.
    fn parse_next_function(
        &mut self,
        entries: &[TomlEntry],
        internal_states: &InternalStateDomain,
        possible_percepts: Option<&FxHashSet<Percept>>,
    ) -> Vec<RuleTemplate<NextKeyTemplate, UpdateTemplate>> {
        let rules = entries.iter().map(|entry| {
            let key = self.parse_next_function_key(entry, internal_states, possible_percepts);
            let update = self.parse_internal_state_update(&entry.value, internal_states);
            RuleTemplate::new(entry, key, update)
        });
        rules.collect()
    }

    fn parse_actions_by_internal_state(
        &mut self,
        entries: &[TomlEntry],
        internal_states: &InternalStateDomain,
    ) -> Vec<RuleTemplate<InternalStateTemplate, Action>> {
        let rules = entries.iter().map(|entry| {
            let state = self.parse_internal_state(&entry.key, &entry.key_span, internal_states);
            let action = self.symbols.resolve_action(&entry.value, self.reader);
            RuleTemplate::new(entry, state, action)
        });
        rules.collect()
    }

    fn parse_next_function_key(
        &mut self,
        TomlEntry { key, key_span, .. }: &TomlEntry,
        internal_states: &InternalStateDomain,
        possible_percepts: Option<&FxHashSet<Percept>>,
    ) -> Option<NextKeyTemplate> {
        let names = split_world_key_into_names(key);
        let (internal_state, percept_name) = match &names[..] {
            [percept_name] => (None, percept_name),
            [state_name, percept_name] => {
                let state = self.parse_internal_state(state_name, key_span, internal_states)?;
                (Some(state), percept_name)
            }
            _ => {
                let message = format!("“{key}” is not a key of next");
                let fix = "write a memory and a percept, as in \"i0 dark\", or a percept alone";
                self.reader.report_error(key_span, message, fix);
                return None;
            }
        };
        let is_possible = matches!(
            self.symbols.find_term(SymbolKind::Percept, percept_name),
            Some(RunElement::Percept(percept))
                if possible_percepts.is_none_or(|percepts| percepts.contains(&percept))
        );
        // An error in a count takes precedence over an error in the percept of the same key.
        if !is_possible && let Some(state) = &internal_state {
            state.evaluate(self.reader.evaluator_mut())?;
        }
        let percept = self
            .symbols
            .resolve_percept(percept_name, key_span, self.reader)?;
        if !is_possible {
            let message = format!("this machine never sees “{percept_name}”");
            self.reader
                .report_error(key_span, message, "use the percept that its see gives");
        }
        Some(NextKeyTemplate {
            internal_state,
            percept,
        })
    }

    fn parse_internal_state(
        &mut self,
        text: &str,
        span: &Range<usize>,
        internal_states: &InternalStateDomain,
    ) -> Option<InternalStateTemplate> {
        let InternalStateDomain::Named(spellings) = internal_states else {
            let count = self.reader.parse_expression(text, span)?;
            return Some(InternalStateTemplate::Count(count));
        };
        let Some(index) = spellings.get_index_of(&normalize_name(text)) else {
            let message = format!("“{text}” is not one of this machine's memories");
            let known_names = spellings.values().map(String::as_str);
            self.reader
                .report_unknown_name(span, text, message, known_names, "give it an action");
            return None;
        };
        Some(InternalStateTemplate::Named(InternalState(index as i64)))
    }

    fn parse_internal_state_update(
        &mut self,
        value: &TomlValue,
        internal_states: &InternalStateDomain,
    ) -> Option<UpdateTemplate> {
        let text = self.reader.read_string(value)?;
        match internal_states {
            InternalStateDomain::Counter => {
                CounterUpdate::parse(text, &value.span, self.reader).map(UpdateTemplate::Counter)
            }
            InternalStateDomain::Named(_) => self
                .parse_internal_state(text, &value.span, internal_states)
                .map(UpdateTemplate::State),
        }
    }
}
