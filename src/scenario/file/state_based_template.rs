//! Evaluates a parsed state-based agent for one set of parameter values.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::internal_state::{InternalStateTemplate, UpdateTemplate};
use super::symbol_table::report_duplicate_key;
use crate::model::{Action, Agent, InternalState, Percept, PerceptionFunction, StateBasedAgent};
use crate::scenario::NamedAgent;
use crate::source::{Evaluator, TomlEntry};

#[derive(Debug)]
pub(super) struct StateBasedAgentTemplate {
    pub name: String,
    pub internal_state_names: Vec<String>,
    pub is_counter: bool,
    pub see: PerceptionFunction,
    pub next: Vec<RuleTemplate<NextKeyTemplate, UpdateTemplate>>,
    pub actions: Vec<RuleTemplate<InternalStateTemplate, Action>>,
    pub initial_state: Option<InternalStateTemplate>,
}

impl StateBasedAgentTemplate {
    pub fn evaluate(&self, evaluator: &mut Evaluator) -> Option<NamedAgent> {
        let agent = StateBasedAgent {
            next: evaluate_rules(
                &self.next,
                NextKeyTemplate::evaluate,
                UpdateTemplate::evaluate,
                evaluator,
            ),
            actions: evaluate_rules(
                &self.actions,
                InternalStateTemplate::evaluate,
                |&action, _| Some(action),
                evaluator,
            ),
            initial_state: self.initial_state.as_ref()?.evaluate(evaluator)?,
            see: self.see.clone(),
            is_counter: self.is_counter,
        };
        Some(NamedAgent {
            name: self.name.clone(),
            agent: Agent::StateBased(agent),
            internal_state_names: self.internal_state_names.clone(),
        })
    }
}

/// A key of `next`.
#[derive(Debug)]
pub(super) struct NextKeyTemplate {
    /// With `None`, the key applies to all internal states.
    pub internal_state: Option<InternalStateTemplate>,
    pub percept: Percept,
}

impl NextKeyTemplate {
    fn evaluate(&self, evaluator: &mut Evaluator) -> Option<(Option<InternalState>, Percept)> {
        let internal_state = match &self.internal_state {
            Some(state) => Some(state.evaluate(evaluator)?),
            None => None,
        };
        Some((internal_state, self.percept))
    }
}

/// An entry of `next` or of `action`.
#[derive(Debug)]
pub(super) struct RuleTemplate<K, V> {
    key: Option<K>,
    value: Option<V>,
    key_spelling: String,
    key_span: Range<usize>,
}

impl<K, V> RuleTemplate<K, V> {
    /// `key` and `value` were parsed from `entry`.
    pub fn new(entry: &TomlEntry, key: Option<K>, value: Option<V>) -> Self {
        Self {
            key,
            value,
            key_spelling: entry.key.clone(),
            key_span: entry.key_span.clone(),
        }
    }
}

/// Duplicate keys are detected after evaluation, since two counts may be equal in only one variant.
fn evaluate_rules<K, V, Key: Copy + Hash + Ord, Value>(
    rules: &[RuleTemplate<K, V>],
    evaluate_key: impl Fn(&K, &mut Evaluator) -> Option<Key>,
    evaluate_value: impl Fn(&V, &mut Evaluator) -> Option<Value>,
    evaluator: &mut Evaluator,
) -> BTreeMap<Key, Value> {
    let mut seen_keys = FxHashSet::default();
    let mut values_by_key = BTreeMap::new();
    for rule in rules {
        let key = rule
            .key
            .as_ref()
            .and_then(|key| evaluate_key(key, evaluator));
        let value = rule
            .value
            .as_ref()
            .and_then(|value| evaluate_value(value, evaluator));
        if key.is_some_and(|key| !seen_keys.insert(key)) {
            report_duplicate_key(&rule.key_spelling, &rule.key_span, evaluator);
        } else {
            values_by_key.extend(key.zip(value));
        }
    }
    values_by_key
}
