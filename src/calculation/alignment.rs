//! Finds where a typed calculation differs from an expected one.
//!
//! Parts are matched by value, so their order does not matter, and neither does how much of each
//! has been worked out. What does not match is expanded and compared again, which lets a nested
//! form match one that is multiplied out. The result is the cheapest explanation that is found.

mod difference;
mod group;
mod matching;
mod pairing;
mod remainder;

pub use self::difference::{Alignment, Difference, DifferenceKind};
pub use self::group::Group;
use self::group::unwrap_operand;
use self::matching::UnmatchedOperands;
use self::pairing::{SimilarPair, list_pairings};
use self::remainder::find_rearrangement;
use super::{Calculation, Operator, are_approximately_equal};

/// The limit on the number of steps in one alignment, which bounds its time.
const MAX_STEP_COUNT: usize = 1500;
/// Only this many nodes are searched for a result that is used in the wrong place.
const MAX_RESULT_COUNT: usize = 300;
/// Parts that are nested more deeply than this are not compared.
const MAX_DEPTH: usize = 16;
/// Each side of a sum or a product is expanded at most this many times.
const MAX_EXPANSION_COUNT: usize = 3;
/// More unmatched operands than this, on either side, are not compared in pairs.
const MAX_PAIRED_OPERAND_COUNT: usize = 5;

impl Calculation {
    /// Compares this typed calculation with `expected`. Returns `None` if they have too little in
    /// common for any difference to be stated as fact.
    pub fn align_with(&self, expected: &Self) -> Option<Alignment> {
        let align_with_route = |route| {
            let nodes = Calculation::iter_nodes(route).take(MAX_RESULT_COUNT);
            let mut aligner = Aligner {
                results: nodes
                    .filter(|node| node.is_named() && !node.is_leaf())
                    .collect(),
                remaining_step_count: MAX_STEP_COUNT,
                depth: 0,
            };
            aligner.align(self, route)?.into_reliable(route)
        };
        let main = align_with_route(expected);
        let alternatives = expected
            .alternative_routes()
            .iter()
            .filter_map(align_with_route);
        let main_cost = main.as_ref().map_or(usize::MAX, Alignment::compute_cost);
        let better = alternatives.filter(|alternative| alternative.compute_cost() < main_cost);
        let Some(mut alternative) = Alignment::select_best(better) else {
            return main;
        };
        // Working that has one other error by the main route may have been meant to follow it.
        let is_rival =
            |main: &Alignment| match (&main.differences[..], &alternative.differences[..]) {
                ([own], [other]) => !own.typed.is_same_node(&other.typed),
                (own, _) => own.len() == 1,
            };
        if main.as_ref().is_some_and(is_rival) {
            alternative.record_rival();
        }
        Some(alternative)
    }
}

struct Aligner<'a> {
    /// The named results of the whole expected calculation.
    results: Vec<&'a Calculation>,
    remaining_step_count: usize,
    depth: usize,
}

