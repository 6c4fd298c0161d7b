//! Renders trees for a terminal: from left to right if they fit, and otherwise as an outline.

use ratatui::text::Span;

use super::lines::{max_width, pad_line};
use super::{StyledLine, TerminalRenderer, Theme};
use crate::document::{Text, TreeNode};

const NOTE_GAP: usize = 2;

/// The line of a horizontal tree that ends at one leaf.
struct LeafLine<'t> {
    line: StyledLine,
    note: &'t Text,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum NodeKind {
    Root,
    Child,
}

impl TerminalRenderer<'_> {
    pub(super) fn render_trees(self, roots: &[TreeNode]) -> Vec<StyledLine> {
        let lines = self.render_horizontal_trees(roots);
        if max_width(&lines) <= self.width {
            return lines;
        }
        roots
            .iter()
            .flat_map(|root| self.render_tree_as_outline(root, "", ""))
            .collect()
    }

    /// Renders a line for each leaf, with the notes aligned in one column.
    fn render_horizontal_trees(self, roots: &[TreeNode]) -> Vec<StyledLine> {
        let leaves: Vec<_> = roots
            .iter()
            .flat_map(|root| self.render_horizontal_subtree(root, NodeKind::Root))
            .collect();
        let tree_width = leaves.iter().map(|leaf| leaf.line.width()).max();
        let note_start = tree_width.unwrap_or(0) + NOTE_GAP;
        let lines = leaves.into_iter().map(|LeafLine { mut line, note }| {
            if !note.is_empty() {
                pad_line(&mut line, note_start);
                line.spans.extend(self.render_unwrapped_line(note).spans);
            }
            line
        });
        lines.collect()
    }

    fn render_horizontal_subtree(self, node: &TreeNode, kind: NodeKind) -> Vec<LeafLine<'_>> {
        let label = self.render_node_label(node, kind);
        if node.children.is_empty() {
            return vec![LeafLine {
                line: label,
                note: &node.leaf_note,
            }];
        }
        let label_width = label.width();
        let mut leaves = Vec::new();
        for (child_index, child) in node.children.iter().enumerate() {
            let child_leaves = self.render_horizontal_subtree(child, NodeKind::Child);
            for (line_index, mut leaf) in child_leaves.into_iter().enumerate() {
                let mut prefix = if leaves.is_empty() {
                    label.spans.clone()
                } else {
                    vec![" ".repeat(label_width).into()]
                };
                prefix.push(self.render_junction(node, child_index, line_index));
                leaf.line.spans.splice(0..0, prefix);
                leaves.push(leaf);
            }
        }
        leaves
    }

    /// Returns the cell between `parent` and line `line_index` of the subtree at `child_index`.
    fn render_junction(
        self,
        parent: &TreeNode,
        child_index: usize,
        line_index: usize,
    ) -> Span<'static> {
        let is_only_child = parent.children.len() == 1;
        let is_last_child = child_index + 1 == parent.children.len();
        if is_only_child && !parent.label.is_empty() {
            return Span::default();
        }
        if line_index > 0 {
            return Span::styled(if is_last_child { " " } else { "│" }, Theme::DIM);
        }
        let symbol = match child_index {
            0 if is_only_child => "─",
            0 => "┬",
            _ if is_last_child => "└",
            _ => "├",
        };
        self.render_edge_segment(symbol, &parent.children[child_index])
    }

    /// Renders part of the edge to `target`, which is highlighted whenever `target` is.
    fn render_edge_segment(self, symbol: &'static str, target: &TreeNode) -> Span<'static> {
        let highlight_id = if target.label.is_empty() {
            target.edge_label.first_highlight_id()
        } else {
            target.label.first_highlight_id()
        };
        let style = self.resolve_highlight_style(highlight_id, Theme::DIM);
        Span::styled(symbol, style)
    }

    /// Renders the incoming edge of `node`, followed by its label.
    fn render_node_label(self, node: &TreeNode, kind: NodeKind) -> StyledLine {
        let mut spans = Vec::new();
        if kind == NodeKind::Child {
            spans.push(self.render_edge_segment("─", node));
        }
        if !node.edge_label.is_empty() {
            spans.extend(self.render_unwrapped_line(&node.edge_label));
            spans.push(self.render_edge_segment("─", node));
        }
        if !node.label.is_empty() {
            if !spans.is_empty() {
                spans.push(self.render_edge_segment(" ", node));
            }
            spans.extend(self.render_unwrapped_line(&node.label));
            if let Some(first_child) = node.children.first() {
                spans.push(self.render_edge_segment(" ", first_child));
            }
        }
        spans.into()
    }

    /// Renders `node` after `prefix`, and its descendants after `child_prefix`. An unlabelled only
    /// child shares its parent's line.
    fn render_tree_as_outline(
        self,
        node: &TreeNode,
        prefix: &str,
        child_prefix: &str,
    ) -> Vec<StyledLine> {
        let kind = if prefix.is_empty() {
            NodeKind::Root
        } else {
            NodeKind::Child
        };
        let mut spans = self.render_node_label(node, kind).spans;
        let mut children = &node.children;
        if let [only_child] = &children[..]
            && only_child.label.is_empty()
        {
            spans.extend(self.render_node_label(only_child, NodeKind::Child));
            children = &only_child.children;
        }
        spans.push("  ".into());
        spans.extend(self.render_spans(&node.leaf_note));

        let prefix = Span::styled(prefix.to_owned(), Theme::DIM);
        let mut lines = self.wrap_with_indent(prefix, child_prefix.chars().count(), spans);
        for (index, child) in children.iter().enumerate() {
            let is_last_child = index + 1 == children.len();
            let junction = if is_last_child { '└' } else { '├' };
            let continuation = if is_last_child { ' ' } else { '│' };
            lines.extend(self.render_tree_as_outline(
                child,
                &format!("{child_prefix}{junction}"),
                &format!("{child_prefix}{continuation}  "),
            ));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::terminal::lines::to_strings;

    fn render_to_strings(width: usize) -> Vec<String> {
        let build_node = |label: &str, children| TreeNode {
            label: label.into(),
            children,
            ..TreeNode::default()
        };
        let leaves = vec![build_node("e1", Vec::new()), build_node("e2", Vec::new())];
        let renderer = TerminalRenderer::new(width, Theme::COLOUR_UNICODE);
        to_strings(&renderer.render_trees(&[build_node("start", leaves)]))
    }

    #[test]
    fn a_tree_that_fits_has_one_line_for_each_leaf() {
        assert_eq!(render_to_strings(11), ["start ┬─ e1", "      └─ e2"]);
    }

    #[test]
    fn a_tree_that_is_too_wide_becomes_an_outline() {
        assert_eq!(render_to_strings(10), ["start", "├─ e1", "└─ e2"]);
    }
}
