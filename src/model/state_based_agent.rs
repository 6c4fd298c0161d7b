//! State-based agents: see, next and action (§2.5).

use std::collections::BTreeMap;

use super::perception::PerceptionFunction;
use super::run::{Action, Percept};

/// A member of I: the index of a named internal state, or the value of a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InternalState(pub i64);

/// An entry of next: the internal state i becomes `multiplier` × i + `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AffineInternalStateUpdate {
    pub multiplier: i64,
    pub offset: i64,
}

impl AffineInternalStateUpdate {
    pub fn from_constant(internal_state: InternalState) -> Self {
        Self {
            multiplier: 0,
            offset: internal_state.0,
        }
    }

    pub fn from_increment(offset: i64) -> Self {
        Self {
            multiplier: 1,
            offset,
        }
    }

    pub fn apply(self, InternalState(value): InternalState) -> InternalState {
        InternalState(
            value
                .saturating_mul(self.multiplier)
                .saturating_add(self.offset),
        )
    }
}

#[derive(Clone, Debug)]
pub struct StateBasedAgent {
    pub see: PerceptionFunction,
    /// i0.
    pub initial_state: InternalState,
    /// next: I × Per → I. A key whose internal state is `None` matches any internal state.
    pub next: BTreeMap<(Option<InternalState>, Percept), AffineInternalStateUpdate>,
    /// action: I → Ac. If `is_counter`, each entry applies from its key up to the next key.
    pub actions: BTreeMap<InternalState, Action>,
    pub is_counter: bool,
}

/// One iteration of the agent's loop: observe, update, act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraceStep {
    pub state_before: InternalState,
    pub percept: Percept,
    pub state_after: InternalState,
    pub action: Option<Action>,
}

impl StateBasedAgent {
    /// Returns next(i, percept). The internal state is unchanged if no entry applies.
    pub fn next(&self, internal_state: InternalState, percept: Percept) -> InternalState {
        self.find_next_table_entry_key(internal_state, percept)
            .map_or(internal_state, |key| self.next[&key].apply(internal_state))
    }

    /// Returns action(i), or `None` if no entry applies.
    pub fn action(&self, internal_state: InternalState) -> Option<Action> {
        self.find_action_entry(internal_state)
            .map(|(_, action)| action)
    }

    /// Returns the key of the entry of next that applies.
    pub fn find_next_table_entry_key(
        &self,
        internal_state: InternalState,
        percept: Percept,
    ) -> Option<(Option<InternalState>, Percept)> {
        [(Some(internal_state), percept), (None, percept)]
            .into_iter()
            .find(|key| self.next.contains_key(key))
    }

    /// Returns the entry of action that applies.
    pub fn find_action_entry(
        &self,
        internal_state: InternalState,
    ) -> Option<(InternalState, Action)> {
        let (&key, &action) = self.actions.range(..=internal_state).next_back()?;
        (self.is_counter || key == internal_state).then_some((key, action))
    }

    /// Runs the agent's loop from i0: for each percept, sets i to next(i, percept) and then does
    /// action(i).
    pub fn trace_percepts(&self, percepts: &[Percept]) -> Vec<TraceStep> {
        let mut trace = Vec::new();
        let mut state_before = self.initial_state;
        for &percept in percepts {
            let state_after = self.next(state_before, percept);
            let action = self.action(state_after);
            trace.push(TraceStep {
                state_before,
                percept,
                state_after,
                action,
            });
            state_before = state_after;
        }
        trace
    }

    /// Returns each internal state that a sequence of at most `max_length` of `percepts` reaches
    /// from i0, with the shortest such sequence, in breadth-first order.
    pub fn find_shortest_percepts_per_state(
        &self,
        percepts: &[Percept],
        max_length: usize,
    ) -> Vec<(InternalState, Vec<Percept>)> {
        let mut reached = vec![(self.initial_state, Vec::new())];
        let mut index = 0;
        while let Some((internal_state, sequence)) = reached.get(index).cloned()
            && sequence.len() < max_length
        {
            for &percept in percepts {
                let next_state = self.next(internal_state, percept);
                if reached.iter().all(|&(visited, _)| visited != next_state) {
                    reached.push((next_state, [&sequence[..], &[percept]].concat()));
                }
            }
            index += 1;
        }
        reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts `Percept(0)`, and changes from `Action(0)` to `Action(1)` when the count reaches 2.
    fn build_counter() -> StateBasedAgent {
        StateBasedAgent {
            see: PerceptionFunction::default(),
            initial_state: InternalState(0),
            next: [(
                (None, Percept(0)),
                AffineInternalStateUpdate::from_increment(1),
            )]
            .into(),
            actions: [(InternalState(0), Action(0)), (InternalState(2), Action(1))].into(),
            is_counter: true,
        }
    }

    #[test]
    fn the_agent_updates_its_internal_state_before_it_acts() {
        let trace = build_counter().trace_percepts(&[0, 1, 0, 0].map(Percept));
        let actions: Vec<_> = trace.iter().filter_map(|step| step.action).collect();
        assert_eq!(actions, [0, 0, 1, 1].map(Action));
    }

    #[test]
    fn only_a_counter_applies_an_action_entry_to_a_range() {
        let agent = StateBasedAgent {
            is_counter: false,
            ..build_counter()
        };
        assert_eq!(agent.action(InternalState(1)), None);
    }

    #[test]
    fn the_search_for_sequences_stops_at_the_maximum_length() {
        let reached =
            build_counter().find_shortest_percepts_per_state(&[Percept(1), Percept(0)], 1);
        assert_eq!(
            reached,
            [
                (InternalState(0), vec![]),
                (InternalState(1), vec![Percept(0)])
            ]
        );
    }
}
