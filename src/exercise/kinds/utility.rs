//! Registers the kinds of question on utility and optimal agents (Wooldridge §2.6).

mod best_agent;
mod bounded_optimal;
mod break_even;
mod build_optimal;
mod checked_utility;
mod decision_problem;
mod expected_utility;
mod optimal_value;
mod run_probability;
mod run_utility;
mod state_or_run;
mod utility_ideas;

use crate::exercise::kind::{KindRegistration, register_kind};

pub const KINDS: &[KindRegistration] = &[
    register_kind::<run_probability::RunProbabilityConfig>(),
    register_kind::<run_utility::RunUtilityConfig>(),
    register_kind::<expected_utility::ExpectedUtilityConfig>(),
    register_kind::<best_agent::BestAgentConfig>(),
    register_kind::<optimal_value::OptimalValueConfig>(),
    register_kind::<build_optimal::BuildOptimalConfig>(),
    register_kind::<bounded_optimal::BoundedOptimalConfig>(),
    register_kind::<break_even::BreakEvenConfig>(),
    register_kind::<state_or_run::StateOrRunConfig>(),
    register_kind::<utility_ideas::UtilityIdeasConfig>(),
];
