//! Lays out a sum over items, such as runs, as a table with a row for each.

use itertools::Itertools;

use super::{Calculation, Operator};
use crate::document::{Document, Table, Text, text};

/// A longer table is no easier to read than its equation, and takes over a frame to lay out.
const MAX_ROW_COUNT: usize = 32;

impl Calculation {
    /// Returns the working of this node: its table if it has one, and then its equation.
    pub fn to_document(&self) -> Document {
        let name = text!("{} = ", self.label().clone().capitalize());
        let name = name.include_if(!self.label().is_empty());
        let Some(table) = self.build_table() else {
            return Document::new().with_lines([name + self.format_equation()]);
        };
        let terms = self.operands().iter();
        let total = Self::sum(terms.map(|term| Self::constant(term.value().clone())));
        Document::new()
            .with_figure(table)
            .with_lines([name + total.format_equation()])
    }

    /// Returns `None` unless this is a sum of several items, some of which are computed.
    fn build_table(&self) -> Option<Table> {
        let terms = self.operands();
        let is_tabular = self.operator() == Operator::Sum
            && (2..=MAX_ROW_COUNT).contains(&terms.len())
            && !self.has_unknown()
            && terms.iter().any(|term| term.operands().len() > 1);
        if !is_tabular {
            return None;
        }
        let items: Vec<_> = terms.iter().map(Self::item).collect::<Option<_>>()?;
        let factor_headings = terms
            .iter()
            .map(Self::list_factor_headings)
            .all_equal_value();
        let factor_headings = factor_headings.ok().flatten();

        let mut headers = vec![Text::from(items[0].noun).capitalize()];
        match &factor_headings {
            Some(headings) => {
                headers.extend(headings.iter().copied().chain(["product"]).map(Text::from));
            }
            None => headers.push(terms[0].heading().unwrap_or("gives").into()),
        }
        let rows = std::iter::zip(terms, items).map(|(term, item)| {
            let mut row = vec![item.name.clone()];
            if factor_headings.is_some() {
                row.extend(term.operands().iter().map(format_factor));
                row.push(term.value().into());
            } else {
                row.push(term.format_equation());
            }
            row
        });
        Some(Table::new(headers, rows))
    }
}

/// A factor that is a product is short enough to show in full. Any other has a step of its own.
fn format_factor(factor: &Calculation) -> Text {
    if factor.operator() == Operator::Product && factor.operands().len() > 1 {
        text!("{} = {}", factor.format_expression(), factor.value())
    } else {
        factor.value().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{integer, ratio};
    use crate::render::render_plain_text;

    fn build_term(name: &str, tenths: i64, utility: i64) -> Calculation {
        let probability = Calculation::constant(ratio(tenths, 10)).with_heading("probability");
        let utility = Calculation::constant(integer(utility)).with_heading("utility");
        (probability * utility).with_item("run", name)
    }

    #[test]
    fn a_sum_of_products_has_a_column_for_each_factor() {
        let sum = Calculation::sum([build_term("r1", 4, 8), build_term("r2", 6, -2)]);
        assert_eq!(
            render_plain_text(&sum.with_label("EU").to_document()),
            "  Run r1, probability 0.4, utility 8, product 3.2\n  \
             Run r2, probability 0.6, utility −2, product −1.2\n  \
             EU = 3.2 + (−1.2) = 2"
        );
    }
}
