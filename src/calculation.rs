//! A number as an expression tree that knows what its parts mean.
//!
//! A kind builds the tree of its answer, and a learner's working is parsed into one too. The
//! solution's table, the origin of each number and the comparison of two trees are written here,
//! once for all kinds.

mod alignment;
mod annotation;
mod builders;
mod comparison;
mod format;
mod from_expression;
mod outline;
mod table;

use std::sync::Arc;

use num_traits::{ToPrimitive, Zero};
use rustc_hash::FxHashSet;

pub use self::alignment::{Alignment, Difference, DifferenceKind, Group};
use self::annotation::Annotation;
pub use self::annotation::{Confusable, Item};
pub use self::comparison::are_approximately_equal;
pub use self::from_expression::Leaf;
pub use self::outline::{Outline, OutlineRow};
use crate::model::{Number, integer, ratio};
use crate::notation::{MathFunction, compute_exact_power};

/// Sharing can make the number of leaves exponential in the number of nodes, so it is capped.
const MAX_LEAF_COUNT: usize = 100_000;

/// Solving visits each use of a shared node, so a larger equation is not solved.
const MAX_EQUATION_LEAF_COUNT: usize = 256;

/// The type of a given value. Values of one type are easily mistaken for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GivenKind {
    Probability,
    /// A utility, a score or a reward.
    Score,
    Cost,
    /// A number of things, which is easily miscounted by one.
    Count,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// A value that is read from the question, or a literal that the learner typed.
    Given(GivenKind),
    /// A value that belongs to a formula, as 1 does in 1 − p.
    Constant,
    /// The unknown of the enclosing [`Self::Solution`], or of a line of working.
    Unknown,
    /// A literal or a name that stands for the result of an earlier line, which is its operand.
    Reference,
    Sum,
    Negation,
    Product,
    Quotient,
    Power,
    Function(MathFunction),
    /// The value of the unknown at which its two operands, both linear, are equal.
    Solution,
}

/// Cloning is cheap, and subtrees may be shared.
#[derive(Clone, Debug)]
pub struct Calculation(Arc<Node>);

#[derive(Clone, Debug)]
struct Node {
    operator: Operator,
    operands: Vec<Calculation>,
    /// If the node has an unknown, this is its value at [`get_unknown_sample_value`].
    value: Number,
    approximate_value: f64,
    has_unknown: bool,
    /// A shared leaf is counted each time that it is used.
    leaf_count: usize,
    annotation: Annotation,
}

/// Two expressions that are equal when the unknown has this value are taken to be identical. No
/// question has it as a solution.
fn get_unknown_sample_value() -> Number {
    ratio(7919, 10007)
}

impl Calculation {
    fn new_leaf(operator: Operator, value: Number) -> Self {
        Self(Arc::new(Node {
            operator,
            operands: Vec::new(),
            approximate_value: convert_to_float(&value),
            value,
            leaf_count: 1,
            has_unknown: operator == Operator::Unknown,
            annotation: Annotation::default(),
        }))
    }

    /// Returns `None` if `operator` has no exact value for `operands`.
    pub fn try_new(operator: Operator, operands: Vec<Self>) -> Option<Self> {
        let value = compute_value(operator, &operands)?;
        let leaf_count = operands.iter().map(Self::leaf_count).sum::<usize>();
        Some(Self(Arc::new(Node {
            approximate_value: convert_to_float(&value),
            value,
            leaf_count: leaf_count.clamp(1, MAX_LEAF_COUNT),
            has_unknown: operator != Operator::Solution && operands.iter().any(Self::has_unknown),
            operator,
            operands,
            annotation: Annotation::default(),
        })))
    }

    pub fn value(&self) -> &Number {
        &self.0.value
    }

    /// Returns the value as a float, which is not finite if the value is too large.
    pub fn approximate_value(&self) -> f64 {
        self.0.approximate_value
    }

    /// Returns the number of leaves, capped at a large value.
    pub fn leaf_count(&self) -> usize {
        self.0.leaf_count
    }

    pub fn operator(&self) -> Operator {
        self.0.operator
    }

    pub fn operands(&self) -> &[Self] {
        &self.0.operands
    }

    pub fn has_unknown(&self) -> bool {
        self.0.has_unknown
    }

    pub fn is_leaf(&self) -> bool {
        self.operands().is_empty()
    }

