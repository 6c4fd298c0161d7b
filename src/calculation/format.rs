//! Formats a calculation as an expression or as an equation.

use std::sync::Arc;

use num_traits::Signed;

use super::{Calculation, Operator};
use crate::document::{Text, text};
use crate::notation::MathFunction;

/// How tightly a displayed expression binds, from loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Sum,
    Negation,
    Product,
    Fraction,
    Power,
    Atom,
}

impl Calculation {
    /// Formats this node's operation. An operand that has a label or a symbol is shown as a value.
    pub fn format_expression(&self) -> Text {
        self.format_marked_expression(&[])
    }

    /// Like [`Self::format_expression`], with each of `marked_nodes` in bold square brackets.
    pub fn format_marked_expression(&self, marked_nodes: &[Self]) -> Text {
        let formatter = ExpressionFormatter { marked_nodes };
        if formatter.is_marked(self) {
            return format_mark(self);
        }
        formatter.format_operation(self).0
    }

    /// Returns, for example, "0.4 × 0.5 = 0.2", or only "0.2" if there is nothing to calculate.
    pub fn format_equation(&self) -> Text {
        let expression = self.format_expression();
        if self.has_unknown() {
            return expression;
        }
        let value = Text::format_number_with_decimal(self.value());
        if self.operator() == Operator::Solution {
            return text!("the solution of {}, which is {}", expression, value);
        }
        if expression.to_string() == Text::from(self.value()).to_string() {
            return value;
        }
        text!("{} = {}", expression, value)
    }

    /// Like [`Self::format_equation`], with the operation of each operand: "(3 + 5) ÷ 2 = 4" in
    /// place of "8 ÷ 2 = 4".
    pub fn format_expanded_equation(&self) -> Text {
        self.remove_operand_labels().format_equation()
    }

    /// Removes the labels of the nearest named descendants, so that their operations are shown.
    fn remove_operand_labels(&self) -> Self {
        let mut expanded = self.clone();
        for operand in &mut Arc::make_mut(&mut expanded.0).operands {
            *operand = if operand.is_named() {
                operand.clone().with_label(Text::default())
            } else {
                operand.remove_operand_labels()
            };
        }
        expanded
    }

    /// Returns, for example, "P(e0 a0 e1): 0.4 × 0.5 = 0.2".
    pub fn format_definition(&self) -> Text {
        let name = text!("{}: ", self.describe().capitalize());
        name.include_if(self.is_named()) + self.format_equation()
    }
}

fn format_mark(node: &Calculation) -> Text {
    Text::strong(format!("[{}]", node.format_expression()))
}

struct ExpressionFormatter<'a> {
    marked_nodes: &'a [Calculation],
}

impl ExpressionFormatter<'_> {
    fn is_marked(&self, node: &Calculation) -> bool {
        self.marked_nodes
            .iter()
            .any(|marked| marked.is_same_node(node))
    }

    /// Adds brackets if `node` binds less tightly than `min_precedence`.
    fn format_operand(&self, node: &Calculation, min_precedence: Precedence) -> Text {
        if self.is_marked(node) {
            return format_mark(node);
        }
        let (text, precedence) = if node.label().is_empty() || node.has_unknown() {
            self.format_operation(node)
        } else {
            format_value(node)
        };
        if precedence < min_precedence {
            text!("({})", text)
        } else {
            text
        }
    }

    fn format_operation(&self, node: &Calculation) -> (Text, Precedence) {
        let format = |operand, precedence| self.format_operand(operand, precedence);
        match (node.operator(), node.operands()) {
            (_, []) => format_value(node),
            _ if node.symbol().is_some() => format_value(node),
            (Operator::Sum | Operator::Product, [only]) if !self.is_marked(only) => {
                if only.label().is_empty() {
                    self.format_operation(only)
                } else {
                    format_value(only)
                }
            }
            (Operator::Sum, terms) => (self.format_sum(terms), Precedence::Sum),
            (Operator::Negation, [operand]) => (
                text!("−{}", format(operand, Precedence::Product)),
                Precedence::Negation,
            ),
            (Operator::Product, [first, rest @ ..]) => {
                let factors = rest
                    .iter()
                    .map(|factor| format(factor, Precedence::Product));
                let factors = std::iter::once(format(first, Precedence::Negation)).chain(factors);
                (Text::join(factors, " × "), Precedence::Product)
            }
            (Operator::Quotient, [dividend, divisor]) => {
                let dividend = format(dividend, Precedence::Negation);
                let divisor = format(divisor, Precedence::Power);
                (text!("{} ÷ {}", dividend, divisor), Precedence::Product)
            }
            (Operator::Power, [base, exponent]) => {
                let [base, exponent] = [base, exponent].map(|side| format(side, Precedence::Atom));
                (text!("{}^{}", base, exponent), Precedence::Power)
            }
            (Operator::Function(MathFunction::Factorial), [operand]) => {
                (format(operand, Precedence::Atom) + "!", Precedence::Power)
            }
            (Operator::Function(function), arguments) => {
                let arguments = arguments.iter().map(|node| format(node, Precedence::Sum));
                let call = text!("{}({})", function.name(), Text::join(arguments, ", "));
                (call, Precedence::Atom)
            }
            (Operator::Solution, [left, right]) => {
                let [left, right] = [left, right].map(|side| format(side, Precedence::Sum));
                (text!("{} = {}", left, right), Precedence::Sum)
            }
            _ => format_value(node),
        }
    }

    fn format_sum(&self, terms: &[Calculation]) -> Text {
        let mut sum = self.format_operand(&terms[0], Precedence::Negation);
        for term in &terms[1..] {
            let is_subtracted = term.operator() == Operator::Negation
                && term.label().is_empty()
                && !self.is_marked(term);
            sum = if is_subtracted {
                sum + " − " + self.format_operand(&term.operands()[0], Precedence::Product)
            } else {
                sum + " + " + self.format_operand(term, Precedence::Product)
            };
        }
        sum
    }
}

fn format_value(node: &Calculation) -> (Text, Precedence) {
    let text = match node.symbol() {
        Some(symbol) => Text::verbatim(symbol),
        None => node.value().into(),
    };
    let is_negative = match node.symbol() {
        Some(symbol) => symbol.starts_with('−'),
        None => node.value().is_negative(),
    };
    let precedence = if is_negative {
        Precedence::Negation
    } else if text.to_string().contains('/') {
        Precedence::Fraction
    } else {
        Precedence::Atom
    };
    (text, precedence)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{integer, ratio};

    fn build_constant(value: i64) -> Calculation {
        Calculation::constant(integer(value))
    }

    #[test]
    fn a_labelled_operand_is_shown_as_its_value() {
        let utility = (build_constant(1) - build_constant(3)).with_label("the utility");
        let term = Calculation::constant(ratio(1, 2)) * utility.clone();
        assert_eq!(term.format_equation().to_string(), "0.5 × (−2) = −1");
        assert_eq!(
            utility.format_definition().to_string(),
            "The utility: 1 − 3 = −2"
        );
    }

    #[test]
    fn brackets_keep_the_structure() {
        let sum = build_constant(1) + build_constant(2);
        let third = Calculation::constant(ratio(1, 3));
        let quotient = sum / third;
        assert_eq!(quotient.format_expression().to_string(), "(1 + 2) ÷ (1/3)");
    }

    #[test]
    fn a_marked_node_is_in_square_brackets() {
        let marked = build_constant(2);
        let product = build_constant(2) * marked.clone();
        let text = product.format_marked_expression(&[marked]);
        assert_eq!(text.to_string(), "2 × [2]");
    }
}
