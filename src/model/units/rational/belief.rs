//! A belief about a hidden state, and the expected utility of an action under that belief.

use num_traits::Zero;

use crate::model::{Number, integer};

/// A probability distribution over states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Belief(Vec<Number>);

impl Belief {
    /// Returns the distribution over two states in which the first has `probability`.
    pub fn from_first_of_two_probabilities(probability: &Number) -> Self {
        Self(vec![probability.clone(), integer(1) - probability])
    }

    pub fn probabilities(&self) -> &[Number] {
        &self.0
    }

    /// `values` has one value for each state.
    pub fn compute_expected_value<'v>(
        &self,
        values: impl IntoIterator<Item = &'v Number>,
    ) -> Number {
        self.0
            .iter()
            .zip(values)
            .map(|(probability, value)| probability * value)
            .sum()
    }

    /// Returns the belief one step later. `transition_model[i]` is the distribution of the state
    /// that follows state `i`.
    pub fn predict_next(&self, transition_model: &[Self]) -> Self {
        let probabilities = (0..self.0.len()).map(|next_state| {
            self.compute_expected_value(transition_model.iter().map(|row| &row.0[next_state]))
        });
        Self(probabilities.collect())
    }

    /// Returns the posterior, given the probability of a percept in each state. Returns `None` if
    /// that percept has probability 0 under this belief.
    pub fn apply_bayes_rule(&self, likelihoods: &[Number]) -> Option<Self> {
        let percept_probability = self.compute_expected_value(likelihoods);
        if percept_probability.is_zero() {
            return None;
        }
        let posterior = self
            .0
            .iter()
            .zip(likelihoods)
            .map(|(prior, likelihood)| prior * likelihood / &percept_probability);
        Some(Self(posterior.collect()))
    }
}

/// An action that either succeeds or fails.
#[derive(Clone, Debug)]
pub struct SuccessOrFailureAction {
    /// The probability of success in each state.
    pub success_probabilities: Vec<Number>,
    /// The utility of success, and then the utility of failure.
    pub utilities: [Number; 2],
}

impl SuccessOrFailureAction {
    /// Returns the expected utility of the action in each state.
    pub fn compute_utility_by_state(&self) -> Vec<Number> {
        self.success_probabilities
            .iter()
            .map(Belief::from_first_of_two_probabilities)
            .map(|distribution| distribution.compute_expected_value(&self.utilities))
            .collect()
    }

    /// Returns Σ P(state) × P(result | state) × u(result).
    pub fn expected_utility(&self, belief: &Belief) -> Number {
        belief.compute_expected_value(&self.compute_utility_by_state())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;

    /// This is Russell and Norvig's umbrella world.
    #[test]
    fn filtering_alternates_prediction_and_bayes_rule() {
        let umbrella_likelihoods = [ratio(9, 10), ratio(2, 10)];
        let transition_model =
            [ratio(7, 10), ratio(3, 10)].map(|rain| Belief::from_first_of_two_probabilities(&rain));
        let prior = Belief::from_first_of_two_probabilities(&ratio(1, 2));

        let first_day = prior.apply_bayes_rule(&umbrella_likelihoods).unwrap();
        assert_eq!(first_day.probabilities()[0], ratio(9, 11));

        let prediction = first_day.predict_next(&transition_model);
        let second_day = prediction.apply_bayes_rule(&umbrella_likelihoods).unwrap();
        assert_eq!(second_day.probabilities()[0], ratio(621, 703));
    }

    #[test]
    fn an_impossible_percept_has_no_posterior() {
        let belief = Belief::from_first_of_two_probabilities(&integer(1));
        assert_eq!(belief.apply_bayes_rule(&[integer(0), integer(1)]), None);
    }
}
