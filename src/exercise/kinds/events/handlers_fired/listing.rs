//! Generates agent types with event handlers, and presents them as a listing.

use std::cmp::Ordering;

use super::HandlersFiredConfig;
use crate::exercise::kinds::events::code_listing::{format_code_block, format_highlightable_code};
use crate::exercise::prelude::*;
use crate::model::units::events::{
    EventDispatcher, EventHandler, GuardBound, HandlerGuard, ParentForest,
};

/// Each entry has a base type and two types that extend it.
const EVENT_NAMES: [[&str; 3]; 3] = [
    ["Alarm", "Fire", "Leak"],
    ["Signal", "Ping", "Beep"],
    ["Order", "Buy", "Sell"],
];
/// Each entry has a base type and two types that may extend it.
const AGENT_NAMES: [[&str; 3]; 3] = [
    ["Robot", "Guard", "Porter"],
    ["Worker", "Picker", "Packer"],
    ["Vehicle", "Van", "Drone"],
];
const GENERIC_EVENT_NAMES: [&str; 2] = ["Found", "Lost"];
const TYPE_ARGUMENT_NAMES: [&str; 2] = ["Key", "Coin"];
const ATTRIBUTE_NAME: &str = "limit";

pub(super) struct HandlerListing {
    pub dispatcher: EventDispatcher,
    pub event_names: Vec<&'static str>,
    agent_names: [&'static str; 3],
    has_generic_events: bool,
}

impl HandlerListing {
    pub fn generate(config: &HandlersFiredConfig, rng: &mut SeededRng) -> Self {
        let (event_names, event_parents) = if config.generics {
            (GENERIC_EVENT_NAMES.to_vec(), vec![None, None])
        } else {
            let names = rng.choose_from_array(EVENT_NAMES);
            (names.to_vec(), vec![None, Some(0), Some(0)])
        };
        let (declaring_types, agent_parents) = if config.inheritance {
            let parents = vec![None, Some(0), Some(rng.random_index(2))];
            (vec![0, 0, 1, 1, 2, 2], parents)
        } else {
            (vec![0; 5], vec![None])
        };
        let handlers = declaring_types
            .into_iter()
            .map(|agent_type| generate_handler(config, rng, agent_type, event_names.len()))
            .collect();
        let dispatcher = EventDispatcher {
            event_hierarchy: ParentForest(event_parents),
            agent_hierarchy: ParentForest(agent_parents),
            agent_attribute: rng.random_integer_between(3, 7),
            handlers,
        };
        Self {
            dispatcher,
            event_names,
            agent_names: rng.choose_from_array(AGENT_NAMES),
            has_generic_events: config.generics,
        }
    }

    pub fn build_statement(&self) -> Document {
        let mut figures = vec![Figure::CodeListing(self.format_agent_type_declaration(0))];
        if self.agent_type_count() > 1 {
            let subtypes = (1..self.agent_type_count())
                .flat_map(|agent_type| self.format_agent_type_declaration(agent_type));
            figures.push(Figure::CodeListing(subtypes.collect()));
        }
        let introduction =
            self.describe_event_type_relationships() + " In a guard, level is the event's level.";
        Document::from(introduction).with_figures(figures)
    }

    fn describe_event_type_relationships(&self) -> Text {
        let names = self
            .event_names
            .iter()
            .copied()
            .map(Text::identifier)
            .collect_vec();
        if self.has_generic_events {
            text!(
                "The events {} take a type argument: {} are unrelated types, and ? fits any.",
                Text::join_with_conjunction(names, "and"),
                Text::join_with_conjunction(TYPE_ARGUMENT_NAMES.map(Text::identifier), "and")
            )
        } else {
            text!(
                "The events {} extend {}, so each counts as that too.",
                Text::join_with_conjunction(&names[1..], "and"),
                &names[0]
            )
        }
    }

    fn format_agent_type_declaration(&self, agent_type: usize) -> Vec<Text> {
        let name = self.agent_names[agent_type];
        let header = match self.dispatcher.agent_hierarchy.0[agent_type] {
            Some(parent) => format!("agent {name} extends {}", self.agent_names[parent]),
            None => format!("agent {name}"),
        };
        let mut body = Vec::new();
        if agent_type == 0 && self.agent_type_count() > 1 {
            let value = self.dispatcher.agent_attribute;
            body.push(Text::verbatim(format!("var {ATTRIBUTE_NAME} = {value}")));
        }
        for (index, handler) in self.dispatcher.handlers.iter().enumerate() {
            if handler.agent_type == agent_type {
                body.push(self.format_handler(index, handler));
            }
        }
        format_code_block(&header, body)
    }

    fn format_handler(&self, index: usize, handler: &EventHandler) -> Text {
        let event = self.format_event_type(handler.event_type, handler.type_argument);
        let guard = handler.guard.map_or_default(format_guard);
        let label = format_handler_label(index);
        format_highlightable_code(format!("on {event}{guard} {{ {label} }}"), index)
    }

    pub fn format_event_type(&self, event_type: usize, type_argument: Option<usize>) -> String {
        let name = self.event_names[event_type];
        if !self.has_generic_events {
            return name.into();
        }
        let argument = type_argument.map_or("?", |index| TYPE_ARGUMENT_NAMES[index]);
        format!("{name}<{argument}>")
    }

    pub fn format_agent_type(&self, agent_type: usize) -> Text {
        Text::identifier(self.agent_names[agent_type])
    }

    fn agent_type_count(&self) -> usize {
        self.dispatcher.agent_hierarchy.0.len()
    }
}

/// Each question's code depends on the RNG calls for `bound` and `type_argument`, even where their
/// results are unused.
fn generate_handler(
    config: &HandlersFiredConfig,
    rng: &mut SeededRng,
    agent_type: usize,
    event_type_count: usize,
) -> EventHandler {
    let bound = if config.inheritance && rng.random_bool_with_probability(1, 2) {
        GuardBound::AgentAttribute
    } else {
        GuardBound::Constant(rng.random_integer_between(3, 7))
    };
    let guard = rng.random_bool_with_probability(1, 2).then(|| {
        let ordering = rng.choose_from_array([Ordering::Greater, Ordering::Less]);
        HandlerGuard(ordering, bound)
    });
    let type_argument = rng.choose_from_array([None, Some(0), Some(1)]);
    EventHandler {
        agent_type,
        event_type: rng.random_index(event_type_count),
        type_argument: if config.generics { type_argument } else { None },
        guard,
    }
}

/// Formats the guard in brackets, with a leading space.
fn format_guard(HandlerGuard(ordering, bound): HandlerGuard) -> String {
    let operator = format_comparison_operator(ordering);
    match bound {
        GuardBound::Constant(value) => format!(" [level {operator} {value}]"),
        GuardBound::AgentAttribute => format!(" [level {operator} {ATTRIBUTE_NAME}]"),
    }
}

pub(super) fn format_comparison_operator(ordering: Ordering) -> &'static str {
    match ordering {
        Ordering::Less => "<",
        Ordering::Equal => "==",
        Ordering::Greater => ">",
    }
}

pub(super) fn format_handler_label(index: usize) -> String {
    format!("h{}", index + 1)
}
