//! Compares the values and the operands of calculations.
//!
//! Comparisons use floats for speed. They only locate errors: a mark is decided on exact values.

use num_traits::{Signed, Zero};

use super::{Calculation, Operator};

/// Larger trees are not compared leaf by leaf.
const MAX_COMPARED_LEAF_COUNT: usize = 64;

/// Allows only for the error of float arithmetic. A value that is not finite equals nothing.
pub fn are_approximately_equal(left: f64, right: f64) -> bool {
    let tolerance = 1e-12 * left.abs().max(right.abs()) + 1e-15;
    (left - right).abs() <= tolerance && tolerance.is_finite()
}

impl Calculation {
    pub fn has_same_value(&self, other: &Self) -> bool {
        are_approximately_equal(self.approximate_value(), other.approximate_value())
    }

    /// Returns the operand that a maximum or a minimum selects.
    pub fn find_selected_operand(&self) -> Option<&Self> {
        let is_selection =
            matches!(self.operator(), Operator::Function(function) if function.is_selection());
        let mut operands = self.operands().iter();
        operands.find(|operand| is_selection && operand.value() == self.value())
    }

    /// Returns whether this is a typed decimal that is an accepted rounding of `exact`, or of its
    /// negation, and not equal to it.
    pub fn is_rounding_of_magnitude(&self, exact: &Self) -> bool {
        let [own, other] = [self, exact].map(|node| node.approximate_value().abs());
        if (own - other).abs() > 0.005 + 0.06 * other || are_approximately_equal(own, other) {
            return false;
        }
        let has_same_sign = self.value().is_negative() == exact.value().is_negative();
        let signed = if has_same_sign {
            exact.value().clone()
        } else {
            -exact.value()
        };
        self.typed_decimal()
            .is_some_and(|decimal| decimal.is_acceptable_intermediate_rounding(&signed))
    }

    /// If this literal rounds one of `sources` and equals none, returns a node that is displayed
    /// as the literal but has the exact value. Otherwise returns the literal.
    pub fn restore_rounded_value(self, sources: &[Self]) -> Option<Self> {
        let magnitude = self.approximate_value().abs();
        let is_exact = sources
            .iter()
            .any(|source| are_approximately_equal(magnitude, source.approximate_value().abs()));
        match sources
            .iter()
            .find(|source| self.is_rounding_of_magnitude(source))
        {
            Some(source) if !is_exact => {
                let exact_value = source.value().abs() * self.value().signum();
                Some(Self::constant(exact_value).with_symbol(self.symbol()?))
            }
            _ => Some(self),
        }
    }

    pub(super) fn has_same_operand_magnitudes(&self, other: &Self) -> bool {
        have_same_magnitudes(self.operands().iter(), other.operands().iter())
    }

    /// Returns whether every number in this typed calculation is a value in `expected`, apart from
    /// its sign. Large trees are not checked, and give `false`.
    pub fn is_made_from(&self, expected: &Self) -> bool {
        // A literal can be taken for a reference to a line that happens to have its value.
        let is_literal = self.is_leaf()
            || (self.symbol().is_some()
                && (self.operator() == Operator::Quotient || expected.leaf_count() == 1));
        if is_literal {
            return true;
        }
        if self.leaf_count().max(expected.leaf_count()) > MAX_COMPARED_LEAF_COUNT {
            return false;
        }
        // A factor of 0 hides the others, so they are compared as a product of their own.
        if self.value().is_zero()
            && !are_approximately_equal(
                self.multiply_non_zero_factors(),
                expected.multiply_non_zero_factors(),
            )
        {
            return false;
        }
        let mut magnitudes = Vec::new();
        expected.collect_magnitudes(&mut magnitudes);
        let is_present = |node: &Self| {
            let own = node.approximate_value().abs();
            magnitudes
                .iter()
                .any(|&other| are_approximately_equal(own, other))
        };
        self.has_only_parts(&is_present)
    }

    fn multiply_non_zero_factors(&self) -> f64 {
        match self.operator() {
            _ if !self.value().is_zero() => self.approximate_value().abs(),
            Operator::Product | Operator::Reference | Operator::Negation => self
                .operands()
                .iter()
                .map(Self::multiply_non_zero_factors)
                .product(),
            _ => 1.0,
        }
    }

    fn collect_magnitudes(&self, magnitudes: &mut Vec<f64>) {
        magnitudes.push(self.approximate_value().abs());
        for operand in self.operands() {
            operand.collect_magnitudes(magnitudes);
        }
    }

    /// A reference or a fraction passes if its value does, whatever it is made from. Factors may
    /// be grouped in any way, but a sum must have an expected value itself.
    fn has_only_parts(&self, is_present: &impl Fn(&Self) -> bool) -> bool {
        self.operands().iter().all(|operand| {
            let is_literal = operand.is_leaf() || operand.symbol().is_some();
            let is_regrouping = operand.operator() != Operator::Sum || is_present(operand);
            (is_literal && is_present(operand))
                || (!operand.is_leaf() && is_regrouping && operand.has_only_parts(is_present))
        })
    }
}

fn have_same_magnitudes<'a>(
    left: impl IntoIterator<Item = &'a Calculation>,
    right: impl IntoIterator<Item = &'a Calculation>,
) -> bool {
    let left = list_sorted_magnitudes(left);
    let right = list_sorted_magnitudes(right);
    left.len() == right.len()
        && std::iter::zip(left, right).all(|(left, right)| are_approximately_equal(left, right))
}

fn list_sorted_magnitudes<'a>(nodes: impl IntoIterator<Item = &'a Calculation>) -> Vec<f64> {
    let magnitudes = nodes.into_iter().map(|node| node.approximate_value().abs());
    let mut magnitudes = Vec::from_iter(magnitudes);
    magnitudes.sort_by(f64::total_cmp);
    magnitudes
}
