//! Parses the environment of a world file: its start, τ, scores, costs, perception and task.

use rustc_hash::FxHashSet;

use super::WorldParser;
use super::number_table::NumberTableTemplate;
use super::run_probabilities::RunProbabilitiesTemplate;
use super::schema::{TASK_KEYS, TransitionKeyMode};
use super::successors::SuccessorsTemplate;
use super::symbol_table::DuplicateKeyDetector;
use super::symbol_uses::SymbolKind;
use crate::model::{
    Percept, PerceptionFunction, RunElement, RunPattern, Scoring, Successors, SuffixTable, Task,
    World,
};
use crate::scenario::MAX_HORIZON;
use crate::source::{Evaluator, SpannedExpr, TomlEntry, TomlValue};

/// A [`World`] whose numbers are expressions.
#[derive(Debug)]
pub(super) struct EnvironmentTemplate {
    initial_states: SuccessorsTemplate,
    horizon: Option<SpannedExpr>,
    transitions: Vec<(Option<RunPattern>, SuccessorsTemplate)>,
    scoring: Scoring,
    state_scores: NumberTableTemplate,
    action_costs: NumberTableTemplate,
    pub run_probabilities: RunProbabilitiesTemplate,
    pub see: PerceptionFunction,
    task: Task,
}

impl EnvironmentTemplate {
    pub fn has_initial_state(&self) -> bool {
        !self.initial_states.collect_states().is_empty()
    }

    pub fn evaluate(&self, evaluator: &mut Evaluator) -> World {
        World {
            initial_states: self.initial_states.evaluate(evaluator),
            horizon: self.evaluate_horizon(evaluator),
            transitions: self.evaluate_transitions(evaluator),
            scoring: self.scoring,
            state_scores: self.state_scores.evaluate(evaluator),
            action_costs: self.action_costs.evaluate(evaluator),
            run_probabilities: self.run_probabilities.evaluate(evaluator),
            see: self.see.clone(),
            task: self.task.clone(),
        }
    }

    fn evaluate_horizon(&self, evaluator: &mut Evaluator) -> Option<usize> {
        let expression = self.horizon.as_ref()?;
        let horizon =
            evaluator.evaluate_integer(expression, "the horizon", 0..=MAX_HORIZON as i64)?;
        Some(horizon as usize)
    }

    fn evaluate_transitions(&self, evaluator: &mut Evaluator) -> SuffixTable<Successors> {
        self.transitions
            .iter()
            .filter_map(|(pattern, successors)| {
                let successors = successors.evaluate(evaluator);
                Some((pattern.clone()?, successors))
            })
            .collect()
    }
}

