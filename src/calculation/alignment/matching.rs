//! Cancels the operands that two sums or two products have in common.

use itertools::Itertools;
use num_traits::{One, Signed};

use super::difference::Alignment;
use super::group::{Group, Operand, unwrap_operand};
use super::pairing::SimilarPair;
use crate::calculation::{Calculation, Operator, are_approximately_equal};

/// An expansion that gives more operands than this is not made.
const MAX_OPERAND_COUNT: usize = 256;
/// Combinations are searched only among this many unmatched operands.
const MAX_COMBINED_OPERAND_COUNT: usize = 10;

#[derive(Clone)]
pub(super) struct UnmatchedOperands {
    pub group: Group,
    pub typed: Vec<Operand>,
    pub expected: Vec<Operand>,
    /// The typed and the expected operand of each one-to-one match.
    pub matched_pairs: Vec<(Operand, Operand)>,
    /// What has been matched or paired so far.
    pub matched: Alignment,
}

impl UnmatchedOperands {
    pub fn new(group: Group, typed: &Calculation, expected: &Calculation) -> Self {
        let list_operands = |node: &Calculation| {
            let nodes = group.list_direct_operands(node).into_iter();
            nodes.map(|operand| Operand::new(operand, None)).collect()
        };
        let mut operands = Self {
            group,
            typed: list_operands(typed),
            expected: list_operands(expected),
            matched_pairs: Vec::new(),
            matched: Alignment::default(),
        };
        operands.match_equal_values();
        operands
    }

    /// Returns `None` if no typed operand can be split.
    pub fn expand_typed(&self) -> Option<Self> {
        let typed = expand_operands(self.group, &self.typed, &self.expected)?;
        let mut expanded = Self {
            typed,
            ..self.clone()
        };
        expanded.record_unusual_expansions(&self.typed);
        expanded.match_equal_values();
        Some(expanded)
    }

    /// Returns `None` if no expected operand can be split.
    pub fn expand_expected(&self) -> Option<Self> {
        let expected = expand_operands(self.group, &self.expected, &self.typed)?;
        let mut expanded = Self {
            expected,
            ..self.clone()
        };
        expanded.record_unusual_expansions(&self.expected);
        expanded.match_equal_values();
        Some(expanded)
    }

    /// Learners seldom multiply out an earlier line's result, or a complement such as 1 − p. A match
    /// that needs one of `operands` to be expanded like that is more likely to be a coincidence.
    fn record_unusual_expansions(&mut self, operands: &[Operand]) {
        let is_complement = |node: &Calculation| {
            let mut terms = node.operands().iter();
            node.operator() == Operator::Sum
                && !node.has_unknown()
                && terms.any(|term| term.is_leaf() && term.value().is_one())
        };
        let is_unusual = operands.iter().any(|operand| {
            let node = unwrap_operand(&operand.node);
            !self.group.is_operator_of(node)
                && (node.has_reference() || node.iter_nodes().any(is_complement))
                && self.group.split(node).is_some()
        });
        if is_unusual {
            self.matched.record_loose_match();
        }
    }

    /// Matches operands that have equal values, and are made from the same numbers.
    fn match_equal_values(&mut self) {
        self.match_pairs(|typed, expected| !typed.is_leaf() && typed.is_made_from(expected));
        self.match_pairs(Calculation::is_made_from);
    }

    /// Also matches equal values that are made from different numbers, as another route gives.
    /// Returns `None` if there are none.
    pub fn match_by_value_alone(&self) -> Option<Self> {
        let mut result = self.clone();
        result.match_pairs(|_, _| true);
        result.matched.record_loose_match();
        (result.typed.len() < self.typed.len()).then_some(result)
    }

    /// Where several operands qualify, takes the one that is nearest in position.
    fn match_pairs(&mut self, is_eligible: fn(&Calculation, &Calculation) -> bool) {
        let group = self.group;
        let mut typed_indexes = Vec::new();
        let mut expected_indexes = Vec::new();
        for (typed_index, typed) in self.typed.iter().enumerate() {
            let partner = self
                .expected
                .iter()
                .enumerate()
                .filter(|(index, expected)| {
                    are_approximately_equal(group.get_key(typed), group.get_key(expected))
                        && !expected_indexes.contains(index)
                        && is_eligible(&typed.node, &expected.node)
                })
                .min_by_key(|(index, _)| index.abs_diff(typed_index));
            if let Some((expected_index, expected)) = partner {
                typed_indexes.push(typed_index);
                expected_indexes.push(expected_index);
                self.matched.append(Alignment::from_match(&typed.node));
                self.matched_pairs.push((typed.clone(), expected.clone()));
            }
        }
        self.remove_by_index(&typed_indexes, &expected_indexes);
    }

