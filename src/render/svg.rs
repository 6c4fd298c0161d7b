//! Renders figures as SVG in `currentColor`. They need no stylesheet, so any page can embed them.

mod builder;
mod charts;
mod diagrams;
mod trees;

use maud::Html;

use self::builder::SvgBuilder;
use super::plain::describe_figure;
use crate::document::Figure;

/// Returns an empty image for a table or a code listing, which have their own HTML elements.
pub(super) fn render_svg(figure: &Figure) -> Html {
    let mut svg = SvgBuilder::default();
    match figure {
        Figure::Table(_) | Figure::CodeListing(_) => {}
        Figure::Tree(roots) => trees::draw_trees(&mut svg, roots),
        Figure::BarChart(bars) => charts::draw_bar_chart(&mut svg, bars),
        Figure::PercentageBars(points) | Figure::TrendChart(points) => {
            charts::draw_percentage_bars(&mut svg, points);
        }
        Figure::Graph(graph) => diagrams::draw_graph(&mut svg, graph),
        Figure::SequenceDiagram(graph) => diagrams::draw_sequence_diagram(&mut svg, graph),
        Figure::BoxDiagram(columns) => diagrams::draw_box_diagram(&mut svg, columns),
    }
    svg.into_svg(&describe_figure(figure).join("; "))
}
