//! Explains the operands that are left once everything similar has been matched or paired.

use itertools::Itertools;

use super::difference::{Alignment, Difference, DifferenceKind};
use super::group::{Group, Operand, unwrap_operand};
use super::matching::UnmatchedOperands;
use crate::calculation::{Calculation, Item, Operator, are_approximately_equal};

impl UnmatchedOperands {
    /// Reports what is left as missing, extra or replaced. `typed` and `expected` are the nodes
    /// that the operands came from.
    pub(super) fn into_alignment(
        mut self,
        typed: &Calculation,
        expected: &Calculation,
    ) -> Option<Alignment> {
        self.remove_identity_operands();
        let remainder = match (&self.typed[..], &self.expected[..]) {
            ([], []) if self.matched.differences.is_empty() => {
                Alignment::from_replacement(typed, expected)
            }
            ([], []) => Alignment::default(),
            // A missing factor of 0 would explain any product.
            ([], missing)
                if self.group == Group::Product
                    && missing.iter().any(|factor| factor.value == 0.0) =>
            {
                return None;
            }
            ([], _) => self.report_omission(typed)?.into(),
            (_, []) => self.report_extra_operands(),
            _ if !self.has_match() => return None,
            _ => self.report_replacement()?,
        };
        // A number that is taken for a reference by mistake brings its line's factors with it.
        let has_factor_count_error =
            self.group == Group::Product && self.typed.is_empty() != self.expected.is_empty();
        // An extra factor is rare beside the other errors that give the same product.
        let has_extra_factor = has_factor_count_error && self.expected.is_empty();
        if has_extra_factor || (has_factor_count_error && typed.has_reference()) {
            self.matched.record_rival();
        }
        // Equal operands that have no items cannot be listed, and either may be the missing one.
        if let ([], [missing]) = (&self.typed[..], &self.expected[..])
            && missing.item.is_none()
            && self.matched_pairs.iter().any(|(_, twin)| {
                twin.node.has_same_value(&missing.node)
                    && twin.node.describe() != missing.node.describe()
            })
        {
            self.matched.record_rival();
        }
        self.matched.append(remainder);
        Some(self.matched)
    }

    /// Removes each term of 0 or factor of 1, unless it is all that the other side can replace. A
    /// typed operation that repeats another replaces nothing.
    fn remove_identity_operands(&mut self) {
        let group = self.group;
        let is_identity = |operand: &Operand| {
            let identity = group.identity_value();
            identity.is_some_and(|value| are_approximately_equal(group.get_key(operand), value))
        };
        if let ([typed], [expected]) = (&self.typed[..], &self.expected[..])
            && is_identity(typed) != is_identity(expected)
            && (typed.node.is_leaf()
                || !self.matched_pairs.iter().any(|(matched, _)| {
                    is_identity(expected) && matched.node.has_same_value(&typed.node)
                }))
        {
            return;
        }
        let could_replace_identity =
            !self.typed.is_empty() && self.expected.iter().any(is_identity);
        if could_replace_identity || self.typed.iter().any(is_identity) {
            self.matched.record_loose_match();
        }
        self.typed.retain(|operand| !is_identity(operand));
        self.expected.retain(|operand| !is_identity(operand));
    }

    /// Treats what is left on each side as one operand.
    fn report_replacement(&self) -> Option<Alignment> {
        let typed = self.group.combine(&self.typed)?;
        let expected = self.group.combine(&self.expected)?;
        if typed.has_same_value(&expected) {
            return None;
        }
        let mut alignment = find_rearrangement(&typed, &expected)
            .unwrap_or_else(|| Alignment::from_replacement(&typed, &expected));
        // A subtotal that has only the wrong sign is as precise as a single term.
        if self.group == Group::Sum && !alignment.differences.iter().all(Difference::is_sign_only) {
            alignment.record_merged_terms(self.expected.len());
        }
        let mut matched = self.matched_pairs.iter();
        let has_twin = matched.any(|(partner, twin)| {
            partner.node.is_leaf()
                && twin.node.has_same_value(&expected)
                && twin.node.describe() != expected.describe()
        });
        if has_twin && !expected.is_leaf() {
            alignment.record_rival();
        }
        let mut items = self.expected.iter().map(|operand| operand.item.as_ref());
        if let Ok(item) = items.all_equal_value() {
            alignment.set_missing_items(item);
        }
        Some(alignment)
    }

