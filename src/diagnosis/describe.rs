//! Words a difference between typed working and the expected calculation.

use itertools::Itertools;

use super::error::classify_wrong_value;
use super::{ExecutionError, Finding};
use crate::calculation::{Calculation, Difference, DifferenceKind, Group, Item, Operator};
use crate::document::{Text, text};

/// No more missing operands than this are listed.
const MAX_LISTED_OMISSION_COUNT: usize = 4;

/// Returns a finding whose explanation says what is wrong, what it should be and why.
pub(super) fn describe_difference(difference: &Difference) -> Finding {
    let Difference {
        typed, expected, ..
    } = difference;
    let item = difference.item.as_ref();
    let typed_text = typed.format_expression();
    let expected_text = expected.format_expression();
    let (error, sentence) = match &difference.kind {
        _ if !difference.indistinguishable_items.is_empty() => {
            return describe_miscounted_twins(difference);
        }
        DifferenceKind::Omitted { group, operands } => {
            return describe_omission(difference, *group, operands);
        }
        DifferenceKind::Replaced => describe_replacement(typed, expected),
        DifferenceKind::Repeated => (
            ExecutionError::TermRepeated,
            text!("you have {} once too often.", typed_text),
        ),
        DifferenceKind::Extra => (
            ExecutionError::WrongOperand,
            text!("your {} does not belong in this calculation.", typed_text),
        ),
        DifferenceKind::Swapped(other) => return describe_swap(difference, other),
        DifferenceKind::Reversed => (
            ExecutionError::OperandsSwapped,
            text!(
                "your {} is the wrong way round. It should be {}.",
                typed_text,
                expected_text
            ),
        ),
        DifferenceKind::WrongOperator => (
            ExecutionError::Arithmetic,
            text!(
                "your {} has the right numbers, but combines them in the wrong way. It should \
                 be {}.",
                typed_text,
                expected_text
            ),
        ),
        DifferenceKind::WrongAlternative(chosen) => (
            ExecutionError::OtherQuantity,
            text!(
                "your {} is {}, which is not the one to take. {}",
                typed_text,
                chosen.describe(),
                explain_value(expected)
            ),
        ),
    };
    Finding::new(error, expected, item, locate_in_item(item, sentence))
}

/// `other` is the expected node whose value has taken the place of `difference.expected`.
fn describe_swap(difference: &Difference, other: &Calculation) -> Finding {
    let expected = &difference.expected;
    let swap = text!(
        "The numbers {} and {} have changed places.",
        difference.typed.value(),
        expected.value()
    );
    let explanation = Text::join([swap, explain_value(expected), explain_value(other)], " ");
    let item = difference.item.as_ref();
    let mut finding = Finding::new(ExecutionError::OperandsSwapped, expected, item, explanation);
    finding.highlights.extend(other.collect_highlights());
    finding
}

/// Starts `sentence` with the term that it is about, or else with a capital letter.
fn locate_in_item(item: Option<&Item>, sentence: Text) -> Text {
    match item {
        Some(item) => text!("For {}, {}", item.describe(), sentence),
        None => sentence.capitalize(),
    }
}

/// Returns the type of error, and sentences of which the first has no capital letter.
pub(super) fn describe_replacement(
    typed: &Calculation,
    expected: &Calculation,
) -> (ExecutionError, Text) {
    let (error, remark) = classify_wrong_value(typed, expected);
    let reason = explain_value(expected);
    let correct_form = if reason.is_empty() || expected.has_unknown() {
        expected.format_equation()
    } else {
        Text::format_number_with_decimal(expected.value())
    };
    let correction = text!(
        "your {} should be {}.",
        typed.format_expression(),
        correct_form
    );
    (error, Text::join([correction, reason, remark], " "))
}

/// Returns, for example, "P(r) is 0.4 × 0.5 = 0.2.", or empty text if `node` has no label.
pub(super) fn explain_value(node: &Calculation) -> Text {
    match (node.operator(), node.operands()) {
        _ if !node.label().is_empty() && !node.has_unknown() => {
            text!(
                "{} is {}.",
                node.label().clone().capitalize(),
                node.format_equation()
            )
        }
        (Operator::Negation, [operand]) => explain_value(operand),
        _ => Text::default(),
    }
}

fn describe_omission(
    difference: &Difference,
    group: Group,
    operands: &[(Calculation, Option<Item>)],
) -> Finding {
    let (first_operand, first_item) = &operands[0];
    let item = first_item.as_ref().or(difference.item.as_ref());
    let sentences = operands.iter().take(MAX_LISTED_OMISSION_COUNT);
    let sentences = sentences.map(|(operand, own_item)| match own_item {
        // An item that the whole group shares does not identify one operand.
        Some(own_item) if operand.item().is_some() && group == Group::Sum => text!(
            "{} is missing from your sum. It adds {}.",
            own_item.describe().capitalize(),
            operand.format_equation()
        ),
        _ => locate_in_item(
            own_item.as_ref().or(item),
            describe_missing_operand(operand, group),
        ),
    });
    let explanation = Text::join(sentences.unique(), " ");
    let mut finding = Finding::new(
        ExecutionError::TermOmitted,
        first_operand,
        item,
        explanation,
    );
    finding.highlights = difference.expected.collect_highlights();
    finding
}

fn describe_missing_operand(operand: &Calculation, group: Group) -> Text {
    let (verb, operand) = match (group, operand.operator(), operand.operands()) {
        (Group::Sum, Operator::Negation, [subtrahend]) => ("subtract", subtrahend),
        (Group::Sum, ..) => ("add", operand),
        (Group::Product, Operator::Quotient, [one, divisor])
            if one.operator() == Operator::Constant =>
        {
            ("divide by", divisor)
        }
        (Group::Product, ..) => ("multiply by", operand),
        (Group::Alternatives, ..) => ("compare with", operand),
    };
    let reason = explain_value(operand);
    let missing = if reason.is_empty() {
        operand.format_equation()
    } else {
        operand.value().into()
    };
    Text::join(
        [text!("you also need to {} {}.", verb, missing), reason],
        " ",
    )
}

/// Describes a missing or repeated term that several items could account for.
fn describe_miscounted_twins(difference: &Difference) -> Finding {
    let (error, own_item, problem) = match &difference.kind {
        DifferenceKind::Omitted { operands, .. } => (
            ExecutionError::TermOmitted,
            &operands[0].1,
            "leaves one of them out",
        ),
        _ => (
            ExecutionError::TermRepeated,
            &difference.item,
            "counts one of them twice",
        ),
    };
    let items = difference
        .indistinguishable_items
        .iter()
        .chain(own_item)
        .unique()
        .collect_vec();
    let names = items.iter().map(|item| &item.name);
    let explanation = text!(
        "The {noun}s {names} each give {value}, but your working {problem}.",
        noun = items[0].noun,
        names = Text::join_with_conjunction(names.clone(), "and"),
        value = difference.expected.value(),
        problem = problem,
    );
    Finding {
        subject: None,
        possible_subjects: names.map(Text::to_string).collect(),
        ..Finding::new(error, &difference.expected, None, explanation)
    }
}