    /// Matches one operand with several that combine to its value, as 0.16 with 0.4 × 0.4.
    /// Returns `None` if there is no such match.
    pub fn match_combinations(&self) -> Option<Self> {
        let mut result = self.clone();
        loop {
            let group = self.group;
            let (typed_indexes, expected_indexes) =
                match find_combination(group, &result.typed, &result.expected) {
                    Some((index, indexes)) => (vec![index], indexes),
                    None => match find_combination(group, &result.expected, &result.typed) {
                        Some((index, indexes)) => (indexes, vec![index]),
                        None => break,
                    },
                };
            let matched = typed_indexes.iter().map(|&index| &result.typed[index].node);
            result
                .matched
                .append(matched.map(Alignment::from_match).sum());
            result.remove_by_index(&typed_indexes, &expected_indexes);
        }
        if self.group == Group::Sum {
            result.matched.record_loose_match();
        }
        (result.typed.len() < self.typed.len()).then_some(result)
    }

    fn remove_by_index(&mut self, typed_indexes: &[usize], expected_indexes: &[usize]) {
        for (operands, indexes) in [
            (&mut self.typed, typed_indexes),
            (&mut self.expected, expected_indexes),
        ] {
            for &index in indexes.iter().sorted().rev() {
                operands.remove(index);
            }
        }
    }

    /// Factors are matched by magnitude. This undoes the match of a factor that has the wrong sign,
    /// or negates the one expected factor that is left if its minus sign was typed elsewhere.
    pub fn restore_sign(&mut self, typed: &Calculation, expected: &Calculation) {
        let is_product_negated = typed.value().is_negative() != expected.value().is_negative();
        let has_reference = typed.has_reference();
        let is_negated = |typed: &Operand, expected: &Operand| typed.value * expected.value < 0.0;
        match (&self.typed[..], &mut self.expected[..]) {
            ([], []) if is_product_negated => {
                let pairs = self.matched_pairs.iter();
                let positions = pairs.positions(|(typed, expected)| is_negated(typed, expected));
                if let Ok(index) = positions.exactly_one() {
                    let (typed, expected) = self.matched_pairs.remove(index);
                    self.typed.push(typed);
                    self.expected.push(expected);
                }
            }
            ([typed], [expected])
                if typed.value * expected.value != 0.0
                    && is_negated(typed, expected) != is_product_negated =>
            {
                // A reference that has lost its sign may be to the wrong line.
                if has_reference {
                    self.matched.record_rival();
                }
                *expected = Operand::new(-expected.node.clone(), expected.item.as_ref());
            }
            _ => {}
        }
    }

    pub fn has_match(&self) -> bool {
        self.matched.has_match()
    }

    /// Removes the operands of `pairs`, and records their differences.
    pub fn remove_pairs(&mut self, pairs: &[&SimilarPair]) {
        let (typed_indexes, expected_indexes): (Vec<_>, Vec<_>) = pairs
            .iter()
            .map(|pair| (pair.typed_index, pair.expected_index))
            .unzip();
        self.remove_by_index(&typed_indexes, &expected_indexes);
        self.matched
            .append(pairs.iter().map(|pair| pair.alignment.clone()).sum());
    }
}

/// A power is not split if one of `counterparts` is a power too, since they compare directly.
fn expand_operands(
    group: Group,
    operands: &[Operand],
    counterparts: &[Operand],
) -> Option<Vec<Operand>> {
    let is_power = |operand: &Operand| unwrap_operand(&operand.node).operator() == Operator::Power;
    let keeps_powers = counterparts.iter().any(is_power);
    let mut expanded = Vec::new();
    let mut has_split = false;
    for operand in operands {
        let is_kept = keeps_powers && is_power(operand);
        let parts = if is_kept {
            None
        } else {
            group.split(&operand.node)
        };
        let Some(parts) = parts else {
            expanded.push(operand.clone());
            continue;
        };
        has_split = true;
        let item = operand.item.as_ref();
        expanded.extend(parts.into_iter().map(|part| Operand::new(part, item)));
        if expanded.len() > MAX_OPERAND_COUNT {
            return None;
        }
    }
    has_split.then_some(expanded)
}

/// Returns the index of one of `singles`, and those of the fewest `parts` that combine to it.
fn find_combination(
    group: Group,
    singles: &[Operand],
    parts: &[Operand],
) -> Option<(usize, Vec<usize>)> {
    let identity = group.identity_value()?;
    if singles.is_empty() || parts.len() > MAX_COMBINED_OPERAND_COUNT {
        return None;
    }
    // Element `mask` combines the parts whose bits are set in `mask`.
    let mut totals = vec![identity];
    for key in parts.iter().map(|part| group.get_key(part)) {
        for index in 0..totals.len() {
            totals.push(match group {
                Group::Product => totals[index] * key,
                Group::Sum | Group::Alternatives => totals[index] + key,
            });
        }
    }
    let (mask, single_index) = (0..totals.len())
        .filter(|mask| mask.count_ones() > 1)
        .filter_map(|mask| {
            let mut keys = singles.iter().map(|single| group.get_key(single));
            let index = keys.position(|key| are_approximately_equal(key, totals[mask]))?;
            Some((mask, index))
        })
        .min_by_key(|(mask, _)| mask.count_ones())?;
    let part_indexes = (0..parts.len()).filter(|index| mask >> index & 1 == 1);
    Some((single_index, part_indexes.collect()))
}
