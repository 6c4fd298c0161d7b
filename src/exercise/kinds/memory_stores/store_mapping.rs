//! Asks whether the map from a store's items to their meanings is one-to-one.

mod listed;
mod mapping;
mod predicates;

use crate::exercise::prelude::*;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StoreMappingConfig {
    /// The meanings have to be worked out from statements, and are otherwise listed.
    statements: bool,
}

impl QuestionKind for StoreMappingConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "store-mapping",
        topic_id: "memory-stores",
        title: "Items and meanings",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        // The map is one-to-one in half of the questions. In the rest, one pair of items collides.
        let collision_count = context.target_index(2);
        let question = if self.statements {
            predicates::Problem::generate(collision_count, context.rng)?.build_question()
        } else {
            listed::Problem::generate(collision_count, context.rng).build_question()
        };
        Ok(question.with_hint(
            "One-to-one means that no two items have the same meaning. Nothing else is needed.",
        ))
    }
}
