//! Asks for the probability or the utility at which two agents have the same expected utility.

mod tie;
mod unknown_probability;
mod unknown_utility;

use self::tie::BreakEvenLotteries;
use crate::exercise::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Unknown {
    #[default]
    Probability,
    Utility,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BreakEvenConfig {
    unknown: Unknown,
    /// The other agent's result is uncertain too.
    gamble: bool,
}

impl QuestionKind for BreakEvenConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "break-even",
        topic_id: "utility",
        title: "When two agents tie",
        is_core: false,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let tie = BreakEvenLotteries::generate(self, context.rng)?;
        Ok(match self.unknown {
            Unknown::Probability => {
                unknown_probability::Problem::generate(tie, context)?.build_question()
            }
            Unknown::Utility => unknown_utility::Problem::generate(tie, context)?.build_question(),
        })
    }
}
