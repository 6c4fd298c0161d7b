//! Renders state diagrams, sequence diagrams and box diagrams for a terminal.

use std::cmp::Ordering;

use itertools::Itertools;
use ratatui::text::Span;

use super::lines::{indent_lines, join_columns, max_width, pad_line};
use super::{StyledLine, TerminalRenderer, Theme};
use crate::document::{DiagramBox, Graph, TreeNode};

/// The total width of a box's two sides, including one space inside each.
const BOX_BORDER_WIDTH: usize = 4;
const BOX_GAP: usize = 1;
/// The width of the margin that holds the message numbers of a sequence diagram.
const MESSAGE_NUMBER_WIDTH: usize = 3;

impl TerminalRenderer<'_> {
    /// Renders `graph` as columns if they fit, and otherwise as a tree for each source node.
    pub(super) fn render_graph(self, graph: &Graph) -> Vec<StyledLine> {
        self.render_graph_as_columns(graph)
            .unwrap_or_else(|| self.render_trees(&build_adjacency_trees(graph)))
    }

    pub(super) fn render_sequence_diagram(self, graph: &Graph) -> Vec<StyledLine> {
        let renderer = self.with_width_reduced_by(MESSAGE_NUMBER_WIDTH);
        let Some(mut lines) = renderer.render_graph_as_columns(graph) else {
            return self.render_lines(&graph.describe_edges_as_numbered_messages());
        };
        for (index, line) in lines.iter_mut().enumerate() {
            // Line 0 is the header, so each later line's index is its message number.
            let number = if index == 0 {
                String::new()
            } else {
                format!("{index} ")
            };
            let margin = format!("{number:>MESSAGE_NUMBER_WIDTH$}");
            line.spans.insert(0, margin.into());
        }
        lines
    }

    /// Renders a column for each node and a line for each edge. Returns `None` if that is too wide.
    fn render_graph_as_columns(self, graph: &Graph) -> Option<Vec<StyledLine>> {
        let nodes = self.render_unwrapped_lines(&graph.nodes);
        let labels = self.render_unwrapped_lines(graph.edge_labels());
        let columns = GraphColumns {
            count: nodes.len(),
            width: (max_width(&nodes) + 3).max(max_width(&labels) + 5),
        };
        let mut header = StyledLine::default();
        for (index, node) in nodes.into_iter().enumerate() {
            pad_line(&mut header, index * columns.width);
            header.extend(enclose_line("[".into(), node, "]".into()));
        }
        let mut lines = vec![header];
        for (edge, label) in graph.edges.iter().zip(labels) {
            lines.push(columns.render_edge(edge.source, label, edge.target));
        }
        (max_width(&lines) <= self.width).then_some(lines)
    }

    /// Renders `columns` side by side and vertically centred, or stacked if they do not fit.
    pub(super) fn render_box_diagram(self, columns: &[Vec<DiagramBox>]) -> Vec<StyledLine> {
        let columns = columns
            .iter()
            .map(|boxes| self.render_box_column(boxes))
            .filter(|lines| !lines.is_empty())
            .collect_vec();
        let height = columns.iter().map(Vec::len).max().unwrap_or(0);
        let centred_columns = columns.iter().map(|lines| {
            let top_margin = vec![StyledLine::default(); (height - lines.len()) / 2];
            [top_margin, lines.clone()].concat()
        });
        join_columns(centred_columns.collect(), BOX_GAP, self.width)
            .unwrap_or_else(|| columns.concat())
    }

    /// Stacks `boxes`, and stretches each to the width of the widest.
    fn render_box_column(self, boxes: &[DiagramBox]) -> Vec<StyledLine> {
        let width = boxes
            .iter()
            .map(|diagram_box| max_width(&self.render_box(diagram_box, 0)))
            .max()
            .unwrap_or(0);
        boxes
            .iter()
            .flat_map(|diagram_box| self.render_box(diagram_box, width))
            .collect()
    }

    /// Renders a box of at least `min_width` cells. An empty box is only its title in brackets.
    fn render_box(self, diagram_box: &DiagramBox, min_width: usize) -> Vec<StyledLine> {
        let title = self.render_unwrapped_line(&diagram_box.title);
        if diagram_box.lines.is_empty() && diagram_box.children.is_empty() {
            return vec![enclose_line(
                render_border_span("["),
                title,
                render_border_span("]"),
            )];
        }
        let contents = self
            .with_width_reduced_by(BOX_BORDER_WIDTH)
            .render_box_contents(diagram_box);
        let content_width = max_width(&contents)
            .max(title.width())
            .max(min_width.saturating_sub(BOX_BORDER_WIDTH));
        let padded_width = content_width + 2;

        let top_right =
            render_border_span(format!(" {}┐", "─".repeat(content_width - title.width())));
        let mut lines = vec![enclose_line(render_border_span("┌ "), title, top_right)];
        for mut line in indent_lines(contents, 1) {
            pad_line(&mut line, padded_width);
            lines.push(enclose_line(
                render_border_span("│"),
                line,
                render_border_span("│"),
            ));
        }
        lines.push(render_border_span(format!("└{}┘", "─".repeat(padded_width))).into());
        lines
    }

    fn render_box_contents(self, diagram_box: &DiagramBox) -> Vec<StyledLine> {
        let children = diagram_box
            .children
            .iter()
            .map(|child| self.render_box(child, 0))
            .collect_vec();
        let child_lines = join_columns(children.clone(), BOX_GAP, self.width)
            .unwrap_or_else(|| children.concat());
        diagram_box
            .lines
            .iter()
            .flat_map(|line| self.wrap_text(line))
            .chain(child_lines)
            .collect()
    }
}

