//! The table-driven agent.

use crate::model::{Action, Percept};

#[derive(Clone, Debug)]
pub struct TableDrivenAgent {
    pub rows: Vec<(Vec<Percept>, Action)>,
    /// The action for a key that has no row.
    pub default_action: Action,
    /// Whether the key is the whole percept sequence, and not only the latest percept.
    pub uses_percept_history: bool,
}

impl TableDrivenAgent {
    /// Returns the key that the agent looks up after each of `percepts`.
    pub fn list_lookup_keys<'p>(&self, percepts: &'p [Percept]) -> Vec<&'p [Percept]> {
        if self.uses_percept_history {
            (1..=percepts.len())
                .map(|length| &percepts[..length])
                .collect()
        } else {
            percepts.chunks(1).collect()
        }
    }

    pub fn find_row_index(&self, key: &[Percept]) -> Option<usize> {
        self.rows.iter().position(|(row_key, _)| row_key == key)
    }

    /// Returns the action that the agent takes after each of `percepts`.
    pub fn list_action_after_each_percept(&self, percepts: &[Percept]) -> Vec<Action> {
        self.list_lookup_keys(percepts)
            .into_iter()
            .map(|key| self.look_up_action(key))
            .collect()
    }

    fn look_up_action(&self, key: &[Percept]) -> Action {
        self.find_row_index(key)
            .map_or(self.default_action, |row_index| self.rows[row_index].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_is_the_percept_history_or_the_latest_percept() {
        let mut agent = TableDrivenAgent {
            rows: vec![(vec![Percept(0)], Action(1))],
            default_action: Action(0),
            uses_percept_history: true,
        };
        assert_eq!(
            agent.list_action_after_each_percept(&[Percept(0); 2]),
            [Action(1), Action(0)]
        );
        agent.uses_percept_history = false;
        assert_eq!(
            agent.list_action_after_each_percept(&[Percept(0); 2]),
            [Action(1), Action(1)]
        );
    }
}
