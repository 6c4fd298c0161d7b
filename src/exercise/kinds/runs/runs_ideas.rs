//! Asks about the definitions and symbols of runs and environments.

use crate::exercise::prelude::*;
use crate::exercise::shared::concept_check::ConceptCheckConfig;

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RunsIdeasConfig(ConceptCheckConfig);

impl QuestionKind for RunsIdeasConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "runs-ideas",
        topic_id: "runs",
        title: "Ideas about runs",
        is_core: false,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        self.0.generate_question(context)
    }
}
