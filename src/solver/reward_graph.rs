//! Expresses a world's utility or task as rewards on the nodes of a situation graph.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::budget::SolverBudget;
use super::common_denominator::{
    compute_common_denominator, find_max_numerator_bits, scale_to_integer,
};
use super::error::{LimitExceeded, WorldEvaluationError};
use super::situation_graph::SituationGraph;
use super::work_estimate::{ValueBitSizeEstimate, WorkEstimate, count_machine_words};
use crate::model::{
    GoalAndBadSetMembership, Number, Policy, Scoring, Situation, TaskStatus, World, integer,
};

pub(super) struct RewardGraph<'w> {
    pub graph: SituationGraph<'w>,
    /// The reward of each node.
    pub rewards: Vec<Number>,
    /// Whether a run collects the reward of every node, and not only that of its last node.
    pub is_cumulative: bool,
    /// Whether the costs of actions are subtracted.
    pub has_action_costs: bool,
}

/// One evaluation of an action: a round, and an index into [`SituationGraph::actions`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ActionInRound {
    pub round_index: usize,
    pub action_index: usize,
}

/// The value of each action in each round, excluding any cumulative reward of the action's node.
pub(super) type ActionValueTable = FxHashMap<ActionInRound, Number>;

/// Returns a graph in which a run's reward is its utility, or `None` if `world` has no utility.
pub(super) fn build_utility_reward_graph<'w>(
    world: &'w World,
    policy: &impl Policy,
    budget: &mut SolverBudget,
) -> Result<Option<RewardGraph<'w>>, WorldEvaluationError> {
    if !world.has_utility() {
        return Ok(None);
    }
    let reward_graph = match world.effective_scoring() {
        scoring @ (Scoring::Last | Scoring::Sum) => {
            let graph = SituationGraph::build(world, policy, budget)?;
            RewardGraph {
                rewards: list_node_scores(world, &graph),
                graph,
                is_cumulative: scoring == Scoring::Sum,
                has_action_costs: true,
            }
        }
        Scoring::Mean => build_mean_score_graph(world, policy, budget)?,
        Scoring::Worst => {
            build_running_score_graph(world, policy, budget, RunningScore::fold_score_by_min)?
        }
        Scoring::Best => {
            build_running_score_graph(world, policy, budget, RunningScore::fold_score_by_max)?
        }
    };
    Ok(Some(reward_graph))
}

/// Returns a graph in which a run's reward is Ψ(r), or `None` if `world` has no task. A run is
/// followed only until its status is final.
pub(super) fn build_task_success_reward_graph<'w>(
    world: &'w World,
    policy: &impl Policy,
    budget: &mut SolverBudget,
) -> Result<Option<RewardGraph<'w>>, WorldEvaluationError> {
    if !world.task.is_defined() {
        return Ok(None);
    }
    let update_status = |previous: Option<&TaskStatus>, situation: &Situation| {
        let status = previous.copied().unwrap_or(world.task.initial_status());
        status.advance_by_visited_state(GoalAndBadSetMembership {
            is_goal: world.is_in_goal_set(situation),
            is_bad: world.is_in_bad_set(situation),
        })
    };
    let is_final = |status: &TaskStatus| world.task.is_status_final(*status);
    let (graph, statuses) =
        SituationGraph::build_with_accumulator(world, policy, budget, update_status, is_final)?;
    let rewards = statuses
        .into_iter()
        .map(|status| integer(u8::from(status == TaskStatus::Satisfied)))
        .collect();
    Ok(Some(RewardGraph {
        graph,
        rewards,
        is_cumulative: false,
        has_action_costs: false,
    }))
}

fn list_node_scores(world: &World, graph: &SituationGraph) -> Vec<Number> {
    let scores = graph
        .nodes
        .iter()
        .map(|node| world.state_score(&node.situation));
    scores
        .map(|score| score.cloned().unwrap_or_default())
        .collect()
}

fn build_mean_score_graph<'w>(
    world: &'w World,
    policy: &impl Policy,
    budget: &mut SolverBudget,
) -> Result<RewardGraph<'w>, WorldEvaluationError> {
    let graph = SituationGraph::build(world, policy, budget)?;
    WorkEstimate::reserve_pass_from_budget(&graph, ValueBitSizeEstimate::ONE_WORD, budget)?;
    let Some(action_count) = graph.find_uniform_run_length() else {
        drop(graph);
        return build_running_score_graph(world, policy, budget, RunningScore::fold_score_by_mean);
    };
    // All runs have the same length, so the mean is a sum and nodes need no running total.
    let state_count = integer(action_count + 1);
    let scores = list_node_scores(world, &graph);
    let rewards = scores
        .into_iter()
        .map(|score| score / &state_count)
        .collect();
    Ok(RewardGraph {
        graph,
        rewards,
        is_cumulative: true,
        has_action_costs: true,
    })
}

/// The score of a run so far, which is `scaled_score` / (`divisor` × the scores' denominator).
#[derive(PartialEq, Eq, Hash)]
struct RunningScore {
    scaled_score: BigInt,
    /// The number of states for a mean, and otherwise 1.
    divisor: usize,
}

impl RunningScore {
    fn new(scaled_score: &BigInt) -> Self {
        Self {
            scaled_score: scaled_score.clone(),
            divisor: 1,
        }
    }

    fn fold_score_by_min(&self, scaled_score: &BigInt) -> Self {
        Self::new(scaled_score.min(&self.scaled_score))
    }

    fn fold_score_by_max(&self, scaled_score: &BigInt) -> Self {
        Self::new(scaled_score.max(&self.scaled_score))
    }

    fn fold_score_by_mean(&self, scaled_score: &BigInt) -> Self {
        Self {
            scaled_score: &self.scaled_score + scaled_score,
            divisor: self.divisor + 1,
        }
    }
}

/// Builds a graph with a node for each pair of a situation and a [`RunningScore`].
fn build_running_score_graph<'w>(
    world: &'w World,
    policy: &impl Policy,
    budget: &mut SolverBudget,
    include_score: fn(&RunningScore, &BigInt) -> RunningScore,
) -> Result<RewardGraph<'w>, WorldEvaluationError> {
    let scores = &world.state_scores;
    let denominator = compute_common_denominator(scores.values())?;
    let score_words =
        count_machine_words(denominator.bits() + find_max_numerator_bits(scores.values()));
    if score_words.saturating_mul(scores.entries().len() as u64) > budget.remaining_memory_words {
        return Err(LimitExceeded::DenominatorSize.into());
    }
    let max_situation_count = (budget.remaining_memory_words / (4 * score_words)) as usize;
    budget.remaining_situations = budget.remaining_situations.min(max_situation_count);

    let scaled_scores: Vec<_> = scores
        .values()
        .map(|score| scale_to_integer(score, &denominator))
        .collect();
    let zero = BigInt::ZERO;
    let accumulate = |previous: Option<&RunningScore>, situation: &Situation| {
        let score = world
            .score_entry_index(situation)
            .map_or(&zero, |index| &scaled_scores[index]);
        previous.map_or_else(
            || RunningScore::new(score),
            |previous| include_score(previous, score),
        )
    };
    let (graph, running_scores) =
        SituationGraph::build_with_accumulator(world, policy, budget, accumulate, |_| false)?;
    let rewards = running_scores
        .into_iter()
        .map(|score| Number::new(score.scaled_score, &denominator * score.divisor))
        .collect();
    Ok(RewardGraph {
        graph,
        rewards,
        is_cumulative: false,
        has_action_costs: true,
    })
}
