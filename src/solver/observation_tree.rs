//! Groups the runs of all agents by the percepts and actions that an agent observes.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::number::add_numbers;
use crate::model::{Action, FinishedRun, Number, Percept, State, World};

/// The index of the node before the initial state. Its only action is [`START_ACTION`].
pub(super) const ROOT_INDEX: usize = 0;
/// A sentinel for the transition into the initial state.
pub(super) const START_ACTION: Action = Action(usize::MAX);

/// The aggregate values of a set of runs. The order of the fields defines the ranking of agents.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RunSetValueTotals {
    pub expected_utility: Number,
    pub always_succeeds: bool,
    pub success_probability: Number,
    pub can_succeed: bool,
}

/// The totals of the empty set.
impl Default for RunSetValueTotals {
    fn default() -> Self {
        Self {
            expected_utility: Number::default(),
            always_succeeds: true,
            success_probability: Number::default(),
            can_succeed: false,
        }
    }
}

impl RunSetValueTotals {
    fn from_run(world: &World, run: &FinishedRun, probability: Number) -> Self {
        let is_successful = run.is_successful(world);
        Self {
            expected_utility: &probability * run.utility(world).unwrap_or_default(),
            always_succeeds: is_successful,
            success_probability: if is_successful {
                probability
            } else {
                Number::default()
            },
            can_succeed: is_successful,
        }
    }

    /// Returns the totals of the union of two disjoint sets of runs.
    pub fn add_totals(self, other: &Self) -> Self {
        Self {
            expected_utility: add_numbers(self.expected_utility, &other.expected_utility),
            always_succeeds: self.always_succeeds && other.always_succeeds,
            success_probability: add_numbers(self.success_probability, &other.success_probability),
            can_succeed: self.can_succeed || other.can_succeed,
        }
    }

    pub fn compute_fieldwise_max(self, other: Self) -> Self {
        Self {
            expected_utility: self.expected_utility.max(other.expected_utility),
            always_succeeds: self.always_succeeds || other.always_succeeds,
            success_probability: self.success_probability.max(other.success_probability),
            can_succeed: self.can_succeed || other.can_succeed,
        }
    }
}

/// The histories that have the same sequence of percepts and actions.
#[derive(Default)]
pub(super) struct ObservationNode {
    /// The totals of the runs that terminate here without an action.
    pub finished_totals: RunSetValueTotals,
    /// The number of distinct histories that need an action here.
    pub active_history_count: usize,
    pub branches: IndexMap<Action, ActionBranch, FxBuildHasher>,
}

#[derive(Default)]
pub(super) struct ActionBranch {
    /// The number of the node's active histories in which this action is available.
    pub supporting_history_count: usize,
    /// The totals of the runs that this action ends.
    pub terminated_totals: RunSetValueTotals,
    /// The index of the child node for each percept that can follow.
    pub children: IndexMap<Percept, usize, FxBuildHasher>,
}

pub(super) struct ObservationTree {
    /// Each node comes before all of its descendants.
    pub nodes: Vec<ObservationNode>,
    /// If this is false, all expected utilities and success probabilities in the tree are 0.
    pub has_probabilities: bool,
}

impl ObservationTree {
    pub fn build(world: &World, all_runs: &[FinishedRun]) -> Self {
        let has_probabilities = all_runs
            .iter()
            .all(FinishedRun::has_transition_probabilities);
        let mut builder = TreeBuilder {
            nodes: vec![ObservationNode::default()],
            history_ids: FxHashMap::default(),
            actions_by_history: FxHashMap::default(),
        };
        for run in all_runs {
            let probability = if has_probabilities {
                run.multiply_transition_probabilities()
            } else {
                None
            };
            let run_totals =
                RunSetValueTotals::from_run(world, run, probability.unwrap_or_default());
            let totals = builder.insert_run(world, run);
            *totals = run_totals.add_totals(totals);
        }
        Self {
            nodes: builder.nodes,
            has_probabilities,
        }
    }
}

/// Identifies a history, so that it is counted once however many runs begin with it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct HistoryId(usize);

impl HistoryId {
    const EMPTY: Self = Self(0);
}

struct TreeBuilder {
    nodes: Vec<ObservationNode>,
    /// Maps a history, an action and a state to the history that they form.
    history_ids: FxHashMap<(HistoryId, Action, State), HistoryId>,
    /// The actions that have been counted for each history.
    actions_by_history: FxHashMap<HistoryId, Vec<Action>>,
}

impl TreeBuilder {
    /// Adds the path of `finished` to the tree, and returns the totals at the end of that path.
    fn insert_run(&mut self, world: &World, finished: &FinishedRun) -> &mut RunSetValueTotals {
        let run = &finished.run;
        let mut node_index = ROOT_INDEX;
        let mut history_id = HistoryId::EMPTY;
        let start = (START_ACTION, run.initial_state);
        for &(action, state) in std::iter::once(&start).chain(&run.transitions) {
            let new_node_index = self.nodes.len();
            let branch = self.record_available_action(node_index, history_id, action);
            node_index = *branch
                .children
                .entry(world.see.see(state))
                .or_insert(new_node_index);
            if node_index == new_node_index {
                self.nodes.push(ObservationNode::default());
            }
            let new_id = HistoryId(self.history_ids.len() + 1);
            history_id = *self
                .history_ids
                .entry((history_id, action, state))
                .or_insert(new_id);
        }
        match finished.action_at(run.transitions.len()) {
            Some(action) => {
                &mut self
                    .record_available_action(node_index, history_id, action)
                    .terminated_totals
            }
            None => &mut self.nodes[node_index].finished_totals,
        }
    }

    /// Records that `action` is available after a history of a node, and returns its branch.
    fn record_available_action(
        &mut self,
        node_index: usize,
        history_id: HistoryId,
        action: Action,
    ) -> &mut ActionBranch {
        let node = &mut self.nodes[node_index];
        let counted_actions = self.actions_by_history.entry(history_id).or_default();
        if counted_actions.is_empty() {
            node.active_history_count += 1;
        }
        let branch = node.branches.entry(action).or_default();
        if !counted_actions.contains(&action) {
            counted_actions.push(action);
            branch.supporting_history_count += 1;
        }
        branch
    }
}