impl Aligner<'_> {
    fn take_step(&mut self) -> Option<()> {
        self.remaining_step_count = self.remaining_step_count.checked_sub(1)?;
        Some(())
    }

    /// Returns `None` if no part of `typed` matches a part of `expected`.
    fn align(&mut self, typed: &Calculation, expected: &Calculation) -> Option<Alignment> {
        if typed.has_same_value(expected) {
            return Some(Alignment::from_match(typed));
        }
        self.take_step()?;
        // The line that it refers to is right, so the sign was lost where the result is used.
        let is_negated =
            are_approximately_equal(typed.approximate_value(), -expected.approximate_value());
        if is_negated && is_signed_reference(typed) {
            return None;
        }
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let mut alignment = self.align_unequal(typed, expected);
        self.depth -= 1;
        // A line that is right for another quantity may be sound, and only used in the wrong place.
        if let Some(alignment) = &mut alignment
            && self.depth > 0
            && typed.operator() == Operator::Reference
            && self
                .results
                .iter()
                .any(|result| typed.has_same_value(result) && typed.is_made_from(result))
        {
            alignment.record_rival();
        }
        alignment
    }

    fn align_unequal(&mut self, typed: &Calculation, expected: &Calculation) -> Option<Alignment> {
        let typed = unwrap_operand(typed);
        let expected = unwrap_operand(expected);
        let is_fraction = typed.operator() == Operator::Quotient && typed.symbol().is_some();
        if typed.is_leaf() || (is_fraction && expected.operator() != Operator::Quotient) {
            return None;
        }
        let mut candidates = Vec::from_iter(find_rearrangement(typed, expected));
        candidates.extend(self.align_by_position(typed, expected));
        candidates.extend(self.align_alternatives(typed, expected));
        candidates.extend(self.align_equations(typed, expected));
        for group in [Group::Sum, Group::Product] {
            if group.is_operator_of(typed) || group.is_operator_of(expected) {
                candidates.extend(self.align_group(group, typed, expected));
            }
        }
        let mut best = Alignment::select_best(candidates)?;
        best.set_missing_items(expected.item());
        Some(best)
    }

    fn align_or_replace(&mut self, typed: &Calculation, expected: &Calculation) -> Alignment {
        self.align(typed, expected)
            .unwrap_or_else(|| Alignment::from_replacement(typed, expected))
    }

    /// Compares the operands in order, where both nodes apply the same operator to as many.
    fn align_by_position(
        &mut self,
        typed: &Calculation,
        expected: &Calculation,
    ) -> Option<Alignment> {
        let is_ordered = match typed.operator() {
            Operator::Function(function) => !function.is_selection(),
            Operator::Negation | Operator::Quotient | Operator::Power | Operator::Solution => true,
            _ => false,
        };
        if !is_ordered || typed.operator() != expected.operator() {
            return None;
        }
        let pairs = std::iter::zip(typed.operands(), expected.operands());
        let mut alignment: Alignment = pairs
            .map(|(typed, expected)| self.align_or_replace(typed, expected))
            .sum();
        if matches!(typed.operator(), Operator::Function(_)) {
            alignment.record_match(1);
        }
        Some(alignment)
    }

    /// Compares two equations with their sides exchanged, and with all terms on one side.
    fn align_equations(&mut self, typed: &Calculation, expected: &Calculation) -> Vec<Alignment> {
        let (Operator::Solution, Operator::Solution, [left, right], [first, second]) = (
            typed.operator(),
            expected.operator(),
            typed.operands(),
            expected.operands(),
        ) else {
            return Vec::new();
        };
        let exchanged = [(left, second), (right, first)]
            .map(|(typed, expected)| self.align_or_replace(typed, expected));
        let mut alignments = vec![exchanged.into_iter().sum()];
        let typed_difference = left.clone() - right.clone();
        for (minuend, subtrahend) in [(first, second), (second, first)] {
            let expected_difference = minuend.clone() - subtrahend.clone();
            alignments.extend(self.align(&typed_difference, &expected_difference));
        }
        alignments
    }

    /// Handles a maximum or a minimum, of which the learner may show every alternative or one.
    fn align_alternatives(
        &mut self,
        typed: &Calculation,
        expected: &Calculation,
    ) -> Vec<Alignment> {
        let Some(best) = expected.find_selected_operand() else {
            let selected = typed.find_selected_operand();
            return Vec::from_iter(selected.and_then(|selected| self.align(selected, expected)));
        };
        if typed.operator() == expected.operator() {
            return Vec::from_iter(self.align_group(Group::Alternatives, typed, expected));
        }
        let mut alternatives = expected.operands().iter();
        if let Some(chosen) = alternatives.find(|operand| operand.has_same_value(typed)) {
            let kind = DifferenceKind::WrongAlternative(chosen.clone());
            let mut alignment = Alignment::from(Difference::new(kind, typed, best));
            alignment.record_match(typed.leaf_count());
            return vec![alignment];
        }
        // The best comes first, so that it wins a tie.
        let others = expected.operands().iter();
        std::iter::once(best)
            .chain(others.filter(|operand| !operand.is_same_node(best)))
            .filter_map(|alternative| self.align(typed, alternative))
            .collect()
    }

    /// Tries each depth of expansion on each side, shallowest first.
    fn align_group(
        &mut self,
        group: Group,
        typed: &Calculation,
        expected: &Calculation,
    ) -> Option<Alignment> {
        let mut candidates = Vec::new();
        let mut row_start = Some(UnmatchedOperands::new(group, typed, expected));
        for _ in 0..=MAX_EXPANSION_COUNT {
            let Some(first) = row_start else { break };
            row_start = first.expand_typed();
            let row = std::iter::successors(Some(first), UnmatchedOperands::expand_expected);
            for operands in row.take(MAX_EXPANSION_COUNT + 1) {
                let loosely_matched = operands.match_by_value_alone();
                let combined = loosely_matched
                    .as_ref()
                    .unwrap_or(&operands)
                    .match_combinations();
                for operands in [Some(operands), loosely_matched, combined]
                    .into_iter()
                    .flatten()
                {
                    candidates.extend(self.explain_unmatched(operands, typed, expected));
                }
                // An expansion could only make one precise difference harder to read.
                if candidates.iter().any(Alignment::is_one_wrong_given) {
                    row_start = None;
                    break;
                }
            }
        }
        Alignment::select_best(candidates)
    }

    /// Pairs the `operands` that resemble each other, and reports the others as missing, extra or
    /// replaced. `typed` and `expected` are the nodes that they came from.
    fn explain_unmatched(
        &mut self,
        mut operands: UnmatchedOperands,
        typed: &Calculation,
        expected: &Calculation,
    ) -> Option<Alignment> {
        self.take_step()?;
        if operands.typed.len().max(operands.expected.len()) > MAX_PAIRED_OPERAND_COUNT {
            return None;
        }
        if operands.group == Group::Product {
            operands.restore_sign(typed, expected);
        }
        // A lone operand with nothing matched is the whole node, which is being aligned already.
        if !operands.has_match() && (operands.typed.len(), operands.expected.len()) == (1, 1) {
            return None;
        }
        let pairs = self.list_similar_pairs(&operands);
        let alignments = list_pairings(&pairs).into_iter().filter_map(|pairing| {
            let mut rest = operands.clone();
            rest.remove_pairs(&pairing);
            rest.into_alignment(typed, expected)
        });
        Alignment::select_best(alignments)
    }

    fn list_similar_pairs(&mut self, operands: &UnmatchedOperands) -> Vec<SimilarPair> {
        let mut pairs = Vec::new();
        for (typed_index, typed) in operands.typed.iter().enumerate() {
            for (expected_index, expected) in operands.expected.iter().enumerate() {
                if are_approximately_equal(typed.value, expected.value) {
                    continue;
                }
                let is_negated = are_approximately_equal(typed.value, -expected.value);
                let alignment = self.align(&typed.node, &expected.node).or_else(|| {
                    is_negated.then(|| Alignment::from_replacement(&typed.node, &expected.node))
                });
                if let Some(mut alignment) = alignment {
                    alignment.set_missing_items(expected.item.as_ref());
                    pairs.push(SimilarPair {
                        typed_index,
                        expected_index,
                        alignment,
                    });
                }
            }
        }
        pairs
    }
}

