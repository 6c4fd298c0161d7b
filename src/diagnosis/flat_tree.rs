//! A calculation as an array of nodes, which can be evaluated quickly with some of them changed.

use std::ops::Range;

use crate::calculation::{Calculation, Item, Operator};
use crate::notation::MathFunction;

/// A calculation with more nodes than this is not flattened, so it is not searched.
const MAX_NODE_COUNT: usize = 400;

pub(super) struct FlatNode<'a> {
    pub node: &'a Calculation,
    /// The item of this node or of its nearest ancestor that has one.
    pub item: Option<&'a Item>,
    pub parent_index: Option<usize>,
    pub operand_indexes: Vec<usize>,
    /// The indexes of this node and its descendants.
    subtree: Range<usize>,
}

/// A change to the value of the node with `index`: it becomes `scale` × value + `offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub index: usize,
    scale: f64,
    offset: f64,
}

impl Change {
    pub fn replace(index: usize, value: f64) -> Self {
        Self {
            index,
            scale: 0.0,
            offset: value,
        }
    }

    pub fn multiply(index: usize, scale: f64) -> Self {
        Self {
            index,
            scale,
            offset: 0.0,
        }
    }
}

pub(super) struct FlatTree<'a> {
    /// In pre-order. A shared node occurs once for each use.
    pub nodes: Vec<FlatNode<'a>>,
}

impl<'a> FlatTree<'a> {
    /// Returns `None` if `root` is too large.
    pub fn new(root: &'a Calculation) -> Option<Self> {
        let mut tree = Self { nodes: Vec::new() };
        tree.push_subtree(root, None)?;
        Some(tree)
    }

    fn push_subtree(
        &mut self,
        node: &'a Calculation,
        parent_index: Option<usize>,
    ) -> Option<usize> {
        let index = self.nodes.len();
        if index == MAX_NODE_COUNT {
            return None;
        }
        let parent_item = parent_index.and_then(|parent| self.nodes[parent].item);
        self.nodes.push(FlatNode {
            node,
            item: node.item().or(parent_item),
            parent_index,
            operand_indexes: Vec::new(),
            subtree: index..index,
        });
        for operand in node.operands() {
            let operand_index = self.push_subtree(operand, Some(index))?;
            self.nodes[index].operand_indexes.push(operand_index);
        }
        self.nodes[index].subtree.end = self.nodes.len();
        Some(index)
    }

    /// Returns the value of the node with `index` after `changes`. It is not finite if undefined.
    pub fn evaluate(&self, index: usize, changes: &[Change]) -> f64 {
        self.evaluate_at(index, changes, f64::NAN)
    }

    fn evaluate_at(&self, index: usize, changes: &[Change], unknown_value: f64) -> f64 {
        let FlatNode { node, subtree, .. } = &self.nodes[index];
        let is_changed_below = changes
            .iter()
            .any(|change| change.index != index && subtree.contains(&change.index));
        let value = if is_changed_below || node.has_unknown() {
            self.apply_operator(index, changes, unknown_value)
        } else {
            node.approximate_value()
        };
        match changes.iter().find(|change| change.index == index) {
            Some(change) => change.scale * value + change.offset,
            None => value,
        }
    }

    fn apply_operator(&self, index: usize, changes: &[Change], unknown_value: f64) -> f64 {
        let flat = &self.nodes[index];
        let evaluate_operand = |position: usize, unknown_value| {
            self.evaluate_at(flat.operand_indexes[position], changes, unknown_value)
        };
        let operand = |position| evaluate_operand(position, unknown_value);
        let operands = (0..flat.operand_indexes.len()).map(operand);
        match flat.node.operator() {
            Operator::Given(_) | Operator::Constant => flat.node.approximate_value(),
            Operator::Unknown => unknown_value,
            Operator::Reference | Operator::Sum => operands.sum(),
            Operator::Negation => -operand(0),
            Operator::Product => operands.product(),
            Operator::Quotient => operand(0) / operand(1),
            Operator::Power => operand(0).powf(operand(1)),
            Operator::Function(MathFunction::Maximum) => operands.fold(f64::MIN, f64::max),
            Operator::Function(MathFunction::Minimum) => operands.fold(f64::MAX, f64::min),
            Operator::Function(function) => apply_function(function, operand(0)),
            Operator::Solution => {
                let [at_zero, at_one] =
                    [0.0, 1.0].map(|at| evaluate_operand(0, at) - evaluate_operand(1, at));
                at_zero / (at_zero - at_one)
            }
        }
    }
}

fn apply_function(function: MathFunction, argument: f64) -> f64 {
    /// A float that should be an integer may be just below or above it.
    const INTEGER_TOLERANCE: f64 = 1e-9;
    /// The factorial of a larger integer is not a finite float.
    const MAX_FACTORIAL_ARGUMENT: f64 = 171.0;
    match function {
        MathFunction::Factorial => {
            let count = argument.min(MAX_FACTORIAL_ARGUMENT) as u32;
            (1..=count).map(f64::from).product()
        }
        MathFunction::SquareRoot => argument.sqrt(),
        MathFunction::Log2 => argument.log2(),
        MathFunction::Floor => (argument + INTEGER_TOLERANCE).floor(),
        MathFunction::Ceiling => (argument - INTEGER_TOLERANCE).ceil(),
        MathFunction::Absolute => argument.abs(),
        MathFunction::Maximum | MathFunction::Minimum => argument,
    }
}
