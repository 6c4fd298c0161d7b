//! The result of an alignment, and the cost by which two results are compared.

use std::cmp::Ordering;
use std::iter::Sum;
use std::mem::discriminant;

use itertools::Itertools;
use num_traits::Zero;

use super::Group;
use crate::calculation::{Calculation, Item, Operator, are_approximately_equal};

/// The cost of one difference in one number.
const DIFFERENCE_COST: usize = 10;
/// The further cost of each other number that a difference covers, which favours precise ones.
const IMPRECISION_COST: usize = 3;
const MAX_RELIABLE_DIFFERENCE_COUNT: usize = 3;

#[derive(Clone, Debug, strum::IntoStaticStr)]
pub enum DifferenceKind {
    /// `expected` has the missing `operands`, and `typed` is the node that lacks them.
    Omitted {
        group: Group,
        operands: Vec<(Calculation, Option<Item>)>,
    },
    /// `typed` occurs a second time.
    Repeated,
    /// `typed` corresponds to nothing, and `expected` is the same node.
    Extra,
    Replaced,
    /// Two replacements with each other's values. It holds the second expected node.
    Swapped(Calculation),
    /// The operands of a difference, a quotient or a power are in the wrong order.
    Reversed,
    WrongOperator,
    /// `typed` is the alternative that this holds, which is not the best one.
    WrongAlternative(Calculation),
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub kind: DifferenceKind,
    pub typed: Calculation,
    pub expected: Calculation,
    /// The item whose term has the difference, unless several do.
    pub item: Option<Item>,
    /// The other items whose terms look the same as the one that is missing or repeated.
    pub indistinguishable_items: Vec<Item>,
    /// The other typed nodes that are part of the same error.
    pub other_typed_nodes: Vec<Calculation>,
    is_in_several_items: bool,
}

impl Difference {
    pub(super) fn new(kind: DifferenceKind, typed: &Calculation, expected: &Calculation) -> Self {
        Self {
            kind,
            typed: typed.clone(),
            expected: expected.clone(),
            item: expected.item().cloned(),
            indistinguishable_items: Vec::new(),
            other_typed_nodes: Vec::new(),
            is_in_several_items: false,
        }
    }

    /// Returns whether the right numbers are combined in the wrong way.
    pub fn is_rearrangement(&self) -> bool {
        matches!(
            self.kind,
            DifferenceKind::Reversed | DifferenceKind::WrongOperator
        )
    }

    /// A swap is in two terms, and can be reported from either.
    fn find_distinguishing_item(&self) -> Option<&Item> {
        match self.kind {
            DifferenceKind::Swapped(_) => None,
            _ => self.item.as_ref(),
        }
    }

    fn is_precise(&self) -> bool {
        match &self.kind {
            DifferenceKind::Omitted {
                group: Group::Sum, ..
            } => true,
            // A missing factor of 0.1 or 10 is also a slip of the decimal point.
            DifferenceKind::Omitted { operands, .. } => {
                operands.len() == 1
                    && !are_approximately_equal(
                        self.expected.approximate_value().log10().abs(),
                        1.0,
                    )
            }
            DifferenceKind::Swapped(other) => {
                self.expected.is_leaf() && self.expected.operator() == other.operator()
            }
            _ => self.compute_cost() < DIFFERENCE_COST + IMPRECISION_COST,
        }
    }

    /// Returns whether the typed number is the expected one with too few decimal places.
    fn is_rough_rounding(&self) -> bool {
        let Some(decimal) = self.typed.typed_decimal() else {
            return false;
        };
        let is_rounded_to_zero =
            self.typed.value().is_zero() && self.expected.approximate_value().abs() < 0.05;
        matches!(self.kind, DifferenceKind::Replaced)
            && (is_rounded_to_zero
                || (decimal.decimal_places > 0
                    && decimal.find_rounding_error(self.expected.value()).is_some()))
    }

    pub(super) fn is_sign_only(&self) -> bool {
        let typed_value = self.typed.approximate_value();
        are_approximately_equal(typed_value, -self.expected.approximate_value())
    }

    fn compute_cost(&self) -> usize {
        match &self.kind {
            DifferenceKind::Omitted { operands, .. } => DIFFERENCE_COST * operands.len(),
            // It wins a tie, so that several roundings are found, and merge into one difference.
            DifferenceKind::Replaced if self.is_rough_rounding() => DIFFERENCE_COST - 1,
            DifferenceKind::Replaced if self.is_sign_only() => {
                DIFFERENCE_COST + usize::from(!self.typed.is_leaf())
            }
            DifferenceKind::Replaced => {
                DIFFERENCE_COST + IMPRECISION_COST * (self.typed.leaf_count() - 1)
            }
            DifferenceKind::Extra => DIFFERENCE_COST + IMPRECISION_COST,
            _ => DIFFERENCE_COST,
        }
    }

