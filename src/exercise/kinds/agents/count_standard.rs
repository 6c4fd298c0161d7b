//! Asks for the number of standard agents, as functions or as distinct behaviours.

mod behaviours;
mod decision_points;
mod functions;
mod listed;

use self::decision_points::DecisionPoints;
use crate::exercise::prelude::*;

const COUNTS_REACTIVE_AGENTS: MistakeKind = MistakeKind::new(
    "counts-reactive",
    "counting reactive agents where history can be used",
);

const TABLE_HINT: &str = "A standard agent is a table with one row for each history, even where \
    two histories end in the same state.";

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Counting {
    /// Functions, on histories that the question lists.
    Listed,
    #[default]
    Functions,
    Behaviours,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CountStandardConfig {
    counting: Counting,
}

impl QuestionKind for CountStandardConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "count-standard",
        topic_id: "agents",
        title: "Counting standard agents",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements::NONE)
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        let points = DecisionPoints::generate(&scenario, context)?;
        Ok(match self.counting {
            Counting::Listed => listed::Problem::new(points).build_question(),
            Counting::Functions => functions::Problem::new(points)?.build_question(),
            Counting::Behaviours => behaviours::Problem::new(points)?.build_question(),
        })
    }
}
