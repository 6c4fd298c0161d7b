//! The map from a store's items to their meanings, which should be injective.

use std::collections::BTreeSet;

use itertools::Itertools;

/// A predicate on integers. Its denotation is the set of integers that satisfy it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum IntegerPredicate {
    Above(i64),
    Below(i64),
    /// An inclusive range.
    Between(i64, i64),
    Not(Box<IntegerPredicate>),
}

impl IntegerPredicate {
    pub fn is_satisfied_by(&self, number: i64) -> bool {
        match self {
            Self::Above(bound) => number > *bound,
            Self::Below(bound) => number < *bound,
            Self::Between(min, max) => (*min..=*max).contains(&number),
            Self::Not(operand) => !operand.is_satisfied_by(number),
        }
    }

    /// Returns the integers from 0 to `max` that satisfy the predicate.
    pub fn compute_denotation(&self, max: i64) -> BTreeSet<i64> {
        (0..=max)
            .filter(|&number| self.is_satisfied_by(number))
            .collect()
    }
}

/// Returns the index pairs of equal `meanings`. The map is injective if there are none.
pub fn find_equal_meaning_pairs<M: Eq>(meanings: &[M]) -> Vec<[usize; 2]> {
    (0..meanings.len())
        .array_combinations()
        .filter(|&[first, second]| meanings[first] == meanings[second])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::IntegerPredicate::{Above, Below, Between, Not};
    use super::*;

    #[test]
    fn different_predicates_can_have_one_denotation() {
        let predicates = [Below(3), Between(1, 2), Not(Above(2).into())];
        let denotations = predicates.map(|predicate| predicate.compute_denotation(9));
        assert_eq!(find_equal_meaning_pairs(&denotations), [[0, 2]]);
    }
}
