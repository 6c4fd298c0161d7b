//! Asks about scores under a performance measure of the form gain − weight × cost.

mod best_agent;
mod score;
mod scoreboard;

use crate::exercise::prelude::*;

const IGNORES_PENALTY: MistakeKind =
    MistakeKind::new("ignores-penalty", "judging by the gain alone");

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MeasureConfig {
    /// Ask for the best agent under two measures, and not for one score.
    compare: bool,
}

impl QuestionKind for MeasureConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "measure",
        topic_id: "rational",
        title: "Performance measures",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(if self.compare {
            best_agent::Problem::generate(context)?.build_question()
        } else {
            score::Problem::generate(context.rng).build_question()
        })
    }
}
