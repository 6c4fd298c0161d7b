//! Maximises the expected reward of a graph in integer arithmetic.
//!
//! A value of round k is stored multiplied by `reward_denominator` × `probability_denominator`^k,
//! which makes it an integer. Only the final result is reduced to lowest terms.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::budget::SolverBudget;
use super::common_denominator::{
    compute_common_denominator, find_max_numerator_bits, scale_to_integer,
};
use super::digit_arena::{ArenaSlice, DigitArena};
use super::error::LimitExceeded;
use super::planned_computation::ProgressCounter;
use super::reward_graph::{ActionInRound, ActionValueTable, RewardGraph};
use super::situation_graph::{NodeInRound, SituationEdge};
use super::work_estimate::{ValueBitSizeEstimate, WorkEstimate, count_machine_words};
use crate::model::number::reduce_fraction_by_base_factors;
use crate::model::{Action, Number, Probability};

/// The maximum expected value, and every first action that achieves it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptimalExpectedValue {
    pub value: Number,
    /// `None` if the initial state is random.
    pub first_actions: Option<Vec<Action>>,
}

/// The numbers of a [`RewardGraph`] as integers: its probabilities over `probability_denominator`,
/// and its rewards and costs over `reward_denominator`.
pub(super) struct IntegerScaledRewardsAndProbabilities {
    probability_denominator: BigInt,
    reward_denominator: BigInt,
    probabilities: Vec<BigInt>,
    rewards: Vec<BigInt>,
    /// One for each action of the graph, or empty if no action has a cost.
    negated_action_costs: Vec<BigInt>,
    pub work_estimate: WorkEstimate,
}

impl RewardGraph<'_> {
    /// Also reserves one call of [`Self::solve`] from `budget`. Returns `Ok(None)` if a probability
    /// is unknown.
    pub fn scale_to_integers(
        &self,
        budget: &mut SolverBudget,
    ) -> Result<Option<IntegerScaledRewardsAndProbabilities>, LimitExceeded> {
        if !self.graph.has_all_probabilities() {
            return Ok(None);
        }
        let probabilities = self
            .graph
            .probabilities
            .iter()
            .copied()
            .flatten()
            .map(Probability::value);
        let costed_actions = if self.has_action_costs {
            &self.graph.actions[..]
        } else {
            &[]
        };
        let costs = costed_actions.iter().filter_map(|action| action.cost);
        let has_costs = costs.clone().next().is_some();
        let rewards_and_costs = self.rewards.iter().chain(costs);

        let probability_denominator = compute_common_denominator(probabilities.clone())?;
        let reward_denominator = compute_common_denominator(rewards_and_costs.clone())?;
        let value_size = ValueBitSizeEstimate {
            initial_bits: reward_denominator.bits() + find_max_numerator_bits(rewards_and_costs),
            bits_per_round: (&probability_denominator - 1u8).bits(),
        };
        let work_estimate =
            WorkEstimate::reserve_pass_from_budget(&self.graph, value_size, budget)?;
        let probability_words = count_machine_words(probability_denominator.bits())
            .saturating_mul(self.graph.probabilities.len() as u64);
        budget.remaining_memory_words = budget
            .remaining_memory_words
            .checked_sub(probability_words)
            .ok_or(LimitExceeded::DenominatorSize)?;

        let scale_reward = |reward| scale_to_integer(reward, &reward_denominator);
        let negated_action_costs = if has_costs {
            let costs = costed_actions.iter().map(|action| action.cost);
            costs
                .map(|cost| -cost.map_or_default(scale_reward))
                .collect()
        } else {
            Vec::new()
        };
        Ok(Some(IntegerScaledRewardsAndProbabilities {
            probabilities: probabilities
                .map(|probability| scale_to_integer(probability, &probability_denominator))
                .collect(),
            rewards: self.rewards.iter().map(scale_reward).collect(),
            negated_action_costs,
            probability_denominator,
            reward_denominator,
            work_estimate,
        }))
    }

    /// Runs backward induction, and fills `action_values` if it is given.
    pub fn solve(
        &self,
        scaled: &IntegerScaledRewardsAndProbabilities,
        progress: &ProgressCounter,
        action_values: Option<&mut ActionValueTable>,
    ) -> OptimalExpectedValue {
        let mut report_round = scaled.work_estimate.create_progress_callback(progress);
        let mut pass = InductionPass {
            reward_graph: self,
            scaled,
            action_values,
            arena: DigitArena::default(),
            round_index: 0,
            round_factor: BigInt::one(),
            action_value: ProductAccumulator::default(),
            node_value: ProductAccumulator::default(),
            first_action_values: Vec::new(),
        };
        let node_values = self.graph.evaluate_backwards(|node, node_values| {
            report_round(node.round_index);
            pass.advance_to_round(node.round_index);
            pass.evaluate_node(node, node_values)
        });
        pass.into_optimal_value(&node_values)
    }
}

/// The working state of [`RewardGraph::solve`]. Its integers are reused, to avoid allocation.
struct InductionPass<'a> {
    reward_graph: &'a RewardGraph<'a>,
    scaled: &'a IntegerScaledRewardsAndProbabilities,
    action_values: Option<&'a mut ActionValueTable>,
    arena: DigitArena,
    round_index: usize,
    /// `probability_denominator` to the power `round_index`.
    round_factor: BigInt,
    action_value: ProductAccumulator,
    node_value: ProductAccumulator,
    /// The scaled value of each action at the first initial state.
    first_action_values: Vec<(Action, BigInt)>,
}

