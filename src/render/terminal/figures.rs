//! Arranges the figures of one block. Every figure has a narrow layout, so none is truncated.

use itertools::Itertools;

use super::lines::{COLUMN_GAP, do_columns_fit, join_columns};
use super::{StyledLine, TerminalRenderer};
use crate::document::Figure;

impl TerminalRenderer<'_> {
    /// Renders `figures` side by side if they fit, and otherwise stacks them.
    pub(super) fn render_figures(self, figures: &[Figure]) -> Vec<StyledLine> {
        if let [Figure::Table(table)] = figures
            && self.is_compact
            && let Some(lines) = self.render_table_in_two_columns(table)
        {
            return lines;
        }
        if let [figure] = figures {
            return self.render_figure(figure);
        }
        let columns = figures
            .iter()
            .map(|figure| self.render_figure(figure))
            .collect_vec();
        if !do_columns_fit(&columns, COLUMN_GAP, self.width) {
            return Itertools::intersperse(columns.into_iter(), vec![StyledLine::default()])
                .flatten()
                .collect();
        }
        join_columns(columns, COLUMN_GAP, self.width).expect("the columns fit")
    }

    fn render_figure(self, figure: &Figure) -> Vec<StyledLine> {
        match figure {
            Figure::Table(table) => self.render_table(&table.headers, &table.rows),
            Figure::Tree(roots) => self.render_trees(roots),
            Figure::BarChart(bars) => self.render_bar_chart(bars),
            Figure::PercentageBars(points) => self.render_percentage_bars(points),
            Figure::TrendChart(points) => self.render_trend_chart(points),
            Figure::Graph(graph) => self.render_graph(graph),
            Figure::SequenceDiagram(graph) => self.render_sequence_diagram(graph),
            Figure::BoxDiagram(columns) => self.render_box_diagram(columns),
            Figure::CodeListing(lines) => self.into_spacious().render_lines(lines),
        }
    }
}
