//! Describes a state-based agent, as tables or as a state diagram.
//!
//! Where a function takes both, `agent` is the state-based agent inside `named_agent`, which
//! supplies the names of the internal states.

use std::iter::once;

use itertools::Itertools;

use super::{HighlightTarget, ScenarioFormatter};
use crate::document::{Document, Figure, Graph, GraphEdge, SettingKey, Table, Text, text};
use crate::model::{AffineInternalStateUpdate, InternalState, Percept, StateBasedAgent};
use crate::scenario::NamedAgent;

const ACTION_TABLE_HEADERS: [&str; 2] = ["When i is", "it does"];

impl ScenarioFormatter<'_> {
    pub fn format_internal_state(self, named_agent: &NamedAgent, state: InternalState) -> Text {
        Text::identifier(named_agent.format_internal_state(state))
    }

    /// Describes the control loop of `agent`, and its see, next and action functions.
    pub fn describe_state_based_agent(
        self,
        named_agent: &NamedAgent,
        agent: &StateBasedAgent,
    ) -> Document {
        let introduction = text!(
            "Agent {} has a memory i, which starts at {}. On each percept it first updates i, and \
             then acts on the new i.",
            Text::identifier(&named_agent.name),
            self.format_internal_state(named_agent, agent.initial_state),
        );
        let tables = if agent.is_counter {
            vec![
                self.build_counter_update_table(agent),
                self.build_counter_action_table(agent),
            ]
        } else {
            self.build_next_and_action_tables(named_agent, agent)
        };
        let perception = self.describe_perception(&agent.see);
        Document::from(Text::join([introduction, perception], " "))
            .with_figures(tables.into_iter().map(Figure::from))
            .with_setting_key(SettingKey::Agent(named_agent.name.clone()))
    }

    /// Returns every percept that `agent` can receive or has an entry for, in ascending order.
    pub fn list_possible_percepts(self, agent: &StateBasedAgent) -> Vec<Percept> {
        let state_percepts = self.names.all_states().map(|state| agent.see.see(state));
        state_percepts
            .chain(agent.next.keys().map(|&(_, percept)| percept))
            .chain(self.scenario.input_percepts.iter().copied())
            .sorted()
            .dedup()
            .collect()
    }

    /// Returns the tables of next and of action, which have a row for each named internal state.
    pub fn build_next_and_action_tables(
        self,
        named_agent: &NamedAgent,
        agent: &StateBasedAgent,
    ) -> Vec<Table> {
        vec![
            self.build_next_function_table(named_agent, agent),
            self.build_action_table(named_agent, agent),
        ]
    }

    fn build_next_function_table(self, named_agent: &NamedAgent, agent: &StateBasedAgent) -> Table {
        let percepts = self.list_possible_percepts(agent);
        let percept_headers = percepts
            .iter()
            .map(|&percept| text!("{} gives", self.format_name(percept)));
        let rows = iter_named_internal_states(named_agent).map(|state| {
            let cells = percepts.iter().map(|&percept| {
                let target = HighlightTarget::NextEntry(Some(state), percept);
                self.format_internal_state(named_agent, agent.next(state, percept))
                    .with_highlight_id(target.to_highlight_id())
            });
            let state_name = self.format_internal_state(named_agent, state);
            once(state_name).chain(cells).collect_vec()
        });
        Table::new(once(text!("If i was")).chain(percept_headers), rows)
    }

    fn build_action_table(self, named_agent: &NamedAgent, agent: &StateBasedAgent) -> Table {
        let rows = iter_named_internal_states(named_agent).map(|state| {
            let action = agent
                .action(state)
                .map_or("no rule".into(), |action| self.format_name(action));
            let cells = [self.format_internal_state(named_agent, state), action];
            assign_highlight_id_to_row(cells, HighlightTarget::ActionEntry(state))
        });
        Table::new(ACTION_TABLE_HEADERS, rows)
    }

    fn build_counter_update_table(self, agent: &StateBasedAgent) -> Table {
        let percepts = self.list_possible_percepts(agent).into_iter();
        let rows = percepts.flat_map(|percept| self.build_counter_update_rows(agent, percept));
        Table::new(["On percept", "i becomes"], rows)
    }

    /// Returns a row for each entry of next for `percept` that applies to one counter value,
    /// followed by a row for all other values.
    fn build_counter_update_rows(
        self,
        agent: &StateBasedAgent,
        percept: Percept,
    ) -> Vec<[Text; 2]> {
        let mut rows = Vec::new();
        for (&(state, entry_percept), &update) in &agent.next {
            if let Some(InternalState(count)) = state
                && entry_percept == percept
            {
                let condition = text!("{} when i is {}", self.format_name(percept), count);
                let cells = [condition, format_counter_update(update)];
                rows.push(assign_highlight_id_to_row(
                    cells,
                    HighlightTarget::NextEntry(state, percept),
                ));
            }
        }
        let default_entry = agent.next.get(&(None, percept)).copied();
        let default_update = default_entry.unwrap_or(AffineInternalStateUpdate::from_increment(0));
        let condition =
            self.format_name(percept) + text!(" otherwise").include_if(!rows.is_empty());
        let cells = [condition, format_counter_update(default_update)];
        rows.push(assign_highlight_id_to_row(
            cells,
            HighlightTarget::NextEntry(None, percept),
        ));
        rows
    }

    /// Returns a row for each range of counter values. A range ends where the next one starts.
    fn build_counter_action_table(self, agent: &StateBasedAgent) -> Table {
        let later_starts = agent.actions.keys().skip(1);
        let range_ends = later_starts.map(|start| Some(start.0 - 1)).chain([None]);
        let rows = std::iter::zip(&agent.actions, range_ends).map(|((&start, &action), end)| {
            let range = match end {
                None => text!("{} or more", start.0),
                Some(end) if end == start.0 => end.into(),
                Some(end) => text!("{} to {}", start.0, end),
            };
            let cells = [range, self.format_name(action)];
            assign_highlight_id_to_row(cells, HighlightTarget::ActionEntry(start))
        });
        Table::new(ACTION_TABLE_HEADERS, rows)
    }

    /// Draws a node for each internal state and its action, and edges for the entries of next.
    pub fn build_internal_state_diagram(
        self,
        named_agent: &NamedAgent,
        agent: &StateBasedAgent,
    ) -> Figure {
        let states = iter_named_internal_states(named_agent).collect_vec();
        let nodes = states.iter().map(|&state| {
            let action = agent.action(state).map(|action| self.format_name(action));
            text!(
                "{}: {}",
                self.format_internal_state(named_agent, state),
                action
            )
            .with_highlight_id(HighlightTarget::ActionEntry(state).to_highlight_id())
        });
        let percepts = self.list_possible_percepts(agent);
        let mut edges = Vec::new();
        for (&source, &target) in states.iter().cartesian_product(&states) {
            let percept_names = percepts
                .iter()
                .filter(|&&percept| agent.next(source, percept) == target)
                .map(|&percept| {
                    let entry = HighlightTarget::NextEntry(Some(source), percept);
                    self.format_name(percept)
                        .with_highlight_id(entry.to_highlight_id())
                });
            let label = Text::join(percept_names, ", ");
            if !label.is_empty() {
                edges.push(GraphEdge {
                    source: source.0 as usize,
                    label,
                    target: target.0 as usize,
                });
            }
        }
        Figure::Graph(Graph {
            nodes: nodes.collect(),
            edges,
        })
    }
}

