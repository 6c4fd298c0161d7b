//! The marks that a wrong response earns in an exam for what is right in it.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::answer::{AnswerFormat, AnswerValue};
use crate::diagnosis::{Candidate, WorkingReview};
use crate::document::{Text, text};

/// One right item could be a guess.
const MIN_RIGHT_ITEM_COUNT: usize = 2;

/// A fraction of a part's marks.
#[derive(Clone, Debug)]
pub struct MethodCredit {
    numerator: usize,
    denominator: usize,
    /// A noun phrase for what was right, such as "3 of the 4 runs".
    pub reason: Text,
}

impl MethodCredit {
    /// Rounds down, and never gives all of `total_marks`.
    pub fn count_marks(&self, total_marks: u16) -> u16 {
        let marks = usize::from(total_marks) * self.numerator / self.denominator;
        (marks as u16).min(total_marks.saturating_sub(1))
    }

    /// Credits working that has at most two errors, and at least half of the calculation right.
    /// `candidates` holds the single slips that give the working's result.
    pub(super) fn for_working(review: &WorkingReview, candidates: &[Candidate]) -> Option<Self> {
        let (numerator, denominator, reason) = match review.error_count {
            _ if review.right_fraction < 0.5 => return None,
            1 if review.right_fraction > 0.5 => (2, 3, "working that has only one error"),
            // Otherwise one number copied from the question, with any other, would earn marks.
            1 if !candidates.is_empty() => (1, 2, "working that is half right"),
            2 => (1, 3, "working that has two errors"),
            _ => return None,
        };
        Some(Self {
            numerator,
            denominator,
            reason: reason.into(),
        })
    }

    /// Credits a set or a sequence that is mostly right.
    pub(super) fn for_selection(
        format: &AnswerFormat,
        value: &AnswerValue,
        expected: &AnswerValue,
    ) -> Option<Self> {
        use AnswerValue::{IntegerSequence, RunSet, Sequence, Set};

        match (format, value, expected) {
            (_, RunSet(given), RunSet(expected)) => Self::for_set(given, expected, "runs"),
            // Listing every option takes no knowledge.
            (AnswerFormat::Set(options), Set(given), Set(expected))
                if given.len() < options.names().len() =>
            {
                Self::for_set(given, expected, "members")
            }
            (_, Sequence(given), Sequence(expected)) => Self::for_sequence(given, expected),
            (_, IntegerSequence(given), IntegerSequence(expected)) => {
                Self::for_sequence(given, expected)
            }
            _ => None,
        }
    }

    /// One wrong member cancels a right one, and a second cancels all.
    fn for_set<T: Ord>(given: &BTreeSet<T>, expected: &BTreeSet<T>, noun: &str) -> Option<Self> {
        let right_count = given.intersection(expected).count();
        let wrong_count = given.len() - right_count;
        let net_count = right_count.checked_sub(wrong_count)?;
        if wrong_count > 1 || net_count < MIN_RIGHT_ITEM_COUNT || 2 * net_count < expected.len() {
            return None;
        }
        let penalty = text!(", less one that does not belong").include_if(wrong_count > 0);
        Some(Self {
            numerator: net_count,
            denominator: expected.len(),
            reason: text!("{} of the {} {}", right_count, expected.len(), noun) + penalty,
        })
    }

    /// At least three quarters of the positions must be right, and the items must not all be equal.
    fn for_sequence<T: Eq>(given: &[T], expected: &[T]) -> Option<Self> {
        let pairs = std::iter::zip(given, expected);
        let right_count = pairs.filter(|(given, expected)| given == expected).count();
        let is_mostly_right = given.len() == expected.len() && 4 * right_count >= 3 * given.len();
        (is_mostly_right && !given.iter().all_equal()).then(|| Self {
            numerator: right_count,
            denominator: expected.len(),
            reason: text!("{} of the {} steps", right_count, expected.len()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_set_marks(given: &[u8]) -> u16 {
        let given = given.iter().copied().collect();
        let credit = MethodCredit::for_set(&given, &BTreeSet::from([1, 2, 3, 4]), "runs");
        credit.map_or(0, |credit| credit.count_marks(3))
    }

    #[test]
    fn three_runs_of_four_earn_two_marks_of_three() {
        assert_eq!(count_set_marks(&[1, 2, 3]), 2);
    }

    #[test]
    fn one_member_or_a_scattergun_set_earns_nothing() {
        assert_eq!(count_set_marks(&[1]), 0);
        assert_eq!(count_set_marks(&[1, 2, 3, 4, 5, 6]), 0);
    }

    #[test]
    fn a_trace_that_recovers_earns_marks_but_a_constant_one_does_not() {
        let expected = [0, 1, 0, 0, 0];
        let credit = MethodCredit::for_sequence(&[0, 1, 1, 0, 0], &expected).unwrap();
        assert_eq!(credit.count_marks(2), 1);
        assert!(MethodCredit::for_sequence(&[0; 5], &expected).is_none());
    }
}
