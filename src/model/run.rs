//! States, actions and runs (§2.5).

/// A member of E.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(pub usize);

/// A member of Ac.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Action(pub usize);

/// A member of Per. The first |E| percepts are the states, each perceived as itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Percept(pub usize);

/// One element of a run, or of a run in which percepts replace the states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RunElement {
    State(State),
    Action(Action),
    Percept(Percept),
}

impl RunElement {
    pub fn as_action(self) -> Option<Action> {
        match self {
            Self::Action(action) => Some(action),
            Self::State(_) | Self::Percept(_) => None,
        }
    }
}

impl From<State> for RunElement {
    fn from(state: State) -> Self {
        Self::State(state)
    }
}

impl From<Action> for RunElement {
    fn from(action: Action) -> Self {
        Self::Action(action)
    }
}

impl From<Percept> for RunElement {
    fn from(percept: Percept) -> Self {
        Self::Percept(percept)
    }
}

/// A member of R^E: alternating states and actions, ending in a state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Run {
    pub initial_state: State,
    pub transitions: Vec<(Action, State)>,
}

impl Run {
    pub fn from_initial_state(initial_state: State) -> Self {
        Self {
            initial_state,
            transitions: Vec::new(),
        }
    }

    /// Returns `None` unless `elements` alternates states and actions, from a state to a state.
    pub fn from_elements(elements: &[RunElement]) -> Option<Self> {
        let [RunElement::State(initial_state), rest @ ..] = elements else {
            return None;
        };
        let mut run = Self::from_initial_state(*initial_state);
        for pair in rest.chunks(2) {
            let [RunElement::Action(action), RunElement::State(state)] = *pair else {
                return None;
            };
            run.transitions.push((action, state));
        }
        Some(run)
    }

    pub fn with_step(&self, action: Action, state: State) -> Self {
        let mut extended = self.clone();
        extended.transitions.push((action, state));
        extended
    }

    pub fn last_state(&self) -> State {
        self.transitions
            .last()
            .map_or(self.initial_state, |&(_, state)| state)
    }

    pub fn states(&self) -> impl Iterator<Item = State> {
        std::iter::once(self.initial_state).chain(self.transitions.iter().map(|&(_, state)| state))
    }

    pub fn elements(&self) -> impl Iterator<Item = RunElement> {
        let rest = self
            .transitions
            .iter()
            .flat_map(|&(action, state)| [action.into(), state.into()]);
        std::iter::once(self.initial_state.into()).chain(rest)
    }

    /// Returns the prefix that has `action_count` actions.
    pub fn prefix(&self, action_count: usize) -> Self {
        Self {
            initial_state: self.initial_state,
            transitions: self.transitions[..action_count].to_vec(),
        }
    }

    /// Yields each prefix, from the initial state alone to the complete run.
    pub fn prefixes(&self) -> impl Iterator<Item = Self> {
        (0..=self.transitions.len()).map(|action_count| self.prefix(action_count))
    }

    /// Yields each action of the run, with the prefix after which it was taken.
    pub fn iter_prefix_action_pairs(&self) -> impl Iterator<Item = (Self, Action)> {
        self.prefixes()
            .zip(self.transitions.iter().map(|&(action, _)| action))
    }

    pub fn starts_with(&self, history: &Self) -> bool {
        self.initial_state == history.initial_state
            && self.transitions.starts_with(&history.transitions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_round_trips_through_its_elements() {
        let run = Run::from_initial_state(State(0)).with_step(Action(1), State(2));
        let elements: Vec<_> = run.elements().collect();
        assert_eq!(Run::from_elements(&elements), Some(run));
    }

    #[test]
    fn a_run_cannot_end_in_an_action() {
        assert_eq!(
            Run::from_elements(&[State(0).into(), Action(1).into()]),
            None
        );
    }
}
