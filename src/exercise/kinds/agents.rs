//! The kinds of question about standard and purely reactive agents (Wooldridge §2.5).

mod agent_kind;
mod agent_pair;
mod count_reactive;
mod count_standard;
mod distinguishing_run;
mod equivalent;

use crate::exercise::kind::{KindRegistration, register_kind};

pub const KINDS: &[KindRegistration] = &[
    register_kind::<count_reactive::CountReactiveConfig>(),
    register_kind::<count_standard::CountStandardConfig>(),
    register_kind::<agent_kind::AgentKindConfig>(),
    register_kind::<equivalent::EquivalentConfig>(),
    register_kind::<distinguishing_run::TellingRunConfig>(),
];
