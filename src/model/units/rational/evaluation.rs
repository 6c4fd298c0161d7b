//! Measures an agent's performance, in one episode and over many.

use num_bigint::BigInt;
use num_traits::Signed;

use crate::model::{Number, integer};

/// The two quantities that a performance measure trades off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GainAndCostTotals {
    pub gain: i64,
    pub cost: i64,
}

impl GainAndCostTotals {
    /// Returns the performance measure `gain` − `weight` × `cost`.
    pub fn compute_score(self, weight: &Number) -> Number {
        integer(self.gain) - weight * integer(self.cost)
    }
}

/// The score of each episode. It is never empty.
#[derive(Clone, Debug)]
pub struct EpisodeScores(Vec<Number>);

impl EpisodeScores {
    pub fn new(scores: impl IntoIterator<Item = Number>) -> Option<Self> {
        let scores: Vec<_> = scores.into_iter().collect();
        (!scores.is_empty()).then_some(Self(scores))
    }

    pub fn scores(&self) -> &[Number] {
        &self.0
    }

    pub fn mean(&self) -> Number {
        self.0.iter().sum::<Number>() / integer(self.0.len())
    }

    /// Returns the squared distance of each score from `centre`.
    pub fn compute_squared_deviations(&self, centre: &Number) -> Self {
        Self(self.0.iter().map(|score| (score - centre).pow(2)).collect())
    }

    /// Returns the population variance.
    pub fn variance(&self) -> Number {
        self.compute_squared_deviations(&self.mean()).mean()
    }
}

/// The result is exact if the root is rational, and is otherwise accurate to 12 decimal places.
pub fn compute_square_root(number: &Number) -> Option<Number> {
    if number.is_negative() {
        return None;
    }
    let scale = number.denom() * BigInt::from(10).pow(12);
    let scaled_square = (number * integer(scale.pow(2))).to_integer();
    Some(Number::new(scaled_square.sqrt(), scale))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_deviation_is_that_of_the_population() {
        let episodes = EpisodeScores::new([2, 4, 4, 4, 5, 5, 7, 9].map(integer)).unwrap();
        assert_eq!(episodes.mean(), integer(5));
        assert_eq!(compute_square_root(&episodes.variance()), Some(integer(2)));
    }
}