impl WorldParser<'_> {
    pub(super) fn parse_environment(&mut self, table: &TomlValue) -> EnvironmentTemplate {
        if !is_agent_trace_only_world(table) {
            self.reader.require_key(table, "start", "start = \"e0\"");
            let example = "[transitions] and then \"e0 a0\" = [\"e1\", \"e2\"]";
            self.reader.require_key(table, "transitions", example);
        }
        let initial_states = table
            .get("start")
            .map_or_default(|value| self.parse_initial_states(value));
        let horizon = table
            .get("horizon")
            .and_then(|value| self.reader.parse_number_expression(value));
        let transitions = self.parse_transitions(table, &initial_states);
        let scoring = table
            .get("scoring")
            .and_then(|value| self.reader.deserialize_value(value));
        let scores = self
            .reader
            .read_table_entries(table, "utility", "utility = { e1 = 8 }");
        let state_scores = self.parse_number_table(scores, SymbolKind::State);
        let costs = self
            .reader
            .read_table_entries(table, "costs", "costs = { a1 = 0.5 }");
        let action_costs = self.parse_number_table(costs, SymbolKind::Action);
        EnvironmentTemplate {
            transitions,
            initial_states,
            horizon,
            scoring: scoring.unwrap_or_default(),
            state_scores,
            action_costs,
            run_probabilities: self.parse_run_probabilities(table),
            see: self.parse_perception(table),
            task: table
                .get("task")
                .map_or_default(|task| self.parse_task(task)),
        }
    }

    /// Parses the key of `entry` as a run pattern whose last name has `last_kind`.
    pub(super) fn parse_run_pattern_key(
        &mut self,
        entry: &TomlEntry,
        last_kind: SymbolKind,
    ) -> Option<RunPattern> {
        self.symbols
            .resolve_run_pattern(&entry.key, &entry.key_span, last_kind, self.reader)
    }

    pub(super) fn parse_percept(&mut self, value: &TomlValue) -> Option<Percept> {
        let name = self.reader.read_string(value)?;
        self.symbols.resolve_percept(name, &value.span, self.reader)
    }

    /// Parses the `see` of `table`, which is a world or a state-based agent.
    pub(super) fn parse_perception(&mut self, table: &TomlValue) -> PerceptionFunction {
        let entries = self
            .reader
            .read_table_entries(table, "see", "see = { e1 = \"dark\" }");
        let mut states = DuplicateKeyDetector::new();
        entries
            .iter()
            .filter_map(|entry| {
                let state = self
                    .symbols
                    .resolve_state(&entry.key, &entry.key_span, self.reader)?;
                let percept = self.parse_percept(&entry.value)?;
                states
                    .insert_entry_or_report_duplicate(state, entry, self.reader)
                    .then_some((state, percept))
            })
            .collect()
    }

    fn parse_initial_states(&mut self, value: &TomlValue) -> SuccessorsTemplate {
        let is_empty_table = value.is_table() && value.entries().is_empty();
        if is_empty_table || value.as_list().is_empty() {
            let fix = "name one, as in start = \"e0\"";
            self.reader
                .report_error(&value.span, "there is no state to start in", fix);
        }
        self.parse_successors(value)
    }

    fn parse_transitions(
        &mut self,
        table: &TomlValue,
        initial_states: &SuccessorsTemplate,
    ) -> Vec<(Option<RunPattern>, SuccessorsTemplate)> {
        let key_mode = table
            .get("keys")
            .and_then(|value| self.reader.deserialize_value(value));
        let anchors_every_key = key_mode == Some(TransitionKeyMode::WholeRun);
        let initial_states: FxHashSet<_> = initial_states
            .collect_states()
            .into_iter()
            .map(RunElement::from)
            .collect();
        let mut patterns = DuplicateKeyDetector::new();
        let mut transitions = Vec::new();
        for entry in self
            .reader
            .read_table_entries(table, "transitions", "[transitions]")
        {
            let pattern = self.parse_run_pattern_key(entry, SymbolKind::Action);
            let successors = self.parse_successors(&entry.value);
            let Some(mut pattern) = pattern else {
                transitions.push((None, successors));
                continue;
            };
            if anchors_every_key && !pattern.is_anchored {
                if !initial_states.is_empty() && !initial_states.contains(&pattern.elements[0]) {
                    let message = format!(
                        "“{}” is not a whole run, since it does not begin at the start",
                        entry.key
                    );
                    let fix = "write the run from its start, or remove keys = \"whole-run\"";
                    self.reader.report_error(&entry.key_span, message, fix);
                }
                pattern.is_anchored = true;
            }
            let is_new =
                patterns.insert_entry_or_report_duplicate(pattern.clone(), entry, self.reader);
            transitions.push((is_new.then_some(pattern), successors));
        }
        transitions
    }

    fn parse_task(&mut self, table: &TomlValue) -> Task {
        self.reader.reject_unknown_keys(table, &[TASK_KEYS]);
        let goals = table.get_list("reach");
        let bad_states = table.get_list("avoid");
        if goals.is_empty() && (table.contains_key("reach") || bad_states.is_empty()) {
            let span = &table.get("reach").unwrap_or(table).span;
            let fix = "list states under reach or avoid, as in reach = [\"e3\"], and leave out an \
                       empty list";
            self.reader
                .report_error(span, "this names no state to reach or avoid", fix);
        }
        Task {
            goal_patterns: self.parse_task_patterns(goals),
            bad_patterns: self.parse_task_patterns(bad_states),
        }
    }

    fn parse_task_patterns(&mut self, values: &[TomlValue]) -> SuffixTable<()> {
        let mut patterns = DuplicateKeyDetector::new();
        values
            .iter()
            .filter_map(|value @ TomlValue { span, .. }| {
                let key = self.reader.read_string(value)?;
                let pattern =
                    self.symbols
                        .resolve_run_pattern(key, span, SymbolKind::State, self.reader)?;
                let is_new =
                    patterns.insert_or_report_duplicate(pattern.clone(), key, span, self.reader);
                is_new.then_some((pattern, ()))
            })
            .collect()
    }
}

/// Returns whether the world in `table` only traces state-based agents, and needs no environment.
fn is_agent_trace_only_world(table: &TomlValue) -> bool {
    let has_agents_without_start = table.contains_key("machines") && !table.contains_key("start");
    !table.contains_key("transitions")
        && (table.contains_key("percepts") || has_agents_without_start)
}
