//! Compares and minimises state-based agents. The agents must have finitely many internal states.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::model::{InternalState, Percept, StateBasedAgent};

impl StateBasedAgent {
    /// Returns the shortest sequence of `percepts` after which this agent, from `start_state`, and
    /// `other`, from `other_start_state`, take different actions.
    pub fn find_distinguishing_percepts(
        &self,
        start_state: InternalState,
        other: &Self,
        other_start_state: InternalState,
        percepts: &[Percept],
    ) -> Option<Vec<Percept>> {
        let mut visited = FxHashSet::default();
        let mut queue = VecDeque::from([(start_state, other_start_state, Vec::new())]);
        while let Some((state, other_state, sequence)) = queue.pop_front() {
            for &percept in percepts {
                let next_state = self.next(state, percept);
                let other_next_state = other.next(other_state, percept);
                let extended = [&sequence[..], &[percept]].concat();
                if self.action(next_state) != other.action(other_next_state) {
                    return Some(extended);
                }
                if visited.insert((next_state, other_next_state)) {
                    queue.push_back((next_state, other_next_state, extended));
                }
            }
        }
        None
    }

    /// Returns one representative for each internal state of a minimal equivalent agent, with a
    /// sequence of `percepts` that reaches it.
    ///
    /// Two internal states can be merged if they have the same action and no sequence distinguishes
    /// them. The agent never acts on i0 before a percept, so i0's own action is ignored.
    pub fn find_minimal_internal_states(
        &self,
        percepts: &[Percept],
    ) -> Vec<(InternalState, Vec<Percept>)> {
        let are_indistinguishable = |first, second| {
            self.find_distinguishing_percepts(first, self, second, percepts)
                .is_none()
        };
        let mut representatives: Vec<(InternalState, Vec<Percept>)> = Vec::new();
        for (state, sequence) in self.list_states_reachable_after_percepts(percepts) {
            let is_represented = representatives.iter().any(|&(representative, _)| {
                self.action(representative) == self.action(state)
                    && are_indistinguishable(representative, state)
            });
            if !is_represented {
                representatives.push((state, sequence));
            }
        }
        let is_initial_state_represented = representatives
            .iter()
            .any(|&(representative, _)| are_indistinguishable(representative, self.initial_state));
        if !is_initial_state_represented {
            representatives.push((self.initial_state, Vec::new()));
        }
        representatives.sort();
        representatives
    }

    /// Returns the internal states that non-empty sequences of `percepts` reach, each with such a
    /// sequence, shortest first. A state may appear once for each first percept.
    fn list_states_reachable_after_percepts(
        &self,
        percepts: &[Percept],
    ) -> Vec<(InternalState, Vec<Percept>)> {
        let mut reached = Vec::new();
        for &first_percept in percepts {
            let initial_state = self.next(self.initial_state, first_percept);
            let advanced_agent = Self {
                initial_state,
                ..self.clone()
            };
            for (state, rest) in
                advanced_agent.find_shortest_percepts_per_state(percepts, usize::MAX)
            {
                reached.push((state, [&[first_percept], &rest[..]].concat()));
            }
        }
        reached.sort_by_key(|(state, sequence)| (sequence.len(), *state));
        reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Action, AffineInternalStateUpdate, PerceptionFunction};

    const TICK: Percept = Percept(0);

    /// Returns an agent that cycles through one internal state for each of `action_indexes`.
    fn build_cyclic_agent(action_indexes: &[usize]) -> StateBasedAgent {
        let state_count = action_indexes.len() as i64;
        let next = (0..state_count).map(|index| {
            let update =
                AffineInternalStateUpdate::from_constant(InternalState((index + 1) % state_count));
            ((Some(InternalState(index)), TICK), update)
        });
        let actions = action_indexes.iter().copied().map(Action);
        StateBasedAgent {
            see: PerceptionFunction::default(),
            initial_state: InternalState(0),
            next: next.collect(),
            actions: (0..).map(InternalState).zip(actions).collect(),
            is_counter: false,
        }
    }

    #[test]
    fn the_shortest_distinguishing_sequence_is_found() {
        let agent = build_cyclic_agent(&[0, 1]);
        let other = build_cyclic_agent(&[0, 1, 0]);
        let start = InternalState(0);
        let sequence = agent.find_distinguishing_percepts(start, &other, start, &[TICK]);
        assert_eq!(sequence, Some(vec![TICK; 3]));
    }

    #[test]
    fn equivalent_internal_states_are_merged() {
        let agent = build_cyclic_agent(&[0, 1, 0, 1]);
        assert_eq!(agent.find_minimal_internal_states(&[TICK]).len(), 2);
    }
}
