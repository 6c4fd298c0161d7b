//! The formal agent model in exact arithmetic, under Wooldridge's names (sections 2.5 and 2.6).
//!
//! | Definition | Item |
//! |---|---|
//! | E, Ac, R^E | [`State`], [`Action`], [`Run`] |
//! | Env = ⟨E, e0, τ⟩ | [`World`], [`World::tau`] |
//! | Ag: R^E → Ac | [`StandardAgent`] |
//! | Ag: E → Ac | [`ReactiveAgent`] |
//! | see: E → Per | [`PerceptionFunction`] |
//! | next: I × Per → I, action: I → Ac | [`StateBasedAgent`] |
//! | R(Ag, Env) | [`collect_run_set`] |
//! | P(r \| Ag, Env) | [`FinishedRun::probability`] |
//! | u: R → ℝ, EU(Ag, Env) | [`FinishedRun::utility`], [`expected_utility`] |
//! | Ψ: R → {0, 1}, P(Ψ \| Ag, Env) | [`FinishedRun::is_successful`], [`success_probability`] |
//!
//! The algorithms on this model are in the `solver` module. The models of the further units are in
//! [`units`].

mod agent;
mod environment;
mod evaluation_cost;
mod finished_run;
pub(crate) mod number;
mod perception;
mod policy;
mod reactive_agent;
mod run;
mod scoring;
mod situation;
mod standard_agent;
mod state_based_agent;
mod success;
mod successors;
mod suffix_table;
mod task;
#[cfg(test)]
pub(crate) mod test_world;
pub mod units;
mod utility;
mod world;

pub use self::agent::Agent;
pub use self::evaluation_cost::are_runs_cheap_to_evaluate;
pub use self::finished_run::{FinishedRun, StateVisit, TerminationReason, collect_run_set};
pub use self::number::{Number, Probability, integer, ratio};
pub use self::perception::PerceptionFunction;
pub use self::policy::{AllActionsPolicy, Policy};
pub use self::reactive_agent::{ReactiveAgent, count_functions_between_sets};
pub use self::run::{Action, Percept, Run, RunElement, State};
pub use self::scoring::Scoring;
pub use self::situation::{Situation, Transition};
pub use self::standard_agent::StandardAgent;
pub use self::state_based_agent::{
    AffineInternalStateUpdate, InternalState, StateBasedAgent, TraceStep,
};
pub use self::success::{always_succeeds, has_successful_run, success_probability};
pub use self::successors::Successors;
pub use self::suffix_table::{RunPattern, SuffixTable};
pub(crate) use self::task::GoalAndBadSetMembership;
pub use self::task::{Task, TaskStatus};
pub use self::utility::expected_utility;
pub use self::world::World;