    /// Returns the number of leaves of the expected calculation that this difference spoils.
    fn count_wrong_leaves(&self) -> usize {
        match self.kind {
            DifferenceKind::Replaced if self.is_sign_only() || self.is_rough_rounding() => 1,
            _ => self.expected.leaf_count(),
        }
    }

    /// Absorbs `other` if it is the same replacement in another term, the opposite one, or one more
    /// rough rounding.
    fn try_merge(&mut self, other: &Self) -> bool {
        if !matches!(other.kind, DifferenceKind::Replaced) {
            return false;
        }
        let is_same_quantity = |expected: &Calculation| {
            expected.is_same_node(&other.expected)
                || (!expected.label().is_empty() && expected.label() == other.expected.label())
        };
        let is_repeat = self.typed.has_same_value(&other.typed)
            && self.expected.has_same_value(&other.expected)
            && (self.typed.is_same_node(&other.typed) || is_same_quantity(&self.expected));
        let has_constant = [self, other]
            .iter()
            .any(|difference| difference.expected.operator() == Operator::Constant);
        // A value that is subtracted in one place may be added in the other.
        let is_opposite = [1.0, -1.0].into_iter().any(|sign| {
            let is_equal = |left: &Calculation, right: &Calculation| {
                are_approximately_equal(left.approximate_value(), sign * right.approximate_value())
            };
            is_equal(&self.typed, &other.expected)
                && is_equal(&self.expected, &other.typed)
                && !is_repeat
        });
        match &self.kind {
            DifferenceKind::Replaced | DifferenceKind::Swapped(_) if is_repeat => {}
            DifferenceKind::Replaced if self.is_rough_rounding() && other.is_rough_rounding() => {}
            DifferenceKind::Replaced if is_opposite && !has_constant => {
                self.kind = DifferenceKind::Swapped(other.expected.clone());
            }
            DifferenceKind::Swapped(second) if is_opposite && is_same_quantity(second) => {}
            _ => return false,
        }
        self.other_typed_nodes.push(other.typed.clone());
        self.other_typed_nodes
            .extend_from_slice(&other.other_typed_nodes);
        if is_repeat && self.item != other.item {
            self.item = None;
            self.is_in_several_items = true;
        }
        true
    }
}

#[derive(Clone, Debug, Default)]
pub struct Alignment {
    pub differences: Vec<Difference>,
    /// The fraction of the expected calculation that is right, from 0 to 1.
    pub right_fraction: f64,
    /// The number of typed leaves that are in matched parts.
    matched_leaf_count: usize,
    /// The most typed leaves in one matched part.
    max_match_size: usize,
    /// The number of expected terms that were merged into others to explain a difference.
    merged_term_count: usize,
    /// Parts with different numbers in them are matched, which could be a coincidence.
    has_loose_match: bool,
    /// Another explanation, with another type of difference or in another term, is as cheap.
    has_rival: bool,
}

impl Alignment {
    pub(super) fn from_match(typed: &Calculation) -> Self {
        Self {
            matched_leaf_count: typed.leaf_count(),
            max_match_size: typed.leaf_count(),
            ..Self::default()
        }
    }

    pub(super) fn from_replacement(typed: &Calculation, expected: &Calculation) -> Self {
        Difference::new(DifferenceKind::Replaced, typed, expected).into()
    }

    pub(super) fn record_match(&mut self, leaf_count: usize) {
        self.matched_leaf_count += leaf_count;
    }

    pub(super) fn record_merged_terms(&mut self, term_count: usize) {
        self.merged_term_count += term_count - 1;
    }

    pub(super) fn record_loose_match(&mut self) {
        self.has_loose_match = true;
    }

    /// Returns whether the only difference is one typed number in place of one given.
    pub(super) fn is_one_wrong_given(&self) -> bool {
        let is_given_replaced = |difference: &Difference| {
            matches!(
                difference.kind,
                DifferenceKind::Replaced | DifferenceKind::Swapped(_)
            ) && difference.expected.is_leaf()
        };
        self.has_match()
            && self.compute_cost() == DIFFERENCE_COST
            && self.differences.iter().all(is_given_replaced)
    }

    pub(super) fn has_match(&self) -> bool {
        self.matched_leaf_count > 0
    }

