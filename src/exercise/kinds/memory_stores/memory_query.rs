//! Asks what a query retrieves from a store, or which queries retrieve a given item.

mod episodes;
mod find_cues;
mod query;
mod statements;

use crate::exercise::prelude::*;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MemoryQueryConfig {
    find: Find,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Find {
    #[default]
    Statements,
    Episodes,
    /// The learner builds the queries.
    Queries,
}

impl QuestionKind for MemoryQueryConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "memory-query",
        topic_id: "memory-stores",
        title: "Querying a store",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(match self.find {
            Find::Statements => statements::Problem::generate(context)?.build_question(),
            Find::Episodes => episodes::Problem::generate(context)?.build_question(),
            Find::Queries => find_cues::Problem::generate(context.rng)?.build_question(),
        })
    }
}
