//! Asks which orders of output a program's parallel handlers allow.

mod count;
mod generate;
mod listing;
mod misconceptions;
mod possibility;

use crate::exercise::prelude::*;

const ALLOWS_ANY_ORDER: MistakeKind =
    MistakeKind::new("any-order", "letting lines come in any order");

/// A program with fewer outputs than this has no parallelism to ask about.
const MIN_OUTPUT_COUNT: usize = 2;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EventOrdersConfig {
    /// Ask how many outputs there are, and not whether one can happen.
    count: bool,
    spawn: bool,
    death: bool,
}

impl QuestionKind for EventOrdersConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "event-orders",
        topic_id: "events",
        title: "Possible orders",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let question = if self.count {
            count::Problem::generate(self, context.rng)?.build_question()
        } else {
            possibility::Problem::generate(self, context)?.build_question()
        };
        Ok(question
            .with_hint(
                "For each line, find the one that it has to wait for. Lines that do not \
                wait for each other can come in either order.",
            )
            .with_hint(
                "Neither emit nor spawn waits for what it starts. But events emitted in \
                 Initialize are held until it ends.",
            ))
    }
}
