//! Draws state diagrams, sequence diagrams and box diagrams as SVG.

use indexmap::IndexMap;
use itertools::Itertools;

use super::builder::{Point, ROW_HEIGHT, SvgBuilder, TextAnchor, max_text_width};
use crate::document::{DiagramBox, Graph, Text};

const NODE_HALF_HEIGHT: f32 = 15.0;
/// The space inside a box, and between boxes.
const BOX_PADDING: f32 = 10.0;
const BOX_LINE_HEIGHT: f32 = 20.0;

/// All the edges of a graph from `source` to `target`, which are drawn as one arrow.
struct MergedEdge {
    source: usize,
    target: usize,
    label: Text,
}

/// Draws the nodes in one row, with rightward edges above it and leftward edges below it.
pub(super) fn draw_graph(svg: &mut SvgBuilder, graph: &Graph) {
    let edges = merge_parallel_edges(graph);
    let node_half_width = max_text_width(&graph.nodes) / 2.0 + 14.0;
    let max_label_width = max_text_width(edges.iter().map(|edge| &edge.label));
    let node_spacing = (2.0 * node_half_width + 50.0).max(max_label_width + 40.0);
    for (index, node) in graph.nodes.iter().enumerate() {
        let x = index as f32 * node_spacing;
        let top_left = Point::new(x - node_half_width, -NODE_HALF_HEIGHT);
        let bottom_right = Point::new(x + node_half_width, NODE_HALF_HEIGHT);
        svg.draw_rounded_rectangle(top_left, bottom_right, NODE_HALF_HEIGHT);
        svg.draw_text(Point::new(x, 0.0), TextAnchor::Middle, node);
    }
    for edge in &edges {
        draw_edge(svg, edge, node_half_width, node_spacing);
    }
}

fn merge_parallel_edges(graph: &Graph) -> Vec<MergedEdge> {
    let mut labels_by_endpoints = IndexMap::<_, Vec<_>>::new();
    for edge in &graph.edges {
        let labels = labels_by_endpoints
            .entry((edge.source, edge.target))
            .or_default();
        labels.push(&edge.label);
    }
    labels_by_endpoints
        .into_iter()
        .map(|((source, target), labels)| MergedEdge {
            source,
            target,
            label: Text::join(labels, ", "),
        })
        .collect()
}

fn draw_edge(svg: &mut SvgBuilder, edge: &MergedEdge, node_half_width: f32, node_spacing: f32) {
    // The y axis points down, so a negative sign is above the nodes.
    let y_sign = if edge.target >= edge.source {
        -1.0
    } else {
        1.0
    };
    let distance = edge.source.abs_diff(edge.target);
    let (inset, arc_height) = match distance {
        0 => (-7.0, 34.0),
        1 => (node_half_width - 6.0, 20.0),
        _ => (
            node_half_width - 6.0 - distance.min(4) as f32 * 2.0,
            38.0 * distance as f32,
        ),
    };
    let start_x = edge.source as f32 * node_spacing - y_sign * inset;
    let end_x = edge.target as f32 * node_spacing + y_sign * inset;
    let control_x_offset = if distance == 0 {
        -18.0
    } else {
        (end_x - start_x) / 5.0
    };
    let endpoint_y = y_sign * 14.0;
    let control_y = y_sign * (14.0 + arc_height * 4.0 / 3.0);
    svg.draw_curved_arrow(
        Point::new(start_x, endpoint_y),
        [
            Point::new(start_x + control_x_offset, control_y),
            Point::new(end_x - control_x_offset, control_y),
        ],
        Point::new(end_x, endpoint_y),
    );
    let label_position = Point::new((start_x + end_x) / 2.0, y_sign * (24.0 + arc_height));
    svg.draw_text(label_position, TextAnchor::Middle, &edge.label);
}

/// Draws a vertical lifeline for each node, and a numbered arrow for each edge.
pub(super) fn draw_sequence_diagram(svg: &mut SvgBuilder, graph: &Graph) {
    let spacing = max_text_width(graph.nodes.iter().chain(graph.edge_labels())) + 30.0;
    let bottom = ROW_HEIGHT * (graph.edges.len() + 1) as f32;
    for (index, node) in graph.nodes.iter().enumerate() {
        let x = index as f32 * spacing;
        svg.draw_text(Point::new(x, 0.0), TextAnchor::Middle, node);
        svg.draw_polyline(&[Point::new(x, ROW_HEIGHT / 2.0), Point::new(x, bottom)]);
    }
    for (edge, number) in graph.edges.iter().zip(1usize..) {
        let y = ROW_HEIGHT * (number as f32 + 0.5);
        let tail = Point::new(edge.source as f32 * spacing, y);
        let tip = Point::new(edge.target as f32 * spacing, y);
        let label_x = tail.x + (spacing / 2.0).copysign(tip.x - tail.x);
        svg.draw_text(Point::new(-BOX_PADDING, y), TextAnchor::End, &number.into());
        svg.draw_text(
            Point::new(label_x, y - 10.0),
            TextAnchor::Middle,
            &edge.label,
        );
        svg.draw_polyline(&[tail, tip]);
        svg.draw_arrowhead(tail, tip);
    }
}

pub(super) fn draw_box_diagram(svg: &mut SvgBuilder, columns: &[Vec<DiagramBox>]) {
    let mut left = 0.0;
    for column in columns {
        let mut right = left;
        let mut top = 0.0;
        for diagram_box in column {
            let bottom_right = draw_box(svg, diagram_box, Point::new(left, top));
            right = bottom_right.x.max(right);
            top = bottom_right.y + BOX_PADDING;
        }
        left = right + BOX_PADDING;
    }
}

/// Draws `diagram_box` and its children, and returns its bottom right corner.
fn draw_box(svg: &mut SvgBuilder, diagram_box: &DiagramBox, top_left: Point) -> Point {
    let title = Text::strong(diagram_box.title.to_string());
    let lines = [&title].into_iter().chain(&diagram_box.lines).collect_vec();
    let content_left = top_left.x + BOX_PADDING;
    for (index, line) in lines.iter().enumerate() {
        let y = top_left.y + BOX_LINE_HEIGHT * (index as f32 + 0.75);
        svg.draw_text(Point::new(content_left, y), TextAnchor::Start, line);
    }

    let children_top = top_left.y + BOX_LINE_HEIGHT * (lines.len() as f32 + 0.5);
    let mut right = content_left;
    let mut bottom = children_top;
    for child in &diagram_box.children {
        let child_corner = draw_box(svg, child, Point::new(right, children_top));
        right = child_corner.x + BOX_PADDING;
        bottom = bottom.max(child_corner.y + BOX_PADDING);
    }

    let text_right = top_left.x + max_text_width(lines) + 2.0 * BOX_PADDING;
    let bottom_right = Point::new(right.max(text_right), bottom);
    svg.draw_rounded_rectangle(top_left, bottom_right, 4.0);
    bottom_right
}
