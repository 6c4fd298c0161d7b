//! Builds a table of agents' totals, and the calculations that read its rows.

use crate::exercise::prelude::*;
use crate::model::units::rational::GainAndCostTotals;

pub(super) const AGENT_COUNT: usize = 3;
pub(super) const AGENT_NAMES: [&str; AGENT_COUNT] = ["Ag1", "Ag2", "Ag3"];

pub(super) fn format_agent_name(agent_index: usize) -> Text {
    Text::identifier(AGENT_NAMES[agent_index])
}

/// Builds a table with a row for each agent's gain and cost.
pub(super) fn build_gain_and_cost_table(
    gain_header: &str,
    cost_header: &str,
    totals: &[GainAndCostTotals],
) -> Table {
    let rows = totals.iter().enumerate().map(|(index, totals)| {
        [
            format_agent_name(index),
            totals.gain.into(),
            totals.cost.into(),
        ]
    });
    Table::new(["Agent", gain_header, cost_header], rows).with_highlightable_rows()
}

/// One agent's row of the table from [`build_gain_and_cost_table`].
pub(super) struct AgentRowGivens {
    pub gain: Calculation,
    pub cost: Calculation,
}

impl AgentRowGivens {
    /// Each given is confusable with the other entries of its column.
    pub fn new(
        gain_header: &str,
        cost_header: &str,
        totals: &[GainAndCostTotals],
        agent_index: usize,
    ) -> Self {
        let build_given = |kind, header: &str, get_entry: fn(&GainAndCostTotals) -> i64| {
            let format_label = |index| {
                text!(
                    "the entry for {} under “{}”",
                    format_agent_name(index),
                    header
                )
            };
            let value = integer(get_entry(&totals[agent_index]));
            let mut given = Calculation::given(kind, value, format_label(agent_index))
                .with_highlights([HighlightId::from_key(agent_index)]);
            for (index, row) in totals.iter().enumerate() {
                given = given.with_confusable(integer(get_entry(row)), format_label(index));
            }
            given
        };
        Self {
            gain: build_given(GivenKind::Score, gain_header, |row| row.gain),
            cost: build_given(GivenKind::Cost, cost_header, |row| row.cost),
        }
    }
}
