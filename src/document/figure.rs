//! Subject-independent figures. Every label is a [`Text`], so a solution step can highlight it.

use std::iter::once;

use super::{HighlightId, Text, text};
use crate::model::Number;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Figure {
    Table(Table),
    /// One tree for each root node.
    Tree(Vec<TreeNode>),
    BarChart(Vec<ChartBar>),
    Graph(Graph),
    PercentageBars(Vec<PercentagePoint>),
    /// Percentages in chronological order.
    TrendChart(Vec<PercentagePoint>),
    /// A message sequence chart. The edges are in chronological order, and are numbered from 1.
    SequenceDiagram(Graph),
    /// Columns of boxes.
    BoxDiagram(Vec<Vec<DiagramBox>>),
    /// Lines of source code, whose indentation is preserved.
    CodeListing(Vec<Text>),
}

impl Figure {
    pub fn collect_texts(&self) -> Vec<&Text> {
        match self {
            Self::Table(table) => {
                let cells = table.rows.iter().flatten();
                table.headers.iter().chain(cells).collect()
            }
            Self::Tree(roots) => roots.iter().flat_map(TreeNode::collect_texts).collect(),
            Self::BarChart(bars) => bars
                .iter()
                .flat_map(|bar| [&bar.label, &bar.note])
                .collect(),
            Self::PercentageBars(points) | Self::TrendChart(points) => points
                .iter()
                .flat_map(|point| [&point.label, &point.note])
                .collect(),
            Self::BoxDiagram(columns) => columns
                .iter()
                .flatten()
                .flat_map(DiagramBox::collect_texts)
                .collect(),
            Self::CodeListing(lines) => lines.iter().collect(),
            Self::Graph(graph) | Self::SequenceDiagram(graph) => {
                graph.nodes.iter().chain(graph.edge_labels()).collect()
            }
        }
    }
}

impl From<Table> for Figure {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}

/// A titled box that contains `lines`, followed by nested boxes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DiagramBox {
    pub title: Text,
    pub lines: Vec<Text>,
    pub children: Vec<DiagramBox>,
}

impl DiagramBox {
    fn collect_texts(&self) -> Vec<&Text> {
        once(&self.title)
            .chain(&self.lines)
            .chain(self.children.iter().flat_map(Self::collect_texts))
            .collect()
    }

    /// Returns a sentence for each non-empty box in this subtree, in pre-order.
    pub(crate) fn describe_contents(&self) -> Vec<Text> {
        let child_titles =
            Text::join_with_conjunction(self.children.iter().map(|child| &child.title), "and");
        let contents = Text::join(self.lines.iter().chain([&child_titles]), "; ");
        let mut sentences = Vec::new();
        if !contents.is_empty() {
            sentences.push(text!("{} holds: {}", &self.title, contents));
        }
        sentences.extend(self.children.iter().flat_map(Self::describe_contents));
        sentences
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PercentagePoint {
    pub label: Text,
    pub percent: usize,
    pub note: Text,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChartBar {
    pub label: Text,
    pub value: Number,
    pub note: Text,
}

/// A directed graph with labelled edges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    pub nodes: Vec<Text>,
    pub edges: Vec<GraphEdge>,
}

/// `source` and `target` are indexes into [`Graph::nodes`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GraphEdge {
    pub source: usize,
    pub label: Text,
    pub target: usize,
}

impl Graph {
    pub(crate) fn edge_labels(&self) -> impl Iterator<Item = &Text> {
        self.edges.iter().map(|edge| &edge.label)
    }

    /// Returns a sentence for each edge, as a state transition.
    pub(crate) fn describe_edges_as_transitions(&self) -> Vec<Text> {
        let sentences = self.edges.iter().map(|edge| {
            text!(
                "[{}] goes to [{}] after {}",
                &self.nodes[edge.source],
                &self.nodes[edge.target],
                &edge.label
            )
        });
        sentences.collect()
    }

    /// Returns a sentence for each edge, as a numbered message.
    pub(crate) fn describe_edges_as_numbered_messages(&self) -> Vec<Text> {
        let numbered_edges = self.edges.iter().zip(1usize..);
        let sentences = numbered_edges.map(|(edge, number)| {
            text!(
                "Message {number}: {sender} sends “{label}” to {receiver}",
                number = number,
                sender = &self.nodes[edge.source],
                label = &edge.label,
                receiver = &self.nodes[edge.target],
            )
        });
        sentences.collect()
    }
}

/// A table. Word `headers` so that a row reads well as "header cell, header cell", which is how
/// plain text prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub headers: Vec<Text>,
    pub rows: Vec<Vec<Text>>,
}

impl Table {
    pub fn new<Row: Into<Vec<Text>>>(
        headers: impl IntoIterator<Item = impl Into<Text>>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        Self {
            headers: headers.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().map(Into::into).collect(),
        }
    }

    /// Lets a solution step highlight each row with `HighlightId::from_key(row_index)`.
    pub fn with_highlightable_rows(mut self) -> Self {
        for (row_index, row) in self.rows.iter_mut().enumerate() {
            for cell in row {
                *cell = std::mem::take(cell).with_highlight_id(HighlightId::from_key(row_index));
            }
        }
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TreeNode {
    /// The label of the edge from this node's parent.
    pub edge_label: Text,
    /// Empty for a node that is only a branch point.
    pub label: Text,
    /// The annotation at the end of a leaf's line.
    pub leaf_note: Text,
    pub children: Vec<TreeNode>,
}

impl TreeNode {
    fn collect_texts(&self) -> Vec<&Text> {
        [&self.edge_label, &self.label, &self.leaf_note]
            .into_iter()
            .chain(self.children.iter().flat_map(Self::collect_texts))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_highlightable_row_is_keyed_by_its_index() {
        let rows = [[text!("first")], [text!("second")]];
        let table = Table::new(["Item"], rows).with_highlightable_rows();
        assert_eq!(
            table.rows[1][0].first_highlight_id(),
            Some(HighlightId::from_key(1usize))
        );
        assert_eq!(table.headers[0].first_highlight_id(), None);
    }
}
