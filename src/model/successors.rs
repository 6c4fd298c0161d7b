//! The result of the state transformer τ: a set of possible next states (§2.5).

use num_traits::One;

use super::number::{Number, Probability};
use super::run::State;

/// A subset of E, with each state's probability if it is known. The empty set ends the run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Successors(Vec<(State, Option<Probability>)>);

impl Successors {
    /// The probabilities are unknown, except that a single state is certain.
    pub fn from_states(states: impl IntoIterator<Item = State>) -> Self {
        let mut entries: Vec<_> = states.into_iter().map(|state| (state, None)).collect();
        if let [(_, probability)] = &mut entries[..] {
            *probability = Some(Probability::certain());
        }
        Self(entries)
    }

    /// Fails with the total of the probabilities in `distribution` if that total is not 1.
    pub fn from_probabilities(distribution: Vec<(State, Probability)>) -> Result<Self, Number> {
        let total: Number = distribution
            .iter()
            .map(|(_, probability)| probability.value())
            .sum();
        if !total.is_one() {
            return Err(total);
        }
        let entries = distribution
            .into_iter()
            .map(|(state, probability)| (state, Some(probability)));
        Ok(Self(entries.collect()))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (State, Option<&Probability>)> {
        self.0
            .iter()
            .map(|(state, probability)| (*state, probability.as_ref()))
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = State> {
        self.0.iter().map(|&(state, _)| state)
    }

    pub fn contains(&self, state: State) -> bool {
        self.states().any(|successor| successor == state)
    }

    /// Returns `None` if `state` is not a successor, or if its probability is unknown.
    pub fn find_probability(&self, state: State) -> Option<&Probability> {
        let (_, probability) = self.iter().find(|&(successor, _)| successor == state)?;
        probability
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;

    #[test]
    fn only_a_single_state_is_certain() {
        let single = Successors::from_states([State(0)]);
        assert_eq!(
            single.find_probability(State(0)),
            Some(&Probability::certain())
        );
        let pair = Successors::from_states([State(0), State(1)]);
        assert_eq!(pair.find_probability(State(0)), None);
    }

    #[test]
    fn probabilities_must_total_one() {
        let third = Probability::new(ratio(1, 3)).unwrap();
        let distribution = vec![(State(0), third.clone()), (State(1), third)];
        assert_eq!(
            Successors::from_probabilities(distribution),
            Err(ratio(2, 3))
        );
    }
}
