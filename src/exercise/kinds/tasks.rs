//! Registers the kinds of question on tasks and the three senses of success (Wooldridge §2.6).

mod build_agent;
mod failing_run;
mod run_succeeds;
mod success;
mod success_probability;
mod task_kind;

use crate::exercise::kind::{KindRegistration, register_kind};

pub const KINDS: &[KindRegistration] = &[
    register_kind::<task_kind::TaskKindConfig>(),
    register_kind::<run_succeeds::RunSucceedsConfig>(),
    register_kind::<success::SuccessConfig>(),
    register_kind::<success_probability::SuccessProbabilityConfig>(),
    register_kind::<failing_run::FailingRunConfig>(),
    register_kind::<build_agent::BuildAgentConfig>(),
];
