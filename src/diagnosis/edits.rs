//! Lists the single edits of a calculation: the slips that a learner could make in it.

use indexmap::IndexMap;
use itertools::Itertools;

use super::ExecutionError;
use super::error::list_confusables;
use super::flat_tree::{Change, FlatNode, FlatTree};
use crate::calculation::{Calculation, Confusable, GivenKind, Item, Operator};
use crate::document::{Text, text};

/// Givens are exchanged in pairs only where there are at most this many of a kind.
const MAX_EXCHANGED_GIVEN_COUNT: usize = 24;

#[derive(Clone, Debug)]
pub(super) enum EditKind {
    OmitTerm,
    OmitFactor,
    Repeat,
    /// Uses a value that the kind or the laws of probability make confusable with this one.
    UseConfusable(Confusable),
    /// Uses the given with this index.
    UseOtherGiven(usize),
    Miscount(i8),
    /// Exchanges this node's value with that of the node with this index.
    Swap(usize),
    MoveDecimalPoint,
    DropMinusSign,
    AddMinusSign,
    StopEarly,
    /// Takes the operand with this index, which a maximum or a minimum does not select.
    SelectOther(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub kind: EditKind,
    /// The index of the node that has the error.
    pub index: usize,
    pub changes: Vec<Change>,
}

impl Edit {
    pub fn classify(&self, tree: &FlatTree) -> ExecutionError {
        match self.kind {
            EditKind::OmitTerm | EditKind::OmitFactor => ExecutionError::TermOmitted,
            EditKind::Repeat => ExecutionError::TermRepeated,
            EditKind::UseConfusable(_)
                if self.index == 0 || !tree.nodes[self.index].node.is_leaf() =>
            {
                ExecutionError::OtherQuantity
            }
            EditKind::UseConfusable(_) | EditKind::UseOtherGiven(_) | EditKind::Miscount(_) => {
                ExecutionError::WrongOperand
            }
            EditKind::Swap(_) => ExecutionError::OperandsSwapped,
            EditKind::MoveDecimalPoint => ExecutionError::DecimalPoint,
            EditKind::DropMinusSign | EditKind::AddMinusSign => ExecutionError::Sign,
            EditKind::StopEarly => ExecutionError::IntermediateValue,
            EditKind::SelectOther(_) => ExecutionError::OtherQuantity,
        }
    }

    /// Returns how likely the edit is beside the others. The weights are a judgement, not data.
    pub fn weight(&self) -> u8 {
        match self.kind {
            EditKind::UseConfusable(_) if self.index == 0 => 11,
            EditKind::SelectOther(_) => 11,
            EditKind::OmitTerm => 10,
            EditKind::DropMinusSign => 9,
            EditKind::UseConfusable(_) => 8,
            EditKind::StopEarly => 7,
            EditKind::MoveDecimalPoint | EditKind::OmitFactor => 6,
            EditKind::Repeat | EditKind::Swap(_) => 5,
            EditKind::Miscount(_) => 4,
            EditKind::UseOtherGiven(_) => 3,
            EditKind::AddMinusSign => 2,
        }
    }

