//! Compares the values of several agents, in a table or in a bar chart.

use itertools::Itertools;

use super::{ScenarioFormatter, format_exact_or_rounded};
use crate::document::{ChartBar, Document, Figure, Table, Text, text};
use crate::model::Number;
use crate::solver::AgentUtilityAndSuccess;

struct ValueColumn {
    header: &'static str,
    /// Returns `None` if the world does not define this value for the agent.
    format_cell: fn(&AgentUtilityAndSuccess) -> Option<Text>,
}

const VALUE_COLUMNS: [ValueColumn; 4] = [
    ValueColumn {
        header: "EU",
        format_cell: |values| get_expected_utility(values).map(format_exact_or_rounded),
    },
    ValueColumn {
        header: "P(Ψ)",
        format_cell: |values| get_success_probability(values).map(format_exact_or_rounded),
    },
    ValueColumn {
        header: "always succeeds",
        format_cell: |values| Some(format_yes_no(values.success.as_ref()?.always_succeeds)),
    },
    ValueColumn {
        header: "can succeed",
        format_cell: |values| Some(format_yes_no(values.success.as_ref()?.can_succeed)),
    },
];

/// Tabulates `(name, values)` rows, with a column for each value that at least one row has. A row
/// whose values are `None` is still being computed.
pub fn build_values_table<'v>(
    name_header: &str,
    rows: &[(Text, impl Into<Option<&'v AgentUtilityAndSuccess>> + Copy)],
) -> Document {
    let mut headers = vec![name_header];
    let mut table_rows = rows
        .iter()
        .map(|(name, _)| vec![name.clone()])
        .collect_vec();
    for column in &VALUE_COLUMNS {
        let cells = rows
            .iter()
            .map(|&(_, values)| values.into().map(column.format_cell))
            .collect_vec();
        if !cells.iter().any(|cell| matches!(cell, Some(Some(_)))) {
            continue;
        }
        headers.push(column.header);
        for (row, cell) in table_rows.iter_mut().zip(cells) {
            row.push(match cell {
                Some(Some(value)) => value,
                Some(None) => text!("unknown"),
                None => text!("to come"),
            });
        }
    }
    if headers.len() == 1 {
        Document::new()
    } else {
        Document::new().with_figure(Table::new(headers, table_rows))
    }
}

impl ScenarioFormatter<'_> {
    /// Charts the expected utility of each of `rows`. Returns an empty document if any of them is
    /// undefined or too long to print exactly.
    pub fn build_utility_bar_chart(self, rows: &[(Text, &AgentUtilityAndSuccess)]) -> Document {
        let bars = rows.iter().map(|(name, values)| {
            let utility = get_expected_utility(values)?;
            let is_exact = !format_exact_or_rounded(utility).has_rounded_number();
            is_exact.then(|| ChartBar {
                label: text!("EU({})", name),
                value: utility.clone(),
                note: Text::default(),
            })
        });
        let bars: Option<Vec<_>> = bars.collect();
        bars.map_or_default(|bars| Document::new().with_figure(Figure::BarChart(bars)))
    }
}

pub(super) fn get_expected_utility(values: &AgentUtilityAndSuccess) -> Option<&Number> {
    Some(&values.utility.as_ref()?.value)
}

pub(super) fn get_success_probability(values: &AgentUtilityAndSuccess) -> Option<&Number> {
    values.success.as_ref()?.probability.as_ref()
}

pub(super) fn format_yes_no(is_true: bool) -> Text {
    if is_true { text!("yes") } else { text!("no") }
}
