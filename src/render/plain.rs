//! Renders plain text for screen readers: nothing is wrapped or aligned, and figures become lists.

use itertools::Itertools;

use crate::document::{
    Block, ChartBar, DiagramBox, Document, Figure, GlossaryEntry, PercentagePoint, Text, TreeNode,
    text,
};

pub fn render_plain_text(document: &Document) -> String {
    document.blocks().iter().flat_map(render_block).join("\n")
}

fn render_block(block: &Block) -> Vec<String> {
    match block {
        Block::Paragraph(text) | Block::Heading(text) => vec![indent_continuation_lines(text)],
        Block::Verdict(_, verdict, text) => {
            let line = format!("{verdict} {}", indent_continuation_lines(text));
            vec![line.trim_end().into()]
        }
        Block::Lines(lines) => indent_lines(
            lines
                .iter()
                .map(|line| indent_continuation_lines(line).replace('\n', "\n  ")),
        ),
        Block::Figures(figures) => indent_lines(figures.iter().flat_map(describe_figure)),
        Block::Legend(entries) => indent_lines(entries.iter().copied().map(format_legend_entry)),
    }
}

fn indent_lines(lines: impl Iterator<Item = String>) -> Vec<String> {
    lines.map(|line| format!("  {line}")).collect()
}

/// Indents after each newline in `text`, so that a line from a pack cannot imitate a verdict.
fn indent_continuation_lines(text: &Text) -> String {
    text.to_string().replace('\n', "\n  ")
}

fn format_legend_entry(entry: &GlossaryEntry) -> String {
    let symbol = entry.symbol.as_deref().unwrap_or_default();
    format!("{symbol} {}", entry.legend_text)
}

pub(super) fn describe_figure(figure: &Figure) -> Vec<String> {
    match figure {
        Figure::Table(table) => table
            .rows
            .iter()
            .map(|row| describe_table_row(&table.headers, row))
            .collect(),
        Figure::BarChart(bars) => bars.iter().map(describe_bar).collect(),
        Figure::PercentageBars(points) | Figure::TrendChart(points) => {
            points.iter().map(describe_percentage).collect()
        }
        Figure::Graph(graph) => to_strings(&graph.describe_edges_as_transitions()),
        Figure::SequenceDiagram(graph) => to_strings(&graph.describe_edges_as_numbered_messages()),
        Figure::BoxDiagram(columns) => columns
            .iter()
            .flatten()
            .flat_map(DiagramBox::describe_contents)
            .map(|line| line.to_string())
            .collect(),
        Figure::CodeListing(lines) => to_strings(lines),
        Figure::Tree(roots) => roots
            .iter()
            .flat_map(|root| describe_tree_paths(root, ""))
            .collect(),
    }
}

fn to_strings(lines: &[Text]) -> Vec<String> {
    lines.iter().map(Text::to_string).collect()
}

fn describe_table_row(headers: &[Text], row: &[Text]) -> String {
    std::iter::zip(headers, row)
        .filter(|(_, cell)| !cell.is_empty())
        .map(|(header, cell)| format!("{header} {cell}").trim().to_owned())
        .join(", ")
}

fn describe_bar(bar: &ChartBar) -> String {
    let line = format!("{}: {} {}", bar.label, Text::from(&bar.value), bar.note);
    line.trim_end().into()
}

fn describe_percentage(point: &PercentagePoint) -> String {
    let percentage = text!("{}: {}%", &point.label, point.percent);
    Text::join([&percentage, &point.note], ", ").to_string()
}

/// Returns a line for each path from `node` to a leaf. Each starts with `parent_path`.
fn describe_tree_paths(node: &TreeNode, parent_path: &str) -> Vec<String> {
    let TreeNode {
        edge_label,
        label,
        leaf_note,
        children,
    } = node;
    let path = if label.is_empty() {
        format!("{parent_path}, {edge_label} to")
    } else if edge_label.is_empty() {
        format!("{parent_path} {label}")
    } else {
        format!("{parent_path} {label} ({edge_label})")
    };
    if !children.is_empty() {
        children
            .iter()
            .flat_map(|child| describe_tree_paths(child, &path))
            .collect()
    } else if leaf_note.is_empty() {
        vec![path.trim().into()]
    } else {
        vec![format!("{}: {leaf_note}", path.trim())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Table;

    #[test]
    fn a_table_row_pairs_headers_with_non_empty_cells() {
        let table = Table::new(["In", "doing", "costs"], [["e0", "a1", ""].map(Text::from)]);
        let document = Document::new().with_figure(table);
        assert_eq!(render_plain_text(&document), "  In e0, doing a1");
    }

    #[test]
    fn an_embedded_line_cannot_imitate_a_verdict() {
        let document = Document::from("Story\nCorrect.");
        assert_eq!(render_plain_text(&document), "Story\n  Correct.");
    }
}
