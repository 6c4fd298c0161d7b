//! The rational agent (after Russell and Norvig): it maximises expected performance, given its
//! percept sequence.

mod belief;
mod evaluation;
mod table_agent;

pub use self::belief::{Belief, SuccessOrFailureAction};
pub use self::evaluation::{EpisodeScores, GainAndCostTotals, compute_square_root};
pub use self::table_agent::TableDrivenAgent;
