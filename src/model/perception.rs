//! Perception: the function see (§2.5).

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::run::{Percept, State};

/// see: E → Per. A state with no entry is perceived as itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PerceptionFunction(Arc<FxHashMap<State, Percept>>);

impl PerceptionFunction {
    pub fn see(&self, state: State) -> Percept {
        self.0.get(&state).copied().unwrap_or(Percept(state.0))
    }

    pub fn is_fully_observable(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the states that have an entry, in ascending order, each with its percept.
    pub fn to_sorted_entries(&self) -> Vec<(State, Percept)> {
        self.0
            .iter()
            .map(|(&state, &percept)| (state, percept))
            .sorted()
            .collect()
    }
}

impl FromIterator<(State, Percept)> for PerceptionFunction {
    fn from_iter<I: IntoIterator<Item = (State, Percept)>>(entries: I) -> Self {
        Self(Arc::new(entries.into_iter().collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_with_no_entry_is_perceived_as_itself() {
        let perception = PerceptionFunction::from_iter([(State(0), Percept(5))]);
        assert_eq!(perception.see(State(0)), Percept(5));
        assert_eq!(perception.see(State(1)), Percept(1));
    }
}
