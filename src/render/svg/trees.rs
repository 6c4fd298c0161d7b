//! Draws trees as SVG, from left to right, with a row for each leaf and a column for each depth.

use itertools::Itertools;

use super::builder::{
    Point, ROW_HEIGHT, SvgBuilder, TextAnchor, estimate_text_width, max_text_width,
};
use crate::document::TreeNode;

/// The horizontal positions that all nodes of one depth share.
struct DepthColumnPositions {
    /// Where the edges from a parent diverge.
    branch_x: f32,
    label_x: f32,
}

pub(super) fn draw_trees(svg: &mut SvgBuilder, roots: &[TreeNode]) {
    let mut columns = Vec::new();
    let mut nodes = roots.iter().collect_vec();
    let mut x = 0.0;
    while !nodes.is_empty() {
        let label_x = x + max_text_width(nodes.iter().map(|node| &node.edge_label)) + 22.0;
        columns.push(DepthColumnPositions {
            branch_x: x,
            label_x,
        });
        x = label_x + max_text_width(nodes.iter().map(|node| &node.label)) + 12.0;
        nodes = nodes.iter().flat_map(|node| &node.children).collect();
    }
    let mut painter = TreePainter {
        svg,
        columns,
        note_x: x + 8.0,
        leaf_count: 0,
    };
    for root in roots {
        painter.draw_subtree(root, 0);
    }
}

struct TreePainter<'a> {
    svg: &'a mut SvgBuilder,
    /// Indexed by depth.
    columns: Vec<DepthColumnPositions>,
    note_x: f32,
    /// The number of leaves drawn so far.
    leaf_count: usize,
}

impl TreePainter<'_> {
    /// Draws `node` and its descendants, and returns the y coordinate of `node`.
    fn draw_subtree(&mut self, node: &TreeNode, depth: usize) -> f32 {
        let child_ys = node
            .children
            .iter()
            .map(|child| self.draw_subtree(child, depth + 1))
            .collect_vec();
        let y = match child_ys.first().zip(child_ys.last()) {
            Some((top, bottom)) => (top + bottom) / 2.0,
            None => self.draw_leaf_note(node),
        };
        let position = Point::new(self.columns[depth].label_x, y);
        if node.label.is_empty() {
            self.svg.draw_dot(position);
        } else {
            self.svg.draw_text(position, TextAnchor::Start, &node.label);
        }
        let label_end = position.x + estimate_text_width(&node.label);
        let gap = if label_end > position.x { 3.0 } else { 0.0 };
        for (child, child_y) in node.children.iter().zip(child_ys) {
            self.draw_edge(Point::new(label_end + gap, y), child, depth + 1, child_y);
        }
        y
    }

    /// Draws the note of `leaf` in the next free row, and returns the y coordinate of that row.
    fn draw_leaf_note(&mut self, leaf: &TreeNode) -> f32 {
        let position = Point::new(self.note_x, self.leaf_count as f32 * ROW_HEIGHT);
        self.leaf_count += 1;
        self.svg
            .draw_text(position, TextAnchor::Start, &leaf.leaf_note);
        position.y
    }

    fn draw_edge(&mut self, start: Point, child: &TreeNode, child_depth: usize, child_y: f32) {
        let DepthColumnPositions { branch_x, label_x } = self.columns[child_depth];
        let gap = if child.label.is_empty() { 0.0 } else { 5.0 };
        self.svg.draw_polyline(&[
            start,
            Point::new(branch_x, start.y),
            Point::new(branch_x, child_y),
            Point::new(label_x - gap, child_y),
        ]);
        let position = Point::new((branch_x + label_x - gap) / 2.0, child_y - 10.0);
        self.svg
            .draw_text(position, TextAnchor::Middle, &child.edge_label);
    }
}
