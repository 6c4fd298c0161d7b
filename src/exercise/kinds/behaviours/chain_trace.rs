//! Asks which messages reach one party of a chain.

mod actions;
mod values;

use crate::exercise::prelude::*;
use crate::model::units::behaviours::MessageKind;

const IGNORES_SKIPPING: MistakeKind =
    MistakeKind::new("ignores-skipping", "passing on what a behaviour skips");
const FORWARDS_UNCHANGED: MistakeKind = MistakeKind::new(
    "passes-unchanged",
    "passing a message on without its change",
);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChainTraceConfig {
    find: Find,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Find {
    #[default]
    Observations,
    Rewards,
    Actions,
}

impl QuestionKind for ChainTraceConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "chain-trace",
        topic_id: "behaviours",
        title: "Tracing a chain",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let question = match self.find {
            Find::Observations => {
                values::Problem::generate(MessageKind::Observation, context.rng).build_question()
            }
            Find::Rewards => {
                values::Problem::generate(MessageKind::Reward, context.rng).build_question()
            }
            Find::Actions => actions::Problem::generate(context)?.build_question(),
        };
        Ok(question.with_hint(
            "Take one step at a time, and follow each message from one behaviour to the next.",
        ))
    }
}
