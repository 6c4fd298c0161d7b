//! Builds a situation graph by breadth-first search.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use num_bigint::BigInt;
use rustc_hash::FxBuildHasher;

use super::{GraphAction, SituationEdge, SituationGraph, SituationNode};
use crate::model::{Action, Policy, Probability, Situation, Transition, World};
use crate::solver::budget::SolverBudget;
use crate::solver::error::{EnumerationError, LimitExceeded, WorldEvaluationError};

impl<'w> SituationGraph<'w> {
    pub fn build(
        world: &'w World,
        policy: &impl Policy,
        budget: &mut SolverBudget,
    ) -> Result<Self, WorldEvaluationError> {
        let (graph, _) =
            Self::build_with_accumulator(world, policy, budget, |_, _| (), |()| false)?;
        Ok(graph)
    }

    /// Builds a graph whose nodes are also distinguished by a value accumulated along the run, and
    /// returns that value for each node.
    ///
    /// `accumulate` receives the previous value (`None` at the start of a run) and the situation
    /// reached. A node whose value `is_final` is not expanded.
    pub fn build_with_accumulator<P: Policy, T: Eq + Hash>(
        world: &'w World,
        policy: &P,
        budget: &mut SolverBudget,
        accumulate: impl Fn(Option<&T>, &Situation) -> T,
        is_final: impl Fn(&T) -> bool,
    ) -> Result<(Self, Vec<T>), WorldEvaluationError> {
        let mut builder = GraphBuilder {
            world,
            policy,
            accumulate,
            graph: Self {
                action_offsets: vec![0],
                ..Self::default()
            },
            node_keys: IndexSet::default(),
            probabilities: IndexMap::default(),
        };
        builder.expand_reachable_nodes(budget, is_final)?;

        let GraphBuilder {
            mut graph,
            node_keys,
            probabilities,
            ..
        } = builder;
        budget.remaining_situations = budget
            .remaining_situations
            .saturating_sub(graph.nodes.len());
        budget.remaining_edges = budget
            .remaining_edges
            .saturating_sub(graph.action_and_edge_count());
        // The nodes that were first reached at the horizon have not been expanded.
        graph
            .action_offsets
            .resize(graph.nodes.len() + 1, graph.actions.len() as u32);
        graph.probabilities = probabilities.into_values().collect();
        graph.schedule_backward_induction_rounds(world.horizon)?;
        Ok((
            graph,
            node_keys.into_iter().map(|key| key.accumulated).collect(),
        ))
    }
}

/// Runs that have equal keys share a node.
#[derive(PartialEq, Eq, Hash)]
struct NodeKey<S, T> {
    situation: Situation,
    policy_state: S,
    accumulated: T,
}

/// A numerator and a denominator. Hashing the fraction itself would perform divisions.
type ProbabilityKey<'w> = Option<(&'w BigInt, &'w BigInt)>;

struct GraphBuilder<'w, 'p, P: Policy, T, F> {
    world: &'w World,
    policy: &'p P,
    accumulate: F,
    graph: SituationGraph<'w>,
    /// The key of each of `graph.nodes`, in the same order.
    node_keys: IndexSet<NodeKey<P::State, T>, FxBuildHasher>,
    probabilities: IndexMap<ProbabilityKey<'w>, Option<&'w Probability>, FxBuildHasher>,
}

impl<'w, P, T, F> GraphBuilder<'w, '_, P, T, F>
where
    P: Policy,
    T: Eq + Hash,
    F: Fn(Option<&T>, &Situation) -> T,
{
    fn expand_reachable_nodes(
        &mut self,
        budget: &SolverBudget,
        is_final: impl Fn(&T) -> bool,
    ) -> Result<(), WorldEvaluationError> {
        self.add_edges(&self.world.initial_transition(), None);
        self.graph.start_edges = std::mem::take(&mut self.graph.edges);

        let mut depth = 0;
        let mut frontier = 0..self.graph.nodes.len();
        while !frontier.is_empty() && !self.world.is_at_horizon(depth) {
            for node_index in frontier.clone() {
                if !is_final(&self.node_keys[node_index].accumulated) {
                    self.expand_node(node_index)?;
                }
                self.graph
                    .action_offsets
                    .push(self.graph.actions.len() as u32);
                if self.graph.nodes.len() > budget.remaining_situations
                    || self.graph.action_and_edge_count() > budget.remaining_edges
                {
                    return Err(LimitExceeded::GraphSize.into());
                }
            }
            depth += 1;
            frontier = frontier.end..self.graph.nodes.len();
        }
        Ok(())
    }

    /// Adds each action that the policy chooses at a node, with that action's edges.
    fn expand_node(&mut self, node_index: usize) -> Result<(), WorldEvaluationError> {
        let NodeKey {
            situation,
            policy_state,
            ..
        } = self.node_keys[node_index];
        let available_actions = self.world.list_available_actions_in_situation(&situation);
        if available_actions.is_empty() {
            return Ok(());
        }
        let Some(actions) = self.policy.choose_actions(policy_state, available_actions) else {
            let run = self.graph.find_shortest_run_to_node(node_index);
            return Err(WorldEvaluationError::Enumeration(
                EnumerationError::MissingRule(run),
            ));
        };
        for action in actions {
            let first_edge_index = self.graph.edges.len() as u32;
            let transition = self.world.find_continuing_transition(&situation, action);
            if let Some(transition) = &transition {
                self.add_edges(transition, Some((node_index, action)));
            }
            self.graph.actions.push(GraphAction {
                action,
                cost: transition.and_then(|transition| transition.cost),
                edge_range: first_edge_index..self.graph.edges.len() as u32,
            });
        }
        Ok(())
    }

    /// Adds an edge to each successor of `transition`, and a node for each successor that is new.
    /// `source` is the node index and action of `transition`, or `None` for the initial transition.
    fn add_edges(&mut self, transition: &Transition<'w>, source: Option<(usize, Action)>) {
        let parent_index = source.map(|(node_index, _)| node_index);
        let previous =
            source.map(|(node_index, action)| (self.node_keys[node_index].policy_state, action));
        for (situation, probability) in transition.iter_next_situations() {
            let parent_value = parent_index.map(|index| &self.node_keys[index].accumulated);
            let key = NodeKey {
                situation,
                policy_state: self
                    .policy
                    .compute_next_policy_state(previous, situation.state),
                accumulated: (self.accumulate)(parent_value, &situation),
            };
            let (target_index, is_new) = self.node_keys.insert_full(key);
            if is_new {
                self.graph.nodes.push(SituationNode {
                    situation,
                    parent_index,
                });
            }

            let probability_key = probability
                .map(Probability::value)
                .map(|value| (value.numer(), value.denom()));
            let (probability_index, _) =
                self.probabilities.insert_full(probability_key, probability);
            self.graph.edges.push(SituationEdge {
                target_index: target_index as u32,
                probability_index: probability_index as u32,
            });
        }
    }
}
