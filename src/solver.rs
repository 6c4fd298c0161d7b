//! Algorithms on the model.
//!
//! There are two ways to evaluate an agent, and the tests check each against the other.
//! [`enumerate_runs()`] lists the runs, as a student would. [`backward_induction`] works on a graph
//! of situations and lists no runs, so it also solves large worlds.

mod agent_values;
pub mod backward_induction;
mod budget;
mod common_denominator;
mod decision_tree;
mod digit_arena;
mod enumerate_runs;
mod equivalence;
mod error;
mod lookahead;
mod observation_tree;
mod optimal_policy;
mod partial_observability;
mod planned_computation;
mod reactive_search;
mod reward_graph;
mod scaled_values;
mod situation_graph;
mod state_based_equivalence;
mod success_criteria;
mod validation;
mod work_estimate;

pub use self::agent_values::AgentUtilityAndSuccess;
pub use self::budget::SolverBudget;
pub use self::decision_tree::{DecisionTreeNode, EvaluatedAction, SuccessorProbabilitiesAndValues};
pub use self::enumerate_runs::{MAX_RUNS, enumerate_runs, enumerate_runs_if_few_and_short};
pub use self::equivalence::{AgentActionDivergence, find_divergence};
pub use self::error::{EnumerationError, LimitExceeded, WorldEvaluationError};
pub use self::lookahead::{
    LookaheadTree, count_levels_finished_by_deadline, count_nodes_per_level,
};
pub use self::optimal_policy::{ActionValue, DecisionNode, Objective, OptimalPolicy, PolicyEdge};
pub use self::partial_observability::{
    OptimalPerceptHistoryAgent, find_optimal_percept_history_agent,
};
pub use self::planned_computation::{PlannedComputation, ProgressCounter};
pub use self::reactive_search::{
    OptimalReactiveAgent, enumerate_reactive_agents, plan_optimal_reactive_search,
};
pub use self::validation::find_world_errors;