    /// Returns the clause that follows "That is what you get if".
    pub fn describe(&self, tree: &FlatTree) -> Text {
        let FlatNode { node, item, .. } = tree.nodes[self.index];
        let name = format_name(tree, self.index);
        let clause = match &self.kind {
            EditKind::OmitTerm | EditKind::OmitFactor => text!("you leave out {}", name),
            EditKind::Repeat => text!("you count {} twice", name),
            EditKind::UseConfusable(Confusable { label, .. }) if self.index == 0 => {
                text!("you give {} in place of {}", label, name)
            }
            EditKind::UseConfusable(Confusable { value, label }) => {
                text!(
                    "you use {}, which is {}, in place of {}",
                    value,
                    label,
                    format_name_and_value(node)
                )
            }
            EditKind::UseOtherGiven(index) => {
                let other = tree.nodes[*index].node;
                text!(
                    "you use {}, which is {}, in place of {}",
                    other.value(),
                    other.label(),
                    format_name_and_value(node)
                )
            }
            EditKind::Miscount(1) => text!("you make {} one too many", name),
            EditKind::Miscount(_) => text!("you make {} one too few", name),
            EditKind::Swap(index) => {
                let other = format_name_and_value(tree.nodes[*index].node);
                return text!("you swap {} and {}", format_name_and_value(node), other);
            }
            EditKind::MoveDecimalPoint => {
                text!("the decimal point slips in {}", format_name_and_value(node))
            }
            EditKind::DropMinusSign if node.operator() == Operator::Negation => {
                text!("you add {} instead of subtracting it", name)
            }
            EditKind::DropMinusSign => {
                text!("you lose the minus sign of {}", format_name_and_value(node))
            }
            EditKind::AddMinusSign => {
                text!("you give the wrong sign to {}", format_name_and_value(node))
            }
            EditKind::StopEarly => return text!("you stop at {}", node.describe()),
            EditKind::SelectOther(index) => {
                let selected = node.find_selected_operand().unwrap_or(node);
                let other = format_name_and_value(tree.nodes[*index].node);
                text!(
                    "you take {} in place of {}",
                    other,
                    format_name_and_value(selected)
                )
            }
        };
        let is_item_unstated =
            node.item().is_none() && self.changes.len() == 1 && !mentions_item(node, item);
        match item {
            Some(item) if is_item_unstated => text!("{} for {}", clause, item.describe()),
            _ => clause,
        }
    }
}

/// Returns whether the label of `node` contains the name of `item`, as P(r) contains r.
fn mentions_item(node: &Calculation, item: Option<&Item>) -> bool {
    let mut name_spans = item.iter().flat_map(|item| item.name.spans());
    name_spans.all(|span| node.label().spans().contains(span))
}

/// A number that belongs to a formula has no name, so it is located by the result that it is in.
fn format_name(tree: &FlatTree, index: usize) -> Text {
    let node = tree.nodes[index].node;
    let indexes = std::iter::successors(Some(index), |&index| tree.nodes[index].parent_index);
    let mut ancestors = indexes.map(|index| tree.nodes[index].node);
    if !node.iter_nodes().any(Calculation::is_named)
        && let Some(result) = ancestors.find(|ancestor| ancestor.is_named())
    {
        return text!("the {} in {}", node.format_expression(), result.describe());
    }
    match (node.item(), node.operator(), node.operands()) {
        (Some(item), ..) => item.describe(),
        (None, Operator::Negation, [operand]) if !node.is_named() => operand.describe(),
        _ => node.describe(),
    }
}

fn format_name_and_value(node: &Calculation) -> Text {
    let value = text!(" ({})", node.value()).include_if(node.is_named() && !node.has_unknown());
    node.describe() + value
}

pub(super) fn list_edits(tree: &FlatTree) -> Vec<Edit> {
    let mut lister = EditLister {
        tree,
        edits: Vec::new(),
    };
    for index in 0..tree.nodes.len() {
        lister.add_operand_edits(index);
        lister.add_value_edits(index);
        lister.add_operator_edits(index);
    }
    lister.add_given_edits();
    lister.edits
}

struct EditLister<'t, 'a> {
    tree: &'t FlatTree<'a>,
    edits: Vec<Edit>,
}

impl EditLister<'_, '_> {
    fn add_edit(&mut self, kind: EditKind, change: Change) {
        self.edits.push(Edit {
            kind,
            index: change.index,
            changes: vec![change],
        });
    }

    fn get_value(&self, index: usize) -> f64 {
        self.tree.nodes[index].node.approximate_value()
    }

    /// Adds the edits that depend on what the node with `index` is an operand of.
    fn add_operand_edits(&mut self, index: usize) {
        let node = self.tree.nodes[index].node;
        let parent = self.tree.nodes[index]
            .parent_index
            .map(|parent| &self.tree.nodes[parent]);
        let has_siblings = parent.is_some_and(|parent| parent.operand_indexes.len() > 1);
        let is_last = parent.is_some_and(|parent| parent.operand_indexes.last() == Some(&index));
        match parent.map(|parent| parent.node.operator()) {
            Some(Operator::Sum) if has_siblings => {
                self.add_edit(EditKind::OmitTerm, Change::multiply(index, 0.0));
                if node.operator() != Operator::Constant {
                    self.add_edit(EditKind::Repeat, Change::multiply(index, 2.0));
                    self.add_scaling_edits(index);
                }
            }
            Some(Operator::Product) if has_siblings => {
                self.add_edit(EditKind::OmitFactor, Change::replace(index, 1.0));
                if self.get_value(index) < 0.0 {
                    self.add_edit(EditKind::DropMinusSign, Change::multiply(index, -1.0));
                }
            }
            Some(Operator::Quotient) if is_last => {
                self.add_edit(EditKind::OmitFactor, Change::replace(index, 1.0));
            }
            None => self.add_scaling_edits(index),
            _ => {}
        }
    }

    /// A slip of the sign or the decimal point in any factor scales its whole term.
    fn add_scaling_edits(&mut self, index: usize) {
        let node = self.tree.nodes[index].node;
        let is_negative = node.operator() == Operator::Negation || self.get_value(index) < 0.0;
        let sign_edit = if is_negative {
            EditKind::DropMinusSign
        } else {
            EditKind::AddMinusSign
        };
        self.add_edit(sign_edit, Change::multiply(index, -1.0));
        if node.iter_nodes().any(|part| !part.value().is_integer()) {
            for scale in [10.0, 0.1] {
                self.add_edit(EditKind::MoveDecimalPoint, Change::multiply(index, scale));
            }
        }
    }