impl InductionPass<'_> {
    fn advance_to_round(&mut self, round_index: usize) {
        while self.round_index < round_index {
            self.round_index += 1;
            self.round_factor *= &self.scaled.probability_denominator;
            // A round of a horizon-limited graph reads only the values of the previous round.
            if self.reward_graph.graph.is_horizon_limited {
                self.arena.clear_round_buffer(round_index);
            }
        }
    }

    fn evaluate_node(&mut self, node: NodeInRound, node_values: &[ArenaSlice]) -> ArenaSlice {
        let graph = &self.reward_graph.graph;
        let action_range = graph.available_action_range(node);
        if !action_range.is_empty() {
            let successors = graph.iter_successors(node.node_index);
            self.arena
                .prefetch_values(successors.map(|index| node_values[index]));
        }

        self.node_value.total.set_zero();
        for action_index in action_range.clone() {
            self.evaluate_action(node, action_index, node_values);
            self.record_action_value(node, action_index);
            if action_index == action_range.start || self.action_value.total > self.node_value.total
            {
                std::mem::swap(&mut self.node_value.total, &mut self.action_value.total);
            }
        }
        if self.reward_graph.is_cumulative || action_range.is_empty() {
            self.node_value
                .add_product(&self.round_factor, &self.scaled.rewards[node.node_index]);
        }
        self.arena
            .store_value(&self.node_value.total, node.round_index)
    }

    /// Sets `action_value` to the value of the action at `action_index`.
    fn evaluate_action(
        &mut self,
        node: NodeInRound,
        action_index: usize,
        node_values: &[ArenaSlice],
    ) {
        let graph = &self.reward_graph.graph;
        let action = &graph.actions[action_index];
        self.compute_expected_successor_value(
            graph.action_edges(action),
            node.round_index,
            node_values,
        );
        if action.is_terminal() && !self.reward_graph.is_cumulative {
            let reward = &self.scaled.rewards[node.node_index];
            self.action_value.add_product(&self.round_factor, reward);
        } else if let Some(negated_cost) = self.scaled.negated_action_costs.get(action_index) {
            self.action_value
                .add_product(&self.round_factor, negated_cost);
        }
    }

    /// Sets `action_value` to Σ probability × value over `edges`, scaled for `round_index`.
    fn compute_expected_successor_value(
        &mut self,
        edges: &[SituationEdge],
        round_index: usize,
        node_values: &[ArenaSlice],
    ) {
        let sum = &mut self.action_value;
        sum.total.set_zero();
        for edge in edges {
            let target_value = node_values[edge.target_index()];
            if target_value.is_zero() {
                continue;
            }
            self.arena.load_value(target_value, &mut sum.scratch_term);
            let skipped_round_count = round_index - 1 - target_value.round_index();
            if skipped_round_count > 0 {
                sum.scratch_term *= self
                    .scaled
                    .probability_denominator
                    .pow(skipped_round_count as u32);
            }
            sum.add_scaled_term(&self.scaled.probabilities[edge.probability_index()]);
        }
    }

    /// Copies `action_value` to `action_values` and `first_action_values`, where they need it.
    fn record_action_value(&mut self, node: NodeInRound, action_index: usize) {
        let graph = &self.reward_graph.graph;
        let scaled_value = &self.action_value.total;
        if let Some(action_values) = &mut self.action_values {
            let denominator = &self.round_factor * &self.scaled.reward_denominator;
            action_values.insert(
                ActionInRound {
                    round_index: node.round_index,
                    action_index,
                },
                Number::new(scaled_value.clone(), denominator),
            );
        }
        let is_last_round = node.round_index + 1 == graph.evaluation_rounds.len();
        if node.node_index == 0 && is_last_round {
            let action = graph.actions[action_index].action;
            self.first_action_values
                .push((action, scaled_value.clone()));
        }
    }

    fn into_optimal_value(mut self, node_values: &[ArenaSlice]) -> OptimalExpectedValue {
        let graph = &self.reward_graph.graph;
        self.compute_expected_successor_value(
            &graph.start_edges,
            graph.evaluation_rounds.len(),
            node_values,
        );
        let base = &self.scaled.probability_denominator * &self.scaled.reward_denominator;
        let value = reduce_fraction_by_base_factors(
            self.action_value.total,
            self.round_factor * &base,
            &base,
        );

        let best_entries = self
            .first_action_values
            .iter()
            .max_set_by_key(|(_, value)| value);
        let best_actions = best_entries.into_iter().map(|&(action, _)| action);
        let first_actions = (graph.start_edges.len() == 1).then(|| best_actions.collect());
        OptimalExpectedValue {
            value,
            first_actions,
        }
    }
}

/// A sum of products, with a reusable buffer for the current term.
#[derive(Default)]
struct ProductAccumulator {
    total: BigInt,
    scratch_term: BigInt,
}

impl ProductAccumulator {
    /// Adds `scratch_term` × `factor` to `total`, and leaves `scratch_term` unspecified.
    fn add_scaled_term(&mut self, factor: &BigInt) {
        self.scratch_term *= factor;
        if self.total.is_zero() {
            std::mem::swap(&mut self.total, &mut self.scratch_term);
        } else {
            self.total += &self.scratch_term;
        }
    }

    fn add_product(&mut self, left: &BigInt, right: &BigInt) {
        if !right.is_zero() {
            self.scratch_term.clone_from(left);
            self.add_scaled_term(right);
        }
    }
}
