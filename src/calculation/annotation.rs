//! What a node of a calculation means, and where the question shows it.

use std::sync::Arc;

use itertools::Itertools;

use super::{Calculation, Operator};
use crate::document::{HighlightId, Text, text};
use crate::model::Number;
use crate::notation::DecimalLiteral;

/// The thing that a term of a sum is for, such as a run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    /// A singular noun whose plural ends in "s", such as "run".
    pub noun: &'static str,
    pub name: Text,
}

impl Item {
    /// Returns, for example, "the run e0 a0 e1".
    pub fn describe(&self) -> Text {
        text!("the {} {}", self.noun, &self.name)
    }
}

/// A value that a learner may use in place of a node's.
#[derive(Clone, Debug)]
pub struct Confusable {
    pub value: Number,
    /// A noun phrase, such as "EU(Ag2)".
    pub label: Text,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Annotation {
    label: Text,
    item: Option<Item>,
    heading: Option<&'static str>,
    /// What is displayed in place of the value: a literal as it was typed, or an unknown's letter.
    symbol: Option<String>,
    /// The digits of a typed decimal, which show what it could be a rounding of.
    typed_decimal: Option<DecimalLiteral>,
    highlights: Vec<HighlightId>,
    confusables: Vec<Confusable>,
    alternative_routes: Vec<Calculation>,
}

impl Calculation {
    pub(super) fn update_annotation(mut self, update: impl FnOnce(&mut Annotation)) -> Self {
        update(&mut Arc::make_mut(&mut self.0).annotation);
        self
    }

    /// Names the value with a noun phrase that fits "What did you get for …?". An enclosing
    /// expression then shows the value, and not the calculation behind it.
    pub fn with_label(self, label: impl Into<Text>) -> Self {
        self.update_annotation(|annotation| annotation.label = label.into())
    }

    /// Records that this is the term for one `noun`, such as the run with `name`.
    pub fn with_item(self, noun: &'static str, name: impl Into<Text>) -> Self {
        let name = name.into();
        self.update_annotation(|annotation| annotation.item = Some(Item { noun, name }))
    }

    /// Sets the heading of this factor's column in the table of a sum of products.
    pub fn with_heading(self, heading: &'static str) -> Self {
        self.update_annotation(|annotation| annotation.heading = Some(heading))
    }

    pub fn with_symbol(self, symbol: impl Into<String>) -> Self {
        self.update_annotation(|annotation| annotation.symbol = Some(symbol.into()))
    }

    pub(super) fn with_typed_decimal(self, decimal: Option<DecimalLiteral>) -> Self {
        self.update_annotation(|annotation| annotation.typed_decimal = decimal)
    }

    /// Adds the elements of the statement that show this value.
    pub fn with_highlights(self, highlights: impl IntoIterator<Item = HighlightId>) -> Self {
        self.update_annotation(|annotation| annotation.highlights.extend(highlights))
    }

    /// Adds a value of the question that is easily used in place of this one. The complement of a
    /// probability, and the tree's other givens of the same kind, need not be added.
    pub fn with_confusable(self, value: impl Into<Number>, label: impl Into<Text>) -> Self {
        let confusable = Confusable {
            value: value.into(),
            label: label.into(),
        };
        if confusable.value == *self.value() {
            return self;
        }
        self.update_annotation(|annotation| annotation.confusables.push(confusable))
    }

    /// Adds another common way to compute the whole answer, in which errors can also be located.
    pub fn with_alternative_route(self, route: Self) -> Self {
        debug_assert_eq!(route.value(), self.value());
        self.update_annotation(|annotation| annotation.alternative_routes.push(route))
    }

    /// Returns empty text if the node has no label.
    pub fn label(&self) -> &Text {
        &self.0.annotation.label
    }

    pub fn item(&self) -> Option<&Item> {
        self.0.annotation.item.as_ref()
    }

    pub(super) fn heading(&self) -> Option<&'static str> {
        self.0.annotation.heading
    }

    /// Returns `None` unless this is a product in which every factor has a heading.
    pub(super) fn list_factor_headings(&self) -> Option<Vec<&'static str>> {
        if self.operator() != Operator::Product || self.is_leaf() {
            return None;
        }
        self.operands().iter().map(Self::heading).collect()
    }

    pub fn symbol(&self) -> Option<&str> {
        self.0.annotation.symbol.as_deref()
    }

    pub fn typed_decimal(&self) -> Option<&DecimalLiteral> {
        self.0.annotation.typed_decimal.as_ref()
    }

    pub fn confusables(&self) -> &[Confusable] {
        &self.0.annotation.confusables
    }

    pub fn alternative_routes(&self) -> &[Self] {
        &self.0.annotation.alternative_routes
    }

    /// Returns whether the node has a label or an item.
    pub fn is_named(&self) -> bool {
        !self.label().is_empty() || self.item().is_some()
    }

    /// Returns a noun phrase for the value: its label, its item's term, or else its expression.
    pub fn describe(&self) -> Text {
        match self.item() {
            _ if !self.label().is_empty() => self.label().clone(),
            Some(item) => match self.list_factor_headings() {
                Some(headings) => text!("{} for {}", headings.join(" × "), item.describe()),
                None => text!("the term for {}", item.describe()),
            },
            None => self.format_expression(),
        }
    }

    /// Returns the elements of the statement that this value is computed from.
    pub fn collect_highlights(&self) -> Vec<HighlightId> {
        self.iter_nodes()
            .flat_map(|node| &node.0.annotation.highlights)
            .copied()
            .unique()
            .collect()
    }

    /// Returns the nearest named descendants, which are what this value is computed from.
    pub fn list_named_operands(&self) -> Vec<&Self> {
        let mut named = Vec::new();
        for operand in self.operands() {
            if operand.is_named() {
                named.push(operand);
            } else {
                named.extend(operand.list_named_operands());
            }
        }
        named
    }
}