    fn add_value_edits(&mut self, index: usize) {
        let node = self.tree.nodes[index].node;
        if node.has_unknown() {
            return;
        }
        let is_result = node.is_named() && node.operands().len() > 1;
        if index > 0 && is_result {
            self.edits.push(Edit {
                kind: EditKind::StopEarly,
                index,
                changes: vec![Change::replace(0, self.get_value(index))],
            });
        }
        if !matches!(node.operator(), Operator::Given(_)) {
            for confusable in node.confusables() {
                let value = Calculation::constant(confusable.value.clone()).approximate_value();
                let kind = EditKind::UseConfusable(confusable.clone());
                self.add_edit(kind, Change::replace(index, value));
            }
        }
    }

    fn add_operator_edits(&mut self, index: usize) {
        let flat = &self.tree.nodes[index];
        match (flat.node.operator(), &flat.operand_indexes[..]) {
            (Operator::Quotient | Operator::Power, &[first, second])
                if !flat.node.has_unknown() =>
            {
                self.add_swap(&[first], &[second]);
            }
            (Operator::Function(function), operand_indexes) if function.is_selection() => {
                for &other in operand_indexes {
                    let change = Change::replace(index, self.get_value(other));
                    self.add_edit(EditKind::SelectOther(other), change);
                }
            }
            _ => {}
        }
    }

    /// Exchanges the values of two nodes, each of which occurs at several indexes.
    fn add_swap(&mut self, first_uses: &[usize], second_uses: &[usize]) {
        let replace_uses = |uses: &[usize], source: usize| {
            let value = self.get_value(source);
            uses.iter()
                .map(|&index| Change::replace(index, value))
                .collect_vec()
        };
        let changes = [
            replace_uses(first_uses, second_uses[0]),
            replace_uses(second_uses, first_uses[0]),
        ];
        self.edits.push(Edit {
            kind: EditKind::Swap(second_uses[0]),
            index: first_uses[0],
            changes: changes.concat(),
        });
    }

    /// A given that is used in several terms can be misread in one of them, or in all.
    fn add_given_edits(&mut self) {
        let tree = self.tree;
        let mut givens = IndexMap::<_, Vec<usize>>::new();
        for (index, FlatNode { node, .. }) in tree.nodes.iter().enumerate() {
            if let Operator::Given(kind) = node.operator() {
                let key = (kind, node.label(), node.approximate_value().to_bits());
                givens.entry(key).or_default().push(index);
            }
        }
        for (position, (&(kind, ..), uses)) in givens.iter().enumerate() {
            let node = tree.nodes[uses[0]].node;
            let mut replacements = Vec::new();
            for confusable in list_confusables(node) {
                let value = Calculation::constant(confusable.value.clone()).approximate_value();
                replacements.push((EditKind::UseConfusable(confusable), value));
            }
            if kind == GivenKind::Count {
                for step in [-1, 1] {
                    let value = node.approximate_value() + f64::from(step);
                    replacements.push((EditKind::Miscount(step), value));
                }
            }
            let peers = givens
                .iter()
                .enumerate()
                .filter(|(_, (key, _))| key.0 == kind);
            let peers = peers
                .map(|(position, (_, uses))| (position, uses))
                .collect_vec();
            for &(peer_position, peer_uses) in peers.iter().take(MAX_EXCHANGED_GIVEN_COUNT) {
                let peer = tree.nodes[peer_uses[0]].node;
                if peer.has_same_value(node) || !are_exchangeable(node, peer) {
                    continue;
                }
                replacements.push((
                    EditKind::UseOtherGiven(peer_uses[0]),
                    peer.approximate_value(),
                ));
                if position < peer_position {
                    self.add_swap(uses, peer_uses);
                }
            }
            self.add_replacements(uses, replacements);
        }
    }

    fn add_replacements(&mut self, uses: &[usize], replacements: Vec<(EditKind, f64)>) {
        for (kind, value) in replacements {
            for &index in uses {
                self.add_edit(kind.clone(), Change::replace(index, value));
            }
            if let [first, _, ..] = *uses {
                let changes = uses.iter().map(|&index| Change::replace(index, value));
                self.edits.push(Edit {
                    kind,
                    index: first,
                    changes: changes.collect(),
                });
            }
        }
    }
}

/// A tree has many probabilities, so only those of one distribution are taken for each other.
fn are_exchangeable(node: &Calculation, peer: &Calculation) -> bool {
    let mut confusables = node.confusables().iter();
    node.operator() != Operator::Given(GivenKind::Probability)
        || node.confusables().is_empty()
        || confusables.any(|confusable| confusable.label == *peer.label())
}
