//! The constructors with which a kind builds the calculation of its answer.

use std::borrow::Borrow;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Calculation, GivenKind, Operator, get_unknown_sample_value};
use crate::document::Text;
use crate::model::{Number, integer};
use crate::notation::MathFunction;

impl Calculation {
    /// Creates a value that the question states. `label` is a noun phrase, such as "the cost of
    /// dig".
    pub fn given(kind: GivenKind, value: impl Borrow<Number>, label: impl Into<Text>) -> Self {
        Self::new_leaf(Operator::Given(kind), value.borrow().clone()).with_label(label)
    }

    /// Creates a number of things that the learner counts.
    pub fn count(count: usize, label: impl Into<Text>) -> Self {
        Self::given(GivenKind::Count, integer(count), label)
    }

    /// Creates a value that belongs to a formula, as 1 does in 1 − p.
    pub fn constant(value: Number) -> Self {
        Self::new_leaf(Operator::Constant, value)
    }

    /// Creates the unknown of an equation, which is displayed as `symbol`.
    pub fn unknown(symbol: &str, label: impl Into<Text>) -> Self {
        Self::new_leaf(Operator::Unknown, get_unknown_sample_value())
            .with_symbol(symbol)
            .with_label(label)
    }

    /// # Panics
    ///
    /// If `operator` has no exact value for `operands`.
    fn new(operator: Operator, operands: Vec<Self>) -> Self {
        Self::try_new(operator, operands).expect("the caller ensures that the value is defined")
    }

    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Operator::Sum, terms.into_iter().collect())
    }

    pub fn product(factors: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Operator::Product, factors.into_iter().collect())
    }

    /// # Panics
    ///
    /// If `exponent` is not an integer, or the result exceeds the limit on digits.
    pub fn power(base: Self, exponent: Self) -> Self {
        Self::new(Operator::Power, vec![base, exponent])
    }

    /// # Panics
    ///
    /// If `function` has no exact value for `arguments`.
    pub fn function(function: MathFunction, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::new(
            Operator::Function(function),
            arguments.into_iter().collect(),
        )
    }

    /// Creates the value of the unknown at which `left` equals `right`.
    ///
    /// # Panics
    ///
    /// Unless the equation is linear, with one solution.
    pub fn solution(left: Self, right: Self) -> Self {
        Self::new(Operator::Solution, vec![left, right])
    }

    /// Creates a node that is displayed as `symbol`, and stands for `source`.
    pub fn reference(symbol: &str, source: Self) -> Self {
        Self::new(Operator::Reference, vec![source]).with_symbol(symbol)
    }

    /// Returns 1 minus this probability.
    pub fn into_complement(self) -> Self {
        Self::constant(integer(1)) - self
    }

    /// Appends `operand` to this node if it is an unnamed `operator` node, or else creates one.
    fn append_operand(self, operator: Operator, operand: Self) -> Self {
        let mut operands = if self.operator() == operator && !self.is_named() {
            self.operands().to_vec()
        } else {
            vec![self]
        };
        operands.push(operand);
        Self::new(operator, operands)
    }
}

impl Add for Calculation {
    type Output = Self;

    fn add(self, term: Self) -> Self {
        self.append_operand(Operator::Sum, term)
    }
}

impl Sub for Calculation {
    type Output = Self;

    fn sub(self, term: Self) -> Self {
        self.append_operand(Operator::Sum, -term)
    }
}

impl Neg for Calculation {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(Operator::Negation, vec![self])
    }
}

impl Mul for Calculation {
    type Output = Self;

    fn mul(self, factor: Self) -> Self {
        self.append_operand(Operator::Product, factor)
    }
}

impl Div for Calculation {
    type Output = Self;

    /// # Panics
    ///
    /// If `divisor` is 0.
    fn div(self, divisor: Self) -> Self {
        Self::new(Operator::Quotient, vec![self, divisor])
    }
}