/// The columns of a graph: one for each node, with a vertical line in its second cell.
struct GraphColumns {
    count: usize,
    width: usize,
}

impl GraphColumns {
    /// Renders an arrow from column `source` to column `target`, with `label` beside its tail.
    fn render_edge(&self, source: usize, label: StyledLine, target: usize) -> StyledLine {
        let mut cells = (0..self.count * self.width)
            .map(|index| if index % self.width == 1 { '│' } else { ' ' })
            .collect_vec();
        let tail = source * self.width + 1;
        let tip = target * self.width + 1;
        cells[tail] = '●';
        match tip.cmp(&tail) {
            Ordering::Equal => cells[tail] = '↺',
            Ordering::Greater => {
                cells[tail + 1..tip].fill('─');
                cells[tip - 1] = '▶';
            }
            Ordering::Less => {
                cells[tip + 1..tail].fill('─');
                cells[tip + 1] = '◀';
            }
        }
        let label_start = if tip >= tail {
            tail + 2
        } else {
            tail - 1 - label.width()
        };
        let before_label = String::from_iter(&cells[..label_start]);
        let after_label = String::from_iter(&cells[label_start + label.width()..]);
        let after_label = after_label.trim_end().to_owned();
        enclose_line(before_label.into(), label, after_label.into())
    }
}

/// Returns a tree of depth 1 for each group of consecutive edges that have the same source.
fn build_adjacency_trees(graph: &Graph) -> Vec<TreeNode> {
    let groups = graph.edges.iter().chunk_by(|edge| edge.source);
    let trees = groups.into_iter().map(|(source, edges)| {
        let children = edges.map(|edge| TreeNode {
            edge_label: edge.label.clone(),
            label: graph.nodes[edge.target].clone(),
            ..TreeNode::default()
        });
        TreeNode {
            label: graph.nodes[source].clone(),
            children: children.collect(),
            ..TreeNode::default()
        }
    });
    trees.collect()
}

fn render_border_span(symbols: impl Into<String>) -> Span<'static> {
    Span::styled(symbols.into(), Theme::DIM)
}

fn enclose_line(prefix: Span<'static>, mut line: StyledLine, suffix: Span<'static>) -> StyledLine {
    line.spans.insert(0, prefix);
    line.push_span(suffix);
    line
}
