//! Asks for u(r), either from the scores of the run's states or by Tileworld's rule.

mod state_scores;
mod tileworld;

use crate::exercise::prelude::*;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RunUtilityConfig {
    /// Ask about a run of Tileworld with this many holes.
    holes: Option<IntRange>,
}

impl QuestionKind for RunUtilityConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "run-utility",
        topic_id: "utility",
        title: "The utility of a run",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        self.holes.is_none().then_some(WorldRequirements {
            needs_probabilities: false,
            ..WorldRequirements::UTILITY
        })
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        if let Some(hole_count) = self.holes {
            return Ok(tileworld::Problem::generate(hole_count, context.rng)?.build_question());
        }
        let scenario = context.resolve_scenario()?;
        Ok(state_scores::Problem::generate(&scenario, context)?.build_question())
    }
}
