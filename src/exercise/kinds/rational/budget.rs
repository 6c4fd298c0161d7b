//! Asks what an agent gains from a search that costs time.

mod deadline;
mod net_value;
mod search_table;

use crate::exercise::prelude::*;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BudgetConfig {
    /// Ask about an anytime search, and not for the best net value.
    deadline: bool,
}

impl QuestionKind for BudgetConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "budget",
        topic_id: "rational",
        title: "The cost of thinking",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(if self.deadline {
            deadline::Problem::generate(context)?.build_question()
        } else {
            net_value::Problem::generate(context)?.build_question()
        })
    }
}