    /// Reports the expected operands as missing from `typed_parent`.
    fn report_omission(&self, typed_parent: &Calculation) -> Option<Difference> {
        let operands = self.expected.iter();
        let kind = DifferenceKind::Omitted {
            group: self.group,
            operands: operands
                .map(|operand| (operand.node.clone(), operand.item.clone()))
                .collect(),
        };
        let missing = self.group.combine(&self.expected)?;
        let mut omission = Difference::new(kind, typed_parent, &missing);
        if let [only] = &self.expected[..] {
            omission.indistinguishable_items = self.list_indistinguishable_items(only);
        }
        Some(omission)
    }

    /// Returns the items of the other expected operands whose typed forms could be `operand`.
    fn list_indistinguishable_items(&self, operand: &Operand) -> Vec<Item> {
        let equal_pairs = self
            .matched_pairs
            .iter()
            .filter(|(typed, _)| are_approximately_equal(typed.value, operand.value));
        // Where two numbers refer to one line, only one of them really comes from it.
        let sources = equal_pairs
            .clone()
            .map(|(typed, _)| unwrap_operand(&typed.node));
        let has_shared_source = sources
            .array_combinations()
            .any(|[first, second]| first.is_same_node(second));
        let twins = equal_pairs
            .filter(|(typed, _)| has_shared_source || typed.node.is_made_from(&operand.node));
        let items = twins.filter_map(|(_, expected)| expected.item.clone());
        items
            .filter(|item| operand.item.as_ref() != Some(item))
            .collect()
    }

    fn report_extra_operands(&self) -> Alignment {
        let alignments = self.typed.iter().map(|extra| {
            let original = self
                .matched_pairs
                .iter()
                .filter(|(typed, _)| are_approximately_equal(typed.value, extra.value))
                .min_by_key(|(_, expected)| !extra.node.is_made_from(&expected.node));
            let Some((_, expected)) = original else {
                return Difference::new(DifferenceKind::Extra, &extra.node, &extra.node).into();
            };
            let mut repeat = Difference::new(DifferenceKind::Repeated, &extra.node, &expected.node);
            let twins = self
                .matched_pairs
                .iter()
                .filter(|(typed, _)| are_approximately_equal(typed.value, extra.value));
            let items = twins.filter_map(|(_, twin)| twin.item.clone());
            repeat.indistinguishable_items = items
                .filter(|item| expected.item.as_ref() != Some(item))
                .collect();
            let mut alignment = Alignment::from(repeat);
            alignment.set_missing_items(expected.item.as_ref());
            alignment
        });
        alignments.sum()
    }
}

/// Detects the right operands in the wrong order, or joined by the wrong operator.
pub(super) fn find_rearrangement(typed: &Calculation, expected: &Calculation) -> Option<Alignment> {
    if typed.operands().len() < 2 || !typed.has_same_operand_magnitudes(expected) {
        return None;
    }
    let is_reversed = match typed.operator() {
        Operator::Quotient | Operator::Power => {
            std::iter::zip(typed.operands(), expected.operands().iter().rev())
                .all(|(typed, expected)| typed.has_same_value(expected))
        }
        Operator::Sum => {
            typed.operands().len() == 2
                && are_approximately_equal(typed.approximate_value(), -expected.approximate_value())
                && expected.operands()[1].operator() == Operator::Negation
        }
        _ => false,
    };
    // With an operand of 0 or 1, a sum and a product can have the same operands by chance.
    let mut operands = typed.operands().iter();
    let has_trivial_operand =
        operands.any(|operand| [0.0, 1.0].contains(&operand.approximate_value()));
    let is_same_operator = typed.operator() == expected.operator();
    let kind = if is_same_operator && is_reversed {
        DifferenceKind::Reversed
    } else if !is_same_operator && !has_trivial_operand {
        DifferenceKind::WrongOperator
    } else {
        return None;
    };
    let mut alignment = Alignment::from(Difference::new(kind, typed, expected));
    alignment.record_match(typed.leaf_count());
    Some(alignment)
}
