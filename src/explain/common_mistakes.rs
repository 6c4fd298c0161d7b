//! The mistake kinds that several question kinds share.

use crate::question::MistakeKind;

pub const ACTS_BEFORE_UPDATING: MistakeKind = MistakeKind::new(
    "acts-before-updating",
    "acting before the memory is updated",
);
pub const JUDGES_BY_BEST_CASE: MistakeKind =
    MistakeKind::new("best-outcome", "judging an agent by its best outcome");
pub const USES_BEST_RUN_ONLY: MistakeKind =
    MistakeKind::new("best-run", "looking only at the best run");
pub const COMPARES_UNREACHABLE: MistakeKind = MistakeKind::new(
    "compares-unreachable",
    "comparing rows that can never be used",
);
pub const ACCEPTS_OPTIMISTIC_SUCCESS: MistakeKind = MistakeKind::new(
    "hopes-for-luck",
    "settling for an agent that only sometimes succeeds",
);
pub const JUDGES_BY_SYNTAX: MistakeKind = MistakeKind::new(
    "judges-by-form",
    "judging by how a table is written, not by what it says",
);
pub const LAST_STATE_ONLY: MistakeKind =
    MistakeKind::new("last-state-only", "looking only at a run's last state");
pub const LAST_TRANSITION_ONLY: MistakeKind =
    MistakeKind::new("last-step-only", "using only the last step's probability");
pub const UNWEIGHTED_AVERAGE: MistakeKind =
    MistakeKind::new("plain-average", "treating all runs as equally likely");
pub const COUNTS_STATES_NOT_PERCEPTS: MistakeKind = MistakeKind::new(
    "states-for-percepts",
    "counting states where the agent sees only percepts",
);
pub const JUDGES_BY_WORST_CASE: MistakeKind =
    MistakeKind::new("worst-outcome", "judging an agent by its worst outcome");
