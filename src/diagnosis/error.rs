//! The types of error of execution, and the classification of one wrong value.

use num_traits::{Signed, Zero};

use crate::calculation::{Calculation, Confusable, GivenKind, Item, Operator};
use crate::document::{Document, HighlightId, Text, text};
use crate::model::integer;
use crate::notation::{compute_power_of_ten, has_short_decimal};

/// A slip in carrying out a calculation. Unlike a misconception, it can happen in any kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum ExecutionError {
    TermOmitted,
    TermRepeated,
    WrongOperand,
    OperandsSwapped,
    DecimalPoint,
    Sign,
    Arithmetic,
    IntermediateValue,
    OtherQuantity,
    Rounding,
}

impl ExecutionError {
    /// Returns a phrase for summaries.
    pub fn description(self) -> &'static str {
        match self {
            Self::TermOmitted => "leaving out a run, or another part of a calculation",
            Self::TermRepeated => "counting a run, or another part of a calculation, twice",
            Self::WrongOperand => "putting a wrong number into a calculation",
            Self::OperandsSwapped => "swapping two numbers",
            Self::DecimalPoint => "misplacing a decimal point",
            Self::Sign => "losing or adding a minus sign",
            Self::Arithmetic => "making a slip in the arithmetic",
            Self::IntermediateValue => "stopping before the last step",
            Self::OtherQuantity => "working out a different quantity",
            Self::Rounding => "rounding too far, or cutting a decimal short",
        }
    }
}

/// An error, with where it is and what the learner is told.
#[derive(Clone, Debug)]
pub struct Finding {
    pub error: ExecutionError,
    /// The name of the item whose term has the error, or else the label of the wrong value.
    pub subject: Option<String>,
    /// Where the error is in one of several identical terms, these are their items' names.
    pub possible_subjects: Vec<String>,
    /// What was typed proves the error. Otherwise it is only the likeliest.
    pub is_certain: bool,
    pub explanation: Document,
    pub highlights: Vec<HighlightId>,
}

impl Finding {
    /// Creates a finding about `node`, which is in the term for `item`.
    pub(super) fn new(
        error: ExecutionError,
        node: &Calculation,
        item: Option<&Item>,
        explanation: impl Into<Document>,
    ) -> Self {
        let subject = node.item().or(item).map_or(node.label(), |item| &item.name);
        Self {
            error,
            subject: (!subject.is_empty()).then(|| subject.to_string()),
            possible_subjects: Vec::new(),
            is_certain: true,
            explanation: explanation.into(),
            highlights: node.collect_highlights(),
        }
    }
}

/// Returns the values that are easily used in place of `node`: those that its kind names, and the
/// complement of a probability.
pub(super) fn list_confusables(node: &Calculation) -> Vec<Confusable> {
    let mut confusables = node.confusables().to_vec();
    let complement = integer(1) - node.value();
    if node.operator() == Operator::Given(GivenKind::Probability)
        && complement.is_positive()
        && complement != *node.value()
        && confusables.iter().all(|other| other.value != complement)
    {
        confusables.push(Confusable {
            value: complement,
            label: text!("1 minus {}", node.label()),
        });
    }
    confusables
}

/// Classifies the use of `typed` where `expected` belongs. The remark is true of the two values,
/// whatever the learner was thinking. It is empty if they have no simple relation.
pub(super) fn classify_wrong_value(
    typed: &Calculation,
    expected: &Calculation,
) -> (ExecutionError, Text) {
    let typed_text = typed.format_expression();
    let mut confusables = list_confusables(expected).into_iter();
    if let Some(confusable) = confusables.find(|other| other.value == *typed.value()) {
        let error = if expected.is_leaf() {
            ExecutionError::WrongOperand
        } else {
            ExecutionError::OtherQuantity
        };
        return (error, text!("{} is {}.", typed_text, confusable.label));
    }
    if *typed.value() == -expected.value() {
        return (ExecutionError::Sign, "Only the sign is wrong.".into());
    }
    if is_decimal_shift(typed, expected) {
        let remark = "The decimal point is in the wrong place.";
        return (ExecutionError::DecimalPoint, remark.into());
    }
    let decimal = typed.typed_decimal();
    match decimal.and_then(|decimal| decimal.find_rounding_error(expected.value())) {
        Some(error) if !expected.is_leaf() || !has_short_decimal(expected.value()) => {
            let remark = text!("{} is that value {}.", typed_text, error.describe());
            (ExecutionError::Rounding, remark)
        }
        _ => (ExecutionError::WrongOperand, Text::default()),
    }
}

/// Between two integers, a factor of 10 is not a matter of the decimal point.
fn is_decimal_shift(typed: &Calculation, expected: &Calculation) -> bool {
    if expected.value().is_zero() || (typed.value().is_integer() && expected.value().is_integer()) {
        return false;
    }
    let factor = typed.value() / expected.value();
    [-2, -1, 1, 2].map(compute_power_of_ten).contains(&factor)
}
