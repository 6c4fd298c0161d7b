//! Models each misconception about handlers as a rewrite of the program that behaves in that way.

use super::generate::build_parent_agent_handler;
use crate::exercise::prelude::*;
use crate::model::units::events::{
    EventProgram, HandlerDefinition, HandlerStatement, HandlerTrigger, PrintedLineIndex,
};

const EVENTS_NOT_DEFERRED: MistakeKind = MistakeKind::new(
    "events-not-held",
    "handling an event before Initialize has ended",
);
const SPAWN_BLOCKS: MistakeKind = MistakeKind::new(
    "spawn-waits",
    "making a parent wait for its child's Initialize",
);
const HANDLERS_RUN_SEQUENTIALLY: MistakeKind = MistakeKind::new(
    "handlers-in-turn",
    "running an event's handlers one after another",
);
const CONTINUES_AFTER_KILL: MistakeKind =
    MistakeKind::new("runs-after-death", "going on with a handler after killMe");

/// An event id that no generated program uses.
const STARTUP_EVENT_ID: usize = usize::MAX;

pub(super) struct MisconceptionWithOutputs {
    pub kind: MistakeKind,
    /// The outputs that would be possible if it were true.
    pub outputs: Vec<Vec<PrintedLineIndex>>,
    /// The feedback that follows the word "if".
    pub explanation: &'static str,
}

impl MisconceptionWithOutputs {
    fn new(kind: MistakeKind, program: &EventProgram, explanation: &'static str) -> Self {
        Self {
            kind,
            outputs: program.enumerate_output_orders(),
            explanation,
        }
    }
}

pub(super) fn list_misconceptions(program: &EventProgram) -> [MisconceptionWithOutputs; 4] {
    [
        MisconceptionWithOutputs::new(
            EVENTS_NOT_DEFERRED,
            &move_initialize_to_event_handler(program),
            "an event were handled during Initialize. But it is held until Initialize ends.",
        ),
        MisconceptionWithOutputs::new(
            SPAWN_BLOCKS,
            &inline_spawned_agents(program),
            "spawn waited for the child's Initialize. But the parent goes straight on.",
        ),
        MisconceptionWithOutputs::new(
            HANDLERS_RUN_SEQUENTIALLY,
            &merge_parallel_handlers(program),
            "an event's handlers ran one after another, in the order written. But they run in \
             parallel.",
        ),
        MisconceptionWithOutputs::new(
            CONTINUES_AFTER_KILL,
            &move_kill_to_handler_end(program),
            "the handler went on after killMe. But nothing after that call runs.",
        ),
    ]
}

/// Makes the parent's Initialize an ordinary handler, which does not defer the events it emits.
fn move_initialize_to_event_handler(program: &EventProgram) -> EventProgram {
    let mut handlers = program.0.clone();
    handlers[0].trigger = HandlerTrigger::Event(STARTUP_EVENT_ID);
    let body = vec![HandlerStatement::Emit(STARTUP_EVENT_ID)];
    handlers.push(build_parent_agent_handler(HandlerTrigger::Initialize, body));
    EventProgram(handlers)
}

fn inline_spawned_agents(program: &EventProgram) -> EventProgram {
    let mut handlers = program.0.clone();
    for handler in &mut handlers {
        handler.body = handler
            .body
            .iter()
            .flat_map(|&statement| replace_spawn_with_child_statements(program, statement))
            .collect();
    }
    EventProgram(handlers)
}

/// Returns the child's statements if `statement` spawns one, and otherwise `statement` itself.
fn replace_spawn_with_child_statements(
    program: &EventProgram,
    statement: HandlerStatement,
) -> Vec<HandlerStatement> {
    let HandlerStatement::Spawn(child_index) = statement else {
        return vec![statement];
    };
    let child_handlers = program
        .0
        .iter()
        .filter(|handler| handler.agent_index == child_index);
    concatenate_bodies(child_handlers)
}

fn merge_parallel_handlers(program: &EventProgram) -> EventProgram {
    let groups = program.0.chunk_by(|left, right| {
        left.agent_index == right.agent_index && left.trigger == right.trigger
    });
    let handlers = groups.map(|group| HandlerDefinition {
        body: concatenate_bodies(group.iter()),
        ..group[0]
    });
    EventProgram(handlers.collect())
}

fn move_kill_to_handler_end(program: &EventProgram) -> EventProgram {
    let mut handlers = program.0.clone();
    for handler in &mut handlers {
        handler
            .body
            .sort_by_key(|&statement| statement == HandlerStatement::KillMe);
    }
    EventProgram(handlers)
}

fn concatenate_bodies<'h>(
    handlers: impl Iterator<Item = &'h HandlerDefinition>,
) -> Vec<HandlerStatement> {
    handlers
        .flat_map(|handler| &handler.body)
        .copied()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::HandlerStatement::{Emit, KillMe, Print, Spawn};
    use super::*;

    const A: PrintedLineIndex = PrintedLineIndex(0);
    const B: PrintedLineIndex = PrintedLineIndex(1);

    #[test]
    fn an_event_that_is_not_deferred_can_be_handled_before_initialize_ends() {
        let program = EventProgram(vec![
            build_parent_agent_handler(HandlerTrigger::Initialize, vec![Emit(0), Print(A)]),
            build_parent_agent_handler(HandlerTrigger::Event(0), vec![Print(B)]),
        ]);
        let outputs = move_initialize_to_event_handler(&program).enumerate_output_orders();
        assert_eq!(outputs, [[B, A], [A, B]]);
    }

    #[test]
    fn a_blocking_spawn_prints_the_childs_lines_first() {
        let program = EventProgram(vec![
            build_parent_agent_handler(HandlerTrigger::Initialize, vec![Spawn(1), Print(A)]),
            HandlerDefinition {
                agent_index: 1,
                trigger: HandlerTrigger::Initialize,
                body: vec![Print(B)],
            },
        ]);
        assert_eq!(
            inline_spawned_agents(&program).enumerate_output_orders(),
            [[B, A]]
        );
    }

    #[test]
    fn sequential_handlers_print_in_the_order_written() {
        let program = EventProgram(vec![
            build_parent_agent_handler(HandlerTrigger::Initialize, vec![Emit(0)]),
            build_parent_agent_handler(HandlerTrigger::Event(0), vec![Print(A)]),
            build_parent_agent_handler(HandlerTrigger::Event(0), vec![Print(B)]),
        ]);
        assert_eq!(
            merge_parallel_handlers(&program).enumerate_output_orders(),
            [[A, B]]
        );
    }

    #[test]
    fn a_handler_that_continues_after_kill_prints_its_remaining_lines() {
        let handler =
            build_parent_agent_handler(HandlerTrigger::Initialize, vec![KillMe, Print(A)]);
        let program = EventProgram(vec![handler]);
        assert_eq!(
            move_kill_to_handler_end(&program).enumerate_output_orders(),
            [[A]]
        );
    }
}
