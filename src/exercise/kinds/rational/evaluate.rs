//! Asks for statistics of an agent's scores over many episodes.

mod omission;
mod shift;
mod spread;

use crate::exercise::prelude::*;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EvaluateConfig {
    find: Find,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Find {
    #[default]
    Spread,
    Shift,
    Omission,
}

impl QuestionKind for EvaluateConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "evaluate",
        topic_id: "rational",
        title: "Evaluating an agent",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(match self.find {
            Find::Spread => spread::Problem::generate(context.rng)?.build_question(),
            Find::Shift => shift::Problem::generate(context)?.build_question(),
            Find::Omission => omission::Problem::generate(context)?.build_question(),
        })
    }
}

/// Builds the given that `HighlightId::from_key(episode_index)` highlights.
fn build_episode_score_given(episode_index: usize, score: &Number) -> Calculation {
    let number = episode_index + 1;
    Calculation::given(
        GivenKind::Score,
        score,
        text!("the score in episode {}", number),
    )
    .with_item("episode", number)
    .with_highlights([HighlightId::from_key(episode_index)])
}

fn build_episode_count(episode_count: usize, label_suffix: &str) -> Calculation {
    Calculation::count(
        episode_count,
        text!("the number of episodes{}", label_suffix),
    )
}

/// `scores` must not be empty. `label_suffix` says which episodes they are for, if not all.
fn build_mean_calculation(scores: &[Calculation], label_suffix: &str) -> Calculation {
    let total = Calculation::sum(scores.iter().cloned())
        .with_label(text!("the total of the scores{}", label_suffix));
    (total / build_episode_count(scores.len(), label_suffix))
        .with_label(text!("the mean score{}", label_suffix))
}
