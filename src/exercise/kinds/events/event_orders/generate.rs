//! Generates a small program of event handlers.

use super::EventOrdersConfig;
use crate::exercise::prelude::*;
use crate::model::units::events::{
    EventProgram, HandlerDefinition, HandlerStatement, HandlerTrigger, PrintedLineIndex,
};

pub(super) const PARENT_INDEX: usize = 0;
pub(super) const CHILD_INDEX: usize = 1;
/// The id of the program's only event.
const EVENT_ID: usize = 0;
/// A print statement whose line [`number_printed_lines`] has yet to assign.
const PRINT: HandlerStatement = HandlerStatement::Print(PrintedLineIndex(0));

pub(super) fn generate_program(config: &EventOrdersConfig, rng: &mut SeededRng) -> EventProgram {
    let mut body = vec![PRINT, HandlerStatement::Emit(EVENT_ID)];
    if config.spawn {
        body.push(HandlerStatement::Spawn(CHILD_INDEX));
    }
    if rng.random_bool_with_probability(1, 2) {
        body.push(PRINT);
    }
    let body = rng.shuffle_items(body);
    let mut handlers = vec![build_parent_agent_handler(HandlerTrigger::Initialize, body)];

    let on_event = HandlerTrigger::Event(EVENT_ID);
    if config.death {
        let body = rng.shuffle_items([PRINT, HandlerStatement::KillMe]);
        handlers.push(build_parent_agent_handler(on_event, body));
        handlers.push(build_parent_agent_handler(
            HandlerTrigger::Destroy,
            vec![PRINT],
        ));
    } else {
        let print_counts = if config.spawn {
            rng.choose_from_array([&[1, 1][..], &[2], &[1]])
        } else {
            rng.choose_from_array([&[2, 1][..], &[1, 2], &[2, 2], &[1, 1, 1]])
        };
        for &print_count in print_counts {
            handlers.push(build_parent_agent_handler(
                on_event,
                vec![PRINT; print_count],
            ));
        }
    }
    if config.spawn {
        handlers.push(HandlerDefinition {
            agent_index: CHILD_INDEX,
            trigger: HandlerTrigger::Initialize,
            body: vec![PRINT; rng.random_count(IntRange(1, 2))],
        });
    }
    number_printed_lines(&mut handlers);
    EventProgram(handlers)
}

pub(super) fn build_parent_agent_handler(
    trigger: HandlerTrigger,
    body: Vec<HandlerStatement>,
) -> HandlerDefinition {
    HandlerDefinition {
        agent_index: PARENT_INDEX,
        trigger,
        body,
    }
}

fn number_printed_lines(handlers: &mut [HandlerDefinition]) {
    let prints = handlers
        .iter_mut()
        .flat_map(|handler| &mut handler.body)
        .filter(|statement| **statement == PRINT);
    for (index, statement) in prints.enumerate() {
        *statement = HandlerStatement::Print(PrintedLineIndex(index));
    }
}
