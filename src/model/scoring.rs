//! How the scores of a run's states combine into its utility (§2.6).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::number::{Number, add_numbers, integer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Last,
    Sum,
    Mean,
    Worst,
    Best,
}

impl Scoring {
    /// Combines the `scores` of all of a run's states, including the initial state.
    ///
    /// `Sum` counts a missing score as 0. The other variants return `None` if a score that they
    /// need is missing, or if `scores` is empty.
    pub fn aggregate_scores<'a>(
        self,
        scores: impl Iterator<Item = Option<&'a Number>>,
    ) -> Option<Number> {
        match self {
            Self::Last => scores.last()?.cloned(),
            Self::Sum => Some(sum_scores(scores.flatten())),
            Self::Mean => compute_mean(&scores.collect::<Option<Vec<_>>>()?),
            Self::Worst => scores
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .min()
                .cloned(),
            Self::Best => scores
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .max()
                .cloned(),
        }
    }
}

fn sum_scores<'a>(scores: impl Iterator<Item = &'a Number>) -> Number {
    scores.fold(Number::default(), add_numbers)
}

fn compute_mean(scores: &[&Number]) -> Option<Number> {
    (!scores.is_empty()).then(|| sum_scores(scores.iter().copied()) / integer(scores.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn aggregate(scoring: Scoring, scores: [Option<i64>; 3]) -> Option<Number> {
        let scores = scores.map(|score| score.map(integer));
        scoring.aggregate_scores(scores.iter().map(Option::as_ref))
    }

    #[test]
    fn each_scoring_combines_the_scores() {
        let scores = [Some(1), Some(8), Some(3)];
        assert_eq!(aggregate(Scoring::Last, scores), Some(integer(3)));
        assert_eq!(aggregate(Scoring::Sum, scores), Some(integer(12)));
        assert_eq!(aggregate(Scoring::Mean, scores), Some(integer(4)));
        assert_eq!(aggregate(Scoring::Worst, scores), Some(integer(1)));
        assert_eq!(aggregate(Scoring::Best, scores), Some(integer(8)));
    }

    #[test]
    fn a_missing_score_matters_only_where_it_is_needed() {
        let scores = [None, Some(8), Some(3)];
        assert_eq!(aggregate(Scoring::Last, scores), Some(integer(3)));
        assert_eq!(aggregate(Scoring::Sum, scores), Some(integer(11)));
        assert_eq!(aggregate(Scoring::Mean, scores), None);
    }
}
