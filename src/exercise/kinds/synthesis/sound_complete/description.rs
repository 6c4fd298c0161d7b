//! Describes a synthesis algorithm in three lines: a check, an exhaustive search and a fallback.

use super::SoundCompleteConfig;
use super::evidence::{AlgorithmEvidence, EvidenceScope, SoundnessAndCompleteness};
use crate::exercise::prelude::*;

/// Its words, whether it does no harm, and why. A check can harm only completeness, and a last resort only soundness.
///
/// A fourth value, `true`, marks a check that stops every impossible task, so that the last resort is never reached.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("minItems" = 3))]
pub(super) struct Clause(String, bool, String, #[serde(default)] bool);

impl Clause {
    fn text(&self) -> &str {
        &self.0
    }

    fn preserves_soundness_or_completeness(&self) -> bool {
        self.1
    }

    fn reason(&self) -> &str {
        &self.2
    }

    fn rejects_all_unsolvable_tasks(&self) -> bool {
        self.3
    }
}

pub(super) struct Problem<'c> {
    properties: SoundnessAndCompleteness,
    /// Line 1, which decides completeness.
    check: &'c Clause,
    /// Line 3, which decides soundness.
    fallback: &'c Clause,
}

impl<'c> Problem<'c> {
    pub(super) fn generate(
        config: &'c SoundCompleteConfig,
        properties: SoundnessAndCompleteness,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        // A fallback that is unreachable could not make the algorithm unsound.
        let checks = config
            .checks
            .iter()
            .filter(|check| check.preserves_soundness_or_completeness() == properties.is_complete)
            .filter(|check| properties.is_sound || !check.rejects_all_unsolvable_tasks());
        let check = context.choose_item(checks, "a check of each sort")?;
        let fallbacks = config.resorts.iter().filter(|fallback| {
            fallback.preserves_soundness_or_completeness() == properties.is_sound
        });
        let fallback = context.choose_item(fallbacks, "a resort of each sort")?;
        Ok(Self {
            properties,
            check,
            fallback,
        })
    }

    pub(super) fn build_evidence(&self) -> AlgorithmEvidence {
        AlgorithmEvidence {
            properties: self.properties,
            scope: EvidenceScope::AllTasks,
            statement: self.build_statement(),
            analysis_steps: self.build_solution_steps(),
            soundness_reason: self.fallback.reason().into(),
            completeness_reason: self.check.reason().into(),
            rejects_unsolvable_task: self.properties.is_sound,
        }
    }

    fn build_statement(&self) -> Document {
        let search =
            "Otherwise it tries every agent, and returns the first whose runs all succeed.";
        let lines = [self.check.text(), search, self.fallback.text()]
            .into_iter()
            .enumerate()
            .map(|(index, line)| text!("({}) {}", index + 1, line));
        Document::from(
            "A synthesis algorithm works on any finite task like this. An agent succeeds only if \
             all its runs do.",
        )
        .with_lines(lines)
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        vec![
            SolutionStep::new(
                "Line 2 returns only agents that succeed, and misses none. So any trouble is in \
                 line 1 or line 3.",
            ),
            build_clause_violation_check_step(1, self.check, "give up on a task that can be done"),
            build_clause_violation_check_step(3, self.fallback, "return an agent that fails"),
        ]
    }
}

/// Builds the step that decides whether `clause` can commit `violation`, which is a verb phrase.
fn build_clause_violation_check_step(
    line_number: usize,
    clause: &Clause,
    violation: &str,
) -> SolutionStep {
    let can_violate = !clause.preserves_soundness_or_completeness();
    let verb = if can_violate { "can" } else { "cannot" };
    let text = text!("Can line {} ever {}?", line_number, violation);
    SolutionStep::new(text!("Line {} {} {}.", line_number, verb, violation)).with_prompt(
        AnswerPrompt::yes_no("can", text, can_violate)
            .with_yes_no_words(&["possible"], &["impossible"]),
    )
}
