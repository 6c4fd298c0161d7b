//! Describes scenarios in text and figures, and builds solution steps for the question kinds.

mod agents;
mod backward_induction;
pub mod common_mistakes;
mod decision_tree;
mod diagram;
mod environment;
mod formatter;
mod highlights;
mod objectives;
mod policy_calculations;
mod probability;
mod prompts;
mod rounding;
mod run_calculations;
mod runs;
mod solution;
mod state_based_agent;
mod success;
mod temporal_rule;
#[cfg(test)]
mod test_support;
mod trace;
mod utility;
mod values_table;

pub use self::backward_induction::BackwardInduction;
pub use self::environment::{ProbabilityVisibility, WorldPresentation};
pub use self::formatter::ScenarioFormatter;
pub use self::highlights::HighlightTarget;
pub use self::probability::{
    WeightedSum, build_weighted_sum_text_and_total, format_action_expected_value_calculation,
};
pub use self::rounding::format_exact_or_rounded;
pub use self::solution::build_worked_solution;
pub use self::values_table::build_values_table;
