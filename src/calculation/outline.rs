//! Shows where numbers come from, as rows that expand down to the givens.

use itertools::Itertools;

use super::{Calculation, Operator};
use crate::document::{Text, text};

/// The expression of a row is omitted if it has more values than this.
const MAX_DISPLAYED_VALUE_COUNT: usize = 24;

#[derive(Clone, Debug)]
pub struct OutlineRow {
    /// It is 0 for a root.
    pub depth: usize,
    pub text: Text,
    /// `None` for the row that counts omitted siblings.
    pub calculation: Option<Calculation>,
    /// The number has inputs, and they are not among the rows.
    pub is_collapsed: bool,
}

/// The visible rows of some calculations, in pre-order.
#[derive(Clone, Debug)]
pub struct Outline {
    rows: Vec<OutlineRow>,
    max_sibling_count: usize,
}

impl Outline {
    /// Creates a collapsed row for each of `roots`. Each list of siblings is truncated to
    /// `max_sibling_count`.
    pub fn new(roots: &[Calculation], max_sibling_count: usize) -> Self {
        Self {
            rows: build_sibling_rows(roots.iter().collect(), 0, max_sibling_count),
            max_sibling_count,
        }
    }

    pub fn rows(&self) -> &[OutlineRow] {
        &self.rows
    }

    /// Inserts the inputs of the row at `index` below it, if that row is collapsed.
    pub fn expand_row(&mut self, index: usize) {
        let children = self.build_child_rows(index);
        self.insert_child_rows(index, children);
    }

    /// Removes the descendants of the row at `index`.
    pub fn collapse_row(&mut self, index: usize) {
        let depth = self.rows[index].depth;
        let later_rows = self.rows[index + 1..].iter();
        let descendant_count = later_rows.take_while(|row| row.depth > depth).count();
        self.rows.drain(index + 1..index + 1 + descendant_count);
        self.rows[index].is_collapsed |= descendant_count > 0;
    }

    /// Expands rows in breadth-first order, skipping each that would exceed `max_row_count`.
    pub fn expand_within_limit(&mut self, max_row_count: usize) {
        for depth in 0..max_row_count {
            let mut index = 0;
            while index < self.rows.len() {
                if self.rows[index].depth == depth {
                    let children = self.build_child_rows(index);
                    if self.rows.len() + children.len() <= max_row_count {
                        self.insert_child_rows(index, children);
                    }
                }
                index += 1;
            }
        }
    }

    pub fn find_parent_index(&self, index: usize) -> Option<usize> {
        let depth = self.rows[index].depth;
        self.rows[..index].iter().rposition(|row| row.depth < depth)
    }

    fn build_child_rows(&self, index: usize) -> Vec<OutlineRow> {
        let row = &self.rows[index];
        match &row.calculation {
            Some(calculation) if row.is_collapsed => build_sibling_rows(
                calculation.list_named_operands(),
                row.depth + 1,
                self.max_sibling_count,
            ),
            _ => Vec::new(),
        }
    }

    fn insert_child_rows(&mut self, index: usize, children: Vec<OutlineRow>) {
        self.rows[index].is_collapsed = false;
        self.rows.splice(index + 1..index + 1, children);
    }
}

/// A number that is used twice has one row.
fn build_sibling_rows(nodes: Vec<&Calculation>, depth: usize, max_count: usize) -> Vec<OutlineRow> {
    let mut nodes = nodes.into_iter();
    let mut rows = nodes
        .by_ref()
        .map(|node| OutlineRow {
            depth,
            text: format_row_text(node),
            calculation: Some(node.clone()),
            is_collapsed: !node.list_named_operands().is_empty(),
        })
        .unique_by(|row| row.text.clone())
        .take(max_count)
        .collect_vec();
    if nodes.len() > 0 {
        rows.push(OutlineRow {
            depth,
            text: text!("and {} more, which are not listed", nodes.len()),
            calculation: None,
            is_collapsed: false,
        });
    }
    rows
}

fn format_row_text(node: &Calculation) -> Text {
    let value_count = count_displayed_values(node);
    if value_count > MAX_DISPLAYED_VALUE_COUNT && !node.has_unknown() {
        let name = node
            .is_named()
            .then(|| text!("{}: ", node.describe().capitalize()));
        let value = Text::format_number_with_decimal(node.value());
        return text!("{}{}, from {} numbers", name, value, value_count);
    }
    let origin = match node.operator() {
        Operator::Given(_) => " (from the question)",
        Operator::Unknown => " (the unknown)",
        _ => "",
    };
    node.format_definition() + origin
}

/// Returns the number of values in [`Calculation::format_expression`] of `node`.
fn count_displayed_values(node: &Calculation) -> usize {
    let counts = node.operands().iter().map(|operand| {
        if operand.label().is_empty() {
            count_displayed_values(operand)
        } else {
            1
        }
    });
    counts.sum::<usize>().max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_total(term_count: usize) -> Calculation {
        let terms = (0..term_count).map(|index| {
            let count = Calculation::count(index, format!("count {index}"));
            (count.clone() * count).with_label(format!("square {index}"))
        });
        Calculation::sum(terms).with_label("the total")
    }

    fn list_row_texts(outline: &Outline) -> Vec<String> {
        let rows = outline.rows().iter();
        rows.map(|row| format!("{} {}", row.depth, row.text))
            .collect()
    }

    #[test]
    fn a_repeated_input_has_one_row() {
        let mut outline = Outline::new(&[build_total(2)], 10);
        outline.expand_row(0);
        outline.expand_row(2);
        let expected = [
            "0 The total: 0 + 1 = 1",
            "1 Square 0: 0 × 0 = 0",
            "1 Square 1: 1 × 1 = 1",
            "2 Count 1: 1 (from the question)",
        ];
        assert_eq!(list_row_texts(&outline), expected);
    }

    #[test]
    fn collapsing_removes_every_descendant() {
        let mut outline = Outline::new(&[build_total(2)], 10);
        outline.expand_within_limit(100);
        outline.collapse_row(0);
        assert_eq!(outline.rows().len(), 1);
        assert!(outline.rows()[0].is_collapsed);
    }

    #[test]
    fn a_large_tree_has_a_bounded_outline() {
        let mut outline = Outline::new(&[build_total(1000)], 2);
        outline.expand_within_limit(5);
        let expected = [
            "0 The total: 332833500, from 1000 numbers",
            "1 Square 0: 0 × 0 = 0",
            "2 Count 0: 0 (from the question)",
            "1 Square 1: 1 × 1 = 1",
            "1 and 998 more, which are not listed",
        ];
        assert_eq!(list_row_texts(&outline), expected);
    }
}
