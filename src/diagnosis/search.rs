//! Finds the single edits of a calculation that give a wrong value.

use std::cmp::Reverse;

use itertools::Itertools;

use super::edits::{Edit, EditKind, list_edits};
use super::flat_tree::FlatTree;
use super::{ExecutionError, Finding};
use crate::calculation::{Calculation, are_approximately_equal};
use crate::document::{Document, Text, text};

/// No more causes than this are offered.
const MAX_OFFERED_COUNT: usize = 3;

/// A cause that gives the learner's value. That does not prove it.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its explanation states the cause as a fact, for use once the learner confirms it.
    pub finding: Finding,
    /// The clause that follows "That is what you get if".
    pub(super) condition: Text,
    /// The named nodes whose values the cause changes, each with the value that it gives them.
    pub(super) changed_values: Vec<(Calculation, f64)>,
}

impl Candidate {
    /// Offers this cause after another that gives the same value.
    pub fn describe_as_alternative(&self) -> Text {
        text!("You also get that value if {}.", &self.condition)
    }
}

/// Returns the causes that give the value of `typed` in place of that of `expected`, the likeliest
/// first. A calculation that is too large to search has none, apart from a poor rounding.
pub fn search_single_edits(typed: &Calculation, expected: &Calculation) -> Vec<Candidate> {
    let mut candidates = Vec::from_iter(find_rounding_candidate(typed, expected));
    let Some(tree) = FlatTree::new(expected) else {
        return candidates;
    };
    let matcher = ValueMatcher::new(typed);
    let fitting_edits = list_edits(&tree)
        .into_iter()
        .filter(|edit| {
            let value = tree.evaluate(0, &edit.changes);
            matcher.matches(value) && !are_approximately_equal(value, expected.approximate_value())
        })
        .sorted_by_key(|edit| Reverse(edit.weight()))
        .unique_by(|edit| (edit.classify(&tree), tree.nodes[edit.index].item))
        .take(MAX_OFFERED_COUNT - candidates.len());
    candidates.extend(fitting_edits.map(|edit| build_candidate(&tree, &edit)));
    candidates
}

fn find_rounding_candidate(typed: &Calculation, expected: &Calculation) -> Option<Candidate> {
    let error = typed
        .typed_decimal()?
        .find_rounding_error(expected.value())?;
    let condition = text!("the right value is {}", error.describe());
    let explanation = text!(
        "Your {} is {} {}. Give it exactly, or correctly rounded to three significant figures.",
        typed.format_expression(),
        Text::format_number_with_decimal(expected.value()),
        error.describe()
    );
    Some(Candidate {
        finding: Finding {
            highlights: Vec::new(),
            ..Finding::new(ExecutionError::Rounding, expected, None, explanation)
        },
        condition,
        changed_values: Vec::new(),
    })
}

fn build_candidate(tree: &FlatTree, edit: &Edit) -> Candidate {
    let site = &tree.nodes[edit.index];
    let condition = edit.describe(tree);
    let explanation = text!("That is the slip: {}.", &condition);
    // A given that is misread in every term belongs to no single item.
    let is_in_one_item = edit.changes.len() == 1 || matches!(edit.kind, EditKind::Swap(_));
    let item = if is_in_one_item { site.item } else { None };
    let named_nodes = tree.nodes.iter().enumerate().skip(1);
    let changed_values = named_nodes
        .filter(|(_, flat)| flat.node.is_named() && !flat.node.has_unknown())
        // A term that is counted twice has the right value both times.
        .filter(|&(index, _)| !(matches!(edit.kind, EditKind::Repeat) && index == edit.index))
        .map(|(index, flat)| (flat.node.clone(), tree.evaluate(index, &edit.changes)))
        .filter(|(node, value)| !are_approximately_equal(node.approximate_value(), *value));
    Candidate {
        finding: Finding::new(edit.classify(tree), site.node, item, explanation),
        condition,
        changed_values: changed_values.collect(),
    }
}

/// Decides whether a computed value is the number that the learner typed.
pub(super) struct ValueMatcher {
    value: f64,
    /// Half a unit of the last digit, if the number has enough digits to be taken for a rounding.
    tolerance: Option<f64>,
}

impl ValueMatcher {
    pub fn new(typed: &Calculation) -> Self {
        let rounding = typed.typed_decimal().filter(|decimal| {
            !decimal.has_no_decimal_point && decimal.is_acceptable_rounding(typed.value())
        });
        Self {
            value: typed.approximate_value(),
            tolerance: rounding.map(|decimal| 0.500_001 * 0.1f64.powi(decimal.decimal_places)),
        }
    }

    /// A value of up to three decimal places would have been typed in full, so it must be equal.
    pub fn matches(&self, value: f64) -> bool {
        let thousandths = value * 1000.0;
        let is_short = (thousandths - thousandths.round()).abs() < 1e-7;
        are_approximately_equal(value, self.value)
            || self
                .tolerance
                .is_some_and(|tolerance| !is_short && (value - self.value).abs() <= tolerance)
    }
}

/// Offers `candidates` as possible causes of the value that was typed as `typed_text`.
pub fn describe_candidates(typed_text: &Text, candidates: &[Candidate]) -> Document {
    match candidates {
        [] => Document::new(),
        [only] if only.finding.error == ExecutionError::Rounding => text!(
            "That is close: {} is what you get if {}. Give it exactly, or to three significant \
             figures.",
            typed_text,
            &only.condition
        )
        .into(),
        [only] => text!("{} is what you get if {}.", typed_text, &only.condition).into(),
        _ => Document::from(text!(
            "More than one slip gives {}. You get it:",
            typed_text
        ))
        .with_lines(
            candidates
                .iter()
                .map(|candidate| text!("if {}", &candidate.condition)),
        ),
    }
}