    /// Returns whether `other` is a clone of this node, and not merely equal to it.
    pub fn is_same_node(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Iterates over this node and its descendants in pre-order. A shared node is visited once.
    pub fn iter_nodes(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        let mut visited = FxHashSet::default();
        std::iter::from_fn(move || {
            loop {
                let node = stack.pop()?;
                if visited.insert(Arc::as_ptr(&node.0)) {
                    stack.extend(node.operands().iter().rev());
                    return Some(node);
                }
            }
        })
    }

    fn has_reference(&self) -> bool {
        self.iter_nodes()
            .any(|node| node.operator() == Operator::Reference)
    }

    pub fn contains_node(&self, node: &Self) -> bool {
        self.iter_nodes().any(|own| own.is_same_node(node))
    }

    /// Returns this node and its descendants, except those that a reference stands for.
    pub fn list_displayed_nodes(&self) -> Vec<&Self> {
        let mut nodes = vec![self];
        if self.operator() != Operator::Reference {
            nodes.extend(self.operands().iter().flat_map(Self::list_displayed_nodes));
        }
        nodes
    }

    /// Returns the value when the unknown is `unknown_value`.
    fn evaluate_at(&self, unknown_value: &Number) -> Option<Number> {
        if !self.has_unknown() {
            return Some(self.value().clone());
        }
        if self.operator() == Operator::Unknown {
            return Some(unknown_value.clone());
        }
        let operands = self.operands().iter();
        let operands: Vec<_> = operands
            .map(|operand| operand.evaluate_at(unknown_value).map(Self::constant))
            .collect::<Option<_>>()?;
        compute_value(self.operator(), &operands)
    }
}

fn convert_to_float(value: &Number) -> f64 {
    value.to_f64().unwrap_or(f64::NAN)
}

fn compute_value(operator: Operator, operands: &[Calculation]) -> Option<Number> {
    let values: Vec<_> = operands.iter().map(Calculation::value).collect();
    match (operator, &values[..]) {
        (Operator::Sum, _) => Some(values.into_iter().sum()),
        (Operator::Product, _) => Some(values.into_iter().product()),
        (Operator::Reference, &[value]) => Some(value.clone()),
        (Operator::Negation, &[value]) => Some(-value),
        (Operator::Quotient, &[dividend, divisor]) if !divisor.is_zero() => {
            Some(dividend / divisor)
        }
        (Operator::Power, &[base, exponent]) => compute_exact_power(base.clone(), exponent).ok(),
        (Operator::Function(function), [_, ..]) => function.evaluate(&values).ok(),
        (Operator::Solution, [_, _]) => solve_linear_equation(&operands[0], &operands[1]),
        _ => None,
    }
}

/// Returns `None` unless `left − right` is linear in the unknown, with a slope that is not 0.
fn solve_linear_equation(left: &Calculation, right: &Calculation) -> Option<Number> {
    if left.leaf_count() + right.leaf_count() > MAX_EQUATION_LEAF_COUNT {
        return None;
    }
    let evaluate_difference = |at: &Number| Some(left.evaluate_at(at)? - right.evaluate_at(at)?);
    let intercept = evaluate_difference(&integer(0))?;
    let slope = evaluate_difference(&integer(1))? - &intercept;
    let is_linear =
        left.value() - right.value() == &intercept + &slope * get_unknown_sample_value();
    (is_linear && !slope.is_zero()).then(|| -intercept / slope)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_constant(value: i64) -> Calculation {
        Calculation::constant(integer(value))
    }

    #[test]
    fn a_linear_equation_is_solved() {
        let unknown = Calculation::unknown("p", "the probability");
        let left = build_constant(15) * unknown + build_constant(3);
        let solution = Calculation::solution(left, build_constant(4));
        assert_eq!(*solution.value(), ratio(1, 15));
    }

    #[test]
    fn a_quadratic_equation_has_no_solution_node() {
        let unknown = Calculation::unknown("p", "the probability");
        let sides = vec![unknown.clone() * unknown, build_constant(4)];
        assert!(Calculation::try_new(Operator::Solution, sides).is_none());
    }

    #[test]
    fn a_shared_node_is_visited_once() {
        let shared = build_constant(2) + build_constant(3);
        assert_eq!((shared.clone() * shared).iter_nodes().count(), 4);
    }
}
