//! Parses the list of agents in a world file, and the rules of each standard agent.

use rustc_hash::FxHashSet;

use super::WorldParser;
use super::environment::EnvironmentTemplate;
use super::state_based_template::StateBasedAgentTemplate;
use super::symbol_table::DuplicateKeyDetector;
use super::symbol_uses::SymbolKind;
use crate::model::{
    Agent, Percept, PerceptionFunction, RunElement, RunPattern, StandardAgent, State,
};
use crate::notation::normalize_name;
use crate::scenario::NamedAgent;
use crate::source::{Evaluator, TomlEntry, TomlValue};

#[derive(Debug)]
pub(super) enum AgentTemplate {
    /// A standard agent has no numbers, so it is the same in every variant.
    Standard(NamedAgent),
    StateBased(StateBasedAgentTemplate),
}

impl AgentTemplate {
    pub fn evaluate(&self, evaluator: &mut Evaluator) -> Option<NamedAgent> {
        match self {
            Self::Standard(agent) => Some(agent.clone()),
            Self::StateBased(template) => template.evaluate(evaluator),
        }
    }
}

#[derive(Clone, Copy)]
enum AgentKind {
    Standard,
    StateBased,
}

impl AgentKind {
    fn table_key(self) -> &'static str {
        match self {
            Self::Standard => "agents",
            Self::StateBased => "machines",
        }
    }

    fn example_table_header(self) -> &'static str {
        match self {
            Self::Standard => "[agents.Ag1]",
            Self::StateBased => "[machines.Ag2]",
        }
    }
}

impl WorldParser<'_> {
    /// Returns the agents of both kinds, in file order.
    pub(super) fn parse_agents(
        &mut self,
        table: &TomlValue,
        environment: &EnvironmentTemplate,
    ) -> Vec<AgentTemplate> {
        let mut definitions = Vec::new();
        for kind in [AgentKind::Standard, AgentKind::StateBased] {
            let entries = self.reader.read_table_entries(
                table,
                kind.table_key(),
                kind.example_table_header(),
            );
            definitions.extend(entries.iter().map(|entry| (kind, entry)));
        }
        definitions.sort_by_key(|(_, entry)| entry.key_span.start);

        let mut names = DuplicateKeyDetector::new();
        let mut agents = Vec::new();
        for (kind, entry) in definitions {
            names.insert_entry_or_report_duplicate(normalize_name(&entry.key), entry, self.reader);
            let Some(rules) = self
                .reader
                .require_table(&entry.value, kind.example_table_header())
            else {
                continue;
            };
            match kind {
                AgentKind::Standard => {
                    let agent = self.parse_standard_agent(rules, &environment.see);
                    let named = NamedAgent::new(&entry.key, Agent::Standard(agent));
                    agents.push(AgentTemplate::Standard(named));
                }
                AgentKind::StateBased => {
                    let agent = self.parse_state_based_agent(&entry.key, &entry.value, environment);
                    agents.extend(agent.map(AgentTemplate::StateBased));
                }
            }
        }
        agents
    }

    pub(super) fn parse_input_percepts(&mut self, table: &TomlValue) -> Vec<Percept> {
        let values = table.get_list("percepts").iter();
        values
            .filter_map(|value| self.parse_percept(value))
            .collect()
    }

    /// Returns the image of `see`.
    pub(super) fn collect_possible_percepts(&self, see: &PerceptionFunction) -> FxHashSet<Percept> {
        let states = self.symbols.names.all_states();
        states.map(|state| see.see(state)).collect()
    }

    /// A rule whose key is valid both as states and as percepts is stored as both.
    fn parse_standard_agent(
        &mut self,
        rules: &[TomlEntry],
        see: &PerceptionFunction,
    ) -> StandardAgent {
        let possible_percepts = self.collect_possible_percepts(see);
        let mut patterns = DuplicateKeyDetector::new();
        let mut state_rules = Vec::new();
        let mut percept_rules = Vec::new();
        for rule in rules {
            let pattern = self.parse_run_pattern_key(rule, SymbolKind::Percept);
            let action = self.symbols.resolve_action(&rule.value, self.reader);
            let Some((pattern, action)) = pattern.zip(action) else {
                continue;
            };
            if !patterns.insert_entry_or_report_duplicate(pattern.clone(), rule, self.reader) {
                continue;
            }
            let is_perceivable = pattern.elements.iter().all(|element| match element {
                RunElement::Percept(percept) => possible_percepts.contains(percept),
                _ => true,
            });
            if let Some(state_pattern) = self.convert_to_state_pattern(&pattern) {
                state_rules.push((state_pattern, action));
            } else if !is_perceivable {
                let message = format!(
                    "“{}” is neither all in states nor all in the percepts of [see]",
                    rule.key
                );
                let fix = "write the key in one or the other";
                self.reader.report_error(&rule.key_span, message, fix);
            }
            if is_perceivable && !see.is_fully_observable() {
                percept_rules.push((pattern, action));
            }
        }
        StandardAgent {
            state_rules: state_rules.into_iter().collect(),
            percept_rules: percept_rules.into_iter().collect(),
            see: see.clone(),
        }
    }

    /// Returns `None` if `pattern` has a percept that is not the name of a state.
    fn convert_to_state_pattern(&self, pattern: &RunPattern) -> Option<RunPattern> {
        let state_count = self.symbols.names.states.len();
        let elements = pattern.elements.iter().map(|&element| match element {
            RunElement::Percept(Percept(index)) => {
                (index < state_count).then(|| State(index).into())
            }
            _ => Some(element),
        });
        Some(RunPattern {
            is_anchored: pattern.is_anchored,
            elements: elements.collect::<Option<_>>()?,
        })
    }
}
