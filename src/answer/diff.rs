//! Describes how a submitted set or sequence differs from the expected one.

use std::collections::BTreeSet;

use super::{AnswerFormat, AnswerValue};
use crate::document::{Text, text};

impl AnswerFormat {
    /// Describes a set's missing and extra members, or a sequence's first mismatch. Returns empty
    /// text for any other format.
    pub fn describe_difference(&self, actual: &AnswerValue, expected: &AnswerValue) -> Text {
        use AnswerValue::{IntegerSequence, RunSet, Sequence, Set};

        match (self, actual, expected) {
            (Self::Set(matcher), Set(actual), Set(expected)) => {
                describe_set_difference(actual, expected, |&index| matcher.names()[index].clone())
            }
            (Self::RunSet(parser), RunSet(actual), RunSet(expected)) => {
                describe_set_difference(actual, expected, |run| parser.format_run(run))
            }
            (Self::Sequence(matcher), Sequence(actual), Sequence(expected)) => {
                let names = matcher.names();
                describe_sequence_difference(actual, expected, |&index| names[index].clone())
            }
            (_, IntegerSequence(actual), IntegerSequence(expected)) => {
                describe_sequence_difference(actual, expected, i64::to_string)
            }
            _ => Text::default(),
        }
    }
}

fn describe_set_difference<T: Ord>(
    actual: &BTreeSet<T>,
    expected: &BTreeSet<T>,
    format_member: impl Fn(&T) -> String,
) -> Text {
    let missing = expected.difference(actual).map(&format_member).collect();
    let extra = actual.difference(expected).map(&format_member).collect();
    let sentences = [
        describe_missing_or_extra_members(missing, "is missing", "are missing"),
        describe_missing_or_extra_members(extra, "does not belong", "do not belong"),
    ];
    text!("In your answer, {}", Text::join(sentences, " Also, "))
}

fn describe_missing_or_extra_members(
    names: Vec<String>,
    singular_predicate: &str,
    plural_predicate: &str,
) -> Text {
    let predicate = match names.len() {
        0 => return Text::default(),
        1 => singular_predicate,
        _ => plural_predicate,
    };
    let subject = Text::join_with_conjunction(names.into_iter().map(Text::identifier), "and");
    text!("{} {}.", subject, predicate)
}

fn describe_sequence_difference<T: Eq>(
    actual: &[T],
    expected: &[T],
    format_item: impl Fn(&T) -> String,
) -> Text {
    match std::iter::zip(actual, expected).position(|(left, right)| left != right) {
        Some(index) => text!(
            "The first slip is at place {}: you have {} where it should be {}.",
            index + 1,
            Text::identifier(format_item(&actual[index])),
            Text::identifier(format_item(&expected[index]))
        ),
        None => text!(
            "Your list has {}, and it should have {}.",
            Text::format_count_with_noun(actual.len(), "item"),
            expected.len()
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_difference_lists_missing_and_extra_members() {
        let difference = describe_set_difference(&[1, 4].into(), &[1, 2, 3].into(), i64::to_string);
        assert_eq!(
            difference.to_string(),
            "In your answer, 2 and 3 are missing. Also, 4 does not belong."
        );
    }

    #[test]
    fn a_correct_prefix_is_described_by_its_length() {
        assert_eq!(
            describe_sequence_difference(&[1], &[1, 2], i64::to_string).to_string(),
            "Your list has 1 item, and it should have 2."
        );
    }
}
