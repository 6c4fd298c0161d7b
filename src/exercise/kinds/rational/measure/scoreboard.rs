//! The gains and costs of three agents, which both performance measure questions start from.

use crate::exercise::kinds::rational::table_rows::{
    AGENT_COUNT, AgentRowGivens, build_gain_and_cost_table, format_agent_name,
};
use crate::exercise::prelude::*;
use crate::model::units::rational::GainAndCostTotals;

#[derive(Clone, Copy)]
pub(super) struct GainAndCostStory {
    agents: &'static str,
    pub gain_name: &'static str,
    pub cost_name: &'static str,
}

const STORIES: [GainAndCostStory; 4] = [
    GainAndCostStory {
        agents: "couriers",
        gain_name: "parcels delivered",
        cost_name: "minutes late",
    },
    GainAndCostStory {
        agents: "cleaning robots",
        gain_name: "rooms cleaned",
        cost_name: "units of power",
    },
    GainAndCostStory {
        agents: "rovers",
        gain_name: "samples taken",
        cost_name: "metres driven",
    },
    GainAndCostStory {
        agents: "fruit pickers",
        gain_name: "crates filled",
        cost_name: "fruit bruised",
    },
];

pub(super) struct ScoreCalculations {
    pub penalty: Calculation,
    pub score: Calculation,
}

pub(super) struct AgentTotalsTable {
    pub story: GainAndCostStory,
    pub totals: [GainAndCostTotals; AGENT_COUNT],
}

impl AgentTotalsTable {
    pub fn generate(rng: &mut SeededRng) -> Self {
        let story = rng.choose_from_array(STORIES);
        let totals = std::array::from_fn(|_| GainAndCostTotals {
            gain: rng.random_integer_between(5, 20),
            cost: rng.random_integer_between(2, 30),
        });
        Self { story, totals }
    }

    pub fn build_statement(&self) -> Document {
        let table =
            build_gain_and_cost_table(self.story.gain_name, self.story.cost_name, &self.totals);
        Document::from(text!("Three {} each work for a day.", self.story.agents)).with_figure(table)
    }

    /// `label_suffix` distinguishes the labels for one `weight` from those for another.
    pub fn build_score_calculations(
        &self,
        agent_index: usize,
        weight: &Number,
        label_suffix: &Text,
    ) -> ScoreCalculations {
        let story = self.story;
        let row = AgentRowGivens::new(story.gain_name, story.cost_name, &self.totals, agent_index);
        let agent_name = format_agent_name(agent_index);
        let weight_label = text!("the weight on {}", story.cost_name);
        let penalty = (Calculation::given(GivenKind::Other, weight, weight_label) * row.cost)
            .with_label(text!("the penalty for {}{}", &agent_name, label_suffix));
        let score = (row.gain - penalty.clone()).with_label(text!(
            "the score of {}{}",
            agent_name,
            label_suffix
        ));
        ScoreCalculations { penalty, score }
    }

    pub fn format_measure_formula(&self, weight: &Number) -> Text {
        text!(
            "{} − {} × {}",
            self.story.gain_name,
            weight,
            self.story.cost_name
        )
    }
}
