//! Asks about the action that has the best expected utility under a belief.

mod best_action;
mod decision;
mod value;
mod verdict;

use crate::exercise::prelude::*;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RationalActionConfig {
    find: Find,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Find {
    Value,
    #[default]
    Action,
    /// Whether an action was rational, once its outcome is known.
    Verdict,
}

impl QuestionKind for RationalActionConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "rational-action",
        topic_id: "rational",
        title: "The rational action",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let question = match self.find {
            Find::Value => value::Problem::generate(context)?.build_question(),
            Find::Action => best_action::Problem::generate(context)?.build_question(),
            Find::Verdict => verdict::Problem::generate(context)?.build_question(),
        };
        Ok(question
            .with_hint(
                "Use only what the agent knows when it chooses. Both the state and the \
                result are uncertain.",
            )
            .with_hint(
                "Find an action's expected utility in each state, and weight those by the belief.",
            ))
    }
}