fn iter_named_internal_states(agent: &NamedAgent) -> impl Iterator<Item = InternalState> {
    (0..agent.internal_state_names.len() as i64).map(InternalState)
}

fn assign_highlight_id_to_row(cells: [Text; 2], target: HighlightTarget) -> [Text; 2] {
    let highlight_id = target.to_highlight_id();
    cells.map(|cell| cell.with_highlight_id(highlight_id))
}

fn format_counter_update(
    AffineInternalStateUpdate { multiplier, offset }: AffineInternalStateUpdate,
) -> Text {
    let product = if multiplier == 1 {
        text!("i")
    } else {
        text!("{} × i", multiplier)
    };
    match (multiplier, offset) {
        (0, _) => offset.into(),
        (1, 0) => text!("i (no change)"),
        (_, 0) => product,
        (_, 1..) => text!("{} + {}", product, offset),
        _ => text!("{} − {}", product, -offset),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_update_omits_terms_that_have_no_effect() {
        let updates = [(0, 3), (1, 0), (2, 0), (1, 1), (2, -1)].map(|(multiplier, offset)| {
            format_counter_update(AffineInternalStateUpdate { multiplier, offset }).to_string()
        });
        assert_eq!(
            updates,
            ["3", "i (no change)", "2 × i", "i + 1", "2 × i − 1"]
        );
    }
}
