//! Asks what the definitions of utility and optimality do and do not imply.

use crate::exercise::prelude::*;
use crate::exercise::shared::concept_check::ConceptCheckConfig;

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct UtilityIdeasConfig(ConceptCheckConfig);

impl QuestionKind for UtilityIdeasConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "utility-ideas",
        topic_id: "utility",
        title: "Ideas about utility",
        is_core: false,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        self.0.generate_question(context)
    }
}
