//! Views a calculation as a list of operands whose order does not matter.

use num_traits::{One, ToPrimitive};

use crate::calculation::{Calculation, Item, Operator};
use crate::model::integer;

/// A power with a larger exponent is not expanded into factors.
const MAX_EXPANDED_EXPONENT: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Sum,
    /// Its operands are compared by magnitude, since a minus sign can be on any factor.
    Product,
    /// The arguments of a maximum or a minimum.
    Alternatives,
}

#[derive(Clone)]
pub(super) struct Operand {
    pub node: Calculation,
    pub value: f64,
    /// The item of the node, or of the nearest node that it was expanded from.
    pub item: Option<Item>,
}

impl Operand {
    pub fn new(node: Calculation, parent_item: Option<&Item>) -> Self {
        Self {
            value: node.approximate_value(),
            item: node.item().or(parent_item).cloned(),
            node,
        }
    }
}

impl Group {
    pub(super) fn is_operator_of(self, node: &Calculation) -> bool {
        match node.operator() {
            Operator::Sum => self == Self::Sum,
            Operator::Product | Operator::Quotient => self == Self::Product,
            Operator::Negation => self.is_operator_of(unwrap_operand(&node.operands()[0])),
            _ => false,
        }
    }

    /// Returns the value that changes nothing when it is an operand.
    pub(super) fn identity_value(self) -> Option<f64> {
        match self {
            Self::Sum => Some(0.0),
            Self::Product => Some(1.0),
            Self::Alternatives => None,
        }
    }

    /// Returns the value by which `operand` is matched.
    pub(super) fn get_key(self, operand: &Operand) -> f64 {
        match self {
            Self::Product => operand.value.abs(),
            Self::Sum | Self::Alternatives => operand.value,
        }
    }

    /// Returns the operands of `node`, or only `node` if it applies another operator.
    pub(super) fn list_direct_operands(self, node: &Calculation) -> Vec<Calculation> {
        match self {
            Self::Alternatives => node.operands().to_vec(),
            _ if self.is_operator_of(node) => self.split(node).unwrap_or(vec![node.clone()]),
            _ => vec![node.clone()],
        }
    }

    /// Splits `node` one level further. Returns `None` if it has no such parts.
    pub(super) fn split(self, node: &Calculation) -> Option<Vec<Calculation>> {
        match self {
            Self::Sum => split_into_terms(node),
            Self::Product => split_into_factors(node),
            Self::Alternatives => None,
        }
    }

    pub(super) fn combine(self, operands: &[Operand]) -> Option<Calculation> {
        let nodes = operands.iter().map(|operand| operand.node.clone());
        match (self, operands) {
            (_, [only]) => Some(only.node.clone()),
            (Self::Sum, _) => Some(Calculation::sum(nodes)),
            (Self::Product, _) => Some(Calculation::product(nodes)),
            (Self::Alternatives, _) => None,
        }
    }
}

/// Skips each node that only passes on the value of its single operand. It keeps a node that has a
/// name which its leaf lacks.
pub(super) fn unwrap_operand(mut node: &Calculation) -> &Calculation {
    while let [operand] = node.operands()
        && operand.value() == node.value()
        && !(operand.is_leaf() && node.is_named() && !operand.is_named())
    {
        node = operand;
    }
    node
}

/// Distributes a product or a quotient over the first of its operands that is a sum.
fn split_into_terms(node: &Calculation) -> Option<Vec<Calculation>> {
    let node = unwrap_operand(node);
    let operands = node.operands();
    let distributable_count = match node.operator() {
        Operator::Sum if operands.len() > 1 => return Some(operands.to_vec()),
        Operator::Product => operands.len(),
        Operator::Negation | Operator::Quotient => 1,
        _ => return split_into_terms(node.find_selected_operand()?),
    };
    let (index, terms) = (0..distributable_count)
        .find_map(|index| Some((index, split_into_terms(&operands[index])?)))?;
    let distributed = terms.into_iter().map(|term| {
        let item = term.item().or(node.item()).cloned();
        let mut new_operands = operands.to_vec();
        new_operands[index] = term;
        let product = Calculation::try_new(node.operator(), new_operands)?;
        Some(match item {
            Some(Item { noun, name }) => product.with_item(noun, name),
            None => product,
        })
    });
    distributed.collect()
}

/// A minus sign is dropped, and a divisor becomes its reciprocal.
fn split_into_factors(node: &Calculation) -> Option<Vec<Calculation>> {
    let node = unwrap_operand(node);
    match (node.operator(), node.operands()) {
        (Operator::Product, factors @ [_, _, ..]) => Some(factors.to_vec()),
        (Operator::Negation, [operand]) => {
            Some(split_into_factors(operand).unwrap_or(vec![operand.clone()]))
        }
        (Operator::Quotient, [dividend, divisor]) if !is_constant_one(dividend) => {
            let reciprocal = Calculation::constant(integer(1)) / divisor.clone();
            Some(vec![dividend.clone(), reciprocal])
        }
        (Operator::Power, [base, exponent]) => match exponent.value().to_usize()? {
            count @ 2..=MAX_EXPANDED_EXPONENT => Some(vec![base.clone(); count]),
            _ => None,
        },
        _ => split_into_factors(node.find_selected_operand()?),
    }
}

fn is_constant_one(node: &Calculation) -> bool {
    node.operator() == Operator::Constant && node.value().is_one()
}
