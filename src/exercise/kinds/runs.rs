//! The kinds of question about runs and environments (Wooldridge §2.5).

mod check_run;
mod environment_kind;
mod list_runs;
mod next_states;
mod runs_ideas;

use crate::exercise::kind::{KindRegistration, register_kind};
use crate::question::MistakeKind;

const IGNORES_HISTORY: MistakeKind =
    MistakeKind::new("ignores-history", "ignoring how a state was reached");

pub const KINDS: &[KindRegistration] = &[
    register_kind::<next_states::NextStatesConfig>(),
    register_kind::<check_run::CheckRunConfig>(),
    register_kind::<list_runs::ListRunsConfig>(),
    register_kind::<environment_kind::EnvironmentKindConfig>(),
    register_kind::<runs_ideas::RunsIdeasConfig>(),
];
