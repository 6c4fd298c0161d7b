//! Converts a scenario to the keys and values of its world file, for the JSON and TOML writers.

use indexmap::IndexMap;
use itertools::Itertools;

use super::internal_state::COUNTER_VARIABLE;
use crate::model::{
    AffineInternalStateUpdate, Agent, InternalState, Number, PerceptionFunction, RunElement,
    Scoring, StandardAgent, StateBasedAgent, Successors, SuffixTable,
};
use crate::scenario::{NamedAgent, Scenario, TermNames};

pub(super) type Table = IndexMap<String, Value>;

pub(super) enum Value {
    Text(String),
    Integer(i64),
    /// An exact number, which each format writes in its own way.
    Number(Number),
    Names(Vec<String>),
    Table(Table),
}

/// The value of a top-level key.
pub(super) enum TopLevelItem {
    Value(Value),
    /// A table that has a header of its own in TOML.
    Section(Table),
    /// Tables by name, each of which has a header in TOML.
    Sections(IndexMap<String, Table>),
}

impl TopLevelItem {
    fn is_empty(&self) -> bool {
        match self {
            Self::Value(Value::Names(names)) => names.is_empty(),
            Self::Value(_) => false,
            Self::Section(table) => table.is_empty(),
            Self::Sections(tables) => tables.is_empty(),
        }
    }
}

/// Returns the top-level keys of the world file for `scenario`, without the empty ones.
pub(super) fn build_world_file_document(scenario: &Scenario) -> Vec<(&'static str, TopLevelItem)> {
    let Scenario { names, world, .. } = scenario;
    let scoring = (world.scoring != Scoring::Last).then_some(world.scoring);
    let values = [
        ("story", scenario.story.clone().map(Value::Text)),
        ("states", Some(Value::Names(names.states.clone()))),
        ("actions", Some(Value::Names(names.actions.clone()))),
        (
            "start",
            Some(convert_initial_states(names, &world.initial_states)),
        ),
        (
            "horizon",
            world.horizon.map(|horizon| Value::Integer(horizon as i64)),
        ),
        ("scoring", scoring.map(convert_scoring)),
    ];
    let sections = [
        ("transitions", convert_transitions(scenario)),
        ("probabilities", convert_run_probabilities(scenario)),
        ("utility", convert_number_table(names, &world.state_scores)),
        ("costs", convert_number_table(names, &world.action_costs)),
        ("see", convert_perception(names, &world.see)),
    ];
    let mut standard_agents = IndexMap::new();
    let mut state_based_agents = IndexMap::new();
    for named in &scenario.agents {
        let name = named.name.clone();
        match &named.agent {
            Agent::Standard(agent) => {
                standard_agents.insert(name, convert_standard_agent_rules(names, agent))
            }
            Agent::StateBased(agent) => {
                state_based_agents.insert(name, convert_state_based_agent(scenario, named, agent))
            }
        };
    }
    let percepts = scenario.input_percepts.iter();
    let percept_names = percepts
        .map(|&percept| names.name_of(percept).into())
        .collect();

    let mut document = Vec::new();
    for (key, value) in values {
        document.extend(value.map(|value| (key, TopLevelItem::Value(value))));
    }
    document.extend(sections.map(|(key, table)| (key, TopLevelItem::Section(table))));
    document.push(("agents", TopLevelItem::Sections(standard_agents)));
    document.push(("machines", TopLevelItem::Sections(state_based_agents)));
    document.push(("task", TopLevelItem::Section(convert_task(scenario))));
    document.push(("percepts", TopLevelItem::Value(Value::Names(percept_names))));
    document.retain(|(_, item)| !item.is_empty());
    // A file with `start` must have `transitions`, even if it is empty.
    if world.has_environment() && world.transitions.is_empty() {
        document.push(("transitions", TopLevelItem::Section(Table::new())));
    }
    document
}

fn convert_scoring(scoring: Scoring) -> Value {
    let keyword = match scoring {
        Scoring::Last => "last",
        Scoring::Sum => "sum",
        Scoring::Mean => "mean",
        Scoring::Worst => "worst",
        Scoring::Best => "best",
    };
    Value::Text(keyword.into())
}

fn convert_initial_states(names: &TermNames, initial_states: &Successors) -> Value {
    match initial_states.states().exactly_one() {
        Ok(state) => Value::Text(names.name_of(state).into()),
        Err(_) => convert_successors(names, initial_states),
    }
}

fn convert_transitions(Scenario { names, world, .. }: &Scenario) -> Table {
    let transitions = world.transitions.entries();
    let has_all_probabilities = transitions
        .iter()
        .flat_map(|(_, successors)| successors.iter())
        .all(|(_, probability)| probability.is_some());
    convert_suffix_table(names, &world.transitions, |successors| {
        // A single successor is certain in either form, so it is written like the others.
        if successors.len() == 1 && !has_all_probabilities {
            convert_successors_to_state_list(names, successors)
        } else {
            convert_successors(names, successors)
        }
    })
}