    /// Returns whether a whole operation is right, or more numbers than one operation has.
    pub fn has_compound_match(&self) -> bool {
        let is_rearrangement = self.differences.iter().any(Difference::is_rearrangement);
        self.max_match_size > 1 || (self.matched_leaf_count > 2 && !is_rearrangement)
    }

    pub(super) fn append(&mut self, other: Self) {
        self.matched_leaf_count += other.matched_leaf_count;
        self.max_match_size = self.max_match_size.max(other.max_match_size);
        self.has_rival |= other.has_rival;
        self.has_loose_match |= other.has_loose_match;
        self.merged_term_count += other.merged_term_count;
        for difference in other.differences {
            let mut earlier = self.differences.iter_mut();
            if !earlier.any(|earlier| earlier.try_merge(&difference)) {
                self.differences.push(difference);
            }
        }
    }

    /// Gives `item` to each difference that is not in an item already.
    pub(super) fn set_missing_items(&mut self, item: Option<&Item>) {
        for difference in &mut self.differences {
            if difference.item.is_none() && !difference.is_in_several_items {
                difference.item = item.cloned();
            }
        }
    }

    pub(super) fn compute_cost(&self) -> usize {
        let costs = self.differences.iter().map(Difference::compute_cost);
        costs.sum::<usize>()
            + IMPRECISION_COST * self.merged_term_count
            + usize::from(self.has_loose_match)
    }

    /// Returns the cheapest of `candidates` that has a match, and notes whether it has a rival.
    pub(super) fn select_best(candidates: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut cheapest = candidates.into_iter().filter(Self::has_match).collect_vec();
        let min_cost = cheapest.iter().map(Self::compute_cost).min()?;
        // A loose match costs 1, which is too little to rule an explanation out.
        cheapest.retain(|alignment| alignment.compute_cost() <= min_cost + 1);
        let firsts = cheapest
            .iter()
            .filter_map(|alignment| alignment.differences.first());
        let is_unanimous = firsts
            .map(|first| (discriminant(&first.kind), first.find_distinguishing_item()))
            .all_equal();
        let mut best = cheapest.into_iter().min_by(Self::compare_cost)?;
        best.has_rival |= !is_unanimous;
        Some(best)
    }

    pub(super) fn record_rival(&mut self) {
        self.has_rival = true;
    }

    /// Returns whether the typed calculation can be read in only this way: one precise difference
    /// explains it, and everything else is made from the expected numbers.
    pub fn is_certain(&self) -> bool {
        let is_precise = match &self.differences[..] {
            [] => true,
            [only] => only.is_precise(),
            _ => false,
        };
        is_precise && self.merged_term_count == 0 && !self.has_loose_match && !self.has_rival
    }

    /// Orders by cost, and then by how much is matched.
    pub(super) fn compare_cost(&self, other: &Self) -> Ordering {
        let by_cost = self.compute_cost().cmp(&other.compute_cost());
        by_cost.then(other.matched_leaf_count.cmp(&self.matched_leaf_count))
    }

    /// Sets `right_fraction`. Returns `None` if the matches could be coincidences: an explanation
    /// that is more than one precise difference needs at least half of `expected` to be right.
    pub(super) fn into_reliable(mut self, expected: &Calculation) -> Option<Self> {
        let wrong_counts = self.differences.iter().map(Difference::count_wrong_leaves);
        let wrong_fraction = wrong_counts.sum::<usize>() as f64 / expected.leaf_count() as f64;
        self.right_fraction = (1.0 - wrong_fraction).max(0.0);
        let is_reliable = match &self.differences[..] {
            [only] if matches!(only.kind, DifferenceKind::Omitted { .. }) => {
                self.compute_cost() < 2 * DIFFERENCE_COST || self.matched_leaf_count > 1
            }
            [only] if matches!(only.kind, DifferenceKind::Extra) => true,
            _ if self.compute_cost() < DIFFERENCE_COST + IMPRECISION_COST => true,
            differences => {
                differences.len() <= MAX_RELIABLE_DIFFERENCE_COUNT
                    && self.right_fraction >= 0.5
                    && self.matched_leaf_count > differences.len()
            }
        };
        is_reliable.then_some(self)
    }
}

impl From<Difference> for Alignment {
    fn from(difference: Difference) -> Self {
        Self {
            differences: vec![difference],
            ..Self::default()
        }
    }
}

impl Sum for Alignment {
    fn sum<I: Iterator<Item = Self>>(alignments: I) -> Self {
        let mut total = Self::default();
        for alignment in alignments {
            total.append(alignment);
        }
        total
    }
}
