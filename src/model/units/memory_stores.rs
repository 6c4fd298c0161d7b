//! Long-term memory in five stores, and the workspace that connects them.

mod denotation;

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use itertools::Itertools;

pub use self::denotation::{IntegerPredicate, find_equal_meaning_pairs};
use crate::model::Number;

/// The index of an item that the workspace can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemoryItem(pub usize);

pub type MemoryItemSet = BTreeSet<MemoryItem>;

/// A fuzzy set of intervals of history: the items of each interval, and its membership grade.
#[derive(Clone, Debug)]
pub struct MemoryEpisode(pub Vec<(MemoryItemSet, Number)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueriedMemoryStore {
    Declarative,
    Episodic,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProcedureAction {
    /// Acts on an item in the environment, and changes no store.
    External(MemoryItem),
    /// Adds an item to the goals.
    StoreGoal(MemoryItem),
    Insert(MemoryItem),
    Delete(MemoryItem),
    Query(QueriedMemoryStore, MemoryItemSet),
}

/// A procedure runs in each step that begins with its `trigger` in the workspace.
#[derive(Clone, Debug)]
pub struct MemoryProcedure {
    pub trigger: MemoryItem,
    pub action: ProcedureAction,
}

#[derive(Clone, Debug, Default)]
pub struct MemorySystem {
    pub procedures: Vec<MemoryProcedure>,
    /// The items that each statement mentions.
    pub statements: Vec<MemoryItemSet>,
    pub episodes: Vec<MemoryEpisode>,
    pub goals: MemoryItemSet,
    /// The priority of each item for staying in the workspace.
    pub attention_weights: Vec<i64>,
    pub workspace: MemoryItemSet,
    /// The maximum number of items in the workspace.
    pub workspace_capacity: Option<usize>,
    /// A query ignores an interval with a lower membership grade than this.
    pub min_membership_grade: Number,
}

/// The effect of one step on the workspace.
#[derive(Clone, Debug)]
pub struct WorkspaceChange {
    /// The items before the capacity was enforced.
    pub candidate_items: MemoryItemSet,
    pub evicted_items: MemoryItemSet,
}

impl MemorySystem {
    /// Returns the index of each statement or episode that mentions all `cues`, with the items that
    /// it retrieves.
    pub fn query_store(
        &self,
        source: QueriedMemoryStore,
        cues: &MemoryItemSet,
    ) -> Vec<(usize, MemoryItemSet)> {
        let item_sets = match source {
            QueriedMemoryStore::Declarative => self.statements.clone(),
            QueriedMemoryStore::Episodic => self
                .episodes
                .iter()
                .map(|episode| self.retrieve_episode_items_matching_cues(episode, cues))
                .collect(),
        };
        item_sets
            .into_iter()
            .enumerate()
            .filter(|(_, items)| cues.is_subset(items))
            .collect()
    }

    /// Returns the items of those intervals of `episode` that match `cues`.
    fn retrieve_episode_items_matching_cues(
        &self,
        episode: &MemoryEpisode,
        cues: &MemoryItemSet,
    ) -> MemoryItemSet {
        let MemoryEpisode(intervals) = episode;
        intervals
            .iter()
            .filter(|(items, grade)| *grade >= self.min_membership_grade && cues.is_subset(items))
            .flat_map(|(items, _)| items)
            .copied()
            .collect()
    }

    pub fn find_triggered_procedure_indexes(&self) -> Vec<usize> {
        self.procedures
            .iter()
            .positions(|procedure| self.workspace.contains(&procedure.trigger))
            .collect()
    }

    /// Returns the actions of the triggered procedures, which together form one composed action.
    pub fn collect_triggered_procedure_actions(&self) -> Vec<ProcedureAction> {
        self.find_triggered_procedure_indexes()
            .into_iter()
            .map(|index| self.procedures[index].action.clone())
            .collect()
    }

    /// Applies `actions` simultaneously, so each reads the workspace as it was before the step. An
    /// item that is both deleted and added stays. Attention then evicts the items of lowest weight.
    pub fn apply_actions(&mut self, actions: &[ProcedureAction]) -> WorkspaceChange {
        let mut candidate_items = self.workspace.clone();
        candidate_items.retain(|&item| !actions.contains(&ProcedureAction::Delete(item)));
        for action in actions {
            match action {
                ProcedureAction::StoreGoal(item) => {
                    self.goals.insert(*item);
                }
                ProcedureAction::Insert(item) => {
                    candidate_items.insert(*item);
                }
                ProcedureAction::Query(source, cues) if cues.is_subset(&self.workspace) => {
                    for (_, items) in self.query_store(*source, cues) {
                        candidate_items.extend(items);
                    }
                }
                ProcedureAction::Query(..)
                | ProcedureAction::Delete(_)
                | ProcedureAction::External(_) => {}
            }
        }
        self.workspace = candidate_items
            .iter()
            .copied()
            .sorted_by_key(|item| Reverse(self.attention_weights.get(item.0)))
            .take(self.workspace_capacity.unwrap_or(usize::MAX))
            .collect();
        let evicted_items = &candidate_items - &self.workspace;
        WorkspaceChange {
            candidate_items,
            evicted_items,
        }
    }

    /// Queries the declarative store with `cue`.
    pub fn retrieve_into_workspace_by_cue(&mut self, cue: MemoryItem) -> WorkspaceChange {
        self.apply_actions(&[ProcedureAction::Query(
            QueriedMemoryStore::Declarative,
            [cue].into(),
        )])
    }

    /// Returns the shortest sequence of cues whose lookups leave `target` in the workspace.
    pub fn find_shortest_cue_sequence(&self, target: MemoryItem) -> Option<Vec<MemoryItem>> {
        let mut queue = VecDeque::from([(self.clone(), Vec::new())]);
        let mut visited_workspaces = BTreeSet::new();
        while let Some((system, cues)) = queue.pop_front() {
            if system.workspace.contains(&target) {
                return Some(cues);
            }
            for &cue in &system.workspace {
                let mut next_system = system.clone();
                next_system.retrieve_into_workspace_by_cue(cue);
                if visited_workspaces.insert(next_system.workspace.clone()) {
                    queue.push_back((next_system, [&cues[..], &[cue]].concat()));
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_item_set<const N: usize>(indexes: [usize; N]) -> MemoryItemSet {
        indexes.map(MemoryItem).into()
    }

    #[test]
    fn procedures_read_the_previous_workspace_and_attention_enforces_the_capacity() {
        let procedures = [
            (0, ProcedureAction::Insert(MemoryItem(2))),
            (2, ProcedureAction::Insert(MemoryItem(3))),
            (1, ProcedureAction::Delete(MemoryItem(0))),
            (0, ProcedureAction::StoreGoal(MemoryItem(0))),
        ]
        .map(|(trigger, action)| MemoryProcedure {
            trigger: MemoryItem(trigger),
            action,
        });
        let mut system = MemorySystem {
            procedures: procedures.into(),
            attention_weights: vec![9, 1, 5, 7],
            workspace_capacity: Some(2),
            workspace: build_item_set([0, 1]),
            ..MemorySystem::default()
        };

        system.apply_actions(&system.collect_triggered_procedure_actions());
        assert_eq!(system.workspace, build_item_set([1, 2]));
        assert_eq!(system.goals, build_item_set([0]));

        let change = system.apply_actions(&system.collect_triggered_procedure_actions());
        assert_eq!(change.evicted_items, build_item_set([1]));
    }
}