/// Returns whether `node` is an earlier line's result with a sign that the line does not give it.
fn is_signed_reference(node: &Calculation) -> bool {
    match (node.operator(), node.operands()) {
        (Operator::Negation, [operand]) => operand.operator() == Operator::Reference,
        (Operator::Reference, [source]) => source.operator() == Operator::Negation,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXPECTED: &str = "(0.4*0.4)*3 + (0.4*0.6)*(-2) + (0.6*0.7)*(-1) + (0.6*0.3)*7";

    /// Returns each difference as its kind, its typed part and its expected part.
    fn list_differences(typed: &str, expected: &str) -> Option<Vec<String>> {
        let [typed, expected] = [typed, expected].map(Calculation::from_test_text);
        let differences = typed.align_with(&expected)?.differences;
        let summaries = differences.iter().map(|difference| {
            let kind: &str = (&difference.kind).into();
            let expected = difference.expected.format_expression();
            match difference.kind {
                DifferenceKind::Omitted { .. } => format!("{kind}: {expected}"),
                _ => format!(
                    "{kind}: {}, {expected}",
                    difference.typed.format_expression()
                ),
            }
        });
        Some(summaries.collect())
    }

    #[test]
    fn one_error_is_located_whatever_the_form() {
        for (typed, difference) in [
            ("0.16*3 + 0.24*(-2) + 0.18*7", "Omitted: 0.6 × 0.7 × (−1)"),
            ("7*0.18 - 0.42 + 0.48 - 2*0.42", "Replaced: 0.42, 0.4 × 0.6"),
            ("0.16*3 + 0.24*2 - 0.42 + 1.26", "Replaced: 2, −2"),
            ("0.4*(0.4*3 - 0.6*2) + 0.6*(0.3*5 - 0.7)", "Replaced: 5, 7"),
            (
                "0.4*(0.4*3 - 0.6*2) + 0.5*(0.3*7 - 0.7)",
                "Replaced: 0.5, 0.6",
            ),
            (
                "0.48 - 0.48 - 0.42 + 1.26 + 1.26",
                "Repeated: 1.26, 0.6 × 0.3 × 7",
            ),
            ("0.4*0.4*7 - 0.48 - 0.42 + 0.6*0.3*3", "Swapped: 7, 3"),
        ] {
            let differences = list_differences(typed, EXPECTED);
            assert_eq!(differences, Some(vec![difference.into()]), "{typed}");
        }
    }

    #[test]
    fn a_nested_calculation_matches_one_that_is_multiplied_out() {
        let differences = list_differences("0.5*4 + 0.5*7", "0.5*(4 + 6)");
        assert_eq!(differences.unwrap(), ["Replaced: 7, 6"]);
    }

    #[test]
    fn operators_and_their_order_are_checked() {
        let wrong_operator = list_differences("0.4 + 0.5", "0.4*0.5").unwrap();
        assert_eq!(wrong_operator, ["WrongOperator: 0.4 + 0.5, 0.4 × 0.5"]);
        let reversed = list_differences("4^3", "3^4").unwrap();
        assert_eq!(reversed, ["Reversed: 4^3, 3^4"]);
    }

    #[test]
    fn unrelated_calculations_have_no_alignment() {
        assert_eq!(list_differences("5*9 + 11", EXPECTED), None);
        assert_eq!(list_differences("1 - 0.3*0.6", "0.7 + 0.3*0.5"), None);
    }
}
