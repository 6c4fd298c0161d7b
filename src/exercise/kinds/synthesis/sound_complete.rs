//! Asks whether a synthesis algorithm is sound and whether it is complete, given either trials of
//! it or a description of it.

mod description;
mod evidence;
mod trials;

use self::description::Clause;
use self::evidence::SoundnessAndCompleteness;
use crate::exercise::prelude::*;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SoundCompleteConfig {
    trials: Option<IntRange>,
    /// The learner has to work out each small task, and is not told what is possible.
    worlds: bool,
    /// In place of trials, an algorithm in words: a first check and then a last resort.
    checks: Vec<Clause>,
    resorts: Vec<Clause>,
}

impl QuestionKind for SoundCompleteConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "sound-complete",
        topic_id: "synthesis",
        title: "Sound and complete",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let (is_sound, is_complete) = context.target_bool_pair();
        let properties = SoundnessAndCompleteness {
            is_sound,
            is_complete,
        };
        let evidence = if self.checks.is_empty() {
            trials::Problem::generate(self, properties, context)?.build_evidence()
        } else {
            description::Problem::generate(self, properties, context)?.build_evidence()
        };
        Ok(evidence.into_question())
    }
}
