//! The kinds of question about state-based agents: see, next and action (Wooldridge §2.5).

mod chosen_agent;
mod complete_machine;
mod equivalent_standard_agent;
mod find_percepts;
mod input_sequence;
mod percept_classes;
mod trace;

use crate::exercise::kind::{KindRegistration, register_kind};

pub const KINDS: &[KindRegistration] = &[
    register_kind::<trace::TraceConfig>(),
    register_kind::<percept_classes::PerceptClassesConfig>(),
    register_kind::<equivalent_standard_agent::StandardTwinConfig>(),
    register_kind::<find_percepts::FindPerceptsConfig>(),
    register_kind::<complete_machine::CompleteMachineConfig>(),
];
