//! Asks about depth-limited expectimax, which uses estimates at its horizon.

mod first_action;
mod node_count;
mod search;
mod value;

use crate::exercise::prelude::*;

const SEES_PAST_HORIZON: MistakeKind = MistakeKind::new(
    "sees-past-horizon",
    "using what lies beyond the depth of the lookahead",
);

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LookaheadConfig {
    find: Find,
    depth: u8,
}

impl Default for LookaheadConfig {
    fn default() -> Self {
        Self {
            find: Find::Value,
            depth: 1,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Find {
    Value,
    /// The first action at this depth, and then with no limit.
    Actions,
    Nodes,
}

impl QuestionKind for LookaheadConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "lookahead",
        topic_id: "rational",
        title: "Looking ahead",
        is_core: true,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        match self.find {
            Find::Value | Find::Actions => Some(WorldRequirements::UTILITY),
            Find::Nodes => None,
        }
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let depth = usize::from(self.depth.max(1));
        Ok(match self.find {
            Find::Value => {
                let scenario = context.resolve_scenario()?;
                value::Problem::generate(&scenario, depth, context)?.build_question()
            }
            Find::Actions => {
                let scenario = context.resolve_scenario()?;
                first_action::Problem::generate(&scenario, depth, context)?.build_question()
            }
            Find::Nodes => node_count::Problem::generate(context.rng).build_question(),
        })
    }
}