/// Returns a table of probabilities if `successors` has them, and otherwise a list.
fn convert_successors(names: &TermNames, successors: &Successors) -> Value {
    let distribution: Option<Table> = successors
        .iter()
        .map(|(state, probability)| {
            let probability = Value::Number(probability?.value().clone());
            Some((names.name_of(state).into(), probability))
        })
        .collect();
    match distribution {
        Some(table) if !table.is_empty() => Value::Table(table),
        _ => convert_successors_to_state_list(names, successors),
    }
}

fn convert_successors_to_state_list(names: &TermNames, successors: &Successors) -> Value {
    let states = successors.states();
    Value::Names(states.map(|state| names.name_of(state).into()).collect())
}

/// Every key of `[probabilities]` is a complete run, so none is written with `^`.
fn convert_run_probabilities(Scenario { names, world, .. }: &Scenario) -> Table {
    let entries = world.run_probabilities.entries().iter();
    entries
        .map(|(pattern, probability)| {
            let key = names.format_terms(pattern.elements.iter().copied());
            (key, Value::Number(probability.value().clone()))
        })
        .collect()
}

fn convert_number_table(names: &TermNames, table: &SuffixTable<Number>) -> Table {
    convert_suffix_table(names, table, |number| Value::Number(number.clone()))
}

fn convert_suffix_table<V>(
    names: &TermNames,
    table: &SuffixTable<V>,
    convert_value: impl Fn(&V) -> Value,
) -> Table {
    let entries = table.entries().iter();
    entries
        .map(|(pattern, value)| (names.format_run_pattern(pattern), convert_value(value)))
        .collect()
}

fn convert_perception(names: &TermNames, see: &PerceptionFunction) -> Table {
    let entries = see.to_sorted_entries().into_iter();
    entries
        .map(|(state, percept)| {
            (
                names.name_of(state).into(),
                convert_term_to_name_value(names, percept),
            )
        })
        .collect()
}

fn convert_term_to_name_value(names: &TermNames, term: impl Into<RunElement>) -> Value {
    Value::Text(names.name_of(term).into())
}

fn convert_task(Scenario { names, world, .. }: &Scenario) -> Table {
    let task = &world.task;
    let mut table = Table::new();
    for (key, patterns) in [
        ("reach", &task.goal_patterns),
        ("avoid", &task.bad_patterns),
    ] {
        if !patterns.is_empty() {
            let entries = patterns.entries().iter();
            let keys = entries.map(|(pattern, ())| names.format_run_pattern(pattern));
            table.insert(key.into(), Value::Names(keys.collect()));
        }
    }
    table
}

/// A rule that is stored for both states and percepts has one key, and so is written once.
fn convert_standard_agent_rules(names: &TermNames, agent: &StandardAgent) -> Table {
    [&agent.state_rules, &agent.percept_rules]
        .into_iter()
        .flat_map(|rules| {
            convert_suffix_table(names, rules, |&action| {
                convert_term_to_name_value(names, action)
            })
        })
        .collect()
}

fn convert_state_based_agent(
    Scenario { names, world, .. }: &Scenario,
    named: &NamedAgent,
    agent: &StateBasedAgent,
) -> Table {
    let mut next = Table::new();
    for (&(internal_state, percept), &update) in &agent.next {
        let prefix =
            internal_state.map_or_default(|state| named.format_internal_state(state) + " ");
        let value = if update.multiplier == 0 {
            convert_internal_state(named, agent, update.apply(agent.initial_state))
        } else {
            Value::Text(format_counter_update(update))
        };
        next.insert(prefix + names.name_of(percept), value);
    }
    let actions = agent.actions.iter().map(|(&internal_state, &action)| {
        (
            named.format_internal_state(internal_state),
            convert_term_to_name_value(names, action),
        )
    });
    let mut table = Table::from([
        (
            "start".into(),
            convert_internal_state(named, agent, agent.initial_state),
        ),
        ("next".into(), Value::Table(next)),
        ("action".into(), Value::Table(actions.collect())),
    ]);
    if agent.see != world.see {
        let see = convert_perception(names, &agent.see);
        table.insert("see".into(), Value::Table(see));
    }
    table
}

fn convert_internal_state(
    named: &NamedAgent,
    agent: &StateBasedAgent,
    state: InternalState,
) -> Value {
    if agent.is_counter {
        Value::Integer(state.0)
    } else {
        Value::Text(named.format_internal_state(state))
    }
}

fn format_counter_update(
    AffineInternalStateUpdate { multiplier, offset }: AffineInternalStateUpdate,
) -> String {
    let sign = if offset < 0 { '-' } else { '+' };
    let sum = format!("{COUNTER_VARIABLE} {sign} {}", offset.abs());
    if multiplier == 1 {
        sum
    } else {
        format!("{multiplier} * {sum}")
    }
}
