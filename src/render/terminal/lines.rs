//! Measures, pads and combines styled lines.

use ratatui::text::Line;

pub type StyledLine = Line<'static>;

/// The default number of cells between columns.
pub(super) const COLUMN_GAP: usize = 4;

pub(super) fn max_width(lines: &[StyledLine]) -> usize {
    lines.iter().map(StyledLine::width).max().unwrap_or(0)
}

/// Appends spaces to `line` until it is `width` cells wide.
pub(super) fn pad_line(line: &mut StyledLine, width: usize) {
    line.push_span(" ".repeat(width.saturating_sub(line.width())));
}

pub(super) fn indent_lines(mut lines: Vec<StyledLine>, indent: usize) -> Vec<StyledLine> {
    for line in &mut lines {
        line.spans.insert(0, " ".repeat(indent).into());
    }
    lines
}

/// Places `columns` side by side, `gap` cells apart. Returns `None` if they exceed
/// `available_width`.
pub(super) fn join_columns(
    columns: Vec<Vec<StyledLine>>,
    gap: usize,
    available_width: usize,
) -> Option<Vec<StyledLine>> {
    if !do_columns_fit(&columns, gap, available_width) {
        return None;
    }
    let height = columns.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = vec![StyledLine::default(); height];
    let mut column_start = 0;
    for column in columns {
        let column_width = max_width(&column);
        for (line, column_line) in lines.iter_mut().zip(column) {
            pad_line(line, column_start);
            line.spans.extend(column_line.spans);
        }
        column_start += column_width + gap;
    }
    Some(lines)
}

pub(super) fn do_columns_fit(
    columns: &[Vec<StyledLine>],
    gap: usize,
    available_width: usize,
) -> bool {
    let total_width: usize = columns.iter().map(|column| max_width(column) + gap).sum();
    total_width <= available_width + gap
}

#[cfg(test)]
pub(super) fn to_strings(lines: &[StyledLine]) -> Vec<String> {
    let strings = lines.iter().map(StyledLine::to_string);
    strings.map(|line| line.trim_end().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_joined_only_if_they_fit() {
        let columns = vec![vec!["a".into(), "bbb".into()], vec!["cc".into()]];
        let lines = join_columns(columns.clone(), 1, 6).unwrap();
        assert_eq!(to_strings(&lines), ["a   cc", "bbb"]);
        assert_eq!(join_columns(columns, 1, 5), None);
    }
}
